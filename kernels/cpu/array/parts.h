/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the files for arrays share. Their loops run the definition's own
 * functions over many values, and the compiler makes vector code of them. */
#pragma once

#include "cpu/simd/vector.h"
#include "reference/array.h"

#define cr_define_pixels CR_FOR_ISA (cr_define_pixels)
#define cr_store_values CR_FOR_ISA (cr_store_values)
#define cr_mix_plain_run CR_FOR_ISA (cr_mix_plain_run)
#define cr_mix_plain_block CR_FOR_ISA (cr_mix_plain_block)
#define cr_convolve_run CR_FOR_ISA (cr_convolve_run)
#define cr_scale_tile CR_FOR_ISA (cr_scale_tile)

#define TILE_WIDTH 256
#define TILE_HEIGHT 32
#define BLOCK_WIDTH 32
#define MAX_PIXELS TILE_WIDTH /* that are mixed at once */

/* Part of one row. It fits a register: a struct that is passed through memory
 * waits for every store before it, and those miss the cache. */
typedef struct
{
  int16_t x, end;
  int32_t y;
} Run;

/* pixels.c */

/* Any pixels, one at a time. */
void cr_define_pixels (const CrArrayPicture *picture, Run run);

/* One channel of `rows` runs, given as bits of the input's type. It spoils
 * them. */
void cr_store_values (const CrArrayPicture *picture, int channel, Run run,
    int rows, uint32_t *bits);

/* The rest are for pixels that show no background. */

/* plain.c: the filter is plain, and the places lie on a line. */
void cr_mix_plain_run (const CrArrayPicture *picture, Run run);

/* The same for `rows` runs of up to BLOCK_WIDTH pixels, in one cell of any
 * mesh. Returns false, having done nothing, if a tap needs the border. */
bool cr_mix_plain_block (const CrArrayPicture *picture, Run run, int rows);

/* wide.c: the filter is not plain. */
void cr_convolve_run (const CrArrayPicture *picture, Run run);

/* The same for `rows` such runs, where a map parallel to the axes lets pixels
 * share their sums of columns. Returns false, having done nothing, if not. */
bool cr_scale_tile (const CrArrayPicture *picture, Run run, int rows);
