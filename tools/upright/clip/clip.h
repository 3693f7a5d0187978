/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Writes a clip: the turned picture, with the input's other tracks and tags. */
#pragma once

#include "clip/encoder.h"
#include "clip/tracks.h"

typedef struct
{
  const Source *source;
  AVFormatContext *muxer;
  GArray *tracks;
  Encoder *encoder; /* from the first frame on; NULL for a copy */
  GArray *times; /* of the frames that are shown, in the input's unit */
  gboolean has_header;
  GQueue waiting; /* the packets that came before the header */
  gboolean loses_sphere; /* if the input showed one, the output does not */
} Clip;

Clip *clip_new (const Source *source, gboolean copies_picture, GError **error);
void clip_free (Clip *clip);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Clip, clip_free)

gboolean clip_add_frame (gpointer clip, AVFrame *turned, GError **error);
/* A packet of any track, but of the picture's only if that is copied. */
gboolean clip_add_packet (Clip *clip, AVPacket *packet, GError **error);
gboolean clip_finish (Clip *clip, GError **error);

/* Reads the finished file back. Fails unless it has every frame at its time and
 * every packet of the other tracks; notes the tags that it lacks. */
gboolean clip_check (const Clip *clip, GError **error);
