/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Before 0.13, v4l2loopback does not tell a writer about its readers. inotify
 * does for every version: an app watches while it holds the device open. */
#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <gst/video/video.h>
#include <linux/videodev2.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "correction/corrector.h"
#include "output/output.h"
#include "system/device.h"
#include "system/problem.h"

/* An app that only lists the cameras has closed the device again by then. */
#define SETTLING_MS 300

typedef struct
{
  Output output;
  DemandFunc demand;
  gpointer data;
  GstCaps *caps;
  gint device, notifier, device_watch;
  guint notifier_watch, settling;
  gint readers;
} Loopback;

/* YUY2 has one plane, and the frame's rows are packed as the device's are. */
static void
send_frame (Output *output, GstSample *frame)
{
  Loopback *self = (Loopback *) output;
  GstBuffer *buffer = gst_sample_get_buffer (frame);
  GstMapInfo map;

  if (!gst_buffer_map (buffer, &map, GST_MAP_READ))
    return;
  if (write (self->device, map.data, map.size) < 0)
    g_warning_once ("Cannot write to the loopback: %s", g_strerror (errno));
  gst_buffer_unmap (buffer, &map);
}

/* The device counts as a camera once it has a frame, and shows a new reader the
 * last one: that must not be the end of the last call. */
static void
blank (Loopback *self)
{
  g_autoptr (GstSample) frame = plain_frame_new (self->caps);

  send_frame (&self->output, frame);
}

static gboolean
report_demand (gpointer data)
{
  Loopback *self = data;

  self->settling = 0;
  self->demand (self->readers ? self->caps : NULL, self->data);
  if (!self->readers)
    blank (self);
  return G_SOURCE_REMOVE;
}

static gboolean
count_readers (gint fd, GIOCondition condition, gpointer data)
{
  Loopback *self = data;
  gboolean had_readers = self->readers > 0;
  _Alignas(struct inotify_event) gchar events[4096];
  gssize size = read (fd, events, sizeof events);

  for (gssize at = 0; at < size;) {
    const struct inotify_event *event = (gpointer) &events[at];

    if (event->wd == self->device_watch && event->mask & IN_OPEN)
      self->readers++;
    if (event->wd == self->device_watch && event->mask & IN_CLOSE)
      self->readers = MAX (0, self->readers - 1);
    at += sizeof *event + event->len;
  }
  if (had_readers != (self->readers > 0)) {
    g_clear_handle_id (&self->settling, g_source_remove);
    self->settling = g_timeout_add (SETTLING_MS, report_demand, self);
  }
  return G_SOURCE_CONTINUE;
}

static gboolean
watch_readers (Loopback *self, const gchar *path, GError **error)
{
  g_autofree gchar *node = realpath (path, NULL),
                   *folder = g_path_get_dirname (node ? node : path);

  self->notifier = inotify_init1 (IN_NONBLOCK | IN_CLOEXEC);
  if (self->notifier >= 0)
    self->device_watch =
        inotify_add_watch (self->notifier, path, IN_OPEN | IN_CLOSE);
  /* inotify merges equal events in a row. The folder's come between them. */
  if (self->notifier < 0 || self->device_watch < 0 ||
      inotify_add_watch (self->notifier, folder, IN_OPEN | IN_CLOSE) < 0)
    return fail (error, PROBLEM_LASTING,
        "Cannot watch %s: %s. Raise the limits in /proc/sys/fs/inotify.", path,
        g_strerror (errno));
  self->notifier_watch =
      g_unix_fd_add (self->notifier, G_IO_IN, count_readers, self);
  return TRUE;
}

static gboolean
open_device (Loopback *self, const gchar *path, GError **error)
{
  struct v4l2_capability about = { 0 };

  self->device = open (path, O_RDWR | O_CLOEXEC | O_NOCTTY);
  if (self->device < 0 && (errno == EACCES || errno == EPERM))
    return device_fail_to_open (path, error);
  if (self->device < 0 || ioctl (self->device, VIDIOC_QUERYCAP, &about) != 0 ||
      !g_str_equal (about.driver, "v4l2 loopback"))
    return fail (error, PROBLEM_LASTING,
        "There is no v4l2loopback device at %s. Make one with 'sudo "
        "cudarotate-camera loopback', and leave out --loopback.",
        path);
  return device_claim (self->device) ||
      fail (error, PROBLEM_LASTING,
          "Another 'cudarotate-camera run' writes to %s.", path);
}

static gboolean
set_mode (Loopback *self, const gchar *path, const Mode *mode, GError **error)
{
  struct v4l2_format format = { .type = V4L2_BUF_TYPE_VIDEO_OUTPUT,
    .fmt.pix = { .width = mode->width,
        .height = mode->height,
        .pixelformat = V4L2_PIX_FMT_YUYV,
        .field = V4L2_FIELD_NONE } };
  struct v4l2_streamparm rate = { .type = V4L2_BUF_TYPE_VIDEO_OUTPUT,
    .parm.output.timeperframe = { mode->fps_d, mode->fps_n } };

  if (mode->width % 2)
    return fail (error, PROBLEM_LASTING,
        "A loopback device needs an even width, not %d. Give one with --size.",
        mode->width);
  /* A device that is in use keeps its format, and may not call that an error.
   */
  if (ioctl (self->device, VIDIOC_S_FMT, &format) != 0 ||
      format.fmt.pix.pixelformat != V4L2_PIX_FMT_YUYV ||
      format.fmt.pix.width != (guint) mode->width ||
      format.fmt.pix.height != (guint) mode->height ||
      ioctl (self->device, VIDIOC_S_PARM, &rate) != 0)
    return fail (error, PROBLEM_LASTING,
        "%s does not take YUY2 at %dx%d. Close the programs that use it, or "
        "give another --size.",
        path, mode->width, mode->height);
  return TRUE;
}

static void
free_loopback (Output *output)
{
  Loopback *self = (Loopback *) output;

  g_clear_handle_id (&self->settling, g_source_remove);
  if (self->notifier_watch) {
    g_source_remove (self->notifier_watch);
    blank (self);
  }
  if (self->notifier >= 0)
    close (self->notifier);
  if (self->device >= 0)
    close (self->device);
  gst_caps_unref (self->caps);
  g_free (self);
}

Output *
loopback_new (const gchar *path, const Mode *mode, DemandFunc demand,
    gpointer data, GError **error)
{
  Loopback *self = g_new (Loopback, 1);

  *self = (Loopback){ .output = { send_frame, free_loopback },
    .demand = demand,
    .data = data,
    .caps = mode_to_caps (mode, "YUY2"),
    .notifier = -1 };
  if (!open_device (self, path, error) || !set_mode (self, path, mode, error) ||
      !watch_readers (self, path, error)) {
    free_loopback (&self->output);
    return NULL;
  }
  blank (self);
  /* Without this, version 0.12 with exclusive_caps takes no writer after us. */
  ioctl (self->device, VIDIOC_STREAMON, &(gint){ V4L2_BUF_TYPE_VIDEO_OUTPUT });
  return &self->output;
}
