/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "motion/stabilizer.h"

#include <string.h>

#include "motion/fit.h"

/* A landmark is blank below this sum of squared gradients: a slope of about a
 * quarter of a level for each pixel. */
#define BLANK 4096.0f

/* A landmark is lost if what differs is over this share of its gradients. Being
 * a pixel off would give a quarter. */
#define LOST 0.125f

/* It is lost too if more pixels of it than this have left the thumbnail. */
#define MOST_OUTSIDE 3

/* A shot goes on if this many landmarks agree, and this share of those that are
 * not blank. */
#define LEAST_AGREEING 6
#define LEAST_AGREEING_SHARE 0.2

/* An anchor counts while this share agrees, and gives way to a new one when it
 * has not for a while. Each frame takes this share of the error that it shows.
 */
#define ANCHOR_SHARE 0.4
#define ANCHOR_PATIENCE_SECONDS 2
#define ANCHOR_PULL 0.05

/* Content that has fewer landmarks takes those round it too. */
#define LEAST_LANDMARKS 32

CrTracking
cr_tracking_new (CrSize in)
{
  const double ideal =
      sqrt (CR_THUMBNAIL_AREA * in.aspect * in.width / in.height);
  const int width = 16 *
      (int) lround (
          CR_CLAMP (ideal, CR_THUMBNAIL_MIN_SIDE, CR_THUMBNAIL_MAX_SIDE) / 16);

  return (CrTracking){ .width = width,
    .height = CR_THUMBNAIL_AREA / width / 4 * 4 };
}

bool
cr_plan_thumbnail (const CrScene *input, const CrTracking *tracking,
    CrTables *tables, CrJob *job)
{
  CrView view = CR_VIEW_INIT;
  CrScene scene = *input;
  CrMap map;

  view.canvas = CR_CANVAS_STRETCH;
  scene.out = (CrSize){ tracking->width, tracking->height, 1 };
  map = cr_map_new (&view, scene.in, scene.out);
  scene.maps = &map;
  scene.n_maps = 1;
  /* Luma keeps its range and its transfer, so no colour is converted. */
  scene.to = scene.from;
  scene.to.format = cr_format_find ("GRAY8");
  scene.filter = CR_FILTER_BILINEAR;
  scene.antialias = true;
  scene.border = CR_BORDER_CLAMP;
  scene.background = 0xff000000;
  job->src =
      cr_format_image (scene.from.format, scene.in.width, scene.in.height);
  job->dst =
      cr_format_image (scene.to.format, tracking->width, tracking->height);
  return cr_plan (&scene, tables, job);
}

/* From the thumbnail to the content, in the units of a CrFlow. */
typedef struct
{
  CrPoint to_input, center, scale;
  CrMap lens;
} Projection;

static bool
project (const Projection *projection, CrPoint *point)
{
  CrPoint at = { point->x * projection->to_input.x,
    point->y * projection->to_input.y };

  if (projection->lens.bent && !cr_map_to_output (&projection->lens, &at))
    return false;
  *point = (CrPoint){ (at.x - projection->center.x) * projection->scale.x,
    (at.y - projection->center.y) * projection->scale.y };
  return true;
}

/* Whether a landmark was found again, and is still within the thumbnail. */
static bool
is_found (const CrTrack *track, CrPoint end, const CrTracking *tracking)
{
  const double inset = CR_LANDMARK_SIDE / 2.0 - MOST_OUTSIDE;

  return (float) track->misfit <
      LOST * ((float) track->xx + (float) track->yy) &&
      end.x > inset && end.x < tracking->width - inset && end.y > inset &&
      end.y < tracking->height - inset;
}

/* The certainty is G / (G + noise), for the matrix G of the gradients. */
static CrFlow
flow_of (const CrTrack *track, CrPoint start, CrPoint end)
{
  const float noise = 4 * (float) track->misfit + BLANK;
  const float xx = (float) track->xx / noise, xy = (float) track->xy / noise,
              yy = (float) track->yy / noise;
  const float area = CR_MAX (xx * yy - xy * xy, 0),
              scale = 1 / (area + xx + yy + 1);

  return (CrFlow){ (float) start.x, (float) start.y, (float) (end.x - start.x),
    (float) (end.y - start.y), (area + xx) * scale, xy * scale,
    (area + yy) * scale, NULL };
}

/* Returns the share of the landmarks with detail that agree on `motion`. */
static double
find_motion (const CrTrack *tracks, CrSize in, const CrContent *content,
    float *trust, CrPose *motion)
{
  const CrTracking tracking = cr_tracking_new (in);
  const CrBounds *placed = &content->placed;
  const double unit = (double) in.height / tracking.height;
  const Projection projection = {
    .to_input = { (double) in.width / tracking.width, unit },
    .center = { (placed->start.x + placed->end.x) / 2,
        (placed->start.y + placed->end.y) / 2 },
    .scale = { content->aspect / unit, 1 / unit },
    .lens = { .affine = CR_IDENTITY,
        .bent = content->bent,
        .bend = content->bend },
  };
  const CrPoint sides = cr_leeway_new (content, 0).half,
                half = { sides.x / unit, sides.y / unit };
  const double least = sqrt (LEAST_LANDMARKS) * CR_LANDMARK_SPACING / 2;
  CrFlow flows[CR_MAX_LANDMARKS];
  int n_flows = 0, n_textured = 0, agreeing;

  for (int i = 0; i < cr_landmark_count (&tracking); i++) {
    const CrTrack *track = &tracks[i];
    CrPoint start, end;
    bool found;
    int x, y;

    cr_landmark_center (&tracking, i, &x, &y);
    start = (CrPoint){ x, y };
    end = (CrPoint){ x + (double) track->shift_x / CR_SHIFT_ONE,
      y + (double) track->shift_y / CR_SHIFT_ONE };
    found = is_found (track, end, &tracking);
    if ((float) track->xx + (float) track->yy < BLANK ||
        !project (&projection, &start) ||
        fabs (start.x) > CR_MAX (half.x, least) ||
        fabs (start.y) > CR_MAX (half.y, least))
      continue;
    n_textured++;
    if (found && project (&projection, &end)) {
      flows[n_flows] = flow_of (track, start, end);
      flows[n_flows++].trust = &trust[i];
    }
  }

  if (n_flows < LEAST_AGREEING)
    return 0;
  agreeing = cr_fit_motion (flows, n_flows, half, motion);
  motion->x *= unit;
  motion->y *= unit;
  return agreeing < LEAST_AGREEING ? 0 : (double) agreeing / n_textured;
}

/* Adds to `motion` a part of the error that the anchor shows. */
static void
consult_anchor (CrStabilizer *self, const CrTrack *tracks, CrSize in,
    const CrContent *content, double rate, CrPose *motion)
{
  const CrPose expected = cr_pose_carry (self->since_anchor, *motion);
  float trust[CR_MAX_LANDMARKS];
  CrPose found;

  memcpy (trust, self->trust, sizeof trust);
  self->anchor_lost += 1 / rate;
  if (find_motion (tracks, in, content, trust, &found) >= ANCHOR_SHARE) {
    *motion =
        cr_pose_add (*motion, ANCHOR_PULL, cr_pose_add (found, -1, expected));
    self->anchor_lost = 0;
  }
  self->since_anchor = cr_pose_carry (self->since_anchor, *motion);
}

bool
cr_stabilizer_observe (CrStabilizer *self, const CrTracked *frame, CrSize in,
    const CrContent *content, double rate)
{
  CrPose motion;
  const bool goes_on = frame->has_tracks[CR_FROM_PREVIOUS] &&
      find_motion (frame->tracks[CR_FROM_PREVIOUS], in, content, self->trust,
          &motion) >= LEAST_AGREEING_SHARE;

  for (int i = 0; !goes_on && i < CR_MAX_LANDMARKS; i++)
    self->trust[i] = 1;
  self->is_anchored &= goes_on && frame->has_tracks[CR_FROM_ANCHOR] &&
      self->anchor_lost < ANCHOR_PATIENCE_SECONDS;
  if (self->is_anchored)
    consult_anchor (
        self, frame->tracks[CR_FROM_ANCHOR], in, content, rate, &motion);
  if (frame->is_anchor && goes_on) {
    self->is_anchored = true;
    self->since_anchor = (CrPose){ 0 };
    self->anchor_lost = 0;
  }
  self->wants_anchor = !self->is_anchored;
  cr_smoother_observe (&self->smoother, goes_on ? &motion : NULL, rate);
  return goes_on;
}
