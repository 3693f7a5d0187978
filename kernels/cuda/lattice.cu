/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The lattice mixer for any formats and sizes; repack.cu takes the common ones.
 *
 * Each thread keeps to one column of a staged box, so a warp reads along rows.
 * It filters each row across, and then makes a run of samples down the column
 * from those, two at a time. Where the run goes in the slot is the turn. */
#include "write.cuh"

namespace {

/* One channel of one pass. BYTES is whether it has eight bits; then the two
 * samples of a pair share a word throughout. */
template <bool BYTES>
struct Column
{
  static constexpr int PAIRS = CR_LATTICE_RUN / 2;

  const CrLatticePass &pass;
  const CrRounding &rounding;
  const int channel;
  const int first; /* the first tap's sample, in the box's first row */
  const uint8_t (&weights)[4];

  /* The channel of the sample at this offset. */
  CR_DEVICE uint32_t read (int offset) const
  {
    const CrLayer &layer = pass.layer;
    int shift = layer.shift[channel];

    if (BYTES)
      return shared_at<uint8_t> (offset + shift / 8);
    if (layer.layout == CR_LAYOUT_4_IN_4)
      return shared_at<uint32_t> (offset) >> shift & layer.max[channel];
    return __byte_perm (shared_at<uint16_t> (offset + shift / 16 * 2), 0,
               layer.big_endian ? 0x4401 : 0x4410) >>
        shift % 16 &
        layer.max[channel];
  }

  /* Working values from sums of sixteenths; for BYTES, in both halves. */
  CR_DEVICE uint32_t round (uint32_t sixteenths) const
  {
    int gain = 16 * pass.probes;

    if (!BYTES)
      return cr_working_value (&rounding, (int) sixteenths * gain);

    /* A byte's working value is itself, or has up to eight more bits. */
    int drop = rounding.drop - (pass.probes == 4 ? 2 : pass.probes == 2);

    return (sixteenths * 16 + 0x10001u * (rounding.bias / pass.probes)) >>
        drop &
        0x10001u * (0xffffu >> drop);
  }

  /* Pair p takes ROWS rows from p * STRIDE on, each of TAPS samples. */
  template <int TAPS, int STRIDE, int ROWS>
  CR_DEVICE Words<PAIRS> make_run (int row) const
  {
    constexpr int N = (PAIRS - 1) * STRIDE + ROWS;
    const int bytes = cr_layout_bytes (pass.layer.layout);
    uint32_t across[N] = {};
    Words<PAIRS> pairs;

    CR_UNROLL
    for (int j = 0; j < N; j++) {
      CR_UNROLL
      for (int i = 0; i < TAPS; i++)
        across[j] += (TAPS == 1 ? 1 : weights[i]) *
            read (first + (row + j) * pass.stage.pitch + i * bytes);
    }

    CR_UNROLL
    for (int p = 0; p < PAIRS; p++) {
      uint32_t sums[2] = {};

      CR_UNROLL
      for (int j = 0; j < ROWS; j++) {
        constexpr int SCALE = TAPS == 1 ? 4 : 1;
        uint32_t even = SCALE * pass.weights_down[0][j],
                 odd = SCALE * pass.weights_down[1][j];

        sums[0] += across[p * STRIDE + j] * (BYTES ? even + (odd << 16) : even);
        sums[1] += across[p * STRIDE + j] * odd;
      }
      pairs.w[p] =
          BYTES ? round (sums[0]) : round (sums[0]) | round (sums[1]) << 16;
    }
    return pairs;
  }
};

struct PassMixer
{
  const CrLatticeArgs &args;
  const CrLatticePass &pass;
  const SlotTile &slots;
  const int start; /* of the box, in shared memory */

  /* `across` and `down` count the tile's samples along the source's axes. */
  CR_DEVICE void store_run (
      int slot, int across, int down, Words<CR_LATTICE_RUN / 2> pairs) const
  {
    int first = args.writer.slot_offset[slot],
        pitch = args.writer.slot_pitch[pass.grid];

    if (args.transposed) {
      if (pass.flips_down)
        pairs =
            rearrange<4> (pairs, [] (int i) { return 14 - i / 2 * 2 + i % 2; });
      first += across * pitch + 2 * down;
      shared_at<uint2> (first) = uint2{ pairs.w[0], pairs.w[1] };
      shared_at<uint2> (first + 8) = uint2{ pairs.w[2], pairs.w[3] };
      return;
    }
    first += (pass.flips_down ? down + CR_LATTICE_RUN - 1 : down) * pitch +
        2 * across;
    pitch = pass.flips_down ? -pitch : pitch;
    CR_UNROLL
    for (int k = 0; k < CR_LATTICE_RUN; k++)
      shared_at<uint16_t> (first + k * pitch) =
          (uint16_t) (pairs.w[k / 2] >> k % 2 * 16);
  }

  template <bool BYTES, int TAPS, int STRIDE, int ROWS>
  CR_DEVICE void mix () const
  {
    int width_shift = slots.width_shift (pass.grid),
        height_shift = slots.height_shift (pass.grid);
    int shift = args.transposed ? height_shift : width_shift,
        length = 1 << (args.transposed ? width_shift : height_shift);
    int across = threadIdx.x & ((1 << shift) - 1), parity = across % 2;
    int first = start +
        (pass.across.first[parity] + across / 2 * pass.across.stride) *
            cr_layout_bytes (pass.layer.layout);

    CR_NO_UNROLL
    for (int c = 0; c < cr_layout_channels (pass.layer.layout); c++) {
      const Column<BYTES> column = { pass, pass.channel[c], c, first,
        pass.across.weights[parity] };

      if (column.rounding.slot == CR_NO_SLOT)
        continue;
      CR_NO_UNROLL
      for (int run = (threadIdx.x >> shift) * CR_LATTICE_RUN; run < length;
           run += (blockDim.x >> shift) * CR_LATTICE_RUN)
        store_run (column.rounding.slot, across,
            pass.flips_down ? length - CR_LATTICE_RUN - run : run,
            column.template make_run<TAPS, STRIDE, ROWS> (run / 2 * STRIDE));
    }
  }

  template <bool BYTES, int TAPS>
  CR_DEVICE void mix () const
  {
    if (pass.stride_down == 1)
      mix<BYTES, TAPS, 1, 3> ();
    else if (pass.stride_down == 2)
      mix<BYTES, TAPS, 2, 3> ();
    else
      mix<BYTES, TAPS, 4, 5> ();
  }

  template <bool BYTES>
  CR_DEVICE void mix () const
  {
    if (pass.copies)
      mix<BYTES, 1, 2, 2> ();
    else if (BYTES && pass.taps_across == 1)
      mix<BYTES, 1> ();
    else if (pass.taps_across <= 2)
      mix<BYTES, 2> ();
    else
      mix<BYTES, 3> ();
  }
};

template <class Use>
CR_DEVICE void
with_stager (const CrLatticeArgs &args, const CrLatticePass &pass, Use use)
{
  const CrSource source = { pass.plane, pass.plane };
  int across = args.transposed ? blockIdx.y : blockIdx.x,
      down = args.transposed ? blockIdx.x : blockIdx.y;

  use (Stager{ pass.layer.layout, pass.layer, source, pass.stage,
      args.placement.border,
      { pass.first[0] + across * pass.per_tile[0],
          pass.first[1] + down * pass.per_tile[1], pass.size[0],
          pass.size[1] } });
}

} // namespace

CR_KERNEL (lattice, CrLatticeArgs, CR_MAX_THREADS, 4)
{
  const CrPlacement &placement = args.placement;
  const CrMesh flat = {};
  const SlotTile slots (args.writer, placement.grid, 0);
  CrRegion region = slots.region (flat, nullptr);
  int n_passes = region == CR_REGION_OUTSIDE ? 0 : args.n_passes;

  wait_for_earlier_kernel ();
  stage_all (n_passes,
      [&] (int i, auto use) { with_stager (args, args.pass[i], use); });
  CR_NO_UNROLL
  for (int i = 0; i < n_passes; i++) {
    const CrLatticePass &pass = args.pass[i];

    with_stager (args, pass, [&] (const Stager &stager) {
      const PassMixer mixer = { args, pass, slots,
        pass.stage.offset + stager.skew () };

      if (pass.layer.max[0] == 255)
        mixer.mix<true> ();
      else
        mixer.mix<false> ();
    });
  }
  __syncthreads ();
  write_tile (slots, flat, nullptr, region);
}
