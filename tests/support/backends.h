/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs a job below the elements, on random strides and addresses among
 * canaries, and holds the target's back ends to the bytes of scalar C. */
#pragma once

#include "plan/plan.h"
#include "target.h"

/* A frame's planes, scattered among canaries. */
typedef struct
{
  guint8 *data;
  gsize size;
  CrImage image;
} Arena;

/* Of `image`, only the sizes count. */
Arena arena_new (CrImage image);
void arena_clear (Arena *arena);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Arena, arena_clear)

void backends_open (void);
void backends_close (void);

/* Leaves the result in `out`. `in` is NULL for a job without a source. */
void backends_run (CrJob *job, const Arena *in, const Arena *out);
void backends_run_scene (
    const CrScene *scene, const Arena *in, const Arena *out);
