/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrdeinterlacer.h"

#include "gstcrfields.h"
#include "gstcrformat.h"

#define ROW_ALIGNMENT 256
#define N_FRAMES 3

/* The picture keeps its place within a sample of chroma, so that the job that
 * follows is the same for the result as for the input. */
static CrRect
place_in_scratch (CrRect picture)
{
  return (
      CrRect){ picture.x & 1, picture.y & 1, picture.width, picture.height };
}

static void
lay_out (GstVideoInfo *info, const GstCrFrame *in)
{
  const CrRect picture = place_in_scratch (in->picture);
  CrImage image;

  *info = *in->info;
  info->width = picture.x + picture.width;
  info->height = picture.y + picture.height;
  info->size = 0;
  image = gst_cr_format_image (info);
  for (gint i = 0; i < image.n_planes; i++) {
    info->offset[i] = info->size;
    info->stride[i] = GST_ROUND_UP_N (image.plane[i].row_bytes, ROW_ALIGNMENT);
    info->size += (gsize) info->stride[i] * image.plane[i].rows;
  }
}

static CrFieldMethod
choose_method (const GstCrDeinterlacer *self, const GstCrFrame *in)
{
  if (!gst_cr_buffer_has_fields (in->buffer, in->info))
    return CR_FIELDS_WEAVE;
  return self->has_previous &&
          !GST_BUFFER_FLAG_IS_SET (in->buffer, GST_BUFFER_FLAG_DISCONT) &&
          memcmp (&self->picture, &in->picture, sizeof self->picture) == 0
      ? CR_FIELDS_ADAPT
      : CR_FIELDS_INTERPOLATE;
}

GstFlowReturn
gst_cr_deinterlacer_run (
    GstCrDeinterlacer *self, GstCrEngine *engine, GstCrFrame *in)
{
  gboolean is_new;
  CrJob job = { .src = in->image };
  GstCrFrame out;

  /* Many a progressive stream is called mixed, and need not be remembered. */
  self->result = *in;
  if (!self->scratch && !gst_cr_buffer_has_fields (in->buffer, in->info))
    return GST_FLOW_OK;

  lay_out (&self->info, in);
  if (!gst_cr_engine_fit_scratch (
          engine, &self->scratch, N_FRAMES * self->info.size, &is_new))
    return GST_FLOW_ERROR;
  if (is_new ||
      GST_BUFFER_FLAG_IS_SET (in->buffer, GST_VIDEO_BUFFER_FLAG_ONEFIELD))
    gst_cr_deinterlacer_forget (self);
  gst_cr_frame_init_video (&self->result, self->scratch, &self->info);
  gst_cr_frame_set_picture (&self->result, place_in_scratch (in->picture));

  cr_plan_deinterlace (gst_cr_format_encoding (in->info).format, in->picture.y,
      gst_cr_buffer_is_top_first (in->buffer, in->info), &job);
  job.deinterlace.method = choose_method (self, in);
  job.deinterlace.previous =
      (gint64) self->info.size * (2 - self->is_second_turn);
  job.deinterlace.history =
      (gint64) self->info.size * (1 + self->is_second_turn);
  self->is_second_turn = !self->is_second_turn;
  self->picture = in->picture;
  self->has_previous =
      !GST_BUFFER_FLAG_IS_SET (in->buffer, GST_VIDEO_BUFFER_FLAG_ONEFIELD);

  out = self->result;
  job.dst = out.image;
  return gst_cr_engine_run (engine, &job, in, &out);
}

void
gst_cr_deinterlacer_forget (GstCrDeinterlacer *self)
{
  self->has_previous = FALSE;
}

void
gst_cr_deinterlacer_clear (GstCrDeinterlacer *self)
{
  gst_clear_buffer (&self->scratch);
  gst_cr_deinterlacer_forget (self);
}
