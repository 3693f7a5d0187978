/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The vector back end makes the output tile by tile. Readers alone know the
 * source's layout, mixers fill the tile's slots with working values, and the
 * writer alone knows the output's layout. All of it lives on the stack.
 *
 * An area is a rectangle of the output, and an extent one of the source. */
#pragma once

#include "cpu/simd/arithmetic.h"
#include "cpu/simd/constants.h"
#include "cpu/simd/pack.h"

#include "reference/edges.h"
#include "reference/read.h"

/* In pixels. Under a free angle or a mesh, a tile is one row of patches. The
 * other mixers may have higher ones. */
#define TILE_WIDTH 128
#define TILE_ROWS 32
#define MAX_TILE_ROWS 128

#define MAX_SAMPLE_BYTES 8

/* Samples of a grid or of a layer. */
typedef struct
{
  int x, y, width, height;
} Area;

/* One 16-bit number for each sample of a tile. */
typedef struct
{
  _Alignas(CR_CACHE_LINE) uint16_t at[MAX_TILE_ROWS][TILE_WIDTH];
} Slot;

/* One grid of one picture, and the tile of it that is being made. */
typedef struct
{
  const CrItem *item;
  const CrGrid *grid;
  const uint8_t *tables;
  Area area;
  bool is_subsampled; /* chroma is made from these pixels */
  int next_x, next_y; /* where the next one starts */
} Tile;

/* A channel of the source that is needed. */
typedef struct
{
  int index; /* in the layer */
  /* Its value is (byte `high` << 8 | byte `low`) >> shift & max. */
  int low, high, shift, max;
  U8x16 unpack[4]; /* finds eight samples' bytes in up to four blocks */
  CrRounding rounding;
  Slot *slot;
} Channel;

/* Where the next tile of an output layer will be stored. Asking for those bytes
 * amid other work keeps the stores from waiting. */
typedef struct
{
  uintptr_t corner;
  intptr_t stride;
  int bytes; /* of a sample; 0 for no prefetch */
} Prefetch;

/* A pass, made ready for the stages. It is the same in every instruction set.
 */
typedef struct Pass
{
  CrPass plan;
  const CrAxis *axes;
  CrMixer mixer;
  unsigned tries; /* as in its CrCpuPath */
  const Tile *tile;
  CrSource source;
  /* Planes whose samples lie alike may be read side by side, as one pass. */
  int n_planes;
  CrPlane planes[CR_ALPHA];
  int bytes, plane_bytes; /* of a sample in a Raster, and in its plane */
  bool deep;
  int n_channels;
  int alpha; /* the last channel, if it weighs the others; or -1 */
  Channel channel[CR_MAX_CHANNELS];
  bool looks_ahead; /* unless another pass has just read the same plane */
  intptr_t ahead_x, ahead_y; /* from this tile's source to the next one's */
  Prefetch prefetch; /* for the point and footprint mixers */

} Pass;

#define cr_classify CR_FOR_ISA (cr_classify)
#define cr_is_needed CR_FOR_ISA (cr_is_needed)

/* write/coverage.c: how an area of the tile's grid lies to the picture. */
CrRegion cr_classify (const Tile *tile, Area area);

/* Whether the output may depend on what is mixed in the area. Subsampled chroma
 * also depends on pixels that are just outside the picture. */
bool cr_is_needed (const Tile *tile, Area area);

/* Whether a layer's channels have more than 8 bits. */
CR_INLINE bool
is_deep (const CrLayer *layer)
{
  return layer->max[0] > 255;
}

/* Whether a packed layer's alpha or padding comes before its colours. */
CR_INLINE bool
fourth_is_first (const CrLayer *layer)
{
  return layer->component[0] == CR_ALPHA ||
      layer->component[0] == CR_NO_COMPONENT;
}

/* The component of a packed layer's first, second or third colour. */
CR_INLINE int
color_at (const CrLayer *layer, int place)
{
  return layer->component[place + fourth_is_first (layer)];
}

/* Asks for `width` samples from (x, y) of that tile. */
CR_INLINE void
prefetch_output (
    const Prefetch *prefetch, intptr_t x, intptr_t y, intptr_t width)
{
  if (prefetch->bytes)
    prefetch_run (prefetch->corner + y * prefetch->stride + x * prefetch->bytes,
        width * prefetch->bytes);
}
