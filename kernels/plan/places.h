/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of where samples lie, which passes and boxes share. */
#pragma once

#include <math.h>

#include "plan/plan.h"

/* Rounding noise in a map, in pixels. */
#define CR_MAP_NOISE 1e-6

/* Only absurd pixel shapes reach these; they keep positions within 31 bits. */
#define CR_MAX_STEP 32768.0
#define CR_MAX_ORIGIN 536870912.0

static inline bool
cr_map_is_empty (const CrMap *map)
{
  return map->window.width <= 0 || map->window.height <= 0;
}

static inline bool
cr_map_is_parallel (const CrMap *map)
{
  const double *m = map->affine.m;

  return !map->bent && ((m[1] == 0 && m[3] == 0) || (m[0] == 0 && m[4] == 0));
}

static inline bool
cr_leaves_window (double low, double high, int size)
{
  return low < -CR_MAP_NOISE || high > size + CR_MAP_NOISE;
}

/* With CR_POSITION_BITS after the point. */
static inline int64_t
cr_round_position (double value, double limit)
{
  double fixed = CR_CLAMP (value, -limit, limit) * (1 << CR_POSITION_BITS);

  /* A batch calls this hundreds of times a frame, and llround is slow. */
  return (int64_t) (fixed + copysign (0.5, fixed));
}

/* The same in 32.32. */
static inline int64_t
cr_to_fixed (double value, double limit)
{
  return cr_round_position (value, limit) * (CR_ONE >> CR_POSITION_BITS);
}

/* The samples that serve so many pixels. */
static inline int
cr_subsampled (int pixels, int sub)
{
  return (pixels + (1 << sub) - 1) >> sub;
}

static inline int32_t
cr_fixed_stretch (double stretch)
{
  return (int32_t) (stretch * CR_FIXED_ONE + 0.5);
}

/* Where a layer's first sample lies along one axis, in half pixels. */
static inline int
cr_first_site (int sub, bool cosited)
{
  return sub && !cosited ? 2 : 1;
}

/* The first of the samples that serve `length` pixels from `start` on. */
static inline int
cr_first_sample (int start, int length, int size, int sub, int *phase)
{
  int first = CR_MIN ((*phase * sub + start) >> sub,
      cr_subsampled (size, sub) - cr_subsampled (length, sub));

  *phase = *phase * sub + start - (first << sub);
  return first;
}

/* Packed 4:2:2 starts with a whole pair, so it may have a luma to skip. */
static inline int
cr_luma_lead (const CrScene *scene)
{
  return cr_format_is_packed_422 (scene->from.format) ? scene->phase_x : 0;
}
