/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames in device memory, for peers that are libraries. */
#pragma once

#include "gpu.h"
#include "trial.h"

/* A ring of frames, pitched as libgstcuda's pools pitch them. */
typedef struct
{
  Trial *trial;
  CrImage in, out; /* the first frame; a tensor is one row */
  gsize in_bytes, out_bytes;
  gint length;
} Surfaces;

/* `widening` is how many times larger a peer's tensor may be than ours. */
Surfaces surfaces_new (Task task, gint widening);
void surfaces_clear (Surfaces *surfaces);
CrPlane surfaces_plane (
    const Surfaces *surfaces, gboolean output, gint plane, gint frame);

/* Of the first frame's output. */
void surfaces_check (const Surfaces *surfaces, const gchar *name);

/* Moves as many bytes as the task. */
Contender device_copy_contender (Task task);

/* npp.c: a shrink, with no turn; a lens; or corners. */
Contender npp_contender_for (Task task);

/* cvcuda.c */
Contender cvcuda_boxes_contender (Task task);
