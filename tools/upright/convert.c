/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "convert.h"

#include "clip/clip.h"
#include "source/marks.h"
#include "partial.h"
#include "photo/photo.h"
#include "frames/turner.h"

#include <glib/gstdio.h>
#include <unistd.h>

void
tell (const gchar *path, const gchar *text)
{
  g_autofree gchar *name = g_filename_display_name (path),
                   *valid = g_utf8_make_valid (text, -1);

  g_printerr ("%s: %s\n", name, valid);
}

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
keep_frame (gpointer kept, AVFrame *turned, GError **error)
{
  return av_frame_ref (kept, turned) >= 0 ||
      FAIL (error, "there is no memory for a frame");
}

static gboolean
make_photo (
    Source *source, GstElement *cudarotate, const gchar *path, GError **error)
{
  g_autoptr (AVFrame) turned = allocated (av_frame_alloc ());
  g_autoptr (Turner) turner =
      turner_new (source, cudarotate, FALSE, keep_frame, turned);
  gboolean done = turner_push_frame (turner, source->first, error) &&
      turner_finish (turner, error) &&
      photo_write (source, turned, path, error);

  av_frame_unref (turned);
  return done;
}

static gboolean
push_decoded (
    Source *source, Turner *turner, gboolean follows_marks, GError **error)
{
  while (!g_queue_is_empty (&source->frames)) {
    g_autoptr (AVFrame) frame = g_queue_pop_head (&source->frames);

    if ((follows_marks && !marks_check_frame (source, frame, error)) ||
        !turner_push_frame (turner, frame, error))
      return FALSE;
  }
  return TRUE;
}

/* A GStreamer decoder does not hand on what each frame has beside its pixels,
 * and would lose the fields' order. */
static gboolean
needs_ffmpeg (const Source *source)
{
  const AVFrame *first = source->first;

  return source->is_photo ||
      source->video->codecpar->field_order > AV_FIELD_PROGRESSIVE ||
      av_frame_get_side_data (first, AV_FRAME_DATA_A53_CC) ||
      (av_frame_get_side_data (first, AV_FRAME_DATA_DISPLAYMATRIX) &&
          !stream_find_side_data (source->video, AV_PKT_DATA_DISPLAYMATRIX));
}

static gboolean
pump (Source *source, Turner *turner, Clip *clip, gboolean follows_marks,
    GError **error)
{
  gint64 size = avio_size (source->file);

  source_start (source, turner_decodes (turner));
  for (;;) {
    g_autoptr (AVPacket) packet = NULL;
    gboolean done;

    if (!push_decoded (source, turner, follows_marks, error) ||
        !source_read (source, &packet, error))
      return FALSE;
    if (!packet)
      return source_decode (source, NULL, error) &&
          push_decoded (source, turner, follows_marks, error);
    if (packet->stream_index != source->video->index)
      done = clip_add_packet (clip, packet, error);
    else if (turner_decodes (turner))
      done = turner_push_packet (turner, packet, error);
    else
      done = source_decode (source, packet, error);
    if (!done)
      return FALSE;
    if (packet->stream_index == source->video->index && packet->pos >= 0)
      show_progress (100 * packet->pos / size);
  }
}

static gboolean
make_clip (Source *source, GstElement *cudarotate, const gchar *path,
    gboolean follows_marks, gboolean may_decode, GError **error)
{
  g_autoptr (Clip) clip = clip_new (source, path, error);
  g_autoptr (Turner) turner = NULL;

  if (!clip)
    return FALSE;
  turner = turner_new (source, cudarotate, may_decode && !needs_ffmpeg (source),
      clip_add_frame, clip);
  return pump (source, turner, clip, follows_marks, error) &&
      turner_finish (turner, error) && clip_finish (clip, error) &&
      clip_check (clip, error);
}

static gboolean
attempt (const Job *job, const gchar *input, const gchar *path,
    gboolean may_decode, GError **error)
{
  g_autoptr (GstElement) cudarotate =
      options_make_element (job->options, error);
  g_autoptr (Source) source = NULL;
  GstVideoOrientationMethod direction;
  gboolean follows_marks;

  if (!cudarotate)
    return FALSE;
  g_object_get (cudarotate, "video-direction", &direction, NULL);
  follows_marks = direction == GST_VIDEO_ORIENTATION_AUTO;
  source = source_open (job, input, !follows_marks, error);
  if (!source ||
      (follows_marks && !marks_find_direction (source, &direction, error)))
    return FALSE;
  g_object_set (cudarotate, "video-direction", direction, NULL);
  return job->type->muxer
      ? make_clip (source, cudarotate, path, follows_marks, may_decode, error)
      : make_photo (source, cudarotate, path, error);
}

static gboolean
is_same_file (const gchar *first, const gchar *second)
{
  GStatBuf a, b;

  return g_stat (first, &a) == 0 && g_stat (second, &b) == 0 &&
      a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static gboolean
run (const Job *job, const gchar *input, const gchar *output, GError **error)
{
  g_autoptr (Partial) partial = NULL;

  if (is_same_file (input, output))
    return FAIL (error, "the output must not be the input");
  partial = partial_new (output, error);
  if (!partial)
    return FALSE;
  /* NVDEC takes only some sizes and profiles. */
  if (!attempt (job, input, partial_path (partial), TRUE, error)) {
    if (!g_error_matches (*error, UPRIGHT_ERROR, UPRIGHT_ERROR_DECODER))
      return FALSE;
    g_ptr_array_set_size (job->notes, 0);
    job_note (job, "FFmpeg decoded it, after this from %s", (*error)->message);
    g_clear_error (error);
    if (!attempt (job, input, partial_path (partial), FALSE, error))
      return FALSE;
  }
  return partial_commit (partial, error);
}

gboolean
convert (const Options *options, const gchar *input, const gchar *output)
{
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  const Job job = { options, file_type_of (output), notes };
  g_autoptr (GError) error = NULL;
  gboolean done = run (&job, input, output, &error);

  show_progress (-1);
  if (!done) {
    g_prefix_error (&error, "failed: ");
    tell (input, error->message);
  }
  for (guint i = 0; done && i < notes->len; i++)
    tell (input, notes->pdata[i]);
  return done;
}
