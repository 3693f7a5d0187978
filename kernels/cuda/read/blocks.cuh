/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads the source's rows in aligned blocks of 16 bytes. Where colour is
 * weighted by planar alpha, a block holds eight samples, each with its alpha.
 */
#pragma once

#include "cuda/common/words.cuh"
#include "cuda/read/args.h"
#include "reference/read.h"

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

  /* The block at a place, if it joins_alpha: see cr_planar_alpha. */
  CR_DEVICE Words<4> read_with_alpha (int place, int y) const
  {
    const CrPlane &alpha = source.alpha;
    const int x = place / 2;
    const uint2 colors =
        __ldca ((const uint2 *) address_of (source.plane, x, y));
    Words<4> joined;

    if (!layer.sub_x) {
      const uint2 own = __ldca ((const uint2 *) address_of (alpha, x, y));

      return rearrange<4> (Words<4>{ { colors.x, colors.y, own.x, own.y } },
          [] (int i) { return i % 2 * 8 + i / 2; });
    }

    const Words<4> upper = words_of (__ldca (
                       (const uint4 *) address_of (alpha, 2 * x, 2 * y))),
                   lower = words_of (__ldca ((const uint4 *) address_of (
                       alpha, 2 * x, CR_MIN (2 * y + 1, alpha.rows - 1))));

    CR_UNROLL
    for (int i = 0; i < 4; i++) {
      const uint32_t sums = 0x00020002 + (upper.w[i] & 0x00ff00ff) +
          (lower.w[i] & 0x00ff00ff) + __byte_perm (upper.w[i], 0, 0x4341) +
          __byte_perm (lower.w[i], 0, 0x4341);

      joined.w[i] = __byte_perm (
          i < 2 ? colors.x : colors.y, sums << 6, i % 2 ? 0x7352 : 0x7150);
    }
    return joined;
  }
};
