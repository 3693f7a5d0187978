/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the rows of paths.c run, beside the mixers. */
#pragma once

#include "cpu/simd/vector.h"

#define cr_walk_tiles CR_FOR_ISA (cr_walk_tiles)
#define cr_transpose CR_FOR_ISA (cr_transpose)
#define cr_can_deinterlace CR_FOR_ISA (cr_can_deinterlace)
#define cr_deinterlace CR_FOR_ISA (cr_deinterlace)
#define cr_mirror CR_FOR_ISA (cr_mirror)
#define cr_is_packed_422_turn CR_FOR_ISA (cr_is_packed_422_turn)
#define cr_turn_packed_422 CR_FOR_ISA (cr_turn_packed_422)
#define cr_walk_array CR_FOR_ISA (cr_walk_array)

/* walk.c: reads, mixes and writes a band of any resampling job. */
void cr_walk_tiles (
    const CrCpuPath *path, const CrJob *job, int band, int n_bands);

/* deinterlace.c */
bool cr_can_deinterlace (const CrJob *job);
void cr_deinterlace (
    const CrCpuPath *path, const CrJob *job, int band, int n_bands);

/* array/ */
void cr_walk_array (
    const CrCpuPath *path, const CrJob *job, int band, int n_bands);

/* turn/ */
void cr_transpose (const CrTurnPlane *plane);
void cr_mirror (const CrTurnPlane *plane);
bool cr_is_packed_422_turn (const CrJob *job);
void cr_turn_packed_422 (
    const CrCpuPath *path, const CrJob *job, int band, int n_bands);
