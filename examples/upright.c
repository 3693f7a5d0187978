/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* upright INPUT OUTPUT [PROPERTY=VALUE...]
 *
 * Turns a phone clip or photo as its orientation tag asks. OUTPUT's extension
 * picks the format. Any properties go to cudarotate, as in angle=-3. */
#include <errno.h>
#include <glib/gstdio.h>

#include "common.h"

#define AAC "audio/mpeg,mpegversion=4"
/* Otherwise encodebin drops and repeats frames to reach a constant rate. */
#define AS_TIMED "|variable-framerate=true"
#define H264 "video/x-h264" AS_TIMED ":"

/* Audio that is already in the output's codec is copied, not decoded. */
static const struct
{
  const gchar *extension, *profile, *copied_audio;
} formats[] = {
  { ".mp4", "video/quicktime,variant=iso:" H264 AAC, AAC ",stream-format=raw" },
  { ".mov", "video/quicktime,variant=apple:" H264 AAC,
      AAC ",stream-format=raw" },
  { ".mkv", "video/x-matroska:" H264 AAC, AAC ",stream-format=raw" },
  { ".jpg", "image/jpeg" AS_TIMED, "audio/x-raw" },
  { ".jpeg", "image/jpeg" AS_TIMED, "audio/x-raw" },
  { ".png", "image/png" AS_TIMED, "audio/x-raw" },
};

static void
link_stream (GstElement *decoder, GstPad *pad, gpointer pipeline)
{
  g_autoptr (GstCaps) caps = gst_pad_query_caps (pad, NULL);
  gboolean is_video = g_str_has_prefix (
      gst_structure_get_name (gst_caps_get_structure (caps, 0)), "video/");
  g_autoptr (GstElement) next =
      gst_bin_get_by_name (pipeline, is_video ? "rotate" : "encoder");
  g_autoptr (GstPad) target = NULL;

  if (is_video)
    target = gst_element_get_static_pad (next, "sink");
  else
    g_signal_emit_by_name (next, "request-pad", caps, &target);
  if (!target || gst_pad_link (pad, target) != GST_PAD_LINK_OK)
    g_printerr ("Leaving out a stream that the output has no place for\n");
}

static void
require_video (GstElement *decoder, gpointer rotate)
{
  if (!gst_pad_is_linked (GST_ELEMENT (rotate)->sinkpads->data))
    GST_ELEMENT_ERROR (decoder, STREAM, WRONG_TYPE,
        ("The input has no picture that can be decoded"), (NULL));
}

/* The encoders' defaults would blur a phone's picture. */
static void
raise_quality (GstElement *element)
{
  if (g_str_has_prefix (GST_OBJECT_NAME (element), "x264enc")) {
    gst_util_set_object_arg (G_OBJECT (element), "pass", "quant");
    gst_util_set_object_arg (G_OBJECT (element), "speed-preset", "veryfast");
    /* With reordering, qtmux ends a variable-rate track too soon. */
    g_object_set (element, "bframes", 0, "option-string", "bframes=0", NULL);
  } else if (g_str_has_prefix (GST_OBJECT_NAME (element), "jpegenc")) {
    g_object_set (element, "quality", 95, NULL);
  }
}

/* A photo is the first picture: phones store a gain map after it. */
static GstPadProbeReturn
keep_first (GstPad *pad, GstPadProbeInfo *info, gpointer seen)
{
  return (*(guint *) seen)++ ? GST_PAD_PROBE_DROP : GST_PAD_PROBE_OK;
}

static gboolean
show_progress (gpointer rotate)
{
  gint64 position, duration;

  if (gst_element_query_position (rotate, GST_FORMAT_TIME, &position) &&
      gst_element_query_duration (rotate, GST_FORMAT_TIME, &duration) &&
      duration > 0)
    g_printerr ("%3d%%\r", (gint) (100 * position / duration));
  return G_SOURCE_CONTINUE;
}

static GstElement *
build (
    const gchar *input, const gchar *output, guint format, gchar **properties)
{
  g_autofree gchar *settings = g_strjoinv (" ", properties);
  g_autofree gchar *description = g_strdup_printf (
      "filesrc name=source ! decodebin name=decoder "
      "cudarotate name=rotate video-direction=auto %s ! video/x-raw ! "
      "encodebin name=encoder profile=\"%s\" queue-time-max=0 "
      "queue-buffers-max=0 queue-bytes-max=500000000 ! filesink name=sink",
      settings, formats[format].profile);
  GstElement *pipeline = launch (description);
  g_autoptr (GstElement)
      decoder = gst_bin_get_by_name (GST_BIN (pipeline), "decoder"),
      rotate = gst_bin_get_by_name (GST_BIN (pipeline), "rotate");
  g_autoptr (GstCaps) wanted =
      gst_caps_from_string ("video/x-raw(ANY); audio/x-raw");
  g_autoptr (GstIterator) elements =
      gst_bin_iterate_recurse (GST_BIN (pipeline));
  g_auto (GValue) element = G_VALUE_INIT;

  gst_caps_append (wanted, gst_caps_from_string (formats[format].copied_audio));
  g_object_set (decoder, "caps", wanted, "expose-all-streams", FALSE, NULL);
  gst_child_proxy_set (GST_CHILD_PROXY (pipeline), "source::location", input,
      "sink::location", output, NULL);
  g_signal_connect (decoder, "pad-added", G_CALLBACK (link_stream), pipeline);
  g_signal_connect (
      decoder, "no-more-pads", G_CALLBACK (require_video), rotate);
  for (; gst_iterator_next (elements, &element) == GST_ITERATOR_OK;
       g_value_reset (&element))
    raise_quality (g_value_get_object (&element));
  return pipeline;
}

static gboolean
is_same_file (const gchar *first, const gchar *second)
{
  GStatBuf a, b;

  return g_stat (first, &a) == 0 && g_stat (second, &b) == 0 &&
      a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* decodebin prefers a GPU decoder by rank, but must be told to use the parser
 * that reads a photo's orientation. */
static void
prefer (const gchar *name, guint rank)
{
  g_autoptr (GstPluginFeature) feature =
      gst_registry_lookup_feature (gst_registry_get (), name);

  if (feature)
    gst_plugin_feature_set_rank (feature, rank);
}

static gboolean
convert (
    const gchar *input, const gchar *output, guint format, gchar **properties)
{
  g_autofree gchar *partial =
      g_strdup_printf ("%s.%08x.part", output, g_random_int ());
  g_autoptr (GstElement) pipeline = build (input, partial, format, properties);
  g_autoptr (GstElement) rotate =
      gst_bin_get_by_name (GST_BIN (pipeline), "rotate");
  GStatBuf written;
  gboolean done;

  if (g_str_has_prefix (formats[format].profile, "image/"))
    gst_pad_add_probe (rotate->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
        keep_first, g_new0 (guint, 1), g_free);
  g_timeout_add (200, show_progress, rotate);
  done = play (pipeline);
  if (done && (g_stat (partial, &written) != 0 || written.st_size == 0)) {
    g_printerr ("No picture came out of %s\n", input);
    done = FALSE;
  }
  if (done && g_rename (partial, output) != 0) {
    g_printerr ("Could not write %s: %s\n", output, g_strerror (errno));
    done = FALSE;
  }
  if (done)
    g_printerr ("100%%\n");
  else
    g_unlink (partial);
  return done;
}

int
main (int argc, char **argv)
{
  g_autofree gchar *lower_case =
      argc > 2 ? g_ascii_strdown (argv[2], -1) : NULL;

  gst_init (NULL, NULL);
  prefer ("jpegparse", GST_RANK_PRIMARY + 10);
  if (argc > 2 && is_same_file (argv[1], argv[2])) {
    g_printerr ("The output must not be the input\n");
    return EXIT_FAILURE;
  }
  for (guint i = 0; lower_case && i < G_N_ELEMENTS (formats); i++) {
    if (g_str_has_suffix (lower_case, formats[i].extension))
      return convert (argv[1], argv[2], i, argv + 3) ? EXIT_SUCCESS
                                                     : EXIT_FAILURE;
  }
  g_printerr (
      "Usage: %s INPUT OUTPUT.{mp4,mov,mkv,jpg,png} [PROPERTY=VALUE...]\n",
      argv[0]);
  return EXIT_FAILURE;
}
