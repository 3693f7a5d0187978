/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrtracker.h"

#include "gstcrdebug.h"
#include "gstcrfields.h"
#include "gstcrformat.h"

/* The output shows the moment of the first field, so that is what is tracked.
 */
static gint
find_parity (const GstCrFrame *frame)
{
  if (!gst_cr_buffer_has_fields (frame->buffer, frame->info) ||
      frame->picture.height < 2)
    return -1;
  return (frame->picture.y & 1) ==
      !!gst_cr_buffer_is_top_first (frame->buffer, frame->info);
}

static gboolean
plan (GstCrTracker *self, GstCrFrame *frame, CrSize size)
{
  const CrRect *picture = &frame->picture;
  const gint parity = find_parity (frame);
  CrScene input;

  frame->field = parity < 0 ? NULL : &self->field;
  if (self->is_planned && parity == self->parity &&
      memcmp (picture, &self->picture, sizeof *picture) == 0)
    return TRUE;
  self->can_follow &= picture->width == self->picture.width &&
      picture->height == self->picture.height;
  self->picture = *picture;
  self->parity = parity;
  self->sizes = cr_tracking_new (size);

  input = (CrScene){
    .from = gst_cr_format_encoding (frame->info),
    .in = { size.width, frame->field ? size.height / 2 : size.height, 1 },
    .phase_x = picture->x & 1,
    .phase_y = !frame->field && (picture->y & 1),
  };
  self->is_planned =
      cr_plan_thumbnail (&input, &self->sizes, &self->tables, &self->job);
  /* Subsampled chroma adds nothing to grey, so any of its rows will do. */
  for (gint i = 0; frame->field && i < self->job.src.n_planes; i++) {
    self->field.rows[i] = self->job.src.plane[i].rows;
    self->field.first[i] = frame->image.plane[i].rows == size.height && parity;
  }
  return self->is_planned ||
      gst_cr_engine_post_error (self->engine,
          g_error_new (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
              "Could not allocate the tables of a filter"));
}

static gboolean
wait_for_gpu (GstCrTracker *self, guint turn)
{
  CrTracked *frame = &self->frames[turn];
  GError *error = NULL;
  gboolean done = !self->is_on_gpu[turn] ||
      gst_cr_gpu_tracker_finish (self->gpu, (gint) turn, frame->tracks, &error);

  self->is_on_gpu[turn] = FALSE;
  frame->has_tracks[CR_FROM_PREVIOUS] &= done;
  return done || gst_cr_engine_fall_back (self->engine, error);
}

static gboolean
leave_gpu (GstCrTracker *self)
{
  gboolean done = wait_for_gpu (self, 0);

  done &= wait_for_gpu (self, 1);
  self->can_follow &= !self->gpu;
  g_clear_pointer (&self->gpu, gst_cr_gpu_tracker_free);
  return done;
}

static CrPyramidRoles
next_roles (const GstCrTracker *self)
{
  CrPyramidRoles roles = { 0, { CR_NO_PYRAMID, CR_NO_PYRAMID } };

  if (!self->can_follow)
    return roles;
  roles.earlier[CR_FROM_PREVIOUS] = self->roles.own;
  roles.earlier[CR_FROM_ANCHOR] = self->roles.earlier[CR_FROM_ANCHOR];
  while (roles.own == roles.earlier[CR_FROM_PREVIOUS] ||
      roles.own == roles.earlier[CR_FROM_ANCHOR])
    roles.own++;
  return roles;
}

/* FALSE without an error leaves the frame to the CPU. */
static gboolean
start_on_gpu (GstCrTracker *self, GstCrFrame *frame, gint turn, GError **error)
{
  GstCrGpu *gpu = self->engine->gpu;
  CrPyramidRoles roles;

  if (!self->gpu) {
    self->gpu = gst_cr_gpu_tracker_new (gpu, frame->buffer, error);
    self->can_follow = FALSE;
  }
  roles = next_roles (self);
  self->is_out_of_reach = !self->gpu ||
      !gst_cr_gpu_tracker_start (
          self->gpu, gpu, &self->job, frame, &roles, turn, error);
  return !self->is_out_of_reach;
}

static gboolean
may_use_gpu (const GstCrTracker *self, GstBuffer *buffer)
{
  const GstCrEngine *engine = self->engine;

  return engine->situation.wanted != GST_CR_BACKEND_CPU &&
      !engine->situation.gpu_failed && !self->is_out_of_reach &&
      gst_cr_gpu_can_track (engine->gpu, buffer, engine->wanted_device);
}

static gboolean
run_on_cpu (GstCrTracker *self, GstCrFrame *frame, gint turn)
{
  const CrCpuChoice choice = cr_cpu_choose (cr_cpu_best (), &self->job, NULL);
  const CrPyramidRoles roles = next_roles (self);
  CrTracking tracking = self->sizes;
  GError *error = NULL;

  if (!gst_cr_gpu_check_host_read (frame->buffer, &error) ||
      !gst_cr_frame_map (frame, GST_MAP_READ, &error))
    return gst_cr_engine_post_error (self->engine, error);
  self->thumbnail = g_realloc (self->thumbnail, CR_THUMBNAIL_AREA);
  cr_job_set_source (&self->job, &frame->image);
  self->job.dst.plane[0].data = self->thumbnail;
  self->job.dst.plane[0].stride = tracking.width;
  cr_workers_run (&self->engine->workers, &choice, &self->job);
  gst_cr_frame_unmap (frame);

  tracking.thumbnail = self->thumbnail;
  tracking.pyramid = self->pyramids[roles.own] =
      g_renew (guint16, self->pyramids[roles.own],
          cr_pyramid_samples (&tracking, CR_PYRAMID_LEVELS));
  cr_cpu_best ()->tracker->make_pyramid (&tracking);
  for (gint i = 0; i < CR_N_EARLIER; i++) {
    if (roles.earlier[i] == CR_NO_PYRAMID)
      continue;
    tracking.previous = self->pyramids[roles.earlier[i]];
    tracking.tracks = self->frames[turn].tracks[i];
    cr_cpu_best ()->tracker->track (&tracking);
  }
  return TRUE;
}

gboolean
gst_cr_tracker_start (
    GstCrTracker *self, GstCrFrame *frame, CrSize size, GstCrAnchor anchor)
{
  GstCrEngine *engine = self->engine;
  const gint turn = (gint) (self->started % 2);
  gboolean on_gpu = may_use_gpu (self, frame->buffer);
  GError *error = NULL;

  if (anchor != GST_CR_ANCHOR_KEEP)
    self->roles.earlier[CR_FROM_ANCHOR] = CR_NO_PYRAMID;
  if (!plan (self, frame, size) ||
      (on_gpu && self->gpu &&
          !gst_cr_gpu_tracker_suits (self->gpu, engine->gpu, frame->buffer) &&
          !leave_gpu (self)))
    return FALSE;
  on_gpu = on_gpu && start_on_gpu (self, frame, turn, &error);
  if ((error && !gst_cr_engine_fall_back (engine, error)) ||
      (!on_gpu && !(leave_gpu (self) && run_on_cpu (self, frame, turn))))
    return FALSE;

  GST_CR_LOG_CHOICE (engine->element, &self->logged, "tracking",
      on_gpu ? "cuda, as the input is on the GPU" : "cpu");
  self->is_on_gpu[turn] = on_gpu;
  self->roles = next_roles (self);
  for (gint i = 0; i < CR_N_EARLIER; i++)
    self->frames[turn].has_tracks[i] = self->roles.earlier[i] != CR_NO_PYRAMID;
  self->frames[turn].is_anchor = anchor == GST_CR_ANCHOR_RENEW;
  if (anchor == GST_CR_ANCHOR_RENEW)
    self->roles.earlier[CR_FROM_ANCHOR] = self->roles.own;
  self->can_follow = TRUE;
  self->started++;
  return TRUE;
}

gboolean
gst_cr_tracker_finish (GstCrTracker *self, const CrTracked **tracked)
{
  const guint turn = self->finished++ % 2;

  *tracked = &self->frames[turn];
  return wait_for_gpu (self, turn);
}

void
gst_cr_tracker_break (GstCrTracker *self)
{
  self->is_planned = self->can_follow = self->is_out_of_reach = FALSE;
}

void
gst_cr_tracker_forget (GstCrTracker *self)
{
  const CrTracked *unused;

  while (self->finished != self->started)
    gst_cr_tracker_finish (self, &unused);
  gst_cr_tracker_break (self);
}

void
gst_cr_tracker_clear (GstCrTracker *self)
{
  g_clear_pointer (&self->gpu, gst_cr_gpu_tracker_free);
  g_free (self->thumbnail);
  for (gint i = 0; i < CR_N_PYRAMIDS; i++)
    g_free (self->pyramids[i]);
  cr_tables_free (&self->tables);
  *self = (GstCrTracker){ .engine = self->engine };
}
