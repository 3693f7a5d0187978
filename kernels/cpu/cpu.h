/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The CPU back end. Its variants all give the same bytes. */
#pragma once

#include "core/turn.h"

typedef struct
{
  const char *name;
  void (*transpose) (const CrTurnPlane *plane);
  void (*mirror) (const CrTurnPlane *plane);
  void (*resample) (const CrJob *job, int band, int n_bands);
} CrCpu;

/* What this processor can run, fastest first. The last is plain scalar C, and
 * NULL follows it. */
const CrCpu *const *cr_cpu_variants (void);

const CrCpu *cr_cpu_scalar (void);

/* Bands write disjoint bytes, so they can run at once. */
void cr_cpu_run (const CrCpu *cpu, const CrJob *job, int band, int n_bands);
