/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The lattice mixer for any formats and sizes; repack.cu takes the common ones.
 *
 * Each thread keeps to one column of a staged box, so a warp reads along rows.
 * It filters each row across, and then makes a run of samples down the column
 * from those, two at a time. Where the run goes in the slot is the turn. */
#include "cuda/lattice_args.h"
#include "cuda/write.cuh"

namespace {

constexpr int PAIRS = CR_LATTICE_RUN / 2;

/* One thread's column of a strand, with TAPS taps across. BYTES is whether it
 * has eight bits; then the two samples of a pair share a word throughout. */
template <bool BYTES, int TAPS>
struct Column
{
  const CrStrand &strand;
  uint32_t address[TAPS], order[TAPS], weight[TAPS];

  CR_DEVICE
  Column (const CrStrand &strand, uint32_t first, int parity) : strand (strand)
  {
    CR_UNROLL
    for (int i = 0; i < TAPS; i++, first += strand.sample_bytes) {
      address[i] = BYTES ? first : first & ~3u;
      order[i] = strand.order + 0x11 * (first % 4);
      weight[i] = TAPS == 1 ? 1 : strand.weights_across[parity][i];
    }
  }

  /* A field of more than eight bits stays where it is in its two bytes. */
  CR_DEVICE uint32_t filter_row (int offset) const
  {
    uint32_t sum = 0;

    CR_UNROLL
    for (int i = 0; i < TAPS; i++) {
      const uint8_t *tap = shared_pointer (address[i] + offset);

      sum += weight[i] *
          (BYTES ? *tap
                 : __byte_perm (*(const uint32_t *) tap, 0, order[i]) &
                      strand.mask);
    }
    return sum;
  }

  /* Pair p takes ROWS rows from p * STRIDE on. Two rows are a plain copy. */
  template <int STRIDE, int ROWS>
  CR_DEVICE Words<PAIRS> make_run (int offset) const
  {
    uint32_t across[(PAIRS - 1) * STRIDE + ROWS];
    Words<PAIRS> pairs;

    make_group<true> (across,
        [&] (int j) { return filter_row (offset + j * strand.row_bytes); });
    CR_UNROLL
    for (int p = 0; p < PAIRS; p++) {
      uint32_t sums[2] = { strand.bias, strand.bias };

      CR_UNROLL
      for (int j = 0; j < ROWS; j++) {
        CR_UNROLL
        for (int k = 0; k < (BYTES ? 1 : 2); k++)
          sums[k] += BYTES || ROWS > 2 || j == k
              ? across[p * STRIDE + j] * strand.weights_down[k][j]
              : 0;
      }
      pairs.w[p] = BYTES
          ? sums[0] >> strand.drop & strand.limit
          : __byte_perm (CR_MIN (sums[0] >> strand.drop, strand.limit),
                CR_MIN (sums[1] >> strand.drop, strand.limit), 0x5410);
    }
    return pairs;
  }
};

struct StrandMixer
{
  const CrStrand &strand;
  const bool transposed;
  const int tile_across;

  CR_DEVICE void store_run (uint32_t address, const Words<PAIRS> &pairs) const
  {
    if (transposed) {
      uint2 *to = (uint2 *) shared_pointer (address);

      to[0] = uint2{ pairs.w[0], pairs.w[1] };
      to[1] = uint2{ pairs.w[2], pairs.w[3] };
      return;
    }
    CR_UNROLL
    for (int k = 0; k < CR_LATTICE_RUN; k++)
      *(uint16_t *) shared_pointer (address + k * strand.slot_down) =
          (uint16_t) (pairs.w[k / 2] >> k % 2 * 16);
  }

  template <bool BYTES, int TAPS, int STRIDE, int ROWS>
  CR_DEVICE void mix () const
  {
    const int across = threadIdx.x & ((1 << strand.columns_shift) - 1),
              parity = across & 1;
    const uint32_t skew =
        (strand.skew + tile_across * strand.skew_per_tile) & 15;
    const uint32_t slot =
        shared_address () + strand.slot + across * strand.slot_across;
    const Column<BYTES, TAPS> column (strand,
        shared_address () + skew + strand.first[parity] +
            (across >> 1) * strand.pair_bytes,
        parity);

    CR_NO_UNROLL
    for (int run = (threadIdx.x >> strand.columns_shift) * CR_LATTICE_RUN;
         run < strand.length;
         run += (blockDim.x >> strand.columns_shift) * CR_LATTICE_RUN)
      store_run (slot + run * strand.slot_down,
          column.template make_run<STRIDE, ROWS> (
              (run >> 1) * STRIDE * strand.row_bytes));
  }

  template <bool BYTES, int TAPS>
  CR_DEVICE void mix () const
  {
    if (strand.stride_down == 1)
      mix<BYTES, TAPS, 1, 3> ();
    else if (strand.stride_down == 2)
      mix<BYTES, TAPS, 2, 3> ();
    else
      mix<BYTES, TAPS, 4, 5> ();
  }

  template <bool BYTES>
  CR_DEVICE void mix () const
  {
    if (strand.copies)
      mix<BYTES, 1, 2, 2> ();
    else if (strand.taps_across <= 2)
      mix<BYTES, 2> ();
    else
      mix<BYTES, 3> ();
  }
};

} // namespace

CR_KERNEL (lattice, CrLatticeArgs, CR_MAX_THREADS, 4)
{
  const CrMesh flat = {};
  const SlotTile slots (args.writer, args.placement.grid, 0);
  const CrRegion region = slots.region (flat, nullptr);
  const int across = args.transposed ? blockIdx.y : blockIdx.x,
            down = args.transposed ? blockIdx.x : blockIdx.y;

  wait_for_earlier_kernel ();
  if (region != CR_REGION_OUTSIDE) {
    stage_all (args.n_boxes, [&] (int i, auto use) {
      const CrLatticeBox &box = args.box[i];
      const CrSource source = { box.plane, box.plane };

      /* Where pixels map one to one, nothing is weighted by alpha. */
      if (box.layer.layout != CR_LAYOUT_BYTE_AND_ALPHA)
        use (Stager{ box.layer.layout, box.layer, source, box.stage,
            args.placement.border,
            { box.first[0] + across * box.per_tile[0],
                box.first[1] + down * box.per_tile[1], box.size[0],
                box.size[1] } });
    });
    CR_NO_UNROLL
    for (int i = 0; i < args.n_strands; i++) {
      const StrandMixer mixer = { args.strand[i], args.transposed, across };

      if (args.strand[i].mask == 255)
        mixer.mix<true> ();
      else
        mixer.mix<false> ();
    }
    __syncthreads ();
  }
  write_tile (slots, flat, nullptr, region);
}
