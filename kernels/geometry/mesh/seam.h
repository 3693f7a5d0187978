/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A sphere's x jumps by the input's width at the seam. Since the border wraps,
 * positions may run on past it instead, and be interpolated as anywhere. What
 * jumps are left lead away from a pole, and lie in exact patches. */
#pragma once

#include "geometry/mesh/node_rows.h"

/* In 16.16. */
typedef struct
{
  int32_t period;
  int32_t reach; /* how far from the input's centre x may run on */
} CrSeam;

/* At an odd width, subsampled chroma wraps a pixel later than the sphere, so
 * positions must stay within the frame. */
static inline CrSeam
cr_seam_of (const CrMap *map)
{
  return (CrSeam){ map->window.width << 16,
    map->window.width % 2 ? 0 : CR_NODE_REACH << 16 };
}

/* `x`, which lies in the frame, or the same longitude nearer to `neighbor`. */
CR_INLINE int32_t
cr_seam_continue (CrSeam seam, int32_t x, int32_t neighbor)
{
  const int32_t turns = (int32_t) rintf (
                    (float) (neighbor - x) / (float) seam.period),
                near = x + turns * seam.period;

  return abs (near - seam.period / 2) < seam.reach ? near : x;
}

static inline void
continue_row (CrSeam seam, CrNode *restrict row,
    const CrNode *restrict neighbors, int columns)
{
  for (int i = 0; i < columns; i++)
    row[i].x = cr_seam_continue (seam, row[i].x, neighbors[i].x);
}

/* Goes outwards from the middle, so that the jumps at a pole take the short way
 * to the top or the bottom. */
static inline void
cr_seam_join_nodes (CrSeam seam, CrNode *nodes, int columns, int rows)
{
  CrNode *middle = nodes + rows / 2 * columns;

  for (int i = columns / 2 + 1; i < columns; i++)
    middle[i].x = cr_seam_continue (seam, middle[i].x, middle[i - 1].x);
  for (int i = columns / 2 - 1; i >= 0; i--)
    middle[i].x = cr_seam_continue (seam, middle[i].x, middle[i + 1].x);
  for (CrNode *row = middle; row > nodes; row -= columns)
    continue_row (seam, row - columns, row, columns);
  for (CrNode *row = middle; row < nodes + (rows - 1) * columns; row += columns)
    continue_row (seam, row + columns, row, columns);
}

static inline bool
cr_seam_jumps_within (CrSeam seam, const CrPatch *patch)
{
  return patch->right + 1 - patch->left > seam.period >> 17;
}
