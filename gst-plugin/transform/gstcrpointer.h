/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The latest frame's map, for other threads to take points through: pointer
 * events on their way upstream, and the two action signals. */
#pragma once

#include "gstcrmapping.h"

typedef struct
{
  GstElement *element;

  /* Under the element's lock. */
  GstCrMapping mapping;
  gboolean caps_hold_whole_frame; /* not just a crop meta's rectangle */
} GstCrPointer;

/* `offset` is that of the GstCrPointer within an instance. */
void gst_cr_pointer_install_signals (GObjectClass *klass, gsize offset);

/* NULL is no map. */
void gst_cr_pointer_set_mapping (GstCrPointer *pointer,
    const GstCrMapping *mapping, gboolean caps_hold_whole_frame);

/* Takes a navigation event, and returns it for upstream, or NULL if it points
 * at what has no image there. */
GstEvent *gst_cr_pointer_map_event (GstCrPointer *pointer, GstEvent *event);
