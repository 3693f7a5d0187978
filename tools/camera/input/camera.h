/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* V4L2 cameras. Nothing here makes one stream, so its light stays off. */
#pragma once

#include <gst/gst.h>

typedef struct
{
  gchar *path;
  gchar *name;
  gchar *id; /* outlasts a replug and a reboot; only letters, digits and -_.: */
} Camera;

Camera *camera_new (const gchar *path, GError **error);
void camera_free (Camera *camera);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Camera, camera_free)

/* The caps of its best mode. */
GstCaps *camera_choose_mode (const Camera *camera, GError **error);

/* Adds a v4l2src to a bin, and gives that mode too. The bin is left READY,
 * because a USB camera is slow to list its modes again. */
GstElement *camera_add_source (
    const Camera *camera, GstElement *bin, GstCaps **mode, GError **error);

/* The cameras that are plugged in, without loopback devices. If there is none,
 * it returns NULL and says why. */
GPtrArray *camera_find_all (GError **error);

/* Says why open() of a video device has just failed, and returns FALSE. */
gboolean camera_fail_to_open (const gchar *path, GError **error);
