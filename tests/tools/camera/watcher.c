/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The benchmark's app. It takes FRAMES stamped 1080p frames from the corrected
 * camera, and prints their rate and their median and 95th-percentile age. */
#include <gst/app/gstappsink.h>
#include <stdlib.h>

#include "stamp.h"

static int
compare (const void *a, const void *b)
{
  return *(const gint *) a - *(const gint *) b;
}

int
main (int argc, char **argv)
{
  gint frames = argc > 1 ? atoi (argv[1]) : 300;
  g_autofree gint *ages = g_new (gint, frames);
  g_autoptr (GstElement) pipeline = NULL, sink = NULL;
  long start = 0;

  gst_init (NULL, NULL);
  pipeline = gst_parse_launch ("pipewiresrc target-object=\"Corrected camera\" "
                               "! video/x-raw,format=YUY2 "
                               "! appsink name=sink sync=false",
      NULL);
  sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (gint i = 0; i < frames; i++) {
    g_autoptr (GstSample) frame =
        gst_app_sink_try_pull_sample (GST_APP_SINK (sink), 10 * GST_SECOND);
    guint8 taken;

    if (!frame)
      return EXIT_FAILURE;
    gst_buffer_extract (
        gst_sample_get_buffer (frame), 2 * (540 * 1920 + 960), &taken, 1);
    ages[i] =
        (stamp_for (microseconds ()) - taken + STAMP_PERIOD) % STAMP_PERIOD;
    start = i ? start : microseconds ();
  }
  qsort (ages, frames, sizeof *ages, compare);
  g_print ("%.1f %d %d\n", 1e6 * (frames - 1) / (microseconds () - start),
      ages[frames / 2], ages[frames * 95 / 100]);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return EXIT_SUCCESS;
}
