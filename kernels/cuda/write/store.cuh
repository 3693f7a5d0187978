/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Packs a tile's codes into the bytes of one layer of the output. A warp's
 * stores leave no gaps, which would cost a packet each on the host's bus. */
#pragma once

#include "cuda/write/fetch.cuh"
#include "reference/write.h"

/* An index that differs among a warp's threads would make their loads take
 * turns. */
CR_DEVICE int
one_of_three (const int32_t *values, unsigned index)
{
  return index == 0 ? values[0] : index == 1 ? values[1] : values[2];
}

/* With MATRIX, it applies the colour matrix on the way. */
template <bool MATRIX>
struct LayerStore
{
  const Tile &tile;
  const CrStoredLayer &layer;
  const TileContent content;
  const bool scales = layer.scales && content.is_covered ();
  const unsigned thread = threadIdx.x - layer.first_thread;

  /* Stores piece number `piece` of every few rows from `y` on. make (y) gives
   * its WORDS. */
  template <int WORDS, class Make>
  CR_DEVICE void store_pieces (int piece, int y, Make make) const
  {
    const CrPlane &plane = layer.plane;
    const int left = tile.column * layer.tile_bytes + 4 * WORDS * piece,
              top = tile.row * layer.tile_rows;
    /* A narrow tile has less chroma than one piece. */
    const int room = min (plane.row_bytes - left, layer.tile_bytes),
              rows = min (plane.rows - top, layer.tile_rows),
              stride = (int) opaque (plane.stride),
              row_step = (int) opaque (layer.row_step);
    uint8_t *first = opaque_in_frame (rows_below (plane.data + (uint32_t) left,
        tile.item * tile.writer.item_rows + top, stride));
    auto store_rows = [&] (auto store) {
      CR_NO_UNROLL
      for (; y < rows; y += row_step)
        store (rows_below (first, y, stride), make (y));
    };

    /* All of a warp take one loop, or a tile at the frame's edge would take
     * twice as long. */
    if (tile.column < layer.whole_columns && room > 0)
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
    return (int) thread & ((1 << layer.pieces_shift) - 1);
  }

  /* pack (codes) makes a piece from each channel's codes. */
  template <CrPacking PACKING, int CHANNELS, class Pack>
  CR_DEVICE void store_samples (Pack pack) const
  {
    constexpr int SAMPLES = cr_piece_samples (PACKING);
    using Codes = Words<SAMPLES / 2>;
    const CodeFetcher<SAMPLES, CHANNELS, MATRIX, PACKING <= CR_PACK_422>
        fetcher (tile.writer, layer, own_piece (), scales);

    store_pieces<sizeof pack ((Codes *) nullptr) / 4> (
        own_piece (), (int) (thread >> layer.pieces_shift), [&] (int y) {
          Codes codes[CHANNELS];

          fetcher.fetch (y, codes);
          return pack (codes);
        });
  }

  /* Colours' codes of 8 bits lie in this byte: see CodeFetcher. */
  static constexpr int BYTE = MATRIX;

  CR_DEVICE void store_bytes () const
  {
    store_samples<CR_PACK_BYTE, 1> ([] (const Words<4> *codes) {
      return rearrange<2> (codes[0], [] (int i) { return 2 * i + BYTE; });
    });
  }

  /* The first holds a colour. */
  static CR_DEVICE uint32_t interleave_bytes (
      uint32_t first, uint32_t second, int second_byte = BYTE)
  {
    return __byte_perm (
        first, second, 0x6240 + 0x0101 * BYTE + 0x1010 * second_byte);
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

  /* A group's three pieces first take its places in the three slots. Then each
   * thread stores one, so that neighbours' lie side by side. */
  CR_DEVICE void store_3_bytes () const
  {
    const CodeFetcher<CR_SLOT_GROUP, 3, MATRIX, true> fetcher (
        tile.writer, layer, own_piece (), scales);
    const int y = (int) ((thread >> layer.pieces_shift) / 3),
              piece = (int) thread - (3 * y << layer.pieces_shift);
    const uint32_t from = shared_address () + piece / 3 * 2 * CR_SLOT_GROUP +
        one_of_three (
            MATRIX ? tile.writer.grid[0].slot : layer.slot, piece % 3);

    CR_NO_UNROLL
    for (unsigned row = thread >> layer.pieces_shift;
         (int) row < layer.tile_rows; row += blockDim.x >> layer.pieces_shift) {
      Words<4> codes[3];
      Words<8> bytes;

      fetcher.fetch ((int) row, codes);
      CR_UNROLL
      for (int i = 0; i < 4; i++) {
        bytes.w[i] = interleave_bytes (codes[0].w[i], codes[1].w[i]);
        bytes.w[4 + i] = codes[2].w[i];
      }
      CR_UNROLL
      for (int c = 0; c < 3; c++)
        store_slot (fetcher.slots[c] + row * CR_SLOT_PITCH,
            rearrange<2> (bytes, [c] (int i) {
              const int channel = (8 * c + i) % 3, x = (8 * c + i) / 3;

              return 2 * x + (channel < 2 ? channel : 16 + BYTE);
            }));
    }
    __syncthreads ();
    if (y < layer.row_step)
      store_pieces<2> (piece, y,
          [&] (int row) { return load_slot<4> (from + row * CR_SLOT_PITCH); });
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
    const uint32_t order = layer.fourth_leads ? 0x4105 : 0x5410;

    store_samples<CR_PACK_4_BYTES, 4> ([=] (const Words<2> *codes) {
      Words<4> words;

      CR_UNROLL
      for (int k = 0; k < 4; k++)
        words.w[k] = __byte_perm (
            interleave_bytes (codes[0].w[k / 2], codes[1].w[k / 2]),
            interleave_bytes (codes[2].w[k / 2], codes[3].w[k / 2], 0),
            order + k % 2 * 0x2222);
      return words;
    });
  }

  CR_DEVICE void store_words () const
  {
    const uint32_t order = layer.big_endian ? 0x2301 : 0x3210,
                   gain = opaque (1u << layer.shift);

    store_samples<CR_PACK_WORD, 1> ([&] (const Words<4> *codes) {
      Words<4> words;

      CR_UNROLL
      for (int i = 0; i < 4; i++)
        words.w[i] = __byte_perm (codes[0].w[i] * gain, 0, order);
      return words;
    });
  }

  CR_DEVICE void store_2_words () const
  {
    const uint32_t gain = opaque (1u << layer.shift);

    store_samples<CR_PACK_2_WORDS, 2> ([&] (const Words<2> *codes) {
      Words<4> words;

      CR_UNROLL
      for (int i = 0; i < 2; i++)
        interleave_halves (codes[0].w[i] * gain, codes[1].w[i] * gain,
            words.w[2 * i], words.w[2 * i + 1]);
      return words;
    });
  }

  CR_DEVICE void store_4_words () const
  {
    const uint32_t order = layer.fourth_leads ? 0x1076 : 0x3210;

    store_samples<CR_PACK_4_WORDS, 4> ([=] (const Words<1> *codes) {
      uint32_t low[2], high[2];
      Words<4> words;

      interleave_halves (codes[0].w[0], codes[1].w[0], low[0], low[1]);
      interleave_halves (codes[2].w[0], codes[3].w[0], high[0], high[1]);
      CR_UNROLL
      for (int i = 0; i < 4; i++)
        words.w[i] =
            __byte_perm (low[i / 2], high[i / 2], order ^ i % 2 * 0x4444);
      return words;
    });
  }

  CR_DEVICE void store_10_10_10_2 () const
  {
    store_samples<CR_PACK_10_10_10_2, 4> ([] (const Words<2> *codes) {
      Words<4> words;

      CR_UNROLL
      for (int i = 0; i < 2; i++) {
        const uint32_t second = codes[1].w[i];

        /* Each word's halves, with the second channel split between them. */
        interleave_halves (codes[0].w[i] | (second << 10 & 0xfc00fc00),
            (second >> 6 & 0x000f000f) + codes[2].w[i] * 16 +
                codes[3].w[i] * 16384,
            words.w[2 * i], words.w[2 * i + 1]);
      }
      return words;
    });
  }

  /* The chroma is the next layer's. At an odd width, the last luma also fills
   * the pair's spare place. */
  CR_DEVICE void store_422 () const
  {
    const int x = 8 * own_piece (), width = tile.on (0).width;
    const CodeFetcher<8, 1, MATRIX, true> lumas (
        tile.writer, layer, own_piece (), scales);
    const CodeFetcher<4, 2, MATRIX, true> chromas (
        tile.writer, tile.writer.layer[1], own_piece (), scales);
    uint32_t orders[4];

    CR_UNROLL
    for (int k = 0; k < 4; k++) {
      const uint32_t pair = 0x0101 * BYTE + (x + 2 * k + 1 < width ? 0x200 : 0),
                     both = 0x0504 + k % 2 * 0x0202;

      orders[k] = layer.shift ? pair << 4 | both : pair | both << 4;
    }
    store_pieces<4> (
        own_piece (), (int) (thread >> layer.pieces_shift), [&] (int y) {
          Words<4> luma[1];
          Words<2> chroma[2];

          lumas.fetch (y, luma);
          chromas.fetch (y, chroma);
          CR_UNROLL
          for (int k = 0; k < 4; k++)
            luma[0].w[k] = __byte_perm (luma[0].w[k],
                interleave_bytes (chroma[0].w[k / 2], chroma[1].w[k / 2]),
                orders[k]);
          return luma[0];
        });
  }

  CR_DEVICE CrNormalization normalization (int channel) const
  {
    return content.is_zeros ()
        ? CrNormalization{}
        : tile.writer.normalization[layer.component[channel]];
  }

  /* Four floats of BYTES each. */
  template <int BYTES>
  static CR_DEVICE Words<BYTES> pack_values (
      const int (&codes)[4], const CrNormalization (&normalizations)[4])
  {
    auto value = [&] (int k) {
      return cr_normalize (&normalizations[k], codes[k]);
    };

    if constexpr (BYTES == 2)
      return { { join_halves (
                     cr_half_bits (value (0)), cr_half_bits (value (1))),
          join_halves (cr_half_bits (value (2)), cr_half_bits (value (3))) } };
    else
      return { { (uint32_t) cr_bits_of (value (0)),
          (uint32_t) cr_bits_of (value (1)), (uint32_t) cr_bits_of (value (2)),
          (uint32_t) cr_bits_of (value (3)) } };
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

  /* A piece's four values belong to two samples, so the matrix is applied to
   * the slots beforehand. */
  template <int BYTES>
  CR_DEVICE void store_3_floats () const
  {
    const int y = (int) ((thread >> layer.pieces_shift) / 3),
              piece = (int) thread - (3 * y << layer.pieces_shift);
    CrNormalization normalizations[4] = {};
    uint32_t from[4];

    if (y >= layer.row_step)
      return;
    CR_UNROLL
    for (int k = 0; k < 4; k++) {
      const unsigned x = (4 * piece + k) / 3u, channel = (4 * piece + k) % 3u;

      from[k] = shared_address () + 2 * x + one_of_three (layer.slot, channel);
      normalizations[k] = normalization (channel);
    }
    store_pieces<BYTES> (piece, y, [&] (int row) {
      int codes[4];

      CR_UNROLL
      for (int k = 0; k < 4; k++)
        codes[k] = shared_ref<uint16_t> (from[k] + row * CR_SLOT_PITCH);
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
        return store_3_bytes ();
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
        return MATRIX ? void () : store_3_floats<2> ();
      case CR_PACK_FLOAT32:
        return store_floats<4> ();
      case CR_PACK_3_FLOAT32:
        return MATRIX ? void () : store_3_floats<4> ();
    }
  }
};

/* Each warp has one layer, and so sets itself up only once. */
CR_DEVICE void
store_tile (const Tile &tile, TileContent content)
{
  const CrStoredLayer &layer =
      tile.writer.layer[task_of_warp (tile.writer.layer_of_warp)];

  if (layer.applies_matrix && content.is_covered ())
    LayerStore<true>{ tile, layer, content }.store ();
  else
    LayerStore<false>{ tile, layer, content }.store ();
}
