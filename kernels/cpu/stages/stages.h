/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The vector back end makes the output tile by tile. Readers alone know the
 * source's layout, mixers fill the tile's slots with working values, and the
 * writer alone knows the output's layout. All of it lives on the stack. */
#pragma once

#include "cpu/stages/arithmetic.h"
#include "cpu/stages/pack.h"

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
  Area tile;
  int next_x, next_y; /* where the next one starts */
} Canvas;

/* A channel of the source that is needed. */
typedef struct
{
  int index; /* in the layer */
  /* Its value is (the sample's bytes low and high) >> shift & max. */
  int low, high, shift, max;
  Bytes unpack[4]; /* finds eight samples' bytes in up to four blocks */
  CrRounding rounding;
  Slot *slot;
} Channel;

/* A CrLinear's growth along a tile's row and down it, in three pieces: two runs
 * of 12 bits, and bits 24 to 39. */
typedef struct
{
  uint16_t across[3][TILE_WIDTH];
  /* Each twice, and the first two as the most that adds to them with no carry.
   */
  uint16_t down[TILE_ROWS][3][2];
} Ramp;

/* Where a later tile of a layer will be stored. Asking for that amid other work
 * keeps the memory busy, and the stores from waiting. */
typedef struct
{
  uintptr_t corner;
  intptr_t stride;
  int bytes; /* of a sample; 0 for no wish */
} Wish;

/* A pass, made ready for the stages. */
typedef struct
{
  CrPass plan;
  const CrAxis *axes;
  const Canvas *canvas;
  CrSource source;
  int bytes, plane_bytes; /* of a sample in a View, and in its plane */
  bool deep; /* its channels are not whole bytes */
  int n_channels;
  int alpha; /* the channel that weighs the others, or -1 */
  Channel channel[CR_MAX_CHANNELS];
  bool looks_ahead; /* unless another pass has just read the same plane */
  intptr_t ahead; /* bytes from this tile's source to the next one's */
  Wish wish; /* for the point and footprint mixers */
  Ramp ramp[2];
} Pass;

/* Each instruction set has its own copy of every stage. */
#define cr_constants CR_FOR_ISA (cr_constants)
#define cr_prepare_reading CR_FOR_ISA (cr_prepare_reading)
#define cr_view CR_FOR_ISA (cr_view)
#define cr_unpack CR_FOR_ISA (cr_unpack)
#define cr_unpack_bytes CR_FOR_ISA (cr_unpack_bytes)
#define cr_unpack_turned CR_FOR_ISA (cr_unpack_turned)
#define cr_premultiply CR_FOR_ISA (cr_premultiply)
#define cr_transpose_halves CR_FOR_ISA (cr_transpose_halves)
#define cr_classify CR_FOR_ISA (cr_classify)
#define cr_find_coverage CR_FOR_ISA (cr_find_coverage)
#define cr_prepare_places CR_FOR_ISA (cr_prepare_places)
#define cr_bound_places CR_FOR_ISA (cr_bound_places)
#define cr_find_places CR_FOR_ISA (cr_find_places)
#define cr_mix_lattice CR_FOR_ISA (cr_mix_lattice)
#define cr_mix_scale CR_FOR_ISA (cr_mix_scale)
#define cr_mix_parallel CR_FOR_ISA (cr_mix_parallel)
#define cr_mix_freely CR_FOR_ISA (cr_mix_freely)

/* GCC 12 builds a constant that it can see anew at each use, which costs the
 * tightest loops a fifth. It reads these from memory. */
typedef struct
{
  Halves one, low_byte, whole, byte_signs, low_signs;
} Constants;

extern const Constants cr_constants;

/* read.c */

/* Samples as they lie in memory, but with any planar alpha beside each. */
typedef struct
{
  const uint8_t *data;
  intptr_t stride;
} View;

/* Room for a View that cannot point into the source. */
#define COPY_BYTES (64 * 1024)
#define MAX_VIEW_WIDTH 320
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

/* Fills in the channels, given the plan. `slots` has a spare one at its end. */
void cr_prepare_reading (Pass *pass, Slot *slots);

/* Any box of the source that would fit a Copy. The border fills in round it. */
View cr_view (const Pass *pass, Area box, Copy *copy);

/* unpack.c */

/* Reads such a box, whose width is in whole vectors. */
void cr_unpack (const Pass *pass, Area box, bool looks_ahead, const Planes *to);

/* The same for bytes out of samples of 2 to 4, as one plane after the other.
 * Several planes are less 128. The box's width is a multiple of 32. */
void cr_unpack_bytes (const Pass *pass, Area box, uint8_t *to);

/* Replaces unpacked values by those of cr_premultiplied. */
void cr_premultiply (
    const Pass *pass, int width, int height, const Planes *planes);

/* turn.c */

typedef struct
{
  uint32_t orientation;
  uint16_t *data[CR_MAX_CHANNELS];
  int gain[CR_MAX_CHANNELS];
  intptr_t pitch;
  bool looks_ahead;
} Turned;

/* A transposed box is read in multiples of this many columns. */
CR_INLINE int
turned_columns (int bytes)
{
  return bytes == 1 ? 16 : 8;
}

/* Reads the view of a box. The result's rows are whole vectors. */
void cr_unpack_turned (
    const Pass *pass, View view, Area box, const Turned *turned);

/* `from` has `rows` rows, in whole vectors, of a multiple of 8 `columns`. */
void cr_transpose_halves (const uint16_t *from, intptr_t from_pitch,
    uint16_t *to, intptr_t to_pitch, int columns, int rows);

/* coverage.c */

CrRegion cr_classify (const Canvas *canvas, Area area);
/* For one vector of each row of `area`. */
void cr_find_coverage (const Canvas *canvas, Area area, Halves *coverage);

/* places.c */

/* Where samples lie within a box of the source, in 8.8. */
typedef struct
{
  struct
  {
    _Alignas(CR_CACHE_LINE) uint16_t at[TILE_ROWS][TILE_WIDTH];
  } along[2];
} Places;

void cr_prepare_places (Pass *pass);

/* A box that holds the whole part of every position in `area`, once `shift` is
 * added to it. */
Area cr_bound_places (const Pass *pass, Area area, const int64_t *shift);

/* Those positions, for a box of at most 256 samples each way. They start at the
 * top left of `places`. */
void cr_find_places (const Pass *pass, Area area, const int64_t *shift,
    Area box, Places *places);

/* The mixers. Each fills its pass's slots for the canvas's tile, and may spill
 * into the rest of them. */

void cr_mix_lattice (const Pass *pass);
void cr_mix_scale (const Pass *pass);

/* Whether a pass of the point mixer suits cr_mix_parallel. */
CR_INLINE bool
can_pick (const CrItem *item, const CrPass *pass)
{
  const CrLinear *x = &pass->x, *y = &pass->y;
  const int64_t step = x->per_x + x->per_y;
  const bool parallel =
      item->transposed ? !x->per_x && !y->per_y : !x->per_y && !y->per_x;

  return FAST_PICK && pass->filter == CR_FILTER_NEAREST && !item->mesh.shift &&
      parallel && !pass->spread[0] && !pass->spread[1] &&
      CR_MAX (step, -step) <= 2 * CR_ONE;
}

/* Returns false if it leaves the tile to cr_mix_freely. Otherwise it takes any
 * shortcut, whose rows must hold a vector. */
bool cr_mix_parallel (const Pass *pass, Shortcut shortcut);
/* Returns whether it took the shortcut. */
bool cr_mix_freely (const Pass *pass, CrMixer mixer, Shortcut shortcut);

CR_INLINE Halves
working_values (const Channel *channel, Wide fine)
{
  const CrRounding *rounding = &channel->rounding;

  EACH_HALF (h)
    fine.half[h] = (fine.half[h] + rounding->bias) >> rounding->drop;
  return min_halves (
      narrow (fine.half[0], fine.half[1]), splat (rounding->limit));
}

/* A CrRounding for sums of 16 bits. It drops bits or has a gain. */
typedef struct
{
  int gain, drop, bias, limit;
} Rounding;

/* The sums have `bits` fewer than fine values. */
CR_INLINE Rounding
find_rounding (const CrRounding *rounding, int bits)
{
  const int drop = rounding->drop - bits;

  return (Rounding){ 1 << CR_MAX (-drop, 0), CR_MAX (drop, 0),
    rounding->bias >> bits, rounding->limit };
}

CR_INLINE Halves
round_halves (Rounding rounding, Halves sums)
{
  const Halves bias = splat (rounding.bias);

  return min_halves ((min_halves (sums, ~bias) + bias) >> rounding.drop,
      splat (rounding.limit));
}

CR_INLINE Wide
clamp_fine (const Channel *channel, Wide fine)
{
  EACH_HALF (h)
    fine.half[h] =
        clamp_ints (fine.half[h], (Ints){ 0 } + (channel->max << CR_FINE_BITS));
  return fine;
}

/* Asks for the cache lines of some bytes. They need not exist. */
CR_INLINE void
prefetch_run (uintptr_t first, intptr_t bytes)
{
  const uintptr_t end = first + bytes;
  uintptr_t at = first & -CR_CACHE_LINE;

  while (at + 3 * CR_CACHE_LINE < end) {
    CR_UNROLL
    for (int i = 0; i < 4; i++, at += CR_CACHE_LINE)
      __builtin_prefetch ((const void *) at, 0, 2);
  }
  for (; at < end; at += CR_CACHE_LINE)
    __builtin_prefetch ((const void *) at, 0, 2);
}

/* Asks for what a later tile will read in place of one row of a box. */
CR_INLINE void
prefetch_ahead (const Pass *pass, Area box, intptr_t row)
{
  const CrPlane *plane = &pass->source.plane;
  const intptr_t bytes = pass->plane_bytes;

  if (pass->looks_ahead)
    prefetch_run ((uintptr_t) plane->data + pass->ahead +
            (box.y + row) * plane->stride + box.x * bytes,
        box.width * bytes);
}

/* The same for `width` samples from (x, y) of a tile of the output. */
CR_INLINE void
prefetch_wish (const Wish *wish, intptr_t x, intptr_t y, intptr_t width)
{
  if (wish->bytes)
    prefetch_run (
        wish->corner + y * wish->stride + x * wish->bytes, width * wish->bytes);
}
