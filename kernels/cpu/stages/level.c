/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Bilinear over bytes where the output's rows are nearly level in the source.
 * The eight samples of a block then find their taps in 16 bytes of each of
 * three rows, so that three loads and shuffles replace sixteen fetches. */
#include "bilinear.h"

/* The source as one plane of bytes for each channel. */
typedef struct
{
  const uint8_t *plane[CR_MAX_CHANNELS];
  intptr_t stride;
} BytePlanes;

/* Where a vector's taps lie. */
typedef struct
{
  Halves corner; /* of each block's bytes, as x | y << 8 */
  Halves x, y; /* from there, in 8.8 */
} Windows;

CR_INLINE Halves
least_at_ends (Halves positions)
{
  return min_halves (pick (positions, (Bytes) splat (0x0180)),
      pick (positions, (Bytes) splat (0x0f80)));
}

CR_INLINE bool
find_windows (const Places *places, int x, int y, Windows *windows)
{
  Halves across = load (&places->along[0].at[y][x]),
         down = load (&places->along[1].at[y][x]);
  Halves left = least_at_ends (across), top = least_at_ends (down);

  *windows = (Windows){ left >> 8 | top, across - left, down - top };
  return !any (((windows->x + 255) >> 12 | windows->x >> 12) | windows->y >> 9);
}

CR_INLINE intptr_t
window_offset (const Windows *windows, int block, intptr_t stride)
{
  uint32_t corner = block_of (windows->corner, block)[0];

  return (corner >> 24) * stride + (corner & 255);
}

CR_INLINE int
mix_rows (int n, bool probes, const Part *shared, BytePlanes source)
{
  const Part part = *shared;
  const intptr_t stride = source.stride;
  const int share = CR_CEIL_DIV (part.box.height, part.area.height);
  Outlet outlets[CR_MAX_CHANNELS];

  find_outlets (n, &part, outlets);
  for (int y = 0; y < part.area.height; y++) {
    for (int j = y * share;
         j < CR_MIN ((y + 1) * share, part.box.height); j++)
      prefetch_ahead (part.pass, part.box, j);

    for (int x = 0; x < part.area.width; x += LANES) {
      Windows windows;
      Weights weights;
      Bytes pairs, is_lower;
      intptr_t first, last;

      if (!find_windows (part.places, x, y, &windows))
        return y;
      first = window_offset (&windows, 0, stride);
      last = window_offset (&windows, BLOCKS - 1, stride);
      weights = weights_for (windows.x, windows.y);
      pairs = (Bytes) (windows.x >> 8 | ((windows.x + 255) & 0xff00));
      is_lower = (Bytes) ((Shorts) windows.y > 255);

      CR_UNROLL
      for (int c = 0; c < n; c++) {
        Halves rows[3], swap;
        Wide sum;

        CR_UNROLL
        for (int j = 0; j < 3; j++)
          rows[j] = pick (load_blocks (source.plane[c] + j * stride + first,
                              source.plane[c] + j * stride + last),
              pairs);
        swap = (Halves) is_lower;
        sum = filter_bytes (choose (swap, rows[1], rows[0]),
            choose (swap, rows[2], rows[1]), &weights);
        if (probes)
          emit (shared, c, x, y, fine_of_bytes (sum));
        else
          let_out (&outlets[c], x, y, sum);
      }
    }
  }
  return part.area.height;
}

#define MIX_ROWS(n, part, source) \
  ((part)->before || (part)->after ? mix_rows (n, true, part, source) \
                                   : mix_rows (n, false, part, source))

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
  Windows windows;
  Copy copy;

  if (!FAST_PICK || pass->deep ||
      !find_windows (part->places, 0, 0, &windows) ||
      !find_windows (part->places, part->area.width - LANES,
          part->area.height - 1, &windows))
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
    for (int c = 0; c < CR_MAX_CHANNELS; c++)
      source.plane[c] = planes + CR_MIN (c, n - 1) * size;
    if (pass->alpha >= 0 &&
        !is_uniform (source.plane[pass->alpha], size,
            opaque ? 255 : source.plane[pass->alpha][0]))
      return 0;
  }

  return n == 1 ? MIX_ROWS (1, part, source)
      : n == 2  ? MIX_ROWS (2, part, source)
      : n == 3  ? MIX_ROWS (3, part, source)
                : MIX_ROWS (4, part, source);
}
