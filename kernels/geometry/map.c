/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "map.h"

#include <math.h>

CrMap
cr_map_new (const CrView *view, CrSize in, CrSize out)
{
  CrMap map = { .affine = cr_view_map (view, in, out),
    .window = { 0, 0, in.width, in.height } };
  const double *m = map.affine.m;

  map.shrinks = cr_view_scales (view) &&
      fmax (hypot (m[0], m[1]), hypot (m[3], m[4])) > 1 + CR_NOISE;
  return map;
}

bool
cr_map_to_input (const CrMap *map, CrPoint *point)
{
  *point = cr_affine_apply (&map->affine, point->x, point->y);
  return true;
}

bool
cr_map_to_output (const CrMap *map, CrPoint *point)
{
  CrAffine inverse = cr_affine_invert (&map->affine);

  *point = cr_affine_apply (&inverse, point->x, point->y);
  return true;
}
