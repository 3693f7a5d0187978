/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads the source's rows in aligned blocks of 16 bytes. Where colour is
 * weighted by planar alpha, a block holds eight samples, each with its alpha.
 */
#pragma once

#include "cuda/common/words.cuh"
#include "cuda/read/args.h"
#include "reference/read.h"

/* A loop down a column then takes one multiplication for each address. */
template <class Vector>
CR_DEVICE Vector
load_in_column (const CrPlane &plane, int byte, int y)
{
  return __ldca ((const Vector *) rows_below (
      opaque (plane.data + byte), y, plane.stride));
}

/* Eight samples and their alpha, as they lie in their planes. */
struct SamplesWithAlpha
{
  uint2 colors, alpha;

  static CR_DEVICE SamplesWithAlpha load (const CrSource &source, int x, int y)
  {
    return { load_in_column<uint2> (source.plane, x, y),
      load_in_column<uint2> (source.alpha, x, y) };
  }

  CR_DEVICE Words<4> join () const
  {
    return rearrange<4> (Words<4>{ { colors.x, colors.y, alpha.x, alpha.y } },
        [] (int i) { return i % 2 * 8 + i / 2; });
  }
};

/* The same where each takes the mean of four: see cr_planar_alpha. */
struct SubsampledWithAlpha
{
  uint2 colors;
  Words<4> upper, lower;

  static CR_DEVICE SubsampledWithAlpha load (
      const CrSource &source, int x, int y)
  {
    const CrPlane &alpha = source.alpha;

    return { load_in_column<uint2> (source.plane, x, y),
      words_of (load_in_column<uint4> (alpha, 2 * x, 2 * y)),
      words_of (load_in_column<uint4> (
          alpha, 2 * x, CR_MIN (2 * y + 1, alpha.rows - 1))) };
  }

  CR_DEVICE Words<4> join () const
  {
    /* Weights that leave the mean in a sum's second byte. */
    constexpr uint32_t QUARTERS = 0x00400040;
    Words<4> joined;

    CR_UNROLL
    for (int i = 0; i < 4; i++) {
      const uint32_t sums = dot_2<false, false> (QUARTERS, upper.w[i],
          dot_2<false, false> (QUARTERS, lower.w[i],
              dot_2<false, true> (QUARTERS, upper.w[i],
                  dot_2<false, true> (QUARTERS, lower.w[i], 128))
                      << 16 |
                  128));

      joined.w[i] = __byte_perm (
          i < 2 ? colors.x : colors.y, sums, i % 2 ? 0x7352 : 0x7150);
    }
    return joined;
  }
};

/* Places in a row count its bytes as they lie in blocks. */
struct BlockSource
{
  const CrLayer &layer;
  const CrSource source;

  CR_DEVICE bool joins_alpha () const
  {
    return layer.layout == CR_LAYOUT_BYTE_AND_ALPHA;
  }

  CR_DEVICE int sample_bytes () const
  {
    return cr_block_sample_bytes (layer.layout);
  }

  /* How much of a row can be read in aligned blocks: all or nothing, but for a
   * last chroma sample that has the alpha of one column alone. */
  CR_DEVICE int aligned_bytes () const
  {
    const CrPlane &plane = source.plane, &alpha = source.alpha;
    const uint32_t address = (uint32_t) (uintptr_t) plane.data;
    const int bytes = sample_bytes ();

    if (joins_alpha ()) {
      const uint32_t apart =
          (uint32_t) (uintptr_t) alpha.data - (address << layer.sub_x);

      return plane.stride % 8 ||
              ((apart | alpha.stride) & ((8 << layer.sub_x) - 1))
          ? 0
          : 2 * CR_MIN (plane.row_bytes, alpha.row_bytes >> layer.sub_x);
    }
    return plane.stride % 16 || (bytes != 3 && (address & (bytes - 1)))
        ? 0
        : plane.row_bytes;
  }

  /* How far into its block a place lies. */
  CR_DEVICE int skew (int place) const
  {
    const uint32_t address = (uint32_t) (uintptr_t) source.plane.data;

    return aligned_bytes () ? ((address << joins_alpha ()) + place) % 16 : 0;
  }

  /* The block at a place, if it joins_alpha. */
  CR_DEVICE Words<4> read_with_alpha (int place, int y) const
  {
    return layer.sub_x
        ? SubsampledWithAlpha::load (source, place / 2, y).join ()
        : SamplesWithAlpha::load (source, place / 2, y).join ();
  }
};
