/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Bilinear over bytes where the output's rows are nearly level in the source.
 * The eight samples of a block then find their taps in 16 bytes of each of
 * three rows, so that three loads and shuffles replace sixteen fetches. With
 * over two channels, a fetch brings enough to be the faster way. */
#include "bilinear.h"

/* The source as one plane of bytes for each channel. */
typedef struct
{
  const uint8_t *plane[2];
  intptr_t stride;
} BytePlanes;

/* Where a vector's taps lie. */
typedef struct
{
  Halves corner; /* of each block's bytes, as x | y << 8 */
  Halves x, y; /* from there, in 8.8 */
} Windows;

/* Patterns for the whole parts of a block's first and last positions. */
#define FIRST (0x100 | NO_BYTE)
#define LAST (0xf00 | NO_BYTE)

/* `ends` has those for x and for y. Under an affine map the first of each is
 * the least, and every vector fits if the part does. */
CR_INLINE bool
find_windows (bool bent, const Halves (*ends)[2], const Places *places,
    intptr_t x, intptr_t y, Windows *windows)
{
  Halves at[2], least[2];

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    at[i] = load (&places->along[i].at[y][x]);
    least[i] = pick (at[i], (Bytes) ends[i][0]);
    if (bent)
      least[i] = min_halves (least[i], pick (at[i], (Bytes) ends[i][1]));
  }
  *windows =
      (Windows){ least[0] >> 8 | least[1], at[0] - least[0], at[1] - least[1] };
  return !bent ||
      !any (((windows->x + cr_constants.whole) | windows->x) >> 12 |
          windows->y >> 9);
}

CR_INLINE void
find_ends (const Pass *pass, Halves (*ends)[2])
{
  for (int i = 0; i < 2; i++) {
    bool falls = (i ? pass->plan.y : pass->plan.x).per_x < 0;

    ends[i][falls] = splat (FIRST);
    ends[i][!falls] = splat (LAST);
  }
}

static bool
may_be_level (const Part *part)
{
  const CrPass *plan = &part->pass->plan;
  Halves ends[2][2];
  Windows windows;

  if (!part->pass->canvas->item->mesh.shift)
    return CR_MAX (plan->x.per_x, -plan->x.per_x) <= 15 * CR_ONE / 8 &&
        CR_MAX (plan->y.per_x, -plan->y.per_x) <= 9 * CR_ONE / 64;
  find_ends (part->pass, ends);
  return find_windows (
             true, (const Halves (*)[2]) ends, part->places, 0, 0, &windows) &&
      find_windows (true, (const Halves (*)[2]) ends, part->places,
          part->area.width - LANES, part->area.height - 1, &windows);
}

CR_INLINE intptr_t
window_offset (const Windows *windows, int block, intptr_t stride)
{
  uint32_t corner = block_of (windows->corner, block)[0];

  return (corner >> 24) * stride + (corner & 255);
}

/* A `plain` part has an affine map and one probe. */
CR_INLINE int
mix_rows (int n, bool plain, const Part *shared, BytePlanes source)
{
  const Part part = *shared;
  const intptr_t stride = source.stride;
  const bool probes = part.before || part.after;
  Outlet outlets[CR_MAX_CHANNELS];
  Halves ends[2][2];

  find_outlets (n, &part, outlets);
  find_ends (part.pass, ends);
  for (int y = 0; y < part.area.height; y++) {
    prefetch_share (shared, y);
    for (intptr_t x = 0; x < part.area.width; x += LANES) {
      Windows windows;
      Weights weights;
      Halves pairs, is_lower;
      intptr_t first, last;

      if (!find_windows (
              !plain, (const Halves (*)[2]) ends, part.places, x, y, &windows))
        return y;
      first = window_offset (&windows, 0, stride);
      last = window_offset (&windows, BLOCKS - 1, stride);
      weights = weights_for (windows.x, windows.y);
      pairs = (windows.x >> 8 | (windows.x & ~cr_constants.low_byte)) +
          cr_constants.whole;
      is_lower = (Halves) ((Shorts) windows.y > (Shorts) cr_constants.low_byte);

      CR_UNROLL
      for (int c = 0; c < n; c++) {
        Halves rows[3];
        Wide sum;

        CR_UNROLL
        for (int j = 0; j < 3; j++)
          rows[j] = pick (load_blocks (source.plane[c] + j * stride + first,
                              source.plane[c] + j * stride + last),
              (Bytes) pairs);
        sum = filter_bytes (choose (is_lower, rows[1], rows[0]),
            choose (is_lower, rows[2], rows[1]), &weights);
        if (!plain && probes)
          emit (shared, c, (int) x, y, fine_of_bytes (sum));
        else
          let_out (&outlets[c], x, y, sum);
      }
    }
  }
  return part.area.height;
}

static bool
is_uniform (const uint8_t *plane, int size, uint8_t value)
{
  Bytes differences = { 0 };

  for (int i = 0; i < size; i += VECTOR_BYTES)
    differences |= (Bytes) load (plane + i) ^ value;
  return !any ((Halves) differences);
}

int
cr_mix_level_rows (const Part *part, bool opaque)
{
  const Pass *pass = part->pass;
  const int n = pass->n_channels;
  _Alignas(CR_CACHE_LINE) uint8_t planes[COPY_BYTES + 4 * VECTOR_BYTES];
  BytePlanes source;
  Area box = part->box;
  Copy copy;

  if (!FAST_PICK || pass->deep || pass->n_channels > 2 || !may_be_level (part))
    return 0;

  if (pass->bytes == 1) {
    View view;

    box.width += 14;
    box.height += SPARE_ROWS;
    view = cr_view (pass, box, &copy);
    source = (BytePlanes){ { view.data }, view.stride };
  } else {
    int size;

    box.width = (box.width + VECTOR_BYTES - 1) & -VECTOR_BYTES;
    size = box.width * box.height;
    cr_unpack_bytes (pass, box, planes);
    source.stride = box.width;
    source.plane[0] = planes;
    source.plane[1] = planes + size;
    if (pass->alpha >= 0 &&
        !is_uniform (source.plane[pass->alpha], size,
            opaque ? 255 : source.plane[pass->alpha][0]))
      return 0;
  }

  if (pass->canvas->item->mesh.shift || part->before || part->after)
    return n == 1 ? mix_rows (1, false, part, source)
                  : mix_rows (2, false, part, source);
  return n == 1 ? mix_rows (1, true, part, source)
                : mix_rows (2, true, part, source);
}
