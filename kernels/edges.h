/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where a warped picture meets the background. Coverage is measured in output
 * samples, so an edge is one sample soft at every scale and with every filter.
 */
#pragma once

#include "mesh.h"
#include "sample.h"

/* How far a CrLinear strays, over a rectangle, from its top left value. */
typedef struct
{
  int64_t low, high;
} CrRange;

CR_INLINE CrRange
cr_linear_range (const CrLinear *linear, int width, int height)
{
  int64_t across = linear->per_x * (width - 1),
          down = linear->per_y * (height - 1);
  CrRange range = { CR_MIN (across, 0) + CR_MIN (down, 0),
    CR_MAX (across, 0) + CR_MAX (down, 0) };

  return range;
}

/* A value of CrEdgePair.offset, in the units of its reach. */
CR_INLINE int
cr_edge_distance (int64_t offset)
{
  return (int) (offset >> CR_FRACTION_SHIFT);
}

/* From 0 to CR_WHOLE, given the sample's two offsets. Nearest keeps edges hard.
 */
CR_INLINE int
cr_coverage (
    const CrEdgePair *edges, CrFilter filter, int64_t first, int64_t second)
{
  int a = cr_edge_distance (first), b = cr_edge_distance (second), coverage;

  a = edges[0].reach - (a < 0 ? -a : a);
  b = edges[1].reach - (b < 0 ? -b : b);
  coverage =
      (CR_CLAMP (a, 0, CR_WHOLE) * CR_CLAMP (b, 0, CR_WHOLE) + CR_WHOLE / 2) >>
      8;
  if (filter == CR_FILTER_NEAREST)
    return coverage >= CR_WHOLE / 2 ? CR_WHOLE : 0;
  return coverage;
}

CR_INLINE CrSample
cr_over_background (CrLayout layout, const CrLayer *layer, CrSample sample,
    CrSample background, int coverage)
{
  const CrSample taps[4] = { background, sample, background, sample };

  if (coverage == 0 || coverage == CR_WHOLE)
    return coverage ? sample : background;
  return cr_filter (layout, CR_FILTER_BILINEAR, layer, taps, coverage, 0);
}
