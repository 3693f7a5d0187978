/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the files of the CPU back end share. */
#pragma once

#include "cpu/cpu.h"

#include "reference/deinterlace.h"
#include "reference/place.h"
#include "reference/read.h"

struct Pass;

/* Quicker ways for the point and footprint mixers. Each is tried on every
 * subtile, and leaves those that it does not fit to the general code. */
enum
{
  CR_TRY_LEVEL = 1, /* mix/level.c */
  CR_TRY_SHORT = 2, /* mix/short.c */
  CR_TRY_PERMUTE = 4, /* mix/permute.c */
  CR_TRY_STRAIGHT = 8, /* cr_mix_straight */
  CR_TRY_JOIN = 16, /* cr_join_pass */
};

/* A row of the table in paths.c. */
struct CrCpuPath
{
  const char *name;
  bool (*accepts) (const CrJob *job);
  void (*run) (const CrCpuPath *path, const CrJob *job, int band, int n_bands);
  /* For cr_walk_tiles. */
  void (*mix) (const struct Pass *pass);
  int tile_rows[2]; /* by whether the picture is transposed */
  unsigned tries;
};

/* Each ends with a row of zeros. */
extern const CrCpuPath cr_paths_baseline[], cr_paths_sse4[], cr_paths_avx2[],
    cr_paths_avx512[];

/* Turns one band of each plane. */
void cr_turn_planes (void (*turn) (const CrTurnPlane *), const CrJob *job,
    int band, int n_bands);

void cr_transpose_scalar (const CrTurnPlane *plane);
void cr_mirror_scalar (const CrTurnPlane *plane);
void cr_resample_scalar (const CrJob *job, int band, int n_bands);
void cr_array_scalar (const CrJob *job, int band, int n_bands);

/* Mirrors or copies row `y` from output byte `start`, a sample's first, on. */
void cr_mirror_row_scalar (const CrTurnPlane *plane, int y, int start);

/* cr_point_mix, for any layout and filter. */
void cr_mix_point_scalar (const CrPass *pass, const CrSource *source,
    CrBorder border, int64_t x, int64_t y, int *fine);

/* A row of the second field, with those from three above it to three below. */
typedef struct
{
  const CrFieldPlane *plane;
  const uint8_t *now[7], *old[7];
  uint8_t *out;
} CrFieldRow;

/* Deinterlaces one band of each plane. */
void cr_deinterlace_planes (
    void (*make) (const CrDeinterlace *, const CrFieldRow *), const CrJob *job,
    int band, int n_bands);
void cr_deinterlace_row_scalar (
    const CrDeinterlace *how, const CrFieldRow *row);

extern const CrCpuTracker cr_tracker_scalar, cr_tracker_baseline,
    cr_tracker_avx2;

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
