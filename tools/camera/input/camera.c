/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "input/camera.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "input/mode.h"
#include "system/problem.h"

gboolean
camera_fail_to_open (const gchar *path, GError **error)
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

/* A driver's string may be cut inside a character, or hold anything at all. */
static gchar *
printable (const guint8 *bytes)
{
  gchar *text = g_utf8_make_valid ((const gchar *) bytes, -1);

  for (gchar *c = text; *c; c++)
    if (g_ascii_iscntrl (*c))
      *c = ' ';
  return g_strstrip (text);
}

/* udev names a USB camera after its maker, model and serial number. */
static gchar *
find_udev_id (dev_t device)
{
  gchar *id = NULL;
  glob_t links = { 0 };
  struct stat target;

  glob ("/dev/v4l/by-id/*", 0, NULL, &links);
  for (gsize i = 0; i < links.gl_pathc && !id; i++)
    if (stat (links.gl_pathv[i], &target) == 0 && target.st_rdev == device)
      id = g_path_get_basename (links.gl_pathv[i]);
  globfree (&links);
  return id;
}

static Camera *
identify (const gchar *path, gboolean *is_loopback, GError **error)
{
  struct v4l2_capability about = { 0 };
  struct stat file;
  gint fd = open (path, O_RDWR | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
  gboolean captures;
  Camera *camera;

  if (fd < 0) {
    camera_fail_to_open (path, error);
    return NULL;
  }
  captures = fstat (fd, &file) == 0 &&
      ioctl (fd, VIDIOC_QUERYCAP, &about) == 0 &&
      about.device_caps &
          (V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_VIDEO_CAPTURE_MPLANE);
  close (fd);
  if (!captures) {
    /* After a replug, the number may be another kind of video device's. */
    fail (error, *about.driver ? PROBLEM_PASSING : PROBLEM_LASTING,
        "%s is not a camera; 'cudarotate-camera list' shows the cameras.",
        path);
    return NULL;
  }

  *is_loopback = g_str_equal (about.driver, "v4l2 loopback");
  camera = g_new0 (Camera, 1);
  camera->path = g_strdup (path);
  camera->name = printable (about.card);
  camera->id = find_udev_id (file.st_rdev);
  if (!camera->id)
    camera->id = g_strdup_printf ("%s-%s", about.card, about.bus_info);
  g_strcanon (camera->id, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.:", '_');
  return camera;
}

Camera *
camera_new (const gchar *path, GError **error)
{
  gboolean is_loopback;

  return identify (path, &is_loopback, error);
}

void
camera_free (Camera *camera)
{
  g_free (camera->path);
  g_free (camera->name);
  g_free (camera->id);
  g_free (camera);
}

GstElement *
camera_add_source (
    const Camera *camera, GstElement *bin, GstCaps **mode, GError **error)
{
  GstElement *source = add_element (bin, "v4l2src", error);

  *mode = NULL;
  if (!source)
    return NULL;
  g_object_set (source, "device", camera->path, NULL);
  if (gst_element_set_state (bin, GST_STATE_READY)) {
    g_autoptr (GstCaps) offered =
        gst_pad_query_caps (source->srcpads->data, NULL);

    *mode = mode_choose (offered);
  }
  if (!*mode)
    fail (error, PROBLEM_PASSING,
        "%s offers neither raw video nor MJPEG just now.", camera->path);
  return *mode ? source : NULL;
}

GstCaps *
camera_choose_mode (const Camera *camera, GError **error)
{
  g_autoptr (GstElement) bin = gst_object_ref_sink (gst_bin_new (NULL));
  GstCaps *mode;

  camera_add_source (camera, bin, &mode, error);
  gst_element_set_state (bin, GST_STATE_NULL);
  return mode;
}

GPtrArray *
camera_find_all (GError **error)
{
  g_autoptr (GPtrArray) cameras =
      g_ptr_array_new_with_free_func ((GDestroyNotify) camera_free);
  g_autoptr (GError) refusal = NULL;
  glob_t paths = { 0 };

  glob ("/dev/video[0-9]", 0, NULL, &paths);
  glob ("/dev/video[0-9][0-9]*", GLOB_APPEND, NULL, &paths);
  for (gsize i = 0; i < paths.gl_pathc; i++) {
    g_autoptr (GError) cause = NULL;
    gboolean is_loopback = FALSE;
    Camera *camera = identify (paths.gl_pathv[i], &is_loopback, &cause);

    if (camera && is_loopback)
      camera_free (camera);
    else if (camera)
      g_ptr_array_add (cameras, camera);
    else if (!refusal && g_error_matches (cause, PROBLEM, PROBLEM_LASTING))
      refusal = g_steal_pointer (&cause);
  }
  globfree (&paths);

  if (cameras->len)
    return g_steal_pointer (&cameras);
  if (refusal)
    g_propagate_error (error, g_steal_pointer (&refusal));
  else
    fail (error, PROBLEM_PASSING, "No camera is plugged in.");
  return NULL;
}
