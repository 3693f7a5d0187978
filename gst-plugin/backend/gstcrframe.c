/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrframe.h"

#include "gstcrformat.h"

#define REFUSE(error, ...) \
  (g_set_error ( \
       error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, __VA_ARGS__), \
      FALSE)

CrRect
gst_cr_buffer_get_picture (GstBuffer *buffer, const GstVideoInfo *info)
{
  GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  CrRect picture = { 0, 0, info->width, info->height };

  if (!crop)
    return picture;
  picture.x = (gint) MIN (crop->x, G_MAXINT);
  picture.y = (gint) MIN (crop->y, G_MAXINT);
  if (crop->width > 0 && crop->height > 0) {
    picture.width = (gint) MIN (crop->width, (guint) info->width);
    picture.height = (gint) MIN (crop->height, (guint) info->height);
  }
  return picture;
}

void
gst_cr_frame_init_video (
    GstCrFrame *frame, GstBuffer *buffer, const GstVideoInfo *info)
{
  frame->buffer = buffer;
  frame->info = info;
  frame->field = NULL;
  gst_cr_frame_set_picture (frame, gst_cr_buffer_get_picture (buffer, info));
}

void
gst_cr_frame_set_picture (GstCrFrame *frame, CrRect picture)
{
  const GstVideoInfo *info = frame->info;
  GstVideoInfo part = *info;

  frame->picture = picture;
  part.width = frame->picture.width;
  part.height = frame->picture.height;
  frame->image = gst_cr_format_image (&part);
  /* A crop that splits a packed 4:2:2 pair can touch one pair more. */
  if (info->finfo->n_planes == 1 && info->finfo->w_sub[1] &&
      frame->picture.x % 2 && part.width % 2 == 0)
    frame->image.plane[0].row_bytes += 4;
}

void
gst_cr_frame_init_tensor (GstCrFrame *frame, GstBuffer *buffer, CrImage image)
{
  frame->buffer = buffer;
  frame->info = NULL;
  frame->field = NULL;
  frame->image = image;
}

gboolean
gst_cr_buffer_has_default_layout (GstBuffer *buffer, const GstVideoInfo *info)
{
  GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);

  for (guint i = 0; meta && i < GST_VIDEO_INFO_N_PLANES (info); i++) {
    if (meta->stride[i] != info->stride[i] ||
        meta->offset[i] != info->offset[i])
      return FALSE;
  }
  return TRUE;
}

static gboolean
check_metas (const GstCrFrame *frame, GError **error)
{
  const GstVideoInfo *info = frame->info;
  GstVideoMeta *meta = gst_buffer_get_video_meta (frame->buffer);
  guint width = meta ? meta->width : (guint) info->width,
        height = meta ? meta->height : (guint) info->height;
  gsize size = gst_buffer_get_size (frame->buffer);
  CrRect picture = frame->picture;

  if (!meta && size < info->size)
    return REFUSE (error,
        "The buffer is too short: it has %zu bytes, and a %dx%d %s frame needs "
        "%zu",
        size, info->width, info->height, GST_VIDEO_INFO_NAME (info),
        info->size);
  if (meta &&
      (meta->format != GST_VIDEO_INFO_FORMAT (info) ||
          meta->n_planes != GST_VIDEO_INFO_N_PLANES (info)))
    return REFUSE (error,
        "The buffer's video meta has another format or plane count than the "
        "caps' %s",
        GST_VIDEO_INFO_NAME (info));

  if (width < (guint) info->width || height < (guint) info->height)
    return REFUSE (error,
        "The caps' %dx%d picture lies outside the buffer's %ux%u frame",
        info->width, info->height, width, height);
  if ((gint64) picture.x + picture.width > width ||
      (gint64) picture.y + picture.height > height)
    return REFUSE (error,
        "The picture's crop rectangle, %dx%d at %d,%d, lies outside the "
        "buffer's %ux%u frame",
        picture.width, picture.height, picture.x, picture.y, width, height);

  for (guint i = 0; meta && i < meta->n_planes; i++) {
    if (meta->offset[i] >= size)
      return REFUSE (error,
          "The offset of plane %u, %zu, lies outside the buffer's %zu bytes", i,
          meta->offset[i], size);
  }
  return TRUE;
}

/* Finds the crop's first sample, and checks every row against the mapping. */
static gboolean
locate_plane (GstCrFrame *frame, gint index, guint8 *data, gint64 stride,
    const GstMapInfo *map, GError **error)
{
  const GstVideoFormatInfo *finfo = frame->info->finfo;
  CrPlane *plane = &frame->image.plane[index];
  gint64 left = 0, top = 0, first, last,
         base = (gint64) ((guintptr) data - (guintptr) map->data);
  gint x = frame->picture.x, y = frame->picture.y;

  for (guint component = 0; component < finfo->n_components; component++) {
    if (finfo->plane[component] == (guint) index) {
      left = (gint64) (x >> finfo->w_sub[component]) *
          finfo->pixel_stride[component];
      top = y >> finfo->h_sub[component];
    }
  }

  if (ABS (stride) < left + plane->row_bytes)
    return REFUSE (error,
        "The stride of plane %d, %" G_GINT64_FORMAT
        ", is less than its rows' %" G_GINT64_FORMAT " bytes",
        index, stride, left + plane->row_bytes);

  first = top * stride + left;
  last = first + (plane->rows - 1) * stride;
  /* A meta with a map function of its own may leave the extent unknown. */
  if (map->data &&
      (base + MIN (first, last) < 0 ||
          base + MAX (first, last) + plane->row_bytes > (gint64) map->size))
    return REFUSE (error,
        "Plane %d lies outside the buffer: %d rows at stride %" G_GINT64_FORMAT
        " and offset %" G_GINT64_FORMAT " do not fit in %zu bytes",
        index, plane->rows, stride, base, map->size);

  plane->data = data + first;
  plane->stride = (gint32) stride;
  return TRUE;
}

static void
narrow_to_field (GstCrFrame *frame)
{
  if (frame->field)
    frame->image = cr_image_field (&frame->image, frame->field);
}

static gboolean
map_failed (GError **error)
{
  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED,
      "Could not map a buffer's memory");
  return FALSE;
}

gboolean
gst_cr_frame_map (GstCrFrame *frame, GstMapFlags flags, GError **error)
{
  if (!frame->info) {
    if (!gst_buffer_map (frame->buffer, &frame->tensor, flags))
      return map_failed (error);
    frame->image.plane[0].data = frame->tensor.data;
    return TRUE;
  }

  if (!check_metas (frame, error))
    return FALSE;
  memset (frame->video.map, 0, sizeof frame->video.map);
  if (!gst_video_frame_map (&frame->video, frame->info, frame->buffer,
          flags | GST_VIDEO_FRAME_MAP_FLAG_NO_REF))
    return map_failed (error);

  for (gint i = 0; i < frame->image.n_planes; i++) {
    if (!locate_plane (frame, i, GST_VIDEO_FRAME_PLANE_DATA (&frame->video, i),
            GST_VIDEO_FRAME_PLANE_STRIDE (&frame->video, i),
            &frame->video.map[frame->video.meta ? i : 0], error)) {
      gst_video_frame_unmap (&frame->video);
      return FALSE;
    }
  }
  narrow_to_field (frame);
  return TRUE;
}

gboolean
gst_cr_frame_place (GstCrFrame *frame, const CrImage *planes, GError **error)
{
  if (!check_metas (frame, error))
    return FALSE;
  for (gint i = 0; i < frame->image.n_planes; i++) {
    const CrPlane *plane = &planes->plane[i];
    const GstMapInfo map = { .data = plane->data,
      .size = (gsize) plane->stride * plane->rows };

    if (!locate_plane (frame, i, plane->data, plane->stride, &map, error))
      return FALSE;
  }
  narrow_to_field (frame);
  return TRUE;
}

void
gst_cr_frame_unmap (GstCrFrame *frame)
{
  if (frame->info)
    gst_video_frame_unmap (&frame->video);
  else
    gst_buffer_unmap (frame->buffer, &frame->tensor);
}
