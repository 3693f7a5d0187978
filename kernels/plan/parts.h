/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the files of the planner share. */
#pragma once

#include "plan.h"

/* Rounding noise in a map, in pixels. */
#define CR_MAP_NOISE 1e-6

/* formulas.c */

/* How the source's components become the output's. */
typedef struct
{
  CrEncoding to; /* for a tensor too */
  bool same; /* the output has the source's format, with the same meaning */
  bool weighs; /* colour is weighted by alpha wherever it is resampled */
  /* For each component of the source: its working value's bits beyond its own
   * depth, and its greatest working value. */
  int extra_bits[CR_N_COMPONENTS], limit[CR_N_COMPONENTS];
  unsigned reads[CR_MAX_GRIDS]; /* a bit for each component that a grid needs */
} CrConversion;

/* What of a conversion is known before the mixer is. */
CrConversion cr_conversion_new (const CrScene *scene);

/* Completes `conversion` and fills the resample's output, given its mixer. */
void cr_plan_output (
    const CrScene *scene, CrConversion *conversion, CrResample *resample);

/* survey.c */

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
} CrSurvey;

CrSurvey cr_survey (
    const CrScene *scene, const CrConversion *conversion, const CrMap *map);

/* Whether the map is an orientation of its whole window that leaves chroma as
 * it is, but for the order of its samples. */
bool cr_permutes (const CrSurvey *survey, uint32_t *orientation);

/* What the window leaves of a layer's plane. `phase` becomes how many luma
 * pixels after its first sample's the window starts. */
CrPart cr_window_part (
    const CrSurvey *survey, const CrLayer *layer, int *phase);

/* Whether a grid is more subsampled than a layer, along either axis. */
bool cr_subsamples (const CrGrid *grid, const CrLayer *layer);

/* Source samples for each output sample, along one axis of the source. */
double cr_pass_step (const CrPass *pass, int axis);

/* passes.c */

void cr_plan_grids (const CrScene *scene, const CrEncoding *to, CrGrid *grids);

/* Fills the item but for its mesh and its axes. `resample` has its output. */
void cr_plan_passes (
    const CrSurvey *survey, const CrResample *resample, CrItem *item);

/* axes.c: these return false if memory has run out. */

void cr_plan_lattice (CrItem *item);
bool cr_plan_scale (const CrSurvey *survey, CrTables *tables, CrItem *item);
bool cr_plan_footprint (const CrSurvey *survey, CrTables *tables, CrItem *item);

/* weights.c */

/* A filter along one axis of the source, which is `size` samples long. */
typedef struct
{
  CrFilter filter;
  double stretch;
  double outer_stretch; /* where no tap lies in the picture; no greater */
  int size;
  CrBorder border; /* with CR_BORDER_COLOR, taps outside are dropped */
} CrFilterShape;

/* Windows for `count` positions, from `origin` on by `step`. */
bool cr_weights_add_windows (const CrFilterShape *shape, double origin,
    double step, int count, CrTables *tables, CrScaleAxis *axis);

/* Returns the offset of one CrKernel for each stretch, or -1. */
int32_t cr_weights_add_kernels (
    CrFilter filter, const double *stretches, int count, CrTables *tables);
