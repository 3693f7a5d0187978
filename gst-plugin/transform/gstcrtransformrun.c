/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs a frame's planned jobs: one for each eye, and for each field. */
#include "gstcrtransform.h"

/* The engine gets copies of the frames, since mapping changes them. */
static GstFlowReturn
run_job (GstCrTransform *self, CrJob *job, GstCrFrame in, GstCrFrame out)
{
  return gst_cr_engine_run (&self->engine, job, &in, &out);
}

static GstFlowReturn
run_fields (GstCrTransform *self, GstCrFrame in, GstCrFrame out)
{
  GstFlowReturn flow = GST_FLOW_OK;

  for (gint i = 0; flow == GST_FLOW_OK && i < self->planner.n_field_jobs; i++) {
    CrFieldJob *field = &self->planner.field_jobs[i];

    in.field = &field->in;
    out.field = &field->out;
    flow = run_job (self, &field->job, in, out);
  }
  return flow;
}

static GstFlowReturn
run_eye (GstCrTransform *self, gint eye, GstBuffer *input, GstCrFrame out,
    gboolean again)
{
  GstCrDeinterlacer *deinterlacer = &self->deinterlacers[eye];
  GstCrPlanner *planner = &self->planner;
  GstFlowReturn flow;
  GstCrFrame in;

  gst_cr_frame_init_video (&in, input, &self->in_info);
  if (planner->stereo.across != planner->stereo.down) {
    gst_cr_frame_set_picture (
        &in, gst_cr_stereo_eye (planner->stereo, in.picture, eye));
    gst_cr_frame_set_picture (
        &out, gst_cr_stereo_eye (planner->stereo, out.picture, eye));
  }
  if (planner->rows != CR_ROWS_MIXED) {
    gst_cr_deinterlacer_forget (deinterlacer);
    return planner->n_field_jobs > 0 &&
            gst_cr_buffer_has_fields (input, &self->in_info)
        ? run_fields (self, in, out)
        : run_job (self, &planner->job, in, out);
  }
  flow = again ? GST_FLOW_OK
               : gst_cr_deinterlacer_run (deinterlacer, &self->engine, &in);
  return flow == GST_FLOW_OK
      ? run_job (self, &planner->job, deinterlacer->result, out)
      : flow;
}

GstFlowReturn
gst_cr_transform_run (
    GstCrTransform *self, GstBuffer *input, const GstCrFrame *out)
{
  const GstCrStereo stereo = self->planner.stereo;
  GstFlowReturn flow = GST_FLOW_OK;

  if (self->in_memory == GST_CR_MEMORY_GL)
    gst_cr_gl_await_fence (input);
  for (gint eye = 0; flow == GST_FLOW_OK && eye < stereo.across * stereo.down;
       eye++)
    flow = run_eye (self, eye, input, *out, FALSE);
  return flow;
}

GstFlowReturn
gst_cr_transform_run_again (
    GstCrTransform *self, GstBuffer *input, const GstCrFrame *out)
{
  return run_eye (self, 0, input, *out, TRUE);
}
