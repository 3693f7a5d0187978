/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The readers: each takes taps of one class of sample from the staged source,
 * and weighs two at a time with the GPU's integer dot product.
 *
 * That product multiplies bytes, so a filter keeps PARTS sums: one for each
 * byte of a sample that counts. channel () puts those of a word together. */
#pragma once

#include "cuda/read/positions.cuh"

/* Adds the bytes of two taps, which a word holds in turn, to two sums. */
CR_DEVICE void
add_byte_pairs (int *sums, uint32_t weights, uint32_t pairs)
{
  sums[0] = dot_2<true, false> (weights, pairs, sums[0]);
  sums[1] = dot_2<true, true> (weights, pairs, sums[1]);
}

/* What puts byte `first` of two words side by side, and then byte `second`. */
CR_DEVICE uint32_t
pairing (int first, int second)
{
  return first * 0x11 + second * 0x1100 + 0x4040;
}

template <CrReader READER, CrLayout LAYOUT_, int CHANNELS_>
struct Reader
{
  static constexpr CrLayout LAYOUT = LAYOUT_;
  static constexpr int CHANNELS = CHANNELS_,
                       BYTES = cr_block_sample_bytes (LAYOUT);
  static constexpr bool IS_422 =
      READER == CR_READ_422_LUMA || READER == CR_READ_422_CHROMA;
  static constexpr bool HAS_BYTES = READER < CR_READ_WORD,
                        HAS_WORDS = !HAS_BYTES && LAYOUT != CR_LAYOUT_4_IN_4,
                        SKIPS_BYTES = IS_422 || READER == CR_READ_3_OF_4_BYTES;
  static constexpr bool MAY_HAVE_ALPHA =
      CHANNELS == 4 || LAYOUT == CR_LAYOUT_BYTE_AND_ALPHA;
  static constexpr int PARTS = HAS_WORDS ? 2 * CHANNELS : CHANNELS;

  const CrLayer &layer;
  const uint32_t origin, pitch;
  const int first_byte;
  uint32_t mask = ~0u; /* of a word's paired bytes, for its spare bits */
  int shift = 0; /* of a word's code */

  CR_DEVICE Reader (const CrStagedPass &room, int index)
      : layer (room.layer), origin (staged_plan ().pass[index].address),
        pitch (room.pitch), first_byte (room.first_byte)
  {
    if (HAS_WORDS && CHANNELS < 4) {
      shift = (int) layer.shift[0];
      mask = __byte_perm (layer.max[0] << shift, 0, 0x1100);
    }
  }

  CR_DEVICE uint32_t address (TapPlace place) const
  {
    return dot_2<false, false> (pitch << 16 | BYTES, place.bytes, (int) origin);
  }

  /* The two words from any byte on, of which `bytes` are needed. */
  static CR_DEVICE Words<2> unaligned (uint32_t address, int bytes)
  {
    const uint32_t first = address & ~3u;

    return skip_bytes (
        Words<3>{ { shared_ref<uint32_t> (first),
            shared_ref<uint32_t> (first + 4),
            bytes > 5 ? shared_ref<uint32_t> (first + 8) : 0 } },
        (int) address);
  }

  /* Samples of three bytes come with a fourth. */
  static CR_DEVICE CrSample sample (uint32_t address)
  {
    if constexpr (BYTES == 1)
      return shared_ref<uint8_t> (address);
    else if constexpr (BYTES == 2)
      return shared_ref<uint16_t> (address);
    else if constexpr (BYTES == 3)
      return unaligned (address, 3).w[0];
    else if constexpr (BYTES == 4)
      return shared_ref<uint32_t> (address);
    else
      return shared_ref<uint64_t> (address);
  }

  /* Where in a sample a part lies, counted within its own 32 bits. */
  CR_DEVICE int byte_of (int part) const
  {
    if (READER == CR_READ_WORD)
      return part ^ first_byte;
    return (SKIPS_BYTES ? first_byte : 0) + (IS_422 ? 2 * part : part) % 4;
  }

  /* One channel of one sample, as a fine value. */
  CR_DEVICE int fine_value (CrSample sample, int c) const
  {
    if constexpr (HAS_BYTES)
      return (int) __byte_perm ((uint32_t) sample, 0, 0x4404 + 16 * byte_of (c));
    else
      return (int) cr_channel (LAYOUT, &layer, sample, c) << CR_FINE_BITS;
  }

  /* Adds the tap at `address` and the next, times two signed 16-bit weights.
   * Returns the bits that are set in both. */
  CR_DEVICE CrSample add_two (
      int (&parts)[PARTS], uint32_t weights, uint32_t address) const
  {
    CrSample left, right;

    if constexpr (BYTES == 3) {
      const Words<2> both = unaligned (address, 6);

      left = both.w[0];
      right = __funnelshift_r (both.w[0], both.w[1], 24);
    } else {
      left = sample (address);
      right = sample (address + BYTES);
    }

    CR_UNROLL
    for (int i = 0; i < PARTS; i += LAYOUT == CR_LAYOUT_4_IN_4 ? 1 : 2) {
      if constexpr (LAYOUT == CR_LAYOUT_4_IN_4) {
        parts[i] += (int16_t) weights * (int) (left >> 10 * i & 0x3ff) +
            ((int) weights >> 16) * (int) (right >> 10 * i & 0x3ff);
      } else {
        const uint32_t pairs = mask &
            __byte_perm ((uint32_t) (left >> i / 4 * 32),
                (uint32_t) (right >> i / 4 * 32),
                pairing (byte_of (i), byte_of (CR_MIN (i + 1, PARTS - 1))));

        if (i + 1 < PARTS)
          add_byte_pairs (parts + i, weights, pairs);
        else
          parts[i] = dot_2<true, false> (weights, pairs, parts[i]);
      }
    }
    return left & right;
  }

  /* The same for four taps. */
  CR_DEVICE CrSample add_four (
      int (&parts)[PARTS], uint2 weights, uint32_t address) const
  {
    if constexpr (BYTES == 1) {
      const uint32_t taps = unaligned (address, 4).w[0];

      parts[0] = dot_2<true, true> (
          weights.y, taps, dot_2<true, false> (weights.x, taps, parts[0]));
      return 0;
    } else {
      return add_two (parts, weights.x, address) &
          add_two (parts, weights.y, address + 2 * BYTES);
    }
  }

  /* One channel's sum, as a Total. */
  template <class Total, class Part>
  CR_DEVICE Total channel (const Part (&parts)[PARTS], int c) const
  {
    if constexpr (HAS_WORDS)
      return (parts[2 * c] + parts[2 * c + 1] * (Total) 256) >> shift;
    else
      return parts[c];
  }

  /* Whether taps that have these bits in common need no weighing by alpha. */
  CR_DEVICE bool is_opaque (CrSample common) const
  {
    const CrSample alpha = (CrSample) layer.alpha_max << layer.alpha_shift;

    return !MAY_HAVE_ALPHA ||
        (BYTES == 8 ? !(~common & alpha) : !(uint32_t) (~common & alpha));
  }
};

template <class Type>
struct TypeOf
{
  using type = Type;
};

/* Calls `function` with the TypeOf a pass's Reader. */
template <class Function>
CR_DEVICE void
with_reader (CrReader reader, Function function)
{
#define CASE(name, layout, channels) \
  case CR_READ_##name: \
    return function ( \
        TypeOf<Reader<CR_READ_##name, CR_LAYOUT_##layout, channels>>{})

  switch (reader) {
    CASE (BYTE, BYTES_1, 1);
    CASE (2_BYTES, BYTES_2, 2);
    CASE (3_BYTES, BYTES_3, 3);
    CASE (3_OF_4_BYTES, BYTES_4, 3);
    CASE (4_BYTES, BYTES_4, 4);
    CASE (422_LUMA, 1_IN_2, 1);
    CASE (422_CHROMA, 2_IN_4, 2);
    CASE (BYTE_AND_ALPHA, BYTE_AND_ALPHA, 2);
    CASE (WORD, 1_IN_2, 1);
    CASE (2_WORDS, 2_IN_4, 2);
    CASE (4_WORDS, 4_IN_8, 4);
    CASE (10_10_10_2, 4_IN_4, 4);
  }
#undef CASE
}

/* A pass's sinks go by its layer's channels. These go by its reader's. */
template <class Reader>
CR_DEVICE const CrSink *
sinks_of (const CrStagedPass &pass)
{
  return pass.output.sink +
      (Reader::CHANNELS == 3 && Reader::BYTES == 4 ? pass.first_byte : 0);
}
