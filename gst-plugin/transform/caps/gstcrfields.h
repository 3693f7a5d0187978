/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a map does to the two fields of interlaced video. */
#pragma once

#include <gst/video/video.h>

#include "geometry/map.h"

typedef enum
{
  GST_CR_FIELDS_KEPT,
  GST_CR_FIELDS_SWAPPED,
  GST_CR_FIELDS_LOST,
} GstCrFields;

/* Progressive video counts as kept. */
GstCrFields gst_cr_fields_find (
    const GstVideoInfo *in, const CrMap *map, CrSize out);

/* The same for the map that a view would give. */
GstCrFields gst_cr_fields_foresee (
    const GstVideoInfo *in, const CrView *view, CrSize out);

/* Corrects the flags that `out` has from its input. */
void gst_cr_fields_update_flags (
    GstCrFields fields, const GstVideoInfo *in, GstBuffer *out);
