/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A bent map's values on a square grid of the output, a row at a time. */
#pragma once

#include <stdlib.h>

#include "geometry/map.h"

/* Each array also has the entries -1 and `columns`. Positions are clamped far
 * outside any frame, and all values are finite. */
typedef struct
{
  float *x, *y, *sight;
} CrGridRow;

typedef struct
{
  const CrBend *bend;
  CrHomography to_ray; /* from the output */
  int shift, columns;
  int row; /* the number of `here` */
  CrGridRow above, here, below;
  float *memory;
} CrNodeGrid;

/* Its square is still a float. */
#define CR_FAR 1e15f

/* This also turns a NaN into a number. */
CR_INLINE float
bounded (double value)
{
  float low = (float) value > -CR_FAR ? (float) value : -CR_FAR;

  return low < CR_FAR ? low : CR_FAR;
}

CR_INLINE void
fill_row (const CrNodeGrid *grid, float *restrict x, float *restrict y,
    float *restrict sight, bool fisheye, bool twice)
{
  const CrBend bend = *grid->bend;
  const int columns = grid->columns;
  double cell = 1 << grid->shift;
  CrRay first = cr_homography_apply (
      &grid->to_ray, (CrRay){ 0, (grid->row + 1) * cell, 1 });
  CrRay step = cr_homography_apply (&grid->to_ray, (CrRay){ cell, 0, 0 });

  for (int i = -1; i <= columns; i++) {
    CrRay ray = { first.x + i * step.x, first.y + i * step.y,
      first.z + i * step.z };
    CrSighting seen = cr_bend_land (&bend, ray, fisheye, twice, true);

    x[i] = bounded (seen.x);
    y[i] = bounded (seen.y);
    sight[i] = bounded (seen.sight);
  }
}

static inline void
cr_grid_advance (CrNodeGrid *grid)
{
  CrGridRow row = grid->above;
  bool fisheye = grid->bend->lens.fisheye, twice = grid->bend->twice;

  grid->above = grid->here;
  grid->here = grid->below;
  grid->below = row;
  grid->row++;

  if (fisheye && twice)
    fill_row (grid, row.x, row.y, row.sight, true, true);
  else if (fisheye)
    fill_row (grid, row.x, row.y, row.sight, true, false);
  else if (twice)
    fill_row (grid, row.x, row.y, row.sight, false, true);
  else
    fill_row (grid, row.x, row.y, row.sight, false, false);
}

/* The grid starts before its first row. Returns false for lack of memory. */
static inline bool
cr_grid_open (CrNodeGrid *grid, const CrMap *map, int shift, int columns)
{
  CrGridRow *rows[3] = { &grid->above, &grid->here, &grid->below };
  size_t length = columns + 2;

  *grid = (CrNodeGrid){
    .bend = &map->bend,
    .to_ray = cr_homography_then (
        cr_homography_of_affine (map->affine), map->bend.to_ray),
    .shift = shift,
    .columns = columns,
    .row = -3,
    .memory = malloc (9 * length * sizeof (float)),
  };
  if (!grid->memory)
    return false;
  for (int i = 0; i < 3; i++) {
    float *first = grid->memory + 3 * length * i + 1;

    *rows[i] = (CrGridRow){ first, first + length, first + 2 * length };
  }
  cr_grid_advance (grid);
  cr_grid_advance (grid);
  return true;
}

static inline void
cr_grid_close (CrNodeGrid *grid)
{
  free (grid->memory);
}
