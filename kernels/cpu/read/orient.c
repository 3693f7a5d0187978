/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Turns extents of the source, and planes of values, to the output's
 * orientation.
 */
#include "cpu/read/unpack.h"

/* One channel, or two that are bytes, which are then turned as one. */
typedef struct
{
  U8x16 patterns[4];
  uint16_t *to[2];
  Halves gain[2], max;
  int shift;
} Field;

CR_INLINE Field
find_field (bool pair, const Pass *pass, int c, const Turned *turned)
{
  const Channel *channel = &pass->channel[c];
  Field field = { .to = { turned->data[c], turned->data[c + pair] },
    .gain = { splat (turned->gain[c]), splat (turned->gain[c + pair]) },
    .max = splat (channel->max),
    .shift = channel->shift };

  CR_UNROLL
  for (int i = 0; i < 4; i++)
    field.patterns[i] = pair ? (U8x16) (((U16x8) channel[0].unpack[i] & 255) |
                                   (U16x8) channel[1].unpack[i] << 8)
                             : channel->unpack[i];
  return field;
}

CR_INLINE void
store_field (bool deep, bool pair, const Field *field, intptr_t at, Halves bits)
{
  if (pair)
    store (field->to[1] + at, (bits >> 8) * field->gain[1]);
  if (deep)
    bits = bits >> field->shift & field->max;
  store (field->to[0] + at, (pair ? bits & 255 : bits) * field->gain[0]);
}

CR_INLINE void
turn_field (int bytes, bool deep, bool pair, const Pass *pass, int c,
    Raster raster, Area extent, const Turned *turned)
{
  const Field field = find_field (pair, pass, c, turned);
  const bool mirrors = turned->orientation & CR_FLIP_X,
             asks = c == 0 && turned->looks_ahead;
  const intptr_t pitch = turned->pitch;
  const int columns = turned_columns (bytes);
  Halves blocks[4];

  if (!(turned->orientation & CR_TRANSPOSE)) {
    for (int y = 0; y < extent.height; y++, raster.data += raster.stride) {
      if (asks)
        prefetch_ahead (pass, extent, y);
      for (int x = 0; x < extent.width; x += LANES) {
        Halves bits;

        load_samples (bytes,
            raster.data + (mirrors ? extent.width - LANES - x : x) * bytes,
            blocks);
        bits = bytes == 1 && !mirrors
            ? load_bytes (raster.data + x)
            : pick_field (bytes, blocks, field.patterns);
        store_field (
            deep, pair, &field, y * pitch + x, mirrors ? reverse (bits) : bits);
      }
    }
    return;
  }

  for (int y = 0; y < extent.height; y += LANES) {
    const intptr_t step = mirrors ? -pitch : pitch;
    intptr_t at = (mirrors ? (extent.width - 1) * pitch : 0) + y;
    int asked = y;

    for (int x = 0; x < extent.width; x += columns) {
      const uint8_t *row = raster.data + y * raster.stride + x * bytes;
      Halves square[8];

      for (; asks && (asked - y) * extent.width < (x + columns) * LANES;
           asked++)
        prefetch_ahead (pass, extent, asked);
      CR_UNROLL
      for (int i = 0; i < 8; i++, row += raster.stride) {
        KEEP_IN_REGISTER (row);
        load_runs (CR_MAX (bytes, 2), row, 8 * raster.stride, blocks);
        square[i] =
            bytes == 1 ? blocks[0] : pick_field (bytes, blocks, field.patterns);
      }
      transpose_blocks (8, square);
      CR_UNROLL
      for (int i = 0; i < columns; i++, at += step) {
        KEEP_IN_REGISTER (at);
        store_field (deep, pair, &field, at,
            bytes > 1   ? square[i]
                : i % 2 ? square[i / 2] >> 8
                        : square[i / 2] & 255);
      }
    }
  }
}

CR_INLINE void
turn (int bytes, bool deep, const Pass *pass, Raster raster, Area extent,
    const Turned *turned)
{
  int c = 0;

  for (; !deep && bytes > 1 && c + 1 < pass->n_channels; c += 2)
    turn_field (bytes, false, true, pass, c, raster, extent, turned);
  for (; c < pass->n_channels; c++)
    turn_field (bytes, deep, false, pass, c, raster, extent, turned);
}

void
cr_unpack_turned (
    const Pass *pass, Raster raster, Area extent, const Turned *turned)
{
  if (turned->orientation & CR_FLIP_Y)
    raster = (Raster){ raster.data + (extent.height - 1) * raster.stride,
      -raster.stride };
  WITH_SAMPLES (pass, turn, pass, raster, extent, turned);
}

void
cr_transpose_halves (const uint16_t *from, intptr_t from_pitch, uint16_t *to,
    intptr_t to_pitch, int columns, int rows)
{
  for (int y = 0; y < rows; y += LANES) {
    for (int x = 0; x < columns; x += 8) {
      const uint16_t *row = from + y * from_pitch + x;
      uint16_t *column = to + x * to_pitch + y;
      Halves block[8];

      CR_UNROLL
      for (int i = 0; i < 8; i++, row += from_pitch) {
        KEEP_IN_REGISTER (row);
        block[i] = repeat_spaced (16, row, 16 * from_pitch);
      }
      transpose_blocks (8, block);
      CR_UNROLL
      for (int i = 0; i < 8; i++, column += to_pitch) {
        KEEP_IN_REGISTER (column);
        store (column, block[i]);
      }
    }
  }
}
