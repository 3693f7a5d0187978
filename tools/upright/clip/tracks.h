/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The tracks beside the picture: copied, converted, or named as left out. */
#pragma once

#include "clip/recode.h"
#include "source/source.h"

typedef struct
{
  gint64 packets, bytes;
} Amount;

typedef struct
{
  const AVStream *input;
  AVStream *output; /* NULL if it is left out */
  Recoder *recoder; /* NULL if it is copied */
  gint64 last_dts, last_end;
  Amount shown;
} Track;

/* One Track for each of the source's streams. Unless it is copied, the
 * picture's gets a stream without parameters. */
GArray *tracks_plan (
    const Source *source, AVFormatContext *muxer, gboolean copies_picture);

/* Notes every track but the picture, for an output that is a photo. */
void tracks_leave_out (const Source *source);

/* Takes a packet of the input's. NULL ends the track. */
gboolean track_write (Track *track, const Source *source,
    AVFormatContext *muxer, AVPacket *packet, GError **error);
