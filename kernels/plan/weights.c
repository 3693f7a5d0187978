/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The filters' shapes, and the tables of weights that are made from them. */
#include "parts.h"

#include <math.h>
#include <string.h>

#include "../mix/sample.h"

#define PI 3.14159265358979323846

/* Taps this near the end of a filter would get no weight. */
#define SLIVER 1e-7

static double
radius_of (CrFilter filter)
{
  static const double radii[] = { [CR_FILTER_NEAREST] = 0.5,
    [CR_FILTER_BILINEAR] = 1,
    [CR_FILTER_BICUBIC] = 2,
    [CR_FILTER_LANCZOS] = 3 };

  return radii[filter];
}

/* Three lobes, for 0 <= x < 3. One series gives both sines, since sin 3t is
 * 3 sin t - 4 sin^3 t. It is several times quicker than libm's, which counts in
 * a zoom, and the same on every processor. */
static double
lanczos (double x)
{
  double t = PI / 3 * (x < 1.5 ? x : 3 - x), square = t * t, sine = 1;

  if (x < SLIVER)
    return 1;
  CR_UNROLL
  for (int n = 10; n > 0; n -= 2)
    sine = 1 - sine * square * (1.0 / (n * (n + 1)));
  sine *= t;
  return 3 / (PI * PI) * sine * sine * (3 - 4 * sine * sine) / (x * x);
}

/* `offset` is a tap's place less the sample's, over the stretch. */
CR_INLINE double
shape_at (CrFilter filter, double offset)
{
  double x = fabs (offset);

  switch (filter) {
    case CR_FILTER_NEAREST:
      return offset > -0.5 && offset <= 0.5;
    case CR_FILTER_BILINEAR:
      return x < 1 ? 1 - x : 0;
    case CR_FILTER_BICUBIC:
      return x < 1 ? (1.5 * x - 2.5) * x * x + 1
          : x < 2  ? ((2.5 - 0.5 * x) * x - 4) * x + 2
                   : 0;
    default:
      return x < 3 ? lanczos (x) : 0;
  }
}

/* A run of taps, and the place among them that is wanted. */
typedef struct
{
  int first, count;
  double center, stretch;
} Run;

/* Leads taps outside the source into a window that starts at `first`. */
typedef struct
{
  CrBorder border;
  int size, first;
} Fold;

/* Adds the run's weights to zeroed `weights`. Rounding their running total
 * makes the sum exact, and spreads the error however many there are. */
static void
add_weights (
    CrFilter filter, Run run, int bits, const Fold *fold, int16_t *weights)
{
  double per_tap = 1 / run.stretch, start = run.first - run.center, total = 0,
         so_far = 0;
  int given = 0;

  for (int i = 0; i < run.count; i++)
    total += shape_at (filter, (start + i) * per_tap);
  total = (1 << bits) / total;

  for (int i = 0; i < run.count; i++) {
    int at = fold ? cr_border_index (fold->border, run.first + i, fold->size) -
            fold->first
                  : i;
    int due;

    so_far += shape_at (filter, (start + i) * per_tap);
    /* The offset keeps the conversion from rounding towards zero. */
    due = (int) (so_far * total + 65536.5) - 65536;
    weights[at] = (int16_t) (weights[at] + due - given);
    given = due;
  }
}

static int
run_bytes (int count)
{
  return CR_CEIL_DIV (count, CR_WEIGHT_RUN) * CR_WEIGHT_RUN *
      (int) sizeof (int16_t);
}

static Run
run_around (CrFilter filter, double center, double stretch)
{
  double reach = radius_of (filter) * stretch - SLIVER;
  Run run = { (int) ceil (center - reach), 0, center, stretch };

  if (filter == CR_FILTER_NEAREST)
    return (Run){ (int) floor (center + 0.5), 1, floor (center + 0.5), 1 };
  run.count = (int) floor (center + reach) + 1 - run.first;
  return run;
}

static Run
find_run (const CrFilterShape *shape, double center)
{
  Run run;

  if (shape->border == CR_BORDER_COLOR) {
    /* Samples further out are background, and one tap is as good as any. */
    double beyond = shape->stretch / 2 + 1.5;
    bool bare = center < -beyond || center > shape->size - 1 + beyond;
    int end;

    run = run_around (bare ? CR_FILTER_NEAREST : shape->filter,
        CR_CLAMP (center, -0.5, shape->size - 0.5 - SLIVER), shape->stretch);
    end = CR_MIN (run.first + run.count, shape->size);
    run.first = CR_MAX (run.first, 0);
    run.count = end - run.first;
    return run;
  }

  run = run_around (shape->filter, center, shape->stretch);
  if (run.first + run.count > 0 && run.first < shape->size)
    return run;
  if (shape->border == CR_BORDER_CLAMP)
    return run_around (CR_FILTER_NEAREST, center, 1);
  return run_around (shape->filter, center, fmax (shape->outer_stretch, 1));
}

static bool
is_inside (const CrFilterShape *shape, Run run)
{
  return run.first >= 0 && run.first + run.count <= shape->size;
}

/* The samples that a run reads once the border has folded it in. */
static CrWindow
find_window (const CrFilterShape *shape, Run run)
{
  int low = shape->size, high = 0;

  if (is_inside (shape, run))
    return (CrWindow){ .first = run.first, .count = run.count };
  for (int i = 0; i < run.count; i++) {
    int index = cr_border_index (shape->border, run.first + i, shape->size);

    low = CR_MIN (low, index);
    high = CR_MAX (high, index);
  }
  return (CrWindow){ .first = low, .count = high + 1 - low };
}

/* Sets all that the axis says about its windows. */
static void
measure_windows (const CrWindow *windows, int count, CrScaleAxis *axis)
{
  int low[CR_N_SPANS] = { 0 }, high[CR_N_SPANS] = { 0 };
  bool rises = true, falls = true;

  for (int i = 0; i < count; i++) {
    int first = windows[i].first, end = first + windows[i].count;

    if (i > 0) {
      int first_moves = first - windows[i - 1].first,
          end_moves = first_moves + windows[i].count - windows[i - 1].count;

      rises &= first_moves >= 0 && end_moves >= 0;
      falls &= first_moves <= 0 && end_moves <= 0;
    }
    /* Each level hands its run up once that is complete. */
    for (int level = 0; level < CR_N_SPANS; level++) {
      bool is_second = level > 0 && (i >> (level - 1) & 1);

      low[level] = first = is_second ? CR_MIN (low[level], first) : first;
      high[level] = end = is_second ? CR_MAX (high[level], end) : end;
      axis->span[level] = CR_MAX (axis->span[level], end - first);
      if (level > 0 && !is_second && i < count - 1)
        break;
    }
  }
  axis->longest = axis->span[0];
  axis->ordered = rises || falls;
}

bool
cr_weights_add_windows (const CrFilterShape *shape, double origin, double step,
    int count, CrTables *tables, CrScaleAxis *axis)
{
  *axis = (CrScaleAxis){ .windows = cr_tables_add (
                             tables, count * sizeof (CrWindow)) };
  if (axis->windows < 0)
    return false;

  for (int i = 0; i < count; i++) {
    Run run = find_run (shape, CR_CLAMP (origin + i * step, -1e9, 1e9));
    CrWindow window = find_window (shape, run);
    Fold fold = { shape->border, shape->size, window.first };
    int16_t *weights;

    window.weights = cr_tables_add (tables, run_bytes (window.count));
    if (window.weights < 0)
      return false;
    weights =
        memset (tables->bytes + window.weights, 0, run_bytes (window.count));
    add_weights (shape->filter, run, CR_WEIGHT_BITS,
        is_inside (shape, run) ? NULL : &fold, weights);
    CR_TABLE (CrWindow, tables->bytes, axis->windows)[i] = window;
  }
  measure_windows (
      CR_TABLE (const CrWindow, tables->bytes, axis->windows), count, axis);
  return true;
}

/* Positions need only be as exact as 1/256 of the stretched filter's step. */
static bool
add_kernel (CrFilter filter, double stretch, CrTables *tables, CrKernel *kernel)
{
  int phases;

  kernel->taps = (int) fmax (ceil (2 * radius_of (filter) * stretch - 2e-3), 2);
  kernel->phase_bits = CR_MAX (8 - ilogb (stretch), 0);
  kernel->run_bytes = run_bytes (kernel->taps);
  phases = 1 << kernel->phase_bits;
  kernel->weights = cr_tables_add (tables, (size_t) phases * kernel->run_bytes);
  if (kernel->weights < 0)
    return false;

  for (int i = 0; i < phases; i++) {
    Run run = { 0, kernel->taps, (double) i / phases + kernel->taps / 2.0 - 1,
      stretch };

    add_weights (filter, run, cr_kernel_weight_bits (kernel->taps), NULL,
        memset (tables->bytes + kernel->weights + i * kernel->run_bytes, 0,
            kernel->run_bytes));
  }
  return true;
}

int32_t
cr_weights_add_kernels (
    CrFilter filter, const double *stretches, int count, CrTables *tables)
{
  int32_t kernels = cr_tables_add (tables, count * sizeof (CrKernel));

  for (int i = 0; kernels >= 0 && i < count; i++) {
    CrKernel kernel;

    if (!add_kernel (filter, stretches[i], tables, &kernel))
      return -1;
    CR_TABLE (CrKernel, tables->bytes, kernels)[i] = kernel;
  }
  return kernels;
}
