/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "system/device.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system/problem.h"

gboolean
device_fail_to_open (const gchar *path, GError **error)
{
  if (errno == EACCES || errno == EPERM)
    return fail (error, PROBLEM_LASTING,
        "There is no permission to open %s. Join the video group with 'sudo "
        "usermod -aG video $USER', and log in again.",
        path);
  if (errno == ENOENT || errno == ENODEV || errno == ENXIO)
    return fail (error, PROBLEM_PASSING,
        "There is no camera at %s. Plug it in; 'cudarotate-camera list' shows "
        "the cameras.",
        path);
  return fail (error, errno == EISDIR ? PROBLEM_LASTING : PROBLEM_PASSING,
      "Cannot open %s: %s.", path, g_strerror (errno));
}

gboolean
device_claim (gint fd)
{
  struct flock lock = { .l_type = F_WRLCK };

  return fcntl (fd, F_OFD_SETLK, &lock) == 0;
}

static gboolean
is_claimed (gint fd)
{
  struct flock lock = { .l_type = F_WRLCK };

  return fcntl (fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

static gboolean
is_grey (guint32 format)
{
  static const guint32 greys[] = { V4L2_PIX_FMT_GREY, V4L2_PIX_FMT_Y10,
    V4L2_PIX_FMT_Y10P, V4L2_PIX_FMT_Y12, V4L2_PIX_FMT_Y16, V4L2_PIX_FMT_Y16_BE,
    V4L2_PIX_FMT_Y8I, V4L2_PIX_FMT_Y12I, V4L2_PIX_FMT_Z16 };

  for (gsize i = 0; i < G_N_ELEMENTS (greys); i++)
    if (format == greys[i])
      return TRUE;
  return FALSE;
}

static void
list_formats (Device *self, gint fd, enum v4l2_buf_type type)
{
  for (struct v4l2_fmtdesc format = { .type = type };
       ioctl (fd, VIDIOC_ENUM_FMT, &format) == 0; format.index++) {
    struct v4l2_frmsizeenum size = { .pixel_format = format.pixelformat };

    self->captures = TRUE;
    self->has_colour |= !is_grey (format.pixelformat);
    for (; ioctl (fd, VIDIOC_ENUM_FRAMESIZES, &size) == 0 &&
         size.type == V4L2_FRMSIZE_TYPE_DISCRETE;
         size.index++)
      self->most_pixels = MAX (self->most_pixels,
          (guint64) size.discrete.width * size.discrete.height);
  }
}

Device *
device_probe (const gchar *path, GError **error)
{
  struct v4l2_capability about = { 0 };
  struct stat file;
  gint fd = open (path, O_RDWR | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
  Device *self = NULL;

  if (fd < 0) {
    device_fail_to_open (path, error);
    return NULL;
  }
  if (fstat (fd, &file) == 0 && ioctl (fd, VIDIOC_QUERYCAP, &about) == 0) {
    self = g_new (Device, 1);
    *self = (Device){ .path = g_strdup (path),
      .number = file.st_rdev,
      .card = g_strdup ((const gchar *) about.card),
      .bus = g_strdup ((const gchar *) about.bus_info),
      .needs_setup = (about.device_caps & V4L2_CAP_IO_MC) != 0,
      .is_loopback = g_str_equal (about.driver, "v4l2 loopback"),
      .is_claimed = is_claimed (fd) };
    if (about.device_caps & V4L2_CAP_VIDEO_CAPTURE)
      list_formats (self, fd, V4L2_BUF_TYPE_VIDEO_CAPTURE);
    else if (about.device_caps & V4L2_CAP_VIDEO_CAPTURE_MPLANE)
      list_formats (self, fd, V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE);
  } else {
    fail (error, PROBLEM_LASTING,
        "%s is not a camera; 'cudarotate-camera list' shows the cameras.",
        path);
  }
  close (fd);
  return self;
}

void
device_free (Device *self)
{
  g_free (self->path);
  g_free (self->card);
  g_free (self->bus);
  g_free (self);
}

GPtrArray *
device_probe_all (GError **refusal)
{
  GPtrArray *devices =
      g_ptr_array_new_with_free_func ((GDestroyNotify) device_free);
  glob_t paths = { 0 };

  glob ("/dev/video[0-9]", 0, NULL, &paths);
  glob ("/dev/video[0-9][0-9]*", GLOB_APPEND, NULL, &paths);
  for (gsize i = 0; i < paths.gl_pathc; i++) {
    g_autoptr (GError) cause = NULL;
    Device *device = device_probe (paths.gl_pathv[i], &cause);

    if (device)
      g_ptr_array_add (devices, device);
    else if (refusal && !*refusal && cause->code == PROBLEM_LASTING)
      *refusal = g_steal_pointer (&cause);
  }
  globfree (&paths);
  return devices;
}

gboolean
device_is_our_loopback (const Device *self)
{
  return self->is_loopback && g_str_equal (self->card, OUTPUT_NAME);
}

Device *
device_find_our_loopback (void)
{
  g_autoptr (GPtrArray) devices = device_probe_all (NULL);

  for (guint i = 0; i < devices->len; i++)
    if (device_is_our_loopback (devices->pdata[i]))
      return g_ptr_array_steal_index (devices, i);
  return NULL;
}
