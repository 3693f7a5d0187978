/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One frame's way from input to output, for the metas that follow it. */
#pragma once

#include "gstcrmapping.h"

typedef struct
{
  GstBuffer *in, *out;
  const GstVideoInfo *in_info, *out_info;
  const GstCrMapping *mapping;
  gboolean recolored;
} GstCrMetaMove;

#if GST_CHECK_VERSION(1, 28, 0)
/* For a map that is not bent. */
static inline GstVideoMetaTransformMatrix
gst_cr_meta_move_matrix (const GstCrMetaMove *move)
{
  CrAffine back = gst_cr_mapping_matrix (move->mapping),
           forward = cr_affine_invert (&back);
  GstVideoMetaTransformMatrix transform = {
    .in_info = move->in_info,
    .in_rectangle = { 0, 0, move->in_info->width, move->in_info->height },
    .out_info = move->out_info,
    .out_rectangle = { 0, 0, move->out_info->width, move->out_info->height },
    .matrix[2][2] = 1,
  };

  for (gint i = 0; i < 6; i++)
    transform.matrix[i / 3][i % 3] = (gfloat) forward.m[i];
  return transform;
}
#endif
