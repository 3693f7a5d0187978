/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* FFmpeg's libraries, 5.1 and later, in GLib's idiom. */
#pragma once

#include <glib.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>

#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(57, 30, 100)
#define FRAME_DURATION(frame) ((frame)->duration)
#else
#define FRAME_DURATION(frame) ((frame)->pkt_duration)
#endif

void frame_free (gpointer frame);
void packet_free (gpointer packet);
void codec_free (gpointer context);
void parameters_free (gpointer parameters);
void dictionary_free (gpointer dictionary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AVFrame, frame_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AVPacket, packet_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AVCodecContext, codec_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AVCodecParameters, parameters_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AVDictionary, dictionary_free)

/* Aborts if a small allocation has failed, as GLib does. */
gpointer allocated (gpointer memory) __attribute__ ((returns_nonnull));

/* Some damage is only logged. A demuxer or decoder whose `opaque` points to a
 * Complaint leaves its last error there. */
typedef struct
{
  gchar text[160];
} Complaint;

void log_set_up (gboolean verbose);
/* NULL if there has been none. */
gchar *complaint_take (Complaint *complaint);

/* A path as a URL, so that no name can select another protocol. */
int file_open (AVIOContext **file, const gchar *path, int flags);

/* NULL if the key is absent. */
const gchar *tag_value (const AVDictionary *tags, const gchar *key);

#define FOR_EACH_TAG(tag, tags) \
  for (const AVDictionaryEntry *tag = NULL; \
       (tag = av_dict_get (tags, "", tag, AV_DICT_IGNORE_SUFFIX));)

const AVPacketSideData *stream_side_data (const AVStream *stream, gint *count);
const AVPacketSideData *stream_find_side_data (
    const AVStream *stream, enum AVPacketSideDataType type);
void stream_add_side_data (AVStream *stream, enum AVPacketSideDataType type,
    const guint8 *data, gsize size);
void frame_add_side_data (AVFrame *frame, enum AVFrameSideDataType type,
    const guint8 *data, gsize size);

/* AV_FIELD_TT or AV_FIELD_BB; 0 for a progressive frame. */
enum AVFieldOrder frame_fields (const AVFrame *frame);
void frame_set_fields (AVFrame *frame, enum AVFieldOrder order);

/* Ends with AV_PIX_FMT_NONE; NULL if the encoder does not say. */
const enum AVPixelFormat *codec_pixel_formats (const AVCodec *codec);

gboolean stream_is_cover (const AVStream *stream);

/* What describes a whole clip's colours, in either place. */
typedef struct
{
  enum AVPacketSideDataType of_stream;
  enum AVFrameSideDataType of_frame;
} ColourData;

extern const ColourData colour_data[3];
