/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* ffmpeg CLIP [cuda] > RAW levels an 8-bit clip into NV12. With cuda, NVDEC
 * decodes and the GPU turns. */
/* clang-format off */
#include <cudarotate.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

#define NEED(condition, problem) ((condition) ? (void) 0 : (fprintf (stderr, "%s\n", problem), exit (1)))
#define AV(call) NEED ((call) >= 0, "Failed: " #call)

static CrFrame describe (const AVFrame *f) {
  const int format = f->hw_frames_ctx ? ((AVHWFramesContext *) f->hw_frames_ctx->data)->sw_format : f->format;
  NEED (format == AV_PIX_FMT_NV12 || format == AV_PIX_FMT_YUV420P, "The clip is neither NV12 nor I420");
  return (CrFrame){ format == AV_PIX_FMT_NV12 ? "NV12" : "I420", .width = f->width, .height = f->height,
    .device = f->hw_frames_ctx ? CR_DEVICE_CUDA : CR_DEVICE_HOST, .data = { f->data[0], f->data[1], f->data[2] },
    .stride = { f->linesize[0], f->linesize[1], f->linesize[2] } };
}

static void turn (CrContext *context, const AVFrame *frame) {
  AVFrame *turned = av_frame_alloc (), *host = av_frame_alloc ();
  NEED (turned && host, "Out of memory");
  host->format = AV_PIX_FMT_NV12, host->width = frame->width, host->height = frame->height;
  AV (av_frame_get_buffer (host, 0));
  AV (frame->hw_frames_ctx ? av_hwframe_get_buffer (frame->hw_frames_ctx, turned, 0) : av_frame_ref (turned, host));
  turned->width = frame->width, turned->height = frame->height;

  const CrFrame in = describe (frame), out = describe (turned);
  NEED (cr_run (context, &in, &out, NULL) == CR_OK, cr_error (context)); /* FFmpeg uses the default stream */

  AV (frame->hw_frames_ctx ? av_hwframe_transfer_data (host, turned, 0) : 0);
  for (int p = 0; p < 2; p++)
    for (int y = 0; y < (host->height + p) >> p; y++)
      AV (fwrite (host->data[p] + y * host->linesize[p], (host->width + p) & ~p, 1, stdout) ? 0 : -1);
  av_frame_free (&turned), av_frame_free (&host);
}

int main (int argc, char **argv) {
  AVFormatContext *file = NULL;
  const AVCodec *codec = NULL;
  NEED (argc > 1 && avformat_open_input (&file, argv[1], NULL, NULL) == 0, "Name a clip that can be read");
  AV (avformat_find_stream_info (file, NULL));
  const int track = av_find_best_stream (file, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
  AVCodecContext *decoder = avcodec_alloc_context3 (codec);
  AVPacket *packet = av_packet_alloc ();
  AVFrame *frame = av_frame_alloc ();
  CrContext *context = cr_new ();
  NEED (track >= 0 && decoder && packet && frame && context, "The clip has no video, or memory has run out");
  NEED (!cr_set_number (context, "angle", -3) && !cr_set (context, "canvas", "fill"), cr_error (context));
  AV (avcodec_parameters_to_context (decoder, file->streams[track]->codecpar));
  AV (argc > 2 ? av_hwdevice_ctx_create (&decoder->hw_device_ctx, AV_HWDEVICE_TYPE_CUDA, NULL, NULL, 0) : 0);
  AV (avcodec_open2 (decoder, codec, NULL));
  for (int more = 1; more; av_packet_unref (packet)) {
    more = av_read_frame (file, packet) == 0;
    AV (!more || packet->stream_index == track ? avcodec_send_packet (decoder, more ? packet : NULL) : 0);
    while (avcodec_receive_frame (decoder, frame) == 0)
      turn (context, frame);
  }
  cr_free (context); /* before the decoder's CUDA context ends */
}
