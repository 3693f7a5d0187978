/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lossless turns, one sample at a time: the measure for the vector code, which
 * also leaves its rare cases here. */
#include "cpu/variants.h"

#include <string.h>

static uint32_t
load_pair (const uint8_t *address)
{
  return (uint32_t) cr_load (address, 4);
}

static void
transpose_sample (
    const CrTurnPlane *plane, int x, int y, int bytes, uint8_t *to)
{
  const uint8_t *upper, *lower;
  uint32_t a, b, result, mask = cr_luma_mask (plane->coding);

  if (plane->move < CR_MOVE_PACKED_422) {
    memcpy (to, cr_row (&plane->src, x) + y * bytes, bytes);
    return;
  }

  upper = cr_row (&plane->src, 2 * x) + y / 2 * bytes;
  lower = cr_row (&plane->src, CR_MIN (2 * x + 1, plane->src.rows - 1)) +
      y / 2 * bytes;
  a = (uint32_t) cr_load (upper, bytes);
  b = (uint32_t) cr_load (lower, bytes);
  if (plane->move == CR_MOVE_PACKED_422)
    result = y % 2 ? CR_RIGHT_PAIR (a, b, mask) : CR_LEFT_PAIR (a, b, mask);
  else
    result = CR_MEAN_CHROMA (plane->coding, a, b);
  memcpy (to, &result, bytes);
}

void
cr_transpose_scalar (const CrTurnPlane *plane)
{
  int bytes =
      plane->move == CR_MOVE_PACKED_422 ? 4 : CR_MOVE_BYTES (plane->move);

  for (int y = 0; y < plane->dst.rows; y++) {
    for (int x = 0; x < plane->dst.row_bytes / bytes; x++)
      transpose_sample (
          plane, x, y, bytes, cr_row (&plane->dst, y) + x * bytes);
  }
}

void
cr_mirror_row_scalar (const CrTurnPlane *plane, int y, int start)
{
  const uint8_t *from = cr_row (&plane->src, y);
  uint8_t *to = cr_row (&plane->dst, y);
  int end = plane->dst.row_bytes, bytes = CR_MOVE_BYTES (plane->move);
  uint32_t mask = cr_luma_mask (plane->coding);

  if (!plane->mirror) {
    memcpy (to + start, from + start, end - start);
  } else if (plane->move != CR_MOVE_PACKED_422) {
    for (int at = start; at < end; at += bytes) {
      for (int i = 0; i < bytes; i++)
        to[at + i] = from[end - at - bytes + i];
    }
  } else {
    for (int at = start; at < end; at += 4) {
      uint32_t pair = load_pair (from + end - at - 4);
      uint32_t before =
          at + 4 < end ? load_pair (from + end - at - 8) : pair << 16;

      pair = plane->odd_width ? CR_MIRROR_ODD_PAIR (pair, before, mask)
                              : CR_MIRROR_PAIR (pair, mask);
      memcpy (to + at, &pair, 4);
    }
  }
}

void
cr_mirror_scalar (const CrTurnPlane *plane)
{
  for (int y = 0; y < plane->dst.rows; y++)
    cr_mirror_row_scalar (plane, y, 0);
}
