/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "input/camera.h"

#include "input/mode.h"
#include "system/graph.h"
#include "system/problem.h"

/* libcamera offers every size up to the sensor's, which no call needs. */
#define CALL_SIZES "width=[1,1920],height=[1,1920]"

/* A driver's string may be cut inside a character, or hold anything at all. */
static gchar *
printable (const gchar *bytes)
{
  gchar *text = g_utf8_make_valid (bytes, -1);

  for (gchar *c = text; *c; c++)
    if (g_ascii_iscntrl (*c))
      *c = ' ';
  return g_strstrip (text);
}

static gchar *
make_id (const gchar *bytes)
{
  return bytes ? g_strcanon (g_strdup (bytes),
                     G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.:", '_')
               : NULL;
}

Camera *
camera_new (CameraKind kind, const gchar *path, const gchar *name,
    const gchar *id, const gchar *other_id)
{
  Camera *self = g_new (Camera, 1);

  *self = (Camera){ kind, g_strdup (path), printable (name), make_id (id),
    make_id (other_id) };
  return self;
}

Camera *
camera_copy (const Camera *self)
{
  return camera_new (
      self->kind, self->path, self->name, self->id, self->other_id);
}

void
camera_free (Camera *self)
{
  g_free (self->path);
  g_free (self->name);
  g_free (self->id);
  g_free (self->other_id);
  g_free (self);
}

gboolean
camera_has_id (const Camera *self, const gchar *id)
{
  return g_ascii_strcasecmp (self->id, id) == 0 ||
      (self->other_id && g_ascii_strcasecmp (self->other_id, id) == 0);
}

GstElement *
add_node_reader (GstElement *bin, const gchar *node, GError **error)
{
  /* Were the node gone, the default camera might be our own output. */
  g_autoptr (GstStructure) properties = gst_structure_new (
      "properties", "node.dont-fallback", G_TYPE_STRING, "true", NULL);
  GstElement *source = add_element (bin, "pipewiresrc", error);

  /* A frame is kept for longer than PipeWire lends it. */
  if (source)
    g_object_set (source, "target-object", node, "always-copy", TRUE,
        "stream-properties", properties, NULL);
  return source;
}

static GstCaps *
choose_node_mode (const Camera *self)
{
  g_autoptr (Graph) graph = graph_new (NULL, NULL);
  const GraphNode *node = graph_find (graph, "node.name", self->path);
  g_autoptr (GstCaps) offered =
      node ? graph_node_query_caps (node) : gst_caps_new_empty ();
  g_autoptr (GstCaps) limit = gst_caps_from_string (
      "video/x-raw," CALL_SIZES ";image/jpeg," CALL_SIZES);
  g_autoptr (GstCaps) modest =
      gst_caps_intersect_full (offered, limit, GST_CAPS_INTERSECT_FIRST);

  return mode_choose (gst_caps_is_empty (modest) ? offered : modest);
}

static GstCaps *
choose_device_mode (const Camera *self, GstElement *bin, GstElement *source)
{
  g_autoptr (GstCaps) offered = NULL;

  g_object_set (source, "device", self->path, NULL);
  if (!gst_element_set_state (bin, GST_STATE_READY))
    return NULL;
  offered = gst_pad_query_caps (source->srcpads->data, NULL);
  return mode_choose (offered);
}

GstElement *
camera_add_source (
    const Camera *self, GstElement *bin, GstCaps **mode, GError **error)
{
  gboolean is_node = self->kind == CAMERA_PIPEWIRE;
  GstElement *source = is_node ? add_node_reader (bin, self->path, error)
                               : add_element (bin, "v4l2src", error);

  *mode = NULL;
  if (!source)
    return NULL;
  *mode = is_node ? choose_node_mode (self)
                  : choose_device_mode (self, bin, source);
  if (!*mode)
    fail (error, PROBLEM_PASSING,
        "%s offers no raw video, MJPEG, H.264 or Bayer just now.", self->path);
  return *mode ? source : NULL;
}

GstCaps *
camera_choose_mode (const Camera *self, GError **error)
{
  g_autoptr (GstElement) bin = gst_object_ref_sink (gst_bin_new (NULL));
  GstCaps *mode;

  camera_add_source (self, bin, &mode, error);
  gst_element_set_state (bin, GST_STATE_NULL);
  return mode;
}
