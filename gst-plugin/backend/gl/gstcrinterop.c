/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "cuda/gstcrinterop.h"

#include <gst/gl/gl.h>
#include <gst/gl/gstglfuncs.h>

#include "cuda/gstcrdriver.h"
#include "gstcrdebug.h"

#define PLANE_ALIGNMENT 256

struct _GstCrInterop
{
  GstElement *element;
  gboolean is_output;

  /* All of these change with either context. */
  GstGLContext *gl_context;
  GstCudaContext *cuda_context;
  gboolean has_failed;
  GLuint buffer;
  gsize room;
  GstCudaGraphicsResource *resource;

  /* The frame in hand. */
  GstBuffer *textures;
  CUstream stream;
  gsize offsets[GST_VIDEO_MAX_PLANES], size;
  CUdeviceptr address;
  GError *error;
};

static gboolean
fail (GstCrInterop *self, const gchar *text)
{
  if (!self->error)
    g_set_error_literal (
        &self->error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED, text);
  return FALSE;
}

static GstGLMemory *
texture_at (GstBuffer *buffer, guint index)
{
  return GST_GL_MEMORY_CAST (gst_buffer_peek_memory (buffer, index));
}

/* Functions that end in _in_gl run on the GL context's thread. */

static void
drop_buffer_in_gl (GstGLContext *context, gpointer data)
{
  GstCrInterop *self = data;

  g_clear_pointer (&self->resource, gst_cuda_graphics_resource_free);
  if (self->buffer)
    context->gl_vtable->DeleteBuffers (1, &self->buffer);
  self->buffer = 0;
  self->room = 0;
}

static gboolean
make_buffer_in_gl (GstCrInterop *self)
{
  const GstGLFuncs *gl = self->gl_context->gl_vtable;
  guint n_devices = 0;
  CUdevice device;

  drop_buffer_in_gl (self->gl_context, self);
  if (!gst_gl_context_check_gl_version (self->gl_context, GST_GL_API_ANY, 3, 0))
    return fail (self, "OpenGL is older than version 3");
  if (CuGLGetDevices (&n_devices, &device, 1, CU_GL_DEVICE_LIST_ALL) !=
          CUDA_SUCCESS ||
      n_devices == 0)
    return fail (self, "The GL context is on no CUDA device");

  gl->GenBuffers (1, &self->buffer);
  gl->BindBuffer (GL_PIXEL_UNPACK_BUFFER, self->buffer);
  gl->BufferData (
      GL_PIXEL_UNPACK_BUFFER, (GLsizeiptr) self->size, NULL, GL_STREAM_COPY);
  gl->BindBuffer (GL_PIXEL_UNPACK_BUFFER, 0);
  self->resource = gst_cuda_graphics_resource_new (self->cuda_context,
      GST_OBJECT (self->gl_context), GST_CUDA_GRAPHICS_RESOURCE_GL_BUFFER);
  if (!gst_cuda_graphics_resource_register_gl_buffer (
          self->resource, self->buffer, CU_GRAPHICS_REGISTER_FLAGS_NONE))
    return fail (self, "Could not register a GL buffer with CUDA");
  self->room = self->size;
  return TRUE;
}

static gboolean
read_texture_in_gl (GstCrInterop *self, GstGLMemory *texture, gsize offset)
{
  const GstGLFuncs *gl = self->gl_context->gl_vtable;
  gboolean done;

  /* Older versions of GStreamer leave the rows' length to the caller. */
  gl->PixelStorei (GL_PACK_ROW_LENGTH, (GLint) texture->unpack_length);
  gl->BindBuffer (GL_PIXEL_PACK_BUFFER, self->buffer);
  done = gst_gl_memory_read_pixels (texture, GSIZE_TO_POINTER (offset));
  gl->BindBuffer (GL_PIXEL_PACK_BUFFER, 0);
  gl->PixelStorei (GL_PACK_ROW_LENGTH, 0);
  return done || fail (self, "Could not read a texture of this format");
}

static void
write_texture_in_gl (GstCrInterop *self, GstGLMemory *texture, gsize offset)
{
  const GstGLFuncs *gl = self->gl_context->gl_vtable;
  /* GStreamer adds this to the offset, for the padding of its own buffer. */
  const gsize padding = texture->mem.mem.offset +
      gst_gl_get_plane_start (&texture->info, &texture->valign, texture->plane);

  gl->BindBuffer (GL_PIXEL_UNPACK_BUFFER, self->buffer);
  GST_MINI_OBJECT_FLAG_SET (texture, GST_GL_BASE_MEMORY_TRANSFER_NEED_UPLOAD);
  gst_gl_memory_texsubimage (texture, GSIZE_TO_POINTER (offset - padding));
  GST_MINI_OBJECT_FLAG_UNSET (texture, GST_GL_BASE_MEMORY_TRANSFER_NEED_UPLOAD);
  gl->BindBuffer (GL_PIXEL_UNPACK_BUFFER, 0);
}

/* From the textures to the buffer for an input, and back for an output. */
static gboolean
copy_in_gl (GstCrInterop *self)
{
  for (guint i = 0; !self->error && i < gst_buffer_n_memory (self->textures);
       i++) {
    GstGLMemory *texture = texture_at (self->textures, i);
    GstMapInfo map;

    if (!gst_memory_map (GST_MEMORY_CAST (texture), &map,
            (self->is_output ? GST_MAP_WRITE : GST_MAP_READ) | GST_MAP_GL))
      return fail (self, "Could not map a texture");
    if (self->is_output)
      write_texture_in_gl (self, texture, self->offsets[i]);
    else
      read_texture_in_gl (self, texture, self->offsets[i]);
    gst_memory_unmap (GST_MEMORY_CAST (texture), &map);
  }
  return !self->error;
}

static gboolean
lend_to_cuda_in_gl (GstCrInterop *self)
{
  gsize size = 0;

  if (!gst_cuda_graphics_resource_map (
          self->resource, self->stream, CU_GRAPHICS_MAP_RESOURCE_FLAGS_NONE))
    return fail (self, "Could not map a GL buffer for CUDA");
  if (CuGraphicsResourceGetMappedPointer (
          &self->address, &size, self->resource->resource) == CUDA_SUCCESS &&
      size >= self->size)
    return TRUE;
  gst_cuda_graphics_resource_unmap (self->resource, self->stream);
  return fail (self, "Could not find a GL buffer on the GPU");
}

static void
map_in_gl (GstGLContext *context, gpointer data)
{
  GstCrInterop *self = data;

  if (!gst_cr_context_push (self->cuda_context, &self->error))
    return;
  if ((self->room >= self->size || make_buffer_in_gl (self)) &&
      (self->is_output || copy_in_gl (self)))
    lend_to_cuda_in_gl (self);
  gst_cuda_context_pop (NULL);
}

static void
unmap_in_gl (GstGLContext *context, gpointer data)
{
  GstCrInterop *self = data;
  GstGLSyncMeta *fence = gst_buffer_get_gl_sync_meta (self->textures);

  if (!gst_cr_context_push (self->cuda_context, &self->error))
    return;
  /* libgstcuda's own call for this hides a failure. */
  gst_cr_cuda_check (
      CuGraphicsUnmapResources (1, &self->resource->resource, self->stream),
      "hand a frame back to OpenGL", &self->error);
  self->resource->mapped = FALSE;
  gst_cuda_context_pop (NULL);

  if (!self->is_output || !copy_in_gl (self))
    return;
  if (fence)
    gst_gl_sync_meta_set_sync_point (fence, context);
  context->gl_vtable->Flush ();
}

static void
change_contexts (
    GstCrInterop *self, GstGLContext *gl_context, GstCudaContext *cuda_context)
{
  if (self->buffer)
    gst_gl_context_thread_add (self->gl_context, drop_buffer_in_gl, self);
  g_set_object (&self->gl_context, gl_context);
  g_set_object (&self->cuda_context, cuda_context);
  self->has_failed = FALSE;
}

GstCrInterop *
gst_cr_interop_new (GstElement *element, GstPadDirection pad)
{
  GstCrInterop *self = g_new0 (GstCrInterop, 1);

  self->element = element;
  self->is_output = pad == GST_PAD_SRC;
  return self;
}

void
gst_cr_interop_free (GstCrInterop *self)
{
  change_contexts (self, NULL, NULL);
  g_free (self);
}

/* NULL unless each plane is a texture, and all are of that context. */
static GstGLContext *
find_context (const GstCrFrame *frame)
{
  const guint n_planes = (guint) frame->image.n_planes;

  if (!frame->info || gst_buffer_n_memory (frame->buffer) != n_planes)
    return NULL;
  for (guint i = 0; i < n_planes; i++) {
    GstGLMemory *texture = texture_at (frame->buffer, i);

    if (!gst_is_gl_memory (GST_MEMORY_CAST (texture)) || texture->plane != i ||
        texture->mem.context != texture_at (frame->buffer, 0)->mem.context)
      return NULL;
  }
  return texture_at (frame->buffer, 0)->mem.context;
}

/* The planes keep the strides that GStreamer copies them with. */
static CrImage
lay_out (GstCrInterop *self)
{
  CrImage planes = { .n_planes = (gint) gst_buffer_n_memory (self->textures) };

  self->size = 0;
  for (gint i = 0; i < planes.n_planes; i++) {
    GstGLMemory *texture = texture_at (self->textures, i);
    CrPlane *plane = &planes.plane[i];

    plane->stride = plane->row_bytes = texture->info.stride[i];
    plane->rows = gst_gl_memory_get_texture_height (texture);
    self->offsets[i] = self->size;
    self->size += GST_ROUND_UP_N (
        (gsize) plane->stride * plane->rows, (gsize) PLANE_ALIGNMENT);
  }
  return planes;
}

gboolean
gst_cr_interop_map (GstCrInterop *self, GstCudaContext *context,
    CUstream stream, GstCrFrame *frame)
{
  GstGLContext *gl_context = find_context (frame);
  const gchar *pad = self->is_output ? "output" : "input";
  gboolean is_first;
  CrImage planes;

  if (!gl_context)
    return FALSE;
  if (gl_context != self->gl_context || context != self->cuda_context)
    change_contexts (self, gl_context, context);
  if (self->has_failed)
    return FALSE;

  is_first = !self->buffer;
  self->textures = frame->buffer;
  self->stream = stream;
  planes = lay_out (self);
  gst_gl_context_thread_add (gl_context, map_in_gl, self);
  if (self->error) {
    GST_INFO_OBJECT (self->element,
        "GL %s: mapped, so it passes through system memory. %s", pad,
        self->error->message);
    g_clear_error (&self->error);
    self->has_failed = TRUE;
    return FALSE;
  }
  if (is_first)
    GST_DEBUG_OBJECT (self->element, "GL %s: shared with CUDA", pad);

  for (gint i = 0; i < planes.n_planes; i++)
    planes.plane[i].data = (guint8 *) self->address + self->offsets[i];
  /* A frame that does not fit meets its error when it is mapped as usual. */
  if (gst_cr_frame_place (frame, &planes, NULL))
    return TRUE;
  gst_cr_interop_unmap (self, NULL);
  return FALSE;
}

gboolean
gst_cr_interop_unmap (GstCrInterop *self, GError **error)
{
  gst_gl_context_thread_add (self->gl_context, unmap_in_gl, self);
  if (!self->error)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}
