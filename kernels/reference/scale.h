/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The definition of the scale mixer. It filters down the source's columns,
 * rounds, and filters along the row that this gives. */
#pragma once

#include "reference/read.h"
#include "reference/weigh.h"

/* The fraction bits of that row. Bytes then fit 16 signed bits, overshoot and
 * all, and anything else stays within 32 in the second sum. */
CR_INLINE int
cr_scale_fraction_bits (const CrLayer *layer)
{
  int depth = cr_depth_of (layer->max[0]);

  return depth == 8 ? 6 : 16 - depth;
}

CR_INLINE int
cr_scale_round_column (int sum, int fraction_bits)
{
  int drop = CR_WEIGHT_BITS - fraction_bits;

  return (sum + (1 << (drop - 1))) >> drop;
}

CR_INLINE int
cr_scale_fine (int sum, int fraction_bits)
{
  return sum >> (CR_WEIGHT_BITS + fraction_bits - CR_FINE_BITS);
}

/* The window of sample (x, y) of a grid, along one axis of the source. */
CR_INLINE const CrWindow *
cr_scale_window (
    const CrItem *item, const uint8_t *tables, int pass, int axis, int x, int y)
{
  return CR_TABLE (
             const CrWindow, tables, item->axis[pass][axis].scale.windows) +
      (axis == item->transposed ? x : y);
}

/* Both passes for one sample, over every `step`th column of taps from `start`
 * on. Premultiplied values get no fraction bits. */
CR_INLINE void
cr_scale_sums (CrLayout layout, const CrLayer *layer, const CrSource *source,
    const uint8_t *tables, const CrWindow *across, const CrWindow *down,
    int start, int step, bool premultiply, int *sums)
{
  const int16_t *wx = CR_TABLE (const int16_t, tables, across->weights),
                *wy = CR_TABLE (const int16_t, tables, down->weights);
  const int n = cr_layout_channels (layout),
            bits = premultiply ? 0 : cr_scale_fraction_bits (layer);

  for (int c = 0; c < n; c++)
    sums[c] = 0;
  CR_NO_UNROLL
  for (int i = start; i < across->count; i += step) {
    int column[CR_MAX_CHANNELS] = { 0 };

    for (int j = 0; j < down->count; j++) {
      CrSample tap =
          cr_read (layout, layer, source, across->first + i, down->first + j);

      CR_UNROLL
      for (int c = 0; c < n; c++)
        column[c] += wy[j] *
            (premultiply ? cr_premultiplied (layout, layer, tap, c)
                         : (int) cr_channel (layout, layer, tap, c));
    }
    CR_UNROLL
    for (int c = 0; c < n; c++)
      sums[c] += wx[i] * cr_scale_round_column (column[c], bits);
  }
}

CR_INLINE void
cr_scale_mix (CrLayout layout, const CrLayer *layer, const CrSource *source,
    const uint8_t *tables, const CrWindow *across, const CrWindow *down,
    int *fine)
{
  cr_scale_sums (
      layout, layer, source, tables, across, down, 0, 1, false, fine);
  for (int c = 0; c < cr_layout_channels (layout); c++)
    fine[c] = cr_scale_fine (fine[c], cr_scale_fraction_bits (layer));

  if (cr_needs_weighing (layout, layer, fine)) {
    int weighted[CR_MAX_CHANNELS];

    cr_scale_sums (
        layout, layer, source, tables, across, down, 0, 1, true, weighted);
    cr_unpremultiply (layout, layer, weighted, fine);
  }
  for (int c = 0; c < cr_layout_channels (layout); c++)
    fine[c] = cr_clamp_fine (layout, layer, c, fine[c]);
}
