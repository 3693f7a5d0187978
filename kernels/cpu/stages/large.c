/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The footprint mixer for one sample that shares its source with no other. */
#include "free.h"

/* The pieces in which one large footprint is read. */
#define PIECE_SIDE 64

/* Adds `columns` by `rows` taps of one channel. */
static int64_t
sum_piece (const uint16_t *values, intptr_t pitch, const int16_t *across,
    intptr_t step, int columns, const int16_t *down, int rows)
{
  int64_t sum = 0;

  for (int x = 0; x < columns; x += LANES) {
    Wide column = { 0 };
    int32_t sums[LANES];
    int total = 0;

    for (int y = 0; y < rows; y += 2) {
      const uint16_t *at = values + y * pitch + x;

      total += down[y] + down[y + 1];
      EACH_HALF (h)
        column.half[h] +=
            dot_pairs (zip (2, h, load (at) ^ SIGN, load (at + pitch) ^ SIGN),
                repeat (4, down + y));
    }
    EACH_HALF (h)
      store (sums + h * LANES / 2,
          in_order (h, (Halves) (column.half[0] + total * SIGN),
              (Halves) (column.half[1] + total * SIGN)));
    for (int i = 0; i < CR_MIN (LANES, columns - x); i++)
      sum += (int64_t) across[(x + i) * step] * sums[i];
  }
  return sum;
}

/* The sums go by the channels' numbers in the layer. */
static void
sum_footprint (
    const Pass *pass, const CrTaps *taps, bool premultiply, int bits, int *to)
{
  _Alignas(CR_CACHE_LINE)
      uint16_t values[CR_MAX_CHANNELS][PIECE_SIDE * PIECE_SIDE];
  const CrBorder border = pass->canvas->item->border;
  int64_t sums[CR_MAX_CHANNELS] = { 0 };

  for (int y = 0; y < taps[1].count; y += PIECE_SIDE) {
    for (int x = 0; x < taps[0].count; x += PIECE_SIDE) {
      int columns = CR_MIN (taps[0].count - x, PIECE_SIDE);
      int first = taps[0].first + x, size = pass->plan.src_width;
      int left = cr_border_index (border, first, size),
          right = cr_border_index (border, first + columns - 1, size);
      /* Where a border mirrors the taps, the weights are mirrored instead. */
      bool mirrored = border == CR_BORDER_MIRROR && left - right == columns - 1;
      Area box = { mirrored ? right : first, taps[1].first + y,
        WHOLE_VECTORS (columns), CR_MIN (taps[1].count - y, PIECE_SIDE) };
      Planes planes = { values[0], box.width, PIECE_SIDE * PIECE_SIDE };

      cr_unpack (pass, box, false, &planes);
      if (premultiply)
        cr_premultiply (pass, box.width, box.height, &planes);
      for (int c = 0; c < pass->n_channels; c++)
        sums[pass->channel[c].index] += sum_piece (values[c], box.width,
            taps[0].weights + x + mirrored * (columns - 1), mirrored ? -1 : 1,
            columns, taps[1].weights + y, box.height);
    }
  }
  for (int c = 0; c < CR_MAX_CHANNELS; c++)
    to[c] = (int) (sums[c] >> bits);
}

void
cr_mix_one_footprint (const Pass *pass, const CrTaps *taps, int *fine)
{
  const CrLayer *layer = &pass->plan.layer;
  int weighted[CR_MAX_CHANNELS];

  sum_footprint (pass, taps, false, CR_FOOTPRINT_FINE_SHIFT, fine);
  if (cr_needs_weighing (layer->layout, layer, fine)) {
    sum_footprint (pass, taps, true, CR_WEIGHT_BITS, weighted);
    cr_unpremultiply (layer->layout, layer, weighted, fine);
  }
  for (int c = 0; c < cr_layout_channels (layer->layout); c++)
    fine[c] = cr_clamp_fine (layer->layout, layer, c, fine[c]);
}
