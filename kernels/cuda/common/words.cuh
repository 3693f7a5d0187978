/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs of bytes in registers: loading, rearranging and storing them. */
#pragma once

#include <type_traits>

#include "cuda/common/device.cuh"

template <auto VALUE>
struct Constant
{
  static constexpr auto value = VALUE;
};

/* Calls `function` with the layout as a Constant. */
template <class Function>
CR_DEVICE void
with_layout (CrLayout layout, Function function){
#define CALL(constant, unused) function (Constant<constant>{})
  CR_WITH_LAYOUT (layout, CALL, 0)
#undef CALL
}

/* As constants, its fields take fewer instructions and no registers. */
CR_DEVICE CrLayer layer_10_10_10_2 ()
{
  return { CR_LAYOUT_4_IN_4, 0, 0, 0, false, { 0, 1, 2, CR_ALPHA },
    { 0, 10, 20, 30 }, { 1023, 1023, 1023, 3 }, 30, 3 };
}

/* Index it with constants only, or it leaves the registers. */
template <int N>
struct Words
{
  uint32_t w[N];
};

CR_DEVICE Words<4>
words_of (uint4 vector)
{
  return { { vector.x, vector.y, vector.z, vector.w } };
}

CR_DEVICE Words<2>
words_of (uint2 vector)
{
  return { { vector.x, vector.y } };
}

/* The word made of bytes a, b, c and d of `from`. */
template <int N>
CR_DEVICE uint32_t
pick_bytes (const Words<N> &from, int a, int b, int c, int d)
{
  uint32_t first = from.w[a / 4], last = from.w[d / 4];

  if (a % 4 == 0 && b == a + 1 && c == a + 2 && d == a + 3)
    return first;
  if ((b / 4 == a / 4 || b / 4 == d / 4) && (c / 4 == a / 4 || c / 4 == d / 4))
    return __byte_perm (first, last,
        a % 4 | (b % 4 + (b / 4 == a / 4 ? 0 : 4)) << 4 |
            (c % 4 + (c / 4 == a / 4 ? 0 : 4)) << 8 | (d % 4 + 4) << 12);
  return __byte_perm (
      __byte_perm (first, from.w[b / 4], a % 4 | (b % 4 + 4) << 4),
      __byte_perm (from.w[c / 4], last, c % 4 | (d % 4 + 4) << 4), 0x5410);
}

/* Byte i of the result is byte `source (i)` of `from`. */
template <int M, int N, class Source>
CR_DEVICE Words<M>
rearrange (const Words<N> &from, Source source)
{
  Words<M> to;

  CR_UNROLL
  for (int i = 0; i < 4 * M; i += 4)
    to.w[i / 4] = pick_bytes (
        from, source (i), source (i + 1), source (i + 2), source (i + 3));
  return to;
}

/* What puts byte `first` of two words side by side, and then byte `second`. */
CR_DEVICE uint32_t
pairing (int first, int second)
{
  return first * 0x11 + second * 0x1100 + 0x4040;
}

/* Drops the first `bytes` % 4 bytes. */
template <int N>
CR_DEVICE Words<N - 1>
skip_bytes (const Words<N> &from, int bytes)
{
  Words<N - 1> to;

  CR_UNROLL
  for (int i = 0; i < N - 1; i++)
    to.w[i] = __funnelshift_r (from.w[i], from.w[i + 1], 8 * bytes);
  return to;
}

/* In one instruction. Left to itself, nvcc would widen the stride before a
 * loop, and then multiply in 64 bits within it. */
template <class Byte>
CR_DEVICE Byte *
rows_below (Byte *first, int rows, int stride)
{
#ifdef __CUDA_ARCH__
  asm volatile("" : "+r"(rows), "+r"(stride));
#endif
  return first + (int64_t) rows * stride;
}

CR_DEVICE uint8_t *
address_of (const CrPlane &plane, int byte, int y)
{
  return plane.data + byte + cr_wide_product (y, plane.stride, 0);
}

CR_DEVICE bool
is_aligned (const CrPlane &plane, int bytes)
{
  return (((uint32_t) (uintptr_t) plane.data | plane.stride) & (bytes - 1)) ==
      0;
}

/* N words from byte `start` of a row; bytes outside it are arbitrary. ALIGNED
 * promises that `row + start` suits one access of N words, and start >= 0. */
template <int N, bool ALIGNED>
CR_DEVICE Words<N>
load_words (const uint8_t *row, int start, int row_bytes)
{
  Words<N> words = {};

  if constexpr (!ALIGNED) {
    int skew = ((uint32_t) (uintptr_t) row + start) % 4;
    Words<N + 1> around = {};

    CR_UNROLL
    for (int i = 0; i <= N; i++) {
      int at = start - skew + 4 * i;

      if (at > -4 && at < row_bytes)
        around.w[i] = __ldca ((const uint32_t *) (row + at));
    }
    words = skip_bytes (around, skew);
  } else if constexpr (N == 4) {
    if (start < row_bytes)
      words = words_of (__ldca ((const uint4 *) (row + start)));
  } else if constexpr (N == 2) {
    if (start < row_bytes)
      words = words_of (__ldca ((const uint2 *) (row + start)));
  } else {
    CR_UNROLL
    for (int i = 0; i < N; i++) {
      if (start + 4 * i < row_bytes)
        words.w[i] = __ldca ((const uint32_t *) (row + start) + i);
    }
  }
  return words;
}

/* The alignment that store_aligned needs. */
CR_CONSTANT int
words_alignment (int n)
{
  return n == 3 ? 4 : 4 * n;
}

template <int N>
CR_DEVICE void
store_aligned (uint8_t *to, const Words<N> &words)
{
  if constexpr (N == 4) {
    *(uint4 *) to = uint4{ words.w[0], words.w[1], words.w[2], words.w[3] };
  } else if constexpr (N == 2) {
    *(uint2 *) to = uint2{ words.w[0], words.w[1] };
  } else {
    CR_UNROLL
    for (int i = 0; i < N; i++)
      ((uint32_t *) to)[i] = words.w[i];
  }
}

/* Stores at most `room` bytes, at any address. Out of line, it leaves its
 * callers' loops short enough for the instruction cache. */
template <int N>
static CR_DEVICE_CALL void
store_ragged (uint8_t *to, Words<N> words, int room)
{
  uint32_t rest = 0; /* the word in which the room ends */

  to = opaque_in_frame (to);
  if ((uintptr_t) to % 4) {
    CR_UNROLL
    for (int i = 0; i < 4 * N; i++) {
      if (i < room)
        to[i] = (uint8_t) (words.w[i / 4] >> i % 4 * 8);
    }
    return;
  }
  CR_UNROLL
  for (int i = 0; i < N; i++) {
    if (4 * i + 4 <= room)
      ((uint32_t *) to)[i] = words.w[i];
    rest = 4 * i <= room ? words.w[i] : rest;
  }
  CR_UNROLL
  for (int i = 0; i < 3; i++) {
    if (room > 0 && room < 4 * N && i < room % 4)
      to[(room & ~3) + i] = (uint8_t) (rest >> 8 * i);
  }
}

/* Stores as much of `words` as the row has room for. WHOLE promises all. */
template <bool WHOLE = false, int N>
CR_DEVICE void
store_words (const CrPlane &plane, int y, int start, const Words<N> &words)
{
  uint8_t *to = address_of (plane, start, y);

  /* One test, which a loop over rows can make before it starts. */
  if (WHOLE ||
      __builtin_expect ((start + 4 * N <= plane.row_bytes) &
              is_aligned (plane, words_alignment (N)),
          true))
    store_aligned (to, words);
  else
    store_ragged (to, words, plane.row_bytes - start);
}

template <int N>
CR_DEVICE Words<N>
load_shared_words (const uint8_t *from)
{
  Words<N> words;

  CR_UNROLL
  for (int i = 0; i < N; i++)
    words.w[i] = ((const uint32_t *) from)[i];
  return words;
}

/* The same in one access, from an address that is aligned for it. */
template <int N>
CR_DEVICE Words<N>
load_shared (const uint8_t *from)
{
  if constexpr (N == 4)
    return words_of (*(const uint4 *) from);
  else if constexpr (N == 2)
    return words_of (*(const uint2 *) from);
  else
    return load_shared_words<N> (from);
}

/* Number `index` of the 16-bit values in some words. */
template <int N>
CR_DEVICE int
half_at (const Words<N> &words, int index)
{
  const uint32_t word = words.w[index / 2];

  return (int) (index % 2 ? word >> 16 : word & 0xffff);
}

/* Two values of 16 bits in one word. */
CR_DEVICE uint32_t
join_halves (uint32_t low, uint32_t high)
{
  return __byte_perm (low, high, 0x5410);
}

/* These two carry a sample's values to a function that is not inlined, and
 * back, in registers. */
template <int N>
CR_DEVICE int4
as_int4 (const int *values)
{
  return { values[0], values[1 % N], values[2 % N], values[3 % N] };
}

template <int N>
CR_DEVICE void
replace_values (int *values, int4 others)
{
  const int all[4] = { others.x, others.y, others.z, others.w };

  CR_UNROLL
  for (int c = 0; c < N; c++)
    values[c] = all[c];
}
