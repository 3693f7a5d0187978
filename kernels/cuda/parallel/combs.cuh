/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The combs: reference/sample.h's bilinear filter, with all that depends on a
 * sample's column worked out once for its strip. */
#pragma once

#include "cuda/parallel/args.h"
#include "cuda/point/weigh.cuh"

/* Where a tile's taps start along one axis of the source. */
struct TileStart
{
  int first;
  uint32_t corner; /* the position of the tile's corner from there, in 8.24 */

  CR_DEVICE TileStart (const CrCombAxis &axis, uint32_t tile)
  {
    const int64_t low = axis.low + axis.per_tile * tile;

    first = cr_whole (low);
    corner = ((uint32_t) low >> (32 - CR_POSITION_BITS)) + axis.corner;
  }
};

/* The two taps of one lane in any row. A weight of 256 would fit neither a byte
 * nor, times another, a half. So a lone tap counts twice, with half of it. */
struct Column
{
  uint32_t address, gap, fraction;

  /* `origin` is the address that the source's first column would have. */
  static CR_DEVICE Column of (
      const CrCombPass &pass, uint32_t origin, int first, uint32_t position)
  {
    const int index = first + (int) (position >> CR_POSITION_BITS),
              last = pass.axis[0].last;
    const uint32_t fraction =
        __byte_perm (position, 0, pass.is_nearest ? 0x4444 : 0x4442);
    const bool is_lone = !fraction | ((uint32_t) index >= (uint32_t) last);

    return { origin + cr_clamp_to (index, last) * pass.sample_bytes,
      is_lone ? 0u : pass.sample_bytes, is_lone ? CR_WHOLE / 2 : fraction };
  }
};

template <CrComb KIND>
struct Comb
{
  static constexpr bool IS_PIXEL = KIND >= CR_COMB_3_BYTES,
                        HAS_ALPHA = KIND == CR_COMB_4_BYTES ||
      KIND == CR_COMB_10_10_10_2,
                        HAS_WORDS = KIND == CR_COMB_2_WORDS ||
      KIND == CR_COMB_WORDS_APART || KIND >= CR_COMB_10_10_10;
  static constexpr int TEETH = IS_PIXEL ? 3 + HAS_ALPHA : 2,
                       COLUMNS = IS_PIXEL ? 1 : 2,
                       WINDOWS = KIND == CR_COMB_BYTES_APART ||
          KIND == CR_COMB_WORDS_APART
      ? 2
      : 1;
  /* The bytes of a pixel are weighed across and down at once. */
  static constexpr bool SHARES_WEIGHTS = IS_PIXEL && !HAS_WORDS;
  /* One selector picks the taps of this many teeth. */
  static constexpr int PICKED = HAS_WORDS || WINDOWS > 1 ? 1 : 2,
                       SELECTORS = CR_CEIL_DIV (TEETH, PICKED);

  uint32_t windows[WINDOWS], selectors[SELECTORS], weights[COLUMNS];
  uint32_t skew; /* of a pixel of three bytes, which may lie in three words */

  static CR_DEVICE Comb of (
      const CrCombPass &pass, const Column (&columns)[COLUMNS])
  {
    Comb comb = {};

    comb.skew = columns[0].address;
    CR_UNROLL
    for (int i = 0; i < WINDOWS; i++)
      comb.windows[i] = ~3u &
          min (columns[i].address, columns[COLUMNS - WINDOWS + i].address);
    CR_UNROLL
    for (int i = 0; i < COLUMNS; i++)
      comb.weights[i] =
          CR_WHOLE + columns[i].fraction * (HAS_WORDS ? 0xff : 0xffff);
    CR_UNROLL
    for (int i = 0; i < TEETH; i++) {
      const Column &column = columns[i % COLUMNS];
      const uint32_t offset =
          IS_PIXEL ? 0 : column.address - comb.windows[i % WINDOWS];

      comb.selectors[i / PICKED] +=
          (pass.tooth[i].selector + offset * (HAS_WORDS ? 0x1111 : 0x11) +
              column.gap * (HAS_WORDS ? 0x1100 : 0x10))
          << i % PICKED * 8;
    }
    return comb;
  }

  CR_DEVICE Words<2> read (uint32_t address) const
  {
    if constexpr (KIND == CR_COMB_3_BYTES)
      return skip_bytes (
          load_shared_words<3> (shared_pointer (address)), (int) skew);
    else
      return load_shared_words<2> (shared_pointer (address));
  }

  /* Each selector's taps, in the row of position `y` and in the next. */
  CR_DEVICE void pick (
      const CrCombPass &pass, uint32_t y, uint32_t (&taps)[2][SELECTORS]) const
  {
    CR_UNROLL
    for (int i = 0; i < 2 * SELECTORS; i++) {
      const Words<2> window = read (i % 2 * pass.room.pitch +
          dot_2<false, true> (
              pass.room.pitch << 16, y, (int) windows[i / 2 % WINDOWS]));

      taps[i % 2][i / 2] =
          __byte_perm (window.w[0], window.w[1], selectors[i / 2]);
    }
  }

  /* Adds each tooth's fine value at position `y`, with any bits below it. */
  CR_DEVICE void add (
      const CrCombPass &pass, uint32_t y, int (&sums)[TEETH]) const
  {
    const int fraction_byte = pass.is_nearest ? 4 : 2;
    uint32_t taps[2][SELECTORS];

    pick (pass, y, taps);
    CR_UNROLL
    for (int i = 0; i < TEETH; i++) {
      const uint32_t across = weights[i % COLUMNS];
      auto add_row = [&] (int row, uint32_t weights, int sum) {
        const uint32_t own = taps[row][i / PICKED];

        return HAS_WORDS
            ? dot_2<false, false> (own & pass.tooth[i].mask, weights, sum)
            : i % PICKED ? dot_2<false, true> (weights, own, sum)
                         : dot_2<false, false> (weights, own, sum);
      };

      if constexpr (SHARES_WEIGHTS) {
        const uint32_t below =
            across * __byte_perm (y, 0, 0x4440 + fraction_byte);

        sums[i] =
            add_row (0, across * CR_WHOLE - below, add_row (1, below, sums[i]));
      } else {
        /* A word's rows have no room for the sum. */
        const int early = HAS_WORDS ? 0 : sums[i];

        sums[i] +=
            advance (add_row (0, across, early), add_row (1, across, early),
                fraction_in (y, fraction_byte)) -
            early;
      }
    }
  }

  /* The bits that lie below a fine value in such a sum. */
  static CR_DEVICE int below_fine (const CrTooth &tooth)
  {
    return HAS_WORDS     ? (int) ((tooth.mask & -tooth.mask) - 1)
        : SHARES_WEIGHTS ? CR_WHOLE - 1
                         : 0;
  }

  /* The sum includes the tooth's bias. */
  static CR_DEVICE int working_value (const CrTooth &tooth, int sum)
  {
    return (HAS_WORDS ? min (sum, tooth.most) : sum) >> tooth.drop;
  }
};

/* Weighs the colours of one pixel by alpha, where that is uneven. `to` is its
 * place in the slots. */
template <CrComb KIND>
CR_DEVICE void
weigh_pixel (const CrCombPass &pass, Column column, uint32_t y, uint32_t to)
{
  const uint32_t first =
                     column.address + (y >> CR_POSITION_BITS) * pass.room.pitch,
                 fy = pass.is_nearest ? 0 : y >> 16 & 0xff;
  uint32_t taps[4], differences = 0;
  int fine[CR_MAX_CHANNELS];

  CR_UNROLL
  for (int i = 0; i < 4; i++) {
    taps[i] = shared_ref<uint32_t> (
        first + i / 2 * pass.room.pitch + i % 2 * column.gap);
    /* Into the order of the teeth. */
    if (KIND == CR_COMB_4_BYTES)
      taps[i] = __funnelshift_r (taps[i], taps[i], 8 * pass.tooth[0].selector);
    differences |= taps[i] ^ taps[0];
  }
  if (!(differences >> (KIND == CR_COMB_4_BYTES ? 24 : 30)))
    return;
  if constexpr (KIND == CR_COMB_4_BYTES) {
    weigh_bytes (taps, false, column.fraction, fy, fine);
  } else {
    const CrLayer layer = layer_10_10_10_2 ();
    const CrSample samples[] = { taps[0], taps[1], taps[2], taps[3] };

    cr_filter_fine (CR_LAYOUT_4_IN_4, CR_FILTER_BILINEAR, &layer, samples,
        (int) column.fraction, (int) fy, fine);
  }
  CR_UNROLL
  for (int c = 0; c < CR_ALPHA; c++) {
    const CrTooth &tooth = pass.tooth[c];

    shared_ref<uint16_t> (to + tooth.slot) =
        (uint16_t) Comb<KIND>::working_value (
            tooth, fine[c] * (Comb<KIND>::below_fine (tooth) + 1) + tooth.bias);
  }
}

/* Goes over a strip again that has met alpha. */
template <CrComb KIND>
CR_DEVICE void
weigh_strip (const CrCombPass &pass, Column column, uint32_t y, uint32_t to,
    int per_step, int count)
{
  CR_NO_UNROLL
  for (int k = 0; k < count; k++)
    weigh_pixel<KIND> (
        pass, column, y + k * pass.axis[1].step, to + k * per_step);
}
