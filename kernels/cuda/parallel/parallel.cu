/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The point mixer with bilinear, where the map is parallel to the axes. A
 * tile's source follows from its number, so it needs no plan. */
#include "cuda/common/copy.cuh"
#include "cuda/common/strips.cuh"
#include "cuda/parallel/combs.cuh"
#include "cuda/write/writer.cuh"

namespace {

/* One pass of one tile, on one of its team's threads. Lanes go along the
 * source's x, and steps along its y. */
struct PassOfTile
{
  const CrWriter &writer;
  const CrCombPass &pass;
  const int tile_x, tile_y;

  const int thread = (int) threadIdx.x - pass.team.first_thread;
  const TileStart x = TileStart (pass.axis[0], tile_x),
                  y = TileStart (pass.axis[1], tile_y);
  /* From the plane's first block to the first that is staged. */
  const int left = byte_of (x.first) & ~15;

  CR_DEVICE int byte_of (int column) const
  {
    return cr_clamp_to (column, pass.axis[0].last) * pass.sample_bytes +
        pass.rows.skew;
  }

  CR_DEVICE void stage () const
  {
    const BlockColumn own (pass.room, thread);
    const int start = left + 16 * own.column;

    if (own.exists &
        (start < byte_of (x.first + pass.axis[0].taps - 1) + pass.sample_bytes))
      own.copy (pass.rows.first_block + (uint32_t) start,
          { pass.rows.stride, pass.axis[1].last, y.first, pass.axis[1].taps },
          pass.room.offset);
  }

  CR_DEVICE Column column (int lane, uint32_t offset) const
  {
    return Column::of (pass,
        shared_address () + pass.room.offset + pass.rows.skew - left, x.first,
        x.corner + lane * pass.axis[0].step + offset);
  }

  template <class Kind>
  CR_DEVICE Kind comb (int lane, int second_lane, uint32_t offset) const
  {
    if constexpr (Kind::COLUMNS == 1)
      return Kind::of (pass, { column (lane, offset) });
    else
      return Kind::of (
          pass, { column (lane, offset), column (lane + second_lane, offset) });
  }

  /* The sums of RUN steps from position `at` on. With probes, `second` is the
   * comb of those that lie further across. */
  template <bool HAS_PROBES, class Kind, int RUN>
  CR_DEVICE void add_run (const Kind &first, const Kind &second, uint32_t at,
      int (&sums)[RUN][Kind::TEETH]) const
  {
    const CrCombAxis *axes = pass.axis;
    bool is_second = false;
    uint32_t offset = 0;

    CR_UNROLL
    for (int i = 0; i < RUN * Kind::TEETH; i++)
      sums[i % RUN][i / RUN] = pass.tooth[i / RUN].bias;
    CR_NO_UNROLL
    do {
      const Kind own = is_second ? second : first;

      CR_UNROLL
      for (int k = 0; k < RUN; k++) {
        own.add (pass, at + offset + k * axes[1].step, sums[k]);
        CR_UNROLL
        for (int i = 0; HAS_PROBES && i < Kind::TEETH; i++)
          sums[k][i] &= ~Kind::below_fine (pass.tooth[i]);
      }
      /* Counts through the probes, with x as the lower digit. */
      is_second ^= axes[0].spread != 0;
      offset ^= is_second ? 0 : axes[1].spread;
    } while (HAS_PROBES && is_second | (offset != 0));
  }

  /* So many steps of one comb, RUN at a time. */
  template <CrComb KIND, bool HAS_PROBES, int RUN>
  CR_DEVICE void mix_strip (
      int lane, int second_lane, int step, int count) const
  {
    using Kind = Comb<KIND>;
    constexpr int TEETH = Kind::TEETH;
    const Kind first = comb<Kind> (lane, second_lane, 0),
               second = comb<Kind> (lane, second_lane, pass.axis[0].spread);
    const SlotSteps steps = { writer.transposed };
    SlotCursor<TEETH, false> slots (steps, pass.tooth, lane, step);
    uint32_t at = y.corner + step * pass.axis[1].step;
    int least_alpha = INT32_MAX, done = 0;

    if (!Kind::IS_PIXEL)
      slots.slot[1] += second_lane * steps.per_lane ();
    CR_NO_UNROLL
    do {
      int sums[RUN][TEETH], values[TEETH][RUN];

      add_run<HAS_PROBES> (first, second, at, sums);
      CR_UNROLL
      for (int k = 0; k < RUN; k++) {
        least_alpha = min (least_alpha, sums[k][TEETH - 1]);
        CR_UNROLL
        for (int i = 0; i < TEETH; i++)
          values[i][k] = Kind::working_value (pass.tooth[i], sums[k][i]);
      }
      slots.put (values, steps.transposed);
      at += RUN * pass.axis[1].step;
      done += RUN;
    } while (RUN > 1 && done < count);

    if constexpr (Kind::HAS_ALPHA) {
      if (least_alpha < pass.opaque)
        weigh_strip<KIND> (pass, column (lane, 0),
            at - done * pass.axis[1].step, steps.address (lane, step),
            steps.per_step (), count);
    }
  }

  template <CrComb KIND, bool HAS_PROBES = false>
  CR_DEVICE void mix_strips () const
  {
    constexpr int RUN = cr_comb_run (KIND, HAS_PROBES);
    const int steps = pass.axis[1].size - (tile_y << pass.axis[1].tile_shift);

    CR_NO_UNROLL
    for (int i = thread; i < pass.n_strips; i += pass.team.threads) {
      const int step = i >> pass.combs_shift << pass.strip_shift;

      if (step < steps)
        mix_strip<KIND, HAS_PROBES, RUN> (
            (i & ((1 << pass.combs_shift) - 1)) << pass.lane_shift,
            pass.second_lane, step, min (1 << pass.strip_shift, steps - step));
    }

    /* A margin is made a step at a time: first the one above, then beside. */
    CR_NO_UNROLL
    for (int i = thread; !HAS_PROBES && i < pass.n_margin;
         i += pass.team.threads) {
      const bool is_above = i < pass.n_above;
      const int second_lane =
          is_above ? pass.second_lane : min (pass.second_lane, 1);

      mix_strip<KIND, false, 1> (
          is_above ? i << pass.lane_shift : -1 - second_lane, second_lane,
          is_above ? -1 : pass.n_margin - 1 - i - !!pass.n_above, 1);
    }
  }

  template <CrComb KIND>
  CR_DEVICE void mix_pairs () const
  {
    if (pass.axis[0].spread | pass.axis[1].spread)
      mix_strips<KIND, true> ();
    else
      mix_strips<KIND> ();
  }

  CR_DEVICE void mix () const
  {
    switch ((CrComb) pass.comb) {
      case CR_COMB_2_BYTES:
        return mix_pairs<CR_COMB_2_BYTES> ();
      case CR_COMB_2_WORDS:
        return mix_pairs<CR_COMB_2_WORDS> ();
      case CR_COMB_BYTES_APART:
        return mix_pairs<CR_COMB_BYTES_APART> ();
      case CR_COMB_WORDS_APART:
        return mix_pairs<CR_COMB_WORDS_APART> ();
      case CR_COMB_3_BYTES:
        return mix_strips<CR_COMB_3_BYTES> ();
      case CR_COMB_3_OF_4_BYTES:
        return mix_strips<CR_COMB_3_OF_4_BYTES> ();
      case CR_COMB_4_BYTES:
        return mix_strips<CR_COMB_4_BYTES> ();
      case CR_COMB_10_10_10:
        return mix_strips<CR_COMB_10_10_10> ();
      case CR_COMB_10_10_10_2:
        return mix_strips<CR_COMB_10_10_10_2> ();
    }
  }
};

} // namespace

CR_KERNEL (parallel, CrParallelArgs, CR_MAX_THREADS, 4)
{
  const CrWriter &writer = args.writer;
  const Tile tile = Tile::due (writer, args.first_tile);
  const PassOfTile own = { writer, args.pass[task_of_warp (args.pass_of_warp)],
    tile.along_source (0), tile.along_source (1) };
  TileContent content = TileContent::covered ();

  if (writer.has_edges) {
    if (grid_to_classify () >= 0)
      tile_summary ().find (
          tile, CR_CONTENT_PICTURE, args.grid, grid_to_classify ());
    __syncthreads ();
    content = tile_summary ().content ();
  }
  wait_for_earlier_kernel ();
  if (content.shows_picture ()) {
    own.stage ();
    finish_copies ();
    own.mix ();
    __syncthreads ();
  }
  write_tile (tile, content, { args.grid, args.no_mesh, args.tables });
}
