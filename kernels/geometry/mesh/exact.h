/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The positions of an exact patch, and its summary. */
#pragma once

#include "core/pass.h"
#include "geometry/mesh/patches.h"
#include "geometry/mesh/seam.h"

#define SIDE (1 << CR_PATCH_SHIFT)

/* `corner` is the patch's, in the output. On a sphere, x stays near `beside`.
 */
static inline void
place_exactly (const CrMap *map, const CrHomography *to_ray, const CrGrid *grid,
    CrPoint corner, int32_t beside, int32_t *restrict table)
{
  const int columns = SIDE >> grid->sub_x,
            count = columns * (SIDE >> grid->sub_y);
  const CrSeam seam = cr_seam_of (map);
  float x[SIDE * SIDE], y[SIDE * SIDE], unused[SIDE];

  for (int i = 0; i < count; i += columns)
    cr_project_row (&map->bend, to_ray,
        (CrPoint){ corner.x + grid->site_x / 2.0,
            corner.y + grid->site_y / 2.0 + (i / columns << grid->sub_y) },
        1 << grid->sub_x, 0, columns, (CrNodeRow){ x + i, y + i, unused });
  for (int i = 0; i < count; i++) {
    table[i] = cr_fixed_position (x[i], map->window.width);
    table[count + i] = cr_fixed_position (y[i], map->window.height);
  }
  for (int i = 0; cr_map_reads_sphere (map) && i < count; i++)
    table[i] = cr_seam_continue (seam, table[i], beside);
}

/* The harmonic mean of four steps, which one that lies at a pole cannot swamp.
 * `at` is one axis of the pixels' positions. */
static inline uint8_t
find_exact_stretch (const int32_t *at, int columns, int rows, float period)
{
  float sum = 0;

  for (int i = 0; i < 4; i++) {
    const int32_t *here =
        at + rows * (i / 2 ? 3 : 1) / 4 * SIDE + columns * (i % 2 ? 3 : 1) / 4;
    const float across = remainderf ((float) (here[1] - here[0]), period),
                down = remainderf ((float) (here[SIDE] - here[0]), period);

    sum += 65536 / fmaxf (sqrtf (across * across + down * down), 65536);
  }
  return cr_stretch_of_square (16 / (sum * sum));
}

static inline void
bound_exactly (const int32_t *at, int count, int16_t *low, int16_t *high)
{
  int32_t least = *low, most = *high;

  for (int i = 0; i < count; i++) {
    least = CR_MIN (least, at[i] >> 16);
    most = CR_MAX (most, at[i] >> 16);
  }
  *low = (int16_t) least;
  *high = (int16_t) most;
}

/* Makes one patch exact, or returns false for lack of memory. */
static inline bool
cr_exact_patch_add (const CrMap *map, const CrGrid grids[CR_MAX_GRIDS],
    const CrMesh *mesh, int column, int row, CrTables *tables)
{
  const CrHomography to_ray = cr_output_to_ray (map);
  const int n_grids = grids[1].sub_x ? 2 : 1, cells = SIDE >> mesh->shift;
  const int32_t offset = cr_tables_add (tables,
      sizeof (int32_t) *
          (cr_exact_start (&grids[n_grids - 1], 1) +
              cr_exact_count (&grids[n_grids - 1])));
  const CrNode *middle;
  CrPatch *patch;
  int32_t *table;

  if (offset < 0)
    return false;
  table = CR_TABLE (int32_t, tables->bytes, offset);
  middle = CR_TABLE (const CrNode, tables->bytes, mesh->nodes) +
      (row * cells + cells / 2) * mesh->node_columns + column * cells +
      cells / 2;
  patch = CR_TABLE (CrPatch, tables->bytes, mesh->patches) +
      row * mesh->patch_columns + column;
  *patch = (CrPatch){ INT16_MAX, INT16_MAX, INT16_MIN, INT16_MIN, patch->region,
    .exact = offset };

  for (const CrGrid *grid = grids; grid < grids + n_grids; grid++) {
    place_exactly (map, &to_ray, grid, (CrPoint){ column * SIDE, row * SIDE },
        middle->x, table + cr_exact_start (grid, 0));
    bound_exactly (table + cr_exact_start (grid, 0), cr_exact_count (grid),
        &patch->left, &patch->right);
    bound_exactly (table + cr_exact_start (grid, 1), cr_exact_count (grid),
        &patch->top, &patch->bottom);
  }
  for (int axis = 0; axis < 2; axis++)
    patch->stretch[axis] = find_exact_stretch (
        table + cr_exact_start (grids, axis),
        CR_MIN (grids->width - column * SIDE, SIDE),
        CR_MIN (grids->height - row * SIDE, SIDE),
        axis == 0 && cr_map_reads_sphere (map) ? (float) cr_seam_of (map).period
                                               : INFINITY);
  return true;
}
