/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How small a mesh's cells must be for interpolation to follow the map. */
#pragma once

#include <string.h>

#include "core/mesh.h"
#include "geometry/mesh/node_rows.h"

/* In input pixels. The aim is 0.06, and the estimate is a little rough. */
#define TOLERANCE 0.055f

/* An exact patch is slow, so the smallest cells may stray this many times as
 * far before they give way to one. */
#define LAST_RESORT 2

/* If some are needed anyway, one patch in so many may be exact. Near a pole
 * those are too wide to be fast as it is. */
#define EXACT_SHARE 12

/* In place of a shift, where no cell is small enough. */
#define NO_CELL (CR_MIN_CELL_SHIFT - 1)

/* A picture that holds fewer nodes of the largest cells gets the smallest.
 * Otherwise its opposite edges could share a cell, and its curvature go unseen.
 */
#define FEW_NODES 64

/* Nodes that lie more radians apart on a curved projection cannot show how it
 * bends between them: they may even have gone once round. */
#define MAX_NODE_ANGLE 0.8

typedef struct
{
  float width, height; /* of the input */
  float per_width;
  float excess;
} Gauge;

CR_INLINE int
shows (Gauge gauge, CrNodeRow row, int i)
{
  return (row.visibility[i] > 0) & (row.x[i] >= 0) & (row.x[i] <= gauge.width) &
      (row.y[i] >= 0) & (row.y[i] <= gauge.height);
}

/* The length of a difference in x, at a height of `y`. On a sphere it goes the
 * short way round, and about as the sine of the way from a pole. */
CR_INLINE float
length_across (Gauge gauge, float x, float y, bool sphere)
{
  const float down = y / gauge.height;

  if (!sphere)
    return fabsf (x);
  return fabsf (x - gauge.width * rintf (x * gauge.per_width)) * 4 * down *
      (1 - down);
}

/* The square of how far interpolation strays within the cells round a node. */
CR_INLINE float
squared_sag (Gauge gauge, const CrNodeRows *rows, int i, bool sphere)
{
  const CrNodeRow a = rows->above, h = rows->here, b = rows->below;
  const float x = length_across (gauge, h.x[i - 1] + h.x[i + 1] - 2 * h.x[i],
                      h.y[i], sphere) +
      length_across (gauge, a.x[i] + b.x[i] - 2 * h.x[i], h.y[i], sphere);
  const float y = fabsf (h.y[i - 1] + h.y[i + 1] - 2 * h.y[i]) +
      fabsf (a.y[i] + b.y[i] - 2 * h.y[i]);

  return (x * x + y * y) / 64;
}

/* The mean square of how far a coordinate moves for one output pixel. */
CR_INLINE float
squared_step (Gauge gauge, const CrNodeRows *rows, int i, bool sphere)
{
  const CrNodeRow a = rows->above, h = rows->here, b = rows->below;
  const float steps[4] = { length_across (
                               gauge, h.x[i + 1] - h.x[i - 1], h.y[i], sphere),
    length_across (gauge, b.x[i] - a.x[i], h.y[i], sphere),
    h.y[i + 1] - h.y[i - 1], b.y[i] - a.y[i] };

  return (steps[0] * steps[0] + steps[1] * steps[1] +
             (steps[2] * steps[2] + steps[3] * steps[3])) /
      (8 << 2 * CR_PATCH_SHIFT);
}

/* Sets the shift that each node of a row needs, and returns how many of them
 * show. Halving a cell quarters its error. */
CR_INLINE int
gauge_row (
    Gauge gauge, const CrNodeRows rows, bool sphere, uint8_t *restrict needs)
{
  const float limit = TOLERANCE * TOLERANCE;
  int shown = 0;

  for (int i = 0; i < rows.columns; i++) {
    const float sag = squared_sag (gauge, &rows, i, sphere),
                shrink = squared_step (gauge, &rows, i, sphere),
                laxity = gauge.excess * gauge.excess * CR_MAX (shrink, 1);
    const int near = shows (gauge, rows.here, i - 1) |
        shows (gauge, rows.here, i + 1) | shows (gauge, rows.above, i) |
        shows (gauge, rows.below, i);

    shown += shows (gauge, rows.here, i);
    needs[i] = (uint8_t) (CR_PATCH_SHIFT -
        near *
            ((sag > limit) + (sag > 16 * limit * CR_MAX (laxity, 1)) +
                (sag >
                    256 * limit * CR_MAX (laxity, LAST_RESORT * LAST_RESORT))));
  }
  return shown;
}

static inline bool
has_sparse_nodes (const CrNodeRows *rows)
{
  const double *m = rows->to_ray.m;

  return rows->bend->projection != CR_OUTPUT_FLAT &&
      fmax (fabs (m[0]) + fabs (m[3]), fabs (m[1]) + fabs (m[4])) *
          (1 << CR_PATCH_SHIFT) >
      MAX_NODE_ANGLE * fabs (m[8]);
}

static inline bool
shows_middle (const CrMap *map, const CrMesh *mesh)
{
  CrPoint middle = { map->window.width / 2.0, map->window.height / 2.0 };

  return cr_map_to_output (map, &middle) && middle.x >= 0 && middle.y >= 0 &&
      middle.x <= mesh->patch_columns * (1 << CR_PATCH_SHIFT) &&
      middle.y <= mesh->patch_rows * (1 << CR_PATCH_SHIFT);
}

/* Returns the shift that each corner of a patch needs, row by row, for the
 * caller to free; or NULL for lack of memory. */
static inline uint8_t *
cr_roughness_measure (const CrMap *map, const CrMesh *mesh, bool has_edges)
{
  const float width = (float) map->window.width,
              height = (float) map->window.height;
  const float pixels = fminf (width * height,
      (float) (mesh->patch_columns * mesh->patch_rows << 2 * CR_PATCH_SHIFT));
  /* Beyond 1080p the smallest cells take too long to make. To do without them,
   * the tolerance grows with the area, and wherever the map shrinks. */
  const Gauge gauge = { width, height, 1 / width,
    pixels > 1920 * 1088 ? pixels / (1920 * 1088) : 0 };
  const size_t columns = mesh->patch_columns + 1,
               count = columns * (mesh->patch_rows + 1);
  uint8_t *needs = calloc (count, 1);
  int shown = 0;
  CrNodeRows rows;

  if (!needs ||
      !cr_node_rows_open (&rows, map, CR_PATCH_SHIFT, (int) columns)) {
    free (needs);
    return NULL;
  }
  for (uint8_t *row = needs; row < needs + count; row += columns) {
    cr_node_rows_advance (&rows);
    shown += cr_map_reads_sphere (map) ? gauge_row (gauge, rows, true, row)
                                       : gauge_row (gauge, rows, false, row);
  }
  if (has_sparse_nodes (&rows) ||
      (has_edges && shown < FEW_NODES && shows_middle (map, mesh)))
    memset (needs, NO_CELL, count);
  cr_node_rows_close (&rows);
  return needs;
}

/* The largest cells that serve all over. With `prefers_exact`, where some
 * patches are exact anyway, a few more take the place of smaller cells. */
static inline int
cr_roughness_choose_shift (
    const CrMesh *mesh, const uint8_t *needs, bool prefers_exact)
{
  const int count = (mesh->patch_columns + 1) * (mesh->patch_rows + 1);
  int finer[CR_PATCH_SHIFT + 1] = { 0 }, shift = CR_PATCH_SHIFT, allowed = 0;

  for (int i = 0; i < count; i++) {
    CR_UNROLL
    for (int than = CR_MIN_CELL_SHIFT; than <= CR_PATCH_SHIFT; than++)
      finer[than] += needs[i] < than;
  }
  if (prefers_exact && finer[CR_MIN_CELL_SHIFT])
    allowed = CR_MAX (finer[CR_MIN_CELL_SHIFT] * 5 / 4, count / EXACT_SHARE);
  while (shift > CR_MIN_CELL_SHIFT && finer[shift] > allowed)
    shift--;
  return shift;
}

static inline bool
cr_roughness_exceeds_cells (
    const CrMesh *mesh, const uint8_t *needs, int column, int row)
{
  const uint8_t *top = needs + row * (mesh->patch_columns + 1) + column,
                *bottom = top + mesh->patch_columns + 1;

  return CR_MIN (CR_MIN (top[0], top[1]), CR_MIN (bottom[0], bottom[1])) <
      mesh->shift;
}
