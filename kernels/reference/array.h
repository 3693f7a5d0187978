/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The definition of an array's pixels, in one fixed order of operations. With
 * nearest and plain bilinear, integers get the bytes that video does.
 *
 * Callers pass the input's `type` as a constant, which specialises the code. */
#pragma once

#include "reference/edges.h"
#include "reference/values.h"
#include "reference/window.h"

/* So many columns of taps share each row's weight. It changes no result. */
#define CR_ARRAY_COLUMNS 4

/* One item, and where its bytes lie. */
typedef struct
{
  const CrArray *array;
  const CrArrayItem *item;
  const uint8_t *tables;
  const CrImage *src, *dst;
  int64_t from, to; /* from each channel's plane to the window, and the item */
} CrArrayPicture;

CR_INLINE CrArrayPicture
cr_array_picture (const CrArray *array, const CrArrayItem *item,
    const uint8_t *tables, const CrImage *src, const CrImage *dst, int index)
{
  const CrArrayPicture picture = { array, item, tables, src, dst,
    index * array->from.item_stride +
        (int64_t) item->axis[0].start * array->from.pixel_stride +
        (int64_t) item->axis[1].start * src->plane[0].stride,
    index * array->to.item_stride };

  return picture;
}

#ifndef __cplusplus
CR_INLINE CrArrayPicture
cr_job_array_picture (const CrJob *job, int index)
{
  const uint8_t *tables = job->tables->bytes;

  return cr_array_picture (&job->array,
      job->array.items_differ ? CR_TABLE (const CrArrayItem, tables, 0) + index
                              : &job->array.common,
      tables, &job->src, &job->dst, index);
}
#endif

/* These two are offsets from each channel's plane. */
CR_INLINE int64_t
cr_array_source (const CrArrayPicture *picture, int x, int y)
{
  return cr_wide_product (x, picture->array->from.pixel_stride,
      cr_wide_product (y, picture->src->plane[0].stride, picture->from));
}

CR_INLINE int64_t
cr_array_target (const CrArrayPicture *picture, int x, int y)
{
  return cr_wide_product (x, picture->array->to.pixel_stride,
      cr_wide_product (y, picture->dst->plane[0].stride, picture->to));
}

/* Like cr_array_source, for a tap that the border may stand in for. */
CR_INLINE int64_t
cr_array_tap (const CrArrayPicture *picture, int x, int y)
{
  const CrArrayItem *item = picture->item;
  const int width = item->axis[0].size, height = item->axis[1].size;

  x += cr_pole_shift (item->border, y, width, height);
  return cr_array_source (picture, cr_border_index (item->border, x, width),
      cr_border_row (item->border, y, height));
}

CR_INLINE CrPlace
cr_array_place (const CrArrayPicture *picture, int x, int y)
{
  const CrArrayAxis *axis = picture->item->axis;
  CrGrid pixels = CR_ZEROS;
  CrPass pass = CR_ZEROS;

  pixels.site_x = pixels.site_y = 1;
  pass.x = axis[0].position;
  pass.y = axis[1].position;
  return cr_place (&picture->item->mesh, picture->tables, &pixels, &pass, x, y);
}

CR_INLINE const CrPatch *
cr_array_patch (const CrArrayPicture *picture, int x, int y)
{
  const CrGrid pixels = CR_ZEROS;

  return cr_patch_of (&picture->item->mesh, picture->tables, &pixels, x, y);
}

/* Under an affine map: how much of a pixel lies within a pair of edges, in
 * 32.32, and not yet clamped. */
CR_INLINE int64_t
cr_array_within (CrType type, const CrArrayAxis *axis, int64_t offset)
{
  if (!cr_type_is_float (type))
    offset &= -((int64_t) 1 << CR_FRACTION_SHIFT);
  return axis->edge_reach - (offset < 0 ? -offset : offset);
}

/* Under an affine map, given the pixel's offsets from the two pairs of edges.
 */
CR_INLINE float
cr_array_affine_coverage (
    CrType type, const CrArrayItem *item, int64_t first, int64_t second)
{
  float share[2], coverage;

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    const int64_t within =
        cr_array_within (type, &item->axis[i], i ? second : first);

    share[i] =
        cr_saturate ((float) cr_whole (within) + cr_float_fraction (within));
  }
  coverage = cr_times (share[0], share[1]);
  if (!cr_type_is_float (type))
    coverage =
        cr_times (1.0f / CR_WHOLE, floorf (fmaf (coverage, CR_WHOLE, 0.5f)));
  return item->filter == CR_FILTER_NEAREST ? (float) (coverage >= 0.5f)
                                           : coverage;
}

CR_INLINE float
cr_array_coverage (CrType type, const CrArrayPicture *picture, int x, int y)
{
  const CrArrayItem *item = picture->item;
  CrGrid pixels = CR_ZEROS;

  if (!item->mesh.shift)
    return cr_array_affine_coverage (type, item,
        cr_linear_at (&item->axis[0].edge_offset, x, y),
        cr_linear_at (&item->axis[1].edge_offset, x, y));
  pixels.hard_edges = item->filter == CR_FILTER_NEAREST;
  return cr_times (1.0f / CR_WHOLE,
      (float) cr_mesh_coverage (&item->mesh, picture->tables, &pixels, x, y));
}

/* Whether a pixel's filter is nearest or has 2x2 taps. */
CR_INLINE bool
cr_array_is_plain (const CrArrayPicture *picture, int x, int y)
{
  const CrArrayItem *item = picture->item;
  const CrPatch *patch;

  if (!item->is_plain || !(item->axis[0].most_steps | item->axis[1].most_steps))
    return item->is_plain;
  patch = cr_array_patch (picture, x, y);
  return !(patch->stretch[0] | patch->stretch[1]);
}

/* The taps go row by row, and `x` and `y` are the fractions of the place. */
CR_INLINE uint32_t
cr_array_bilinear (CrType type, const uint32_t *taps, uint32_t x, uint32_t y)
{
  const float across = cr_float_fraction (x);

  if (!cr_type_is_float (type))
    return CR_ROUND_FINE (CR_BILINEAR (
        taps[0], taps[1], taps[2], taps[3], cr_fraction (x), cr_fraction (y)));
  return cr_bits_in_type (type,
      cr_blend (cr_blend (cr_value_of (type, taps[0]),
                    cr_value_of (type, taps[1]), across),
          cr_blend (
              cr_value_of (type, taps[2]), cr_value_of (type, taps[3]), across),
          cr_float_fraction (y)));
}

/* A filter's taps along one axis. */
typedef struct
{
  int first, count;
  float start; /* the first tap's place less the pixel's */
  float inverse; /* of the stretch */
} CrArrayTaps;

CR_INLINE CrArrayTaps
cr_array_taps (
    CrFilter filter, const CrArrayAxis *axis, int64_t position, float stretch)
{
  const float reach = cr_times ((float) cr_filter_width (filter) / 2, stretch);
  CrArrayTaps taps;
  float fraction;
  int whole, end;

  if (axis->drops)
    position =
        CR_CLAMP (position, -CR_ONE / 2, axis->size * CR_ONE - CR_ONE / 2);
  whole = cr_whole (position);
  fraction = cr_float_fraction (position);
  taps.first = whole + (int) floorf (fraction - reach) + 1;
  end = whole + (int) ceilf (fraction + reach);
  if (axis->drops) {
    taps.first = CR_MAX (taps.first, 0);
    end = CR_MIN (end, axis->size);
  }
  taps.count = end - taps.first;
  taps.start = (float) (taps.first - whole) - fraction;
  taps.inverse = 1 / stretch;
  return taps;
}

/* A run's weights sum to about 1, so that no sum overflows. */
CR_INLINE float
cr_array_weight (CrFilter filter, const CrArrayTaps *taps, int index)
{
  return cr_times (taps->inverse,
      cr_float_shape (filter,
          cr_times (fabsf (taps->start + (float) index), taps->inverse)));
}

/* 2 ^ (steps / CR_STRETCH_STEPS), which no two libraries round alike. */
CR_INLINE float
cr_stretch_of_steps (int steps)
{
  const float roots[] = { 1.0442738f, 1.0905077f, 1.1892071f, 1.4142135f };
  float stretch = (float) (1 << steps / CR_STRETCH_STEPS);

  CR_UNROLL
  for (int i = 0; i < 4; i++)
    stretch = cr_times (stretch, steps >> i & 1 ? roots[i] : 1);
  return stretch;
}

CR_INLINE void
cr_array_footprint (
    const CrArrayPicture *picture, int x, int y, CrArrayTaps *taps)
{
  const CrArrayItem *item = picture->item;
  const CrPlace place = cr_array_place (picture, x, y);
  bool outside = false;
  float stretch[2];

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    const CrArrayAxis *axis = &item->axis[i];

    stretch[i] = axis->most_steps
        ? cr_stretch_of_steps (CR_MIN (
              cr_array_patch (picture, x, y)->stretch[i], axis->most_steps))
        : axis->stretch;
    taps[i] =
        cr_array_taps (item->filter, axis, i ? place.y : place.x, stretch[i]);
    outside |=
        taps[i].first + taps[i].count <= 0 || taps[i].first >= axis->size;
  }

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    if (outside && stretch[i] > item->axis[i].outer_stretch)
      taps[i] = cr_array_taps (item->filter, &item->axis[i],
          i ? place.y : place.x, item->axis[i].outer_stretch);
  }
}

/* Sums down some columns of taps, from number `left` on, for each channel.
 * Returns the sum of the rows' weights. `inside` says that no tap needs the
 * border. */
CR_INLINE float
cr_array_sum_columns (CrType type, const CrArrayPicture *picture,
    const CrArrayTaps *taps, bool inside, int left,
    float (*sums)[CR_ARRAY_COLUMNS])
{
  float total = 0;

  CR_NO_UNROLL
  for (int j = 0; j < taps[1].count; j++) {
    const float weight = cr_array_weight (picture->item->filter, &taps[1], j);
    int64_t at[CR_ARRAY_COLUMNS];

    total += weight;
    CR_UNROLL
    for (int i = 0; i < CR_ARRAY_COLUMNS; i++) {
      const int x = taps[0].first + CR_MIN (left + i, taps[0].count - 1),
                y = taps[1].first + j;

      at[i] = inside ? cr_array_source (picture, x, y)
                     : cr_array_tap (picture, x, y);
    }
    CR_UNROLL
    for (int c = 0; c < CR_MAX_CHANNELS; c++) {
      if (c >= picture->array->channels)
        break;
      CR_UNROLL
      for (int i = 0; i < CR_ARRAY_COLUMNS; i++)
        sums[c][i] = fmaf (weight,
            cr_value_of (
                type, cr_load_bits (type, picture->src->plane[c].data + at[i])),
            sums[c][i]);
    }
  }
  return total;
}

/* Down each column of taps, and then across their sums. */
CR_INLINE void
cr_array_convolve (CrType type, const CrArrayPicture *picture,
    const CrArrayTaps *taps, uint32_t *bits)
{
  const CrArrayItem *item = picture->item;
  float sums[CR_MAX_CHANNELS] = { 0 }, across = 0, down = 0;
  bool inside = true;

  CR_UNROLL
  for (int i = 0; i < 2; i++)
    inside &= taps[i].first >= 0 &&
        taps[i].first + taps[i].count <= item->axis[i].size;

  CR_NO_UNROLL
  for (int left = 0; left < taps[0].count; left += CR_ARRAY_COLUMNS) {
    float columns[CR_MAX_CHANNELS][CR_ARRAY_COLUMNS] = { { 0 } };

    down = inside
        ? cr_array_sum_columns (type, picture, taps, true, left, columns)
        : cr_array_sum_columns (type, picture, taps, false, left, columns);
    CR_UNROLL
    for (int i = 0; i < CR_ARRAY_COLUMNS; i++) {
      const float weight = cr_array_weight (item->filter, &taps[0], left + i);

      if (left + i >= taps[0].count)
        break;
      across += weight;
      CR_UNROLL
      for (int c = 0; c < CR_MAX_CHANNELS; c++)
        sums[c] = fmaf (weight, columns[c][i], sums[c]);
    }
  }
  CR_UNROLL
  for (int c = 0; c < CR_MAX_CHANNELS; c++) {
    if (c < picture->array->channels)
      bits[c] = cr_bits_in_type (type, sums[c] / cr_times (across, down));
  }
}

CR_INLINE void
cr_array_sample (
    CrType type, const CrArrayPicture *picture, int x, int y, uint32_t *bits)
{
  const CrPlace place = cr_array_place (picture, x, y);
  int64_t at[4];

  CR_UNROLL
  for (int i = 0; i < 4; i++)
    at[i] = cr_array_tap (
        picture, cr_whole (place.x) + i % 2, cr_whole (place.y) + i / 2);
  CR_UNROLL
  for (int c = 0; c < CR_MAX_CHANNELS; c++) {
    uint32_t taps[4];

    if (c >= picture->array->channels)
      break;
    CR_UNROLL
    for (int i = 0; i < 4; i++)
      taps[i] = cr_load_bits (type, picture->src->plane[c].data + at[i]);
    bits[c] = picture->item->filter == CR_FILTER_NEAREST
        ? taps[0]
        : cr_array_bilinear (
              type, taps, (uint32_t) place.x, (uint32_t) place.y);
  }
}

/* From bits of the input's type to those of `to`, a float. */
CR_INLINE uint32_t
cr_array_convert (
    CrType type, CrType to, const CrNormalization *by, uint32_t bits)
{
  return cr_bits_in_type (to,
      cr_type_is_float (type)
          ? fmaf (cr_value_of (type, bits), by->gain, by->bias)
          : cr_normalize (by, (int) bits));
}

CR_INLINE void
cr_array_store (CrType type, const CrArray *array, int channel,
    uint8_t *address, uint32_t bits)
{
  const CrNormalization *by = &array->normalization[channel];

  if (!array->converts)
    cr_store_bits (type, address, bits);
  else if (array->to.type == CR_FLOAT32)
    cr_store_bits (
        CR_FLOAT32, address, cr_array_convert (type, CR_FLOAT32, by, bits));
  else
    cr_store_bits (
        CR_FLOAT16, address, cr_array_convert (type, CR_FLOAT16, by, bits));
}

CR_INLINE uint32_t
cr_array_cover (CrType type, uint32_t bits, float background, float coverage)
{
  const float mixed = cr_blend (background, cr_value_of (type, bits), coverage);
  const uint32_t covered =
      cr_bits_in_type (type, coverage > 0 ? mixed : background);

  return coverage == 1 ? bits : covered;
}

/* Makes every channel of any pixel. */
CR_INLINE void
cr_array_pixel (CrType type, const CrArrayPicture *picture, int x, int y)
{
  const CrArray *array = picture->array;
  const float coverage = cr_array_coverage (type, picture, x, y);
  const int64_t to = cr_array_target (picture, x, y);
  uint32_t bits[CR_MAX_CHANNELS] = { 0 };

  if (coverage > 0 && cr_array_is_plain (picture, x, y)) {
    cr_array_sample (type, picture, x, y, bits);
  } else if (coverage > 0) {
    CrArrayTaps taps[2];

    cr_array_footprint (picture, x, y, taps);
    cr_array_convolve (type, picture, taps, bits);
  }

  CR_UNROLL
  for (int c = 0; c < CR_MAX_CHANNELS; c++) {
    if (c >= array->channels)
      break;
    bits[c] = cr_array_cover (type, bits[c], array->background[c], coverage);
    cr_array_store (type, array, c, picture->dst->plane[c].data + to, bits[c]);
  }
}
