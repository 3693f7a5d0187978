/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each frame plans the view's course over the frames that wait, and a guess at
 * those after them: least squares of its distance from the camera, and of its
 * acceleration. Only the first step of that plan is taken. */
#include "motion/smoother.h"

#include <string.h>

/* The seconds over which the view, and the guess, even out the camera's motion.
 */
#define VIEW_SECONDS 0.44
#define GUESS_SECONDS 0.33

/* The camera's deliberate speed when a shot begins, as a multiple of its shake
 * for each second. */
#define FIRST_SPEED 1.7

/* Frames that would use more of the leeway than this pull harder on the plan,
 * in a few rounds. */
#define MOST_USED 0.95
#define ROUNDS 6
#define PULL 2

#define LOCK_PATIENCE_SECONDS 1
#define LOCK_FOLLOWING_SECONDS 2

/* Outside these, time counts in frames. */
#define MIN_RATE 5
#define MAX_RATE 120

#define MAX_PLAN (CR_MAX_LOOKAHEAD + 1 + MAX_RATE)

static double
stiffness (double seconds, double rate)
{
  const double frames = seconds * rate;

  return frames * frames * frames * frames;
}

static void
update_guess (CrSmoother *self, CrPose motion, double rate)
{
  const CrPose offset = cr_pose_carry (
      cr_pose_add (self->guess.offset, 1, self->guess.speed), motion);
  const double variance =
      self->offset_variance + 2 * self->covariance + self->speed_variance;
  const double covariance = self->covariance + self->speed_variance;

  /* The shake's variance is the unit. */
  self->offset_variance = variance / (variance + 1);
  self->covariance = covariance / (variance + 1);
  self->speed_variance +=
      1 / stiffness (GUESS_SECONDS, rate) - self->covariance * covariance;
  self->guess =
      (CrCourse){ cr_pose_add (offset, -self->offset_variance, offset),
        cr_pose_add (self->guess.speed, -self->covariance, offset) };
}

void
cr_smoother_observe (CrSmoother *self, const CrPose *motion, double rate)
{
  rate = CR_CLAMP (rate, MIN_RATE, MAX_RATE);
  if (motion) {
    update_guess (self, *motion, rate);
  } else {
    self->guess = (CrCourse){ 0 };
    self->offset_variance = 1;
    self->covariance = 0;
    self->speed_variance = FIRST_SPEED * FIRST_SPEED / (rate * rate);
  }
  self->waiting[self->n_waiting++] =
      (CrObservation){ !motion, motion ? *motion : (CrPose){ 0 }, self->guess };
}

/* Positions count from the view that was shown last. */
typedef struct
{
  int length, known;
  CrPose camera[MAX_PLAN], view[MAX_PLAN + 2];
  double weight[MAX_PLAN];
} Plan;

static void
begin_plan (const CrSmoother *self, double rate, Plan *plan)
{
  const CrCourse *guess;
  CrPose offset = self->shown.offset;
  int n = 0;

  do {
    offset = cr_pose_carry (offset, self->waiting[n].motion);
    plan->camera[n++] = cr_pose_add ((CrPose){ 0 }, -1, offset);
  } while (n < self->n_waiting && !self->waiting[n].begins_shot);

  guess = &self->waiting[n - 1].guess;
  plan->known = n;
  plan->length = n + (int) rate;
  for (int i = n; i < plan->length; i++)
    plan->camera[i] =
        cr_pose_add (cr_pose_add (plan->camera[n - 1], 1, guess->offset),
            i + 1 - n, guess->speed);
  for (int i = 0; i < MAX_PLAN; i++)
    plan->weight[i] = 1 / stiffness (VIEW_SECONDS, rate);
}

/* The equations have five diagonals, and Cholesky's method solves them. The
 * first view of a shot is free; later ones continue a course at `speed`. */
static void
solve_plan (Plan *plan, const CrPose *speed)
{
  const int length = plan->length;
  double near[MAX_PLAN] = { 0 }, far[MAX_PLAN] = { 0 };
  double diagonal = 0, next_diagonal = 0, beside = 0;
  CrPose side = { 0 }, next_side = { 0 };

  if (speed) {
    diagonal = 5;
    next_diagonal = 1;
    beside = -2;
    side = *speed;
  }
  for (int i = 0; i < length; i++) {
    /* Whether an acceleration starts at this view. */
    const double bends = i + 2 < length;
    const double inverse = 1 / (diagonal + plan->weight[i] + bends);
    const CrPose sum = cr_pose_add (side, plan->weight[i], plan->camera[i]);

    beside -= 2 * bends;
    near[i] = beside * inverse;
    far[i] = bends * inverse;
    plan->view[i] = cr_pose_add ((CrPose){ 0 }, inverse, sum);

    diagonal = next_diagonal + 4 * bends - near[i] * beside;
    next_diagonal = bends - far[i];
    beside = -2 * bends - near[i] * bends;
    side = cr_pose_add (next_side, -near[i], sum);
    next_side = cr_pose_add ((CrPose){ 0 }, -far[i], sum);
  }
  plan->view[length] = plan->view[length + 1] = (CrPose){ 0 };
  for (int i = length - 1; i >= 0; i--)
    plan->view[i] =
        cr_pose_add (cr_pose_add (plan->view[i], -far[i], plan->view[i + 2]),
            -near[i], plan->view[i + 1]);
}

static bool
tighten_plan (Plan *plan, const CrLeeway *leeway)
{
  bool tightened = false;

  for (int i = 0; i < plan->known; i++) {
    if (cr_leeway_used (leeway,
            cr_pose_add (plan->view[i], -1, plan->camera[i])) > MOST_USED) {
      plan->weight[i] *= PULL;
      tightened = true;
    }
  }
  return tightened;
}

static CrPose
follow (CrSmoother *self, const CrLeeway *leeway, double rate)
{
  const bool begins = self->waiting[0].begins_shot;
  CrPose wanted;
  int round = 0;
  Plan plan;

  begin_plan (self, rate, &plan);
  do
    solve_plan (&plan, begins ? NULL : &self->shown.speed);
  while (++round < ROUNDS && tighten_plan (&plan, leeway));

  wanted = cr_pose_add (plan.view[0], -1, plan.camera[0]);
  /* The course goes on from there even if the leeway ends sooner, or each jolt
   * would leave a kink in it. */
  self->shown = (CrCourse){ wanted,
    begins ? cr_pose_add (plan.view[1], -1, plan.view[0]) : plan.view[0] };
  self->held = cr_leeway_limit (leeway, wanted);
  return self->held;
}

static CrPose
hold (CrSmoother *self, const CrLeeway *leeway, double rate)
{
  self->held = cr_pose_carry (self->held, self->waiting[0].motion);
  self->shown = (CrCourse){ .offset = cr_leeway_limit (leeway, self->held) };
  self->strained = cr_leeway_used (leeway, self->held) > 1
      ? self->strained + 1 / rate
      : fmax (self->strained - 1 / rate, 0);
  if (self->strained > LOCK_PATIENCE_SECONDS) {
    self->following = LOCK_FOLLOWING_SECONDS;
    self->strained = 0;
  }
  return self->shown.offset;
}

CrPose
cr_smoother_show (
    CrSmoother *self, CrSteadyMode mode, const CrLeeway *leeway, double rate)
{
  CrPose correction;

  rate = CR_CLAMP (rate, MIN_RATE, MAX_RATE);
  if (self->waiting[0].begins_shot) {
    self->shown = (CrCourse){ 0 };
    self->held = (CrPose){ 0 };
    self->strained = self->following = 0;
  }
  correction = mode == CR_STEADY_LOCK && self->following <= 0
      ? hold (self, leeway, rate)
      : follow (self, leeway, rate);
  self->following = fmax (self->following - 1 / rate, 0);
  memmove (self->waiting, self->waiting + 1,
      --self->n_waiting * sizeof *self->waiting);
  return correction;
}
