/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A map in the coordinates that metas and applications use. Those count from
 * the corner of the whole buffer, where a map counts from a crop meta's. */
#pragma once

#include <gst/video/video.h>

#include "geometry/map.h"

typedef struct
{
  CrMap map;
  CrPoint origin;
  CrSize out; /* all zero until there is a map */
  /* Of a stereo frame, the above are the first eye's, and these lead to the
   * second. Otherwise they are zero. */
  CrPoint in_step, out_step;
} GstCrMapping;

/* These return FALSE for a point that has no image. */
gboolean gst_cr_mapping_to_input (const GstCrMapping *mapping, CrPoint *point);
gboolean gst_cr_mapping_to_output (const GstCrMapping *mapping, CrPoint *point);

/* The whole pixels that cover what shows of a box; FALSE if nothing does. */
gboolean gst_cr_mapping_move_box (
    const GstCrMapping *mapping, CrBounds box, CrRect *moved);

/* Whether one matrix serves the whole frame. */
gboolean gst_cr_mapping_is_affine (const GstCrMapping *mapping);

/* From the output to the input, for a mapping that is affine. */
CrAffine gst_cr_mapping_matrix (const GstCrMapping *mapping);
CrAffine gst_cr_map_matrix (const CrMap *map, CrPoint origin);

gboolean gst_cr_mapping_is_identity (const GstCrMapping *mapping);

/* Whether the output is anything but the whole frame, in its place. */
gboolean gst_cr_mapping_moves (
    const GstCrMapping *mapping, const GstVideoInfo *in);

CrBounds gst_cr_box_of_region (const GstVideoRegionOfInterestMeta *region);
