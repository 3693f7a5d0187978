/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Walks an array in tiles, and cuts each row into background, the picture's
 * soft edge, and what the picture covers. */
#include "cpu/paths.h"

#include "cpu/array/parts.h"

/* What integers drop of their distance from an edge. */
#define EDGE_SLACK ((int64_t) 1 << CR_FRACTION_SHIFT)

static Run
overlap (Run a, Run b)
{
  const int x = CR_CLAMP (b.x, a.x, a.end);

  return (Run){ x, CR_CLAMP (b.end, x, a.end), a.y };
}

static int64_t
divide_down (int64_t dividend, int64_t divisor)
{
  return dividend / divisor - (dividend % divisor < 0);
}

/* The part of a run that lies at least `depth` within both pairs of edges. */
static Run
find_within (const CrArrayItem *item, int64_t depth, Run run)
{
  for (int i = 0; i < 2; i++) {
    const CrLinear *offset = &item->axis[i].edge_offset;
    const int sign = offset->per_x < 0 ? -1 : 1;
    const int64_t reach = item->axis[i].edge_reach - depth,
                  step = sign * offset->per_x,
                  first = sign * cr_linear_at (offset, 0, run.y);
    int64_t start = run.x,
            end = first >= -reach && first <= reach ? run.end : run.x;

    if (step) {
      start = -divide_down (reach + first, step);
      end = divide_down (reach - first, step) + 1;
    }
    run = overlap (run,
        (Run){ (int) CR_CLAMP (start, 0, CR_MAX_SIDE),
            (int) CR_CLAMP (end, 0, CR_MAX_SIDE), run.y });
  }
  return run;
}

static void
fill_background (const CrArrayPicture *picture, Run run)
{
  const CrArray *array = picture->array;
  uint32_t bits[TILE_WIDTH];

  for (int c = 0; run.x < run.end && c < array->channels; c++) {
    const uint32_t background =
        cr_bits_in_type (array->from.type, array->background[c]);

    for (int i = 0; i < run.end - run.x; i++)
      bits[i] = background;
    cr_store_values (picture, c, run, 1, bits);
  }
}

static void
mix_covered (const CrArrayPicture *picture, Run run)
{
  if (run.x == run.end)
    return;
  if (cr_array_is_plain (picture, run.x, run.y))
    cr_mix_plain_run (picture, run);
  else
    cr_convolve_run (picture, run);
}

/* For `rows` runs that show no background, in one cell of any mesh. */
static void
mix_rectangle (const CrArrayPicture *picture, Run run, int rows)
{
  const bool is_plain = cr_array_is_plain (picture, run.x, run.y);
  const int width = is_plain ? BLOCK_WIDTH : TILE_WIDTH;

  for (int x = run.x; x < run.end; x += width) {
    Run part = { x, CR_MIN (x + width, run.end), run.y };

    for (int y = run.y; is_plain && y < run.y + rows; y++)
      prefetch_run ((uintptr_t) picture->dst->plane[0].data +
              cr_array_target (picture, x + 2 * width, y),
          width * CR_CLAMP (picture->array->to.pixel_stride, 0, 16) - 1);
    if (is_plain ? cr_mix_plain_block (picture, part, rows)
                 : cr_scale_tile (picture, part, rows))
      continue;
    for (; part.y < run.y + rows; part.y++)
      mix_covered (picture, part);
  }
}

/* The rows of one strip of tiles. */
typedef struct
{
  int rows;
  Run shown[TILE_HEIGHT], covered[TILE_HEIGHT];
} Strip;

static void
make_affine_tile (const CrArrayPicture *picture, const Strip *strip, Run tile)
{
  Run core = tile;

  for (int j = 0; j < strip->rows; j++)
    core = overlap (core, strip->covered[j]);
  if (core.x < core.end)
    mix_rectangle (picture, core, strip->rows);

  for (int j = 0; core.end - core.x < tile.end - tile.x && j < strip->rows;
       j++) {
    const int y = tile.y + j;
    const Run shown = overlap (tile, strip->shown[j]),
              covered = overlap (shown, strip->covered[j]),
              done = overlap (covered, core);

    fill_background (picture, (Run){ tile.x, shown.x, y });
    if (shown.x < covered.x)
      cr_define_pixels (picture, (Run){ shown.x, covered.x, y });
    mix_covered (picture, (Run){ covered.x, done.x, y });
    mix_covered (picture, (Run){ done.end, covered.end, y });
    if (covered.end < shown.end)
      cr_define_pixels (picture, (Run){ covered.end, shown.end, y });
    fill_background (picture, (Run){ shown.end, tile.end, y });
  }
}

static void
make_affine_strip (const CrArrayPicture *picture, int top, int rows)
{
  const int width = picture->array->width;
  Strip strip = { .rows = rows };

  for (int j = 0; j < rows; j++) {
    strip.shown[j] =
        find_within (picture->item, -EDGE_SLACK, (Run){ 0, width, top + j });
    strip.covered[j] =
        find_within (picture->item, CR_ONE + EDGE_SLACK, strip.shown[j]);
  }
  for (int x = 0; x < width; x += TILE_WIDTH)
    make_affine_tile (
        picture, &strip, (Run){ x, CR_MIN (x + TILE_WIDTH, width), top });
}

/* Places lie on a line within a cell, unless its patch is exact. */
static void
make_bent_strip (const CrArrayPicture *picture, int top, int rows)
{
  const int cell = 1 << picture->item->mesh.shift,
            width = picture->array->width;

  for (int x = 0; x < width; x += cell) {
    const CrPatch *patch = cr_array_patch (picture, x, top);
    Run run = { x, CR_MIN (x + cell, width), top };

    for (; run.y < top + rows && patch->region == CR_REGION_INSIDE &&
         !patch->exact;
         run.y += cell)
      mix_rectangle (picture, run, CR_MIN (top + rows - run.y, cell));
    for (; run.y < top + rows; run.y++) {
      if (patch->region == CR_REGION_OUTSIDE)
        fill_background (picture, run);
      else
        cr_define_pixels (picture, run);
    }
  }
}

_Static_assert(
    TILE_HEIGHT == 1 << CR_PATCH_SHIFT, "a strip is a row of patches");

void
cr_walk_array (const CrCpuPath *path, const CrJob *job, int band, int n_bands)
{
  const int height = job->array.height,
            strips = CR_CEIL_DIV (height, TILE_HEIGHT);

  /* Bands take strips in turn, as background makes some cheaper than others. */
  for (int i = band; i < strips * job->array.n_items; i += n_bands) {
    const CrArrayPicture picture = cr_job_array_picture (job, i / strips);
    const int top = i % strips * TILE_HEIGHT,
              rows = CR_MIN (height - top, TILE_HEIGHT);

    if (picture.item->mesh.shift)
      make_bent_strip (&picture, top, rows);
    else
      make_affine_strip (&picture, top, rows);
  }
}
