/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The items of a batch for the scale mixer, as what sets them apart. Boxes are
 * new on every frame, so they are quick to plan and small enough to travel in a
 * kernel's argument. */
#pragma once

#include "reference/edges.h"

/* A CrEdgePair along the output's x, and one along its y, in 256ths. Without a
 * picture, the reach is 0. */
typedef struct
{
  int32_t middle[2], reach[2];
} CrBoxEdges;

/* A CrScaleAxis, with the place of its source in samples. The origin and the
 * step have CR_POSITION_BITS after the point. */
typedef struct
{
  int64_t origin : 47;
  uint64_t size : 15, border : 2;
  int64_t step : 41;
  uint64_t start : 15, antialiases : 1;
} CrBoxAxis;

/* The samples either way that such an origin can hold. */
#define CR_MAX_BOX_ORIGIN 4e6

typedef struct
{
  CrBoxEdges edges;
  CrBoxAxis axis[2][2]; /* by a layer's sub_x, and by axis of the source */
} CrBoxItem;

/* For a map that is parallel to the axes. */
CR_INLINE CrBoxEdges
cr_box_edges (const CrGrid *grid)
{
  CrBoxEdges box = { { 0, 0 }, { CR_NO_EDGES, CR_NO_EDGES } };

  for (int i = 0; i < 2; i++) {
    const CrLinear *offset = &grid->edges[i].offset;
    const int first = cr_edge_distance (offset->origin), along = !offset->per_x;

    if (grid->edges[i].reach != CR_NO_EDGES) {
      box.middle[along] = offset->per_x + offset->per_y < 0 ? first : -first;
      box.reach[along] = grid->edges[i].reach;
    }
  }
  return box;
}

/* `count` is that of its windows. */
CR_INLINE CrScaleAxis
cr_box_scale_axis (const CrBoxAxis *box, int count)
{
  const int64_t unit = CR_ONE >> CR_POSITION_BITS, step = box->step * unit,
                ratio = (CR_MAX (step, -step) + CR_FIXED_ONE / 2) >>
      (32 - CR_FIXED_BITS);
  const int32_t size = (int32_t) box->size;
  CrScaleAxis axis = { box->origin * unit, step, CR_FIXED_ONE, 0, size,
    (CrBorder) box->border, 0 };

  if (box->antialiases)
    axis.stretch =
        (int32_t) CR_CLAMP (ratio, CR_FIXED_ONE, size * CR_FIXED_ONE);
  if (axis.border > CR_BORDER_CLAMP)
    axis.outer_stretch = cr_outer_stretch (axis.stretch, count);
  return axis;
}

CR_INLINE CrLinear
cr_linear_along (bool is_x, int64_t origin, int64_t step)
{
  CrLinear linear = { origin, is_x ? step : 0, is_x ? 0 : step };

  return linear;
}

CR_INLINE void
cr_box_apply_edges (const CrBoxEdges *box, CrGrid *grid)
{
  for (int i = 0; i < 2; i++) {
    grid->edges[i].offset =
        cr_linear_along (i == 0, -box->middle[i] * (CR_ONE / CR_WHOLE), CR_ONE);
    grid->edges[i].reach = box->reach[i];
  }
}

/* What a box reads of a layer's plane, given its two axes. */
CR_INLINE CrPart
cr_box_part (const CrBoxAxis *axes, CrLayout layout)
{
  const int bytes = cr_layout_bytes (layout);
  CrPart part = { (int32_t) axes[0].start * bytes, (int32_t) axes[1].start,
    (int32_t) axes[0].size * bytes, (int32_t) axes[1].size };

  return part;
}

/* Turns a copy of the batch's model into the item of a box. NULL stands for one
 * past the last. */
CR_INLINE void
cr_box_apply (const CrBoxItem *box, CrItem *item)
{
  CrGrid *grid = &item->grid[0];

  if (!box || !box->edges.reach[0]) {
    item->content = box ? CR_CONTENT_BACKGROUND : CR_CONTENT_ZEROS;
    item->n_passes = 0;
    return;
  }
  cr_box_apply_edges (&box->edges, grid);

  CR_NO_UNROLL
  for (int i = 0; i < item->n_passes; i++) {
    CrPass *pass = &item->pass[i];
    const CrBoxAxis *x = box->axis[pass->layer.sub_x], *y = x + 1;
    const bool transposed = item->transposed;
    const CrScaleAxis across =
        cr_box_scale_axis (x, transposed ? grid->height : grid->width);
    const CrScaleAxis down =
        cr_box_scale_axis (y, transposed ? grid->width : grid->height);

    pass->part = cr_box_part (x, pass->layer.layout);
    pass->src_width = across.size;
    pass->src_height = down.size;
    pass->x = cr_linear_along (!transposed, across.origin, across.step);
    pass->y = cr_linear_along (transposed, down.origin, down.step);
    item->axis[i][0].scale = across;
    item->axis[i][1].scale = down;
  }
}
