/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The definition of the filters' weights, and of the scale mixer's windows. The
 * host tables them, or a kernel derives those of its tile, with the same bits:
 * all is integer, but for lone float operations, which IEEE 754 fixes. */
#pragma once

#include "reference/sample.h"

/* Of the numbers that the filters' shapes are computed in. */
#define CR_SHAPE_BITS 28
#define CR_SHAPE(number) ((int64_t) ((number) * (1 << CR_SHAPE_BITS)))

/* How many samples a filter is wide, unstretched. */
CR_INLINE int
cr_filter_width (CrFilter filter)
{
  return filter == CR_FILTER_LANCZOS ? 6 : CR_FILTER_TAPS (filter);
}

CR_INLINE int
cr_shape_product (int64_t a, int b)
{
  return (int) (a * b >> CR_SHAPE_BITS);
}

/* Three lobes. With t = pi x / 3 and s = sin t / t, that is
 * s^2 (1 - 4/3 s^2 t^2), so one series is enough. */
CR_INLINE int
cr_lanczos (int x)
{
  const int series[] = { CR_SHAPE (2.5312174e-7), CR_SHAPE (-6.9758737e-6),
    CR_SHAPE (1.4842879e-4), CR_SHAPE (-2.3460810e-3), CR_SHAPE (0.026147848),
    CR_SHAPE (-0.19075182), CR_SHAPE (0.81174243), CR_SHAPE (-1.6449341),
    CR_SHAPE (1) };
  int square = cr_shape_product (x / 3, x / 3), s = series[0];

  CR_UNROLL
  for (int i = 1; i < 9; i++)
    s = cr_shape_product (s, square) + series[i];
  s = cr_shape_product (s, s);
  return cr_shape_product (s,
      (int) CR_SHAPE (1) -
          cr_shape_product (
              CR_SHAPE (13.159472535), cr_shape_product (s, square)));
}

/* Catmull-Rom, in its roots. */
CR_INLINE int
cr_cubic (int x)
{
  const int one = CR_SHAPE (1);

  return cr_shape_product (one - x,
      x < one ? one + x - 3 * cr_shape_product (x, x) / 2
              : cr_shape_product (2 * one - x, 2 * one - x) / 2);
}

/* `offset` is a tap's place less the sample's, over the stretch. */
CR_INLINE int
cr_shape_at (CrFilter filter, int offset)
{
  const int one = CR_SHAPE (1), x = offset < 0 ? -offset : offset;
  int shape;

  if (filter == CR_FILTER_BILINEAR)
    shape = CR_MAX (one - x, 0);
  else if (filter == CR_FILTER_NEAREST)
    shape = offset > -one / 2 && offset <= one / 2 ? one : 0;
  else if (filter == CR_FILTER_BICUBIC)
    shape = cr_cubic (CR_MIN (x, 2 * one));
  else
    shape = cr_lanczos (CR_MIN (x, 3 * one));
  return (shape + (one >> (CR_FIXED_BITS + 1))) >>
      (CR_SHAPE_BITS - CR_FIXED_BITS);
}

/* A run of taps, and the place among them that is wanted. */
typedef struct
{
  int first, count;
  int64_t center;
  int32_t stretch;
} CrTapRun;

/* Leads taps outside the source into a window that starts at `first`. */
typedef struct
{
  CrBorder border;
  int size, first;
} CrFold;

/* Of a window's weights, with their padding. */
CR_INLINE int
cr_weight_bytes (int count)
{
  return CR_CEIL_DIV (count, CR_WEIGHT_RUN) * CR_WEIGHT_RUN *
      (int) sizeof (int16_t);
}

/* Writes a run's weights, which sum to 1 << bits; if it `folds`, it adds them
 * to zeros. Rounding their running total makes the sum exact, and spreads the
 * error however many there are. */
CR_INLINE void
cr_run_weights (CrFilter filter, CrTapRun run, int bits, bool folds,
    CrFold fold, int16_t *weights)
{
  const int per_tap =
      (int) ((float) CR_SHAPE (1.0 * CR_FIXED_ONE) / (float) run.stretch);
  const int start =
      (int) (((int64_t) run.first * CR_FIXED_ONE - run.center) * per_tap >>
          CR_FIXED_BITS);
  int total = 0, so_far = 0, given = 0;
  float to_256ths;

  CR_NO_UNROLL
  for (int i = 0; i < run.count; i++)
    total += cr_shape_at (filter, start + i * per_tap);
  to_256ths = (float) (256 << bits) / (float) total;

  CR_NO_UNROLL
  for (int i = 0; i < run.count; i++) {
    int due, at = i;

    so_far += cr_shape_at (filter, start + i * per_tap);
    due = ((int) ((float) so_far * to_256ths) + 128) >> 8;
    if (folds)
      at = cr_border_index (fold.border, run.first + i, fold.size) - fold.first;
    weights[at] = (int16_t) ((folds ? weights[at] : 0) + due - given);
    given = due;
  }
}

/* Leaves out taps at the very ends, which would get no weight. */
CR_INLINE CrTapRun
cr_run_around (CrFilter filter, int64_t center, int32_t stretch)
{
  const int64_t reach = (int64_t) cr_filter_width (filter) * stretch / 2;
  CrTapRun run = { (int) ((center - reach) >> CR_FIXED_BITS) + 1, 1, center,
    stretch };

  if (filter == CR_FILTER_NEAREST) {
    run.first = (int) ((center + CR_FIXED_ONE / 2) >> CR_FIXED_BITS);
    run.center = (int64_t) run.first * CR_FIXED_ONE;
    run.stretch = CR_FIXED_ONE;
  } else {
    run.count = (int) ((center + reach - 1) >> CR_FIXED_BITS) + 1 - run.first;
  }
  return run;
}

/* The taps of output sample number `index`. Under CR_BORDER_COLOR, those
 * outside the source are dropped. */
CR_INLINE CrTapRun
cr_scale_run (CrFilter filter, const CrScaleAxis *axis, int index)
{
  const int64_t center =
      (axis->origin + index * axis->step + CR_FIXED_ONE / 2) >>
      (32 - CR_FIXED_BITS);
  CrTapRun run;

  if (axis->border == CR_BORDER_COLOR) {
    const int64_t held = CR_CLAMP (center, -CR_FIXED_ONE / 2,
        axis->size * CR_FIXED_ONE - CR_FIXED_ONE / 2 - 1);
    /* Samples further out are background, and one tap is as good as any. */
    const bool bare = (center < held ? held - center : center - held) >
        axis->stretch / 2 + CR_FIXED_ONE;
    int end;

    run =
        cr_run_around (bare ? CR_FILTER_NEAREST : filter, held, axis->stretch);
    end = CR_MIN (run.first + run.count, axis->size);
    run.first = CR_MAX (run.first, 0);
    run.count = end - run.first;
    return run;
  }

  run = cr_run_around (filter, center, axis->stretch);
  if (run.first + run.count > 0 && run.first < axis->size)
    return run;
  return cr_run_around (
      axis->border == CR_BORDER_CLAMP ? CR_FILTER_NEAREST : filter, center,
      axis->outer_stretch);
}

CR_INLINE bool
cr_run_is_inside (CrTapRun run, int size)
{
  return run.first >= 0 && run.first + run.count <= size;
}

/* The samples that a run reads once the border has folded it in. */
CR_INLINE CrWindow
cr_run_window (const CrScaleAxis *axis, CrTapRun run)
{
  CrWindow window = { run.first, run.count, 0, 0 };
  int last = 0;

  if (cr_run_is_inside (run, axis->size))
    return window;
  window.first = axis->size;
  CR_NO_UNROLL
  for (int i = 0; i < run.count; i++) {
    int index = cr_border_index (axis->border, run.first + i, axis->size);

    window.first = CR_MIN (window.first, index);
    last = CR_MAX (last, index);
  }
  window.count = last + 1 - window.first;
  return window;
}

/* Fills the cr_weight_bytes of that window. */
CR_INLINE void
cr_window_weights (CrFilter filter, const CrScaleAxis *axis, CrTapRun run,
    CrWindow window, int16_t *weights)
{
  const CrFold fold = { axis->border, axis->size, window.first };
  const bool folds = !cr_run_is_inside (run, axis->size);
  const int last_run = (window.count - 1) & -CR_WEIGHT_RUN;

  CR_NO_UNROLL
  for (int i = 0; folds && i < last_run; i++)
    weights[i] = 0;
  CR_UNROLL
  for (int i = 0; i < CR_WEIGHT_RUN; i++)
    weights[last_run + i] = 0;
  cr_run_weights (filter, run, CR_WEIGHT_BITS, folds, fold, weights);
}
