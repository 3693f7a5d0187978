/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "clip/recode.h"

#include "clip/container.h"

#include <libswresample/swresample.h>

#define BITS_PER_CHANNEL 96000
#define MAX_SUBTITLE_BYTES (1 << 16)

static AVCodecContext *
open_sound_encoder (const gchar *name, enum AVSampleFormat format, gint rate,
    const AVCodecContext *decoder)
{
  const AVCodec *codec = avcodec_find_encoder_by_name (name);
  g_autoptr (AVCodecContext) encoder =
      allocated (avcodec_alloc_context3 (codec));

  encoder->sample_fmt = format;
  encoder->sample_rate = rate;
  encoder->time_base = (AVRational){ 1, rate };
  av_channel_layout_default (
      &encoder->ch_layout, decoder->ch_layout.nb_channels);
  encoder->bit_rate = BITS_PER_CHANNEL * encoder->ch_layout.nb_channels;
  encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  return codec && avcodec_open2 (encoder, codec, NULL) >= 0
      ? g_steal_pointer (&encoder)
      : NULL;
}

static AVCodecContext *
choose_sound_encoder (const FileType *type, const AVCodecContext *decoder)
{
  AVCodecContext *same_rate;

  if (g_str_equal (type->muxer, "webm"))
    return open_sound_encoder ("libopus", AV_SAMPLE_FMT_FLT, 48000, decoder);
  same_rate = open_sound_encoder (
      "aac", AV_SAMPLE_FMT_FLTP, decoder->sample_rate, decoder);
  return same_rate
      ? same_rate
      : open_sound_encoder ("aac", AV_SAMPLE_FMT_FLTP, 48000, decoder);
}

static AVCodecContext *
choose_subtitle_encoder (const FileType *type, const AVCodecContext *decoder)
{
  const AVCodec *codec =
      avcodec_find_encoder (container_is_iso (type) ? AV_CODEC_ID_MOV_TEXT
              : g_str_equal (type->muxer, "webm")   ? AV_CODEC_ID_WEBVTT
                                                    : AV_CODEC_ID_SUBRIP);
  g_autoptr (AVCodecContext) encoder =
      allocated (avcodec_alloc_context3 (codec));

  /* Only text has a header. */
  if (!codec || !decoder->subtitle_header)
    return NULL;
  encoder->time_base = (AVRational){ 1, 1000 };
  encoder->subtitle_header = allocated (av_strndup (
      (const char *) decoder->subtitle_header, decoder->subtitle_header_size));
  encoder->subtitle_header_size = decoder->subtitle_header_size;
  return avcodec_open2 (encoder, codec, NULL) >= 0 ? g_steal_pointer (&encoder)
                                                   : NULL;
}

Recoder *
recoder_new (const FileType *type, const AVStream *input)
{
  const AVCodec *codec = avcodec_find_decoder (input->codecpar->codec_id);
  Recoder *recoder = g_new0 (Recoder, 1);

  recoder->decoder = allocated (avcodec_alloc_context3 (codec));
  recoder->decoder->pkt_timebase = input->time_base;
  if (!codec ||
      avcodec_parameters_to_context (recoder->decoder, input->codecpar) < 0 ||
      avcodec_open2 (recoder->decoder, codec, NULL) < 0) {
    recoder_free (recoder);
    return NULL;
  }
  if (codec->type == AVMEDIA_TYPE_AUDIO)
    recoder->encoder = choose_sound_encoder (type, recoder->decoder);
  else if (codec->type == AVMEDIA_TYPE_SUBTITLE)
    recoder->encoder = choose_subtitle_encoder (type, recoder->decoder);
  if (!recoder->encoder || !container_holds_encoded (type, recoder->encoder))
    g_clear_pointer (&recoder, recoder_free);
  return recoder;
}

static gint
convert_subtitle (Recoder *recoder, AVPacket *input, GQueue *packets)
{
  g_autoptr (AVPacket) packet = allocated (av_packet_alloc ());
  AVSubtitle subtitle = { 0 };
  gint is_complete = FALSE;
  gint status = avcodec_decode_subtitle2 (
      recoder->decoder, &subtitle, &is_complete, input);

  if (status >= 0 && is_complete && subtitle.num_rects > 0) {
    status = av_new_packet (packet, MAX_SUBTITLE_BYTES);
    if (status >= 0)
      status = avcodec_encode_subtitle (
          recoder->encoder, packet->data, packet->size, &subtitle);
    if (status > 0) {
      av_shrink_packet (packet, status);
      packet->pts = packet->dts = input->pts;
      packet->duration = input->duration;
      av_packet_rescale_ts (
          packet, recoder->decoder->pkt_timebase, recoder->encoder->time_base);
      g_queue_push_tail (packets, g_steal_pointer (&packet));
    }
  }
  avsubtitle_free (&subtitle);
  return status;
}

static gint
encode_sound (Recoder *recoder, const AVFrame *frame, GQueue *packets)
{
  gint status = avcodec_send_frame (recoder->encoder, frame);

  while (status >= 0) {
    g_autoptr (AVPacket) packet = allocated (av_packet_alloc ());

    status = avcodec_receive_packet (recoder->encoder, packet);
    if (status >= 0)
      g_queue_push_tail (packets, g_steal_pointer (&packet));
  }
  return status == AVERROR (EAGAIN) || status == AVERROR_EOF ? 0 : status;
}

static gint
start_resampler (Recoder *recoder, const AVFrame *first)
{
  AVCodecContext *encoder = recoder->encoder;
  gint status = swr_alloc_set_opts2 (&recoder->resampler, &encoder->ch_layout,
      encoder->sample_fmt, encoder->sample_rate,
      (AVChannelLayout *) &first->ch_layout, first->format, first->sample_rate,
      0, NULL);

  recoder->next_pts = first->pts == AV_NOPTS_VALUE
      ? 0
      : av_rescale_q (
            first->pts, recoder->decoder->pkt_timebase, encoder->time_base);
  /* Gaps are filled with silence, so the sound stays in step. */
  if (status >= 0)
    status = av_opt_set_int (recoder->resampler, "async", 1, 0);
  return status < 0 ? status : swr_init (recoder->resampler);
}

static gint
queue_sound (Recoder *recoder, const AVFrame *frame)
{
  gint status = recoder->resampler ? 0 : start_resampler (recoder, frame);
  AVRational unit = recoder->decoder->pkt_timebase;
  gint64 rate = 0, format = 0;
  AVChannelLayout layout = { 0 };

  if (status < 0)
    return status;
  av_opt_get_int (recoder->resampler, "in_sample_rate", 0, &rate);
  av_opt_get_int (recoder->resampler, "in_sample_fmt", 0, &format);
  av_opt_get_chlayout (recoder->resampler, "in_chlayout", 0, &layout);
  if (rate != frame->sample_rate || format != frame->format ||
      layout.nb_channels != frame->ch_layout.nb_channels)
    return AVERROR_INPUT_CHANGED;
  if (frame->pts != AV_NOPTS_VALUE)
    swr_next_pts (recoder->resampler,
        av_rescale (frame->pts, unit.num * rate * recoder->encoder->sample_rate,
            unit.den));
  return swr_convert (recoder->resampler, NULL, 0,
      (const guint8 **) frame->extended_data, frame->nb_samples);
}

/* The resampler holds samples until there is a frame's worth, or the end. */
static gint
encode_queued (Recoder *recoder, gboolean is_at_end, GQueue *packets)
{
  const AVCodecContext *encoder = recoder->encoder;
  const guint8 *no_input[64] = { NULL };
  /* Its filter keeps some back. */
  gint enough = is_at_end ? 0 : 2 * encoder->frame_size, status = 0;

  while (status >= 0 && recoder->resampler &&
      swr_get_delay (recoder->resampler, encoder->sample_rate) >= enough) {
    g_autoptr (AVFrame) frame = allocated (av_frame_alloc ());

    frame->format = encoder->sample_fmt;
    frame->ch_layout = encoder->ch_layout;
    frame->sample_rate = encoder->sample_rate;
    frame->nb_samples = encoder->frame_size;
    status = av_frame_get_buffer (frame, 0);
    if (status >= 0)
      status = swr_convert (recoder->resampler, frame->extended_data,
          frame->nb_samples, is_at_end ? NULL : no_input, 0);
    if (status <= 0)
      break;
    frame->nb_samples = status;
    frame->pts = recoder->next_pts;
    recoder->next_pts += frame->nb_samples;
    status = encode_sound (recoder, frame, packets);
  }
  return status;
}

static gint
convert_sound (Recoder *recoder, const AVPacket *packet, GQueue *packets)
{
  g_autoptr (AVFrame) frame = allocated (av_frame_alloc ());
  gint status = avcodec_send_packet (recoder->decoder, packet);

  while (status >= 0) {
    status = avcodec_receive_frame (recoder->decoder, frame);
    if (status >= 0)
      status = queue_sound (recoder, frame);
  }
  if (status == AVERROR (EAGAIN) || status == AVERROR_EOF)
    status = encode_queued (recoder, !packet, packets);
  return status >= 0 && !packet ? encode_sound (recoder, NULL, packets)
                                : status;
}

gboolean
recoder_convert (
    Recoder *recoder, AVPacket *packet, GQueue *packets, GError **error)
{
  gint status = 0;

  if (recoder->encoder->codec_type == AVMEDIA_TYPE_AUDIO)
    status = convert_sound (recoder, packet, packets);
  else if (packet)
    status = convert_subtitle (recoder, packet, packets);
  return status >= 0 ||
      FAIL (error, "its %s track cannot be converted: %s",
          avcodec_get_name (recoder->decoder->codec_id), av_err2str (status));
}

void
recoder_free (Recoder *recoder)
{
  avcodec_free_context (&recoder->decoder);
  avcodec_free_context (&recoder->encoder);
  swr_free (&recoder->resampler);
  g_free (recoder);
}
