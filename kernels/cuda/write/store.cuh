/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Packs a tile's codes into the bytes of one layer of the output. A warp's
 * stores leave no gaps, which would cost a packet each on the host's bus. */
#pragma once

#include "cuda/write/groups.cuh"
#include "reference/write.h"

/* One thread's piece of WORDS words, in each of its rows of the output. */
template <int WORDS>
struct OutputColumn
{
  uint8_t *to;
  const int64_t step;
  const int room; /* the bytes from here to the tile's right side */
  const bool is_whole;

  /* From byte `start` of row `y`, in a tile that ends before byte `end`. */
  CR_DEVICE
  OutputColumn (const CrPlane &plane, int start, int end, int y, int row_step)
      : to (address_of (plane, start, y)),
        step (cr_wide_product (row_step, plane.stride, 0)), room (end - start),
        is_whole (room >= 4 * WORDS && is_aligned (plane, 4 * WORDS))
  {
  }

  CR_DEVICE void put (const Words<WORDS> &words)
  {
    if (is_whole)
      store_aligned (to, words);
    else
      store_ragged (to, words, room);
    to += step;
  }
};

struct LayerStore
{
  const Tile &tile;
  const CrStoredLayer &layer;
  const bool is_zeros;

  CR_DEVICE int first_row () const
  {
    return tile.item * tile.writer.item_rows;
  }

  /* pack (codes) makes the bytes of SAMPLES samples from each channel's. */
  template <int CHANNELS, int SAMPLES, int SAMPLE_BYTES, class Pack>
  CR_DEVICE void store_samples (Pack pack) const
  {
    const Groups<SAMPLES> groups (tile, layer.grid);
    const Rect rect = groups.rect;
    OutputColumn<SAMPLES * SAMPLE_BYTES / 4> column (layer.plane,
        (rect.left + groups.x) * SAMPLE_BYTES,
        (rect.left + rect.width) * SAMPLE_BYTES,
        first_row () + rect.top + groups.y, groups.row_step);

    groups.for_each ([&] (int, uint32_t at) {
      Words<SAMPLES / 2> codes[CHANNELS];

      CR_UNROLL
      for (int c = 0; c < CHANNELS; c++)
        codes[c] = load_slot<SAMPLES> (at + layer.slot[c]);
      column.put (pack (codes));
    });
  }

  CR_DEVICE void store_bytes () const
  {
    store_samples<1, 8, 1> ([] (const Words<4> *codes) {
      return rearrange<2> (codes[0], [] (int i) { return 2 * i; });
    });
  }

  static CR_DEVICE uint32_t interleave_bytes (uint32_t first, uint32_t second)
  {
    return __byte_perm (first, second, 0x6240);
  }

  CR_DEVICE void store_2_bytes () const
  {
    store_samples<2, 8, 2> ([] (const Words<4> *codes) {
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

    store_samples<4, 4, 4> ([=] (const Words<2> *codes) {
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

    store_samples<1, 8, 2> ([&] (const Words<4> *codes) {
      Words<4> words;

      CR_UNROLL
      for (int i = 0; i < 4; i++)
        words.w[i] = __byte_perm (codes[0].w[i] << layer.shift, 0, order);
      return words;
    });
  }

  CR_DEVICE void store_2_words () const
  {
    store_samples<2, 4, 4> ([&] (const Words<2> *codes) {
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

    store_samples<4, 2, 8> ([=] (const Words<1> *codes) {
      Words<4> words;

      CR_UNROLL
      for (int i = 0; i < 2; i++)
        interleave_halves (
            codes[2 * i].w[0], codes[2 * i + 1].w[0], words.w[i], words.w[2 + i]);
      CR_UNROLL
      for (int i = 0; i < 4; i++)
        words.w[i] |= (uint32_t) (padding >> i % 2 * 32);
      return words;
    });
  }

  CR_DEVICE void store_10_10_10_2 () const
  {
    const uint32_t padding = (uint32_t) layer.padding;

    store_samples<4, 4, 4> ([=] (const Words<2> *codes) {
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
    const Groups<8> groups (tile, 0);
    const Rect rect = groups.rect;
    const int chroma_pitch = tile.writer.grid[1].pitch;
    OutputColumn<4> column (layer.plane, (rect.left + groups.x) * 2,
        (rect.left + rect.width + rect.width % 2) * 2, rect.top + groups.y,
        groups.row_step);
    uint32_t orders[4];

    CR_UNROLL
    for (int k = 0; k < 4; k++) {
      const uint32_t second = groups.x + 2 * k + 1 < rect.width ? 2 : 0,
                     chromas = 0x0504 + k % 2 * 0x0202;

      orders[k] = layer.shift ? second << 12 | chromas
                              : second << 8 | chromas << 4;
    }
    groups.for_each ([&] (int row, uint32_t at) {
      const uint32_t beside = shared_address () + row * chroma_pitch + groups.x;
      const Words<2> first = load_slot<4> (beside + layer.slot[1]),
                     second = load_slot<4> (beside + layer.slot[2]);
      Words<4> words = load_slot<8> (at + layer.slot[0]);

      CR_UNROLL
      for (int k = 0; k < 4; k++)
        words.w[k] = __byte_perm (words.w[k],
            interleave_bytes (first.w[k / 2], second.w[k / 2]), orders[k]);
      column.put (words);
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

    store_samples<1, 4, BYTES> ([&] (const Words<2> *codes) {
      return pack_values<BYTES> (
          { half_at (codes[0], 0), half_at (codes[0], 1), half_at (codes[0], 2),
              half_at (codes[0], 3) },
          { own, own, own, own });
    });
  }

  /* Three channels fill no vector, so a thread takes four values of the row,
   * whichever samples they belong to. */
  template <int BYTES>
  CR_DEVICE void store_3_channels () const
  {
    const CrSlotGrid &grid = tile.writer.grid[0];
    const Rect rect = tile.on (0);
    const int columns = 3 << (grid.tile_shift[0] - 2);
    const Divisor by_columns = Divisor::of (columns);
    const int y = by_columns.divide ((int) threadIdx.x),
              row_step = by_columns.divide ((int) blockDim.x),
              first = 4 * ((int) threadIdx.x - y * columns);
    OutputColumn<BYTES> column (layer.plane, (3 * rect.left + first) * BYTES,
        3 * (rect.left + rect.width) * BYTES, first_row () + rect.top + y,
        row_step);
    CrNormalization normalizations[4] = {};
    uint32_t from[4];

    if (y >= row_step || first >= 3 * rect.width)
      return;
    CR_UNROLL
    for (int k = 0; k < 4; k++) {
      const unsigned x = (first + k) / 3u, channel = (first + k) % 3u;

      from[k] = shared_address () + layer.slot[channel] + 2 * x;
      if (BYTES > 1)
        normalizations[k] = normalization (channel);
    }
    CR_UNROLL_BY (2)
    for (int row = y; row < rect.height; row += row_step) {
      int codes[4];

      CR_UNROLL
      for (int k = 0; k < 4; k++)
        codes[k] = shared_ref<uint16_t> (from[k] + row * grid.pitch);
      column.put (pack_values<BYTES> (codes, normalizations));
    }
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
