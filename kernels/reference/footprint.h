/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The definition of the footprint mixer: a tabled filter, stretched along each
 * axis of the source, at any position. The sum is exact, in any order. */
#pragma once

#include "reference/read.h"
#include "reference/weigh.h"

/* The fraction bits that a sum of cr_premultiplied values keeps. */
#define CR_WEIGHTED_BITS 14

/* One sample's taps along one axis. They may leave the source. */
typedef struct
{
  int first, count;
  const int16_t *weights;
} CrTaps;

CR_INLINE int
cr_kernel_number (const CrFootprintAxis *axis, int stretch)
{
  return CR_MAX (CR_MIN (stretch, axis->most) + axis->bias, 0);
}

CR_INLINE CrKernel
cr_kernel (const CrFootprintAxis *axis, const uint8_t *tables, int number)
{
  return CR_TABLE (const CrKernel, tables, axis->kernels)[number];
}

/* Added to a position, this gives its first tap, and the nearest phase in the
 * top bits of the fraction. */
CR_INLINE int64_t
cr_kernel_offset (const CrKernel *kernel)
{
  return (0x80000000u >> kernel->phase_bits) +
      (2 - kernel->taps) * (CR_ONE / 2);
}

CR_INLINE CrTaps
cr_kernel_taps (const CrKernel *kernel, const uint8_t *tables, int64_t position)
{
  int64_t first = position + cr_kernel_offset (kernel);
  int phase = cr_fraction (first) >> (8 - kernel->phase_bits);
  CrTaps taps = { cr_whole (first), kernel->taps,
    CR_TABLE (
        const int16_t, tables, kernel->weights + phase * kernel->run_bytes) };

  return taps;
}

/* The fraction bits of a sum over so many taps. */
CR_INLINE int
cr_footprint_bits (int columns, int rows)
{
  return cr_kernel_weight_bits (columns) + cr_kernel_weight_bits (rows);
}

/* `stretch` is that of the sample's patch, or two zeros. */
CR_INLINE void
cr_footprint_taps (const CrPass *pass, const CrAxis *axes,
    const uint8_t *tables, const uint8_t *stretch, int64_t x, int64_t y,
    CrTaps *taps)
{
  bool outside = false;

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    const CrFootprintAxis *axis = &axes[i].footprint;
    CrKernel kernel =
        cr_kernel (axis, tables, cr_kernel_number (axis, stretch[i]));

    taps[i] = cr_kernel_taps (&kernel, tables, i ? y : x);
    outside |= taps[i].first + taps[i].count <= 0 ||
        taps[i].first >= (i ? pass->src_height : pass->src_width);
  }
  if (!outside)
    return;

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    const CrFootprintAxis *axis = &axes[i].footprint;
    CrKernel kernel = cr_kernel (axis, tables,
        CR_MIN (cr_kernel_number (axis, stretch[i]), axis->outer));

    taps[i] = cr_kernel_taps (&kernel, tables, i ? y : x);
  }
}

CR_INLINE void
cr_add_tap (CrLayout layout, const CrLayer *layer, CrSample tap, int weight,
    bool premultiply, int *sums)
{
  CR_UNROLL
  for (int c = 0; c < cr_layout_channels (layout); c++)
    sums[c] += weight *
        (premultiply ? cr_premultiplied (layout, layer, tap, c)
                     : (int) cr_channel (layout, layer, tap, c));
}

/* Adds every `step`th column of taps, from `start` on, to `sums`. */
CR_INLINE void
cr_footprint_add (CrLayout layout, const CrPass *pass, const CrSource *source,
    CrBorder border, const CrTaps *taps, int start, int step, bool premultiply,
    int64_t *sums)
{
  const CrLayer layer = pass->layer;
  const int width = pass->src_width, height = pass->src_height,
            top = taps[1].first, rows = taps[1].count;
  /* Those of the taps' rows that lie within the source. */
  const int first = CR_CLAMP (-top, 0, rows),
            end = CR_CLAMP (height - top, first, rows);

  CR_NO_UNROLL
  for (int i = start; i < taps[0].count; i += step) {
    const int x = cr_border_index (border, taps[0].first + i, width);
    int column[CR_MAX_CHANNELS] = { 0 };

    CR_UNROLL_BY (4)
    for (int j = first; j < end; j++)
      cr_add_tap (layout, &layer, cr_read (layout, &layer, source, x, top + j),
          taps[1].weights[j], premultiply, column);
    CR_NO_UNROLL
    for (int n = 0; n < rows - (end - first); n++) {
      const int j = n < first ? n : n + end - first,
                turned = x + cr_pole_shift (border, top + j, width, height);

      cr_add_tap (layout, &layer,
          cr_read (layout, &layer, source,
              turned < width ? turned : turned - width,
              cr_border_row (border, top + j, height)),
          taps[1].weights[j], premultiply, column);
    }
    CR_UNROLL
    for (int c = 0; c < cr_layout_channels (layout); c++)
      sums[c] += (int64_t) taps[0].weights[i] * column[c];
  }
}

CR_INLINE void
cr_footprint_mix (CrLayout layout, const CrPass *pass, const CrSource *source,
    CrBorder border, const CrTaps *taps, int *fine)
{
  const int n = cr_layout_channels (layout),
            bits = cr_footprint_bits (taps[0].count, taps[1].count);
  int64_t sums[CR_MAX_CHANNELS] = { 0 };

  cr_footprint_add (layout, pass, source, border, taps, 0, 1, false, sums);
  CR_UNROLL
  for (int c = 0; c < n; c++)
    fine[c] = (int) (sums[c] >> (bits - CR_FINE_BITS));

  if (cr_needs_weighing (layout, &pass->layer, fine)) {
    int64_t again[CR_MAX_CHANNELS] = { 0 };
    int weighted[CR_MAX_CHANNELS];

    cr_footprint_add (layout, pass, source, border, taps, 0, 1, true, again);
    CR_UNROLL
    for (int c = 0; c < n; c++)
      weighted[c] = (int) (again[c] >> (bits - CR_WEIGHTED_BITS));
    cr_unpremultiply (layout, &pass->layer, weighted, fine);
  }
  CR_UNROLL
  for (int c = 0; c < n; c++)
    fine[c] = cr_clamp_fine (layout, &pass->layer, c, fine[c]);
}
