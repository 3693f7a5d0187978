/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Follows a stream's image-orientation tags, by the rules of videoflip 1.28. */
#pragma once

#include <gst/video/video.h>

typedef struct
{
  gchar *stream_id;
  GstEvent *oriented[2]; /* by GstTagScope: the last list, if it has the tag */
  gboolean consumed; /* downstream was told rotate-0 */
} GstCrTags;

void gst_cr_tags_reset (GstCrTags *tags);

/* Takes note of any event from upstream, and returns the one to send on.
 * `consume`: we turn the picture as the tag asks. */
GstEvent *gst_cr_tags_filter_event (
    GstCrTags *tags, GstEvent *event, gboolean consume);

/* Tells downstream again if `consume` has changed since it was told. */
void gst_cr_tags_update_downstream (
    GstCrTags *tags, GstPad *srcpad, gboolean consume);

GstVideoOrientationMethod gst_cr_tags_direction (const GstCrTags *tags);
