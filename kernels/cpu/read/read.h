/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The readers. They alone know how the source lays out its samples. */
#pragma once

#include "cpu/tile.h"

#define cr_prepare_pass CR_FOR_ISA (cr_prepare_pass)
#define cr_join_pass CR_FOR_ISA (cr_join_pass)
#define cr_read_extent CR_FOR_ISA (cr_read_extent)
#define cr_unpack CR_FOR_ISA (cr_unpack)
#define cr_unpack_bytes CR_FOR_ISA (cr_unpack_bytes)
#define cr_unpack_turned CR_FOR_ISA (cr_unpack_turned)
#define cr_premultiply CR_FOR_ISA (cr_premultiply)
#define cr_transpose_halves CR_FOR_ISA (cr_transpose_halves)

/* extent.c */

/* Samples as they lie in memory, but with any joined planes side by side. */
typedef struct
{
  const uint8_t *data;
  intptr_t stride;
} Raster;

/* Room for a Raster that cannot point into the source. */
#define COPY_BYTES (64 * 1024)
#define MAX_RASTER_WIDTH 320
typedef struct
{
  _Alignas(CR_CACHE_LINE) uint8_t bytes[COPY_BYTES];
} Copy;

/* Rows of 16-bit values for each of a pass's channels, counted in values. */
typedef struct
{
  uint16_t *data;
  intptr_t pitch, channel_pitch;
} Planes;

/* For pass number `index` of the tile's item. Colours come in the order of a
 * packed output, and alpha last. `slots`, unless NULL, has a spare one at its
 * end. */
void cr_prepare_pass (
    const CrJob *job, int index, const Tile *tile, Slot *slots, Pass *pass);

/* Adds the one channel of `next` to `pass`, or returns false unless their
 * planes are resampled alike. */
bool cr_join_pass (Pass *pass, const Pass *next);

/* Points into the source, or else copies the extent, with the border round it.
 * The extent must fit a Copy. */
Raster cr_read_extent (const Pass *pass, Area extent, Copy *copy);

/* unpack.c */

/* Reads an extent, whose width is in whole vectors, as 16-bit values. */
void cr_unpack (
    const Pass *pass, Area extent, bool looks_ahead, const Planes *to);

/* Reads an extent whose samples have 2 to 4 bytes, as one plane of bytes after
 * another. If there are several, each byte is less 128. The extent's width is a
 * multiple of 32. */
void cr_unpack_bytes (const Pass *pass, Area extent, uint8_t *to);

/* Replaces unpacked values by those of cr_premultiplied. */
void cr_premultiply (
    const Pass *pass, int width, int height, const Planes *planes);

/* orient.c */

typedef struct
{
  uint32_t orientation;
  uint16_t *data[CR_MAX_CHANNELS];
  int gain[CR_MAX_CHANNELS];
  intptr_t pitch;
  bool looks_ahead;
} Turned;

/* A transposed extent is read in multiples of this many columns. */
CR_INLINE int
turned_columns (int bytes)
{
  return bytes == 1 ? 16 : 8;
}

/* Unpacks an extent, turned and times each gain. The rows are whole vectors. */
void cr_unpack_turned (
    const Pass *pass, Raster raster, Area extent, const Turned *turned);

/* `from` has `rows` rows, in whole vectors, of a multiple of 8 `columns`. */
void cr_transpose_halves (const uint16_t *from, intptr_t from_pitch,
    uint16_t *to, intptr_t to_pitch, int columns, int rows);

/* What the next tile reads of a plane in place of sample (x, y). */
CR_INLINE uintptr_t
address_ahead (const Pass *pass, int plane, intptr_t x, intptr_t y)
{
  return (uintptr_t) pass->planes[plane].data +
      (y + pass->ahead_y) * pass->planes[plane].stride +
      (x + pass->ahead_x) * pass->plane_bytes;
}

/* Asks for what a later tile will read in place of one row of an extent. */
CR_INLINE void
prefetch_ahead (const Pass *pass, Area extent, intptr_t row)
{
  for (int i = 0; pass->looks_ahead && i < pass->n_planes; i++)
    prefetch_run (address_ahead (pass, i, extent.x, extent.y + row),
        (intptr_t) extent.width * pass->plane_bytes);
}
