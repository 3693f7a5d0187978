/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The writer's two stages: from working values to codes, and to bytes. */
#pragma once

#include "cpu/tile.h"

#include "reference/write.h"

#define cr_convert_tile_color CR_FOR_ISA (cr_convert_tile_color)
#define cr_find_coverage CR_FOR_ISA (cr_find_coverage)
#define cr_prepare_writer CR_FOR_ISA (cr_prepare_writer)
#define cr_find_codes CR_FOR_ISA (cr_find_codes)
#define cr_prepare_floats CR_FOR_ISA (cr_prepare_floats)
#define cr_store_floats CR_FOR_ISA (cr_store_floats)

#define cr_store_layer CR_FOR_ISA (cr_store_layer)

/* One component's codes in a tile. The pitch is 0 if they are all the same. */
typedef struct
{
  const uint16_t *data;
  intptr_t pitch;
} Codes;

/* A row of one code. */
typedef struct
{
  _Alignas(CR_CACHE_LINE) uint16_t at[TILE_WIDTH];
} Constant;

typedef struct
{
  CrOutput output;
  const CrImage *dst;
  const CrItem *item;
  int first_row; /* of the item */
  unsigned components[CR_MAX_GRIDS]; /* a bit for each that a grid needs */
  Constant background[CR_N_COMPONENTS], constant[CR_N_COMPONENTS];
  uint32_t floats[3][256]; /* cr_float_bits of each byte */
  Codes codes[CR_N_COMPONENTS];
  Prefetch prefetches[CR_MAX_PLANES]; /* by layer, unless a stage has taken them
                                         on */
} Writer;

/* Of sample (x, y) of one of the item's layers. */
CR_INLINE uint8_t *
output_address (const Writer *writer, const CrOutputLayer *layer, int x, int y)
{
  return cr_row (&writer->dst->plane[layer->layer.plane],
             writer->first_row + layer->first_row + y) +
      (intptr_t) x * cr_output_sample_bytes (&writer->output, layer);
}

/* Hands one of a grid's prefetches to a stage that has time for it. The rest
 * are left to the stores. */
CR_INLINE Prefetch
take_prefetch (Writer *writer, int grid)
{
  for (int i = 0; i < writer->output.n_layers; i++) {
    Prefetch prefetch = writer->prefetches[i];

    if (writer->output.layer[i].grid == grid && prefetch.bytes) {
      writer->prefetches[i].bytes = 0;
      return prefetch;
    }
  }
  return (Prefetch){ 0 };
}

/* color.c: converts the first three of the pixels' slots in place. */
void cr_convert_tile_color (
    const CrColorConversion *conversion, const Tile *tile, Slot *slots);

/* codes.c: all but the item. */
void cr_prepare_writer (const CrJob *job, Writer *writer);

/* coverage.c: for one vector of each row of `area`. */
void cr_find_coverage (const Tile *tile, Area area, Halves *coverage);

/* codes.c: turns a grid's slots into codes over the background, and points the
 * writer at them. Returns whether it took the shortcut instead. */
bool cr_find_codes (Writer *writer, const Tile *tile, int grid, CrRegion region,
    Slot *slots, Shortcut shortcut);

/* store.c: a packed 4:2:2 tile is stored with its luma. */
void cr_store_layer (
    const Writer *writer, const CrOutputLayer *layer, const Tile *tile);

/* floats.c: the same for a tensor of floats. */
void cr_prepare_floats (Writer *writer);
void cr_store_floats (
    const Writer *writer, const CrOutputLayer *layer, const Tile *tile);
