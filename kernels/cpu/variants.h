/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the files of the CPU back end share. */
#pragma once

#include "cpu/cpu.h"

#include "reference/place.h"
#include "reference/read.h"

#define CR_DECLARE_VARIANT(isa) \
  void cr_transpose_##isa (const CrTurnPlane *plane); \
  void cr_mirror_##isa (const CrTurnPlane *plane); \
  void cr_resample_##isa (const CrJob *job, int band, int n_bands)

CR_DECLARE_VARIANT (scalar);
CR_DECLARE_VARIANT (baseline);
CR_DECLARE_VARIANT (avx2);
void cr_resample_sse4 (const CrJob *job, int band, int n_bands);
void cr_resample_avx512 (const CrJob *job, int band, int n_bands);

/* Mirrors or copies row `y` from output byte `start`, a sample's first, on. */
void cr_mirror_row_scalar (const CrTurnPlane *plane, int y, int start);

/* cr_point_mix, for any layout and filter. */
void cr_mix_point_scalar (const CrPass *pass, const CrSource *source,
    CrBorder border, int64_t x, int64_t y, int *fine);

void cr_cpu_pattern (const CrJob *job, int band, int n_bands);

/* Of the patch that holds a sample of a grid, or two zeros without a mesh. */
CR_INLINE const uint8_t *
cr_stretch_at (
    const CrMesh *mesh, const uint8_t *tables, const CrGrid *grid, int x, int y)
{
  static const uint8_t unstretched[2];

  return mesh->shift ? cr_patch_of (mesh, tables, grid, x, y)->stretch
                     : unstretched;
}
