/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tables the weights that reference/window.h defines. */
#include "plan/parts.h"

#include <math.h>
#include <string.h>

#include "reference/window.h"

CR_INLINE bool
add_windows (CrFilter filter, const CrScaleAxis *axis, int count,
    int32_t windows, CrTables *tables)
{
  for (int i = 0; i < count; i++) {
    CrTapRun run = cr_scale_run (filter, axis, i);
    CrWindow window = cr_run_window (axis, run);

    window.weights = cr_tables_add (tables, cr_weight_bytes (window.count));
    if (window.weights < 0)
      return false;
    cr_window_weights (filter, axis, run, window,
        CR_TABLE (int16_t, tables->bytes, window.weights));
    CR_TABLE (CrWindow, tables->bytes, windows)[i] = window;
  }
  return true;
}

int32_t
cr_weights_add_windows (
    CrFilter filter, CrScaleAxis axis, int count, CrTables *tables)
{
  int32_t windows = cr_tables_add (tables, count * sizeof (CrWindow));

  if (windows < 0)
    return -1;
  /* The usual filter is so simple that the choice would be half of the work. */
  return (filter == CR_FILTER_BILINEAR
                 ? add_windows (
                       CR_FILTER_BILINEAR, &axis, count, windows, tables)
                 : add_windows (filter, &axis, count, windows, tables))
      ? windows
      : -1;
}

/* Positions need only be as exact as 1/256 of the stretched filter's step. */
static bool
add_kernel (CrFilter filter, double stretch, CrTables *tables, CrKernel *kernel)
{
  int phases;

  kernel->taps =
      (int) fmax (ceil (cr_filter_width (filter) * stretch - 2e-3), 2);
  kernel->phase_bits = CR_MAX (8 - ilogb (stretch), 0);
  kernel->run_bytes = cr_weight_bytes (kernel->taps);
  phases = 1 << kernel->phase_bits;
  kernel->weights = cr_tables_add (tables, (size_t) phases * kernel->run_bytes);
  if (kernel->weights < 0)
    return false;

  for (int i = 0; i < phases; i++) {
    CrTapRun run = { 0, kernel->taps,
      i * CR_FIXED_ONE / phases +
          (int64_t) (kernel->taps - 2) * CR_FIXED_ONE / 2,
      cr_fixed_stretch (stretch) };

    cr_run_weights (filter, run, cr_kernel_weight_bits (kernel->taps), false,
        (CrFold){ 0 },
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
