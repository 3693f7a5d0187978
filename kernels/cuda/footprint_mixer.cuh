/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How a block's threads walk one pass of the footprint mixer. */
#pragma once

#include "footprint_plan.cuh"
#include "footprint_taps.cuh"

/* A kernel that a whole tile takes. Its weights stay in the tables: the cache
 * serves them as fast as shared memory would. */
struct TileKernel
{
  const uint8_t *weights;
  int phase_bits, run_bytes;

  /* Half a phase has been added to `position`. */
  CR_DEVICE const int16_t *at (int64_t position) const
  {
    auto phase =
        (uint32_t) ((uint64_t) (uint32_t) position << (phase_bits & 31) >> 32);

    return (
        const int16_t *) (weights + (uint64_t) phase * (uint32_t) run_bytes);
  }
};

/* Holds copies of what its loops read, since the compiler would fetch the
 * originals again after each store. */
template <CrLayout LAYOUT>
struct Mixer
{
  static constexpr int BYTES = cr_staged_bytes (LAYOUT),
                       CHANNELS = cr_layout_channels (LAYOUT),
                       ROWS = BYTES <= 2 ? 4 : 2;
  static constexpr bool MAY_WEIGH =
      CHANNELS == 4 || LAYOUT == CR_LAYOUT_BYTE_AND_ALPHA;

  const PassPlan &plan;
  const CrLayer layer;
  const Box tile = plan.tile;
  const int origin = plan.origin, pitch = plan.stage.pitch;
  const TileKernel across = kernel (0), down = kernel (1);

  CR_DEVICE TileKernel kernel (int i) const
  {
    return { plan.tables + plan.kernels[i].weights, plan.kernels[i].phase_bits,
      plan.kernels[i].run_bytes };
  }

  CR_DEVICE int first_tap (int64_t x, int64_t y) const
  {
    return (int) ((uint32_t) origin + (uint32_t) cr_whole (y) * pitch +
        (uint32_t) cr_whole (x) * BYTES);
  }

  /* sum (filter, shift, values) gives a sample's sums, shifted. If `together`,
   * all threads must call it equally often. */
  template <class Sum>
  CR_DEVICE void make_fine (Sum sum, bool together, int *fine) const
  {
    sum (PlainFilter<LAYOUT>{ layer }, true, CR_FOOTPRINT_FINE_SHIFT, fine);
    if constexpr (MAY_WEIGH) {
      bool weighs = cr_needs_weighing (LAYOUT, &layer, fine);
      int weighted[CHANNELS] = {};

      if (weighs || (together && layer.alpha_max))
        sum (WeighingFilter<LAYOUT>{ layer }, weighs, CR_WEIGHT_BITS, weighted);
      if (weighs)
        cr_unpremultiply (LAYOUT, &layer, weighted, fine);
    }
  }

  /* Four taps each way, at a rounded position. */
  template <class Filter>
  CR_DEVICE void sum_small (
      const Filter &filter, int64_t x, int64_t y, int shift, int *values) const
  {
    int64_t sums[Filter::CHANNELS] = {};

    add_taps (
        filter,
        [&] (int) {
          return StagedRows<LAYOUT, 4>{ first_tap (x, y), pitch };
        },
        { across.at (x), 0, 1, 4 }, { down.at (y), 0, 1, 4 }, sums);
    CR_UNROLL
    for (int c = 0; c < Filter::CHANNELS; c++)
      values[c] = (int) (sums[c] >> shift);
  }

  /* A thread steps through CR_GROUP samples of one cell's row. They are spread
   * out, so that neighbouring threads read neighbouring taps. make (x, y, fine)
   * gives N channels, from number `first` on. */
  template <int N, bool UNROLLED, class Make>
  CR_DEVICE void walk_groups (int first, Make make) const
  {
    int lanes_shift = plan.width_shift - 2,
        gap_shift = plan.placer.mesh_shift
        ? CR_MIN (lanes_shift, plan.placer.mesh_shift - plan.placer.sub_x - 2)
        : lanes_shift;
    int lane = threadIdx.x & ((1 << lanes_shift) - 1),
        x = lane + (CR_GROUP - 1) * (lane >> gap_shift << gap_shift);
    int slot_pitch = plan.slot_pitch;
    Sink sinks[N];

    CR_UNROLL
    for (int c = 0; c < N; c++)
      sinks[c] = plan.sinks[first + c];
    CR_NO_UNROLL
    for (int y = threadIdx.x >> lanes_shift; y < tile.height;
         y += blockDim.x >> lanes_shift) {
      CrPlace place = plan.placer.at (x, y);
      int fine[CR_GROUP][N];
      auto step = [&] (int *values) {
        make (place.x, place.y, values);
        place.x += place.step_x;
        place.y += place.step_y;
      };
      auto store = [&] (int k, const int *values) {
        CR_UNROLL
        for (int c = 0; c < N; c++) {
          if (N == 1 || sinks[c].slot >= 0)
            sinks[c].store (
                y * slot_pitch + 2 * (x + (k << gap_shift)), values[c]);
        }
      };

      place.step_x = (int64_t) ((uint64_t) place.step_x << gap_shift);
      place.step_y = (int64_t) ((uint64_t) place.step_y << gap_shift);
      if constexpr (UNROLLED) {
        CR_UNROLL
        for (int k = 0; k < CR_GROUP; k++)
          step (fine[k]);
        CR_UNROLL
        for (int k = 0; k < CR_GROUP; k++)
          store (k, fine[k]);
      } else {
        CR_NO_UNROLL
        for (int k = 0; k < CR_GROUP; k++) {
          step (fine[0]);
          store (k, fine[0]);
        }
      }
    }
  }

  CR_DEVICE void mix_small () const
  {
    if constexpr (LAYOUT == CR_LAYOUT_BYTES_4 || LAYOUT == CR_LAYOUT_1_IN_2 ||
        LAYOUT == CR_LAYOUT_2_IN_4) {
      using Filter = SparseFilter<LAYOUT>;
      bool skips_one = MAY_WEIGH ? plan.sinks[0].slot < 0 : layer.shift[0];
      const Filter filter = { skips_one };

      if (MAY_WEIGH ? !layer.alpha_max && (skips_one || plan.sinks[3].slot < 0)
                    : layer.max[0] == 255)
        return walk_groups<Filter::CHANNELS, !MAY_WEIGH> (
            MAY_WEIGH && skips_one, [&] (int64_t x, int64_t y, int *fine) {
              sum_small (filter, x, y, CR_FOOTPRINT_FINE_SHIFT, fine);
            });
    }
    walk_groups<CHANNELS, LAYOUT <= CR_LAYOUT_BYTES_2> (
        0, [&] (int64_t x, int64_t y, int *fine) {
          make_fine (
              [&] (auto filter, bool, int shift, int *values) {
                sum_small (filter, x, y, shift, values);
              },
              false, fine);
        });
  }

  /* Gives all of a sample's threads the shifted total of their sums. */
  CR_DEVICE void add_up (
      int sample, const int64_t *sums, int shift, int *values) const
  {
    /* In two parts, since 64-bit atomics are slow. */
    uint2 *totals = &shared_at<uint2> (plan.sums) + sample * CR_MAX_CHANNELS;

    __syncthreads ();
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      totals[c] = {};
    __syncthreads ();
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      atomicAdd (&totals[c].x, (uint32_t) (sums[c] >> shift));
      atomicAdd (&totals[c].y, (uint32_t) sums[c] & ((1 << shift) - 1));
    }
    __syncthreads ();
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      values[c] = (int) (totals[c].x + (totals[c].y >> shift));
  }

  /* A sample's threads form 1 << columns_shift columns and 1 << rows_shift
   * rows, and this one is number `slice`. */
  struct Slice
  {
    int slice, columns_shift, rows_shift;

    CR_DEVICE TapShare across (const int16_t *weights, int count) const
    {
      return { weights, slice & ((1 << columns_shift) - 1), 1 << columns_shift,
        count };
    }

    CR_DEVICE TapShare down (const int16_t *weights, int count) const
    {
      return { weights, slice >> columns_shift, 1 << rows_shift, count };
    }
  };

  /* add (filter, place, slice, sums) adds a slice of one sample's taps. */
  template <bool MAY_SHARE, class Add>
  CR_DEVICE void walk_samples (int most_columns_shift, Add add) const
  {
    int width_shift = plan.width_shift,
        tile_shift = width_shift + plan.height_shift;
    /* Few taps are not worth sharing. */
    int shift = !MAY_SHARE || plan.kernels[1].taps <= 2 * CR_WEIGHT_RUN
        ? 0
        : CR_MAX (ceil_log2 (blockDim.x) - tile_shift, 0);
    int columns_shift = CR_MIN (shift, CR_MAX (most_columns_shift, shift / 2));
    const Slice slice = { (int) threadIdx.x & ((1 << shift) - 1), columns_shift,
      shift - columns_shift };

    CR_NO_UNROLL
    for (int sample = threadIdx.x >> shift; sample < 1 << tile_shift;
         sample += blockDim.x) {
      int x = sample & ((1 << width_shift) - 1), y = sample >> width_shift;
      bool exists = x < tile.width && y < tile.height;
      CrPlace place = exists ? plan.placer.at (x, y) : CrPlace{};
      int fine[CHANNELS];

      make_fine (
          [&] (auto filter, bool wanted, int drop, int *values) {
            int64_t sums[CHANNELS] = {};

            if (exists && wanted)
              add (filter, place, slice, sums);
            CR_UNROLL
            for (int c = 0; c < CHANNELS; c++)
              values[c] = (int) (sums[c] >> drop);
            if (shift)
              add_up (sample, sums, drop, values);
          },
          shift, fine);
      CR_UNROLL
      for (int c = 0; c < CHANNELS; c++) {
        const Sink sink = plan.sinks[c];

        if (slice.slice == 0 && sink.slot >= 0)
          sink.store (y * plan.slot_pitch + 2 * x, fine[c]);
      }
    }
  }

  template <int RUNS>
  CR_DEVICE void mix_staged () const
  {
    int columns = plan.kernels[0].taps, rows = plan.kernels[1].taps;

    walk_samples<!RUNS> (
        0, [&] (auto filter, CrPlace place, Slice slice, int64_t *sums) {
          int first = first_tap (place.x, place.y);

          add_taps<RUNS> (
              filter,
              [&] (int j) {
                return StagedRows<LAYOUT, ROWS>{ first + j * pitch, pitch };
              },
              slice.across (across.at (place.x), columns),
              slice.down (down.at (place.y), rows), sums);
        });
  }

  CR_DEVICE void mix_unstaged (const CrPass &pass, const CrAxis *axes) const
  {
    const CrSource source = plan.source;
    const CrBorder border = plan.border;

    walk_samples<true> (
        2, [&] (auto filter, CrPlace place, Slice slice, int64_t *sums) {
          CrTaps taps[2];

          cr_footprint_taps (
              &pass, axes, plan.tables, plan.stretch, place.x, place.y, taps);
          add_taps (
              filter,
              [&] (int j) {
                return SourceRows < LAYOUT,
                       MAY_WEIGH ? 2
                                 : ROWS > (layer, source, border, taps[0].first,
                                              taps[1].first + j);
              },
              slice.across (taps[0].weights, taps[0].count),
              slice.down (taps[1].weights, taps[1].count), sums);
        });
  }
};
