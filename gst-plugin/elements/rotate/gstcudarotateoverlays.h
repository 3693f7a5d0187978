/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Overlays that stay level, for overlays=upright. All of this is the streaming
 * thread's. */
#pragma once

#include "gstcrengine.h"

/* The latest composition and what became of it, since a subtitle lasts for many
 * frames and its rectangles cache their scaled pixels. Starts as zeros. */
typedef struct
{
  GstVideoOverlayComposition *given, *placed;
} GstCrOverlays;

/* Asks upstream for the overlays of frames like `from`, which become like `to`.
 */
void gst_cr_overlays_propose (
    GstQuery *query, const GstVideoInfo *from, const GstVideoInfo *to);

/* Attaches a composition for frames like `from` to `out`, which is like `to`.
 */
void gst_cr_overlays_place (GstCrOverlays *self,
    GstVideoOverlayComposition *given, const GstVideoInfo *from,
    const GstVideoInfo *to, GstBuffer *out);

/* Call it when either's caps change. */
void gst_cr_overlays_clear (GstCrOverlays *self);

/* Draws a writable buffer's overlays into its picture, and removes them. */
gboolean gst_cr_overlays_blend (
    GstBuffer *buffer, const GstVideoInfo *info, GError **error);
