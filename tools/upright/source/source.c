/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "source/source.h"

#include "source/heif.h"
#include "frames/pixels.h"

#define DAMAGED "it is cut short or damaged"

static gboolean
fail_as_damaged (Complaint *complaint, const gchar *otherwise, GError **error)
{
  g_autofree gchar *text = complaint_take (complaint);

  return FAIL (error, DAMAGED " (%s)", text ? text : otherwise);
}

static gboolean
open_demuxer (Source *source, const guint8 *head, GError **error)
{
  /* What phones append to a JPEG misleads the probe. */
  const AVInputFormat *demuxer = memcmp (head, "\xff\xd8\xff", 3) == 0
      ? av_find_input_format ("jpeg_pipe")
      : NULL;
  g_autoptr (AVDictionary) options = NULL;

  if (!demuxer &&
      av_probe_input_buffer2 (source->file, &demuxer, "", NULL, 0, 0) <=
          AVPROBE_SCORE_RETRY)
    return FAIL (error, "it is not a photo or clip of a known kind");
  source->is_photo = g_str_has_suffix (demuxer->name, "_pipe");
  source->format->pb = source->file;
  source->format->opaque = &source->demuxer_complaint;
  /* A playlist must not lead to other files, nor to the network. */
  av_dict_set (&options, "protocol_whitelist", "none", 0);
  av_dict_set (&options, "export_xmp", "1", 0);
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

static gboolean
check_index (Source *source, GError **error)
{
  gint64 size = avio_size (source->file);

  for (guint i = 0; i < source->format->nb_streams; i++) {
    AVStream *stream = source->format->streams[i];
    const AVIndexEntry *last = avformat_index_get_entry (
        stream, avformat_index_get_entries_count (stream) - 1);

    if (last && last->pos + last->size > size)
      return FAIL (error,
          "it is cut short: it ends at byte %" G_GINT64_FORMAT
          ", and its index goes on to %" G_GINT64_FORMAT,
          size, last->pos + last->size);
  }
  return TRUE;
}

static gboolean
check_size (gint width, gint height, GError **error)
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
  if (!check_size (parameters->width, parameters->height, error))
    return FALSE;
  codec = avcodec_find_decoder (parameters->codec_id);
  if (!codec)
    return FAIL (error, "no decoder is installed for its picture (%s)",
        avcodec_get_name (parameters->codec_id));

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
  gint status =
      source->is_at_end ? AVERROR_EOF : av_read_frame (source->format, packet);

  *result = NULL;
  if (source->demuxer_complaint.text[0] ||
      (status < 0 && status != AVERROR_EOF))
    return fail_as_damaged (
        &source->demuxer_complaint, av_err2str (status), error);
  if (source->file->error < 0)
    return FAIL_AV (error, source->file->error, "it cannot be read");
  source->is_at_end = status == AVERROR_EOF;
  if (source->is_at_end)
    return TRUE;
  if (packet->flags & AV_PKT_FLAG_CORRUPT)
    return FAIL (error, DAMAGED " (track %d has an incomplete packet)",
        packet->stream_index + 1);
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

static gboolean
accept_frame (Source *source, AVFrame *frame, GError **error)
{
  if (frame->decode_error_flags || (frame->flags & AV_FRAME_FLAG_CORRUPT))
    return fail_as_damaged (
        &source->decoder_complaint, "a frame is incomplete", error);
  if (!check_size (frame->width, frame->height, error) ||
      !set_time (source, frame, error))
    return FALSE;
  pixels_normalise (frame);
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
  if (status != AVERROR (EAGAIN) && status != AVERROR_EOF)
    return fail_as_damaged (
        &source->decoder_complaint, av_err2str (status), error);

  complaint = complaint_take (&source->decoder_complaint);
  if (complaint && g_str_has_prefix (complaint, "EOI") && source->is_photo)
    return FAIL (error, "it is cut short: the picture has no end");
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
      source->has_key_frame |=
          source->is_photo || (packet->flags & AV_PKT_FLAG_KEY);
      if (!source->has_key_frame) {
        job_note (source->job,
            "left out the frames before the first key frame, which cannot be "
            "decoded");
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

/* Phones append gain maps, depth maps and clips to a photo. */
static void
end_photo (Source *source)
{
  const AVPacket *picture = g_queue_peek_head (&source->read_ahead);
  gint size = picture->size;
  gboolean has_more = size < avio_size (source->file);

  if (source->decoder->codec_id == AV_CODEC_ID_MJPEG) {
    while (size > 2 && picture->data[size - 1] == 0)
      size--;
    has_more |=
        picture->data[size - 2] != 0xff || picture->data[size - 1] != 0xd9;
  }
  if (has_more)
    job_note (source->job,
        "left out what follows the first picture, such as a gain map or a "
        "motion photo's clip");
  source->is_at_end = TRUE;
}

static void
inherit (Source *source, enum AVPacketSideDataType of_stream,
    enum AVFrameSideDataType of_frame)
{
  const AVPacketSideData *data =
      stream_find_side_data (source->video, of_stream);

  if (data && !av_frame_get_side_data (source->first, of_frame))
    frame_add_side_data (source->first, of_frame, data->data, data->size);
}

static gboolean
open_with_ffmpeg (Source *source, const guint8 *head, GError **error)
{
  if (memcmp (head + 8, "WEBPVP8X", 8) == 0 && (head[20] & 2))
    return FAIL (error, "it is an animated WebP, which cannot be decoded");
  if (!open_demuxer (source, head, error) || !check_index (source, error) ||
      !open_decoder (source, error) || !decode_first (source, error))
    return FALSE;
  if (source->is_photo)
    end_photo (source);
  return TRUE;
}

/* It stands in as a file of one track, which has been read. */
static gboolean
open_heif (
    Source *source, const gchar *path, gboolean as_stored, GError **error)
{
  g_autoptr (AVFrame) frame = NULL;

  source->is_photo = source->is_at_end = TRUE;
  source->video = allocated (avformat_new_stream (source->format, NULL));
  source->video->time_base = (AVRational){ 1, 25 };
  source->video->codecpar->codec_type = AVMEDIA_TYPE_VIDEO;
  source->exif = exif_read (source->job, path);
  frame = heif_read (source->job, path, source->exif, as_stored, error);
  return frame && accept_frame (source, frame, error);
}

static gboolean
open_file (
    Source *source, const gchar *path, gboolean as_stored, GError **error)
{
  guint8 head[32] = { 0 };
  gint status;

  if (g_file_test (path, G_FILE_TEST_EXISTS) &&
      !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return FAIL (error, "it is not a plain file");
  status = file_open (&source->file, path, AVIO_FLAG_READ);
  if (status < 0)
    return FAIL_AV (error, status, "it cannot be read");
  if (avio_read (source->file, head, sizeof head) <= 0)
    return FAIL (error, "it is empty");
  avio_seek (source->file, 0, SEEK_SET);

  if (heif_is_photo (head))
    return open_heif (source, path, as_stored, error);
  if (!open_with_ffmpeg (source, head, error))
    return FALSE;
  if (source->is_photo || source->decoder->codec_id == AV_CODEC_ID_APNG)
    source->exif = exif_read (source->job, path);
  /* FFmpeg would give an empty picture, and no error. */
  if (source->decoder->codec_id == AV_CODEC_ID_TIFF &&
      !(source->exif && exif_describes_plain_strips (source->exif)))
    return FAIL (error, "a TIFF with tiles or JPEG inside cannot be decoded");
  /* libjxl has turned it, and its EXIF only repeats that. */
  if (source->exif && source->decoder->codec_id == AV_CODEC_ID_JPEGXL)
    exif_reset_orientation (source->exif);
  return TRUE;
}

Source *
source_open (
    const Job *job, const gchar *path, gboolean as_stored, GError **error)
{
  Source *source = g_new0 (Source, 1);

  source->job = job;
  source->format = allocated (avformat_alloc_context ());
  if (!open_file (source, path, as_stored, error)) {
    source_free (source);
    return NULL;
  }
  source->first =
      allocated (av_frame_clone (g_queue_peek_head (&source->frames)));
  source->origin = find_origin (source);
  for (guint i = 0; i < G_N_ELEMENTS (colour_data); i++)
    inherit (source, colour_data[i].of_stream, colour_data[i].of_frame);
  inherit (source, AV_PKT_DATA_DISPLAYMATRIX, AV_FRAME_DATA_DISPLAYMATRIX);
  return source;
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
