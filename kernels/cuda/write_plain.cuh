/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Shortcuts through the writer, for a kernel whose threads make too few samples
 * to repay its set-up. */
#pragma once

#include "cuda/footprint_args.h"
#include "cuda/write.cuh"

/* Calls visit (x, y) for each group of a grid's tile that is this thread's. */
template <class Visit>
CR_DEVICE void
walk_groups (const SlotTile &tile, const CrGrid *grids, int grid, Visit visit)
{
  const Box box = tile.on (grid);
  const int shift = tile.width_shift (grid) - 2, step = blockDim.x >> shift,
            x = (threadIdx.x & ((1 << shift) - 1)) * CR_GROUP,
            end = box.left + x < grids[grid].width
      ? CR_MIN (box.height, grids[grid].height - box.top)
      : 0;

  CR_NO_UNROLL
  for (int y = threadIdx.x >> shift; y < end; y += step)
    visit (x, y);
}

/* Where codes are working values, and are not weighed by alpha, the background
 * can go behind them in the slots. */
CR_DEVICE void
cover_slots (const SlotTile &tile, const CrGrid *grids, const CrMesh &mesh,
    const uint8_t *tables, bool bare)
{
  const CrWriter &writer = tile.writer;

  CR_NO_UNROLL
  for (int grid = 0; grid < writer.output.n_grids; grid++) {
    const CrGrid edges = tile.grids[grid];
    const Box box = tile.on (grid);

    walk_groups (tile, grids, grid, [&] (int x, int y) {
      const int offset = tile.offset (grid, x, y);
      int coverage[CR_GROUP] = {}, all = CR_WHOLE;

      if (!bare)
        find_coverage (
            mesh, tables, edges, box.left + x, box.top + y, coverage);
      CR_UNROLL
      for (int part : coverage)
        all &= part;
      CR_NO_UNROLL
      for (int i = 0; !all && i < CR_N_COMPONENTS; i++) {
        int background = writer.output.component[i].background, codes[CR_GROUP];

        if (!(writer.filled_slots >> CR_SLOT (grid, i) & 1))
          continue;
        load_slot (
            shared_address () + writer.slot_offset[CR_SLOT (grid, i)] + offset,
            codes);
        CR_UNROLL
        for (int k = 0; k < CR_GROUP; k++)
          codes[k] = CR_ROUND_FINE (
              coverage[k] * codes[k] + (CR_WHOLE - coverage[k]) * background);
        tile.store (CR_SLOT (grid, i), offset, codes);
      }
    });
  }
  __syncthreads ();
}

template <int BYTES>
CR_DEVICE Words<BYTES>
make_plain_group (const CrPlainPlane &plain, int offset)
{
  Words<2> halves[2] = {};

  CR_UNROLL
  for (int i = 0; i < BYTES; i++) {
    Words<2> codes = load_shared<2> (shared_memory () + plain.slot[i] + offset);

    CR_UNROLL
    for (int k = 0; k < 2; k++)
      halves[i / 2].w[k] += BYTES == 1
          ? codes.w[k]
          : codes.w[k] * plain.gain[i] + (i % 2 ? 0 : plain.padding[i / 2]);
  }
  return rearrange<BYTES> (Words<4>{ { halves[0].w[0], halves[0].w[1],
                               halves[1].w[0], halves[1].w[1] } },
      [] (int k) { return k / BYTES * 2 + k % BYTES / 2 * 8 + k % BYTES % 2; });
}

/* Adds the lumas to four pairs of packed 4:2:2. */
CR_DEVICE void
add_lumas (Words<4> &pairs, int offset, uint32_t gain)
{
  CR_UNROLL
  for (int i = 0; i < 4; i += 2) {
    Words<2> lumas = load_shared<2> (shared_memory () + offset + 4 * i);

    pairs.w[i] += lumas.w[0] * gain;
    pairs.w[i + 1] += lumas.w[1] * gain;
  }
}

template <int BYTES, bool BARE>
CR_DEVICE void
write_plain_plane (const SlotTile &tile, const CrGrid *grids,
    const CrPlane plane, const CrPlainPlane plain)
{
  const Box box = tile.on (plain.grid);

  walk_groups (tile, grids, plain.grid, [&] (int x, int y) {
    Words<BYTES> group;

    if constexpr (BARE)
      make_group<true> (group.w, [&] (int) { return plain.background; });
    else
      group = make_plain_group<BYTES> (plain, tile.offset (plain.grid, x, y));
    if constexpr (!BARE && BYTES == 4) {
      if (plain.luma_gain)
        add_lumas (group,
            tile.writer.slot_offset[CR_SLOT (0, 0)] + tile.offset (0, 2 * x, y),
            plain.luma_gain);
    }
    store_aligned (
        cr_row (&plane, box.top + y) + (box.left + x) * BYTES, group);
  });
}

template <bool BARE>
CR_DEVICE void
write_plain_planes (
    const SlotTile &tile, const CrGrid *grids, const CrPlainWriter &writer)
{
  CR_NO_UNROLL
  for (int i = 0; i < writer.n_planes; i++) {
    const CrPlane &plane = tile.writer.dst.plane[i];
    const CrPlainPlane &plain = writer.plane[i];

    if (plain.bytes == 1)
      write_plain_plane<1, BARE> (tile, grids, plane, plain);
    else if (plain.bytes == 2)
      write_plain_plane<2, BARE> (tile, grids, plane, plain);
    else
      write_plain_plane<4, BARE> (tile, grids, plane, plain);
  }
}

/* As write_tile. `grids` has the sizes of the tile's own, but nearer. */
CR_DEVICE void
write_tile_plainly (const SlotTile &tile, const CrGrid *grids,
    const CrPlainWriter &plain, const CrMesh &mesh, const uint8_t *tables,
    CrRegion region)
{
  if (plain.keeps_values && region != CR_REGION_INSIDE &&
      (region == CR_REGION_EDGE ? !tile.writer.output.weighs
                                : !plain.n_planes)) {
    cover_slots (tile, grids, mesh, tables, region == CR_REGION_OUTSIDE);
    region = CR_REGION_INSIDE;
  }
  if (plain.n_planes && region == CR_REGION_OUTSIDE)
    write_plain_planes<true> (tile, grids, plain);
  else if (plain.n_planes && plain.keeps_values && region == CR_REGION_INSIDE)
    write_plain_planes<false> (tile, grids, plain);
  else
    write_tile (tile, mesh, tables, region);
}
