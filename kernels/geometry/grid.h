/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A bent map's values on a square grid of the output, a row at a time. */
#pragma once

#include "map.h"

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
} CrGrid;

/* The grid starts before its first row. Returns false for lack of memory. */
bool cr_grid_open (CrGrid *grid, const CrMap *map, int shift, int columns);
void cr_grid_advance (CrGrid *grid);
void cr_grid_close (CrGrid *grid);
