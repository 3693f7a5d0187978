/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Packs a tile's codes into the bytes of one layer of the output. A warp's
 * stores leave no gaps, which would cost a packet each on the host's bus. */
#pragma once

#include "cuda/write/groups.cuh"
#include "reference/write.h"

struct LayerStore
{
  const Tile &tile;
  const CrStoredLayer &layer;
  const bool is_zeros;

  /* Stores piece number `piece` of every few rows from `y` on. make (offset, y)
   * gives its WORDS, where `offset` is that of the row in a slot. */
  template <int WORDS, class Make>
  CR_DEVICE void store_pieces (int piece, int y, Make make) const
  {
    const CrPlane &plane = layer.plane;
    const int left = tile.column * layer.tile_bytes,
              top = tile.row * layer.tile_rows;
    const int rows = CR_MIN (plane.rows - top, layer.tile_rows),
              room = CR_MIN (plane.row_bytes - left, layer.tile_bytes) -
        4 * WORDS * piece;
    uint8_t *first = address_of (plane, left + 4 * WORDS * piece,
        tile.item * tile.writer.item_rows + top);
    auto store_rows = [&] (auto store) {
      CR_NO_UNROLL
      for (; y < rows; y += layer.row_step)
        store (first + cr_wide_product (y, plane.stride, 0),
            make (y * CR_SLOT_PITCH, y));
    };

    if (room >= layer.least_room)
      store_rows ([] (uint8_t *to, const Words<WORDS> &words) {
        store_aligned (to, words);
      });
    else if (room > 0)
      store_rows ([=] (uint8_t *to, const Words<WORDS> &words) {
        store_ragged (to, words, room);
      });
  }

  CR_DEVICE int own_piece () const
  {
    return (int) threadIdx.x & ((1 << layer.pieces_shift) - 1);
  }

  /* pack (codes) makes a piece from each channel's codes. */
  template <CrPacking PACKING, int CHANNELS, class Pack>
  CR_DEVICE void store_samples (Pack pack) const
  {
    constexpr int SAMPLES = cr_piece_samples (PACKING);
    using Codes = Words<SAMPLES / 2>;
    const uint32_t column = shared_address () + 2 * SAMPLES * own_piece ();

    store_pieces<sizeof pack ((Codes *) nullptr) / 4> (own_piece (),
        (int) (threadIdx.x >> layer.pieces_shift), [&] (int offset, int) {
          Codes codes[CHANNELS];

          CR_UNROLL
          for (int c = 0; c < CHANNELS; c++)
            codes[c] = load_slot<SAMPLES> (column + offset + layer.slot[c]);
          return pack (codes);
        });
  }

  CR_DEVICE void store_bytes () const
  {
    store_samples<CR_PACK_BYTE, 1> ([] (const Words<4> *codes) {
      return rearrange<2> (codes[0], [] (int i) { return 2 * i; });
    });
  }

  static CR_DEVICE uint32_t interleave_bytes (uint32_t first, uint32_t second)
  {
    return __byte_perm (first, second, 0x6240);
  }

  CR_DEVICE void store_2_bytes () const
  {
    store_samples<CR_PACK_2_BYTES, 2> ([] (const Words<4> *codes) {
      Words<4> words;

      CR_UNROLL
      for (int i = 0; i < 4; i++)
        words.w[i] = interleave_bytes (codes[0].w[i], codes[1].w[i]);
      return words;
    });
  }

  /* Of two words with two values each: both first values, then both second. */
  static CR_DEVICE void interleave_halves (
      uint32_t first, uint32_t second, uint32_t &low, uint32_t &high)
  {
    low = __byte_perm (first, second, 0x5410);
    high = __byte_perm (first, second, 0x7632);
  }

  CR_DEVICE void store_4_bytes () const
  {
    const uint32_t padding = (uint32_t) layer.padding;

    store_samples<CR_PACK_4_BYTES, 4> ([=] (const Words<2> *codes) {
      Words<4> words;

      CR_UNROLL
      for (int i = 0; i < 2; i++)
        interleave_halves (interleave_bytes (codes[0].w[i], codes[1].w[i]),
            interleave_bytes (codes[2].w[i], codes[3].w[i]), words.w[2 * i],
            words.w[2 * i + 1]);
      CR_UNROLL
      for (uint32_t &word : words.w)
        word |= padding;
      return words;
    });
  }

  CR_DEVICE void store_words () const
  {
    const uint32_t order = layer.big_endian ? 0x2301 : 0x3210;

    store_samples<CR_PACK_WORD, 1> ([&] (const Words<4> *codes) {
      Words<4> words;

      CR_UNROLL
      for (int i = 0; i < 4; i++)
        words.w[i] = __byte_perm (codes[0].w[i] << layer.shift, 0, order);
      return words;
    });
  }

  CR_DEVICE void store_2_words () const
  {
    store_samples<CR_PACK_2_WORDS, 2> ([&] (const Words<2> *codes) {
      Words<4> words;

      CR_UNROLL
      for (int i = 0; i < 2; i++)
        interleave_halves (codes[0].w[i] << layer.shift,
            codes[1].w[i] << layer.shift, words.w[2 * i], words.w[2 * i + 1]);
      return words;
    });
  }

  CR_DEVICE void store_4_words () const
  {
    const CrSample padding = layer.padding;

    store_samples<CR_PACK_4_WORDS, 4> ([=] (const Words<1> *codes) {
      Words<4> words;

      CR_UNROLL
      for (int i = 0; i < 2; i++)
        interleave_halves (codes[2 * i].w[0], codes[2 * i + 1].w[0], words.w[i],
            words.w[2 + i]);
      CR_UNROLL
      for (int i = 0; i < 4; i++)
        words.w[i] |= (uint32_t) (padding >> i % 2 * 32);
      return words;
    });
  }

  CR_DEVICE void store_10_10_10_2 () const
  {
    const uint32_t padding = (uint32_t) layer.padding;

    store_samples<CR_PACK_10_10_10_2, 4> ([=] (const Words<2> *codes) {
      Words<4> words = {};

      CR_UNROLL
      for (int k = 0; k < 4; k++) {
        CR_UNROLL
        for (int c = 0; c < 4; c++)
          words.w[k] += (uint32_t) half_at (codes[c], k) << 10 * c;
        words.w[k] |= padding;
      }
      return words;
    });
  }

  /* At an odd width, the last luma also fills the pair's spare place. */
  CR_DEVICE void store_422 () const
  {
    const int x = 8 * own_piece (), width = tile.on (0).width;
    uint32_t orders[4];

    CR_UNROLL
    for (int k = 0; k < 4; k++) {
      const uint32_t second = x + 2 * k + 1 < width ? 2 : 0,
                     chromas = 0x0504 + k % 2 * 0x0202;

      orders[k] =
          layer.shift ? second << 12 | chromas : second << 8 | chromas << 4;
    }
    store_pieces<4> (own_piece (), (int) (threadIdx.x >> layer.pieces_shift),
        [&] (int offset, int y) {
          const uint32_t beside = shared_address () + y * CR_SLOT_PITCH + x;
          const Words<2> first = load_slot<4> (beside + layer.slot[1]),
                         second = load_slot<4> (beside + layer.slot[2]);
          Words<4> words =
              load_slot<8> (shared_address () + offset + 2 * x + layer.slot[0]);

          CR_UNROLL
          for (int k = 0; k < 4; k++)
            words.w[k] = __byte_perm (words.w[k],
                interleave_bytes (first.w[k / 2], second.w[k / 2]), orders[k]);
          return words;
        });
  }

  CR_DEVICE CrNormalization normalization (int channel) const
  {
    return is_zeros ? CrNormalization{}
                    : tile.writer.normalization[layer.component[channel]];
  }

  /* Four values of BYTES each: codes, or floats. */
  template <int BYTES>
  static CR_DEVICE Words<BYTES> pack_values (
      const int (&codes)[4], const CrNormalization (&normalizations)[4])
  {
    auto value = [&] (int k) {
      return cr_normalize (&normalizations[k], codes[k]);
    };

    if constexpr (BYTES == 1)
      return { { join_halves (
          codes[0] + codes[1] * 256, codes[2] + codes[3] * 256) } };
    else if constexpr (BYTES == 2)
      return { { join_halves (
                     cr_half_bits (value (0)), cr_half_bits (value (1))),
          join_halves (cr_half_bits (value (2)), cr_half_bits (value (3))) } };
    else
      return { { __float_as_uint (value (0)), __float_as_uint (value (1)),
          __float_as_uint (value (2)), __float_as_uint (value (3)) } };
  }

  template <int BYTES>
  CR_DEVICE void store_floats () const
  {
    const CrNormalization own = normalization (0);

    store_samples<CR_PACK_FLOAT32, 1> ([&] (const Words<2> *codes) {
      return pack_values<BYTES> (
          { half_at (codes[0], 0), half_at (codes[0], 1), half_at (codes[0], 2),
              half_at (codes[0], 3) },
          { own, own, own, own });
    });
  }

  /* A piece's four values belong to two samples. */
  template <int BYTES>
  CR_DEVICE void store_3_channels () const
  {
    const int y = (int) ((threadIdx.x >> layer.pieces_shift) / 3),
              piece = (int) threadIdx.x - (3 * y << layer.pieces_shift);
    CrNormalization normalizations[4] = {};
    uint32_t from[4];

    if (y >= layer.row_step)
      return;
    CR_UNROLL
    for (int k = 0; k < 4; k++) {
      const unsigned x = (4 * piece + k) / 3u, channel = (4 * piece + k) % 3u;

      from[k] = shared_address () + 2 * x +
          (channel == 0          ? layer.slot[0]
                  : channel == 1 ? layer.slot[1]
                                 : layer.slot[2]);
      if (BYTES > 1)
        normalizations[k] = normalization (channel);
    }
    store_pieces<BYTES> (piece, y, [&] (int offset, int) {
      int codes[4];

      CR_UNROLL
      for (int k = 0; k < 4; k++)
        codes[k] = shared_ref<uint16_t> (from[k] + offset);
      return pack_values<BYTES> (codes, normalizations);
    });
  }

  CR_DEVICE void store () const
  {
    switch ((CrPacking) layer.packing) {
      case CR_PACK_BYTE:
        return store_bytes ();
      case CR_PACK_2_BYTES:
        return store_2_bytes ();
      case CR_PACK_3_BYTES:
        return store_3_channels<1> ();
      case CR_PACK_4_BYTES:
        return store_4_bytes ();
      case CR_PACK_422:
        return store_422 ();
      case CR_PACK_WORD:
        return store_words ();
      case CR_PACK_2_WORDS:
        return store_2_words ();
      case CR_PACK_4_WORDS:
        return store_4_words ();
      case CR_PACK_10_10_10_2:
        return store_10_10_10_2 ();
      case CR_PACK_FLOAT16:
        return store_floats<2> ();
      case CR_PACK_3_FLOAT16:
        return store_3_channels<2> ();
      case CR_PACK_FLOAT32:
        return store_floats<4> ();
      case CR_PACK_3_FLOAT32:
        return store_3_channels<4> ();
    }
  }
};
