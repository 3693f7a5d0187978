/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The definition of the point and lattice mixers: a plain filter at any
 * position. The back ends' fast paths give the same bytes. */
#pragma once

#include "reference/read.h"

CR_INLINE void
cr_read_taps (CrLayout layout, CrFilter filter, const CrPass *pass,
    const CrSource *source, CrBorder border, int left, int top, CrSample *taps)
{
  const int n = CR_FILTER_TAPS (filter);
  const int width = pass->src_width, height = pass->src_height;
  int columns[CR_MAX_TAPS], rows[CR_MAX_TAPS], shifts[CR_MAX_TAPS] = { 0 };

  CR_UNROLL
  for (int i = 0; i < n; i++) {
    columns[i] = left + i;
    rows[i] = top + i;
  }
  if (left < 0 || top < 0 || left + n > width || top + n > height) {
    CR_UNROLL
    for (int i = 0; i < n; i++) {
      columns[i] = cr_border_index (border, columns[i], width);
      shifts[i] = cr_pole_shift (border, rows[i], width, height);
      rows[i] = cr_border_row (border, rows[i], height);
    }
  }

  CR_UNROLL
  for (int i = 0; i < n * n; i++) {
    const int x = columns[i % n] + shifts[i / n];

    taps[i] = cr_read (
        layout, &pass->layer, source, x < width ? x : x - width, rows[i / n]);
  }
}

CR_INLINE int
cr_pass_probes (const CrPass *pass)
{
  return (pass->spread[0] ? 2 : 1) * (pass->spread[1] ? 2 : 1);
}

/* How far probe number `probe` lies from the first, along one axis. */
CR_INLINE int64_t
cr_probe_offset (const CrPass *pass, int probe, int axis)
{
  bool second = probe & (axis && pass->spread[0] ? 2 : 1);

  return second ? pass->spread[axis] : 0;
}

/* The sum of a sample's probes, as fine values. Probes count alike, whatever
 * their alpha, as the pixels under a subsampled format's chroma always do. */
CR_INLINE void
cr_point_mix (CrLayout layout, CrFilter filter, const CrPass *pass,
    const CrSource *source, CrBorder border, int64_t x, int64_t y, int *sums)
{
  CR_UNROLL
  for (int c = 0; c < cr_layout_channels (layout); c++)
    sums[c] = 0;

  CR_NO_UNROLL
  for (int probe = 0; probe < cr_pass_probes (pass); probe++) {
    int64_t at_x = x + cr_probe_offset (pass, probe, 0),
            at_y = y + cr_probe_offset (pass, probe, 1);
    CrSample taps[CR_MAX_TAPS * CR_MAX_TAPS];
    int fine[CR_MAX_CHANNELS];

    cr_read_taps (layout, filter, pass, source, border, cr_whole (at_x),
        cr_whole (at_y), taps);
    cr_filter_fine (layout, filter, &pass->layer, taps, cr_fraction (at_x),
        cr_fraction (at_y), fine);
    CR_UNROLL
    for (int c = 0; c < cr_layout_channels (layout); c++)
      sums[c] += fine[c];
  }
}
