/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Pairs of landmarks each propose a motion, and all vote. Least squares then
 * refines the winner, with no weight for those that are far off. */
#include "motion/fit.h"

#define PROPOSALS 32

/* A proposal with this share of all votes need not wait for the others. */
#define LANDSLIDE 0.75f

#define REFINEMENTS 2

/* How far a landmark of the background may be off. Parallax and a rolling
 * shutter add to that in proportion to the motion. */
#define TOLERANCE 0.3f
#define TOLERANCE_PER_SHIFT 0.1f

/* The share of its trust that a landmark gains or loses in a frame. */
#define LEARNING_RATE 0.2f
#define LEAST_TRUST 0.02f

/* The correction is only a shift and a turn. Unless zoom and perspective are
 * fitted too, those two change with the landmarks that happen to show. */
enum
{
  SHIFT_X,
  SHIFT_Y,
  TURN,
  ZOOM,
  PERSPECTIVE,
  N_TERMS
};

typedef struct
{
  float term[N_TERMS];
  /* The shift that perspective acts on, over the square of the picture's reach.
   */
  float lean_x, lean_y;
} Model;

#define LANES 4

typedef float Floats __attribute__ ((vector_size (LANES * sizeof (float))));
typedef int Mask __attribute__ ((vector_size (sizeof (Floats))));

/* The members of LANES flows. Spare lanes have no trust. */
typedef struct
{
  Floats x, y, shift_x, shift_y, xx, xy, yy, trust;
} Group;

typedef struct
{
  const CrFlow *flows;
  int count, n_groups;
  Group groups[CR_CEIL_DIV (CR_MAX_LANDMARKS, LANES)];
  float all_trust;
  float reach_squared; /* from the picture's centre to a corner */
} Field;

static void
fill_groups (Field *field)
{
  field->n_groups = CR_CEIL_DIV (field->count, LANES);
  for (int i = 0; i < field->count; i++) {
    const CrFlow *flow = &field->flows[i];
    Group *group = &field->groups[i / LANES];

    group->x[i % LANES] = flow->x;
    group->y[i % LANES] = flow->y;
    group->shift_x[i % LANES] = flow->shift_x;
    group->shift_y[i % LANES] = flow->shift_y;
    group->xx[i % LANES] = flow->xx;
    group->xy[i % LANES] = flow->xy;
    group->yy[i % LANES] = flow->yy;
    group->trust[i % LANES] = *flow->trust;
    field->all_trust += *flow->trust;
  }
}

static inline float
total (Floats lanes)
{
  return lanes[0] + lanes[1] + lanes[2] + lanes[3];
}

/* One over the square of the tolerance. */
static float
strictness (const Model *model, float reach_squared)
{
  const float *term = model->term;
  const float tolerance = TOLERANCE +
      TOLERANCE_PER_SHIFT *
          sqrtf (term[SHIFT_X] * term[SHIFT_X] + term[SHIFT_Y] * term[SHIFT_Y] +
              term[ZOOM] * term[ZOOM] * reach_squared);

  return 1 / (tolerance * tolerance);
}

/* What each term adds to a landmark's shift, and what the model leaves. */
typedef struct
{
  Floats x[N_TERMS], y[N_TERMS];
  Floats miss_x, miss_y;
} Slopes;

CR_INLINE Slopes
slopes_at (const Model *model, const Group *group)
{
  const Floats lean = model->lean_x * group->x + model->lean_y * group->y;
  const Floats zero = { 0 }, one = zero + 1;
  Slopes slopes = { { one, zero, -group->y, group->x, lean * group->x },
    { zero, one, group->x, group->y, lean * group->y }, group->shift_x,
    group->shift_y };

  CR_UNROLL
  for (int i = 0; i < N_TERMS; i++) {
    slopes.miss_x -= model->term[i] * slopes.x[i];
    slopes.miss_y -= model->term[i] * slopes.y[i];
  }
  return slopes;
}

/* From 1 for a hit, down to 0 for a miss by the tolerance or more. */
CR_INLINE Floats
agreement (const Group *group, const Slopes *slopes, float strict)
{
  const Floats x = slopes->miss_x, y = slopes->miss_y;
  const Floats left = 1 -
      strict * (group->xx * x * x + 2 * group->xy * x * y + group->yy * y * y);

  return (Floats) ((Mask) left & (left > 0));
}

static Model
propose (const Field *field, int number)
{
  /* The first of each pair hops over the picture, and the second lies at many
   * distances from it. */
  const int count = field->count,
            first = number * 13 % PROPOSALS * count / PROPOSALS;
  const CrFlow
      *a = &field->flows[first],
      *b = &field->flows[(first + count * (4 - number % 4) / 7 + 1) % count];
  const float dx = b->x - a->x, dy = b->y - a->y;
  const float du = b->shift_x - a->shift_x, dv = b->shift_y - a->shift_y;
  const float turn = (dx * dv - dy * du) / (dx * dx + dy * dy + 1),
              zoom = (dx * du + dy * dv) / (dx * dx + dy * dy + 1);

  return (Model){ .term = { a->shift_x + turn * a->y - zoom * a->x,
                      a->shift_y - turn * a->x - zoom * a->y, turn, zoom } };
}

static Model
elect (const Field *field)
{
  Model mean = { 0 }, best = { 0 };
  Floats mean_x = { 0 }, mean_y = { 0 };
  float most = -1, strict;

  for (int i = 0; i < field->n_groups; i++) {
    mean_x += field->groups[i].shift_x;
    mean_y += field->groups[i].shift_y;
  }
  mean.term[SHIFT_X] = total (mean_x) / (float) field->count;
  mean.term[SHIFT_Y] = total (mean_y) / (float) field->count;
  strict = strictness (&mean, field->reach_squared);

  for (int n = 0; n < PROPOSALS && most < LANDSLIDE * field->all_trust; n++) {
    const Model proposal = propose (field, n);
    Floats votes = { 0 };

    for (int i = 0; i < field->n_groups; i++) {
      const Group *group = &field->groups[i];
      const Slopes slopes = slopes_at (&proposal, group);

      votes += group->trust * agreement (group, &slopes, strict);
    }
    if (total (votes) > most) {
      most = total (votes);
      best = proposal;
    }
  }
  return best;
}

/* Gauss's elimination, from the upper half of a positive definite matrix. The
 * last column is the right side, and becomes the solution. */
static void
solve (float system[N_TERMS][N_TERMS + 1])
{
  for (int i = 0; i < N_TERMS; i++) {
    for (int row = i + 1; row < N_TERMS; row++) {
      for (int column = row; column <= N_TERMS; column++)
        system[row][column] -=
            system[i][row] / system[i][i] * system[i][column];
    }
  }
  for (int i = N_TERMS - 1; i >= 0; i--) {
    for (int column = i + 1; column < N_TERMS; column++)
      system[i][N_TERMS] -= system[i][column] * system[column][N_TERMS];
    system[i][N_TERMS] /= system[i][i];
  }
}

static void
refine (Model *model, const Field *field)
{
  const float reach_squared = field->reach_squared;
  /* Terms that the landmarks leave open go to zero. */
  const float pull[N_TERMS] = { 0.01f, 0.01f, 0.01f * reach_squared,
    0.1f * reach_squared, 1 };
  const float strict = strictness (model, reach_squared);
  Floats sums[N_TERMS][N_TERMS + 1] = { 0 };
  float system[N_TERMS][N_TERMS + 1];

  model->lean_x = model->term[SHIFT_X] / reach_squared;
  model->lean_y = model->term[SHIFT_Y] / reach_squared;
  for (int n = 0; n < field->n_groups; n++) {
    const Group *group = &field->groups[n];
    const Slopes s = slopes_at (model, group);
    /* Tukey's weight, which reaches a little past the tolerance. */
    const Floats agrees = agreement (group, &s, strict / 2),
                 weight = group->trust * agrees * agrees;

    CR_UNROLL
    for (int i = 0; i < N_TERMS; i++) {
      const Floats x = weight * (group->xx * s.x[i] + group->xy * s.y[i]),
                   y = weight * (group->xy * s.x[i] + group->yy * s.y[i]);

      CR_UNROLL
      for (int j = i; j < N_TERMS; j++)
        sums[i][j] += x * s.x[j] + y * s.y[j];
      sums[i][N_TERMS] += x * s.miss_x + y * s.miss_y;
    }
  }
  for (int i = 0; i < N_TERMS; i++) {
    for (int j = 0; j <= N_TERMS; j++)
      system[i][j] = total (sums[i][j]);
    system[i][i] += pull[i];
    system[i][N_TERMS] -= pull[i] * model->term[i];
  }
  solve (system);
  for (int i = 0; i < N_TERMS; i++)
    model->term[i] += system[i][N_TERMS];
}

/* Returns how many agree. */
static int
update_trust (const Model *model, const Field *field)
{
  const float strict = strictness (model, field->reach_squared);
  int agreeing = 0;

  for (int first = 0; first < field->count; first += LANES) {
    const Group *group = &field->groups[first / LANES];
    const Slopes slopes = slopes_at (model, group);
    const Floats agreements = agreement (group, &slopes, strict);

    for (int i = 0; i < LANES && first + i < field->count; i++) {
      const bool agrees = agreements[i] > 0;

      *field->flows[first + i].trust +=
          LEARNING_RATE * ((agrees ? 1 : LEAST_TRUST) - group->trust[i]);
      agreeing += agrees;
    }
  }
  return agreeing;
}

int
cr_fit_motion (const CrFlow *flows, int count, CrPoint half, CrPose *motion)
{
  Field field = { .flows = flows,
    .count = count,
    .reach_squared = (float) (half.x * half.x + half.y * half.y) };
  Model model;

  fill_groups (&field);
  model = elect (&field);
  for (int i = 0; i < REFINEMENTS; i++)
    refine (&model, &field);

  /* Perspective moves the sides further than the centre. This is about the
   * mean of what shows. */
  *motion = (CrPose){
    model.term[SHIFT_X] +
        model.term[PERSPECTIVE] * model.lean_x * half.x * half.x / 4,
    model.term[SHIFT_Y] +
        model.term[PERSPECTIVE] * model.lean_y * half.y * half.y / 4,
    model.term[TURN],
  };
  return update_trust (&model, &field);
}
