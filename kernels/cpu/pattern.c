/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Draws the test picture, a tile at a time, filling each triangle's spans. */
#include "cpu/variants.h"

#include <string.h>

#include "core/pattern.h"
#include "cpu/philox.h"

#define TILE_WIDTH 512
#define TILE_HEIGHT 32

typedef struct
{
  int left, top, width, height;
  uint32_t pixels[TILE_HEIGHT][TILE_WIDTH];
} Tile;

static CrTriangle
make_triangle (const CrPattern *pattern, int index)
{
  uint32_t numbers[CR_TRIANGLE_NUMBERS];

  if (index >= pattern->count)
    return cr_marker_triangle (pattern, index - pattern->count);
  cr_philox (pattern->seed, index, 0, numbers);
  cr_philox (pattern->seed, index, 1, numbers + 4);
  return cr_random_triangle (pattern, numbers);
}

static void
draw (const CrTriangle *triangle, Tile *tile)
{
  for (int j = 0; j < tile->height; j++) {
    int64_t first = 0, last = tile->width - 1;

    for (int i = 0; i < 3; i++) {
      CrLinear side = cr_triangle_edge (triangle, i);
      int64_t value = cr_linear_at (&side, tile->left, tile->top + j);

      if (value < 0)
        first = side.per_x > 0
            ? CR_MAX (first, CR_CEIL_DIV (-value, side.per_x))
            : tile->width;
      else if (side.per_x < 0)
        last = CR_MIN (last, value / -side.per_x);
    }
    for (int64_t i = first; i <= last; i++)
      tile->pixels[j][i] = cr_paint (tile->pixels[j][i], triangle->color);
  }
}

/* The analyser cannot tell that make_tile() has filled every row it stores.
 * NOLINTBEGIN(clang-analyzer-core.*) */
static void
store_row (const CrJob *job, const Tile *tile, int j)
{
  const CrPattern pattern = job->pattern;
  const uint32_t *pixels = tile->pixels[j], *below = tile->pixels[j | 1];
  uint8_t *row = cr_row (&job->dst.plane[0], tile->top + j);
  int width = CR_MIN (tile->width, pattern.width - tile->left);

  if (pattern.format == CR_PATTERN_RGBA) {
    for (int i = 0; i < width; i++)
      memcpy (
          row + 4 * (tile->left + i), &(uint32_t){ pixels[i] | 0xff000000 }, 4);
  } else if (pattern.format == CR_PATTERN_RGB) {
    for (int i = 0; i < width; i++)
      memcpy (row + 3 * (tile->left + i), &pixels[i], 3);
  } else {
    for (int i = 0; i < width; i++)
      row[tile->left + i] =
          (uint8_t) cr_color_convert (&pattern.to_yuv, pixels[i]);
    row = cr_row (&job->dst.plane[1], (tile->top + j) / 2) + tile->left;
    for (int i = 0; j % 2 == 0 && i < width; i += 2)
      memcpy (row + i,
          &(uint32_t){ cr_pattern_chroma (
              &pattern, pixels[i], pixels[i + 1], below[i], below[i + 1]) },
          2);
  }
}
/* NOLINTEND(clang-analyzer-core.*) */

static bool
is_cancelled (const CrPattern *pattern)
{
  return pattern->cancelled &&
      __atomic_load_n (pattern->cancelled, __ATOMIC_RELAXED);
}

static void
make_tile (const CrJob *job, int left, int top)
{
  const CrPattern *pattern = &job->pattern;
  Tile tile;

  tile.left = left;
  tile.top = top;
  /* Whole chroma blocks are drawn, even where the frame ends within one. */
  tile.width = CR_MIN (TILE_WIDTH, (pattern->width - left + 1) & ~1);
  tile.height = CR_MIN (TILE_HEIGHT, (pattern->height - top + 1) & ~1);
  for (int j = 0; j < tile.height; j++) {
    for (int i = 0; i < tile.width; i++)
      tile.pixels[j][i] = CR_PATTERN_BACKGROUND;
  }

  for (int i = 0; i < cr_pattern_triangles (pattern); i++) {
    CrTriangle triangle = make_triangle (pattern, i);

    if (is_cancelled (pattern))
      return;
    if (cr_triangle_may_touch (&triangle, left, top, tile.width, tile.height))
      draw (&triangle, &tile);
  }

  for (int j = 0; j < CR_MIN (tile.height, pattern->height - top); j++)
    store_row (job, &tile, j);
}

void
cr_cpu_pattern (const CrJob *job, int band, int n_bands)
{
  /* Bands take turns, since the triangles are not spread evenly. */
  for (int top = band * TILE_HEIGHT; top < job->pattern.height;
       top += n_bands * TILE_HEIGHT) {
    for (int left = 0;
         left < job->pattern.width && !is_cancelled (&job->pattern);
         left += TILE_WIDTH)
      make_tile (job, left, top);
  }
}
