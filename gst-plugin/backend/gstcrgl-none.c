/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The OpenGL of a build without it: no caps have its memory. */
#include "gstcrgl.h"

GstCaps *
gst_cr_gl_extend_template (GstCaps *caps)
{
  return caps;
}

GstCrGl *
gst_cr_gl_new (GstElement *element)
{
  return NULL;
}

void
gst_cr_gl_free (GstCrGl *gl)
{
}

void
gst_cr_gl_set_context (GstCrGl *gl, GstContext *context)
{
}

GstBufferPool *
gst_cr_gl_find_pool (GstCrGl *gl, GstBufferPool *offered, GError **error)
{
  g_return_val_if_reached (NULL);
}

const gchar *
gst_cr_gl_find_pool_option (GstQuery *query)
{
  return NULL;
}

void
gst_cr_gl_propose_fences (GstQuery *query)
{
}

gboolean
gst_cr_gl_has_textures (GstBuffer *buffer)
{
  return FALSE;
}

void
gst_cr_gl_await_fence (GstBuffer *buffer)
{
}
