/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A player on playbin3 that shows a phone's clip upright, with its colours and
 * level subtitles. With NVDEC and a GL window, frames stay on the GPU. */
#include "common.h"
#include "keys.h"

#define KEYS "Keys: Left and Right level, 0 resets, q quits"

static void
press (GstElement *rotate, const gchar *key)
{
  gdouble angle;

  g_object_get (rotate, "angle", &angle, NULL);
  if (g_str_equal (key, "q"))
    quit (rotate);
  angle += 0.5 * (g_str_equal (key, "Right") - g_str_equal (key, "Left"));
  angle = g_str_equal (key, "0") ? 0 : angle;
  g_object_set (rotate, "angle", angle, NULL);
  g_print ("angle %.1f\n", angle);
}

/* playbin3 chooses only once, so it misses subtitles that open late. This takes
 * the first stream of each type, whenever there are new ones. It runs in the
 * thread that found them, as from the main loop it can deadlock on 1.22. */
static void
select_streams (GstBus *bus, GstMessage *message, gpointer player)
{
  g_autoptr (GstStreamCollection) streams = NULL;
  g_autoptr (GList) chosen = NULL;
  GstStreamType types = 0;

  gst_message_parse_stream_collection (message, &streams);
  for (guint i = 0; i < gst_stream_collection_get_size (streams); i++) {
    GstStream *stream = gst_stream_collection_get_stream (streams, i);

    if (gst_stream_get_stream_type (stream) & ~types & ~GST_STREAM_TYPE_UNKNOWN)
      chosen = g_list_append (chosen, (gpointer) stream->stream_id);
    types |= gst_stream_get_stream_type (stream);
  }
  if (types & GST_STREAM_TYPE_VIDEO)
    gst_element_send_event (player, gst_event_new_select_streams (chosen));
}

static void
set_file (GstElement *player, const gchar *property, const gchar *path)
{
  g_autofree gchar *uri = gst_uri_is_valid (path)
      ? g_strdup (path)
      : gst_filename_to_uri (path, NULL);

  g_object_set (player, property, uri, NULL);
}

int
main (int argc, char **argv)
{
  g_autoptr (GstElement) player = NULL, rotate = NULL;
  GstElement *filter;

  gst_init (&argc, &argv);
  if (argc < 2 || argc > 3) {
    g_printerr ("Usage: %s CLIP [SUBTITLES]\n%s\n", argv[0], KEYS);
    return EXIT_FAILURE;
  }

  /* Without playbin's own deinterlacer, cudarotate does that work. The caps ask
   * it to, and for SDR, as a sink would not. */
  player = launch ("playbin3 flags=video+audio+text+soft-volume");
  filter = gst_parse_bin_from_description (
      "cudarotate name=rotate video-direction=auto canvas=fill "
      "overlays=upright ! capsfilter caps=\"video/x-raw(ANY),"
      "colorimetry={bt709,sRGB},interlace-mode=progressive\"",
      TRUE, NULL);
  rotate = filter ? gst_bin_get_by_name (GST_BIN (filter), "rotate") : NULL;
  if (!rotate) {
    g_printerr ("The cudarotate plugin is not installed.\n");
    return EXIT_FAILURE;
  }
  g_object_set (player, "video-filter", filter, "video-sink",
      gst_element_factory_make ("glimagesink", NULL), NULL);
  set_file (player, "uri", argv[1]);
  if (argc > 2)
    set_file (player, "suburi", argv[2]);

  watch_keys (rotate, press);
  g_signal_connect (GST_ELEMENT_BUS (player), "sync-message::stream-collection",
      G_CALLBACK (select_streams), player);
  gst_bus_enable_sync_message_emission (GST_ELEMENT_BUS (player));
  g_print ("%s\n", KEYS);
  return play (player) ? EXIT_SUCCESS : EXIT_FAILURE;
}
