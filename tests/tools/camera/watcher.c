/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The benchmark's app. It watches the corrected camera's stamped 1080p frames,
 * and prints their number, their rate, and their median and 95th-percentile
 * age, which means something only while the rate keeps up. */
#include <gst/app/gstappsink.h>
#include <stdlib.h>

#include "stamp.h"

#define SECONDS 6

static int
compare (const void *a, const void *b)
{
  return *(const gint *) a - *(const gint *) b;
}

int
main (void)
{
  g_autoptr (GArray) ages = g_array_new (FALSE, FALSE, sizeof (gint));
  g_autoptr (GstElement) pipeline = NULL, sink = NULL;
  long start = 0;

  gst_init (NULL, NULL);
  pipeline = gst_parse_launch ("pipewiresrc target-object=\"Corrected camera\" "
                               "! video/x-raw,format=YUY2 "
                               "! appsink name=sink sync=false",
      NULL);
  sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  while (!start || microseconds () - start < SECONDS * G_TIME_SPAN_SECOND) {
    g_autoptr (GstSample) frame =
        gst_app_sink_try_pull_sample (GST_APP_SINK (sink), 10 * GST_SECOND);
    guint8 taken;
    gint age;

    if (!frame)
      return EXIT_FAILURE;
    gst_buffer_extract (
        gst_sample_get_buffer (frame), 2 * (540 * 1920 + 960), &taken, 1);
    age = (stamp_for (microseconds ()) - taken + STAMP_PERIOD) % STAMP_PERIOD;
    g_array_append_val (ages, age);
    start = start ? start : microseconds ();
  }
  g_array_sort (ages, compare);
  g_print ("%u %.1f %d %d\n", ages->len, (ages->len - 1.0) / SECONDS,
      g_array_index (ages, gint, ages->len / 2),
      g_array_index (ages, gint, ages->len * 95 / 100));
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return EXIT_SUCCESS;
}
