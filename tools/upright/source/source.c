/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "source/source.h"

#include "frames/pixels.h"
#include "source/damage.h"
#include "source/marks.h"
#include "source/still.h"

static gboolean
fail_as_damaged (Complaint *complaint, const gchar *otherwise, GError **error)
{
  g_autofree gchar *text = complaint_take (complaint);

  return FAIL (error, DAMAGED " (%s)", text ? text : otherwise);
}

static gboolean
open_demuxer (Source *source, GError **error)
{
  /* What phones append to a JPEG misleads the probe. */
  const AVInputFormat *demuxer = source->job->input->kind == KIND_JPEG
      ? av_find_input_format ("jpeg_pipe")
      : NULL;
  g_autoptr (AVDictionary) options = NULL;

  if (!demuxer &&
      av_probe_input_buffer2 (source->file, &demuxer, "", NULL, 0, 0) <=
          AVPROBE_SCORE_RETRY)
    return FAIL (error, "it is not a photo or clip of a known kind");
  if (av_match_name (demuxer->name, "dash,hls,imf,concat"))
    return FAIL (error, PLAYLIST);
  source->is_photo = g_str_has_suffix (demuxer->name, "_pipe");
  source->format->pb = source->file;
  source->format->opaque = &source->demuxer_complaint;
  /* A playlist must not lead to other files, nor to the network. */
  av_dict_set (&options, "protocol_whitelist", "none", 0);
  if (avformat_open_input (&source->format, "", demuxer, &options) < 0)
    return fail_as_damaged (
        &source->demuxer_complaint, "its header cannot be read", error);
  /* Players pass over the oddities of a header that opens. */
  g_free (complaint_take (&source->demuxer_complaint));
  if (!source->is_photo && avformat_find_stream_info (source->format, NULL) < 0)
    return fail_as_damaged (
        &source->demuxer_complaint, "its tracks cannot be read", error);
  return TRUE;
}

gboolean
source_check_size (gint width, gint height, GError **error)
{
  if (MAX (width, height) > MAX_SIDE)
    return FAIL (error, "it is %dx%d, and the limit is %d pixels a side", width,
        height, MAX_SIDE);
  return TRUE;
}

static gboolean
open_decoder (Source *source, GError **error)
{
  gint index =
      av_find_best_stream (source->format, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
  const AVCodecParameters *parameters;
  const AVCodec *codec;
  gint status;

  if (index < 0 || stream_is_cover (source->format->streams[index]))
    return FAIL (error, "it has no picture");
  source->video = source->format->streams[index];
  parameters = source->video->codecpar;
  if (!source_check_size (parameters->width, parameters->height, error))
    return FALSE;
  codec = avcodec_find_decoder (parameters->codec_id);
  if (!codec)
    return FAIL (error, "no decoder is installed for its picture (%s)",
        avcodec_get_name (parameters->codec_id));

  /* FFmpeg's own decoders pass over WebM's transparency. */
  if (g_strcmp0 (tag_value (source->video->metadata, "alpha_mode"), "1") == 0) {
    const AVCodec *vpx = avcodec_find_decoder_by_name (
        codec->id == AV_CODEC_ID_VP9 ? "libvpx-vp9" : "libvpx");

    if (vpx && vpx->id == codec->id)
      codec = vpx;
    else
      job_lose (source->job, "the transparency");
  }
  marks_find_crop (source);
  marks_correct_shape (source->video);

  source->decoder = allocated (avcodec_alloc_context3 (codec));
  status = avcodec_parameters_to_context (source->decoder, parameters);
  source->decoder->opaque = &source->decoder_complaint;
  source->decoder->pkt_timebase = source->video->time_base;
  source->decoder->thread_count = source->is_photo ? 1 : 0;
  /* It would paint a JPEG's missing rows without a word. */
  if (codec->id == AV_CODEC_ID_MJPEG && source->is_photo)
    source->decoder->err_recognition = AV_EF_EXPLODE;
  if (status >= 0)
    status = avcodec_open2 (source->decoder, codec, NULL);
  return status >= 0 || FAIL_AV (error, status, "its decoder does not start");
}

/* A broadcast's clock starts anywhere, and no container shows a frame before
 * zero. Other times stay as they are. */
static gint64
find_origin (const Source *source)
{
  const AVFormatContext *format = source->format;
  gboolean has_clock = format->iformat &&
      (format->iformat->flags & AVFMT_TS_DISCONT) &&
      format->start_time != AV_NOPTS_VALUE;

  return MIN (has_clock ? format->start_time : 0,
      av_rescale_q_rnd (source->first->pts, source->video->time_base,
          AV_TIME_BASE_Q, AV_ROUND_DOWN));
}

static gboolean
read_packet (Source *source, AVPacket **result, GError **error)
{
  g_autoptr (AVPacket) packet = allocated (av_packet_alloc ());
  gint status;

  *result = NULL;
  if (source->is_at_end)
    return TRUE;
  status = av_read_frame (source->format, packet);
  if (source->demuxer_complaint.text[0] ||
      (status < 0 && status != AVERROR_EOF))
    return fail_as_damaged (
        &source->demuxer_complaint, av_err2str (status), error);
  if (source->file->error < 0)
    return FAIL_AV (error, source->file->error, "it cannot be read");
  source->is_at_end = status == AVERROR_EOF;
  if (source->is_at_end)
    return source->is_photo || damage_check_end (source, error);
  if (!damage_check_packet (source, packet, error))
    return FALSE;
  *result = g_steal_pointer (&packet);
  return TRUE;
}

gboolean
source_read (Source *source, AVPacket **packet, GError **error)
{
  *packet = g_queue_pop_head (&source->read_ahead);
  return *packet || read_packet (source, packet, error);
}

AVRational
source_frame_rate (const Source *source)
{
  AVRational rate = av_guess_frame_rate (source->format, source->video, NULL);

  return rate.num > 0 && rate.den > 0 ? rate : (AVRational){ 25, 1 };
}

static gboolean
set_time (Source *source, AVFrame *frame, GError **error)
{
  AVRational unit = source->video->time_base;
  gboolean is_first = source->last_duration == 0;

  frame->pts = frame->best_effort_timestamp;
  if (frame->pts == AV_NOPTS_VALUE)
    frame->pts = source->last_pts + source->last_duration;
  if (!is_first && frame->pts <= source->last_pts) {
    if ((source->last_pts - frame->pts) * av_q2d (unit) > 0.5)
      return FAIL (error,
          "its times jump back at %.3f s, as in files joined end to end",
          source->last_pts * av_q2d (unit));
    job_note (source->job, "frames that shared a time were moved apart");
    frame->pts = source->last_pts + MAX (1, unit.den / unit.num / 1000);
  }
  if (FRAME_DURATION (frame) <= 0)
    FRAME_DURATION (frame) =
        MAX (1, av_rescale_q (1, av_inv_q (source_frame_rate (source)), unit));
  source->last_pts = frame->pts;
  source->last_duration = FRAME_DURATION (frame);
  return TRUE;
}

/* Most codecs that code each frame alone leave this to the container. */
static void
inherit_fields (const Source *source, AVFrame *frame)
{
  const AVCodecParameters *track = source->video->codecpar;
  const AVCodecDescriptor *codec = avcodec_descriptor_get (track->codec_id);

  if (track->field_order > AV_FIELD_PROGRESSIVE && !frame_fields (frame) &&
      (codec->props & AV_CODEC_PROP_INTRA_ONLY))
    frame_set_fields (frame,
        track->field_order == AV_FIELD_TT || track->field_order == AV_FIELD_TB
            ? AV_FIELD_TT
            : AV_FIELD_BB);
}

static gboolean
accept_frame (Source *source, AVFrame *frame, GError **error)
{
  if (frame->decode_error_flags || (frame->flags & AV_FRAME_FLAG_CORRUPT))
    return fail_as_damaged (
        &source->decoder_complaint, "a frame is incomplete", error);
  if (!source_check_size (frame->width, frame->height, error) ||
      !set_time (source, frame, error))
    return FALSE;
  pixels_normalise (frame);
  if (frame->colorspace == AVCOL_SPC_UNSPECIFIED &&
      pixels_are_high_definition (frame))
    frame->colorspace = AVCOL_SPC_BT709;
  inherit_fields (source, frame);
  source->is_cropped |= marks_apply_crop (source, frame);
  /* Matroska's own shape is that of the cropped picture, which FFmpeg misses.
   */
  if (!source->is_cropped || source->aperture)
    frame->sample_aspect_ratio =
        av_guess_sample_aspect_ratio (source->format, source->video, frame);
  g_queue_push_tail (&source->frames, allocated (av_frame_clone (frame)));
  return TRUE;
}

gboolean
source_decode (Source *source, const AVPacket *packet, GError **error)
{
  g_autoptr (AVFrame) frame = allocated (av_frame_alloc ());
  g_autofree gchar *complaint = NULL;
  gint status;

  /* An empty packet repeats a frame, but would drain the decoder. */
  if (!source->decoder || (packet && packet->size == 0))
    return TRUE;
  status = avcodec_send_packet (source->decoder, packet);
  while (status >= 0) {
    status = avcodec_receive_frame (source->decoder, frame);
    if (status >= 0 && !accept_frame (source, frame, error))
      return FALSE;
  }
  complaint = complaint_take (&source->decoder_complaint);
  /* FFmpeg guesses its way through a BMP that is too short. */
  if ((status != AVERROR (EAGAIN) && status != AVERROR_EOF) ||
      (complaint && source->decoder->codec_id == AV_CODEC_ID_BMP))
    return FAIL (error, DAMAGED ", or of a rare kind (%s)",
        complaint ? complaint : av_err2str (status));
  if (complaint && !source->is_photo)
    job_note (source->job, "the decoder worked around faults in the picture");
  return TRUE;
}

static gboolean
decode_first (Source *source, GError **error)
{
  while (g_queue_is_empty (&source->frames) && !source->is_at_end) {
    AVPacket *packet;

    if (!read_packet (source, &packet, error))
      return FALSE;
    if (packet && packet->stream_index == source->video->index) {
      source->has_key_frame |= source->is_photo ||
          (packet->flags & AV_PKT_FLAG_KEY) ||
          av_match_name (source->format->iformat->name, "apng,gif");
      if (!source->has_key_frame) {
        job_lose (source->job,
            "the frames before the first key frame (which cannot be decoded)");
        packet_free (packet);
        continue;
      }
    }
    if (packet)
      g_queue_push_tail (&source->read_ahead, packet);
    if ((!packet || packet->stream_index == source->video->index) &&
        !source_decode (source, packet, error))
      return FALSE;
  }
  return !g_queue_is_empty (&source->frames) ||
      FAIL (error, DAMAGED " (no picture in it can be decoded)");
}

static void
inherit (Source *source, enum AVPacketSideDataType of_stream,
    enum AVFrameSideDataType of_frame)
{
  AVFrame *first = g_queue_peek_head (&source->frames);
  const AVPacketSideData *data =
      stream_find_side_data (source->video, of_stream);

  if (data && !av_frame_get_side_data (first, of_frame))
    frame_add_side_data (first, of_frame, data->data, data->size);
}

/* FFmpeg passes over the resolution, and the profile of the longest header. */
static void
read_bmp_header (Span file, AVFrame *frame, PhotoTraits *photo)
{
  Span header = span_after (file, 14);
  gsize size = header.size >= 4 ? GST_READ_UINT32_LE (header.data) : 0;

  if (size < 40 || size > header.size)
    return;
  photo->dpi_x = GST_READ_UINT32_LE (header.data + 24) * 0.0254;
  photo->dpi_y = GST_READ_UINT32_LE (header.data + 28) * 0.0254;
  if (size >= 124 && span_starts_with (span_after (header, 56), "DEBM")) {
    Span profile = span_after (header, GST_READ_UINT32_LE (header.data + 112));

    frame_add_side_data (frame, AV_FRAME_DATA_ICC_PROFILE, profile.data,
        MIN (profile.size, GST_READ_UINT32_LE (header.data + 116)));
  }
}

static void
describe_first_frame (Source *source)
{
  AVFrame *first = g_queue_peek_head (&source->frames);
  const AVPixFmtDescriptor *format = av_pix_fmt_desc_get (first->format);
  enum AVCodecID codec = source->decoder->codec_id;
  PhotoTraits *photo = &source->photo;

  photo->is_grey = format->nb_components < 3 && !pixels_are_rgb (first->format);
  photo->is_subsampled = format->log2_chroma_h > 0;
  if (layout_is_photo (source->job->input))
    source->exif = exif_open (source->job->input->bytes);
  if (source->exif)
    photo->mark = exif_turn (source->exif);
  if (codec == AV_CODEC_ID_APNG &&
      layout_find (source->job->input, "IDAT") <
          layout_find (source->job->input, "fcTL"))
    job_lose (source->job, "the picture for viewers that show no animation");
  if (codec == AV_CODEC_ID_JPEGXL)
    job_lose (source->job, "any EXIF and XMP data (which cannot be read)");
  if (codec == AV_CODEC_ID_BMP)
    read_bmp_header (source->job->input->all, first, photo);
}

static gboolean
open_with_ffmpeg (Source *source, GError **error)
{
  gint status = file_open (&source->file, source->job->path, AVIO_FLAG_READ);

  if (status < 0)
    return FAIL_AV (error, status, "it cannot be read");
  if (!open_demuxer (source, error) || !damage_check_index (source, error) ||
      !open_decoder (source, error) || !decode_first (source, error))
    return FALSE;
  describe_first_frame (source);
  source->is_at_end |= source->is_photo;
  return TRUE;
}

/* It stands in as a file of one track, which has been read. */
static gboolean
open_still (Source *source, GError **error)
{
  source->is_photo = source->is_at_end = TRUE;
  source->video = allocated (avformat_new_stream (source->format, NULL));
  source->video->time_base = (AVRational){ 1, 1000 };
  source->video->codecpar->codec_type = AVMEDIA_TYPE_VIDEO;
  return still_read (source, error);
}

Source *
source_open (const Job *job, GError **error)
{
  g_autoptr (Source) source = g_new0 (Source, 1);

  source->job = job;
  source->format = allocated (avformat_alloc_context ());
  if (!(still_can_read (job) ? open_still : open_with_ffmpeg) (source, error))
    return NULL;
  for (guint i = 0; i < G_N_ELEMENTS (colour_data); i++)
    inherit (source, colour_data[i].of_stream, colour_data[i].of_frame);
  inherit (source, AV_PKT_DATA_DISPLAYMATRIX, AV_FRAME_DATA_DISPLAYMATRIX);
  source->first =
      allocated (av_frame_clone (g_queue_peek_head (&source->frames)));
  source->origin = find_origin (source);
  return g_steal_pointer (&source);
}

void
source_get_size (const Source *source, gint *width, gint *height)
{
  *width = source->first->width;
  *height = source->first->height;
  pixels_make_square (width, height, source->first->sample_aspect_ratio);
}

gboolean
source_keeps_rows (const Source *source)
{
  gint width, height;

  source_get_size (source, &width, &height);
  return source->job->turn != TURN_OTHER && !job_swaps_axes (source->job) &&
      !job_shrink (source->job, &width, &height);
}

gboolean
source_is_tone_mapped (const Source *source)
{
  return pixels_are_hdr (source->first) &&
      (source->job->options->sdr || !source->job->type->muxer);
}

void
source_start (Source *source, gboolean decode_elsewhere)
{
  if (decode_elsewhere) {
    g_queue_clear_full (&source->frames, frame_free);
    avcodec_free_context (&source->decoder);
    return;
  }
  for (guint left = source->read_ahead.length; left > 0; left--) {
    AVPacket *packet = g_queue_pop_head (&source->read_ahead);

    if (packet->stream_index == source->video->index)
      packet_free (packet);
    else
      g_queue_push_tail (&source->read_ahead, packet);
  }
}

void
source_free (Source *source)
{
  g_queue_clear_full (&source->frames, frame_free);
  g_queue_clear_full (&source->read_ahead, packet_free);
  g_clear_pointer (&source->exif, exif_free);
  av_frame_free (&source->first);
  avcodec_free_context (&source->decoder);
  avformat_close_input (&source->format);
  avio_closep (&source->file);
  g_free (source);
}
