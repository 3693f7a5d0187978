/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the files of the planner share. */
#pragma once

#include "core/box.h"
#include "plan/places.h"

/* formulas.c */

/* How the source's components become the output's. */
typedef struct
{
  CrEncoding to; /* for a tensor too */
  bool converts_color; /* to other primaries or another transfer */
  CrEncoding working; /* what the formulas read: the source, unless converted */
  bool same; /* the output has the source's format, with the same meaning */
  bool weighs; /* colour is weighted by alpha wherever it is resampled */
  /* For each component of the source: its working value's bits beyond its own
   * depth, and its greatest working value. */
  int extra_bits[CR_N_COMPONENTS], limit[CR_N_COMPONENTS];
  unsigned reads[CR_MAX_GRIDS]; /* a bit for each component to mix there */
} CrConversion;

/* What of a conversion is known before the mixer is. */
CrConversion cr_conversion_new (const CrScene *scene);

/* Completes `conversion` and fills the resample's output, given its mixer. */
void cr_plan_output (
    const CrScene *scene, CrConversion *conversion, CrResample *resample);

/* curves.c */

/* Resets the tables, and leaves in them the curves that the conversion needs,
 * if any. Returns false if memory has run out. */
bool cr_plan_curves (
    const CrScene *scene, const CrConversion *conversion, CrTables *tables);

/* For a conversion that `converts_color`. */
CrColorConversion cr_plan_color (
    const CrScene *scene, const CrConversion *conversion);

/* traits.c */

/* One map, as the planner sees it. */
typedef struct
{
  const CrScene *scene;
  const CrConversion *conversion;
  const CrMap *map;
  /* From the output to the window; for a bent map, as it is at the middle. */
  CrAffine affine;
  bool outside[2]; /* whether the output shows what lies beyond that axis */
  bool one_to_one, parallel;
  bool keeps_chroma; /* its subsampling and its site */
  /* As `affine` and `outside`, for where the background starts. */
  CrAffine rim;
  bool shows_rim[2];
} CrMapTraits;

CrMapTraits cr_map_traits (
    const CrScene *scene, const CrConversion *conversion, const CrMap *map);

/* Whether the map is an orientation of its whole window that leaves chroma as
 * it is, but for the order of its samples. */
bool cr_permutes (const CrMapTraits *traits, uint32_t *orientation);

/* What the window leaves of a layer's plane. `phase` becomes how many luma
 * pixels after its first sample's the window starts. */
CrPart cr_window_part (
    const CrMapTraits *traits, const CrLayer *layer, int *phase);

/* Whether a grid is more subsampled than a layer, along either axis. */
static inline bool
cr_subsamples (const CrGrid *grid, const CrLayer *layer)
{
  return grid->sub_x > layer->sub_x || grid->sub_y > layer->sub_y;
}

/* Source samples for each output sample, along one axis of the source. */
static inline double
cr_pass_step (const CrPass *pass, int axis)
{
  const CrLinear *position = cr_pass_position (pass, axis);

  return cr_length ((double) position->per_x, (double) position->per_y) /
      CR_ONE;
}

/* plan.c */

/* For one picture. */
CrMixer cr_choose_mixer (const CrMapTraits *traits, const CrMesh *mesh);

/* passes.c */

/* Two edges of a picture that is `size` long and begins where `row`, of a map
 * from the output, gives 0. */
typedef struct
{
  double row[3], size;
} CrEdgeLines;

/* For a map that is not bent. Returns whether background shows beyond them. */
bool cr_find_edges (const CrMapTraits *traits, int axis, CrEdgeLines *lines);

CrBorder cr_choose_border (const CrMapTraits *traits);

void cr_plan_grids (const CrScene *scene, const CrEncoding *to, CrGrid *grids);

/* Sets the edges, which start as zeros, for a map that is not bent. */
void cr_plan_edges (const CrMapTraits *traits, CrGrid *grid);

/* Fills the item but for its mesh and its axes. `resample` has its output. */
void cr_plan_passes (
    const CrMapTraits *traits, const CrResample *resample, CrItem *item);

/* axes.c */

void cr_plan_lattice (CrItem *item);

/* Widens the resample's bounds to take in the item. */
void cr_plan_scale (
    const CrMapTraits *traits, CrResample *resample, CrItem *item);

CrScaleBound cr_bound_scale_axis (CrFilter filter, const CrScaleAxis *axis);

/* How far a footprint is stretched where none of it lies in the picture. */
double cr_most_outer_stretch (const CrMapTraits *traits);

/* The most steps by which a mesh's footprints are stretched along each axis. */
void cr_limit_stretch (const CrMapTraits *traits, const CrTables *tables,
    const CrMesh *mesh, int *most);

/* These two may move the tables, which must not hold `item`. They return false
 * if memory has run out. */
bool cr_plan_windows (CrTables *tables, CrItem *item);
bool cr_plan_footprint (
    const CrMapTraits *traits, CrTables *tables, CrItem *item);

/* boxes.c */

/* Fills a box for each of the scene's maps, and the resample's bounds. */
void cr_plan_boxes (const CrScene *scene, const CrConversion *conversion,
    const CrItem *model, CrResample *resample, CrBoxItem *boxes);

/* weights.c */

/* Returns the offset of the axis's first `count` windows, or -1. */
int32_t cr_weights_add_windows (
    CrFilter filter, CrScaleAxis axis, int count, CrTables *tables);

/* Returns the offset of one CrKernel for each stretch, or -1. */
int32_t cr_weights_add_kernels (
    CrFilter filter, const double *stretches, int count, CrTables *tables);
