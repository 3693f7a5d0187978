/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcudarotateoverlays.h"

#include "gstcrformat.h"
#include "gstcrvideo.h"

/* One axis of the input's frame, scaled to lie within the output's. */
typedef struct
{
  gdouble from, to, scale;
} Axis;

/* A rectangle keeps to the end of the axis that it is near, or else the middle.
 */
static void
place_along (Axis axis, gint *start, guint *length)
{
  const gdouble middle = (*start + *length / 2.0) / axis.from,
                third = CLAMP (floor (3 * middle), 0, 2),
                slack = axis.to - axis.from * axis.scale,
                placed = *start * axis.scale + slack * third / 2;

  *start = (gint) round (CLAMP (placed, -CR_MAX_SIDE, CR_MAX_SIDE));
  *length = (guint) round (CLAMP (*length * axis.scale, 1, CR_MAX_SIDE));
}

/* Of the input's height, where its frame just fits the output's. */
static gdouble
find_scale (CrSize from, CrSize to)
{
  return fmin (to.width * to.aspect / (from.width * from.aspect),
      (gdouble) to.height / from.height);
}

void
gst_cr_overlays_propose (
    GstQuery *query, const GstVideoInfo *from, const GstVideoInfo *to)
{
  const gdouble scale = find_scale (gst_cr_size_of (from), gst_cr_size_of (to));
  /* Text is sharpest if upstream draws it at the size that it will have. */
  g_autoptr (GstStructure) window =
      gst_structure_new ("GstVideoOverlayCompositionMeta", "width", G_TYPE_UINT,
          (guint) CLAMP (from->width * scale, 1, CR_MAX_SIDE), "height",
          G_TYPE_UINT, (guint) MAX (from->height * scale, 1), NULL);

  gst_query_add_allocation_meta (
      query, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, window);
}

static GstVideoOverlayComposition *
place (GstVideoOverlayComposition *given, CrSize from, CrSize to)
{
  GstVideoOverlayComposition *placed =
      gst_video_overlay_composition_copy (given);
  const gdouble widening = from.aspect / to.aspect,
                scale = find_scale (from, to);

  for (guint i = 0; i < gst_video_overlay_composition_n_rectangles (placed);
       i++) {
    GstVideoOverlayRectangle *rectangle =
        gst_video_overlay_composition_get_rectangle (placed, i);
    guint width, height;
    gint x, y;

    gst_video_overlay_rectangle_get_render_rectangle (
        rectangle, &x, &y, &width, &height);
    place_along ((Axis){ from.width, to.width, scale * widening }, &x, &width);
    place_along ((Axis){ from.height, to.height, scale }, &y, &height);
    gst_video_overlay_rectangle_set_render_rectangle (
        rectangle, x, y, width, height);
  }
  return placed;
}

void
gst_cr_overlays_place (GstCrOverlays *self, GstVideoOverlayComposition *given,
    const GstVideoInfo *from, const GstVideoInfo *to, GstBuffer *out)
{
  /* While it is held here, `given` is not writable, and so cannot change. */
  if (given != self->given) {
    gst_cr_overlays_clear (self);
    self->given = gst_video_overlay_composition_ref (given);
    self->placed = place (given, gst_cr_size_of (from), gst_cr_size_of (to));
  }
  gst_buffer_add_video_overlay_composition_meta (out, self->placed);
}

void
gst_cr_overlays_clear (GstCrOverlays *self)
{
  g_clear_pointer (&self->given, gst_video_overlay_composition_unref);
  g_clear_pointer (&self->placed, gst_video_overlay_composition_unref);
}

/* GstVideo's own blending knows one matrix and no HDR, and on 1.22 only eight
 * bits. This gives an overlay its colours as `background` gets them. */
typedef struct
{
  GstVideoFrame frame;
  CrRect picture;
  CrEncoding encoding;
  gint bits; /* of an unpacked row's components */
  gpointer row;
  guint32 color; /* the latest, with its `codes` */
  gint codes[CR_N_COMPONENTS];
} Painter;

static gdouble
get_component (const Painter *painter, gint index)
{
  return painter->bits == 8 ? ((guint8 *) painter->row)[index]
                            : ((guint16 *) painter->row)[index];
}

static void
mix_component (Painter *painter, gint index, gdouble value, gdouble share)
{
  const gdouble under = get_component (painter, index),
                mixed = under + (value - under) * share + 0.5;

  if (painter->bits == 8)
    ((guint8 *) painter->row)[index] = (guint8) mixed;
  else
    ((guint16 *) painter->row)[index] = (guint16) mixed;
}

/* An unpacked pixel has alpha first. */
static void
paint_pixel (Painter *painter, gint x, guint32 argb)
{
  const gdouble opaque = (1 << painter->bits) - 1, alpha = (argb >> 24) / 255.0;
  gdouble share = alpha;

  if (alpha == 0)
    return;
  if (painter->color != (argb | 0xff000000)) {
    painter->color = argb | 0xff000000;
    cr_color_encode (&painter->encoding, painter->color, false, painter->codes);
  }
  mix_component (painter, 4 * x, opaque, alpha);
  if (!GST_VIDEO_INFO_FLAG_IS_SET (
          &painter->frame.info, GST_VIDEO_FLAG_PREMULTIPLIED_ALPHA))
    share = fmin (alpha * opaque / get_component (painter, 4 * x), 1);
  for (gint c = 0; c < 3; c++)
    mix_component (painter, 4 * x + 1 + c,
        painter->codes[c] << (painter->bits - painter->encoding.format->depth),
        share);
}

static void
paint_row (Painter *painter, gint y, CrRect box, const guint8 *pixels)
{
  GstVideoFrame *frame = &painter->frame;
  const GstVideoInfo *info = &frame->info;
  const GstVideoPackFlags flags = GST_VIDEO_FRAME_IS_INTERLACED (frame)
      ? GST_VIDEO_PACK_FLAG_INTERLACED
      : GST_VIDEO_PACK_FLAG_NONE;

  /* That row's chroma would lie below the plane. */
  if (flags && info->finfo->h_sub[1] && y == info->height - 1 && y % 4 == 1)
    return;
  info->finfo->unpack_func (info->finfo, flags, painter->row, frame->data,
      info->stride, 0, y, info->width);
  for (gint x = MAX (box.x, 0); x < MIN (box.x + box.width, info->width); x++)
    paint_pixel (painter, x, GST_READ_UINT32_LE (pixels + 4 * (x - box.x)));
  info->finfo->pack_func (info->finfo, flags, painter->row, 0, frame->data,
      info->stride, info->chroma_site, y, info->width);
}

static gboolean
paint_rectangle (Painter *painter, GstVideoOverlayRectangle *rectangle)
{
  const GstVideoInfo *info = &painter->frame.info;
  guint width, height;
  GstBuffer *pixels;
  GstVideoMeta *meta;
  GstMapInfo map;
  gpointer data;
  gint stride;
  CrRect box;

  gst_video_overlay_rectangle_get_render_rectangle (
      rectangle, &box.x, &box.y, &width, &height);
  if (box.x >= info->width || box.y >= info->height ||
      MAX (width, height) > CR_MAX_SIDE)
    return TRUE;
  box.x += MIN (painter->picture.x, CR_MAX_SIDE);
  box.y += MIN (painter->picture.y, CR_MAX_SIDE);
  box.width = (gint) width;
  box.height = (gint) height;
  pixels = gst_video_overlay_rectangle_get_pixels_argb (
      rectangle, GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE);
  meta = pixels ? gst_buffer_get_video_meta (pixels) : NULL;
  if (!meta ||
      !gst_video_meta_map (meta, 0, &map, &data, &stride, GST_MAP_READ))
    return FALSE;
  for (gint y = MAX (box.y, 0); y < MIN (box.y + box.height, info->height); y++)
    paint_row (
        painter, y, box, (guint8 *) data + (gssize) (y - box.y) * stride);
  return gst_video_meta_unmap (meta, 0, &map);
}

static gboolean
paint_all (Painter *painter, GstBuffer *buffer)
{
  GstVideoOverlayCompositionMeta *meta;
  gboolean done = TRUE;

  while ((meta = gst_buffer_get_video_overlay_composition_meta (buffer))) {
    GstVideoOverlayRectangle *rectangle;

    for (guint i = 0; (rectangle = gst_video_overlay_composition_get_rectangle (
                           meta->overlay, i));
         i++)
      done &= paint_rectangle (painter, rectangle);
    gst_buffer_remove_video_overlay_composition_meta (buffer, meta);
  }
  return done;
}

gboolean
gst_cr_overlays_blend (
    GstBuffer *buffer, const GstVideoInfo *info, GError **error)
{
  Painter painter = { .picture = gst_cr_buffer_get_picture (buffer, info),
    .encoding = gst_cr_format_encoding (info),
    .bits = GST_VIDEO_FORMAT_INFO_BITS (
        gst_video_format_get_info (info->finfo->unpack_format)) };
  gboolean done = gst_video_frame_map (&painter.frame, info, buffer,
      GST_MAP_READWRITE | GST_VIDEO_FRAME_MAP_FLAG_NO_REF);

  if (done) {
    /* Unpacking may round the width up. */
    painter.row = g_new0 (guint64, painter.frame.info.width + 1);
    done = paint_all (&painter, buffer);
    g_free (painter.row);
    gst_video_frame_unmap (&painter.frame);
  }
  if (done)
    return gst_cr_gpu_finish_host_write (buffer, error);
  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED,
      "Could not map a frame or its overlay, to blend them");
  return FALSE;
}
