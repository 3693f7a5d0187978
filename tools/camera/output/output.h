/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A way for frames to reach apps: a PipeWire node or a v4l2loopback device. */
#pragma once

#include "input/mode.h"
#include "system/pipewire.h"

typedef struct Output Output;

/* Told the caps that apps want when they start to watch, and NULL when the last
 * one stops. */
typedef void (*DemandFunc) (GstCaps *caps, gpointer data);

struct Output
{
  /* The frame has the caps that were last demanded. */
  void (*send) (Output *output, GstSample *frame);
  void (*free) (Output *output);
};

typedef enum
{
  NODE_CAMERA,
  NODE_UNLISTED, /* a stream that apps do not offer as a camera */
} NodeKind;

Output *node_new (PipeWire *pipewire, NodeKind kind, const gchar *name,
    const Mode *mode, DemandFunc demand, gpointer data, GError **error);

/* Tells the window, through PipeWire, whether any app watches the camera. */
void node_announce (Output *node, gboolean is_watched);

Output *loopback_new (const gchar *path, const Mode *mode, DemandFunc demand,
    gpointer data, GError **error);
