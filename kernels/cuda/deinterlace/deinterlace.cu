/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Deinterlacing. A thread walks down a column of words, so what lay below one
 * sample is at hand as what lies above the next. */
#include "cuda/deinterlace/args.h"
#include "cuda/turn/planes.cuh"

namespace {

template <class Word>
struct Column
{
  static constexpr int BYTES = sizeof (Word);

  const CrDeinterlace &how;
  const CrFieldPlane &plane;
  int x, step;
  CrFieldTaps taps;

  CR_DEVICE uint32_t load (const uint8_t *at) const
  {
    uint32_t word = 0;

    if ((uintptr_t) at % BYTES == 0)
      return cr_field_order (BYTES, &how, __ldca ((const Word *) at));
    CR_NO_UNROLL
    for (int i = 0; i < BYTES; i++)
      word |= (uint32_t) __ldca (at + i) << 8 * i;
    return cr_field_order (BYTES, &how, word);
  }

  CR_DEVICE const uint8_t *find (const CrPlane &from, int y) const
  {
    return address_of (from, x, cr_field_row (y, plane.src.rows));
  }

  /* The output and the history have aligned rows. */
  CR_DEVICE void store (int y, uint32_t made, uint32_t given) const
  {
    if ((unsigned) y >= (unsigned) plane.src.rows)
      return;
    *(Word *) address_of (plane.dst, x, y) = cr_field_order (BYTES, &how, made);
    *(Word *) address_of (plane.history, x, y) =
        cr_field_order (BYTES, &how, given);
  }

  /* Moves the taps two rows down, to be about row `y`. */
  CR_DEVICE void advance (int y)
  {
    const uint8_t *below = find (plane.src, y + 1);

    taps.far_up = taps.up[CR_FIELD_REACH];
    CR_UNROLL
    for (int i = 0; i < CR_FIELD_TAPS; i++) {
      taps.up[i] = taps.down[i];
      taps.down[i] = load (below + (i - CR_FIELD_REACH) * step);
    }
    taps.far_down = load (find (plane.src, y + 3));
    taps.old_up = taps.old_down;
    taps.old_down = load (find (plane.previous, y + 1));
    CR_UNROLL
    for (int i = 0; i < 2; i++) {
      taps.second[i] = taps.second[i + 1];
      taps.old_second[i] = taps.old_second[i + 1];
    }
    taps.second[2] = load (find (plane.src, y + 2));
    taps.old_second[2] = load (find (plane.previous, y + 2));
  }

  static CR_DEVICE void run (const CrDeinterlaceArgs &args)
  {
    constexpr int PAIRS = CR_DEINTERLACE_ROWS / 2;
    int row;
    const CrFieldPlane &plane =
        args.plane[find_plane (args.first_block_row, row)];
    const int x = (blockIdx.x * CR_DEINTERLACE_THREADS + threadIdx.x) * BYTES;
    const int top = row * CR_DEINTERLACE_ROWS + plane.second_parity;
    Column column = { args.how, plane, x,
      cr_field_has_room (&plane, x) ? plane.step : 0, {} };
    CrFieldTaps &taps = column.taps;
    uint32_t first[PAIRS], second[PAIRS], made[PAIRS];

    wait_for_earlier_kernel ();
    if (x >= plane.src.row_bytes)
      return;
    column.advance (top - 4);
    column.advance (top - 2);
    /* No load could be moved ahead of a store, so all stores come last. */
    CR_UNROLL
    for (int i = 0; i < PAIRS; i++) {
      column.advance (top + 2 * i);
      first[i] = taps.up[CR_FIELD_REACH];
      second[i] = taps.second[1];
      made[i] = cr_deinterlace_word (BYTES, &args.how, &taps, x);
    }
    CR_UNROLL
    for (int i = 0; i < PAIRS; i++) {
      column.store (top + 2 * i - 1, first[i], first[i]);
      column.store (top + 2 * i,
          args.how.method == CR_FIELDS_WEAVE ? second[i] : made[i], second[i]);
    }
  }
};

} // namespace

CR_KERNEL (deinterlace_1, CrDeinterlaceArgs, CR_DEINTERLACE_THREADS, 8)
{
  Column<uint8_t>::run (args);
}

CR_KERNEL (deinterlace_2, CrDeinterlaceArgs, CR_DEINTERLACE_THREADS, 6)
{
  Column<uint16_t>::run (args);
}

CR_KERNEL (deinterlace_4, CrDeinterlaceArgs, CR_DEINTERLACE_THREADS, 4)
{
  Column<uint32_t>::run (args);
}
