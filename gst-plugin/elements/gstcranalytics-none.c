/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* For a build without GStreamer's analytics library. */
#include "gstcranalytics.h"

void
gst_cr_analytics_list_regions (GstBuffer *buffer, GArray *regions)
{
}

gboolean
gst_cr_analytics_move (const GstCrMetaMove *move, GstMeta *meta)
{
  return g_str_equal (
      g_type_name (meta->info->api), "GstAnalyticsRelationMetaAPI");
}
