/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Bilinear over bytes where the output's rows are nearly level in the source.
 * A run of samples then finds its taps in one slice of a few rows, so that a
 * load and a shuffle for each row replace two fetches for each sample. */
#include "cpu/mix/slices.h"

/* Loads and stores at multiples of this are the quickest. */
#define ALIGNMENT 32

/* With higher slices, fetching is the faster way. */
#define MOST_ROWS(channels) \
  (BLOCKS == 4 ? ((channels) > 2 ? 6 : 10) : (channels) > 2 ? 0 : 5)

/* A channel, as a plane of bytes. Those of two or more are less 128. */
typedef struct
{
  const uint8_t *data; /* NULL if they are all the same */
  int drop;
  Halves bias; /* with SIGN; without data, it includes the one fine value */
} BytePlane;

typedef struct
{
  Shape shape;
  BytePlane plane[CR_MAX_CHANNELS];
} Level;

typedef enum
{
  WAY_ONE_PLANE,
  WAY_TWO_PLANES,
  WAY_SHORTCUT, /* three or four planes, straight to the output */
  WAY_ANY,
} Way;

CR_INLINE void
mix_any_plane (int rows, const Subtile *subtile, const Level *level, int c,
    const Slices *slices, int x, int y)
{
  const BytePlane *plane = &level->plane[c];
  Halves value = plane->bias;

  if (plane->data)
    value += filter_slices (rows, subtile->pass->n_channels > 1, plane->data,
        level->shape.stride, slices);
  if (subtile->before || subtile->after)
    emit (subtile, c, x, y, (Wide){ { widen (0, value), widen (1, value) } });
  else
    store (subtile->to[c] + y * TILE_WIDTH + x, value >> plane->drop);
}

/* Under an affine map all vectors fit their slices. Otherwise this returns
 * the first row that does not. */
CR_INLINE int
mix_rows (int rows, Way way, bool bent, const Subtile *shared,
    const Level *restrict level, int first_row)
{
  const Subtile subtile = *shared;
  const int planes = way == WAY_ONE_PLANE ? 1
      : way == WAY_TWO_PLANES             ? 2
                                          : CR_MAX_CHANNELS;
  const int n = subtile.pass->n_channels;

  for (intptr_t y = first_row; y < subtile.area.height; y++) {
    prefetch_share (shared, (int) y);
    for (intptr_t x = 0; x < subtile.area.width; x += LANES) {
      const Slices slices =
          find_slices (bent, &level->shape, subtile.places, x, y);
      Halves values[CR_MAX_CHANNELS];

      if (bent && !hold_all_taps (&slices, rows))
        return (int) y;
      if (way == WAY_ANY) {
        for (int c = 0; c < n; c++)
          mix_any_plane (rows, shared, level, c, &slices, (int) x, (int) y);
        continue;
      }
      CR_UNROLL
      for (int c = 0; c < planes; c++) {
        const BytePlane *plane = &level->plane[c];

        values[c] = plane->bias;
        if (way != WAY_SHORTCUT || c < 3 || plane->data)
          values[c] += filter_slices (rows, way != WAY_ONE_PLANE, plane->data,
              level->shape.stride, &slices);
        if (way == WAY_SHORTCUT)
          values[c] >>= CR_FINE_BITS;
        else
          store (subtile.to[c] + y * TILE_WIDTH + x, values[c] >> plane->drop);
      }
      if (way == WAY_SHORTCUT)
        take_shortcut (subtile.shortcut, x, y, values);
    }
  }
  return subtile.area.height;
}

#define MIX_ROWS(rows) \
  (bent ? mix_rows (rows, way, true, subtile, level, first_row) \
        : mix_rows (rows, way, false, subtile, level, first_row))

/* The commonest cases get loops of their own. */
CR_INLINE int
mix_sized (Way way, const Subtile *subtile, const Level *level, int first_row)
{
  const bool bent = subtile->pass->tile->item->mesh.shift;
  const int rows = level->shape.rows;

  if (way != WAY_ANY && rows == 3)
    return MIX_ROWS (3);
  if (way != WAY_ANY && BLOCKS == 4 && rows == 4)
    return MIX_ROWS (4);
  if (BLOCKS == 4 && way == WAY_TWO_PLANES && rows == 6 && !bent)
    return mix_rows (6, way, false, subtile, level, first_row);
  return MIX_ROWS (rows);
}

static int
mix_planes (const Subtile *subtile, const Level *level, int first_row)
{
  const int n = subtile->pass->n_channels;

  if (BLOCKS == 4 && subtile->shortcut.corner)
    return mix_sized (WAY_SHORTCUT, subtile, level, first_row);
  if (subtile->before || subtile->after || n > 2 || !level->plane[0].data ||
      !level->plane[n - 1].data)
    return mix_sized (WAY_ANY, subtile, level, first_row);
  return n == 1 ? mix_sized (WAY_ONE_PLANE, subtile, level, first_row)
                : mix_sized (WAY_TWO_PLANES, subtile, level, first_row);
}

static void
set_rows (Shape *shape, Area extent, int rows)
{
  shape->rows = rows;
  shape->last_corner[0] = (extent.width - SLICE_BYTES) << 8;
  shape->last_corner[1] = (extent.height - rows) << 8;
}

/* The samples that a run's taps span along one axis, under an affine map. */
static int64_t
span_of_run (const CrLinear *position)
{
  return CR_CEIL_DIV (
             (SLICE_LANES - 1) * CR_MAX (position->per_x, -position->per_x),
             CR_ONE) +
      2;
}

bool
cr_may_be_level (const CrItem *item)
{
  const CrPass *pass = &item->pass[0];
  const int most = MOST_ROWS (cr_layout_channels (pass->layer.layout));

  return FAST_PICK && !is_deep (&pass->layer) && most > 0 &&
      (item->mesh.shift ||
          (span_of_run (&pass->y) <= most &&
              span_of_run (&pass->x) <= SLICE_BYTES));
}

/* Sizes the slices, for a mesh by two corners of the subtile. Returns false if
 * they would need over `most` rows. */
static bool
shape_slices (const Subtile *subtile, Area extent, int most, Shape *shape)
{
  const CrPass *plan = &subtile->pass->plan;

  for (int i = 0; i < 2; i++)
    shape->least_lane[i] =
        (i ? plan->y : plan->x).per_x < 0 ? SLICE_LANES - 1 : 0;
  shape->corner_mask[0] = shape->corner_mask[1] = 0xff00;
  if (!subtile->pass->tile->item->mesh.shift) {
    if (span_of_run (&plan->x) + ALIGNMENT - 1 <= SLICE_BYTES)
      shape->corner_mask[0] *= ALIGNMENT;
    set_rows (shape, extent,
        (int) CR_CLAMP (span_of_run (&plan->y), 3, extent.height));
    return shape->rows <= most && span_of_run (&plan->x) <= SLICE_BYTES;
  }
  for (int rows = 3; rows <= most; rows++) {
    Slices first, last;

    set_rows (shape, extent, rows);
    first = find_slices (true, shape, subtile->places, 0, 0);
    last = find_slices (true, shape, subtile->places,
        subtile->area.width - LANES, subtile->area.height - 1);
    if (hold_all_taps (&first, rows) && hold_all_taps (&last, rows))
      return true;
  }
  return false;
}

/* Alpha is mostly the same all over, and then needs no filter. Returns false if
 * colour might have to be weighed. */
static bool
choose_planes (const Subtile *subtile, const uint8_t *data, int size,
    bool opaque, Level *level)
{
  const Pass *pass = subtile->pass;

  for (int c = 0; c < pass->n_channels; c++, data += size) {
    const CrRounding *rounding = &pass->channel[c].rounding;
    const bool uniform = pass->n_channels > 1 && is_alpha (pass, c) &&
        is_all (splat (data[0] * 0x101), data, size);
    const int bias = subtile->before || subtile->after ? 0 : rounding->bias;

    if (c == pass->alpha && (!uniform || (opaque && data[0] != 255 - 128)))
      return false;
    level->plane[c] = (BytePlane){ uniform ? NULL : data, rounding->drop,
      splat (SIGN + bias + (uniform ? data[0] << CR_FINE_BITS : 0)) };
  }
  return true;
}

int
cr_mix_level_rows (const Subtile *subtile, bool opaque)
{
  const Pass *pass = subtile->pass;
  const bool staged = pass->bytes > 1;
  const Area extent = { subtile->extent.x, subtile->extent.y,
    CR_MAX (!staged ? subtile->extent.width
                    : (subtile->extent.width + ALIGNMENT - 1) & -ALIGNMENT,
        VECTOR_BYTES),
    CR_MAX (subtile->extent.height, 3) };
  const int most = CR_MIN (MOST_ROWS (pass->n_channels), extent.height),
            size = extent.width * extent.height;
  Raster raster = { subtile->planes->bytes, extent.width };
  Level level = { .plane[CR_ALPHA].bias = splat (255 << CR_FINE_BITS) };
  Copy copy;
  int done = 0;

  if (!FAST_PICK || pass->deep || size * pass->bytes > COPY_BYTES ||
      !shape_slices (subtile, extent, most, &level.shape))
    return 0;
  /* Under a mesh, the first probe may not have come this far. */
  if (!staged)
    raster = cr_read_extent (pass, extent, &copy);
  else if (!subtile->before || pass->tile->item->mesh.shift)
    cr_unpack_bytes (pass, extent, subtile->planes->bytes);
  level.shape.stride = raster.stride;
  if (!choose_planes (subtile, raster.data, size, opaque, &level))
    return 0;

  for (int rows = level.shape.rows; done < subtile->area.height && rows <= most;
       rows++) {
    set_rows (&level.shape, extent, rows);
    done = mix_planes (subtile, &level, done);
  }
  return done;
}
