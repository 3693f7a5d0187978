/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcudarotatepassthrough.h"

#include "gstcrdebug.h"

/* Why frames need work, or NULL. */
static const gchar *
find_work (const GstCrPassthrough *self, GstCrTransform *element)
{
  const GstCrPlanner *planner = &element->planner;

  if (planner->rows == CR_ROWS_MIXED)
    return "deinterlacing, and then a job for the whole frame";
  if (planner->n_field_jobs > 0)
    return "a job for each field";
  if (!cr_job_is_copy (&planner->job))
    return cr_job_describe (&planner->job);
  if (planner->picture.width != element->in_info.width ||
      planner->picture.height != element->in_info.height)
    return "a copy of a crop meta's rectangle";
  if (element->in_memory != element->out_memory)
    return "a copy to the other kind of memory";
  /* A moving angle or zoom passes through its default for a moment, which is
   * not worth dropping the pool for. */
  if (self->last_kind != CR_JOB_TURN ||
      gst_object_has_active_control_bindings (GST_OBJECT (element)))
    return "a copy, as the settings are moving";
  return NULL;
}

static GstCrDeviations
deviations_of (GstCrTransform *element, GstBuffer *buffer)
{
  /* Every element that takes CUDA or GL memory reads its pitch. */
  gboolean padded = element->in_memory == GST_CR_MEMORY_SYSTEM &&
      !gst_cr_buffer_has_default_layout (buffer, &element->in_info);

  return (padded ? GST_CR_DEVIATION_STRIDES : 0) |
      (gst_buffer_get_video_crop_meta (buffer) ? GST_CR_DEVIATION_CROP : 0);
}

/* Some sources reconnect each time that they are asked, as pipewiresrc does, so
 * this is only for when the last answer can do harm. */
static void
ask_upstream_again (GstCrPassthrough *self, GstCrTransform *element)
{
  GST_DEBUG_OBJECT (element, "asking upstream to query its allocation again");
  self->upstream = GST_CR_UPSTREAM_UNANSWERED;
  gst_base_transform_reconfigure_sink (GST_BASE_TRANSFORM (element));
}

void
gst_cr_passthrough_begin (GstCrPassthrough *self, GstCrTransform *element)
{
  /* Once upstream has been offered strides or crop metas, only a frame shows
   * whether it needs copying, and so a pool. */
  gst_base_transform_set_passthrough (GST_BASE_TRANSFORM (element),
      !find_work (self, element) && !self->offered);
}

void
gst_cr_passthrough_update (
    GstCrPassthrough *self, GstCrTransform *element, GstBuffer *input)
{
  GstBaseTransform *trans = GST_BASE_TRANSFORM (element);
  const gchar *work = find_work (self, element);

  if (work) {
    /* Downstream may stop the pool that upstream has from it. */
    if (self->upstream == GST_CR_UPSTREAM_DEALS_WITH_DOWNSTREAM)
      ask_upstream_again (self, element);
  } else if (deviations_of (element, input) & self->offered &
      ~self->downstream_reads) {
    work = "a copy, as downstream cannot read the input's strides or crop";
    if (self->upstream == GST_CR_UPSTREAM_DEALS_WITH_US)
      ask_upstream_again (self, element);
  }
  GST_CR_LOG_CHOICE (
      element, &self->logged, "work", work ? work : "passthrough");
  self->last_kind = element->planner.job.kind;

  /* Renegotiating is what makes or drops the output pool. */
  if ((work == NULL) != gst_base_transform_is_passthrough (trans)) {
    gst_base_transform_set_passthrough (trans, work == NULL);
    gst_base_transform_reconfigure_src (trans);
  }
}

void
gst_cr_passthrough_hear_downstream (GstCrPassthrough *self, GstQuery *query)
{
  self->downstream_draws_overlays = gst_query_find_allocation_meta (
      query, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, NULL);
  self->downstream_reads = 0;
  if (gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL))
    self->downstream_reads |= GST_CR_DEVIATION_STRIDES;
  if (gst_query_find_allocation_meta (
          query, GST_VIDEO_CROP_META_API_TYPE, NULL))
    self->downstream_reads |= GST_CR_DEVIATION_CROP;
}

gboolean
gst_cr_passthrough_propose_allocation (
    GstCrPassthrough *self, GstCrTransform *element, GstQuery *query)
{
  gboolean answered;

  if (find_work (self, element)) {
    self->upstream = GST_CR_UPSTREAM_DEALS_WITH_US;
    self->offered = GST_CR_DEVIATION_STRIDES | GST_CR_DEVIATION_CROP;
    return gst_cr_engine_propose_pool (&element->engine, query);
  }
  self->upstream = GST_CR_UPSTREAM_DEALS_WITH_DOWNSTREAM;
  answered = gst_pad_peer_query (GST_BASE_TRANSFORM_SRC_PAD (element), query);
  gst_cr_passthrough_hear_downstream (self, query);
  return answered;
}
