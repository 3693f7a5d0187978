/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The CPU back end. Its variants all give the same bytes. */
#pragma once

#include "../turn.h"

/* The most samples that CrCpu.resample makes in one call. */
#define CR_SPAN 64

/* `length` output samples of one row. */
typedef struct
{
  int x, y, length;
} CrSpan;

/* A sample's low and high words lie apart, so that each is a plain vector. */
typedef struct
{
  _Alignas(32) uint32_t low[CR_SPAN];
  uint32_t high[CR_SPAN]; /* set for 8-byte samples only */
} CrSamples;

typedef struct
{
  const char *name;
  void (*transpose) (const CrTurnPlane *plane);
  void (*mirror) (const CrTurnPlane *plane);
  /* Makes samples `first` to `end` of the span, and may spoil the others. It
   * applies the border, but not the background. */
  void (*resample) (const CrJob *job, int layer, CrSpan span, int first,
      int end, CrSamples *out);
} CrCpu;

/* What this processor can run, fastest first. The last is plain scalar C, and
 * NULL follows it. */
const CrCpu *const *cr_cpu_variants (void);

const CrCpu *cr_cpu_scalar (void);

/* Bands write disjoint bytes, so they can run at once. */
void cr_cpu_run (const CrCpu *cpu, const CrJob *job, int band, int n_bands);
