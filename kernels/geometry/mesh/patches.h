/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The summaries of a mesh's patches. */
#pragma once

#include <math.h>

#include "core/image.h"
#include "core/mesh.h"
#include "core/tables.h"

#define MAX_COLUMNS ((CR_MAX_SIDE >> CR_MIN_CELL_SHIFT) + 1)

/* Towards a pole, patches grow wide without bound. Room is made only for those
 * up to about this many times as wide as the highest. */
#define POLAR_SHAPE 2.5f

/* The extremes in each column of nodes, of x and y or of the two margins. */
typedef struct
{
  int16_t low[2 * MAX_COLUMNS], high[2 * MAX_COLUMNS];
} Columns;

CR_INLINE void
widen (Columns *columns, int i, int16_t value, bool first)
{
  columns->low[i] = first ? value : CR_MIN (columns->low[i], value);
  columns->high[i] = first ? value : CR_MAX (columns->high[i], value);
}

CR_INLINE void
include_row (const CrNode *restrict nodes, const CrMargins *restrict margins,
    int count, bool first, Columns *restrict positions,
    Columns *restrict depths)
{
  for (int i = 0; i < count; i++) {
    widen (positions, 2 * i, (int16_t) (nodes[i].x >> 16), first);
    widen (positions, 2 * i + 1, (int16_t) (nodes[i].y >> 16), first);
  }
  for (int i = 0; i < count; i++) {
    widen (depths, 2 * i, margins[i].inside[0], first);
    widen (depths, 2 * i + 1, margins[i].inside[1], first);
  }
}

/* Widens each column's extremes by those of the next `cells` columns. */
static inline void
merge_columns (Columns *columns, int count, int cells)
{
  for (int merged = 1; merged <= cells;) {
    int more = CR_MIN (merged, cells + 1 - merged);

    for (int i = 0; i < 2 * (count - more); i++) {
      columns->low[i] = CR_MIN (columns->low[i], columns->low[i + 2 * more]);
      columns->high[i] = CR_MAX (columns->high[i], columns->high[i + 2 * more]);
    }
    merged += more;
  }
}

/* From the square of a step in input pixels. */
CR_INLINE uint8_t
cr_stretch_of_square (float squared)
{
  float steps =
      squared > 1 ? log2f (squared) * (CR_STRETCH_STEPS / 2.0f) + 0.5f : 0;

  return (uint8_t) CR_MIN (steps, CR_MAX_STRETCH);
}

/* A filter's stretch along one axis of the input, from that coordinate's values
 * at the corners of a patch, in reading order. */
CR_INLINE uint8_t
find_stretch (float a, float b, float c, float d)
{
  const float unit = 0.5f / (65536 << CR_PATCH_SHIFT);
  float across = (b - a + (d - c)) * unit, down = (c - a + (d - b)) * unit;

  return cr_stretch_of_square (across * across + down * down);
}

CR_INLINE CrRegion
classify (const int16_t least[2], const int16_t most[2])
{
  if (CR_MIN (most[0], most[1]) <= -CR_MARGIN_ONE)
    return CR_REGION_OUTSIDE;
  return CR_MIN (least[0], least[1]) >= CR_MARGIN_ONE ? CR_REGION_INSIDE
                                                      : CR_REGION_EDGE;
}

/* Fills in one row of patches from its nodes and margins. */
static inline void
cr_patches_summarize (const CrMesh *mesh, uint8_t *tables, int row)
{
  const int cells = 1 << (CR_PATCH_SHIFT - mesh->shift),
            count = mesh->node_columns;
  const CrNode *top =
      CR_TABLE (CrNode, tables, mesh->nodes) + row * cells * count;
  const CrNode *bottom = top + cells * count;
  const CrMargins *margins =
      CR_TABLE (CrMargins, tables, mesh->margins) + row * cells * count;
  CrPatch *patches =
      CR_TABLE (CrPatch, tables, mesh->patches) + row * mesh->patch_columns;
  Columns positions = { 0 }, depths = { 0 };

  include_row (top, margins, count, true, &positions, &depths);
  for (int j = 1; j <= cells; j++)
    include_row (top + j * count, margins + j * count, count, false, &positions,
        &depths);
  merge_columns (&positions, count, cells);
  merge_columns (&depths, count, cells);

  for (int left = 0, right = cells; right < count;
       left = right, right += cells) {
    const int16_t *low = positions.low + 2 * left,
                  *high = positions.high + 2 * left;
    CrRegion region = classify (depths.low + 2 * left, depths.high + 2 * left);
    uint8_t x = find_stretch (
        top[left].x, top[right].x, bottom[left].x, bottom[right].x);
    uint8_t y = find_stretch (
        top[left].y, top[right].y, bottom[left].y, bottom[right].y);

    *patches++ =
        (CrPatch){ low[0], low[1], high[0], high[1], region, { x, y }, 0 };
  }
}

/* Sets the mesh's greatest values. */
static inline void
cr_patches_bound (CrMesh *mesh, const uint8_t *tables, bool has_poles)
{
  const CrPatch *patch = CR_TABLE (const CrPatch, tables, mesh->patches);
  CrMesh raised = *mesh;

  for (int i = mesh->patch_rows * mesh->patch_columns; i > 0; i--, patch++) {
    if (patch->region == CR_REGION_OUTSIDE)
      continue;
    raised.stretch[0] = CR_MAX (raised.stretch[0], patch->stretch[0]);
    raised.stretch[1] = CR_MAX (raised.stretch[1], patch->stretch[1]);
    if (patch->exact)
      continue;
    raised.patch_width =
        CR_MAX (raised.patch_width, patch->right - patch->left + 1);
    raised.patch_height =
        CR_MAX (raised.patch_height, patch->bottom - patch->top + 1);
  }
  raised.patch_stretch[0] = raised.stretch[0];
  raised.patch_stretch[1] = raised.stretch[1];
  if (has_poles) {
    const int widest = (int) (POLAR_SHAPE *
        (float) CR_MAX (raised.patch_height, 1 << CR_PATCH_SHIFT));

    raised.patch_width = CR_MIN (raised.patch_width, widest);
    raised.patch_stretch[0] = CR_MIN (raised.stretch[0],
        raised.stretch[1] + cr_stretch_of_square (POLAR_SHAPE * POLAR_SHAPE));
  }
  *mesh = raised;
}
