/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Cuts a tile into subtiles for the point and footprint mixers, and gives each
 * to the fastest code that can take it. */
#include "cpu/mix/subtile.h"

#include "reference/point.h"

/* A convolution's extent then stays in the first-level cache. It is worth
 * cutting a subtile for that down to FEW_SAMPLES. */
#define CACHED_VALUES 8192
#define FEW_SAMPLES 512

/* Catmull-Rom's weights, as a CrKernel would hold them. */
#define OUTER(f, g) (-(((f) * (g) * (g) + 8192) >> 14))
#define INNER(f, g) (8 * (f) + OUTER (f, g) - 2 * OUTER (g, f))
#define CUBIC(f, g) OUTER (f, g), INNER (g, f), INNER (f, g), OUTER (g, f)
#define CUBIC_1(f) CUBIC (f, CR_WHOLE - (f))
#define CUBIC_4(f) \
  CUBIC_1 (f), CUBIC_1 ((f) + 1), CUBIC_1 ((f) + 2), CUBIC_1 ((f) + 3)
#define CUBIC_16(f) \
  CUBIC_4 (f), CUBIC_4 ((f) + 4), CUBIC_4 ((f) + 8), CUBIC_4 ((f) + 12)
#define CUBIC_64(f) \
  CUBIC_16 (f), CUBIC_16 ((f) + 16), CUBIC_16 ((f) + 32), CUBIC_16 ((f) + 48)

_Static_assert(CR_CUBIC_BITS == CR_SHORT_WEIGHT_BITS, "as in a short kernel");
static const int16_t cubic_weights[4 * CR_WHOLE] = { CUBIC_64 (0),
  CUBIC_64 (64), CUBIC_64 (128), CUBIC_64 (192) };

/* How an area is filtered. */
typedef struct
{
  bool convolves, triangle;
  Kernel kernels[2];
  int64_t shift[2]; /* from a position to the first tap */
  Area extent;
} Method;

static const uint8_t *
stretch_at (const Tile *tile, int x, int y)
{
  return cr_stretch_at (&tile->item->mesh, tile->tables, tile->grid, x, y);
}

/* Whether the output depends on one sample. */
static bool
is_shown (const Tile *tile, int x, int y)
{
  const CrMesh *mesh = &tile->item->mesh;
  const CrGrid *chroma = &tile->item->grid[1];
  bool shown = cr_coverage (mesh, tile->tables, tile->grid, x, y);

  for (int i = 0; tile->is_subsampled && !shown && i < 4; i++)
    shown = cr_coverage (mesh, tile->tables, chroma,
        CR_MIN ((x + i % 2) >> chroma->sub_x, chroma->width - 1),
        CR_MIN ((y + i / 2) >> chroma->sub_y, chroma->height - 1));
  return shown;
}

/* For samples that lie too far apart to share an extent. */
static void
mix_one_by_one (const Pass *pass, Area area)
{
  const Tile *tile = pass->tile;
  const CrItem *item = tile->item;

  for (int i = 0; i < area.width * area.height; i++) {
    int x = area.x + i % area.width, y = area.y + i / area.width;
    int fine[CR_MAX_CHANNELS];
    CrPlace place;
    CrTaps taps[2];

    if (x >= tile->grid->width || !is_shown (tile, x, y))
      continue;
    place = cr_place (&item->mesh, tile->tables, tile->grid, &pass->plan, x, y);
    if (CONVOLVES && pass->mixer == CR_MIXER_FOOTPRINT) {
      cr_footprint_taps (&pass->plan, pass->axes, tile->tables,
          stretch_at (tile, x, y), place.x, place.y, taps);
      cr_mix_one_footprint (pass, taps, fine);
    } else {
      for (int j = 0; j < pass->n_planes; j++)
        cr_mix_point_scalar (&pass->plan,
            &(CrSource){ pass->planes[j], pass->source.alpha }, item->border,
            place.x, place.y, fine + j);
    }
    for (int c = 0; c < pass->n_channels; c++) {
      const Channel *channel = &pass->channel[c];

      channel->slot->at[y - tile->area.y][x - tile->area.x] =
          (uint16_t) cr_working_value (
              &channel->rounding, fine[channel->index]);
    }
  }
}

static void
bound_taps (const Pass *pass, Area area, Method *method)
{
  method->extent = cr_bound_places (pass, area, method->shift);
  method->extent.width += method->kernels[0].taps - 1 + !!pass->plan.spread[0];
  /* Rows are filtered in pairs. */
  method->extent.height += method->kernels[1].taps - 1 +
      !!pass->plan.spread[1] +
      (method->convolves && method->kernels[1].taps % 2);
}

static void
take_kernels (const Pass *pass, Area area, const int *numbers, Method *method)
{
  const uint8_t *tables = pass->tile->tables;

  method->convolves = true;
  method->triangle = pass->plan.filter == CR_FILTER_BILINEAR;
  for (int i = 0; i < 2; i++) {
    CrKernel kernel = cr_kernel (&pass->axes[i].footprint, tables, numbers[i]);

    method->kernels[i] = (Kernel){ kernel.taps, kernel.phase_bits,
      kernel.run_bytes, tables + kernel.weights };
    method->shift[i] = cr_kernel_offset (&kernel);
    /* Unstretched, that is what the bilinear code gives. */
    method->triangle &= kernel.taps == 2 && kernel.phase_bits == 8 &&
        ((const int16_t *) (tables + kernel.weights))[1] == 0;
  }
  bound_taps (pass, area, method);
}

/* Returns false unless all the area's samples take the same kernels. */
static bool
find_footprint_method (const Pass *pass, Area area, Method *method)
{
  const int patch_width = 1 << (CR_PATCH_SHIFT - pass->tile->grid->sub_x);
  const int size[2] = { pass->plan.src_width, pass->plan.src_height };
  int numbers[2], outer[2];
  bool inside = true, outside = false;

  for (int i = 0; i < 2; i++) {
    const CrFootprintAxis *axis = &pass->axes[i].footprint;

    numbers[i] =
        cr_kernel_number (axis, stretch_at (pass->tile, area.x, area.y)[i]);
    outer[i] = CR_MIN (numbers[i], axis->outer);
    for (int x = area.x + area.width - 1; x > area.x; x -= patch_width) {
      if (cr_kernel_number (axis, stretch_at (pass->tile, x, area.y)[i]) !=
          numbers[i])
        return false;
    }
  }
  take_kernels (pass, area, numbers, method);
  if (outer[0] == numbers[0] && outer[1] == numbers[1])
    return true;

  for (int i = 0; i < 2; i++) {
    int first = i ? method->extent.y : method->extent.x,
        end = first + (i ? method->extent.height : method->extent.width),
        taps = method->kernels[i].taps;

    inside &= first + taps > 0 && end - taps < size[i];
    outside |= end <= 0 || first >= size[i];
  }
  if (outside)
    take_kernels (pass, area, outer, method);
  return inside || outside;
}

static void
find_point_method (const Pass *pass, Area area, Method *method)
{
  const Kernel kernel = { CR_FILTER_TAPS (pass->plan.filter), 8,
    4 * sizeof *cubic_weights, (const uint8_t *) cubic_weights };

  *method = (Method){ .convolves = pass->plan.filter == CR_FILTER_BICUBIC,
    .triangle = pass->plan.filter == CR_FILTER_BILINEAR,
    .kernels = { kernel, kernel } };
  bound_taps (pass, area, method);
}

static bool
fits (const Pass *pass, Area area, const Method *method)
{
  const Area extent = method->extent;
  int values;

  if (extent.width > MAX_EXTENT_SIDE || extent.height > MAX_EXTENT_SIDE)
    return false;
  if ((!method->convolves || method->triangle) &&
      (extent.width + SPARE_COLUMNS) * (extent.height + SPARE_ROWS) *
              pass->bytes >
          COPY_BYTES)
    return false;
  if (!method->convolves || (method->triangle && pass->alpha < 0))
    return true;
  values = WHOLE_VECTORS (extent.width + SPARE_SAMPLES) * extent.height *
      padded_channels (pass);
  return values <= (area.width * area.height > FEW_SAMPLES && !method->triangle
                           ? CACHED_VALUES
                           : MAX_CONVOLVED_VALUES);
}

static bool
try_permuting (const Subtile *subtile, const Kernel *kernels)
{
#if BLOCKS == 2
  return subtile->pass->tries & CR_TRY_PERMUTE &&
      cr_convolve_by_permuting (subtile, kernels);
#else
  return false;
#endif
}

/* With `opaque`, returns false if colour might have to be weighed. */
static bool
mix_bilinear (const Subtile *subtile, bool opaque)
{
  const int height = subtile->area.height,
            done = subtile->pass->tries & CR_TRY_LEVEL
      ? cr_mix_level_rows (subtile, opaque)
      : 0;

  return done == height || cr_mix_bilinear (subtile, done, opaque) == height;
}

static bool
mix_probe (const Subtile *subtile, const Method *method, bool plain)
{
  if (method->triangle && mix_bilinear (subtile, !plain))
    return true;
  if (CONVOLVES && method->convolves)
    return try_permuting (subtile, method->kernels) ||
        (subtile->pass->tries & CR_TRY_SHORT &&
            cr_convolve_short (subtile, method->kernels)) ||
        cr_convolve (subtile, method->kernels, plain);
  cr_mix_nearest (subtile);
  return true;
}

static void
look_ahead (Subtile *subtile)
{
  const Pass *pass = subtile->pass;
  const Prefetch *output = &pass->prefetch;
  const Area extent = subtile->extent, area = subtile->area,
             whole = pass->tile->area;
  const intptr_t read = pass->plane_bytes, written = output->bytes;

  if (written)
    subtile->ahead[subtile->n_ahead++] = (Rows){ output->corner +
          (area.y - whole.y) * output->stride + (area.x - whole.x) * written,
      output->stride, area.width * written, area.height };
  for (int i = 0; pass->looks_ahead && i < pass->n_planes; i++)
    subtile->ahead[subtile->n_ahead++] =
        (Rows){ address_ahead (pass, i, extent.x, extent.y),
          pass->planes[i].stride, extent.width * read, extent.height };
}

static __attribute__ ((noinline)) void
mix_subtile (const Pass *pass, Area area, const Method *method)
{
  const Area whole = pass->tile->area;
  const int n_probes = cr_pass_probes (&pass->plan);
  Places places;
  Probes sums[2];
  Copy planes;
  Subtile subtile = { .pass = pass,
    .area = area,
    .extent = method->extent,
    .places = &places,
    .planes = &planes };

  look_ahead (&subtile);
  for (int c = 0; c < pass->n_channels; c++)
    subtile.to[c] =
        &pass->channel[c].slot->at[area.y - whole.y][area.x - whole.x];
  for (int i = 0; i < n_probes; i++) {
    const int64_t shift[2] = { method->shift[0] +
          cr_probe_offset (&pass->plan, i, 0),
      method->shift[1] + cr_probe_offset (&pass->plan, i, 1) };

    cr_find_places (pass, area, shift, method->extent, &places);
    subtile.before = subtile.after;
    subtile.after = i + 1 < n_probes ? &sums[i % 2] : NULL;
    if (!mix_probe (&subtile, method, pass->mixer != CR_MIXER_FOOTPRINT)) {
      mix_one_by_one (pass, area);
      break;
    }
    subtile.n_ahead = 0;
  }
}

bool
cr_mix_straight (const Pass *pass, Shortcut shortcut)
{
  const Area area = pass->tile->area;
  Places places;
  Copy planes;
  Subtile subtile = { .pass = pass,
    .area = area,
    .places = &places,
    .planes = &planes,
    .shortcut = shortcut };
  Method method;

  find_point_method (pass, area, &method);
  if (!fits (pass, area, &method))
    return false;
  subtile.extent = method.extent;
  look_ahead (&subtile);
  cr_find_places (pass, area, method.shift, method.extent, &places);
  return cr_mix_level_rows (&subtile, false) == area.height;
}

static void
halve (Area area, bool across, Area *halves)
{
  int size = across ? area.width : area.height;
  int first = 1 << (31 - __builtin_clz (size - 1));

  halves[0] = halves[1] = area;
  *(across ? &halves[0].width : &halves[0].height) = first;
  *(across ? &halves[1].width : &halves[1].height) = size - first;
  *(across ? &halves[1].x : &halves[1].y) += first;
}

/* Whether one half of an area at the picture's edge is only background. */
static bool
is_half_bare (const Tile *tile, Area area)
{
  Area halves[2];

  if (area.width < 4 * LANES)
    return false;
  halve (area, true, halves);
  return !cr_is_needed (tile, halves[0]) || !cr_is_needed (tile, halves[1]);
}

static void
mix_area (const Pass *pass, Area area)
{
  const CrRegion region = cr_classify (pass->tile, area);
  bool alike = region == CR_REGION_INSIDE || !is_half_bare (pass->tile, area);
  Method method;
  Area halves[2];

  if (region == CR_REGION_OUTSIDE && !cr_is_needed (pass->tile, area))
    return;
  if (CONVOLVES && alike && pass->mixer == CR_MIXER_FOOTPRINT)
    alike = find_footprint_method (pass, area, &method);
  else if (alike)
    find_point_method (pass, area, &method);

  if (alike && fits (pass, area, &method)) {
    mix_subtile (pass, area, &method);
  } else if (area.width == LANES && area.height <= 2) {
    mix_one_by_one (pass, area);
  } else {
    halve (area, area.width > LANES && (!alike || area.width > area.height),
        halves);
    mix_area (pass, halves[0]);
    mix_area (pass, halves[1]);
  }
}

void
cr_mix_subtiles (const Pass *pass)
{
  const Area whole = pass->tile->area;

  for (int y = 0; y < whole.height; y += TILE_ROWS)
    mix_area (pass,
        (Area){ whole.x, whole.y + y, WHOLE_VECTORS (whole.width),
            CR_MIN (whole.height - y, TILE_ROWS) });
}
