/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An input file: its packets, and its pictures as a player shows them. Damage
 * and an early end are errors. */
#pragma once

#include "photo/exif.h"
#include "job.h"

#define MAX_SIDE 16384

typedef struct
{
  const Job *job;
  AVIOContext *file;
  AVFormatContext *format;
  AVStream *video;
  AVCodecContext *decoder;
  Complaint demuxer_complaint, decoder_complaint;

  gboolean is_photo;
  Exif *exif; /* a photo's, or NULL */

  /* The first picture, with the side data that the container has for it. */
  AVFrame *first;
  GQueue frames; /* decoded and not yet taken; the first is among them */
  GQueue read_ahead; /* the packets that were read to get it */

  gint64 origin; /* the output's zero, in AV_TIME_BASE */
  gint64 last_pts, last_duration;
  gboolean has_key_frame, is_at_end;
} Source;

/* `as_stored` leaves out the turns that a format's decoder makes by itself. */
Source *source_open (
    const Job *job, const gchar *path, gboolean as_stored, GError **error);
void source_free (Source *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Source, source_free)

/* Chooses who decodes. After TRUE, source_read() gives every video packet;
 * after FALSE, only those that have not led to `frames`. */
void source_start (Source *source, gboolean decode_elsewhere);

/* Sets `packet` to NULL at the end. */
gboolean source_read (Source *source, AVPacket **packet, GError **error);

/* Adds to `frames`, with rising times. NULL drains the decoder. */
gboolean source_decode (Source *source, const AVPacket *packet, GError **error);

/* The nominal rate; never zero. */
AVRational source_frame_rate (const Source *source);
