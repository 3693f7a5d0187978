/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Resamples straight from a source plane, at any position. This is the
 * definition of a warp; the back ends' fast paths give the same bytes. */
#pragma once

#include "sample.h"

CR_INLINE CrSample
cr_load (const uint8_t *address, int bytes)
{
  CrSample sample = 0;

#ifdef __CUDA_ARCH__
  /* A misaligned load is a fault on the GPU. */
  if (bytes == 2 && (uintptr_t) address % 2 == 0)
    return __ldca ((const uint16_t *) address);
  if (bytes == 4 && (uintptr_t) address % 4 == 0)
    return __ldca ((const uint32_t *) address);
  CR_UNROLL
  for (int i = 0; i < bytes; i++)
    sample |= (CrSample) __ldca (address + i) << 8 * i;
#else
  __builtin_memcpy (&sample, address, bytes);
#endif
  return sample;
}

/* The mean alpha of the pixels that a sample serves. */
CR_INLINE uint32_t
cr_planar_alpha (const CrPlane *alpha, const CrLayer *layer, int x, int y)
{
  int left = x << layer->sub_x, top = y << layer->sub_y;
  int right = CR_MIN (left + layer->sub_x, alpha->row_bytes - 1);
  const uint8_t *upper = cr_row (alpha, top);
  const uint8_t *lower =
      cr_row (alpha, CR_MIN (top + layer->sub_y, alpha->rows - 1));

  if (!layer->sub_x)
    return upper[left];
  return (upper[left] + upper[right] + lower[left] + lower[right] + 2u) / 4;
}

CR_INLINE CrSample
cr_fetch_probe (CrLayout layout, CrFilter filter, const CrImage *src,
    const CrWarpLayer *layer, CrBorder border, int64_t x, int64_t y)
{
  const int n = CR_FILTER_TAPS (filter), bytes = cr_layout_bytes (layout);
  int left = cr_whole (x), top = cr_whole (y);
  int columns[CR_MAX_TAPS], rows[CR_MAX_TAPS];
  CrSample taps[CR_MAX_TAPS * CR_MAX_TAPS];

  CR_UNROLL
  for (int i = 0; i < n; i++) {
    columns[i] = left + i;
    rows[i] = top + i;
  }
  if (left < 0 || top < 0 || left + n > layer->src_width ||
      top + n > layer->src_height) {
    CR_UNROLL
    for (int i = 0; i < n; i++) {
      columns[i] = cr_border_index (border, columns[i], layer->src_width);
      rows[i] = cr_border_index (border, rows[i], layer->src_height);
    }
  }

  CR_UNROLL
  for (int i = 0; i < n * n; i++) {
    const uint8_t *row = cr_row (&src->plane[layer->layer.plane], rows[i / n]);

    taps[i] =
        cr_load (row + (layer->src_offset + columns[i % n] * bytes), bytes);
    if (layout == CR_LAYOUT_BYTE_AND_ALPHA)
      taps[i] |= cr_planar_alpha (&src->plane[CR_ALPHA_PLANE], &layer->layer,
                     columns[i % n], rows[i / n])
          << 8;
  }
  return cr_filter (
      layout, filter, &layer->layer, taps, cr_fraction (x), cr_fraction (y));
}

/* One output sample, from its position in the source. */
CR_INLINE CrSample
cr_fetch (CrLayout layout, CrFilter filter, const CrImage *src,
    const CrWarpLayer *layer, CrBorder border, int64_t x, int64_t y)
{
  CrMean mean = { { 0 }, { { 0 }, 0 } };

  if (filter != CR_FILTER_BILINEAR || cr_warp_layer_probes (layer) == 1)
    return cr_fetch_probe (layout, filter, src, layer, border, x, y);

  for (int j = 0; j < layer->probes_down; j++) {
    int64_t probe_x = x + cr_linear_at (&layer->probe_x, 0, j);
    int64_t probe_y = y + cr_linear_at (&layer->probe_y, 0, j);

    CR_NO_UNROLL
    for (int i = 0; i < layer->probes_across; i++) {
      cr_mean_add (layout, &layer->layer, &mean,
          cr_fetch_probe (
              layout, filter, src, layer, border, probe_x, probe_y));
      probe_x += layer->probe_x.per_x;
      probe_y += layer->probe_y.per_x;
    }
  }
  return cr_mean_result (
      layout, &layer->layer, &mean, cr_warp_layer_probes (layer));
}
