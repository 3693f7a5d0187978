/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where a warped picture meets the background. Coverage is measured in output
 * pixels, so an edge is one pixel soft at every scale and with every filter. */
#pragma once

#include "sample.h"

typedef enum
{
  CR_REGION_INSIDE,
  CR_REGION_EDGE,
  CR_REGION_OUTSIDE,
} CrRegion;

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

/* Places a rectangle of output pixels at (x, y). `ranges` are those of the two
 * edge offsets over it. */
CR_INLINE CrRegion
cr_region (const CrWarp *warp, int x, int y, const CrRange *ranges)
{
  CrRegion region = CR_REGION_INSIDE;

  if (warp->border != CR_BORDER_COLOR)
    return region;

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    int64_t corner = cr_linear_at (&warp->edges[i].offset, x, y),
            reach = warp->edges[i].reach;
    int64_t low = corner + ranges[i].low, high = corner + ranges[i].high;

    if (low >= reach || high <= -reach)
      return CR_REGION_OUTSIDE;
    if (high > reach - CR_ONE || low < CR_ONE - reach)
      region = CR_REGION_EDGE;
  }
  return region;
}

/* How far inside a pair of edges a pixel lies; from CR_ONE on it is covered. */
CR_INLINE int64_t
cr_edge_depth (const CrEdgePair *edges, int x, int y)
{
  int64_t offset = cr_linear_at (&edges->offset, x, y);

  return edges->reach - (offset < 0 ? -offset : offset);
}

CR_INLINE int
cr_pixel_coverage (const CrWarp *warp, int x, int y)
{
  int product = 1;

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    int64_t depth = cr_edge_depth (&warp->edges[i], x, y);

    product *= depth < 0 ? 0 : depth >= CR_ONE ? CR_WHOLE : cr_fraction (depth);
  }
  return (product + CR_WHOLE / 2) / CR_WHOLE;
}

/* 0 to CR_WHOLE. A subsampled sample takes the mean of its pixels, so that
 * chroma fades exactly where luma does. Nearest keeps edges hard. */
CR_INLINE int
cr_coverage (
    const CrWarp *warp, CrFilter filter, int sub_x, int sub_y, int x, int y)
{
  int left = x << sub_x, top = y << sub_y;
  int depth = CR_MIN (cr_whole (cr_edge_depth (&warp->edges[0], left, top)),
      cr_whole (cr_edge_depth (&warp->edges[1], left, top)));
  int coverage = 0;

  /* A sample's other pixels are less than 2 away from its first. */
  if (depth >= 3 || depth < -2)
    return depth > 0 ? CR_WHOLE : 0;

  CR_NO_UNROLL
  for (int i = 0; i < 1 << (sub_x + sub_y); i++)
    coverage +=
        cr_pixel_coverage (warp, CR_MIN (left + (i & sub_x), warp->width - 1),
            CR_MIN (top + (i >> sub_x), warp->height - 1));
  coverage >>= sub_x + sub_y;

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
