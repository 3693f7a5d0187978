/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "turn.h"

/* Keeps a transposed band's output columns on whole 16-byte blocks. */
#define BAND_GRAIN 64

static void
flip_rows (CrPlane *plane)
{
  plane->data = cr_row (plane, plane->rows - 1);
  plane->stride = -plane->stride;
}

CrTurnPlane
cr_turn_plane (const CrJob *job, int index)
{
  uint32_t orientation = job->turn.orientation;
  CrTurnPlane plane = {
    .src = job->src.plane[index],
    .dst = job->dst.plane[index],
    .move = job->turn.move[index],
    .coding = job->turn.coding,
    .mirror = (orientation & (CR_TRANSPOSE | CR_FLIP_X)) == CR_FLIP_X,
    .odd_width = job->turn.src_width % 2,
  };

  if (orientation & CR_FLIP_Y)
    flip_rows (&plane.src);
  if ((orientation & CR_TRANSPOSE) && (orientation & CR_FLIP_X))
    flip_rows (&plane.dst);
  return plane;
}

int
cr_band_start (int rows, int index, int n_bands)
{
  int grains = CR_CEIL_DIV (rows, BAND_GRAIN);

  return CR_MIN (grains * index / n_bands * BAND_GRAIN, rows);
}

/* The bytes of an output row that so many transposed source rows fill. */
static int
transposed_bytes (CrMove move, int rows)
{
  if (move == CR_MOVE_PACKED_422)
    return CR_CEIL_DIV (rows, 2) * 4;
  if (CR_MOVE_IS_CHROMA_422 (move))
    rows = CR_CEIL_DIV (rows, 2);
  return rows * CR_MOVE_BYTES (move);
}

void
cr_turn_band (const CrJob *job, int index, int n_bands, CrJob *band)
{
  band->kind = CR_JOB_TURN;
  band->turn = job->turn;
  band->src = job->src;
  band->dst = job->dst;

  for (int i = 0; i < job->src.n_planes; i++) {
    CrPlane *src = &band->src.plane[i], *dst = &band->dst.plane[i];
    int start = cr_band_start (src->rows, index, n_bands);
    int end = cr_band_start (src->rows, index + 1, n_bands);

    src->data = cr_row (
        src, job->turn.orientation & CR_FLIP_Y ? src->rows - end : start);
    src->rows = end - start;
    if (job->turn.orientation & CR_TRANSPOSE) {
      dst->data += transposed_bytes (job->turn.move[i], start);
      dst->row_bytes = transposed_bytes (job->turn.move[i], src->rows);
    } else {
      dst->data = cr_row (dst, start);
      dst->rows = src->rows;
    }
  }
}
