/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Analytics metas, which GStreamer has from 1.24 on. */
#pragma once

#include "gstcrmetamove.h"

typedef struct
{
  CrBounds box;
  gint id;
} GstCrRegion;

/* Appends a GstCrRegion for each of the buffer's detections. */
void gst_cr_analytics_list_regions (GstBuffer *buffer, GArray *regions);

/* Puts on the output what can follow the picture. Returns FALSE for any other
 * kind of meta. */
gboolean gst_cr_analytics_move (const GstCrMetaMove *move, GstMeta *meta);
