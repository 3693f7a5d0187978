/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames in system memory, for peers that are libraries. */
#pragma once

#include "trial.h"

typedef struct
{
  guint8 *data[GST_VIDEO_MAX_PLANES];
  const gint *stride;
} Planes;

typedef struct
{
  Trial *trial;
  gint length, last;
  guint8 *inputs, *outputs;
} HostRing;

HostRing host_ring_new (Task task);
void host_ring_clear (HostRing *ring);
Planes host_ring_input (HostRing *ring, gint frame);
/* For the frame of the last input. */
Planes host_ring_output (const HostRing *ring);
