/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* GST_DEBUG=cudarotate:5 explains each choice, and only when it changes. */
#include "support/rig.h"

#define SOURCE \
  "videotestsrc num-buffers=9 ! video/x-raw,format=RGBA,width=32,height=16 ! "

static void
keep_line (GstDebugCategory *category, GstDebugLevel level, const gchar *file,
    const gchar *function, gint line, GObject *object, GstDebugMessage *message,
    gpointer lines)
{
  if (g_str_equal (gst_debug_category_get_name (category), "cudarotate") &&
      GST_IS_ELEMENT (object) && g_str_equal (GST_OBJECT_NAME (object), "it"))
    g_ptr_array_add (lines, g_strdup (gst_debug_message_get (message)));
}

/* Plays the pipeline, and returns what its element "it" has logged. */
static GPtrArray *
read_log (GstElement *pipeline)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);

  gst_debug_remove_log_function (gst_debug_log_default);
  gst_debug_add_log_function (keep_line, lines, NULL);
  gst_debug_set_threshold_for_name ("cudarotate", GST_LEVEL_DEBUG);
  assert_pipeline_ends (pipeline);
  gst_debug_unset_threshold_for_name ("cudarotate");
  gst_debug_remove_log_function (keep_line);
  gst_debug_add_log_function (gst_debug_log_default, NULL, NULL);
  return lines;
}

static void
assert_once (GPtrArray *lines, const gchar *pattern)
{
  guint count = 0;

  for (guint i = 0; i < lines->len; i++)
    count += g_pattern_match_simple (pattern, lines->pdata[i]);
  if (count != 1)
    g_error ("%u lines are like '%s'", count, pattern);
}

TEST (log, each_choice_is_explained_once, ON_ALL)
{
  g_autoptr (GPtrArray) lines = read_log (pipeline_new (
      SOURCE "cudarotate name=it @ angle=3 ! video/x-raw ! fakesink"));

  assert_once (lines, "back end: *, as the property says");
  assert_once (lines, "kernel: *");
  if (target == ON_CPU)
    assert_once (lines, "kernel: *, in * code on * threads, *");
  assert_once (lines,
      target == ON_CPU ? "input pool: *system*" : "input pool: *pinned*");
  assert_once (lines,
      target == ON_CPU ? "output pool: system*" : "output pool: pinned*");
  if (target != ON_CPU)
    assert_once (lines, "waiting: for each frame, as the CPU will read*");
}

TEST (log, auto_says_why_it_takes_the_cpu, ON_ALL)
{
  g_autoptr (GPtrArray) lines = read_log (pipeline_new (SOURCE
      "cudarotate name=it video-direction=90r ! video/x-raw ! fakesink"));

  assert_once (lines, "back end: cpu, as frames this small*");
}

#if GST_CHECK_VERSION(1, 24, 0)
TEST (log, a_consumer_on_another_gpu_is_waited_for, ON_STANDIN)
{
  g_autoptr (GPtrArray) lines = read_log (pipeline_new (
      SOURCE "cudarotate name=it cuda-device-id=0 angle=3 ! " CUDA_CAPS
             " ! tee ! cudadownload cuda-device-id=1 ! fakesink"));

  assert_once (lines, "waiting: for each frame, *another CUDA context");
}
#endif
