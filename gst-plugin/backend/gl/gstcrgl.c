/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrgl.h"

#include <gst/gl/gl.h>

#include "gstcrformat.h"

struct _GstCrGl
{
  GstElement *element;

  GMutex lock; /* guards the rest */
  GstGLDisplay *display;
  GstGLContext *app_context;
};

GstCaps *
gst_cr_gl_extend_template (GstCaps *caps)
{
  g_autoptr (GstStructure) textures = gst_structure_new_from_string (
      "video/x-raw, texture-target = (string) 2D, "
      "format = (string) " GST_GL_MEMORY_VIDEO_FORMATS_STR);
  const GstStructure *system =
      gst_caps_get_structure (caps, gst_caps_get_size (caps) - 1);

  gst_caps_append_structure_full (caps,
      gst_structure_intersect (system, textures),
      gst_caps_features_from_string (GST_CR_GL_FEATURE));
  return caps;
}

GstCrGl *
gst_cr_gl_new (GstElement *element)
{
  GstCrGl *gl = g_new0 (GstCrGl, 1);

  gl->element = element;
  g_mutex_init (&gl->lock);
  return gl;
}

void
gst_cr_gl_free (GstCrGl *gl)
{
  gst_clear_object (&gl->app_context);
  gst_clear_object (&gl->display);
  g_mutex_clear (&gl->lock);
  g_free (gl);
}

void
gst_cr_gl_set_context (GstCrGl *gl, GstContext *context)
{
  g_mutex_lock (&gl->lock);
  gst_gl_handle_set_context (
      gl->element, context, &gl->display, &gl->app_context);
  g_mutex_unlock (&gl->lock);
}

/* For a pipeline with no GL element, where the application takes the textures.
 */
static GstGLContext *
open_context (GstCrGl *gl, GError **error)
{
  g_autoptr (GstGLDisplay) display = NULL;
  g_autoptr (GstGLContext) app_context = NULL, context = NULL;

  /* Answers arrive through set_context, so this cannot hold the lock. */
  gst_gl_ensure_element_data (gl->element, &gl->display, &gl->app_context);
  g_mutex_lock (&gl->lock);
  g_set_object (&display, gl->display);
  g_set_object (&app_context, gl->app_context);
  g_mutex_unlock (&gl->lock);

  GST_OBJECT_LOCK (display);
  context = gst_gl_display_get_gl_context_for_thread (display, NULL);
  if (!context) {
    if (gst_gl_display_create_context (display, app_context, &context, error))
      gst_gl_display_add_context (display, context);
    else
      gst_clear_object (&context);
  }
  GST_OBJECT_UNLOCK (display);
  return g_steal_pointer (&context);
}

GstBufferPool *
gst_cr_gl_find_pool (GstCrGl *gl, GstBufferPool *offered, GError **error)
{
  g_autoptr (GstGLContext) context = NULL;

  if (offered && GST_IS_GL_BUFFER_POOL (offered)) {
    if (!gst_buffer_pool_is_active (offered))
      return gst_object_ref (offered);
    context = gst_object_ref (GST_GL_BUFFER_POOL (offered)->context);
  }
  if (!gst_gl_query_local_gl_context (gl->element, GST_PAD_SRC, &context) &&
      !gst_gl_query_local_gl_context (gl->element, GST_PAD_SINK, &context))
    context = open_context (gl, error);
  if (context)
    return gst_gl_buffer_pool_new (context);
  g_prefix_error (error, "Could not open a GL context: ");
  return NULL;
}

const gchar *
gst_cr_gl_find_pool_option (GstQuery *query)
{
  return gst_query_find_allocation_meta (query, GST_GL_SYNC_META_API_TYPE, NULL)
      ? GST_BUFFER_POOL_OPTION_GL_SYNC_META
      : NULL;
}

void
gst_cr_gl_propose_fences (GstQuery *query)
{
  gst_query_add_allocation_meta (query, GST_GL_SYNC_META_API_TYPE, NULL);
}

gboolean
gst_cr_gl_has_textures (GstBuffer *buffer)
{
  return gst_buffer_n_memory (buffer) > 0 &&
      gst_is_gl_memory (gst_buffer_peek_memory (buffer, 0));
}

void
gst_cr_gl_await_fence (GstBuffer *buffer)
{
  GstGLSyncMeta *fence = gst_buffer_get_gl_sync_meta (buffer);

  if (fence && gst_cr_gl_has_textures (buffer))
    gst_gl_sync_meta_wait (fence,
        GST_GL_BASE_MEMORY_CAST (gst_buffer_peek_memory (buffer, 0))->context);
}
