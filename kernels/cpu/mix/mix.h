/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The mixers. Each fills its pass's slots for the tile, and may spill into the
 * rest of them. */
#pragma once

#include "cpu/read/read.h"

#define cr_mix_lattice CR_FOR_ISA (cr_mix_lattice)
#define cr_mix_scale CR_FOR_ISA (cr_mix_scale)
#define cr_mix_by_picking CR_FOR_ISA (cr_mix_by_picking)
#define cr_mix_subtiles CR_FOR_ISA (cr_mix_subtiles)
#define cr_mix_straight CR_FOR_ISA (cr_mix_straight)
#define cr_subsample CR_FOR_ISA (cr_subsample)

void cr_mix_lattice (const Pass *pass);
void cr_mix_scale (const Pass *pass);

/* Whether cr_mix_by_picking suits a pass: nearest, parallel to the axes, and
 * shrunk by no more than a half. */
CR_INLINE bool
can_pick (const CrItem *item, const CrPass *pass)
{
  const CrLinear *x = &pass->x, *y = &pass->y;
  const int64_t step = x->per_x + x->per_y;
  const bool parallel =
      item->transposed ? !x->per_x && !y->per_y : !x->per_y && !y->per_x;

  return FAST_PICK && pass->filter == CR_FILTER_NEAREST && !item->mesh.shift &&
      parallel && !pass->spread[0] && !pass->spread[1] &&
      CR_MAX (step, -step) <= 2 * CR_ONE;
}

/* It leaves a tile whose samples lie too far apart to cr_mix_subtiles. */
void cr_mix_by_picking (const Pass *pass);

/* The point and footprint mixers, under any map. */
void cr_mix_subtiles (const Pass *pass);

/* level.c from pixels of 3 or 4 bytes straight to the output, in any order.
 * Returns false if the tile has to go through the slots. */
bool cr_mix_straight (const Pass *pass, Shortcut shortcut);

/* One component of the pixels just before a tile. */
typedef struct
{
  uint16_t *left, *above;
  uint16_t corner;
} Margin;

/* Makes a tile of chroma from the slot of its `pixels`. The margin is read only
 * along an axis where chroma reaches back. */
void cr_subsample (
    const Tile *chroma, Area pixels, Slot *from, Margin margin, Slot *to);

CR_INLINE Halves
working_values (const Channel *channel, Wide fine)
{
  const CrRounding *rounding = &channel->rounding;

  EACH_HALF (h)
    fine.half[h] = (fine.half[h] + rounding->bias) >> rounding->drop;
  return min_halves (
      narrow (fine.half[0], fine.half[1]), splat (rounding->limit));
}

/* A CrRounding for sums of 16 bits. It drops bits or has a gain. */
typedef struct
{
  int gain, drop, bias, limit;
} Rounding;

/* The sums have `bits` fewer than fine values. */
CR_INLINE Rounding
find_rounding (const CrRounding *rounding, int bits)
{
  const int drop = rounding->drop - bits;

  return (Rounding){ 1 << CR_MAX (-drop, 0), CR_MAX (drop, 0),
    rounding->bias >> bits, rounding->limit };
}

CR_INLINE Halves
round_halves (Rounding rounding, Halves sums)
{
  const Halves bias = splat (rounding.bias);

  return min_halves ((min_halves (sums, ~bias) + bias) >> rounding.drop,
      splat (rounding.limit));
}

CR_INLINE Wide
clamp_fine (const Channel *channel, Wide fine)
{
  EACH_HALF (h)
    fine.half[h] =
        clamp_ints (fine.half[h], (Ints){ 0 } + (channel->max << CR_FINE_BITS));
  return fine;
}
