/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where a frame's bytes lie. */
#pragma once

#include "core/portable.h"

#define CR_MAX_PLANES 4
#define CR_MAX_SIDE 16384

/* Any address and any stride, negative too. The GPU may read, but never
 * write, the rest of an aligned 16-byte block that holds part of a row. */
typedef struct
{
  uint8_t *data;
  int32_t stride;
  int32_t row_bytes;
  int32_t rows;
} CrPlane;

typedef struct
{
  CrPlane plane[CR_MAX_PLANES];
  int32_t n_planes;
} CrImage;

/* A rectangle of a plane. */
typedef struct
{
  int32_t offset, top; /* bytes from a row's start, and rows */
  int32_t row_bytes, rows;
} CrPart;

/* An orientation finds the source of an output pixel: exchange x and y if
 * transposed, then count from the far side of each flipped source axis. */
enum
{
  CR_FLIP_X = 1,
  CR_FLIP_Y = 2,
  CR_TRANSPOSE = 4,
};

CR_INLINE uint8_t *
cr_row (const CrPlane *plane, int y)
{
  return plane->data + cr_wide_product (y, plane->stride, 0);
}

CR_INLINE CrPlane
cr_plane_part (const CrPlane *plane, const CrPart *part)
{
  CrPlane result = { cr_row (plane, part->top) + part->offset, plane->stride,
    part->row_bytes, part->rows };

  return result;
}

CR_INLINE uint64_t
cr_image_bytes (const CrImage *image)
{
  uint64_t bytes = 0;

  for (int i = 0; i < image->n_planes; i++)
    bytes += (uint64_t) image->plane[i].row_bytes * image->plane[i].rows;
  return bytes;
}
