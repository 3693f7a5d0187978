/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tasks that nobody chose. The same seed gives the same tasks, as long as the
 * formats are the same. */
#pragma once

#include "bench.h"

typedef struct
{
  GRand *random;
  const gchar *const *formats;
  gboolean large; /* frames from 2.7K up; else from 480p to 1440p */
} Draw;

/* What cudaconvertscale can do: right angles, and bilinear scaling without
 * antialiasing. */
Task draw_stock_task (const Draw *draw);

/* A scale, angle, zoom or lens, into another format or a tensor. */
Task draw_resampling_task (const Draw *draw);
