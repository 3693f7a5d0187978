/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A window in which the wheel zooms about the pointer, a drag pans, and q
 * quits. */
#include <gst/video/video.h>

#include "common.h"

#define WIDTH 960
#define HEIGHT 540
#define NOTCH 1.25

/* Along one axis, in fractions of the unzoomed picture. */
typedef struct
{
  gdouble start; /* of the part that shows */
  gdouble held; /* the point that stays under the pointer */
} Axis;

typedef struct
{
  GstElement *rotate;
  gdouble zoom;
  Axis axis[2];
  gboolean dragging;
} Viewer;

/* `pointer` is in fractions of the window. */
static void
take_hold (Viewer *viewer, const gdouble pointer[2])
{
  for (int i = 0; i < 2; i++)
    viewer->axis[i].held = viewer->axis[i].start + pointer[i] / viewer->zoom;
}

static void
follow (Viewer *viewer, const gdouble pointer[2])
{
  /* A pan from -1 to 1 takes the view across what the zoom hides. */
  gdouble room = 1 - 1 / viewer->zoom, pan[2];

  for (int i = 0; i < 2; i++) {
    Axis *axis = &viewer->axis[i];

    axis->start = CLAMP (axis->held - pointer[i] / viewer->zoom, 0, room);
    pan[i] = room > 0 ? 2 * axis->start / room - 1 : 0;
  }
  g_object_set (viewer->rotate, "zoom", viewer->zoom, "pan-x", pan[0], "pan-y",
      pan[1], NULL);
  g_print ("zoom=%.3f pan-x=%.3f pan-y=%.3f\n", viewer->zoom, pan[0], pan[1]);
}

/* Some sinks send the wheel as buttons 4 and 5. */
static gdouble
wheel_turn (GstEvent *event, gint pressed)
{
  gdouble up = (pressed == 4) - (pressed == 5);

  if (gst_navigation_event_get_type (event) ==
      GST_NAVIGATION_EVENT_MOUSE_SCROLL)
    gst_navigation_event_parse_mouse_scroll_event (
        event, NULL, NULL, NULL, &up);
  return up;
}

static void
handle_pointer (Viewer *viewer, GstEvent *event, const gdouble pointer[2])
{
  GstNavigationEventType type = gst_navigation_event_get_type (event);
  gint pressed = 0;
  gdouble turn;

  if (type == GST_NAVIGATION_EVENT_MOUSE_BUTTON_PRESS)
    gst_navigation_event_parse_mouse_button_event (event, &pressed, NULL, NULL);
  turn = wheel_turn (event, pressed);

  if (turn != 0) {
    take_hold (viewer, pointer);
    viewer->zoom =
        CLAMP (viewer->zoom * (turn > 0 ? NOTCH : 1 / NOTCH), 1, 100);
    follow (viewer, pointer);
  } else if (pressed == 1) {
    take_hold (viewer, pointer);
    viewer->dragging = TRUE;
  } else if (type == GST_NAVIGATION_EVENT_MOUSE_BUTTON_RELEASE) {
    viewer->dragging = FALSE;
  } else if (viewer->dragging) {
    follow (viewer, pointer);
  }
}

/* Here, before the element maps them to its input, events count the window's
 * pixels. */
static GstPadProbeReturn
handle_event (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstEvent *event = GST_PAD_PROBE_INFO_EVENT (info);
  Viewer *viewer = data;
  const gchar *key;
  gdouble x, y;

  if (GST_EVENT_TYPE (event) != GST_EVENT_NAVIGATION)
    return GST_PAD_PROBE_OK;
  if (gst_navigation_event_get_type (event) == GST_NAVIGATION_EVENT_KEY_PRESS) {
    if (gst_navigation_event_parse_key_event (event, &key) &&
        g_str_equal (key, "q"))
      quit (viewer->rotate);
  } else if (gst_navigation_event_get_coordinates (event, &x, &y)) {
    handle_pointer (viewer, event, (gdouble[]){ x / WIDTH, y / HEIGHT });
  }
  return GST_PAD_PROBE_OK;
}

int
main (int argc, char **argv)
{
  g_autofree gchar *description =
      g_strdup_printf ("cudatrianglesrc marker=true is-live=true ! "
                       "video/x-raw,width=%d,height=%d ! "
                       "cudarotate name=rotate ! autovideosink",
          WIDTH, HEIGHT);
  g_autoptr (GstElement) pipeline = NULL, rotate = NULL;
  g_autoptr (GstPad) pad = NULL;
  Viewer viewer = { .zoom = 1 };

  gst_init (&argc, &argv);
  pipeline = launch (description);
  viewer.rotate = rotate = gst_bin_get_by_name (GST_BIN (pipeline), "rotate");
  pad = gst_element_get_static_pad (rotate, "src");
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, handle_event, &viewer, NULL);
  return play (pipeline) ? EXIT_SUCCESS : EXIT_FAILURE;
}
