/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The footprint mixer for one sample that shares its source with no other. */
#include "cpu/mix/subtile.h"

/* The pieces in which one large footprint is read: as bytes, where they lie, or
 * else unpacked. */
#define BYTES_PIECE_SIDE 120
#define PIECE_SIDE 64

/* What counts in each 16 bits of a row. */
typedef enum
{
  LOW_BYTE,
  HIGH_BYTE,
  BOTH_BYTES,
  WHOLE,
} Content;

/* Some columns and rows of the taps. */
typedef struct
{
  Area extent;
  const int16_t *across, *down;
  intptr_t step; /* of `across` */
} Piece;

/* Filters the values in the first `bytes` of each row down their columns. */
CR_INLINE void
filter_down (Content content, Raster raster, intptr_t bytes, const Piece *piece,
    int32_t *to)
{
  const int n = content == BOTH_BYTES ? 2 : 1, rows = piece->extent.height;
  int lost = 0;

  for (int y = 0; content == WHOLE && y < rows; y++)
    lost += piece->down[y] * SIGN;
  for (intptr_t x = 0; x < bytes; x += VECTOR_BYTES, to += n * LANES) {
    const uint8_t *at = raster.data + x;
    Wide sums[2] = { 0 };

    for (int y = 0; y < rows; y += 2, at += 2 * raster.stride) {
      const Halves weights = repeat (4, piece->down + y);

      EACH_HALF (h) {
        Halves pairs = zip (2, h, load (at), load (at + raster.stride));

        CR_UNROLL
        for (int i = 0; i < n; i++)
          sums[i].half[h] += dot_pairs (content == WHOLE ? pairs ^ SIGN
                  : i || content == HIGH_BYTE            ? pairs >> 8
                                                         : pairs & 255,
              weights);
      }
    }
    CR_UNROLL
    for (int i = 0; i < 2 * n; i++) {
      const int h = i % 2;
      Halves sides[2];

      EACH_HALF (k)
        sides[k] = n == 1 ? (Halves) (sums[0].half[k] + lost)
                          : zip (4, k, (Halves) sums[0].half[i / 2],
                                (Halves) sums[1].half[i / 2]);
      store (to + (n == 1 ? h * LANES / 2 : i / 2 * 8 + h * BLOCKS * LANES / 2),
          in_order (h, sides[0], sides[1]));
    }
  }
}

static int64_t
filter_across (const int32_t *columns, intptr_t step, const Piece *piece)
{
  int64_t sum = 0;

  for (intptr_t i = 0; i < piece->extent.width; i++)
    sum += (int64_t) piece->across[i * piece->step] * columns[i * step];
  return sum;
}

/* add_bytes and add_values add a piece to the sums of a pass's channels. */
static void
add_bytes (const Pass *pass, const Piece *piece, int64_t *sums)
{
  const int bytes = piece->extent.width * pass->bytes;
  /* Packed 4:2:2 has luma and chroma in turns. */
  const bool sparse = !cr_layout_is_bytewise (pass->plan.layer.layout);
  int32_t columns[BYTES_PIECE_SIDE * CR_MAX_CHANNELS + VECTOR_BYTES];
  Area extent = piece->extent;
  Copy copy;
  Raster raster;

  extent.width =
      CR_CEIL_DIV ((bytes + VECTOR_BYTES - 1) & -VECTOR_BYTES, pass->bytes);
  raster = cr_read_extent (pass, extent, &copy);
  if (!sparse)
    filter_down (BOTH_BYTES, raster, bytes, piece, columns);
  else if (pass->channel[0].low % 2)
    filter_down (HIGH_BYTE, raster, bytes, piece, columns);
  else
    filter_down (LOW_BYTE, raster, bytes, piece, columns);
  for (int c = 0; c < pass->n_channels; c++)
    sums[c] += filter_across (columns + (pass->channel[c].low >> sparse),
        pass->bytes >> sparse, piece);
}

static void
add_values (
    const Pass *pass, const Piece *piece, bool premultiply, int64_t *sums)
{
  _Alignas(CR_CACHE_LINE)
      uint16_t values[CR_MAX_CHANNELS][PIECE_SIDE * PIECE_SIDE];
  int32_t columns[PIECE_SIDE];
  Area extent = piece->extent;
  const Planes planes = { values[0], WHOLE_VECTORS (extent.width),
    PIECE_SIDE * PIECE_SIDE };

  extent.width = (int) planes.pitch;
  cr_unpack (pass, extent, false, &planes);
  if (premultiply)
    cr_premultiply (pass, extent.width, extent.height, &planes);
  for (int c = 0; c < pass->n_channels; c++) {
    filter_down (WHOLE,
        (Raster){ (const uint8_t *) values[c], 2 * planes.pitch },
        2 * planes.pitch, piece, columns);
    sums[c] += filter_across (columns, 1, piece);
  }
}

/* Gives the sums with `bits` after the point, by the channels' numbers in the
 * layer. */
static void
sum_footprint (
    const Pass *pass, const CrTaps *taps, bool premultiply, int bits, int *to)
{
  const CrBorder border = pass->tile->item->border;
  const bool as_bytes = !pass->deep && !premultiply;
  const int side = as_bytes ? BYTES_PIECE_SIDE : PIECE_SIDE,
            rows = (taps[1].count + 1) & -2;
  int64_t sums[CR_MAX_CHANNELS] = { 0 };

  for (int y = 0; y < rows; y += side) {
    for (int x = 0; x < taps[0].count; x += side) {
      int columns = CR_MIN (taps[0].count - x, side);
      int first = taps[0].first + x, size = pass->plan.src_width;
      int left = cr_border_index (border, first, size),
          right = cr_border_index (border, first + columns - 1, size);
      /* Where a border mirrors the taps, the weights are mirrored instead. */
      bool mirrored = border == CR_BORDER_MIRROR && left - right == columns - 1;
      const Piece piece = { { mirrored ? right : first, taps[1].first + y,
                                columns, CR_MIN (rows - y, side) },
        taps[0].weights + x + mirrored * (columns - 1), taps[1].weights + y,
        mirrored ? -1 : 1 };

      if (as_bytes)
        add_bytes (pass, &piece, sums);
      else
        add_values (pass, &piece, premultiply, sums);
    }
  }
  memset (to, 0, CR_MAX_CHANNELS * sizeof *to);
  for (int c = 0; c < pass->n_channels; c++)
    to[pass->channel[c].index] = (int) (sums[c] >>
        (cr_footprint_bits (taps[0].count, taps[1].count) - bits));
}

void
cr_mix_one_footprint (const Pass *pass, const CrTaps *taps, int *fine)
{
  const CrLayer *layer = &pass->plan.layer;
  int weighted[CR_MAX_CHANNELS];

  sum_footprint (pass, taps, false, CR_FINE_BITS, fine);
  if (cr_needs_weighing (layer->layout, layer, fine)) {
    sum_footprint (pass, taps, true, CR_WEIGHTED_BITS, weighted);
    cr_unpremultiply (layer->layout, layer, weighted, fine);
  }
  for (const Channel *channel = pass->channel;
       channel < pass->channel + pass->n_channels; channel++)
    fine[channel->index] =
        cr_clamp_to (fine[channel->index], channel->max << CR_FINE_BITS);
}
