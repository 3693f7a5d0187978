/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Arrays, read straight from the source through the cache. A thread makes a run
 * of pixels down one column. Where their plain filter lies within the source,
 * it has all their loads in flight at once; elsewhere it follows the
 * definition.
 */
#pragma once

#include "cuda/array/args.h"
#include "cuda/common/device.cuh"
#include "reference/array.h"

namespace direct {

struct Run
{
  int x, y, step; /* the first pixel, and the rows to the next */

  CR_DEVICE int row (int index) const
  {
    return y + index * step;
  }
};

CR_DEVICE Run
find_run (const CrArrayArgs &args)
{
  const int shift = args.warp_shift, lane = threadIdx.x % 32,
            warp = threadIdx.x / 32, step = 32 >> shift;
  const int row = blockIdx.x / args.tile_columns,
            column = blockIdx.x - row * args.tile_columns;

  return { column * CR_ARRAY_TILE + (warp << shift) % CR_ARRAY_TILE +
        (lane & ((1 << shift) - 1)),
    row * CR_ARRAY_TILE +
        (warp << shift) / CR_ARRAY_TILE * step * CR_ARRAY_RUN + (lane >> shift),
    step };
}

/* For the run between two pixels, which under a mesh lie in one patch. */
CR_DEVICE CrRegion
find_region (
    CrType type, const CrArrayPicture *picture, int x0, int y0, int x1, int y1)
{
  bool covered = true, bare = false;

  if (picture->item->mesh.shift)
    return (CrRegion) cr_array_patch (picture, x0, y0)->region;
  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    const CrArrayAxis *axis = &picture->item->axis[i];
    const int64_t first = cr_linear_at (&axis->edge_offset, x0, y0),
                  last = cr_linear_at (&axis->edge_offset, x1, y1);
    const int a = cr_whole (cr_array_within (type, axis, first)),
              b = cr_whole (cr_array_within (type, axis, last));

    covered &= CR_MIN (a, b) > 0;
    bare |= CR_MAX (a, b) < 0 && (first < 0) == (last < 0);
  }
  return bare ? CR_REGION_OUTSIDE : covered ? CR_REGION_INSIDE : CR_REGION_EDGE;
}

/* Whether a plain filter's taps all lie in the window. */
CR_DEVICE bool
holds_taps (const CrArrayItem *item, CrPlace place)
{
  const int more = item->filter != CR_FILTER_NEAREST;

  return (unsigned) cr_whole (place.x) <
      (unsigned) (item->axis[0].size - more) &&
      (unsigned) cr_whole (place.y) < (unsigned) (item->axis[1].size - more);
}

/* One channel under such a filter, given the address of its first tap. */
CR_DEVICE uint32_t
inner_sample (CrType type, CrFilter filter, const uint8_t *first,
    int pixel_stride, int row_stride, CrPlace place)
{
  uint32_t taps[4];

  if (filter == CR_FILTER_NEAREST)
    return cr_load_bits (type, first);
  CR_UNROLL
  for (int i = 0; i < 4; i++)
    taps[i] =
        cr_load_bits (type, first + i / 2 * row_stride + i % 2 * pixel_stride);
  return cr_array_bilinear (type, taps, (uint32_t) place.x, (uint32_t) place.y);
}

/* Returns whether all their taps lie in the source. */
CR_DEVICE bool
find_places (const CrArrayPicture &picture, Run run, CrPlace *places)
{
  const CrArrayItem *item = picture.item;
  bool inside = true;

  if (item->mesh.shift) {
    CR_UNROLL
    for (int i = 0; i < CR_ARRAY_RUN; i++) {
      places[i] = cr_array_place (&picture, run.x, run.row (i));
      inside &= holds_taps (item, places[i]);
    }
    return inside;
  }
  places[0] = cr_array_place (&picture, run.x, run.y);
  CR_UNROLL
  for (int i = 1; i < CR_ARRAY_RUN; i++)
    places[i] = { places[i - 1].x + run.step * item->axis[0].position.per_y,
      places[i - 1].y + run.step * item->axis[1].position.per_y };
  return holds_taps (item, places[0]) &&
      holds_taps (item, places[CR_ARRAY_RUN - 1]);
}

/* `value (channel, index)` gives the bits of one pixel of the run. */
template <CrType TYPE, class Value>
CR_DEVICE void
write_run (const CrArrayPicture &picture, Run run, Value value)
{
  const CrArray *array = picture.array;
  const int64_t target = cr_array_target (&picture, run.x, run.y),
                down = (int64_t) run.step * picture.dst->plane[0].stride;

  CR_NO_UNROLL
  for (int c = 0; c < array->channels; c++) {
    uint8_t *to = picture.dst->plane[c].data + target;
    uint32_t bits[CR_ARRAY_RUN];

    CR_UNROLL
    for (int i = 0; i < CR_ARRAY_RUN; i++)
      bits[i] = value (c, i);
    if (array->converts) {
      CR_UNROLL
      for (int i = 0; i < CR_ARRAY_RUN; i++)
        cr_array_store (TYPE, array, c, to + i * down, bits[i]);
    } else {
      CR_UNROLL
      for (int i = 0; i < CR_ARRAY_RUN; i++)
        cr_store_bits (TYPE, to + i * down, bits[i]);
    }
  }
}

template <CrType TYPE, CrFilter FILTER>
CR_DEVICE void
mix_inner (const CrArrayPicture &picture, Run run, const CrPlace *places)
{
  int64_t first[CR_ARRAY_RUN];

  CR_UNROLL
  for (int i = 0; i < CR_ARRAY_RUN; i++)
    first[i] = cr_array_source (
        &picture, cr_whole (places[i].x), cr_whole (places[i].y));
  write_run<TYPE> (picture, run, [&] (int c, int i) CR_INLINED {
    return inner_sample (TYPE, FILTER, picture.src->plane[c].data + first[i],
        picture.array->from.pixel_stride, picture.src->plane[0].stride,
        places[i]);
  });
}

template <CrType TYPE>
CR_DEVICE void
make_run (const CrArrayArgs &args, const CrArrayItem *item)
{
  const CrArray &array = args.array;
  const Run run = find_run (args);
  const int last = run.row (CR_ARRAY_RUN - 1);
  CrPlace places[CR_ARRAY_RUN];

  wait_for_earlier_kernel ();
  let_next_kernel_start ();
  if (run.x >= array.width)
    return;

  const CrArrayPicture picture = cr_array_picture (
      &array, item, args.tables, &args.src, &args.dst, blockIdx.y);
  const CrRegion region = last < array.height
      ? find_region (TYPE, &picture, run.x, run.y, run.x, last)
      : CR_REGION_EDGE;

  if (region == CR_REGION_OUTSIDE) {
    write_run<TYPE> (picture, run, [&] (int c, int) CR_INLINED {
      return cr_bits_in_type (TYPE, array.background[c]);
    });
  } else if (region == CR_REGION_INSIDE &&
      cr_array_is_plain (&picture, run.x, run.y) &&
      find_places (picture, run, places)) {
    if (item->filter == CR_FILTER_NEAREST)
      mix_inner<TYPE, CR_FILTER_NEAREST> (picture, run, places);
    else
      mix_inner<TYPE, CR_FILTER_BILINEAR> (picture, run, places);
  } else {
    CR_NO_UNROLL
    for (int y = run.y; y <= last && y < array.height; y += run.step)
      cr_array_pixel (TYPE, &picture, run.x, y);
  }
}

} // namespace direct
