/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "frames/bridge.h"

#include "frames/pixels.h"

#include <libavutil/mastering_display_metadata.h>
#include <math.h>

#define FORMAT(av, gst) \
  { \
    AV_PIX_FMT_##av, GST_VIDEO_FORMAT_##gst \
  }

static const struct
{
  enum AVPixelFormat av;
  GstVideoFormat gst;
} formats[] = { FORMAT (YUV420P, I420), FORMAT (YUV422P, Y42B),
  FORMAT (YUV444P, Y444), FORMAT (YUVA420P, A420), FORMAT (NV12, NV12),
  FORMAT (P010LE, P010_10LE), FORMAT (P016LE, P016_LE),
  FORMAT (YUV420P10LE, I420_10LE), FORMAT (YUV420P12LE, I420_12LE),
  FORMAT (YUV422P10LE, I422_10LE), FORMAT (YUV422P12LE, I422_12LE),
  FORMAT (YUV444P10LE, Y444_10LE), FORMAT (YUV444P12LE, Y444_12LE),
  FORMAT (YUV444P16LE, Y444_16LE), FORMAT (GRAY8, GRAY8),
  FORMAT (GRAY16LE, GRAY16_LE), FORMAT (GRAY16BE, GRAY16_BE),
  FORMAT (RGB24, RGB), FORMAT (BGR24, BGR), FORMAT (RGBA, RGBA),
  FORMAT (BGRA, BGRA), FORMAT (ARGB, ARGB), FORMAT (BGR0, BGRx),
  FORMAT (RGBA64LE, RGBA64_LE), FORMAT (GBRP, GBR), FORMAT (GBRP10LE, GBR_10LE),
  FORMAT (GBRP12LE, GBR_12LE) };

static const GstVideoChromaSite sites[AVCHROMA_LOC_NB] = {
  [AVCHROMA_LOC_LEFT] = GST_VIDEO_CHROMA_SITE_MPEG2,
  [AVCHROMA_LOC_CENTER] = GST_VIDEO_CHROMA_SITE_JPEG,
  [AVCHROMA_LOC_TOPLEFT] = GST_VIDEO_CHROMA_SITE_COSITED,
  [AVCHROMA_LOC_TOP] = GST_VIDEO_CHROMA_SITE_V_COSITED,
};

GstVideoFormat
bridge_gst_format (enum AVPixelFormat format)
{
  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    if (formats[i].av == format)
      return formats[i].gst;
  }
  return GST_VIDEO_FORMAT_UNKNOWN;
}

static enum AVPixelFormat
to_av (GstVideoFormat format)
{
  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    if (formats[i].gst == format)
      return formats[i].av;
  }
  return AV_PIX_FMT_NONE;
}

enum AVPixelFormat
bridge_format (enum AVPixelFormat format)
{
  gboolean is_deep = pixels_depth (format) > 8;

  if (bridge_gst_format (format))
    return format;
  if (pixels_have_alpha (format) || pixels_are_rgb (format))
    return is_deep ? AV_PIX_FMT_RGBA64LE : AV_PIX_FMT_RGBA;
  if (av_pix_fmt_desc_get (format)->nb_components == 1)
    return is_deep ? AV_PIX_FMT_GRAY16LE : AV_PIX_FMT_GRAY8;
  return is_deep ? AV_PIX_FMT_YUV444P16LE : AV_PIX_FMT_YUV444P;
}

static guint
in_units (AVRational value, gint per_one)
{
  return lrint (av_q2d (value) * per_one);
}

gboolean
bridge_mastering_display (
    const AVFrame *frame, GstVideoMasteringDisplayInfo *display)
{
  const AVFrameSideData *data =
      av_frame_get_side_data (frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
  const AVMasteringDisplayMetadata *m = data ? (void *) data->data : NULL;

  if (!m || !m->has_primaries || !m->has_luminance)
    return FALSE;
  for (guint i = 0; i < 3; i++) {
    display->display_primaries[i].x =
        in_units (m->display_primaries[i][0], 50000);
    display->display_primaries[i].y =
        in_units (m->display_primaries[i][1], 50000);
  }
  display->white_point.x = in_units (m->white_point[0], 50000);
  display->white_point.y = in_units (m->white_point[1], 50000);
  display->max_display_mastering_luminance = in_units (m->max_luminance, 10000);
  display->min_display_mastering_luminance = in_units (m->min_luminance, 10000);
  return TRUE;
}

gboolean
bridge_light_level (const AVFrame *frame, GstVideoContentLightLevel *light)
{
  const AVFrameSideData *data =
      av_frame_get_side_data (frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
  const AVContentLightMetadata *level = data ? (void *) data->data : NULL;

  if (level) {
    light->max_content_light_level = level->MaxCLL;
    light->max_frame_average_light_level = level->MaxFALL;
  }
  return level != NULL;
}

/* A profile overrides the labels, and goes on with the pixels as they are. */
static void
set_colours (GstVideoColorimetry *colours, const AVFrame *first)
{
  gboolean has_profile = !pixels_are_hdr (first) &&
      av_frame_get_side_data (first, AV_FRAME_DATA_ICC_PROFILE);

  colours->primaries =
      gst_video_color_primaries_from_iso (first->color_primaries);
  colours->transfer = gst_video_transfer_function_from_iso (first->color_trc);
  if (has_profile || !colours->primaries)
    colours->primaries = GST_VIDEO_COLOR_PRIMARIES_BT709;
  if (has_profile || !colours->transfer)
    colours->transfer = colours->matrix == GST_VIDEO_COLOR_MATRIX_RGB
        ? GST_VIDEO_TRANSFER_SRGB
        : GST_VIDEO_TRANSFER_BT709;
}

GstCaps *
bridge_raw_caps (const AVFrame *frame, const AVFrame *first)
{
  GstVideoMasteringDisplayInfo display;
  GstVideoContentLightLevel light;
  GstCaps *caps;
  GstVideoInfo info;
  GstVideoColorMatrix matrix =
      gst_video_color_matrix_from_iso (frame->colorspace);

  gst_video_info_set_format (
      &info, bridge_gst_format (frame->format), frame->width, frame->height);
  if (frame->sample_aspect_ratio.num > 0) {
    info.par_n = frame->sample_aspect_ratio.num;
    info.par_d = frame->sample_aspect_ratio.den;
  }
  info.colorimetry.range = frame->color_range == AVCOL_RANGE_JPEG
      ? GST_VIDEO_COLOR_RANGE_0_255
      : GST_VIDEO_COLOR_RANGE_16_235;
  if (GST_VIDEO_INFO_IS_YUV (&info)) {
    info.colorimetry.matrix = matrix > GST_VIDEO_COLOR_MATRIX_RGB
        ? matrix
        : GST_VIDEO_COLOR_MATRIX_BT601;
    info.chroma_site = sites[frame->chroma_location];
  }
  if (!GST_VIDEO_INFO_IS_GRAY (&info))
    set_colours (&info.colorimetry, first);
  caps = gst_video_info_to_caps (&info);
  if (bridge_mastering_display (first, &display))
    gst_video_mastering_display_info_add_to_caps (&display, caps);
  if (bridge_light_level (first, &light))
    gst_video_content_light_level_add_to_caps (&light, caps);
  return caps;
}

GstBuffer *
bridge_frame_to_buffer (const AVFrame *frame)
{
  const GstVideoFormatInfo *format =
      gst_video_format_get_info (bridge_gst_format (frame->format));
  GstBuffer *buffer = gst_buffer_new ();
  gsize offsets[GST_VIDEO_MAX_PLANES] = { 0 };
  gint strides[GST_VIDEO_MAX_PLANES] = { 0 };

  for (guint i = 0; i < format->n_planes; i++) {
    AVBufferRef *plane = av_frame_get_plane_buffer ((AVFrame *) frame, i);
    gsize start = frame->data[i] - plane->data;

    offsets[i] = gst_buffer_get_size (buffer);
    strides[i] = frame->linesize[i];
    gst_buffer_append_memory (buffer,
        gst_memory_new_wrapped (GST_MEMORY_FLAG_READONLY, plane->data,
            plane->size, start, plane->size - start,
            allocated (av_frame_clone (frame)), frame_free));
  }
  gst_buffer_add_video_meta_full (buffer, 0, format->format, frame->width,
      frame->height, format->n_planes, offsets, strides);
  return buffer;
}

GstCaps *
bridge_coded_caps (const AVStream *stream, const AVFrame *first,
    const gchar **parser, const gchar **decoder)
{
  static const gchar *const from_raw[] = { "width", "height",
    "pixel-aspect-ratio", "colorimetry", "chroma-site",
    "mastering-display-info", "content-light-level" };
  static const struct
  {
    enum AVCodecID id;
    const gchar *type, *parser, *decoder, *in_mp4;
  } codecs[] = {
    { AV_CODEC_ID_H264, "video/x-h264", "h264parse", "nvh264dec", "avc" },
    { AV_CODEC_ID_HEVC, "video/x-h265", "h265parse", "nvh265dec", "hvc1" },
  };
  const AVCodecParameters *track = stream->codecpar;
  g_autoptr (GstCaps) raw = NULL;
  GstCaps *caps;
  guint i = 0;

  while (i < G_N_ELEMENTS (codecs) && codecs[i].id != track->codec_id)
    i++;
  if (i == G_N_ELEMENTS (codecs) || !bridge_gst_format (first->format))
    return NULL;
  *parser = codecs[i].parser;
  *decoder = codecs[i].decoder;
  caps = gst_caps_new_simple (codecs[i].type, "alignment", G_TYPE_STRING, "au",
      "stream-format", G_TYPE_STRING, "byte-stream", NULL);
  /* A configuration record starts with its version, a start code with 0. */
  if (track->extradata_size > 0 && track->extradata[0] == 1) {
    g_autoptr (GstBuffer) record =
        gst_buffer_new_memdup (track->extradata, track->extradata_size);

    gst_caps_set_simple (caps, "stream-format", G_TYPE_STRING, codecs[i].in_mp4,
        "codec_data", GST_TYPE_BUFFER, record, NULL);
  }
  raw = bridge_raw_caps (first, first);
  for (i = 0; i < G_N_ELEMENTS (from_raw); i++) {
    const GValue *value =
        gst_structure_get_value (gst_caps_get_structure (raw, 0), from_raw[i]);

    if (value)
      gst_caps_set_value (caps, from_raw[i], value);
  }
  return caps;
}

GstBuffer *
bridge_packet_to_buffer (const AVPacket *packet)
{
  AVPacket *held = allocated (av_packet_clone (packet));
  GstBuffer *buffer = gst_buffer_new_wrapped_full (GST_MEMORY_FLAG_READONLY,
      held->data, held->size, 0, held->size, held, packet_free);

  if (!(packet->flags & AV_PKT_FLAG_KEY))
    GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_DELTA_UNIT);
  return buffer;
}

static void
unmap (void *mapped, guint8 *data)
{
  gst_video_frame_unmap (mapped);
  g_free (mapped);
}

gboolean
bridge_sample_to_frame (GstSample *sample, AVFrame *frame)
{
  GstVideoFrame mapped;
  GstVideoInfo info;

  if (!gst_video_info_from_caps (&info, gst_sample_get_caps (sample)) ||
      to_av (info.finfo->format) == AV_PIX_FMT_NONE ||
      !gst_video_frame_map (
          &mapped, &info, gst_sample_get_buffer (sample), GST_MAP_READ))
    return FALSE;
  frame->format = to_av (info.finfo->format);
  frame->width = info.width;
  frame->height = info.height;
  if (frame->sample_aspect_ratio.num > 0 || info.par_n != info.par_d)
    frame->sample_aspect_ratio = (AVRational){ info.par_n, info.par_d };
  for (guint i = 1; frame->chroma_location && i < G_N_ELEMENTS (sites); i++) {
    if (sites[i] && sites[i] == info.chroma_site)
      frame->chroma_location = i;
  }
  for (guint i = 0; i < info.finfo->n_planes; i++) {
    frame->data[i] = GST_VIDEO_FRAME_PLANE_DATA (&mapped, i);
    frame->linesize[i] = GST_VIDEO_FRAME_PLANE_STRIDE (&mapped, i);
  }
  frame->buf[0] = allocated (av_buffer_create (frame->data[0], info.size, unmap,
      g_memdup2 (&mapped, sizeof mapped), AV_BUFFER_FLAG_READONLY));
  return TRUE;
}
