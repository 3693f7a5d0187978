/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Bilinear over bytes where the output's rows are nearly level in the source.
 * A run of samples then finds its taps in one window of a few rows, so that a
 * load and a shuffle for each row replace two fetches for each sample. */
#include "cpu/stages/windows.h"

/* Loads and stores at multiples of this are the quickest. */
#define ALIGNMENT 32

/* With higher windows, fetching is the faster way. */
#define MOST_ROWS(channels) \
  (BLOCKS == 4 ? ((channels) > 2 ? 6 : 10) : (channels) > 2 ? 0 : 5)

/* A channel, as a plane of bytes. Those of two or more are less 128. */
typedef struct
{
  const uint8_t *data; /* NULL if they are all the same */
  int drop;
  Halves bias; /* with SIGN; or else that one fine value with its bias */
} BytePlane;

typedef struct
{
  Shape shape;
  BytePlane plane[CR_MAX_CHANNELS];
} Level;

CR_INLINE Halves
high_bytes (Halves first, Halves second)
{
  return first >> 8 | (second & ~cr_constants.low_byte);
}

typedef enum
{
  WAY_ONE_PLANE,
  WAY_TWO_PLANES,
  WAY_SHORTCUT, /* three or four planes, straight to the output */
  WAY_ANY,
} Way;

CR_INLINE void
mix_any_plane (int rows, const Part *part, const Level *level, int c,
    const Windows *windows, int x, int y)
{
  const BytePlane *plane = &level->plane[c];
  Halves value = plane->bias;

  if (plane->data)
    value += filter_windows (rows, part->pass->n_channels > 1, plane->data,
        level->shape.stride, windows);
  if (part->before || part->after)
    emit (part, c, x, y, (Wide){ { widen (0, value), widen (1, value) } });
  else
    store (part->to[c] + y * TILE_WIDTH + x, value >> plane->drop);
}

/* Under an affine map all vectors fit their windows. Otherwise this returns
 * the first row that does not. */
CR_INLINE int
mix_rows (int rows, Way way, bool bent, const Part *shared,
    const Level *restrict level, int first_row)
{
  const Part part = *shared;
  const int planes = way == WAY_ONE_PLANE ? 1
      : way == WAY_TWO_PLANES             ? 2
                                          : CR_MAX_CHANNELS;
  const int n = part.pass->n_channels;

  for (intptr_t y = first_row; y < part.area.height; y++) {
    prefetch_share (shared, (int) y);
    for (intptr_t x = 0; x < part.area.width; x += LANES) {
      const Windows windows =
          find_windows (bent, &level->shape, part.places, x, y);
      Halves values[CR_MAX_CHANNELS];

      if (bent && !hold_all_taps (&windows, rows))
        return (int) y;
      if (way == WAY_ANY) {
        for (int c = 0; c < n; c++)
          mix_any_plane (rows, shared, level, c, &windows, (int) x, (int) y);
        continue;
      }
      CR_UNROLL
      for (int c = 0; c < planes; c++) {
        const BytePlane *plane = &level->plane[c];

        values[c] = plane->bias;
        if (way != WAY_SHORTCUT || c == 1 || c == 2 || plane->data)
          values[c] += filter_windows (rows, way != WAY_ONE_PLANE, plane->data,
              level->shape.stride, &windows);
        if (way != WAY_SHORTCUT)
          store (part.to[c] + y * TILE_WIDTH + x, values[c] >> plane->drop);
      }
      if (way == WAY_SHORTCUT)
        take_shortcut (n, part.shortcut, x, y,
            high_bytes (values[0], values[1]),
            high_bytes (values[2], values[3]));
    }
  }
  return part.area.height;
}

#define MIX_ROWS(rows) \
  (bent ? mix_rows (rows, way, true, part, level, first_row) \
        : mix_rows (rows, way, false, part, level, first_row))

/* The commonest cases get loops of their own. */
CR_INLINE int
mix_sized (Way way, const Part *part, const Level *level, int first_row)
{
  const bool bent = part->pass->canvas->item->mesh.shift;
  const int rows = level->shape.rows;

  if (way != WAY_ANY && rows == 3)
    return MIX_ROWS (3);
  if (way != WAY_ANY && BLOCKS == 4 && rows == 4)
    return MIX_ROWS (4);
  if (BLOCKS == 4 && way == WAY_TWO_PLANES && rows == 6 && !bent)
    return mix_rows (6, way, false, part, level, first_row);
  return MIX_ROWS (rows);
}

static int
mix_planes (const Part *part, const Level *level, int first_row)
{
  const int n = part->pass->n_channels;

  if (BLOCKS == 4 && part->shortcut.corner)
    return mix_sized (WAY_SHORTCUT, part, level, first_row);
  if (part->before || part->after || n > 2 || !level->plane[0].data ||
      !level->plane[n - 1].data)
    return mix_sized (WAY_ANY, part, level, first_row);
  return n == 1 ? mix_sized (WAY_ONE_PLANE, part, level, first_row)
                : mix_sized (WAY_TWO_PLANES, part, level, first_row);
}

static void
set_rows (Shape *shape, Area box, int rows)
{
  shape->rows = rows;
  shape->last_corner[0] = (box.width - WINDOW_BYTES) << 8;
  shape->last_corner[1] = (box.height - rows) << 8;
}

/* The samples that a run's taps span along one axis, under an affine map. */
static int64_t
span_of_run (const CrLinear *position)
{
  return CR_CEIL_DIV (
             (WINDOW_LANES - 1) * CR_MAX (position->per_x, -position->per_x),
             CR_ONE) +
      2;
}

/* Sizes the windows, for a mesh by two corners of the part. Returns false if
 * they would need over `most` rows. */
static bool
shape_windows (const Part *part, Area box, int most, Shape *shape)
{
  const CrPass *plan = &part->pass->plan;

  for (int i = 0; i < 2; i++)
    shape->least_lane[i] =
        (i ? plan->y : plan->x).per_x < 0 ? WINDOW_LANES - 1 : 0;
  shape->corner_mask[0] = shape->corner_mask[1] = 0xff00;
  if (!part->pass->canvas->item->mesh.shift) {
    if (span_of_run (&plan->x) + ALIGNMENT - 1 <= WINDOW_BYTES)
      shape->corner_mask[0] *= ALIGNMENT;
    set_rows (
        shape, box, (int) CR_CLAMP (span_of_run (&plan->y), 3, box.height));
    return shape->rows <= most && span_of_run (&plan->x) <= WINDOW_BYTES;
  }
  for (int rows = 3; rows <= most; rows++) {
    Windows first, last;

    set_rows (shape, box, rows);
    first = find_windows (true, shape, part->places, 0, 0);
    last = find_windows (true, shape, part->places, part->area.width - LANES,
        part->area.height - 1);
    if (hold_all_taps (&first, rows) && hold_all_taps (&last, rows))
      return true;
  }
  return false;
}

/* Alpha and padding are mostly the same all over, and then need no filter.
 * Returns false if colour might have to be weighed. */
static bool
choose_planes (
    const Part *part, const uint8_t *data, int size, bool opaque, Level *level)
{
  const Pass *pass = part->pass;

  for (int c = 0; c < pass->n_channels; c++, data += size) {
    const CrRounding *rounding = &pass->channel[c].rounding;
    const bool uniform = pass->n_channels > 1 &&
        is_alpha_or_padding (pass, c) &&
        is_all (splat (data[0] * 0x101), data, size);
    const int bias = part->before || part->after ? 0 : rounding->bias;

    if (c == pass->alpha && (!uniform || (opaque && data[0] != 255 - 128)))
      return false;
    level->plane[c] = (BytePlane){ uniform ? NULL : data, rounding->drop,
      splat (SIGN + bias + (uniform ? data[0] << CR_FINE_BITS : 0)) };
  }
  return true;
}

int
cr_mix_level_rows (const Part *part, bool opaque)
{
  const Pass *pass = part->pass;
  const bool staged = pass->bytes > 1;
  const Area box = { part->box.x, part->box.y,
    CR_MAX (!staged ? part->box.width
                    : (part->box.width + ALIGNMENT - 1) & -ALIGNMENT,
        VECTOR_BYTES),
    CR_MAX (part->box.height, 3) };
  const int most = CR_MIN (MOST_ROWS (pass->n_channels), box.height),
            size = box.width * box.height;
  View view = { part->planes->bytes, box.width };
  Level level = { 0 };
  Copy copy;
  int done = 0;

  if (!FAST_PICK || pass->deep || size * pass->bytes > COPY_BYTES ||
      !shape_windows (part, box, most, &level.shape))
    return 0;
  /* Under a mesh, the first probe may not have come this far. */
  if (!staged)
    view = cr_view (pass, box, &copy);
  else if (!part->before || pass->canvas->item->mesh.shift)
    cr_unpack_bytes (pass, box, part->planes->bytes);
  level.shape.stride = view.stride;
  if (!choose_planes (part, view.data, size, opaque, &level))
    return 0;

  for (int rows = level.shape.rows; done < part->area.height && rows <= most;
       rows++) {
    set_rows (&level.shape, box, rows);
    done = mix_planes (part, &level, done);
  }
  return done;
}
