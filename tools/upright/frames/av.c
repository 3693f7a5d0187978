/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "frames/av.h"

#define HAS_CODED_SIDE_DATA \
  (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT (60, 30, 100))

const ColourData colour_data[] = {
  { AV_PKT_DATA_ICC_PROFILE, AV_FRAME_DATA_ICC_PROFILE },
  { AV_PKT_DATA_MASTERING_DISPLAY_METADATA,
      AV_FRAME_DATA_MASTERING_DISPLAY_METADATA },
  { AV_PKT_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL },
};

static GMutex complaint_lock;

void
frame_free (gpointer frame)
{
  av_frame_free ((AVFrame **) &frame);
}

void
packet_free (gpointer packet)
{
  av_packet_free ((AVPacket **) &packet);
}

void
codec_free (gpointer context)
{
  avcodec_free_context ((AVCodecContext **) &context);
}

void
parameters_free (gpointer parameters)
{
  avcodec_parameters_free ((AVCodecParameters **) &parameters);
}

void
dictionary_free (gpointer dictionary)
{
  av_dict_free ((AVDictionary **) &dictionary);
}

gpointer
allocated (gpointer memory)
{
  if (!memory)
    g_error ("Out of memory");
  return memory;
}

static Complaint *
complaint_of (void *context)
{
  const AVClass *class = *(const AVClass **) context;

  if (class == avformat_get_class ())
    return ((AVFormatContext *) context)->opaque;
  if (class == avcodec_get_class ())
    return ((AVCodecContext *) context)->opaque;
  return NULL;
}

G_GNUC_PRINTF (3, 0)
static void
handle_log (void *context, int level, const char *format, va_list arguments)
{
  Complaint *complaint = context ? complaint_of (context) : NULL;

  if (complaint && level <= AV_LOG_ERROR) {
    g_mutex_lock (&complaint_lock);
    g_vsnprintf (complaint->text, sizeof complaint->text, format, arguments);
    g_mutex_unlock (&complaint_lock);
  } else {
    av_log_default_callback (context, level, format, arguments);
  }
}

void
log_set_up (gboolean verbose)
{
  av_log_set_level (verbose ? AV_LOG_WARNING : AV_LOG_QUIET);
  av_log_set_callback (handle_log);
  /* SVT-AV1 writes to standard error by itself. */
  g_setenv ("SVT_LOG", "0", FALSE);
}

gchar *
complaint_take (Complaint *complaint)
{
  gchar *text = NULL;

  g_mutex_lock (&complaint_lock);
  if (complaint->text[0])
    text = g_strstrip (g_strdup (complaint->text));
  complaint->text[0] = '\0';
  g_mutex_unlock (&complaint_lock);
  return text;
}

int
file_open (AVIOContext **file, const gchar *path, int flags)
{
  g_autofree gchar *url = g_strconcat ("file:", path, NULL);

  return avio_open (file, url, flags);
}

const gchar *
tag_value (const AVDictionary *tags, const gchar *key)
{
  const AVDictionaryEntry *tag = av_dict_get (tags, key, NULL, 0);

  return tag ? tag->value : NULL;
}

const AVPacketSideData *
stream_side_data (const AVStream *stream, gint *count)
{
#if HAS_CODED_SIDE_DATA
  *count = stream->codecpar->nb_coded_side_data;
  return stream->codecpar->coded_side_data;
#else
  *count = stream->nb_side_data;
  return stream->side_data;
#endif
}

const AVPacketSideData *
stream_find_side_data (const AVStream *stream, enum AVPacketSideDataType type)
{
  gint count;
  const AVPacketSideData *all = stream_side_data (stream, &count);

  for (gint i = 0; i < count; i++) {
    if (all[i].type == type)
      return &all[i];
  }
  return NULL;
}

void
stream_add_side_data (AVStream *stream, enum AVPacketSideDataType type,
    const guint8 *data, gsize size)
{
#if HAS_CODED_SIDE_DATA
  AVPacketSideData *added =
      allocated (av_packet_side_data_new (&stream->codecpar->coded_side_data,
          &stream->codecpar->nb_coded_side_data, type, size, 0));

  memcpy (added->data, data, size);
#else
  memcpy (allocated (av_stream_new_side_data (stream, type, size)), data, size);
#endif
}

void
frame_add_side_data (AVFrame *frame, enum AVFrameSideDataType type,
    const guint8 *data, gsize size)
{
  AVFrameSideData *added =
      allocated (av_frame_new_side_data (frame, type, size));

  memcpy (added->data, data, size);
}

enum AVFieldOrder
frame_fields (const AVFrame *frame)
{
#ifdef AV_FRAME_FLAG_INTERLACED
  if (!(frame->flags & AV_FRAME_FLAG_INTERLACED))
    return 0;
  return frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST ? AV_FIELD_TT
                                                      : AV_FIELD_BB;
#else
  if (!frame->interlaced_frame)
    return 0;
  return frame->top_field_first ? AV_FIELD_TT : AV_FIELD_BB;
#endif
}

void
frame_set_fields (AVFrame *frame, enum AVFieldOrder order)
{
#ifdef AV_FRAME_FLAG_INTERLACED
  frame->flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
  frame->flags |= (order ? AV_FRAME_FLAG_INTERLACED : 0) |
      (order == AV_FIELD_TT ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#else
  frame->interlaced_frame = order != 0;
  frame->top_field_first = order == AV_FIELD_TT;
#endif
}

const enum AVPixelFormat *
codec_pixel_formats (const AVCodec *codec)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
  const void *formats = NULL;

  avcodec_get_supported_config (
      NULL, codec, AV_CODEC_CONFIG_PIX_FORMAT, 0, &formats, NULL);
  return formats;
#else
  return codec->pix_fmts;
#endif
}

gboolean
stream_is_cover (const AVStream *stream)
{
  return (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
}
