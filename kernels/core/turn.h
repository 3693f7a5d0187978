/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lossless turns, reduced to the two things that a back end does: transpose a
 * plane, or copy its rows and perhaps mirror them. */
#pragma once

#include "core/job.h"

/* Every flip but a mirror within the row is folded into a negative stride. */
typedef struct
{
  CrPlane src, dst;
  CrMove move;
  CrCoding coding;
  bool mirror;
  bool odd_width; /* packed 4:2:2: the source's last pair is half a pair */
} CrTurnPlane;

/* Keeps a transposed band's output columns on whole 16-byte blocks. */
#define CR_BAND_GRAIN 64

/* The first row of one of `n_bands` ranges that cover a plane. */
CR_INLINE int
cr_band_start (int rows, int index, int n_bands)
{
  int grains = CR_CEIL_DIV (rows, CR_BAND_GRAIN);

  return CR_MIN (grains * index / n_bands * CR_BAND_GRAIN, rows);
}

#ifndef __cplusplus
CrTurnPlane cr_turn_plane (const CrJob *job, int index);

/* That range of each plane, counted from the bottom if `orientation` reads so.
 */
CrImage cr_image_band (
    const CrImage *image, uint32_t orientation, int index, int n_bands);

/* Makes `band` a job of its own for one of `n_bands` ranges of source rows.
 * Its planes may have no rows. */
void cr_turn_band (const CrJob *job, int index, int n_bands, CrJob *band);
#endif

/* Packed 4:2:2 counts as pixels of two bytes. */
#define CR_MOVE_BYTES(move) \
  ((move) == CR_MOVE_1 || (move) == CR_MOVE_CHROMA_422_1 ? 1 \
          : (move) == CR_MOVE_3                          ? 3 \
          : (move) == CR_MOVE_4                          ? 4 \
          : (move) == CR_MOVE_8                          ? 8 \
                                                         : 2)

#define CR_MOVE_IS_CHROMA_422(move) ((move) >= CR_MOVE_CHROMA_422_1)

/* These serve words and vectors of words alike. */
#define CR_SWAP_BYTES(words) \
  (((words) >> 8 & 0x00ff00ffu) | ((words) << 8 & 0xff00ff00u))

/* The mean of each field, rounded down. `mask` lacks each field's lowest bit.
 */
#define CR_MEAN(a, b, mask) (((a) & (b)) + ((((a) ^ (b)) & (mask)) >> 1))

#define CR_MEAN_CHROMA(coding, a, b) \
  ((coding) == CR_CODING_16_BE \
          ? CR_SWAP_BYTES ( \
                CR_MEAN (CR_SWAP_BYTES (a), CR_SWAP_BYTES (b), 0xfffefffeu)) \
          : CR_MEAN (a, b, \
                (coding) == CR_CODING_16_LE ? 0xfffefffeu : 0xfefefefeu))

/* Where a pair of packed 4:2:2 pixels keeps its two lumas. */
CR_INLINE uint32_t
cr_luma_mask (CrCoding coding)
{
  return coding == CR_CODING_LUMA_FIRST ? 0x00ff00ffu : 0xff00ff00u;
}

#define CR_WITH_LUMAS(pair, lumas, mask) \
  (((pair) & ~(mask)) | ((lumas) & (mask)))

/* Transposing the pairs `top` and `bottom` of two rows gives one output pair
 * from their left pixels and one from their right pixels. */
#define CR_LEFT_PAIR(top, bottom, mask) \
  CR_WITH_LUMAS (CR_MEAN (top, bottom, 0xfefefefeu), \
      ((top) &0xffffu) | (bottom) << 16, mask)
#define CR_RIGHT_PAIR(top, bottom, mask) \
  CR_WITH_LUMAS (CR_MEAN (top, bottom, 0xfefefefeu), \
      (top) >> 16 | ((bottom) &0xffff0000u), mask)

/* A mirrored pair keeps its chroma. At an odd width, its second luma comes
 * from the pair before it. */
#define CR_MIRROR_PAIR(pair, mask) \
  CR_WITH_LUMAS (pair, (pair) >> 16 | (pair) << 16, mask)
#define CR_MIRROR_ODD_PAIR(pair, before, mask) \
  CR_WITH_LUMAS (pair, before, (mask) &0xffff0000u)
