/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A window sends its keys upstream, as navigation events. */
#pragma once

#include <gst/video/video.h>

typedef void (*KeyHandler) (GstElement *element, const gchar *key);

static inline GstPadProbeReturn
pass_on_key (GstPad *pad, GstPadProbeInfo *info, gpointer handler)
{
  GstEvent *event = GST_PAD_PROBE_INFO_EVENT (info);
  const gchar *key;

  if (gst_navigation_event_get_type (event) == GST_NAVIGATION_EVENT_KEY_PRESS &&
      gst_navigation_event_parse_key_event (event, &key))
    ((KeyHandler) handler) (GST_PAD_PARENT (pad), key);
  return GST_PAD_PROBE_OK;
}

/* Calls `handler` for each key that reaches `element` from downstream. */
static inline void
watch_keys (GstElement *element, KeyHandler handler)
{
  gst_pad_add_probe (element->srcpads->data, GST_PAD_PROBE_TYPE_EVENT_UPSTREAM,
      pass_on_key, (gpointer) handler, NULL);
}
