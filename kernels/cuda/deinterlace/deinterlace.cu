/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Deinterlacing. A thread walks down a column of words, so what lay below one
 * sample is at hand as what lies above the next. */
#include "cuda/deinterlace/args.h"
#include "cuda/turn/planes.cuh"

namespace {

template <class Word, bool ALIGNED>
struct Column
{
  static constexpr int BYTES = sizeof (Word);
  static constexpr int PAIRS = CR_DEINTERLACE_ROWS / 2;

  const CrDeinterlace &how;
  const CrFieldPlane &plane;
  int x, step;
  int last_first, last_second; /* the last row of each field */
  CrFieldTaps taps;

  /* One instruction, given the column's address. */
  static CR_DEVICE uint8_t *find (const CrPlane &in, int byte, int y)
  {
    return (uint8_t *) cr_wide_product (
        y, in.stride, (int64_t) (in.data + byte));
  }

  CR_DEVICE uint32_t load (const CrPlane &from, int byte, int y) const
  {
    const uint8_t *at = find (from, byte, y);
    uint32_t word = ALIGNED ? __ldca ((const Word *) at) : 0;

    CR_UNROLL
    for (int i = 0; !ALIGNED && i < BYTES; i++)
      word |= (uint32_t) __ldca (at + i) << 8 * i;
    return cr_field_order (BYTES, &how, word);
  }

  CR_DEVICE void store (int y, uint32_t made, uint32_t given) const
  {
    if ((unsigned) y >= (unsigned) plane.src.rows)
      return;
    *(Word *) find (plane.dst, x, y) = cr_field_order (BYTES, &how, made);
    *(Word *) find (plane.history, x, y) = cr_field_order (BYTES, &how, given);
  }

  /* Moves the taps two rows down, to be about row `y`. Only while they are
   * FILLING can they reach above the plane. */
  template <bool FILLING>
  CR_DEVICE void advance (int y)
  {
    const auto row = [&] (int below, int last) {
      return FILLING ? cr_field_row (y + below, plane.src.rows)
                     : CR_MIN (y + below, last);
    };

    taps.far_up = taps.up[CR_FIELD_REACH];
    CR_UNROLL
    for (int i = 0; i < CR_FIELD_TAPS; i++) {
      taps.up[i] = taps.down[i];
      taps.down[i] = load (
          plane.src, x + (i - CR_FIELD_REACH) * step, row (1, last_first));
    }
    taps.far_down = load (plane.src, x, row (3, last_first));
    taps.old_up = taps.old_down;
    taps.old_down = load (plane.previous, x, row (1, last_first));
    CR_UNROLL
    for (int i = 0; i < 2; i++) {
      taps.second[i] = taps.second[i + 1];
      taps.old_second[i] = taps.old_second[i + 1];
    }
    taps.second[2] = load (plane.src, x, row (2, last_second));
    taps.old_second[2] = load (plane.previous, x, row (2, last_second));
  }

  /* `top` is the first row of the second field. No load could be moved ahead of
   * a store, so all stores come last. */
  CR_DEVICE void walk (int top)
  {
    uint32_t first[PAIRS], second[PAIRS], made[PAIRS];

    advance<true> (top - 4);
    advance<true> (top - 2);
    CR_UNROLL
    for (int i = 0; i < PAIRS; i++) {
      advance<false> (top + 2 * i);
      first[i] = taps.up[CR_FIELD_REACH];
      second[i] = taps.second[1];
      made[i] = cr_deinterlace_word (BYTES, &how, &taps, x);
    }
    CR_UNROLL
    for (int i = 0; i < PAIRS; i++) {
      store (top + 2 * i - 1, first[i], first[i]);
      store (top + 2 * i, how.method == CR_FIELDS_WEAVE ? second[i] : made[i],
          second[i]);
    }
  }

  static CR_DEVICE void run (const CrDeinterlaceArgs &args)
  {
    int row;
    const CrFieldPlane plane =
        args.plane[find_plane (args.first_block_row, row)];
    const int x = (blockIdx.x * CR_DEINTERLACE_THREADS + threadIdx.x) * BYTES,
              beyond = 2 * CR_MAX_SIDE + plane.second_parity;
    Column column = { args.how, plane, x,
      cr_field_has_room (&plane, x) ? plane.step : 0,
      cr_field_row (beyond + 1, plane.src.rows),
      cr_field_row (beyond, plane.src.rows), {} };

    wait_for_earlier_kernel ();
    let_next_kernel_start ();
    if (x < plane.src.row_bytes)
      column.walk (row * CR_DEINTERLACE_ROWS + plane.second_parity);
  }
};

} // namespace

CR_KERNEL (deinterlace_1, CrDeinterlaceArgs, CR_DEINTERLACE_THREADS, 6)
{
  Column<uint8_t, true>::run (args);
}

CR_KERNEL (deinterlace_2, CrDeinterlaceArgs, CR_DEINTERLACE_THREADS, 6)
{
  Column<uint16_t, true>::run (args);
}

CR_KERNEL (
    deinterlace_2_unaligned, CrDeinterlaceArgs, CR_DEINTERLACE_THREADS, 4)
{
  Column<uint16_t, false>::run (args);
}

/* Only RGB10A2 has such words, so one kernel serves any alignment. */
CR_KERNEL (deinterlace_4, CrDeinterlaceArgs, CR_DEINTERLACE_THREADS, 2)
{
  Column<uint32_t, false>::run (args);
}
