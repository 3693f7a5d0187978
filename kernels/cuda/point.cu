/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The point mixer through slots: a plain filter with any change of format. */
#include "cuda/sampler.cuh"
#include "cuda/write.cuh"

namespace {

template <CrLayout LAYOUT, CrFilter FILTER, bool PACKED_422>
struct Mixer : Sampler<LAYOUT, FILTER, PACKED_422>
{
  using Base = Sampler<LAYOUT, FILTER, PACKED_422>;
  using Base::Base;
  using Base::pass;
  using Base::place;

  static constexpr int CHANNELS = cr_layout_channels (LAYOUT);

  /* Where each channel goes. One or two keep this in registers. */
  struct Outlets
  {
    CrRounding rounding[CHANNELS];
    uint32_t address[CHANNELS]; /* of its slot, if it has one */
  };

  CR_DEVICE Outlets find_outlets (const SlotTile &slots) const
  {
    Outlets outlets;

    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      outlets.rounding[c] = pass.channel[c];
      outlets.address[c] = opaque (shared_address () +
          slots.writer.slot_offset[CR_MAX (pass.channel[c].slot, 0)]);
    }
    return outlets;
  }

  /* Adds the probes of N samples, from `across` to the right on. CAREFUL takes
   * unstaged taps and uneven alpha too; without it, the latter returns false.
   */
  template <bool CAREFUL, int N>
  CR_DEVICE bool add_probes (int across, int (&sums)[CHANNELS][N]) const
  {
    /* Nearest is bilinear without fractions. */
    const uint32_t kept = pass.filter == CR_FILTER_NEAREST ? 0 : UINT32_MAX;

    return this->for_probes (place.x + across * place.step_x,
        place.y + across * place.step_y, [&] (int64_t x, int64_t y) {
          CR_UNROLL
          for (int k = 0; k < N; k++, x += place.step_x, y += place.step_y) {
            CrSample taps[Base::TAPS * Base::TAPS];
            const Fraction fx = Fraction::of (x & kept),
                           fy = Fraction::of (y & kept);
            int fine[CR_MAX_CHANNELS];

            this->template get_taps<CAREFUL> (x, y, taps);
            filter_fine<Base::TAP_LAYOUT, FILTER> (
                pass.layer, taps, fx, fy, fine, this->pairing ());
            if (cr_alpha_is_uneven (LAYOUT, FILTER, &pass.layer, taps)) {
              if (!CAREFUL)
                return false;
              cr_weigh_fine (LAYOUT, FILTER, &pass.layer, taps, fx, fy, fine);
            }
            CR_UNROLL
            for (int c = 0; c < CHANNELS; c++)
              sums[c][k] += fine[c];
          }
          return true;
        });
  }

  template <bool CAREFUL, int N>
  CR_DEVICE bool mix_samples (
      const Outlets &outlets, int across, int offset) const
  {
    int sums[CHANNELS][N] = {};

    if (!add_probes<CAREFUL> (across, sums))
      return false;
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      if (outlets.rounding[c].slot == CR_NO_SLOT)
        continue;
      CR_UNROLL
      for (int k = 0; k < N; k++)
        sums[c][k] = cr_working_value (&outlets.rounding[c], sums[c][k]);
      store_slot (outlets.address[c] + offset, sums[c]);
    }
    return true;
  }

  /* Calls `mix` with each of a thread's offsets in the slots, until it returns
   * false. Keeping a mesh's cell from row to row would take too many registers.
   */
  template <class Mix>
  CR_DEVICE void walk (const SlotTile &slots, Share &share, Mix mix)
  {
    const Box box = slots.on (pass.grid);
    const bool bent = this->placement.mesh.shift;

    if (!bent)
      this->start_at (box.left + share.x, box.top + share.y, false);
    CR_NO_UNROLL
    for (; share.y < share.end; share.y += this->tile.row_step) {
      if (bent) {
        this->enter_cell (box.left + share.x, box.top + share.y);
        this->place_in_cell ();
      }
      if (!mix (slots.offset (pass.grid, share.x, share.y)))
        break;
      this->leave (false);
    }
  }

  CR_DEVICE void mix (const SlotTile &slots)
  {
    const Box box = slots.on (pass.grid);
    Share share (this->tile, CR_GROUP, box.top);

    if (box.left + share.x >= this->tile.grid_width)
      return;
    this->find_box (this->placement.mesh.shift);
    this->find_origin ();

    /* The rest have enough in flight, one sample at a time. */
    if constexpr (FILTER == CR_FILTER_BILINEAR && LAYOUT != CR_LAYOUT_4_IN_4 &&
        LAYOUT != CR_LAYOUT_4_IN_8) {
      const Outlets outlets = find_outlets (slots);

      if (this->staged)
        walk (slots, share, [&] (int offset) {
          return mix_samples<false, CR_GROUP> (
              CHANNELS <= 2 ? outlets : find_outlets (slots), 0, offset);
        });
    }
    if (share.y < share.end)
      walk (slots, share, [&] (int offset) {
        CR_NO_UNROLL
        for (int k = 0; k < CR_GROUP; k++)
          mix_samples<true, 1> (find_outlets (slots), k, offset + 2 * k);
        return true;
      });
  }
};

template <CrFilter FILTER>
CR_DEVICE void
mix_pass (
    const CrPointArgs &args, const CrPointPass &tile, const SlotTile &slots)
{
  with_layout (tile.pass.layer.layout, [&] (auto constant) {
    constexpr CrLayout LAYOUT = decltype (constant)::value;

    if constexpr (FILTER == CR_FILTER_BILINEAR &&
        (LAYOUT == CR_LAYOUT_1_IN_2 || LAYOUT == CR_LAYOUT_2_IN_4)) {
      if (tile.pass.layer.max[0] == 255)
        return Mixer<LAYOUT, FILTER, true> (
            args.placement, tile, slots.column, slots.row)
            .mix (slots);
    }
    Mixer<LAYOUT, FILTER, false> (args.placement, tile, slots.column, slots.row)
        .mix (slots);
  });
}

} // namespace

CR_KERNEL (point, CrPointArgs, CR_MAX_THREADS, 3)
{
  const CrPlacement &placement = args.placement;
  const SlotTile slots (args.writer, placement.grid, 0,
      from_the_outside_in (blockIdx.y, args.rows));
  CrRegion region = slots.region (placement.mesh, placement.tables);
  int n_passes = region == CR_REGION_OUTSIDE ? 0 : args.n_passes;

  wait_for_earlier_kernel ();
  stage_all (n_passes, [&] (int i, auto use) {
    TileBox box = { placement, args.pass[i], slots.column, slots.row };

    box.find_box (placement.mesh.shift);
    if (box.staged)
      use (box.stager (args.pass[i].pass.layer.layout));
  });
  CR_NO_UNROLL
  for (int i = 0; i < n_passes; i++) {
    if (args.pass[i].pass.filter == CR_FILTER_BICUBIC)
      mix_pass<CR_FILTER_BICUBIC> (args, args.pass[i], slots);
    else
      mix_pass<CR_FILTER_BILINEAR> (args, args.pass[i], slots);
  }
  __syncthreads ();
  write_tile (slots, placement.mesh, placement.tables, region);
}
