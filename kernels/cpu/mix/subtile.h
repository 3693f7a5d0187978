/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the point and footprint mixers share. Under any map, a tile is cut into
 * subtiles whose source is a small extent. */
#pragma once

#include "cpu/mix/mix.h"

#include "reference/footprint.h"

#define cr_mix_nearest CR_FOR_ISA (cr_mix_nearest)
#define cr_mix_bilinear CR_FOR_ISA (cr_mix_bilinear)
#define cr_may_be_level CR_FOR_ISA (cr_may_be_level)
#define cr_mix_level_rows CR_FOR_ISA (cr_mix_level_rows)

#define cr_convolve_short CR_FOR_ISA (cr_convolve_short)
#define cr_convolve CR_FOR_ISA (cr_convolve)
#define cr_mix_one_footprint CR_FOR_ISA (cr_mix_one_footprint)

#define cr_bound_places CR_FOR_ISA (cr_bound_places)
#define cr_find_places CR_FOR_ISA (cr_find_places)

/* Where samples lie within an extent of the source, in 8.8. */
typedef struct
{
  struct
  {
    _Alignas(CR_CACHE_LINE) uint16_t at[TILE_ROWS][TILE_WIDTH];
  } along[2];
} Places;

/* An extent that holds the whole part of every position in `area`, once `shift`
 * is added to it. */
Area cr_bound_places (const Pass *pass, Area area, const int64_t *shift);

/* Those positions, for an extent of at most 256 samples each way. They start at
 * the top left of `places`. */
void cr_find_places (const Pass *pass, Area area, const int64_t *shift,
    Area extent, Places *places);

/* The sums of probes so far. Only subsampled chroma has more than one probe. */
typedef struct
{
  Wide at[CR_MAX_CHANNELS][TILE_ROWS][TILE_WIDTH / 2 / LANES];
} Probes;

/* Positions are 8.8. */
#define MAX_EXTENT_SIDE 256

/* The plain filters may read this many samples and rows beyond their taps. */
#define SPARE_COLUMNS 32
#define SPARE_ROWS 1

/* AVX-512 leaves convolutions to AVX2; see paths.c. */
#define CONVOLVES (BLOCKS <= 2)

/* The values, over all channels, that a convolution's extent may hold. */
#define MAX_CONVOLVED_VALUES 32768

/* A convolution may read this many samples beyond its taps. */
#define SPARE_SAMPLES 8

/* The 16-bit values that each sample of a convolution's extent takes: 1, 2
 * or 4. */
CR_INLINE int
padded_channels (const Pass *pass)
{
  int values = CR_MAX (pass->n_channels, CR_CEIL_DIV (pass->bytes, 2));

  return values == 3 ? 4 : values;
}

CR_INLINE bool
is_alpha (const Pass *pass, int c)
{
  return pass->plan.layer.component[pass->channel[c].index] == CR_ALPHA;
}

/* Rows of memory that a later tile will need. */
typedef struct
{
  uintptr_t corner;
  intptr_t stride, bytes, rows;
} Rows;

typedef struct
{
  const Pass *pass;
  Area area; /* of the grid, in whole vectors */
  Area extent; /* of the source, with every tap */
  const Places *places; /* of each sample's first tap */
  uint16_t *to[CR_MAX_CHANNELS]; /* the area's corner in each slot */
  /* Earlier probes are added in, and all but the last go to `after`. */
  const Probes *before;
  Probes *after;
  Copy *planes; /* what level.c keeps from the first probe */
  Shortcut shortcut; /* only for level.c */
  int n_ahead;
  Rows ahead[1 + CR_ALPHA]; /* to write, and to read in each plane */
} Subtile;

/* A CrKernel, wherever its weights lie. */
typedef struct
{
  int taps, phase_bits, run_bytes;
  const uint8_t *weights;
} Kernel;

/* fetch.c and level.c: the bilinear filter. Both return the first row that they
 * left undone. With `opaque`, they stop where colour might have to be weighed.
 */
int cr_mix_bilinear (const Subtile *subtile, int first_row, bool opaque);
int cr_mix_level_rows (const Subtile *subtile, bool opaque);
void cr_mix_nearest (const Subtile *subtile);

/* level.c: whether cr_mix_level_rows can take any subtile of the first pass. */
bool cr_may_be_level (const CrItem *item);

/* permute.c, which is in AVX-512 for AVX2 to call. Returns false unless the
 * kernels have up to 8 taps, and the source is opaque bytes that lie close
 * enough together. */
bool cr_convolve_by_permuting (const Subtile *subtile, const Kernel *kernels);

/* short.c. Returns false unless the kernels are short, and the source is opaque
 * bytes. */
bool cr_convolve_short (const Subtile *subtile, const Kernel *kernels);

/* convolve.c. A `plain` filter weighs colour as the point mixer does, and
 * returns false if that needs more bits than there are. */
bool cr_convolve (const Subtile *subtile, const Kernel *kernels, bool plain);

/* large.c: cr_footprint_mix for one sample, however many taps it has. */
void cr_mix_one_footprint (const Pass *pass, const CrTaps *taps, int *fine);

/* Whether `bytes` of memory, at least a vector, hold only copies of `value`. */
CR_INLINE bool
is_all (Halves value, const void *memory, intptr_t bytes)
{
  const uint8_t *first = memory;
  Halves differences = load (first + bytes - VECTOR_BYTES) ^ value;

  for (intptr_t i = 0; i + VECTOR_BYTES < bytes; i += VECTOR_BYTES)
    differences |= load (first + i) ^ value;
  return !any (differences);
}

/* Asks for one row's share of what a later tile will read and write. */
CR_INLINE void
prefetch_share (const Subtile *subtile, int y)
{
  for (int i = 0; i < subtile->n_ahead; i++) {
    const Rows rows = subtile->ahead[i];

    for (intptr_t j = y; j < rows.rows; j += subtile->area.height)
      prefetch_run (rows.corner + j * rows.stride, rows.bytes);
  }
}

/* Hands on the fine values of the vector at (x, y) of the subtile. */
CR_INLINE void
emit (const Subtile *subtile, int c, int x, int y, Wide fine)
{
  if (subtile->before) {
    EACH_HALF (h)
      fine.half[h] += subtile->before->at[c][y][x / LANES].half[h];
  }
  if (subtile->after)
    subtile->after->at[c][y][x / LANES] = fine;
  else
    store (subtile->to[c] + y * TILE_WIDTH + x,
        working_values (&subtile->pass->channel[c], fine));
}
