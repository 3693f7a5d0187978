/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* All that the elements ask of OpenGL, but for sharing it with CUDA. gl/
 * implements it; a build without libgstgl has gstcrgl-none.c instead. */
#pragma once

#include <gst/gst.h>

typedef struct _GstCrGl GstCrGl;

/* Takes a template's caps, which end with those for system memory, and adds
 * what of these GL memory can hold. */
GstCaps *gst_cr_gl_extend_template (GstCaps *caps);

GstCrGl *gst_cr_gl_new (GstElement *element);
void gst_cr_gl_free (GstCrGl *gl);

/* Any thread may call this. */
void gst_cr_gl_set_context (GstCrGl *gl, GstContext *context);

/* Downstream's pool, which may be NULL, if it has GL memory and is not in use.
 * Otherwise a new one in the pipeline's GL context. It is not configured. */
GstBufferPool *gst_cr_gl_find_pool (
    GstCrGl *gl, GstBufferPool *offered, GError **error);

/* The pool's option for the fences that downstream asks for, or NULL. */
const gchar *gst_cr_gl_find_pool_option (GstQuery *query);

/* Asks upstream for fences, since it may draw in another context than that of
 * its buffers. */
void gst_cr_gl_propose_fences (GstQuery *query);

gboolean gst_cr_gl_has_textures (GstBuffer *buffer);

/* Makes later reads of the buffer wait for its fence, if it has one. */
void gst_cr_gl_await_fence (GstBuffer *buffer);
