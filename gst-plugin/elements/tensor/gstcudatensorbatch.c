/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcudatensorbatch.h"

#include "gstcranalytics.h"

void
gst_cuda_tensor_batch_init (GstCudaTensorBatch *batch)
{
  *batch = (GstCudaTensorBatch){
    .regions = g_array_new (FALSE, FALSE, sizeof (GstCrRegion)),
    .rects = g_array_new (FALSE, FALSE, sizeof (CrRect)),
    .maps = g_array_new (FALSE, FALSE, sizeof (CrMap)),
    .ids = g_array_new (FALSE, FALSE, sizeof (gint)),
  };
}

void
gst_cuda_tensor_batch_clear (GstCudaTensorBatch *batch)
{
  g_array_unref (batch->regions);
  g_array_unref (batch->rects);
  g_array_unref (batch->maps);
  g_array_unref (batch->ids);
}

void
gst_cuda_tensor_batch_collect (GstCudaTensorBatch *batch, GstBuffer *input)
{
  gpointer state = NULL;
  GstMeta *meta;

  batch->n_dealt = 0;
  g_array_set_size (batch->regions, 0);
  while ((meta = gst_buffer_iterate_meta_filtered (
              input, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
    GstVideoRegionOfInterestMeta *roi = (GstVideoRegionOfInterestMeta *) meta;
    GstCrRegion region = { gst_cr_box_of_region (roi), roi->id };

    g_array_append_val (batch->regions, region);
  }
  gst_cr_analytics_list_regions (input, batch->regions);
}

static CrRect
clip (CrBounds box, const CrRect *picture)
{
  gint left = (gint) CLAMP (box.start.x - picture->x, 0, picture->width),
       top = (gint) CLAMP (box.start.y - picture->y, 0, picture->height),
       right = (gint) CLAMP (box.end.x - picture->x, left, picture->width),
       bottom = (gint) CLAMP (box.end.y - picture->y, top, picture->height);

  return (CrRect){ left, top, right - left, bottom - top };
}

void
gst_cuda_tensor_batch_deal (GstCudaTensorBatch *batch, guint size,
    const CrView *view, const GstCrPlanner *planner)
{
  guint count = MIN (size, batch->regions->len - batch->n_dealt);

  g_array_set_size (batch->rects, count);
  g_array_set_size (batch->maps, count);
  g_array_set_size (batch->ids, count);
  for (guint i = 0; i < count; i++) {
    const GstCrRegion *region =
        &g_array_index (batch->regions, GstCrRegion, batch->n_dealt++);

    g_array_index (batch->ids, gint, i) = region->id;
    g_array_index (batch->rects, CrRect, i) =
        clip (region->box, &planner->picture);
  }
  cr_map_regions (view, planner->scene.in,
      &g_array_index (batch->rects, CrRect, 0), (gint) count,
      planner->scene.out, &g_array_index (batch->maps, CrMap, 0));
}
