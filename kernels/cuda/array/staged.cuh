/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Plain filters under an affine map, from a copy of the tile's source in shared
 * memory. At an angle, a warp's taps lie in many rows, and the cache would
 * serve those one at a time. */
#pragma once

#include "cuda/array/args.h"
#include "cuda/common/device.cuh"
#include "reference/array.h"

namespace staged {

/* A warp makes a strip of the tile. Its threads each make a column of that, a
 * few pixels at a time. */
constexpr int STRIPS = CR_STAGED_ARRAY_THREADS / CR_ARRAY_TILE,
              STRIP_ROWS = CR_ARRAY_TILE / STRIPS;

/* Rows this far apart are aligned alike, whatever their stride. */
constexpr int COPIED_ROWS = 16,
              COPY_LANES = CR_STAGED_ARRAY_THREADS / COPIED_ROWS;

struct Span
{
  int low, high;
};

/* A strip, or the whole tile. */
struct Area
{
  Span taps[2]; /* within the window */
  int x, y;
  CrRegion region; /* INSIDE also means that no tap lies in the border */
  int unused;
};

static_assert ((STRIPS + 1) * sizeof (Area) <= CR_ARRAY_PLAN_BYTES,
    "they start shared memory");

/* The least and the greatest whole part. */
CR_DEVICE Span
find_span (const CrLinear &linear, int x, int y, int rows)
{
  const int64_t first = cr_linear_at (&linear, x, y);
  const CrRange range = cr_linear_range (&linear, CR_ARRAY_TILE, rows);

  return { cr_whole (first + range.low), cr_whole (first + range.high) };
}

/* Number STRIPS is the tile. */
CR_DEVICE Area
find_area (const CrArrayArgs &args, const CrArrayItem &item, int number)
{
  const int row = blockIdx.x / args.tile_columns,
            rows = number < STRIPS ? STRIP_ROWS : CR_ARRAY_TILE;
  Area area = { {},
    (int) (blockIdx.x - row * args.tile_columns) * CR_ARRAY_TILE,
    row * CR_ARRAY_TILE + number % STRIPS * STRIP_ROWS, CR_REGION_EDGE, 0 };
  bool bare = false, inner = true;

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    const CrArrayAxis &axis = item.axis[i];
    const Span taps = find_span (axis.position, area.x, area.y, rows),
               offsets = find_span (axis.edge_offset, area.x, area.y, rows);
    const int reach = cr_whole (axis.edge_reach);

    bare |= offsets.low > reach || offsets.high < -reach - 1;
    inner &= offsets.low > -reach && offsets.high < reach - 1 &&
        taps.low >= 0 && taps.high + 1 < axis.size;
    area.taps[i] = { cr_clamp_to (taps.low, axis.size - 1),
      cr_clamp_to (taps.high + 1, axis.size - 1) };
  }
  area.region = bare ? CR_REGION_OUTSIDE
      : inner        ? CR_REGION_INSIDE
                     : CR_REGION_EDGE;
  return area;
}

/* Where a channel's first tap lies in shared memory. */
template <CrType TYPE>
CR_DEVICE int
staged_offset (const CrArrayArgs &args, int64_t first, int channel)
{
  const int plane = args.stage.n_planes > 1 ? channel : 0;

  return CR_ARRAY_PLAN_BYTES + plane * args.stage.plane_bytes +
      (channel - plane) * cr_type_bytes (TYPE) +
      (int) (((uintptr_t) args.src.plane[plane].data + first) & 15);
}

template <CrType TYPE>
CR_DEVICE void
copy_source (const CrArrayArgs &args, const Area &tile, int64_t first)
{
  const int stride = args.src.plane[0].stride, pitch = args.stage.pitch,
            top = threadIdx.x / COPY_LANES,
            bytes = (tile.taps[0].high - tile.taps[0].low + 1) *
      args.array.from.pixel_stride,
            rows = tile.taps[1].high - tile.taps[1].low + 1 - top;

  CR_NO_UNROLL
  for (int plane = 0; plane < args.stage.n_planes; plane++) {
    const int start = staged_offset<TYPE> (args, first, plane) + top * pitch;
    const uint8_t *from =
        args.src.plane[plane].data + cr_wide_product (top, stride, first);

    CR_NO_UNROLL
    for (int at = threadIdx.x % COPY_LANES * 16 - (start & 15); at < bytes;
         at += COPY_LANES * 16) {
      const uint8_t *chunk = opaque (from + at);
      uint32_t to = shared_address () + start + at;

      CR_UNROLL
      for (int row = 0; row < CR_MAX_STAGED_ARRAY_SIDE; row += COPIED_ROWS) {
        if (row < rows)
          copy_16_to_shared (to, chunk);
        chunk += (int64_t) COPIED_ROWS * stride;
        to += COPIED_ROWS * pitch;
      }
    }
  }
}

template <CrType TYPE>
CR_DEVICE uint32_t
load_tap (uint32_t address)
{
  return TYPE == CR_FLOAT32 ? shared_ref<uint32_t> (address)
      : TYPE == CR_UINT8    ? shared_ref<uint8_t> (address)
                            : shared_ref<uint16_t> (address);
}

struct Pixel
{
  uint32_t first, across,
      down; /* from the tile's first tap, and on to the next */
  uint32_t fraction[2];
  float coverage;
};

/* Steps down a column of the output. */
template <CrType TYPE, CrRegion REGION>
struct Walk
{
  const CrArrayArgs &args;
  const CrArrayItem &item;
  const Area &tile;
  int64_t place[2], offset[2];

  CR_DEVICE Pixel next ()
  {
    const int step[2] = { args.array.from.pixel_stride, args.stage.pitch };
    int tap[2], onward[2];
    Pixel pixel = { 0, 0, 0, { (uint32_t) place[0], (uint32_t) place[1] },
      REGION == CR_REGION_INSIDE
          ? 1
          : cr_array_affine_coverage (TYPE, &item, offset[0], offset[1]) };

    CR_UNROLL
    for (int i = 0; i < 2; i++) {
      const int last = tile.taps[i].high - tile.taps[i].low;

      tap[i] = cr_whole (place[i]) - tile.taps[i].low;
      onward[i] =
          REGION == CR_REGION_INSIDE || (unsigned) tap[i] < (unsigned) last
          ? step[i]
          : 0;
      if (REGION != CR_REGION_INSIDE)
        tap[i] = cr_clamp_to (tap[i], last);
      place[i] += item.axis[i].position.per_y;
      offset[i] += item.axis[i].edge_offset.per_y;
    }
    pixel.first = tap[0] * step[0] + tap[1] * step[1];
    pixel.across = onward[0];
    pixel.down = onward[1];
    return pixel;
  }
};

template <CrType TYPE, CrFilter FILTER>
CR_DEVICE uint32_t
mix_pixel (uint32_t origin, const Pixel &pixel)
{
  uint32_t taps[4];

  CR_UNROLL
  for (int i = 0; i < (FILTER == CR_FILTER_NEAREST ? 1 : 4); i++)
    taps[i] = load_tap<TYPE> (
        origin + pixel.first + i % 2 * pixel.across + i / 2 * pixel.down);
  return FILTER == CR_FILTER_NEAREST
      ? taps[0]
      : cr_array_bilinear (TYPE, taps, pixel.fraction[0], pixel.fraction[1]);
}

/* `rows` is how many the output has from `to` on. */
template <CrType TYPE, int COUNT>
CR_DEVICE void
store_column (const CrArrayArgs &args, int channel, uint8_t *to, int rows,
    const uint32_t *bits)
{
  const int64_t stride = args.dst.plane[0].stride;

  if (rows >= COUNT && !args.array.converts) {
    CR_UNROLL
    for (int i = 0; i < COUNT; i++, to += stride)
      cr_store_bits (TYPE, to, bits[i]);
    return;
  }
  CR_UNROLL
  for (int i = 0; i < COUNT; i++, to += stride) {
    if (i < rows)
      cr_array_store (TYPE, &args.array, channel, to, bits[i]);
  }
}

template <CrType TYPE, CrRegion REGION, CrFilter FILTER>
CR_DEVICE void
make_column (const CrArrayArgs &args, const CrArrayPicture &picture,
    const Area &tile, int64_t first, int x, int top)
{
  const CrArrayAxis *axis = picture.item->axis;
  Walk<TYPE, REGION> walk = { args, *picture.item, tile,
    { cr_linear_at (&axis[0].position, x, top),
        cr_linear_at (&axis[1].position, x, top) },
    { cr_linear_at (&axis[0].edge_offset, x, top),
        cr_linear_at (&axis[1].edge_offset, x, top) } };
  constexpr int COUNT =
      STRIP_ROWS / (REGION == CR_REGION_EDGE ? 2 : 1) /* for its registers */;

  CR_NO_UNROLL
  for (int y = top; y < top + STRIP_ROWS; y += COUNT) {
    const int64_t target = cr_array_target (&picture, x, y);
    Pixel pixels[COUNT];

    CR_UNROLL
    for (int i = 0; i < COUNT; i++)
      pixels[i] = walk.next ();
    CR_NO_UNROLL
    for (int c = 0; c < args.array.channels; c++) {
      const uint32_t origin =
          shared_address () + staged_offset<TYPE> (args, first, c);
      const float background = args.array.background[c];
      uint32_t bits[COUNT];

      CR_UNROLL
      for (int i = 0; i < COUNT; i++)
        bits[i] = REGION == CR_REGION_OUTSIDE
            ? cr_bits_in_type (TYPE, background)
            : cr_array_cover (TYPE, mix_pixel<TYPE, FILTER> (origin, pixels[i]),
                  background, pixels[i].coverage);
      store_column<TYPE, COUNT> (args, c, args.dst.plane[c].data + target,
          args.array.height - y, bits);
    }
  }
}

template <CrType TYPE, CrFilter FILTER>
CR_DEVICE void
mix_column (const CrArrayArgs &args, const CrArrayPicture &picture,
    const Area &tile, const Area &strip, int64_t first, int x)
{
  if (strip.region == CR_REGION_INSIDE)
    make_column<TYPE, CR_REGION_INSIDE, FILTER> (
        args, picture, tile, first, x, strip.y);
  else
    make_column<TYPE, CR_REGION_EDGE, FILTER> (
        args, picture, tile, first, x, strip.y);
}

template <CrType TYPE>
CR_DEVICE void
make_tile (const CrArrayArgs &args, const CrArrayItem *item)
{
  Area *areas = &shared_at<Area> (0);

  if (threadIdx.x <= STRIPS)
    areas[threadIdx.x] = find_area (args, *item, threadIdx.x);

  const CrArrayPicture picture = cr_array_picture (
      &args.array, item, args.tables, &args.src, &args.dst, blockIdx.y);

  __syncthreads ();

  const Area tile = areas[STRIPS], strip = areas[threadIdx.x / CR_ARRAY_TILE];
  const int64_t first =
      cr_array_source (&picture, tile.taps[0].low, tile.taps[1].low);
  const int x = tile.x + threadIdx.x % CR_ARRAY_TILE;

  wait_for_earlier_kernel ();
  let_next_kernel_start ();
  if (tile.region != CR_REGION_OUTSIDE)
    copy_source<TYPE> (args, tile, first);
  finish_copies ();
  if (x >= args.array.width)
    return;
  if (strip.region == CR_REGION_OUTSIDE)
    make_column<TYPE, CR_REGION_OUTSIDE, CR_FILTER_NEAREST> (
        args, picture, tile, first, x, strip.y);
  else if (item->filter == CR_FILTER_NEAREST)
    mix_column<TYPE, CR_FILTER_NEAREST> (args, picture, tile, strip, first, x);
  else
    mix_column<TYPE, CR_FILTER_BILINEAR> (args, picture, tile, strip, first, x);
}

} // namespace staged
