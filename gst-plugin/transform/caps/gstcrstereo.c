/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrstereo.h"

#include "gstcrvideo.h"

#define MIRRORED_EYES \
  (GST_VIDEO_MULTIVIEW_FLAGS_LEFT_FLIPPED | \
      GST_VIDEO_MULTIVIEW_FLAGS_LEFT_FLOPPED | \
      GST_VIDEO_MULTIVIEW_FLAGS_RIGHT_FLIPPED | \
      GST_VIDEO_MULTIVIEW_FLAGS_RIGHT_FLOPPED)

gboolean
gst_cr_stereo_is_packed (GstVideoMultiviewMode mode)
{
  return mode >= GST_VIDEO_MULTIVIEW_MODE_SIDE_BY_SIDE &&
      mode <= GST_VIDEO_MULTIVIEW_MODE_CHECKERBOARD;
}

static GstCrStereo
stated_cut (const GstVideoInfo *info)
{
  const GstVideoMultiviewMode mode = GST_VIDEO_INFO_MULTIVIEW_MODE (info);

  return (GstCrStereo){ 1 + (mode == GST_VIDEO_MULTIVIEW_MODE_SIDE_BY_SIDE),
    1 + (mode == GST_VIDEO_MULTIVIEW_MODE_TOP_BOTTOM),
    !!(GST_VIDEO_INFO_MULTIVIEW_FLAGS (info) &
        GST_VIDEO_MULTIVIEW_FLAGS_HALF_ASPECT) };
}

gboolean
gst_cr_stereo_divides (GstCrStereo stereo, CrSize frame, gint sub_x, gint sub_y,
    gboolean interlaced)
{
  return (stereo.across == 1 || frame.width % (2 << sub_x) == 0) &&
      (stereo.down == 1 || frame.height % ((interlaced ? 4 : 2) << sub_y) == 0);
}

const gchar *
gst_cr_stereo_find_obstacle (const GstVideoInfo *info)
{
  const GstCrStereo stereo = stated_cut (info);

  if (stereo.across == stereo.down)
    return "their pixels are interleaved";
  if (GST_VIDEO_INFO_MULTIVIEW_FLAGS (info) & MIRRORED_EYES)
    return "one is stored as a mirror image";
  if (!gst_cr_stereo_divides (stereo, gst_cr_size_of (info),
          (gint) info->finfo->w_sub[1], (gint) info->finfo->h_sub[1],
          GST_VIDEO_INFO_IS_INTERLACED (info)))
    return "the input does not divide into two halves of whole samples";
  return NULL;
}

GstCrStereo
gst_cr_stereo_of (const GstVideoInfo *info)
{
  return gst_cr_stereo_find_obstacle (info) ? GST_CR_ONE_PICTURE
                                            : stated_cut (info);
}

/* How many times wider an eye's pixels are than the caps say. */
static gdouble
squeeze (GstCrStereo stereo)
{
  return stereo.is_squeezed ? (gdouble) stereo.across / stereo.down : 1;
}

CrSize
gst_cr_stereo_eye_size (GstCrStereo stereo, CrSize frame)
{
  return (CrSize){ MAX (frame.width / stereo.across, 1),
    MAX (frame.height / stereo.down, 1), frame.aspect * squeeze (stereo) };
}

CrRect
gst_cr_stereo_eye (GstCrStereo stereo, CrRect frame, gint index)
{
  const gint width = frame.width / stereo.across,
             height = frame.height / stereo.down;
  /* A crop meta is not checked yet, and may start anywhere. */
  const gint64 x = (gint64) frame.x + index * (frame.width - width),
               y = (gint64) frame.y + index * (frame.height - height);

  return (CrRect){ (gint) MIN (x, G_MAXINT), (gint) MIN (y, G_MAXINT), width,
    height };
}

CrSize
gst_cr_picture_size (const GstVideoInfo *info)
{
  return gst_cr_stereo_eye_size (
      gst_cr_stereo_of (info), gst_cr_size_of (info));
}

CrSize
gst_cr_natural_size (const CrView *view, const GstVideoInfo *in, gboolean even)
{
  const GstCrStereo stereo = gst_cr_stereo_of (in);
  const CrSize eye =
      cr_view_natural_size (view, gst_cr_picture_size (in), even);

  return (CrSize){ eye.width * stereo.across, eye.height * stereo.down,
    eye.aspect / squeeze (stereo) };
}

void
gst_cr_natural_aspect (const CrView *view, const GstVideoInfo *in,
    gint *numerator, gint *denominator)
{
  const GstCrStereo stereo = gst_cr_stereo_of (in);

  *numerator = in->par_n;
  *denominator = in->par_d;
  if (!cr_view_swaps_axes (view) || in->par_n <= 0)
    return;
  *numerator = in->par_d;
  *denominator = in->par_n;
  /* The squeeze stays along its axis, so it is undone and applied again. */
  if (stereo.is_squeezed)
    gst_util_fraction_multiply (in->par_d, in->par_n, stereo.down * stereo.down,
        stereo.across * stereo.across, numerator, denominator);
}
