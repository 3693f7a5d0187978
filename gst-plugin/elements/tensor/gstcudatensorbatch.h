/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A frame's regions, dealt out in batches. Its arrays only grow. */
#pragma once

#include "gstcrplanner.h"

typedef struct
{
  GArray *regions; /* GstCrRegion: all of the frame's */
  guint n_dealt;
  GArray *rects, *maps, *ids; /* CrRect, CrMap and gint: the latest batch */
} GstCudaTensorBatch;

void gst_cuda_tensor_batch_init (GstCudaTensorBatch *batch);
void gst_cuda_tensor_batch_clear (GstCudaTensorBatch *batch);

/* Starts over with the buffer's ROI metas, then its analytics detections. */
void gst_cuda_tensor_batch_collect (
    GstCudaTensorBatch *batch, GstBuffer *input);

/* Fills `maps` and `ids` for up to `size` more regions. */
void gst_cuda_tensor_batch_deal (GstCudaTensorBatch *batch, guint size,
    const CrView *view, const GstCrPlanner *planner);
