/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the files of the CPU back end share. */
#pragma once

#include "cpu.h"

#define CR_DECLARE_VARIANT(isa) \
  void cr_transpose_##isa (const CrTurnPlane *plane); \
  void cr_mirror_##isa (const CrTurnPlane *plane); \
  void cr_resample_##isa (const CrJob *job, int layer, CrSpan span, int first, \
      int end, CrSamples *out)

CR_DECLARE_VARIANT (scalar);
CR_DECLARE_VARIANT (baseline);
CR_DECLARE_VARIANT (avx2);

/* Calls `function (layout, ...)` with a constant layout. */
#define CR_WITH_LAYOUT(layout, function, ...) \
  switch (layout) { \
    case CR_LAYOUT_BYTES_1: \
      function (CR_LAYOUT_BYTES_1, __VA_ARGS__); \
      break; \
    case CR_LAYOUT_BYTES_2: \
      function (CR_LAYOUT_BYTES_2, __VA_ARGS__); \
      break; \
    case CR_LAYOUT_BYTES_3: \
      function (CR_LAYOUT_BYTES_3, __VA_ARGS__); \
      break; \
    case CR_LAYOUT_BYTES_4: \
      function (CR_LAYOUT_BYTES_4, __VA_ARGS__); \
      break; \
    case CR_LAYOUT_BYTE_AND_ALPHA: \
      function (CR_LAYOUT_BYTE_AND_ALPHA, __VA_ARGS__); \
      break; \
    case CR_LAYOUT_1_IN_2: \
      function (CR_LAYOUT_1_IN_2, __VA_ARGS__); \
      break; \
    case CR_LAYOUT_2_IN_4: \
      function (CR_LAYOUT_2_IN_4, __VA_ARGS__); \
      break; \
    case CR_LAYOUT_4_IN_4: \
      function (CR_LAYOUT_4_IN_4, __VA_ARGS__); \
      break; \
    case CR_LAYOUT_4_IN_8: \
      function (CR_LAYOUT_4_IN_8, __VA_ARGS__); \
      break; \
  }

/* Mirrors or copies row `y` from output byte `start`, a sample's first, on. */
void cr_mirror_row_scalar (const CrTurnPlane *plane, int y, int start);

void cr_cpu_warp (const CrCpu *cpu, const CrJob *job, int band, int n_bands);
void cr_cpu_tensor (const CrCpu *cpu, const CrJob *job, int band, int n_bands);
void cr_cpu_pattern (const CrJob *job, int band, int n_bands);

CR_INLINE CrSample
cr_samples_get (CrLayout layout, const CrSamples *samples, int i)
{
  return samples->low[i] |
      (layout == CR_LAYOUT_4_IN_8 ? (CrSample) samples->high[i] << 32 : 0);
}

CR_INLINE void
cr_samples_set (CrLayout layout, CrSamples *samples, int i, CrSample sample)
{
  samples->low[i] = (uint32_t) sample;
  if (layout == CR_LAYOUT_4_IN_8)
    samples->high[i] = (uint32_t) (sample >> 32);
}
