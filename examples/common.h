/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What every example needs: a pipeline, and a loop that runs it. */
#pragma once

#include <glib-unix.h>
#include <gst/gst.h>
#include <stdlib.h>

static inline GstElement *
launch (const gchar *description)
{
  GError *error = NULL;
  GstElement *pipeline = gst_parse_launch_full (
      description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);

  if (!pipeline) {
    g_printerr ("%s\n", error->message);
    exit (EXIT_FAILURE);
  }
  return gst_object_ref_sink (pipeline);
}

typedef struct
{
  GMainLoop *loop;
  gboolean reached_end;
} Playback;

/* Ends play() from any thread. */
static inline void
quit (GstElement *element)
{
  gst_element_post_message (element,
      gst_message_new_application (NULL, gst_structure_new_empty ("quit")));
}

static inline gboolean
handle_message (GstBus *bus, GstMessage *message, gpointer data)
{
  Playback *playback = data;
  g_autoptr (GError) error = NULL;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    gst_message_parse_error (message, &error, NULL);
  else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING)
    gst_message_parse_warning (message, &error, NULL);
  if (error)
    g_printerr ("%s: %s\n", GST_MESSAGE_SRC_NAME (message), error->message);

  playback->reached_end |= GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS ||
      gst_message_has_name (message, "quit");
  if (playback->reached_end || GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    g_main_loop_quit (playback->loop);
  return G_SOURCE_CONTINUE;
}

static inline gboolean
interrupt (gpointer loop)
{
  g_main_loop_quit (loop);
  return G_SOURCE_CONTINUE;
}

/* Plays until the end, an error or Ctrl-C. Returns whether it was the end. */
static inline gboolean
play (GstElement *pipeline)
{
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);
  Playback playback = { loop, FALSE };

  gst_bus_add_watch (GST_ELEMENT_BUS (pipeline), handle_message, &playback);
  g_unix_signal_add (SIGINT, interrupt, loop);
  g_unix_signal_add (SIGTERM, interrupt, loop);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_main_loop_run (loop);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_bus_remove_watch (GST_ELEMENT_BUS (pipeline));
  return playback.reached_end;
}
