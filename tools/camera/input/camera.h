/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The cameras that V4L2 or PipeWire offer. Our own output is never one. */
#pragma once

#include <gst/gst.h>

/* In the order in which a camera is chosen for the user. */
typedef enum
{
  CAMERA_V4L2,
  CAMERA_PIPEWIRE,
  CAMERA_LOOPBACK, /* another program's, such as the relay of a MIPI camera */
  CAMERA_AUXILIARY, /* infrared, grey, or the lesser sensor of a pair */
} CameraKind;

typedef struct
{
  CameraKind kind;
  gchar *path; /* its device; for CAMERA_PIPEWIRE, its node's name */
  gchar *name;
  gchar *id; /* outlasts a replug and a reboot; only letters, digits and -_.: */
  gchar *other_id; /* what it is called without udev's name for it, or NULL */
} Camera;

/* The name and the ids may hold any bytes. other_id may be NULL. */
Camera *camera_new (CameraKind kind, const gchar *path, const gchar *name,
    const gchar *id, const gchar *other_id);
Camera *camera_copy (const Camera *camera);
void camera_free (Camera *camera);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Camera, camera_free)

/* Either id counts, in any letter case. */
gboolean camera_has_id (const Camera *camera, const gchar *id);

/* The caps of its best mode. It does not stream, so its light stays off. */
GstCaps *camera_choose_mode (const Camera *camera, GError **error);

/* Adds its source element to a bin, and gives that mode too. The bin may be
 * left READY, because a USB camera is slow to list its modes again. */
GstElement *camera_add_source (
    const Camera *camera, GstElement *bin, GstCaps **mode, GError **error);

/* Adds a pipewiresrc that reads the node with this name, and no other. */
GstElement *add_node_reader (
    GstElement *bin, const gchar *node, GError **error);
