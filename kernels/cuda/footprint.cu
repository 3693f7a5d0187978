/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The footprint mixer. Each pass stages its box and its two kernels, and takes
 * four taps of a row at a time. A box too large for that is read unstaged.
 * Where a tile has fewer samples than threads, they share each sample's taps.
 */
#include "../mix/footprint.h"
#include "filter.cuh"
#include "write.cuh"

namespace {

/* Adds four staged taps, times their weights, to each channel. */
template <CrLayout LAYOUT>
CR_DEVICE void
add_run (const CrLayer &layer, int offset, uint2 weights, int *sums)
{
  constexpr int CHANNELS = cr_layout_channels (LAYOUT);
  CrSample taps[CR_WEIGHT_RUN];

  if constexpr (LAYOUT == CR_LAYOUT_BYTES_1) {
    uint32_t four = skip_bytes (
        load_shared_words<2> (shared_memory () + (offset & ~3)), offset)
                        .w[0];

    sums[0] = dot_2<true, true> (
        weights.y, four, dot_2<true, false> (weights.x, four, sums[0]));
  } else if constexpr (LAYOUT <= CR_LAYOUT_BYTE_AND_ALPHA) {
    read_staged<LAYOUT, CR_WEIGHT_RUN> (offset, taps);
    add_tap_pair<CHANNELS, true> (sums, weights.x, taps[0], taps[1]);
    add_tap_pair<CHANNELS, true> (sums, weights.y, taps[2], taps[3]);
  } else {
    read_staged<LAYOUT, CR_WEIGHT_RUN> (offset, taps);
    CR_UNROLL
    for (int i = 0; i < CR_WEIGHT_RUN; i++) {
      int weight = (int16_t) ((i < 2 ? weights.x : weights.y) >> i % 2 * 16);

      CR_UNROLL
      for (int c = 0; c < CHANNELS; c++)
        sums[c] += weight * (int) cr_channel (LAYOUT, &layer, taps[i], c);
    }
  }
}

struct Footprint
{
  const CrTabledArgs &args;
  const CrItem &item;
  const SlotTile &slots;
  const CrPass &pass;
  const CrAxis *axes;
  const CrGrid &grid;
  const CrSource source;
  const Box tile;
  uint8_t stretch[2] = {};
  CrKernel kernels[2]; /* once staged, with their weights' offsets there */
  CrStage stage = {};
  int origin = 0;

  CR_DEVICE
  Footprint (const CrTabledArgs &args, const CrItem &item,
      const SlotTile &slots, int index)
      : args (args), item (item), slots (slots), pass (item.pass[index]),
        axes (item.axis[index]), grid (item.grid[pass.grid]),
        source (cr_pass_source (&pass, &args.src)),
        tile (slots.within (pass.grid))
  {
    CR_UNROLL
    for (int i = 0; i < 2; i++) {
      if (item.mesh.shift)
        stretch[i] =
            cr_patch_of (&item.mesh, args.tables, &grid, tile.left, tile.top)
                ->stretch[i];
      kernels[i] = cr_kernel (&axes[i].footprint, args.tables,
          cr_kernel_number (&axes[i].footprint, stretch[i]));
    }
  }

  /* With one more sample each way, since positions are rounded to a phase. */
  CR_DEVICE Box find_box () const
  {
    const int lead[2] = { kernels[0].taps / 2 - 1, kernels[1].taps / 2 - 1 },
              taps[2] = { kernels[0].taps + 1, kernels[1].taps + 1 };
    int first[2], size[2];
    CrRegion unused;

    if (item.mesh.shift)
      return bent_box (
          item.mesh, args.tables, grid, pass, tile, lead, taps, unused);
    CR_UNROLL
    for (int i = 0; i < 2; i++) {
      const CrLinear *position = i ? &pass.y : &pass.x;
      int64_t corner = cr_linear_at (position, tile.left, tile.top);
      CrRange range = cr_linear_range (position, tile.width, tile.height);

      first[i] = cr_whole (corner + range.low) - lead[i];
      size[i] = cr_whole (corner + range.high) - lead[i] + taps[i] - first[i];
    }
    return { first[0], first[1], size[0], size[1] };
  }

  /* Whether every sample of the tile takes the same kernels. */
  CR_DEVICE bool is_uniform (const Box &box) const
  {
    return (box.left >= 0 && box.top >= 0 &&
               box.left + box.width <= pass.src_width &&
               box.top + box.height <= pass.src_height) ||
        (cr_kernel_number (&axes[0].footprint, stretch[0]) <=
                axes[0].footprint.outer &&
            cr_kernel_number (&axes[1].footprint, stretch[1]) <=
                axes[1].footprint.outer);
  }

  CR_DEVICE void stage_if_possible ()
  {
    CrLayout layout = pass.layer.layout;
    Box box = find_box ();
    int pitch = cr_stage_pitch (layout, CR_MIN (box.width, CR_MAX_SIDE)),
        bytes[2];

    CR_UNROLL
    for (int i = 0; i < 2; i++)
      bytes[i] =
          CR_CEIL_DIV (kernels[i].run_bytes << kernels[i].phase_bits, 16) * 16;
    if ((int64_t) pitch * box.height + bytes[0] + bytes[1] + CR_STAGE_SLACK >
            args.scratch_bytes ||
        pitch / 16 > (int) blockDim.x || !is_uniform (box))
      return;

    stage = { args.scratch + bytes[0] + bytes[1], pitch,
      ceil_log2 (pitch / 16) };
    CR_UNROLL
    for (int i = 0; i < 2; i++) {
      int to = args.scratch + i * bytes[0];

      for (int at = 16 * threadIdx.x; at < bytes[i]; at += 16 * blockDim.x)
        copy_16_to_shared (
            shared_memory () + to + at, args.tables + kernels[i].weights + at);
      kernels[i].weights = to;
    }

    const Stager stager = { layout, pass.layer, source, stage, item.border,
      box };

    stage_all (1, [&] (int, auto use) { use (stager); });
    origin = stager.origin ();
  }

  /* Adds every `step`th run of columns, from number `slice` on. */
  template <CrLayout LAYOUT>
  CR_DEVICE void add_staged (
      const CrPlace &place, int slice, int step, int64_t *sums) const
  {
    constexpr int BYTES = cr_staged_bytes (LAYOUT),
                  CHANNELS = cr_layout_channels (LAYOUT);
    CrTaps across = cr_kernel_taps (&kernels[0], shared_memory (), place.x),
           down = cr_kernel_taps (&kernels[1], shared_memory (), place.y);
    int first = (int) ((uint32_t) origin + (uint32_t) down.first * stage.pitch +
        (uint32_t) across.first * BYTES);

    CR_NO_UNROLL
    for (int i = slice * CR_WEIGHT_RUN; i < across.count;
         i += step * CR_WEIGHT_RUN) {
      uint2 weights = *(const uint2 *) (across.weights + i);
      int from = first + i * BYTES;

      CR_NO_UNROLL
      for (int j = 0; j < down.count; j += 2) {
        int two = *(const int *) (down.weights + j);

        CR_UNROLL
        for (int k = 0; k < 2; k++, from += stage.pitch) {
          int row[CR_MAX_CHANNELS] = {};

          add_run<LAYOUT> (pass.layer, from, weights, row);
          CR_UNROLL
          for (int c = 0; c < CHANNELS; c++)
            sums[c] += (int64_t) row[c] * (k ? two >> 16 : (int16_t) two);
        }
      }
    }
  }

  template <CrLayout LAYOUT>
  CR_DEVICE void finish (
      int x, int y, const CrPlace &place, const int64_t *sums) const
  {
    constexpr int CHANNELS = cr_layout_channels (LAYOUT);
    int fine[CR_MAX_CHANNELS];

    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      fine[c] = (int) (sums[c] >> CR_FOOTPRINT_FINE_SHIFT);
    if (cr_needs_weighing (LAYOUT, &pass.layer, fine)) {
      CrTaps taps[2];

      cr_footprint_taps (
          &pass, axes, args.tables, stretch, place.x, place.y, taps);
      cr_footprint_finish (
          LAYOUT, &pass, &source, item.border, taps, sums, fine);
    }
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      if (pass.channel[c].slot != CR_NO_SLOT)
        slots.store (pass.channel[c].slot, slots.offset (pass.grid, x, y),
            cr_working_value (&pass.channel[c],
                cr_clamp_fine (LAYOUT, &pass.layer, c, fine[c])));
    }
  }

  template <CrLayout LAYOUT>
  CR_DEVICE void mix () const
  {
    constexpr int CHANNELS = cr_layout_channels (LAYOUT);
    int width_shift = slots.width_shift (pass.grid),
        tile_shift = width_shift + slots.height_shift (pass.grid);
    /* Few taps are not worth sharing. */
    int slices_shift = kernels[0].taps <= 2 * CR_WEIGHT_RUN
        ? 0
        : CR_MAX (ceil_log2 (blockDim.x) - tile_shift, 0);
    int slice = threadIdx.x & ((1 << slices_shift) - 1);

    CR_NO_UNROLL
    for (int sample = threadIdx.x >> slices_shift; sample < 1 << tile_shift;
         sample += blockDim.x) {
      int x = sample & ((1 << width_shift) - 1), y = sample >> width_shift;
      bool exists = x < tile.width && y < tile.height;
      int64_t sums[CR_MAX_CHANNELS] = {};
      CrPlace place = {};

      if (exists) {
        place = cr_place (
            &item.mesh, args.tables, &grid, &pass, tile.left + x, tile.top + y);
        if (stage.pitch) {
          add_staged<LAYOUT> (place, slice, 1 << slices_shift, sums);
        } else {
          CrTaps taps[2];

          cr_footprint_taps (
              &pass, axes, args.tables, stretch, place.x, place.y, taps);
          cr_footprint_add (LAYOUT, &pass, &source, item.border, taps, slice,
              1 << slices_shift, false, sums);
        }
      }
      if (slices_shift)
        add_up<CHANNELS> (sample, slice, sums);
      if (exists && slice == 0)
        finish<LAYOUT> (x, y, place, sums);
    }
  }

  /* Gives slice 0 the sums of all slices. Every thread must call it. */
  template <int CHANNELS>
  CR_DEVICE void add_up (int sample, int slice, int64_t *sums) const
  {
    auto *totals =
        &shared_at<unsigned long long> (args.sums) + sample * CR_MAX_CHANNELS;

    CR_UNROLL
    for (int c = 0; slice == 0 && c < CHANNELS; c++)
      totals[c] = 0;
    __syncthreads ();
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      atomicAdd (totals + c, (unsigned long long) sums[c]);
    __syncthreads ();
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      sums[c] = (int64_t) totals[c];
  }
};

} // namespace

CR_KERNEL (footprint, CrTabledArgs, CR_MAX_THREADS, 3)
{
  make_tabled_tile (
      args, [&] (const CrItem &item, const SlotTile &slots, int i) {
        Footprint footprint (args, item, slots, i);

        footprint.stage_if_possible ();
        with_layout (footprint.pass.layer.layout,
            [&] (auto layout) { footprint.mix<decltype (layout)::value> (); });
        __syncthreads ();
      });
}
