/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "core/turn.h"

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

CrImage
cr_image_band (
    const CrImage *image, uint32_t orientation, int index, int n_bands)
{
  CrImage band = *image;

  for (int i = 0; i < band.n_planes; i++) {
    CrPlane *plane = &band.plane[i];
    int start = cr_band_start (plane->rows, index, n_bands);
    int end = cr_band_start (plane->rows, index + 1, n_bands);

    plane->data =
        cr_row (plane, orientation & CR_FLIP_Y ? plane->rows - end : start);
    plane->rows = end - start;
  }
  return band;
}

void
cr_turn_band (const CrJob *job, int index, int n_bands, CrJob *band)
{
  band->kind = CR_JOB_TURN;
  band->turn = job->turn;
  band->src = cr_image_band (&job->src, job->turn.orientation, index, n_bands);
  if (!(job->turn.orientation & CR_TRANSPOSE)) {
    band->dst = cr_image_band (&job->dst, 0, index, n_bands);
    return;
  }

  band->dst = job->dst;
  for (int i = 0; i < job->src.n_planes; i++) {
    CrPlane *dst = &band->dst.plane[i];
    CrMove move = job->turn.move[i];

    dst->data += transposed_bytes (
        move, cr_band_start (job->src.plane[i].rows, index, n_bands));
    dst->row_bytes = transposed_bytes (move, band->src.plane[i].rows);
  }
}
