/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Encodes turned frames, fitted to what the codec takes. */
#pragma once

#include "frames/pixels.h"
#include "source/source.h"

typedef struct
{
  const Source *source;
  AVCodecContext *context;
  AVFrame *model; /* what the codec is given */
  gint turned_width, turned_height;
  Scaler scaler, to_rgba;

  /* The codec counts frames, since some take only steady rates. This is each
   * one's time in the input's unit, and how long the last one lasts. */
  GArray *times;
  gint64 last_duration;
} Encoder;

/* It adds to `times`, which must outlive it. */
Encoder *encoder_new (
    const Source *source, const AVFrame *turned, GArray *times, GError **error);
void encoder_free (Encoder *encoder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Encoder, encoder_free)

/* Adds to `packets`, with times in the input's unit. NULL drains it. */
gboolean encoder_encode (
    Encoder *encoder, const AVFrame *turned, GQueue *packets, GError **error);
