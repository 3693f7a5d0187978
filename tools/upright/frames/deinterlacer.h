/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Makes each interlaced frame a progressive one, with libavfilter's bwdif. */
#pragma once

#include "job.h"

/* Starts as zeros. */
typedef struct
{
  struct AVFilterGraph *graph;
  struct AVFilterContext *entry, *exit;
  gint width, height, format;
} Deinterlacer;

/* Adds to `frames`, one frame late once one has been interlaced. NULL drains
 * it. */
gboolean deinterlacer_push (Deinterlacer *deinterlacer, const AVFrame *frame,
    GQueue *frames, GError **error);
void deinterlacer_clear (Deinterlacer *deinterlacer);
