/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads one sample of any layout, straight from the source. */
#pragma once

#include "reference/sample.h"

/* What one pass reads. */
typedef struct
{
  CrPlane plane, alpha;
} CrSource;

CR_INLINE CrSource
cr_pass_source (const CrPass *pass, const CrImage *image)
{
  CrSource source;

  source.plane = source.alpha =
      cr_plane_part (&image->plane[pass->layer.plane], &pass->part);
  if (pass->layer.layout == CR_LAYOUT_BYTE_AND_ALPHA)
    source.alpha =
        cr_plane_part (&image->plane[CR_ALPHA_PLANE], &pass->alpha_part);
  return source;
}

CR_INLINE CrSample
cr_load (const uint8_t *address, int bytes)
{
  CrSample sample = 0;

#ifdef __CUDA_ARCH__
  /* A misaligned load is a fault on the GPU. */
  if (bytes == 2 && (uint32_t) (uintptr_t) address % 2 == 0)
    return __ldca ((const uint16_t *) address);
  if (bytes == 4 && (uint32_t) (uintptr_t) address % 4 == 0)
    return __ldca ((const uint32_t *) address);
  CR_UNROLL
  for (int i = 0; i < bytes; i++)
    sample |= (CrSample) __ldca (address + i) << 8 * i;
#else
  __builtin_memcpy (&sample, address, bytes);
#endif
  return sample;
}

/* Columns that the border takes from one run of the source. `step` is 1 or -1,
 * or 0 where one column repeats. */
typedef struct
{
  int first, count, step;
} CrBorderRun;

/* The run from column `x` on, of at most `most` columns. */
CR_INLINE CrBorderRun
cr_border_run (CrBorder border, int x, int most, int size)
{
  CrBorderRun run = { cr_border_index (border, x, size), 1, 1 };

  if (x < 0 || x >= size) {
    if (border <= CR_BORDER_CLAMP) {
      run.count = x < 0 ? CR_MIN (-x, most) : most;
      run.step = 0;
      return run;
    }
    run.step = cr_border_index (border, x + 1, size) - run.first;
  }
  if (run.step == 1 || run.step == -1)
    run.count = CR_MIN (run.step > 0 ? size - run.first : run.first + 1, most);
  else
    run.step = 0;
  return run;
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

/* The sample must lie within the source. */
CR_INLINE CrSample
cr_read (
    CrLayout layout, const CrLayer *layer, const CrSource *source, int x, int y)
{
  const int bytes = cr_layout_bytes (layout);
  CrSample sample = cr_load (cr_row (&source->plane, y) + x * bytes, bytes);

  if (layout == CR_LAYOUT_BYTE_AND_ALPHA)
    sample |= cr_planar_alpha (&source->alpha, layer, x, y) << 8;
  return sample;
}
