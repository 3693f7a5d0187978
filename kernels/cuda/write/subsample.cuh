/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Fills the chroma grid's slots from the pixels', as reference/subsample.h
 * defines it. */
#pragma once

#include "cuda/write/groups.cuh"
#include "reference/subsample.h"

/* Four chroma samples of one component, from nine columns of pixels. */
struct ChromaGroup
{
  static constexpr int SAMPLES = 4;
  /* Weights are scaled by this, so that a mean ends at a whole byte. */
  static constexpr uint32_t GAIN = 256 >> CR_SUBSAMPLE_BITS;

  uint32_t sums[SAMPLES] = { 128, 128, 128, 128 };

  /* The low bytes of `weights` are for a sample's own pixels, and the high ones
   * for the two before. `first` stands for them in the first sample. */
  CR_DEVICE void add_row (uint32_t address, uint32_t first, uint32_t weights)
  {
    const Words<SAMPLES> pairs = load_slot<2 * SAMPLES> (address);
    const uint32_t before = shared_ref<uint32_t> (address - 4);

    CR_UNROLL
    for (int k = 0; k < SAMPLES; k++)
      sums[k] = dot_2<false, false> (pairs.w[k], k ? weights : first,
          dot_2<false, true> (
              k ? pairs.w[k - 1] : before, k ? weights : first, (int) sums[k]));
  }

  CR_DEVICE Words<SAMPLES / 2> means () const
  {
    return { { __byte_perm (sums[0], sums[1], 0x6521),
        __byte_perm (sums[2], sums[3], 0x6521) } };
  }
};

/* Gives an odd last column of pixels a partner. Ends with a barrier. */
static CR_DEVICE_CALL void
repeat_last_column (const CrWriter &writer, int width, int height)
{
  const CrSlotGrid &pixels = writer.grid[0];

  CR_NO_UNROLL
  for (int i = (int) threadIdx.x; i < (writer.margin[1] + height) * 4;
       i += blockDim.x) {
    uint16_t *end = &shared_at<uint16_t> (pixels.slot[i % 4] +
        (i / 4 - writer.margin[1]) * CR_SLOT_PITCH + 2 * width);

    if (has_component (writer.subsampled, i % 4))
      end[0] = end[-1];
  }
  __syncthreads ();
}

CR_DEVICE void
subsample_tile (const Tile &tile)
{
  const CrWriter &writer = tile.writer;
  const CrSlotGrid &pixels = writer.grid[0], &chroma = writer.grid[1];
  const Rect from = tile.on (0);
  const int sub_y = pixels.tile_shift[1] - chroma.tile_shift[1],
            group = (int) threadIdx.x & ((1 << pixels.groups_shift) - 1);
  const uint8_t *across = writer.subsample_weights[0],
                *down = writer.subsample_weights[1];
  const uint32_t own = (across[1] | across[2] << 8) * ChromaGroup::GAIN,
                 left = across[0] * ChromaGroup::GAIN;
  /* The frame's first column stands for the one before it. */
  const uint32_t weights = own + (left << 24),
                 first = from.left + group ? weights : own + left;

  if (from.width % 2)
    repeat_last_column (writer, from.width, from.height);

  CR_NO_UNROLL
  for (int row = (int) (threadIdx.x >> pixels.groups_shift);
       row << sub_y < from.height; row += blockDim.x >> pixels.groups_shift) {
    const int y = row << sub_y;
    const uint32_t middle = shared_address () + y * CR_SLOT_PITCH + 16 * group,
                   below = middle + (y + 1 < from.height ? CR_SLOT_PITCH : 0),
                   above = middle - (from.top + y ? CR_SLOT_PITCH : 0),
                   to = shared_address () + row * CR_SLOT_PITCH + 8 * group;

    CR_UNROLL
    for (int c = 0; c < CR_N_COMPONENTS; c++) {
      ChromaGroup sums;

      if (!has_component (writer.subsampled, c))
        continue;
      sums.add_row (
          middle + pixels.slot[c], first * down[1], weights * down[1]);
      if (sub_y)
        sums.add_row (
            below + pixels.slot[c], first * down[2], weights * down[2]);
      if (writer.margin[1])
        sums.add_row (
            above + pixels.slot[c], first * down[0], weights * down[0]);
      store_slot (to + chroma.slot[c], sums.means ());
    }
  }
}
