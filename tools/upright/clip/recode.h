/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sound and subtitles in a codec that the output's container can hold. */
#pragma once

#include "job.h"

typedef struct
{
  AVCodecContext *decoder, *encoder;
  struct SwrContext *resampler;
  gint64 next_pts;
} Recoder;

/* NULL if the track cannot be converted. */
Recoder *recoder_new (const FileType *type, const AVStream *input);
void recoder_free (Recoder *recoder);

/* Adds to `packets`, with times in the encoder's unit. NULL drains it. */
gboolean recoder_convert (
    Recoder *recoder, AVPacket *packet, GQueue *packets, GError **error);
