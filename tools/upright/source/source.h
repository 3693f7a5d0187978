/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An input file: its packets, and its pictures as a player shows them. Damage
 * and an early end are errors. */
#pragma once

#include "photo/exif.h"
#include "job.h"

#define MAX_SIDE 16384

/* What a picture's file says of it, beyond what its frame does. */
typedef struct
{
  Turn mark;
  Turn applied; /* by its decoder */
  gboolean is_grey, has_alpha, is_subsampled;
  gdouble dpi_x, dpi_y; /* 0 if it does not say */
  gint plays; /* of an animation; 0 for ever */
} PhotoTraits;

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
  PhotoTraits photo;

  GstVideoRectangle crop; /* Matroska's */
  const guint8 *aperture; /* the body of a clap box */
  gboolean is_cropped;

  /* The first picture, with the side data that the container has for it. */
  AVFrame *first;
  GQueue frames; /* decoded and not yet taken; the first is among them */
  GQueue read_ahead; /* the packets that were read to get it */

  gint64 origin; /* the output's zero, in AV_TIME_BASE */
  gint64 last_pts, last_duration;
  gdouble last_end; /* of any packet, in seconds */
  gint64 last_byte;
  gboolean has_key_frame, is_at_end;
  gboolean has_gaps; /* only decoding can tell whether it is whole */
} Source;

Source *source_open (const Job *job, GError **error);
void source_free (Source *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Source, source_free)

/* Chooses who decodes. After TRUE, source_read() gives every video packet;
 * after FALSE, only those that have not led to `frames`. */
void source_start (Source *source, gboolean decode_elsewhere);

/* Sets `packet` to NULL at the end. */
gboolean source_read (Source *source, AVPacket **packet, GError **error);

/* Adds to `frames`, with rising times. NULL drains the decoder. */
gboolean source_decode (Source *source, const AVPacket *packet, GError **error);

gboolean source_check_size (gint width, gint height, GError **error);

/* As --size counts it: in square pixels, before any turn. */
void source_get_size (const Source *source, gint *width, gint *height);
/* Whether the job leaves each row a whole row. */
gboolean source_keeps_rows (const Source *source);

/* The nominal rate; never zero. */
AVRational source_frame_rate (const Source *source);

/* Whether it is HDR and the output is not. */
gboolean source_is_tone_mapped (const Source *source);
