/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* zoom [SPHERE]
 *
 * A window in which the wheel zooms about the pointer, a drag pans, and q
 * quits. Given a 360° photo or clip, a drag looks around it. */
#include <gst/video/video.h>
#include <math.h>

#include "common.h"

#define WIDTH 960
#define HEIGHT 540
#define SIZE \
  "video/x-raw,width=" G_STRINGIFY (WIDTH) ",height=" G_STRINGIFY (HEIGHT)
#define NOTCH 1.25
#define DEGREES (180 / G_PI)

/* Along one axis: in fractions of the unzoomed picture, or on a sphere in
 * degrees to the right and down. */
typedef struct
{
  gdouble start; /* of the part that shows; on a sphere, its middle */
  gdouble held; /* the point that stays under the pointer */
} Axis;

typedef struct
{
  GstElement *rotate;
  gdouble zoom;
  Axis axis[2];
  gboolean is_sphere, dragging;
} Viewer;

/* From an axis's start to the pointer, which is in fractions of the window. An
 * unzoomed view of a sphere is 90 degrees wide. */
static gdouble
offset_of (const Viewer *viewer, const gdouble pointer[2], int axis)
{
  const gdouble side = axis ? (gdouble) HEIGHT / WIDTH : 1;

  return viewer->is_sphere
      ? atan ((2 * pointer[axis] - 1) * side / viewer->zoom) * DEGREES
      : pointer[axis] / viewer->zoom;
}

static void
take_hold (Viewer *viewer, const gdouble pointer[2])
{
  for (int i = 0; i < 2; i++)
    viewer->axis[i].held =
        viewer->axis[i].start + offset_of (viewer, pointer, i);
}

static void
look_around (Viewer *viewer, const gdouble pointer[2])
{
  const gdouble fov = 2 * atan (1 / viewer->zoom) * DEGREES,
                yaw = viewer->axis[0].held - offset_of (viewer, pointer, 0),
                pitch = CLAMP (
                    offset_of (viewer, pointer, 1) - viewer->axis[1].held, -90,
                    90);

  viewer->axis[0].start = yaw;
  viewer->axis[1].start = -pitch;
  g_object_set (
      viewer->rotate, "output-fov", fov, "yaw", yaw, "pitch", pitch, NULL);
  g_print ("output-fov=%.1f yaw=%.1f pitch=%.1f\n", fov, yaw, pitch);
}

static void
move_across (Viewer *viewer, const gdouble pointer[2])
{
  /* A pan from -1 to 1 takes the view across what the zoom hides. */
  gdouble room = 1 - 1 / viewer->zoom, pan[2];

  for (int i = 0; i < 2; i++) {
    Axis *axis = &viewer->axis[i];

    axis->start = CLAMP (axis->held - offset_of (viewer, pointer, i), 0, room);
    pan[i] = room > 0 ? 2 * axis->start / room - 1 : 0;
  }
  g_object_set (viewer->rotate, "zoom", viewer->zoom, "pan-x", pan[0], "pan-y",
      pan[1], NULL);
  g_print ("zoom=%.3f pan-x=%.3f pan-y=%.3f\n", viewer->zoom, pan[0], pan[1]);
}

static void
follow (Viewer *viewer, const gdouble pointer[2])
{
  (viewer->is_sphere ? look_around : move_across) (viewer, pointer);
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

/* imagefreeze keeps frames coming for a photo, and after a clip's end. */
static GstElement *
launch_sphere (const gchar *path)
{
  GstElement *pipeline =
      launch ("filesrc name=file ! decodebin ! video/x-raw ! clocksync ! "
              "imagefreeze allow-replace=true is-live=true ! "
              "cudarotate name=rotate input-projection=equirect ! " SIZE
              ",pixel-aspect-ratio=1/1,framerate=30/1 ! autovideosink");
  g_autoptr (GstElement) file =
      gst_bin_get_by_name (GST_BIN (pipeline), "file");

  g_object_set (file, "location", path, NULL);
  return pipeline;
}

int
main (int argc, char **argv)
{
  g_autoptr (GstElement) pipeline = NULL, rotate = NULL;
  g_autoptr (GstPad) pad = NULL;
  Viewer viewer = { .zoom = 1 };

  gst_init (&argc, &argv);
  viewer.is_sphere = argc > 1;
  pipeline = viewer.is_sphere
      ? launch_sphere (argv[1])
      : launch ("cudatrianglesrc marker=true is-live=true ! " SIZE
                " ! cudarotate name=rotate ! autovideosink");
  viewer.rotate = rotate = gst_bin_get_by_name (GST_BIN (pipeline), "rotate");
  pad = gst_element_get_static_pad (rotate, "src");
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, handle_event, &viewer, NULL);
  return play (pipeline) ? EXIT_SUCCESS : EXIT_FAILURE;
}
