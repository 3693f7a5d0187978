/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The readers: each takes taps of one class of sample, and weighs two at a time
 * with the GPU's integer dot product.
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

/* Where taps lie: in shared memory, or in the frame itself. */
struct InStage
{
  const uint32_t origin, pitch;

  CR_DEVICE InStage (const CrStagedPass &staged, const PassPlan &plan)
      : origin (plan.address + per_thread_zero ()), pitch (staged.room.pitch)
  {
  }

  static CR_DEVICE uint32_t steps_of (
      const CrStagedPass &staged, const PassPlan &, int)
  {
    return staged.steps;
  }

  template <class Type>
  CR_DEVICE Type load (uint32_t address) const
  {
    return shared_ref<Type> (address);
  }
};

struct InFrame
{
  const uint32_t origin, pitch;
  const uint8_t *const first_block;

  static CR_DEVICE bool reaches (const PassPlan &plan)
  {
    const BlockCopy &copy = plan.copy;

    return copy.column && !plan.lacks_sides &&
        (uint32_t) copy.rows.stride <= UINT16_MAX && copy.rows.top >= 0 &&
        copy.rows.top + plan.source.height - 1 <= copy.rows.last;
  }

  CR_DEVICE InFrame (const CrStagedPass &, const PassPlan &plan)
      : origin (plan.skew), pitch (plan.copy.rows.stride),
        first_block (rows_below (
            plan.copy.column, plan.copy.rows.top, plan.copy.rows.stride))
  {
  }

  static CR_DEVICE uint32_t steps_of (
      const CrStagedPass &, const PassPlan &plan, int bytes)
  {
    return plan.copy.rows.stride << 16 | bytes;
  }

  template <class Type>
  CR_DEVICE Type load (uint32_t address) const
  {
    return __ldca ((const Type *) (first_block + address));
  }
};

template <class Memory, CrReader READER, CrLayout LAYOUT_, int CHANNELS_>
struct Reader : Memory
{
  static constexpr CrLayout LAYOUT = LAYOUT_;
  static constexpr int CHANNELS = CHANNELS_,
                       BYTES = cr_block_sample_bytes (LAYOUT),
                       PLANES = cr_layout_channels (LAYOUT) == 1 ? CHANNELS : 1;
  static constexpr bool IS_422 =
      READER == CR_READ_422_LUMA || READER == CR_READ_422_CHROMA;
  static constexpr bool HAS_BYTES = READER < CR_READ_WORD,
                        HAS_WORDS = !HAS_BYTES && LAYOUT != CR_LAYOUT_4_IN_4,
                        SKIPS_BYTES = IS_422 || READER == CR_READ_3_OF_4_BYTES;
  static constexpr bool MAY_HAVE_ALPHA =
      CHANNELS == 4 || LAYOUT == CR_LAYOUT_BYTE_AND_ALPHA;
  static constexpr bool MAY_BE_CHROMA = CHANNELS == 2 && !MAY_HAVE_ALPHA,
                        MAY_SKIP_CHANNELS = MAY_HAVE_ALPHA;
  static constexpr int PARTS = HAS_WORDS ? 2 * CHANNELS : CHANNELS,
                       PLANE_PARTS = PARTS / PLANES;

  using Memory::origin;
  using Memory::pitch;

  const CrLayer &layer;
  const int first_byte;
  const uint32_t steps; /* from one tap to the next, across and down */
  uint32_t mask = ~0u; /* of a word's paired bytes, for its spare bits */
  int shift = 0; /* of a word's code */
  CrSample alpha_bits = 0;
  uint32_t to_plane[PLANES] = {}; /* from a tap of the first plane */

  CR_DEVICE Reader (const CrStagedPass &staged, const PassPlan *plans)
      : Memory (staged, plans[0]), layer (staged.layer),
        first_byte ((int) opaque (staged.first_byte)),
        steps (opaque (Memory::steps_of (staged, plans[0], BYTES)))
  {
    if (HAS_WORDS && CHANNELS < 4) {
      shift = (int) opaque (layer.shift[0]);
      mask = opaque (__byte_perm (layer.max[0] << shift, 0, 0x1100));
    }
    if (MAY_HAVE_ALPHA) {
      alpha_bits = (CrSample) layer.alpha_max << layer.alpha_shift;
      alpha_bits = opaque ((uint32_t) alpha_bits) |
          (BYTES == 8 ? (CrSample) opaque ((uint32_t) (alpha_bits >> 32)) << 32
                      : 0);
    }
    CR_UNROLL
    for (int i = 1; i < PLANES; i++)
      to_plane[i] = plans[i].address - origin;
  }

  CR_DEVICE uint32_t address (TapPlace place) const
  {
    return dot_2<false, false> (steps, place.bytes, (int) origin);
  }

  /* The bytes from any address on, in the row that lies `down` from it. */
  template <int COUNT>
  CR_DEVICE Words<2> unaligned (uint32_t address, uint32_t down) const
  {
    const uint32_t first = (address & ~3u) + down;
    Words<3> words = {};

    CR_UNROLL
    for (int i = 0; 4 * i < COUNT + 3; i++) {
      /* A frame may end with the last byte that is needed. */
      if (std::is_same_v<Memory, InStage> ||
          4 * i < (int) (address % 4) + COUNT)
        words.w[i] = this->template load<uint32_t> (first + 4 * i);
    }
    return skip_bytes (words, (int) address);
  }

  /* Samples of three bytes come with a fourth. */
  CR_DEVICE CrSample sample (uint32_t address) const
  {
    if constexpr (BYTES == 1)
      return this->template load<uint8_t> (address);
    else if constexpr (BYTES == 2)
      return this->template load<uint16_t> (address);
    else if constexpr (BYTES == 3)
      return unaligned<3> (address, 0).w[0];
    else if constexpr (BYTES == 4)
      return this->template load<uint32_t> (address);
    else
      return this->template load<unsigned long long> (address);
  }

  /* Where in a sample a part lies, counted within its own 32 bits. */
  CR_DEVICE int byte_of (int part) const
  {
    if (HAS_WORDS && BYTES == 2)
      return part ^ first_byte;
    return (SKIPS_BYTES ? first_byte : 0) + (IS_422 ? 2 * part : part) % 4;
  }

  /* Each channel's code at one tap, times 1 << shift. */
  CR_DEVICE void read_fields (uint32_t address, int (&fields)[CHANNELS]) const
  {
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      const uint32_t at = address + to_plane[c % PLANES];
      const int own = PLANES > 1 ? 0 : c;

      if constexpr (HAS_BYTES && (BYTES == 1 || BYTES == 3 || IS_422))
        fields[c] = this->template load<uint8_t> (at + byte_of (own));
      else if constexpr (HAS_BYTES)
        fields[c] =
            (int) __byte_perm ((uint32_t) sample (at), 0, 0x4440 + byte_of (c));
      else if constexpr (HAS_WORDS)
        fields[c] =
            (int) (__byte_perm ((uint32_t) (sample (at) >> own / 2 * 32), 0,
                       0x4400 + byte_of (2 * own) +
                           16 * byte_of (2 * own + 1)) &
                __byte_perm (mask, 0, 0x4420));
      else
        fields[c] = (int) (sample (at) >> 10 * c & 0x3ff);
    }
  }

  /* From such a field to a fine value. */
  CR_DEVICE int field_gain () const
  {
    return (1 << CR_FINE_BITS) >> shift;
  }

  /* For one plane: see add_two. */
  CR_DEVICE CrSample add_two_of_plane (
      int *parts, uint32_t weights, uint32_t address, uint32_t down) const
  {
    CrSample left, right;

    if constexpr (BYTES == 3) {
      const Words<2> both = unaligned<6> (address, down);

      left = both.w[0];
      right = __funnelshift_r (both.w[0], both.w[1], 24);
    } else {
      left = sample (address + down);
      right = sample (address + down + BYTES);
    }

    CR_UNROLL
    for (int i = 0; i < PLANE_PARTS; i += LAYOUT == CR_LAYOUT_4_IN_4 ? 1 : 2) {
      if constexpr (LAYOUT == CR_LAYOUT_4_IN_4) {
        parts[i] += (int16_t) weights * (int) (left >> 10 * i & 0x3ff) +
            ((int) weights >> 16) * (int) (right >> 10 * i & 0x3ff);
      } else {
        const uint32_t pairs = mask &
            __byte_perm ((uint32_t) (left >> i / 4 * 32),
                (uint32_t) (right >> i / 4 * 32),
                pairing (
                    byte_of (i), byte_of (CR_MIN (i + 1, PLANE_PARTS - 1))));

        if (i + 1 < PLANE_PARTS)
          add_byte_pairs (parts + i, weights, pairs);
        else
          parts[i] = dot_2<true, false> (weights, pairs, parts[i]);
      }
    }
    return left & right;
  }

  /* Adds a tap and the next, times two signed 16-bit weights. They lie `row`
   * rows below `address`. Returns the bits that are set in both. */
  CR_DEVICE CrSample add_two (
      int (&parts)[PARTS], uint32_t weights, uint32_t address, int row) const
  {
    CrSample common = 0;

    CR_UNROLL
    for (int i = 0; i < PLANES; i++)
      common = add_two_of_plane (
          parts + i * PLANE_PARTS, weights, address + to_plane[i], row * pitch);
    return common;
  }

  /* The same with byte_weights_x, which multiply whole words. The sums keep
   * the words' shift. */
  CR_DEVICE CrSample add_two_words (
      int (&sums)[CHANNELS], uint32_t weights, uint32_t address, int row) const
  {
    const uint32_t word_mask = __byte_perm (mask, 0, 0x2020);
    CrSample common = 0;

    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      const uint32_t at = address + to_plane[c % PLANES] + row * pitch;
      const int own = PLANES > 1 ? 0 : c;
      const CrSample left = sample (at), right = sample (at + BYTES);
      const uint32_t pair = word_mask &
          __byte_perm ((uint32_t) (left >> own / 2 * 32),
              (uint32_t) (right >> own / 2 * 32),
              0x4400 +
                  0x101 * (byte_of (2 * own) + 16 * byte_of (2 * own + 1)));

      sums[c] = dot_2<false, false> (
          pair, weights, dot_2<false, true> (pair, weights, sums[c]));
      common = left & right;
    }
    return common;
  }

  /* As add_two, for four taps. */
  CR_DEVICE CrSample add_four (
      int (&parts)[PARTS], uint2 weights, uint32_t address, int row) const
  {
    if constexpr (BYTES == 1) {
      CR_UNROLL
      for (int i = 0; i < PLANES; i++) {
        const uint32_t taps =
            unaligned<4> (address + to_plane[i], row * pitch).w[0];

        parts[i] = dot_2<true, true> (
            weights.y, taps, dot_2<true, false> (weights.x, taps, parts[i]));
      }
      return 0;
    } else {
      return add_two (parts, weights.x, address, row) &
          add_two (parts, weights.y, address + 2 * BYTES, row);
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
    return BYTES == 8 ? !(~common & alpha_bits)
                      : !(uint32_t) (~common & alpha_bits);
  }
};

template <class Type>
struct TypeOf
{
  using type = Type;
};

/* Calls `function` with the TypeOf a pass's Reader. */
template <class Memory = InStage, class Function>
CR_DEVICE void
with_reader (int reader, Function function)
{
#define CASE(name, layout, channels) \
  case CR_READ_##name: \
    return function (TypeOf< \
        Reader<Memory, CR_READ_##name, CR_LAYOUT_##layout, channels>>{})

  switch ((CrReader) reader) {
    CASE (BYTE, BYTES_1, 1);
    CASE (2_BYTES, BYTES_2, 2);
    CASE (3_BYTES, BYTES_3, 3);
    CASE (3_OF_4_BYTES, BYTES_4, 3);
    CASE (4_BYTES, BYTES_4, 4);
    CASE (422_LUMA, 1_IN_2, 1);
    CASE (422_CHROMA, 2_IN_4, 2);
    CASE (BYTE_AND_ALPHA, BYTE_AND_ALPHA, 2);
    CASE (2_BYTE_PLANES, BYTES_1, 2);
    CASE (3_BYTE_PLANES, BYTES_1, 3);
    CASE (WORD, 1_IN_2, 1);
    CASE (2_WORDS, 2_IN_4, 2);
    CASE (4_WORDS, 4_IN_8, 4);
    CASE (10_10_10_2, 4_IN_4, 4);
    CASE (2_WORD_PLANES, 1_IN_2, 2);
    CASE (3_WORD_PLANES, 1_IN_2, 3);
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
