/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Chroma from pixels that are mixed, as reference/subsample.h defines it. */
#include "cpu/mix/mix.h"

#include "reference/subsample.h"

/* A row of pixels, with the one before its first. */
typedef struct
{
  const uint16_t *at;
  uint16_t before;
} Row;

/* Adds the row's share to the chroma of the vector of pixels at `x`. All values
 * are less SIGN. Along the row, the weights are 1:2:1 if `cosited`, or 2:2. */
CR_INLINE Ints
add_row (bool cosited, Ints sum, Row row, intptr_t x, int weight)
{
  const Halves own = load (row.at + x) ^ SIGN;
  Halves back;

  if (!cosited)
    return add_pairs (sum, own, splat (2 * weight));
  back = x ? load (row.at + x - 1) : shift_in (row.before, load (row.at));
  return add_pairs (
      add_pairs (sum, own, splat (weight)), back ^ SIGN, splat (weight));
}

/* Each sample of chroma is made from `n` rows: 1, 2 or 3. */
CR_INLINE void
subsample (bool cosited, int n, Area area, int last_row, const Slot *from,
    Margin margin, Slot *to)
{
  const Ints half = (Ints){ 0 } + (1 << (CR_SUBSAMPLE_BITS - 1));

  for (int y = 0; y < area.height; y++) {
    Row rows[3];

    CR_UNROLL
    for (int j = 0; j < n; j++) {
      const int row = n == 1 ? y : CR_MIN (2 * y + j + 2 - n, last_row);

      rows[j] = n == 3 && row < 0
          ? (Row){ margin.above, margin.corner }
          : (Row){ from->at[row], cosited ? margin.left[row] : 0 };
    }
    CR_UNROLL
    for (intptr_t x = 0; x < TILE_WIDTH / 2; x += LANES) {
      Wide sum = { { half, half } };

      if (x >= area.width)
        break;
      EACH_HALF (h) {
        CR_UNROLL
        for (int j = 0; j < n; j++)
          sum.half[h] = add_row (cosited, sum.half[h], rows[j],
              2 * x + h * LANES, n == 3 ? 1 + j % 2 : 4 / n);
        sum.half[h] >>= CR_SUBSAMPLE_BITS;
      }
      store (&to->at[y][x],
          narrowed_in_order (narrow_signed (sum.half[0], sum.half[1])) ^ SIGN);
    }
  }
}

#define SUBSAMPLE(n) \
  (cr_subsample_reaches_back (chroma->grid, 0) \
          ? subsample ( \
                true, n, chroma->area, pixels.height - 1, from, margin, to) \
          : subsample ( \
                false, n, chroma->area, pixels.height - 1, from, margin, to))

void
cr_subsample (
    const Tile *chroma, Area pixels, Slot *from, Margin margin, Slot *to)
{
  /* The frame's edge is repeated. */
  for (int y = 0; pixels.width % 2 && y < pixels.height; y++)
    from->at[y][pixels.width] = from->at[y][pixels.width - 1];
  if (pixels.width % 2 && cr_subsample_reaches_back (chroma->grid, 1))
    margin.above[pixels.width] = margin.above[pixels.width - 1];

  if (!chroma->grid->sub_y)
    SUBSAMPLE (1);
  else if (cr_subsample_reaches_back (chroma->grid, 1))
    SUBSAMPLE (3);
  else
    SUBSAMPLE (2);
}
