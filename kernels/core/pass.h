/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The reading and mixing half of a job: how each layer of the source is
 * resampled onto the output's grids, for one picture. */
#pragma once

#include "core/format.h"
#include "core/mesh.h"

typedef enum
{
  CR_FILTER_BILINEAR,
  CR_FILTER_NEAREST,
  CR_FILTER_BICUBIC,
  CR_FILTER_LANCZOS,
} CrFilter;

typedef enum
{
  CR_BORDER_COLOR,
  CR_BORDER_CLAMP,
  CR_BORDER_MIRROR,
  CR_BORDER_WRAP,
  /* No user's choice, but an equirectangular input's: columns wrap, and past a
   * pole rows come back on the far side. */
  CR_BORDER_SPHERE,
} CrBorder;

/* origin + x * per_x + y * per_y, in 32.32 fixed point. It is exact, so the
 * result does not depend on how a back end cuts the frame into tiles. Only
 * CR_POSITION_BITS of the fraction are used, so that a position within 256
 * samples fits 32 bits. */
typedef struct
{
  int64_t origin, per_x, per_y;
} CrLinear;

#define CR_ONE ((int64_t) 1 << 32)
#define CR_POSITION_BITS 24

/* Two opposite edges of the picture. `offset` is an output sample's distance
 * from the line between them, in output samples. At `reach`, in 256ths, no part
 * of the sample is covered any more. */
typedef struct
{
  CrLinear offset;
  int32_t reach;
} CrEdgePair;

/* The reach of a pair that never shows; no other is greater. */
#define CR_NO_EDGES (1 << 29)

/* The output's pixels are grid 0, and its subsampled chroma is grid 1. */
#define CR_MAX_GRIDS 2

typedef struct
{
  int32_t width, height;
  int32_t sub_x, sub_y;
  int32_t site_x, site_y; /* where the first sample lies, in half pixels */
  bool hard_edges; /* as nearest has them */
  CrEdgePair edges[2]; /* unless there is a mesh */
} CrGrid;

/* An exact patch has the x of all its pixels, row by row and like a CrNode's,
 * then their y, and then the same for any subsampled grid. */
CR_INLINE int
cr_exact_count (const CrGrid *grid)
{
  return 1 << (2 * CR_PATCH_SHIFT - grid->sub_x - grid->sub_y);
}

CR_INLINE int
cr_exact_start (const CrGrid *grid, int axis)
{
  return (grid->sub_x << (2 * CR_PATCH_SHIFT + 1)) +
      axis * cr_exact_count (grid);
}

/* Under an affine map: whether any background shows. */
CR_INLINE bool
cr_grid_has_edges (const CrGrid *grid)
{
  return grid->edges[0].reach != CR_NO_EDGES ||
      grid->edges[1].reach != CR_NO_EDGES;
}

/* Mixers give fine values: the source's codes with this many more bits, rounded
 * down. Those are rounded once, to working values of at most 16 bits. */
#define CR_FINE_BITS 8

/* A slot holds the working values of one component on one grid. */
#define CR_N_SLOTS (CR_MAX_GRIDS * CR_N_COMPONENTS)
#define CR_NO_SLOT (-1)
#define CR_SLOT(grid, component) ((grid) *CR_N_COMPONENTS + (component))

/* Working value = min ((the sum of the probes + bias) >> drop, limit). */
typedef struct
{
  int32_t slot, bias, drop, limit;
} CrRounding;

/* One layer of the source onto one grid. */
typedef struct
{
  CrLayer layer; /* without alpha, unless colour is to be weighted by it */
  CrPart part, alpha_part; /* of its plane, and of any alpha plane */
  int32_t src_width, src_height;
  int32_t grid;
  CrFilter filter;
  /* From an output sample to the first probe's first tap and its fraction. With
   * a mesh, only the origins count, and are added to its positions. */
  CrLinear x, y;
  /* A layer of chroma that the point mixer subsamples is the mean of two probes
   * along a source axis, this far apart in 0.32. Otherwise 0. */
  int64_t spread[2];
  CrRounding channel[CR_MAX_CHANNELS];
} CrPass;

/* Luma, alpha, and two planes of chroma onto both grids. */
#define CR_MAX_PASSES 6

/* Weights are int16_t, in runs that sum to this and are padded with zeros to a
 * multiple of CR_WEIGHT_RUN. */
#define CR_WEIGHT_BITS 14
#define CR_WEIGHT_RUN 4

/* The taps of one output row or column, all within the source. */
typedef struct
{
  int32_t first, count;
  int32_t weights; /* offset in the tables */
  int32_t unused;
} CrWindow;

/* The fraction bits of stretches, of the centres of windows, and of weights
 * that are not yet normalised. */
#define CR_FIXED_BITS 16
#define CR_FIXED_ONE (1 << CR_FIXED_BITS)

/* CR_MIXER_SCALE: all that fixes the CrWindow of each sample along the matching
 * output axis. */
typedef struct
{
  int64_t origin, step; /* of the windows' centres, in 32.32 */
  int32_t stretch;
  int32_t outer_stretch; /* where no tap lies in the picture; no greater */
  int32_t size; /* of the source */
  CrBorder border;
  int32_t windows; /* offset in the tables, if the job is tabled */
} CrScaleAxis;

/* A border can repeat a deeply shrunk picture any number of times. To bound the
 * work, the filter out there is stretched no further than the longest side,
 * shared among the axis's `count` windows. */
CR_INLINE int32_t
cr_outer_stretch (int32_t stretch, int count)
{
  return CR_MIN (stretch, CR_MAX_SIDE * CR_FIXED_ONE / count);
}

/* A kernel of up to this many taps is short, and its weights have fewer bits.
 * They are still finer than its phases, and the sum of bytes under two short
 * kernels fits 32 bits. */
#define CR_SHORT_TAPS 32
#define CR_SHORT_WEIGHT_BITS 11

/* A filter at one stretch: 1 << phase_bits runs of weights, one for each
 * fraction of a sample. */
typedef struct
{
  int32_t taps, phase_bits;
  int32_t weights; /* offset in the tables */
  int32_t run_bytes;
} CrKernel;

CR_INLINE int
cr_kernel_weight_bits (int taps)
{
  return taps <= CR_SHORT_TAPS ? CR_SHORT_WEIGHT_BITS : CR_WEIGHT_BITS;
}

/* CR_MIXER_FOOTPRINT: a sample takes CrKernel number
 * max (min (its patch's stretch, most) + bias, 0), and at most number `outer`
 * if none of its taps lie in the picture. Without a mesh the stretch is 0. */
typedef struct
{
  int32_t kernels; /* offset in the tables */
  int32_t most, bias, outer;
} CrFootprintAxis;

/* CR_MIXER_LATTICE: output sample i along the matching axis has three taps from
 * first[i % 2] + i / 2 * stride on, with weights[i % 2] in quarters. This
 * restates the pass's own positions and probes. */
typedef struct
{
  int32_t first[2];
  int32_t stride; /* 1, 2 or 4, either way */
  uint8_t weights[2][4];
} CrLatticeAxis;

/* A pass's filter along one axis of the source. */
typedef union
{
  CrScaleAxis scale;
  CrFootprintAxis footprint;
  CrLatticeAxis lattice;
} CrAxis;

typedef enum
{
  CR_CONTENT_PICTURE,
  CR_CONTENT_BACKGROUND,
  CR_CONTENT_ZEROS,
} CrItemContent;

/* One picture: the whole frame, or one region of a batch. */
typedef struct
{
  CrItemContent content;
  CrBorder border;
  bool transposed; /* the source's x mostly follows the output's y */
  CrMesh mesh;
  int32_t n_passes;
  CrGrid grid[CR_MAX_GRIDS];
  CrPass pass[CR_MAX_PASSES];
  CrAxis axis[CR_MAX_PASSES][2];
} CrItem;

/* Along the source's x or y. */
CR_INLINE const CrLinear *
cr_pass_position (const CrPass *pass, int axis)
{
  return axis ? &pass->y : &pass->x;
}

CR_INLINE int64_t
cr_linear_at (const CrLinear *linear, int x, int y)
{
  return linear->origin + x * linear->per_x + y * linear->per_y;
}
