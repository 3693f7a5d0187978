/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An application with the plugin linked in. */
#include <gst/gst.h>

GST_PLUGIN_STATIC_DECLARE (cudarotate);

int
main (int argc, char **argv)
{
  g_autoptr (GstElement) pipeline = NULL;
  g_autoptr (GstMessage) message = NULL;

  gst_init (&argc, &argv);
  GST_PLUGIN_STATIC_REGISTER (cudarotate);
  pipeline = gst_parse_launchv ((const gchar **) argv + 1, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  message = gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline),
      GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return GST_MESSAGE_TYPE (message) != GST_MESSAGE_EOS;
}
