/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Takes the codes of a layer's channels from the slots. With MATRIX, those of
 * its colours are still to be made from their grid's working values. Without,
 * each may still have to be scaled. */
#pragma once

#include "cuda/write/codes.cuh"

template <int SAMPLES, int CHANNELS, bool MATRIX, bool HAS_BYTES>
struct CodeFetcher
{
  using Codes = Words<SAMPLES / 2>;
  static constexpr int COLORS = CR_MIN (CHANNELS, 3),
                       SLOTS = MATRIX ? 3 : COLORS;
  /* The byte of its 16 bits that a colour's code of 8 lies in. */
  static constexpr int COLOR_BYTE = MATRIX && HAS_BYTES;

  uint32_t slots[SLOTS], fourth_slot = 0, padding = 0;
  bool has_fourth = false;
  const bool scales;
  Formula<COLOR_BYTE> formulas[COLORS];

  CR_DEVICE CodeFetcher (const CrWriter &writer, const CrStoredLayer &layer,
      int piece, bool scales)
      : scales (scales)
  {
    const uint32_t column = shared_address () + 2 * SAMPLES * piece;

    CR_UNROLL
    for (int j = 0; j < SLOTS; j++)
      slots[j] = opaque (
          column + (MATRIX ? writer.grid[layer.grid].slot[j] : layer.slot[j]));
    CR_UNROLL
    for (int c = 0; (MATRIX || scales) && c < COLORS; c++)
      formulas[c] =
          Formula<COLOR_BYTE>::of (writer.component[layer.component[c]]);
    if (CHANNELS == 4) {
      fourth_slot = opaque (column + layer.slot[3]);
      has_fourth = !layer.padding;
      padding = opaque (0x10001u * layer.padding);
    }
  }

  CR_DEVICE void fetch (int y, Codes (&codes)[CHANNELS]) const
  {
    Codes values[SLOTS];

    CR_UNROLL
    for (int j = 0; j < SLOTS; j++)
      values[j] = load_slot<SAMPLES> (slots[j] + y * CR_SLOT_PITCH);
    CR_UNROLL
    for (int c = 0; c < COLORS; c++) {
      if constexpr (MATRIX)
        codes[c] = formulas[c].template apply<COLORS == 1> (values);
      else
        codes[c] = values[c];
    }
    CR_UNROLL
    for (int c = 0; !MATRIX && scales && c < COLORS; c++) {
      const Codes own[] = { values[c] };

      codes[c] = formulas[c].apply (own);
    }
    if constexpr (CHANNELS == 4) {
      CR_UNROLL
      for (uint32_t &word : codes[3].w)
        word = padding;
      if (has_fourth)
        codes[3] = load_slot<SAMPLES> (fourth_slot + y * CR_SLOT_PITCH);
    }
  }
};
