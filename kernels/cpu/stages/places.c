/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where a tile's samples lie in the source, as reference/place.h defines it. */
#include "cpu/stages/cells.h"

#define RAMP_BITS 12
#define RAMP_MASK ((1 << RAMP_BITS) - 1)

CR_INLINE uint16_t
piece_of (int64_t position, int piece)
{
  return (uint16_t) (position >> piece * RAMP_BITS &
      (piece < 2 ? RAMP_MASK : UINT16_MAX));
}

void
cr_prepare_places (Pass *pass)
{
  for (int axis = 0; axis < 2; axis++) {
    const CrLinear *position = cr_pass_position (&pass->plan, axis);
    Ramp *ramp = &pass->ramp[axis];

    for (int i = 0; i < 3; i++) {
      for (int x = 0; x < TILE_WIDTH; x++)
        ramp->across[i][x] = piece_of (x * position->per_x, i);
      for (int y = 0; y < TILE_ROWS; y++)
        ramp->down[y][i][0] = ramp->down[y][i][1] =
            piece_of (y * position->per_y, i) ^ (i < 2 ? RAMP_MASK : 0);
    }
  }
}

static void
include (CrRange *range, int64_t position)
{
  range->low = CR_MIN (range->low, position);
  range->high = CR_MAX (range->high, position);
}

/* Within a cell the extremes lie at the corners, but for the rounding of its
 * slopes. Large areas take whole cells, whose corners are nodes. */
static void
bound_mesh (const Pass *pass, Area area, CrRange *ranges)
{
  const Canvas *canvas = pass->canvas;
  const CrMesh *mesh = &canvas->item->mesh;
  const CrGrid *grid = canvas->grid;
  const CrPass *plan = &pass->plan;
  const CrNode *nodes = CR_TABLE (const CrNode, canvas->tables, mesh->nodes);
  const int across = mesh->shift - grid->sub_x,
            down = mesh->shift - grid->sub_y;
  const int right = CR_MIN (area.x + area.width,
                        (mesh->node_columns - 1) << across) -
      1,
            bottom = area.y + area.height - 1;

  ranges[0] = ranges[1] = (CrRange){ INT64_MAX, INT64_MIN };
  if (area.height >> down && area.width >> across) {
    for (int j = area.y >> down; j <= (bottom >> down) + 1; j++) {
      for (int i = area.x >> across; i <= (right >> across) + 1; i++) {
        CrNode node = nodes[j * mesh->node_columns + i];

        include (&ranges[0],
            plan->x.origin + (int64_t) node.x * (65536 >> plan->layer.sub_x));
        include (&ranges[1],
            plan->y.origin + (int64_t) node.y * (65536 >> plan->layer.sub_y));
      }
    }
  } else {
    for (int j = 2 * (area.y >> down); j < 2 * (bottom >> down) + 2; j++) {
      for (int i = 2 * (area.x >> across); i < 2 * (right >> across) + 2; i++) {
        int x = ((i + 1) / 2 << across) - i % 2,
            y = ((j + 1) / 2 << down) - j % 2;
        CrPlace place = cr_mesh_place (mesh, canvas->tables, grid, plan,
            CR_CLAMP (x, area.x, right), CR_CLAMP (y, area.y, bottom));

        include (&ranges[0], place.x);
        include (&ranges[1], place.y);
      }
    }
  }
  for (int axis = 0; axis < 2; axis++) {
    ranges[axis].low -= CR_ONE / 64;
    ranges[axis].high += CR_ONE / 64;
  }
}

Area
cr_bound_places (const Pass *pass, Area area, const int64_t *shift)
{
  CrRange ranges[2];
  int first[2], count[2];

  if (pass->canvas->item->mesh.shift)
    bound_mesh (pass, area, ranges);
  for (int axis = 0; axis < 2; axis++) {
    const CrLinear *position = cr_pass_position (&pass->plan, axis);
    int64_t start = shift[axis];

    if (!pass->canvas->item->mesh.shift) {
      ranges[axis] = cr_linear_range (position, area.width, area.height);
      start += cr_linear_at (position, area.x, area.y);
    }
    first[axis] = cr_whole (start + ranges[axis].low);
    count[axis] = cr_whole (start + ranges[axis].high) + 1 - first[axis];
  }
  return (Area){ first[0], first[1], count[0], count[1] };
}

/* Each position is the top row's plus the ramp down, with their exact carry. */
static void
place_affine (const Pass *pass, int axis, Area area, int64_t shift,
    uint16_t (*to)[TILE_WIDTH])
{
  const Ramp *ramp = &pass->ramp[axis];
  const int64_t first =
      cr_linear_at (cr_pass_position (&pass->plan, axis), area.x, area.y) +
      shift;
  const Halves minus_one = splat (-1);

  for (int x = 0; x < area.width; x += 2 * LANES) {
    Halves top[2][3];

    EACH_HALF (h) {
      Halves carry = { 0 };

      CR_UNROLL
      for (int i = 0; i < 3; i++) {
        top[h][i] = load (ramp->across[i] + x + h * LANES) +
            piece_of (first, i) + carry;
        carry = top[h][i] >> RAMP_BITS;
        if (i < 2)
          top[h][i] &= RAMP_MASK;
      }
    }
    for (int y = 0; y < area.height; y++) {
      const Halves low = repeat (4, ramp->down[y][0]),
                   middle = repeat (4, ramp->down[y][1]),
                   high = repeat (4, ramp->down[y][2]);

      EACH_HALF (h)
        store (&to[y][x + h * LANES],
            reduce_where_greater (top[h][2] + high, minus_one,
                reduce_where_greater (top[h][1], minus_one, top[h][0], low),
                middle));
    }
  }
}

/* Places the vectors from (x, y) of the area down to the end of their cells,
 * and returns how many rows that was. */
CR_INLINE int
place_cells (const Pass *pass, int axis, Area area, int64_t shift, int x, int y,
    uint16_t (*to)[TILE_WIDTH])
{
  const Canvas *canvas = pass->canvas;
  const CrMesh *mesh = &canvas->item->mesh;
  const CrNode *nodes = CR_TABLE (const CrNode, canvas->tables, mesh->nodes);
  const int site[2] = { canvas->grid->site_x, canvas->grid->site_y };
  const int sub = axis ? pass->plan.layer.sub_y : pass->plan.layer.sub_x,
            bits = mesh->shift + 1;
  const uint32_t origin =
      (uint32_t) ((cr_pass_position (&pass->plan, axis)->origin + shift) >>
          (16 - sub));
  Words sides[2][2], steps[2][2], across[2];
  int rows = 0;

  EACH_HALF (h) {
    Cells cells = find_cells (canvas, h, area.x + x, area.y + y, site);

    CR_UNROLL
    for (int i = 0; i < 2; i++) {
      const CrNode *above = nodes + i, *below = above + mesh->node_columns;
      Words upper =
          node_words (&cells, axis ? &above->y : &above->x, sizeof *nodes);
      Words lower =
          node_words (&cells, axis ? &below->y : &below->x, sizeof *nodes);
      Words slope = (Words) ((Ints) (lower - upper) >> bits);

      sides[h][i] = upper + slope * (uint32_t) cells.down + origin;
      steps[h][i] = slope << (1 + canvas->grid->sub_y);
    }
    across[h] = (Words) cells.across;
    rows = CR_MIN (cells.rows, area.height - y);
  }

  for (int j = 0; j < rows; j++) {
    Wide at;

    EACH_HALF (h) {
      Words slope = (Words) ((Ints) (sides[h][1] - sides[h][0]) >> bits);

      at.half[h] =
          (Ints) ((sides[h][0] + slope * across[h]) >> (8 + sub) & 0xffff);
      sides[h][0] += steps[h][0];
      sides[h][1] += steps[h][1];
    }
    store (&to[y + j][x], narrow (at.half[0], at.half[1]));
  }
  return rows;
}

void
cr_find_places (
    const Pass *pass, Area area, const int64_t *shift, Area box, Places *places)
{
  for (int axis = 0; axis < 2; axis++) {
    int64_t in_box = shift[axis] - (axis ? box.y : box.x) * CR_ONE;
    uint16_t (*to)[TILE_WIDTH] = places->along[axis].at;

    if (!pass->canvas->item->mesh.shift) {
      place_affine (pass, axis, area, in_box, to);
      continue;
    }
    for (int x = 0; x < area.width; x += LANES) {
      for (int y = 0; y < area.height;)
        y += place_cells (pass, axis, area, in_box, x, y, to);
    }
  }
}
