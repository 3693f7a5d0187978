/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "clip/pump.h"

#include "clip/clip.h"
#include "clip/codecs.h"
#include "frames/turner.h"
#include "source/marks.h"

#include <unistd.h>

/* A negative share wipes it. */
static void
show_progress (gint percent)
{
  static gint shown = -1;

  if (percent != shown && isatty (STDERR_FILENO))
    g_printerr (percent < 0 ? "    \r" : "%3d%%\r", percent);
  shown = percent;
}

static gboolean
copy_packets (Source *source, Clip *clip, GError **error)
{
  source_start (source, TRUE);
  for (;;) {
    g_autoptr (AVPacket) packet = NULL;

    if (!source_read (source, &packet, error))
      return FALSE;
    if (!packet)
      return !source->has_gaps || FAIL (error, "it may have gaps");
    if (clip && !clip_add_packet (clip, packet, error))
      return FALSE;
  }
}

gboolean
pump_nowhere (Source *source, GError **error)
{
  return copy_packets (source, NULL, error);
}

gboolean
pump_packets (Source *source, GError **error)
{
  g_autoptr (Clip) clip = clip_new (source, TRUE, error);

  return clip && copy_packets (source, clip, error) &&
      clip_finish (clip, error) && clip_check (clip, error);
}

static gboolean
push_decoded (Source *source, Turner *turner, GError **error)
{
  while (!g_queue_is_empty (&source->frames)) {
    g_autoptr (AVFrame) frame = g_queue_pop_head (&source->frames);

    if ((source->job->follows_marks &&
            !marks_check_frame (source, frame, error)) ||
        !turner_push_frame (turner, frame, error))
      return FALSE;
  }
  return TRUE;
}

/* A GStreamer decoder does not hand on what each frame has beside its pixels,
 * would lose the fields' order, and tells of no damage. */
static gboolean
needs_ffmpeg (const Source *source)
{
  return source->is_photo || source->is_cropped ||
      source->video->codecpar->field_order > AV_FIELD_PROGRESSIVE ||
      frame_fields (source->first) ||
      g_str_equal (source->format->iformat->name, "mpegts") ||
      av_frame_get_side_data (source->first, AV_FRAME_DATA_A53_CC) ||
      marks_are_in_frames (source);
}

static gboolean
turn_packets (Source *source, Turner *turner, Clip *clip, GError **error)
{
  source_start (source, turner_decodes (turner));
  for (;;) {
    g_autoptr (AVPacket) packet = NULL;
    gboolean done;

    if (!push_decoded (source, turner, error) ||
        !source_read (source, &packet, error))
      return FALSE;
    if (!packet)
      return source_decode (source, NULL, error) &&
          push_decoded (source, turner, error);
    if (packet->stream_index != source->video->index)
      done = clip_add_packet (clip, packet, error);
    else if (turner_decodes (turner))
      done = turner_push_packet (turner, packet, error);
    else
      done = source_decode (source, packet, error);
    if (!done)
      return FALSE;
    if (packet->stream_index == source->video->index && packet->pos >= 0)
      show_progress (100 * packet->pos / source->job->input->all.size);
  }
}

static Target
choose_target (const Source *source, gboolean may_decode)
{
  gboolean is_sdr = source_is_tone_mapped (source);

  return (Target){
    .format = is_sdr ? AV_PIX_FMT_YUV420P : AV_PIX_FMT_NONE,
    .is_sdr = is_sdr,
    .keeps_fields = frame_fields (source->first) && !is_sdr &&
        source_keeps_rows (source) && codecs_keep_fields (source) &&
        !source->is_cropped,
    .may_decode = may_decode && !needs_ffmpeg (source),
  };
}

gboolean
pump_frames (Source *source, gboolean may_decode, GError **error)
{
  g_autoptr (Clip) clip = clip_new (source, FALSE, error);
  g_autoptr (Turner) turner = NULL;
  Target target = choose_target (source, may_decode);
  gboolean done;

  if (!clip)
    return FALSE;
  turner = turner_new (
      source, source->job->cudarotate, &target, clip_add_frame, clip);
  done = turn_packets (source, turner, clip, error) &&
      turner_finish (turner, error) && clip_finish (clip, error) &&
      clip_check (clip, error);
  show_progress (-1);
  return done;
}
