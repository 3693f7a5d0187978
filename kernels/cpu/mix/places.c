/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where a tile's samples lie in the source, as reference/place.h defines it. */
#include "cpu/cells.h"
#include "cpu/mix/subtile.h"

static void
include (CrRange *range, int64_t position)
{
  range->low = CR_MIN (range->low, position);
  range->high = CR_MAX (range->high, position);
}

/* Within a cell the extremes lie at the corners. Large areas take whole cells,
 * whose corners are nodes but for the bits that interpolation drops. */
static void
bound_cells (const Pass *pass, Area area, CrRange *ranges)
{
  const Tile *tile = pass->tile;
  const CrMesh *mesh = &tile->item->mesh;
  const CrGrid *grid = tile->grid;
  const CrPass *plan = &pass->plan;
  const CrNode *nodes = CR_TABLE (const CrNode, tile->tables, mesh->nodes);
  const int across = mesh->shift - grid->sub_x,
            down = mesh->shift - grid->sub_y;
  const int right = CR_MIN (area.x + area.width,
                        (mesh->node_columns - 1) << across) -
      1,
            bottom = area.y + area.height - 1;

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
        CrPlace place = cr_mesh_place (mesh, tile->tables, grid, plan,
            CR_CLAMP (x, area.x, right), CR_CLAMP (y, area.y, bottom));

        include (&ranges[0], place.x);
        include (&ranges[1], place.y);
      }
    }
  }
}

/* The part of an area that lies in one patch. An area
 * lies within one row of patches, and what reaches past the last repeats it. */
typedef struct
{
  Area area;
  const CrPatch *patch;
} Piece;

/* Moves on to the next piece, from one of zeros, or returns false. */
CR_INLINE bool
next_piece (const Tile *tile, Area area, Piece *piece)
{
  const CrMesh *mesh = &tile->item->mesh;
  const int shift = CR_PATCH_SHIFT - tile->grid->sub_x,
            x = piece->patch ? piece->area.x + piece->area.width : area.x,
            next = (x >> shift) + 1,
            end = next < mesh->patch_columns
      ? CR_MIN (area.x + area.width, next << shift)
      : area.x + area.width;

  if (x >= end)
    return false;
  *piece = (Piece){ { x, area.y, end - x, area.height },
    cr_patch_of (mesh, tile->tables, tile->grid, x, area.y) };
  return true;
}

static bool
has_exact_patch (const Tile *tile, Area area)
{
  for (Piece piece = { 0 };
       tile->item->mesh.exact_patches && next_piece (tile, area, &piece);) {
    if (piece.patch->exact)
      return true;
  }
  return false;
}

CR_INLINE Ints
load_exact (const Tile *tile, const Piece *piece, int x, int y, int axis)
{
  return (Ints) load (cr_exact_position (
      piece->patch->exact, tile->tables, tile->grid, x, y, axis));
}

static void
bound_exact (const Pass *pass, const Piece *piece, int axis, CrRange *range)
{
  const Area area = piece->area;
  const int64_t origin = cr_pass_position (&pass->plan, axis)->origin,
                unit = 65536 >>
      (axis ? pass->plan.layer.sub_y : pass->plan.layer.sub_x);
  Ints low = load_exact (pass->tile, piece, area.x, area.y, axis), high = low;

  for (int y = area.y; y < area.y + area.height; y++) {
    for (int x = area.x; x < area.x + area.width; x += LANES / 2) {
      const Ints at = load_exact (pass->tile, piece, x, y, axis);

      low = SELECT (at < low, at, low);
      high = SELECT (at > high, at, high);
    }
  }
  for (int i = 0; i < LANES / 2; i++) {
    include (range, origin + low[i] * unit);
    include (range, origin + high[i] * unit);
  }
}

static void
bound_mesh (const Pass *pass, Area area, CrRange *ranges)
{
  const bool by_patches = has_exact_patch (pass->tile, area);

  ranges[0] = ranges[1] = (CrRange){ INT64_MAX, INT64_MIN };
  if (!by_patches)
    bound_cells (pass, area, ranges);
  for (Piece piece = { 0 };
       by_patches && next_piece (pass->tile, area, &piece);) {
    if (piece.patch->exact) {
      bound_exact (pass, &piece, 0, &ranges[0]);
      bound_exact (pass, &piece, 1, &ranges[1]);
    } else {
      bound_cells (pass, piece.area, ranges);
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

  if (pass->tile->item->mesh.shift)
    bound_mesh (pass, area, ranges);
  for (int axis = 0; axis < 2; axis++) {
    const CrLinear *position = cr_pass_position (&pass->plan, axis);
    int64_t start = shift[axis];

    if (!pass->tile->item->mesh.shift) {
      ranges[axis] = cr_linear_range (position, area.width, area.height);
      start += cr_linear_at (position, area.x, area.y);
    }
    first[axis] = cr_whole (start + ranges[axis].low);
    count[axis] = cr_whole (start + ranges[axis].high) + 1 - first[axis];
  }
  return (Area){ first[0], first[1], count[0], count[1] };
}

/* A position in 8.24, which wraps round. */
CR_INLINE uint32_t
short_position (int64_t position)
{
  return (uint32_t) (position >> (32 - CR_POSITION_BITS));
}

CR_INLINE Halves
upper_halves (Wide wide)
{
  return narrow_signed (wide.half[0] >> 16, wide.half[1] >> 16);
}

CR_INLINE Halves
lower_halves (Wide wide)
{
  EACH_HALF (h)
    wide.half[h] = (Ints) ((Words) wide.half[h] << 16);
  return upper_halves (wide);
}

/* Stores a column of vectors, given the first and the step in 8.24. The upper
 * half of each position is its 8.8, and the lower one only carries into it. */
CR_INLINE void
step_down (Wide first, Wide step, int rows, uint16_t *to)
{
  const Halves upper_step = upper_halves (step),
               lower_step = lower_halves (step);
  Halves upper = upper_halves (first), lower = lower_halves (first) ^ SIGN;

  CR_UNROLL
  for (int y = 0; y < rows; y++, to += TILE_WIDTH) {
    const Halves before = lower;

    store (to, upper);
    lower += lower_step;
    upper += reduce_where_greater (upper_step, splat (-1), before, lower);
  }
}

static void
place_affine (const Pass *pass, int axis, Area area, int64_t shift,
    uint16_t (*to)[TILE_WIDTH])
{
  const CrLinear *position = cr_pass_position (&pass->plan, axis);
  const uint32_t across = short_position (position->per_x);
  Wide first, step;

  EACH_HALF (h) {
    first.half[h] = (Ints) ((Words) widen (h, lane_numbers ()) * across +
        short_position (cr_linear_at (position, area.x, area.y) + shift));
    step.half[h] = (Ints) ((Words){ 0 } + short_position (position->per_y));
  }
  for (int x = 0; x < area.width; x += LANES) {
    step_down (first, step, area.height, &to[0][x]);
    EACH_HALF (h)
      first.half[h] = (Ints) ((Words) first.half[h] + LANES * across);
  }
}

/* Places the vectors from (x, y) of the area down to the end of their cells,
 * and returns how many rows that was. */
CR_INLINE int
place_cells (const Pass *pass, int axis, Area area, int64_t shift, int x, int y,
    uint16_t (*to)[TILE_WIDTH])
{
  const Tile *tile = pass->tile;
  const CrMesh *mesh = &tile->item->mesh;
  const CrNode *nodes = CR_TABLE (const CrNode, tile->tables, mesh->nodes);
  const int site[2] = { tile->grid->site_x, tile->grid->site_y };
  const int bits = mesh->shift + 1,
            gain = CR_POSITION_BITS - 16 + CR_NODE_SPARE_BITS - 2 * bits -
      (axis ? pass->plan.layer.sub_y : pass->plan.layer.sub_x);
  const uint32_t origin =
      short_position (cr_pass_position (&pass->plan, axis)->origin + shift);
  Wide first, step;
  int rows = 0;

  EACH_HALF (h) {
    const Cells cells = find_cells (tile, h, area.x + x, area.y + y, site);
    Words ends[2]; /* along the cell's top and bottom */

    CR_UNROLL
    for (int j = 0; j < 2; j++) {
      Words sides[2];

      CR_UNROLL
      for (int i = 0; i < 2; i++) {
        const CrNode *node = nodes + j * mesh->node_columns + i;

        sides[i] = (Words) ((Ints) node_words (&cells,
                                axis ? &node->y : &node->x, sizeof *node) >>
            CR_NODE_SPARE_BITS);
      }
      ends[j] =
          ((sides[0] << bits) + (sides[1] - sides[0]) * (Words) cells.across)
          << gain;
    }
    first.half[h] = (Ints) ((ends[0] << bits) +
        (ends[1] - ends[0]) * (uint32_t) cells.down + origin);
    step.half[h] = (Ints) ((ends[1] - ends[0]) << (1 + tile->grid->sub_y));
    rows = CR_MIN (cells.rows, area.height - y);
  }
  step_down (first, step, rows, &to[y][x]);
  return rows;
}

/* Overwrites what the cells gave an exact patch. */
static void
place_exact (const Pass *pass, int axis, Area area, const Piece *piece,
    int64_t shift, uint16_t (*to)[TILE_WIDTH])
{
  typedef uint16_t Narrow __attribute__ ((vector_size (VECTOR_BYTES / 2)));
  const int gain = CR_POSITION_BITS - 16 -
      (axis ? pass->plan.layer.sub_y : pass->plan.layer.sub_x);
  const uint32_t origin =
      short_position (cr_pass_position (&pass->plan, axis)->origin + shift);

  for (int y = 0; y < area.height; y++) {
    for (int x = piece->area.x; x < piece->area.x + piece->area.width;
         x += LANES / 2) {
      const Words at =
          (Words) load_exact (pass->tile, piece, x, area.y + y, axis);
      const Narrow places =
          __builtin_convertvector(((at << gain) + origin) >> 16, Narrow);

      memcpy (&to[y][x - area.x], &places, sizeof places);
    }
  }
}

void
cr_find_places (const Pass *pass, Area area, const int64_t *shift, Area extent,
    Places *places)
{
  for (int axis = 0; axis < 2; axis++) {
    int64_t in_extent = shift[axis] - (axis ? extent.y : extent.x) * CR_ONE;
    uint16_t (*to)[TILE_WIDTH] = places->along[axis].at;

    if (!pass->tile->item->mesh.shift) {
      place_affine (pass, axis, area, in_extent, to);
      continue;
    }
    for (int x = 0; x < area.width; x += LANES) {
      for (int y = 0; y < area.height;)
        y += place_cells (pass, axis, area, in_extent, x, y, to);
    }
    for (Piece piece = { 0 }; pass->tile->item->mesh.exact_patches &&
         next_piece (pass->tile, area, &piece);) {
      if (piece.patch->exact)
        place_exact (pass, axis, area, &piece, in_extent, to);
    }
  }
}
