/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Decides how far each pass's filter is stretched, and gives it its tables. */
#include "plan/parts.h"

#include <math.h>
#include <stdlib.h>

#include "reference/window.h"

/* As cr_outer_stretch, at a free angle: this many sources are shared among the
 * output's samples. */
#define OUTER_SOURCES 4.0
#define MIN_OUTER_STRETCH 4.0

/* Under a mesh, footprints may cover this many times the pixels that are read
 * and written. */
#define MAX_OVERLAP 16.0

/* The widest filter along the rows of a sphere that is not shrunk, and the
 * steps by which that rises for each step of a shrink. */
#define POLAR_STRETCH 4.0
#define POLAR_RISE 4

static void
plan_lattice_axis (const CrPass *pass, int axis, CrLatticeAxis *lattice)
{
  const CrLinear *position = cr_pass_position (pass, axis);
  int64_t step = position->per_x + position->per_y;
  int probes = pass->spread[axis] ? 2 : 1;

  *lattice = (CrLatticeAxis){ .stride = cr_whole (2 * step) };
  for (int parity = 0; parity < 2; parity++) {
    int64_t at = position->origin + parity * step;

    lattice->first[parity] = cr_whole (at);
    for (int probe = 0; probe < probes; probe++, at += pass->spread[axis]) {
      uint8_t *weights =
          &lattice->weights[parity][cr_whole (at) - lattice->first[parity]];
      int quarters = pass->filter == CR_FILTER_NEAREST
          ? 0
          : cr_fraction (at) / (CR_WHOLE / 4);

      weights[0] += (4 - quarters) / probes;
      weights[1] += quarters / probes;
    }
  }
}

void
cr_plan_lattice (CrItem *item)
{
  for (int i = 0; i < item->n_passes; i++) {
    for (int axis = 0; axis < 2; axis++)
      plan_lattice_axis (&item->pass[i], axis, &item->axis[i][axis].lattice);
  }
}

/* Source pixels for each output pixel, along one axis of the source. */
static double
picture_ratio (const CrMapTraits *traits, int axis)
{
  const double *row = &traits->affine.m[axis ? 3 : 0];

  return cr_length (row[0], row[1]);
}

/* The filter follows the picture's ratio, so a turn alone stretches no plane's.
 * Chroma that is being subsampled gets up to twice that. So does 4:2:2 on its
 * side, gradually, since its grids are then of different shapes. */
static double
find_stretch (
    const CrMapTraits *traits, const CrItem *item, const CrPass *pass, int axis)
{
  double ratio = traits->scene->antialias && traits->map->shrinks
      ? picture_ratio (traits, axis)
      : 1;
  double step = cr_pass_step (pass, axis), most, stretch;

  ratio = CR_MAX (ratio, 1);
  most = ratio *
      (cr_subsamples (&item->grid[pass->grid], &pass->layer)
              ? 2
              : CR_MIN (ratio, 2));
  stretch = CR_MIN (step, most);
  if (pass->filter == CR_FILTER_NEAREST)
    return 1;
  return CR_CLAMP (stretch, 1, axis ? pass->src_height : pass->src_width);
}

/* Gives a pass the tables of an earlier one with the same samples, if any. */
static bool
share_tables (CrItem *item, int index)
{
  const CrPass *pass = &item->pass[index];

  for (int i = 0; i < index; i++) {
    if (item->pass[i].grid == pass->grid &&
        item->pass[i].layer.sub_x == pass->layer.sub_x) {
      item->axis[index][0] = item->axis[i][0];
      item->axis[index][1] = item->axis[i][1];
      return true;
    }
  }
  return false;
}

static int
count_windows (const CrItem *item, int index, int axis)
{
  const CrGrid *grid = &item->grid[item->pass[index].grid];

  return axis == item->transposed ? grid->width : grid->height;
}

static void
plan_scale_axis (const CrMapTraits *traits, CrItem *item, int index, int axis)
{
  const CrPass *pass = &item->pass[index];
  const CrLinear *position = cr_pass_position (pass, axis);
  CrScaleAxis *scale = &item->axis[index][axis].scale;

  *scale = (CrScaleAxis){ .origin = position->origin,
    .step = position->per_x + position->per_y,
    .stretch = cr_fixed_stretch (find_stretch (traits, item, pass, axis)),
    .size = axis ? pass->src_height : pass->src_width,
    .border = traits->outside[axis] ? traits->scene->border : CR_BORDER_COLOR };
  scale->outer_stretch =
      cr_outer_stretch (scale->stretch, count_windows (item, index, axis));
}

CrScaleBound
cr_bound_scale_axis (CrFilter filter, const CrScaleAxis *axis)
{
  /* A window across a wrapped border holds both ends of the source. */
  return (CrScaleBound){ llabs (axis->step),
    axis->border == CR_BORDER_WRAP
        ? axis->size * CR_ONE
        : cr_filter_width (filter) * (CR_ONE / CR_FIXED_ONE) * axis->stretch,
    axis->size, axis->border > CR_BORDER_CLAMP };
}

static void
widen_bound (CrScaleBound *bound, CrScaleBound other)
{
  bound->step = CR_MAX (bound->step, other.step);
  bound->width = CR_MAX (bound->width, other.width);
  bound->size = CR_MAX (bound->size, other.size);
  bound->folds |= other.folds;
}

void
cr_plan_scale (const CrMapTraits *traits, CrResample *resample, CrItem *item)
{
  for (int i = 0; i < item->n_passes; i++) {
    bool shared = share_tables (item, i);

    for (int axis = 0; axis < 2; axis++) {
      if (!shared)
        plan_scale_axis (traits, item, i, axis);
      widen_bound (&resample->bound[i][axis],
          cr_bound_scale_axis (
              item->pass[i].filter, &item->axis[i][axis].scale));
    }
  }
}

static bool
plan_window_axis (const CrMapTraits *traits, CrItem *item, int index, int axis,
    CrTables *tables)
{
  CrScaleAxis *scale = &item->axis[index][axis].scale;

  scale->windows = cr_weights_add_windows (item->pass[index].filter, *scale,
      count_windows (item, index, axis), tables);
  return scale->windows >= 0;
}

typedef bool (*PlanAxis) (const CrMapTraits *traits, CrItem *item, int index,
    int axis, CrTables *tables);

static bool
plan_axes (const CrMapTraits *traits, CrTables *tables, CrItem *item,
    PlanAxis plan_axis)
{
  for (int i = 0; i < item->n_passes; i++) {
    if (!share_tables (item, i) &&
        (!plan_axis (traits, item, i, 0, tables) ||
            !plan_axis (traits, item, i, 1, tables)))
      return false;
  }
  return true;
}

bool
cr_plan_windows (CrTables *tables, CrItem *item)
{
  return plan_axes (NULL, tables, item, plan_window_axis);
}

/* Whether the output can show copies of the picture round it. */
static bool
has_outer_part (const CrMapTraits *traits)
{
  return traits->scene->border != CR_BORDER_COLOR &&
      !cr_map_reads_sphere (traits->map);
}

double
cr_most_outer_stretch (const CrMapTraits *traits)
{
  const CrScene *scene = traits->scene;
  const CrRect *window = &traits->map->window;

  if (!has_outer_part (traits))
    return INFINITY;
  return fmax (MIN_OUTER_STRETCH,
      sqrt (OUTER_SOURCES * window->width * window->height / scene->out.width /
          scene->out.height));
}

static int
to_steps (double stretch)
{
  return (int) lround (CR_STRETCH_STEPS * log2 (CR_CLAMP (stretch, 0.5, 1e6)));
}

/* The pixels in all footprints, were none stretched by over `most` steps. */
static double
sum_footprints (const CrMapTraits *traits, const CrMesh *mesh,
    const CrPatch *patch, const int *most)
{
  const CrSize *out = &traits->scene->out;
  const CrRect *window = &traits->map->window;
  const int side = 1 << CR_PATCH_SHIFT,
            outer = to_steps (cr_most_outer_stretch (traits));
  double pixels[2 * CR_MAX_STRETCH + 1] = { 0 }, sum = 0;

  for (int y = 0; y < mesh->patch_rows * side; y += side) {
    for (int x = 0; x < mesh->patch_columns * side; x += side, patch++) {
      const bool beyond = patch->right < 0 || patch->bottom < 0 ||
          patch->left >= window->width || patch->top >= window->height;
      int steps = 0;

      for (int i = 0; i < 2; i++)
        steps += CR_MIN (
            patch->stretch[i], beyond ? CR_MIN (most[i], outer) : most[i]);
      if (patch->region != CR_REGION_OUTSIDE)
        pixels[steps] += CR_CLAMP (out->width - x, 0, side) *
            CR_CLAMP (out->height - y, 0, side);
    }
  }
  for (int steps = 0; steps <= most[0] + most[1]; steps++)
    sum += pixels[steps] * exp2 ((double) steps / CR_STRETCH_STEPS);
  return sum;
}

/* Towards a pole a sphere's rows hold ever more samples, but no more detail. So
 * filters need not widen to match, unless the sphere itself is shrunk. */
static int
polar_stretch (const CrRect *window, const CrMesh *mesh)
{
  return to_steps (
             POLAR_STRETCH * fmax (window->width / (2.0 * window->height), 1)) +
      POLAR_RISE * mesh->stretch[1];
}

/* A footprint is a rectangle along the source's axes. Under a steep shear that
 * is far more than its sample covers, so the widest filters are narrowed until
 * the work follows the pixels. None is wider than the source. */
void
cr_limit_stretch (const CrMapTraits *traits, const CrTables *tables,
    const CrMesh *mesh, int *most)
{
  const CrSize *out = &traits->scene->out;
  const CrRect *window = &traits->map->window;
  const double pixels = (double) out->width * out->height,
               outer =
                   has_outer_part (traits) ? cr_most_outer_stretch (traits) : 0,
               budget = MAX_OVERLAP *
          (pixels + (double) window->width * window->height) +
      pixels * outer * outer;

  most[0] = CR_MIN (mesh->stretch[0], to_steps (window->width));
  most[1] = CR_MIN (mesh->stretch[1], to_steps (window->height));
  if (cr_map_reads_sphere (traits->map))
    most[0] = CR_MIN (most[0], polar_stretch (window, mesh));
  while (pixels * exp2 ((double) (most[0] + most[1]) / CR_STRETCH_STEPS) >
          budget &&
      sum_footprints (traits, mesh,
          CR_TABLE (const CrPatch, tables->bytes, mesh->patches),
          most) > budget) {
    const int next =
        CR_MAX (CR_MAX (most[0], most[1]) - CR_STRETCH_STEPS / 4, 0);

    for (int i = 0; i < 2; i++)
      most[i] = CR_MIN (most[i], next);
  }
}

/* One bank of kernels, at every step of stretch, serves all passes. */
static bool
plan_bent_footprint (const CrMapTraits *traits, CrTables *tables, CrItem *item)
{
  double stretches[CR_MAX_STRETCH + CR_STRETCH_STEPS + 1];
  bool stretched = traits->scene->filter != CR_FILTER_NEAREST;
  int count = 1, most[2] = { 0, 0 };
  int32_t kernels;

  if (stretched && traits->scene->antialias)
    cr_limit_stretch (traits, tables, &item->mesh, most);

  for (int i = 0; i < 2 * item->n_passes; i++) {
    const CrPass *pass = &item->pass[i / 2];
    CrFootprintAxis *axis = &item->axis[i / 2][i % 2].footprint;
    int own = to_steps (cr_pass_step (pass, i % 2) /
        fmax (picture_ratio (traits, i % 2), 1e-9));
    bool subsamples = cr_subsamples (&item->grid[pass->grid], &pass->layer);

    axis->most = most[i % 2];
    axis->bias = CR_MIN (own, stretched && subsamples ? CR_STRETCH_STEPS : 0);
    axis->outer = to_steps (cr_most_outer_stretch (traits));
    count = CR_MAX (count, axis->most + axis->bias + 1);
  }

  for (int i = 0; i < count; i++)
    stretches[i] = exp2 ((double) i / CR_STRETCH_STEPS);
  kernels =
      cr_weights_add_kernels (traits->scene->filter, stretches, count, tables);
  for (int i = 0; i < 2 * item->n_passes; i++)
    item->axis[i / 2][i % 2].footprint.kernels = kernels;
  return kernels >= 0;
}

static bool
plan_footprint_axis (const CrMapTraits *traits, CrItem *item, int index,
    int axis, CrTables *tables)
{
  double stretch = find_stretch (traits, item, &item->pass[index], axis);
  const double stretches[2] = { fmin (stretch, cr_most_outer_stretch (traits)),
    stretch };
  int differ = stretches[0] < stretch;
  CrFootprintAxis *plan = &item->axis[index][axis].footprint;

  /* Both axes, and luma and chroma, often have the same kernel. */
  for (int i = 0; i < 2 * index + axis; i++) {
    if (fabs (find_stretch (traits, item, &item->pass[i / 2], i % 2) -
            stretch) < 1e-6) {
      *plan = item->axis[i / 2][i % 2].footprint;
      return true;
    }
  }
  *plan = (CrFootprintAxis){ .bias = differ,
    .kernels = cr_weights_add_kernels (
        item->pass[index].filter, stretches, 1 + differ, tables) };
  return plan->kernels >= 0;
}

bool
cr_plan_footprint (const CrMapTraits *traits, CrTables *tables, CrItem *item)
{
  if (traits->map->bent)
    return plan_bent_footprint (traits, tables, item);
  return plan_axes (traits, tables, item, plan_footprint_axis);
}
