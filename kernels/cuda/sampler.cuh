/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads one layer of the source for one output tile, and walks the tile. */
#pragma once

#include "../fetch.h"
#include "filter.cuh"
#include "words.cuh"

/* Stages the tile's source box in shared memory, as it is, then follows one
 * thread down the tile. */
template <CrLayout LAYOUT, CrFilter FILTER>
class Sampler {
  static constexpr int TAPS = CR_FILTER_TAPS (FILTER);
  static constexpr int BYTES = cr_layout_bytes (LAYOUT);

  const CrWarpArgs &args;
  const CrWarpTile &tile;
  bool staged = false;
  int origin = 0; /* where source sample (0, 0) would lie in shared memory */
  int64_t x = 0, y = 0;

  /* Three-byte samples come with an arbitrary fourth byte. */
  template <int N>
  static CR_DEVICE void read_samples (int offset, CrSample *taps)
  {
    const uint8_t *first = shared_memory () + offset;

    if constexpr (LAYOUT == CR_LAYOUT_BYTES_3) {
      auto run = skip_bytes (load_shared<CR_CEIL_DIV (3 * N, 4) + 1> (
                                 shared_memory () + (offset & ~3)),
          offset);

      CR_UNROLL
      for (int i = 0; i < N; i++)
        taps[i] = pick_bytes (
            run, 3 * i, 3 * i + 1, 3 * i + 2, CR_MIN (3 * i + 3, 3 * N - 1));
    } else {
      CR_UNROLL
      for (int i = 0; i < N; i++)
        taps[i] = BYTES == 1 ? first[i]
            : BYTES == 2     ? ((const uint16_t *) first)[i]
            : BYTES == 4     ? ((const uint32_t *) first)[i]
                             : ((const uint64_t *) first)[i];
    }
  }

  CR_DEVICE void copy_box (int left, int top, int right, int bottom)
  {
    const CrPlane &plane = args.src.plane[layer.layer.plane];
    const uint8_t *corner =
        cr_row (&plane, top) + layer.src_offset + left * BYTES;
    int skew = (uint32_t) (uintptr_t) corner % 16;
    int column = (threadIdx.x & ((1 << tile.copiers_shift) - 1)) * 16;
    int row = threadIdx.x >> tile.copiers_shift,
        step = blockDim.x >> tile.copiers_shift;
    const uint8_t *from = corner - skew + column + (int64_t) row * plane.stride;
    uint8_t *to =
        shared_memory () + tile.box_offset + row * tile.pitch + column;

    origin = tile.box_offset + skew - top * tile.pitch - left * BYTES;
    if (column >= skew + (right + 1 - left) * BYTES)
      return;
    for (row += top; row <= bottom; row += step) {
      copy_16_to_shared (to, from);
      from += (int64_t) step * plane.stride;
      to += step * tile.pitch;
    }
  }

public:
  const CrWarpLayer &layer;

  CR_DEVICE
  Sampler (const CrWarpArgs &args, int index)
      : args (args), tile (args.tile[index]), layer (args.warp.layer[index])
  {
  }

  /* Returns whether the tile needs no border and no footprint. */
  CR_DEVICE bool stage (int tile_x, int tile_y)
  {
    int64_t corner_x = cr_linear_at (&layer.x, tile_x, tile_y),
            corner_y = cr_linear_at (&layer.y, tile_x, tile_y);
    int left = cr_whole (corner_x + tile.x.low),
        right = cr_whole (corner_x + tile.x.high) + TAPS - 1;
    int top = cr_whole (corner_y + tile.y.low),
        bottom = cr_whole (corner_y + tile.y.high) + TAPS - 1;
    int last_x = layer.src_width - 1, last_y = layer.src_height - 1;
    bool interior =
        left >= 0 && top >= 0 && right <= last_x && bottom <= last_y;

    staged = LAYOUT != CR_LAYOUT_BYTE_AND_ALPHA && tile.pitch &&
        (interior || args.warp.border <= CR_BORDER_CLAMP);
    if (staged)
      copy_box (CR_CLAMP (left, 0, last_x), CR_CLAMP (top, 0, last_y),
          CR_CLAMP (right, 0, last_x), CR_CLAMP (bottom, 0, last_y));
    return staged && interior;
  }

  CR_DEVICE void move_to (int out_x, int out_y)
  {
    x = cr_linear_at (&layer.x, out_x, out_y);
    y = cr_linear_at (&layer.y, out_x, out_y);
  }

  CR_DEVICE void move_down (int rows)
  {
    x += rows * layer.x.per_y;
    y += rows * layer.y.per_y;
  }

  /* The sample `across` to the right. INTERIOR is what stage () returned. */
  template <bool INTERIOR>
  CR_DEVICE CrSample sample (int across) const
  {
    int64_t at_x = x + across * layer.x.per_x,
            at_y = y + across * layer.y.per_x;
    int left = cr_whole (at_x), top = cr_whole (at_y);
    CrSample taps[TAPS * TAPS];

    if (INTERIOR) {
      CR_UNROLL
      for (int j = 0; j < TAPS; j++)
        read_samples<TAPS> (
            origin + top * tile.pitch + left * BYTES + j * tile.pitch,
            taps + j * TAPS);
    } else if (LAYOUT != CR_LAYOUT_BYTE_AND_ALPHA && staged) {
      CR_UNROLL
      for (int i = 0; i < TAPS * TAPS; i++)
        read_samples<1> (origin +
                CR_CLAMP (top + i / TAPS, 0, layer.src_height - 1) *
                    tile.pitch +
                CR_CLAMP (left + i % TAPS, 0, layer.src_width - 1) * BYTES,
            taps + i);
    } else {
      return cr_fetch (
          LAYOUT, FILTER, &args.src, &layer, args.warp.border, at_x, at_y);
    }
    return filter_taps<LAYOUT, FILTER> (
        layer.layer, taps, cr_fraction (at_x), cr_fraction (at_y));
  }
};

/* Luma and chroma together; STEP output pixels share one chroma sample. */
template <CrLayout LUMA, CrLayout CHROMA, CrFilter FILTER, int STEP>
struct SamplerPair
{
  Sampler<LUMA, FILTER> luma;
  Sampler<CHROMA, FILTER> chroma;

  CR_DEVICE explicit SamplerPair (const CrWarpArgs &args)
      : luma (args, 0), chroma (args, 1)
  {
  }

  CR_DEVICE bool stage (int x, int y)
  {
    bool interior = luma.stage (x, y);

    return chroma.stage (x / STEP, y) && interior;
  }

  CR_DEVICE void move_to (int x, int y)
  {
    luma.move_to (x, y);
    chroma.move_to (x / STEP, y);
  }

  CR_DEVICE void move_down (int rows)
  {
    luma.move_down (rows);
    chroma.move_down (rows);
  }
};

/* Runs a Painter over one tile. It has:
 *   GROUP                     the samples that a thread makes in each row
 *   stage, move_to, move_down as Sampler
 *   can_store_whole (x)       whether its group needs no care at the row's end
 *   paint<PLAIN> (x, y, edge) PLAIN: interior, fully covered and whole
 *   paint_background (x, y) */
template <class Painter>
CR_DEVICE void
paint_tile (const CrWarpArgs &args, int index, int tile_row, Painter painter)
{
  const CrWarpLayer &layer = args.warp.layer[index];
  const CrWarpTile &tile = args.tile[index];
  int left = blockIdx.x * tile.width, top = tile_row * tile.height;
  int x = left + (threadIdx.x & ((1 << tile.lanes_shift) - 1)) * Painter::GROUP;
  int y = top + (threadIdx.x >> tile.lanes_shift),
      step = blockDim.x >> tile.lanes_shift;
  int end =
      x < layer.dst_width ? CR_MIN (top + tile.height, layer.dst_height) : 0;

  if (left >= layer.dst_width)
    return;

  CrRegion region = cr_region (&args.warp, left << layer.layer.sub_x,
      top << layer.layer.sub_y, tile.edges);

  if (region == CR_REGION_OUTSIDE) {
    CR_NO_UNROLL
    for (; y < end; y += step)
      painter.paint_background (x, y);
    return;
  }

  bool interior = painter.stage (left, top);

  painter.move_to (x, y);
  finish_copies ();

  if (interior && region == CR_REGION_INSIDE && painter.can_store_whole (x)) {
    CR_NO_UNROLL
    for (; y < end; y += step, painter.move_down (step))
      painter.template paint<true> (x, y, false);
  } else {
    CR_NO_UNROLL
    for (; y < end; y += step, painter.move_down (step))
      painter.template paint<false> (x, y, region == CR_REGION_EDGE);
  }
}

/* One kernel for each filter, from a template of the same name. */
#define CR_FILTER_KERNELS(name) \
  CR_KERNEL (name##_nearest, CrWarpArgs, CR_WARP_MAX_THREADS, 4) \
  { \
    name<CR_FILTER_NEAREST> (args); \
  } \
  CR_KERNEL (name##_bilinear, CrWarpArgs, CR_WARP_MAX_THREADS, 4) \
  { \
    name<CR_FILTER_BILINEAR> (args); \
  } \
  CR_KERNEL (name##_bicubic, CrWarpArgs, CR_WARP_MAX_THREADS, 3) \
  { \
    name<CR_FILTER_BICUBIC> (args); \
  }
