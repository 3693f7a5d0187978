/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A bent map's values at the nodes of a mesh, three rows at a time. */
#pragma once

#include <stdlib.h>

#include "geometry/map.h"

/* Each array also has the entries -1 and `columns`. Positions are clamped far
 * outside any frame, and all values are finite. */
typedef struct
{
  float *x, *y, *visibility;
} CrNodeRow;

typedef struct
{
  const CrBend *bend;
  CrHomography to_ray; /* from the output */
  int shift, columns;
  int row; /* the number of `here` */
  CrNodeRow above, here, below;
  float *memory;
} CrNodeRows;

/* Small enough that its square is a finite float. */
#define CR_FAR 1e15f

/* This also turns a NaN into a number. */
CR_INLINE float
bounded (double value)
{
  float low = (float) value > -CR_FAR ? (float) value : -CR_FAR;

  return low < CR_FAR ? low : CR_FAR;
}

CR_INLINE void
fill_row (const CrNodeRows *rows, float *restrict x, float *restrict y,
    float *restrict visibility, bool fisheye, bool stacked)
{
  const CrBend bend = *rows->bend;
  const int columns = rows->columns;
  double cell = 1 << rows->shift;
  CrRay first = cr_homography_apply (
      &rows->to_ray, (CrRay){ 0, (rows->row + 1) * cell, 1 });
  CrRay step = cr_homography_apply (&rows->to_ray, (CrRay){ cell, 0, 0 });

  for (int i = -1; i <= columns; i++) {
    CrRay ray = { first.x + i * step.x, first.y + i * step.y,
      first.z + i * step.z };
    CrImagePoint seen = cr_bend_project (&bend, ray, fisheye, stacked, true);

    x[i] = bounded (seen.x);
    y[i] = bounded (seen.y);
    visibility[i] = bounded (seen.visibility);
  }
}

static inline void
cr_node_rows_advance (CrNodeRows *rows)
{
  CrNodeRow row = rows->above;
  bool fisheye = rows->bend->lens.fisheye, stacked = rows->bend->stacked;

  rows->above = rows->here;
  rows->here = rows->below;
  rows->below = row;
  rows->row++;

  if (fisheye && stacked)
    fill_row (rows, row.x, row.y, row.visibility, true, true);
  else if (fisheye)
    fill_row (rows, row.x, row.y, row.visibility, true, false);
  else if (stacked)
    fill_row (rows, row.x, row.y, row.visibility, false, true);
  else
    fill_row (rows, row.x, row.y, row.visibility, false, false);
}

/* `here` starts one row before the first. Returns false for lack of memory. */
static inline bool
cr_node_rows_open (CrNodeRows *rows, const CrMap *map, int shift, int columns)
{
  CrNodeRow *three[3] = { &rows->above, &rows->here, &rows->below };
  size_t length = columns + 2;

  *rows = (CrNodeRows){
    .bend = &map->bend,
    .to_ray = cr_homography_then (
        cr_homography_of_affine (map->affine), map->bend.to_ray),
    .shift = shift,
    .columns = columns,
    .row = -3,
    .memory = malloc (9 * length * sizeof (float)),
  };
  if (!rows->memory)
    return false;
  for (int i = 0; i < 3; i++) {
    float *first = rows->memory + 3 * length * i + 1;

    *three[i] = (CrNodeRow){ first, first + length, first + 2 * length };
  }
  cr_node_rows_advance (rows);
  cr_node_rows_advance (rows);
  return true;
}

static inline void
cr_node_rows_close (CrNodeRows *rows)
{
  free (rows->memory);
}
