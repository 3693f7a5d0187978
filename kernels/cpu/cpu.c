/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Chooses an instruction set for the processor, and a path for a job. */
#include "cpu/variants.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
    "samples are read as little-endian words");

void
cr_turn_planes (
    void (*turn) (const CrTurnPlane *), const CrJob *job, int band, int n_bands)
{
  CrJob part;

  cr_turn_band (job, band, n_bands, &part);
  for (int i = 0; i < part.src.n_planes; i++) {
    if (part.src.plane[i].rows > 0) {
      CrTurnPlane plane = cr_turn_plane (&part, i);

      turn (&plane);
    }
  }
}

static void
run_scalar (const CrCpuPath *path, const CrJob *job, int band, int n_bands)
{
  if (job->kind == CR_JOB_PATTERN)
    cr_cpu_pattern (job, band, n_bands);
  else if (job->kind == CR_JOB_DEINTERLACE)
    cr_deinterlace_planes (cr_deinterlace_row_scalar, job, band, n_bands);
  else if (job->kind == CR_JOB_ARRAY)
    cr_array_scalar (job, band, n_bands);
  else if (job->kind == CR_JOB_RESAMPLE)
    cr_resample_scalar (job, band, n_bands);
  else
    cr_turn_planes (job->turn.orientation & CR_TRANSPOSE ? cr_transpose_scalar
                                                         : cr_mirror_scalar,
        job, band, n_bands);
}

static const CrCpuPath scalar_path = { .name = "scalar", .run = run_scalar };
static const CrCpu scalar = { "scalar", &scalar_path, NULL,
  &cr_tracker_scalar },
                   baseline = { "baseline", cr_paths_baseline, &scalar,
                     &cr_tracker_baseline };

const CrCpu *
cr_cpu_scalar (void)
{
  return &scalar;
}

const CrCpu *
cr_cpu_best (void)
{
#ifdef __x86_64__
  static const CrCpu sse4 = { "sse4", cr_paths_sse4, &baseline,
    &cr_tracker_baseline },
                     avx2 = { "avx2", cr_paths_avx2, &sse4, &cr_tracker_avx2 },
                     avx512 = { "avx512", cr_paths_avx512, &avx2,
                       &cr_tracker_avx2 };

  /* Whatever has these has the rest of what their builds use. */
  if (__builtin_cpu_supports ("avx512vbmi") &&
      __builtin_cpu_supports ("avx512vnni"))
    return &avx512;
  if (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("fma"))
    return &avx2;
  if (__builtin_cpu_supports ("sse4.1"))
    return &sse4;
#endif
  return &baseline;
}

CrCpuChoice
cr_cpu_choose (const CrCpu *cpu, const CrJob *job, const char *skipped)
{
  for (; cpu != &scalar; cpu = cpu->narrower) {
    for (const CrCpuPath *path = cpu->paths; path->name; path++) {
      if (path->accepts (job) &&
          !(skipped && strcmp (path->name, skipped) == 0))
        return (CrCpuChoice){ path->name, cpu, path };
    }
  }
  return (CrCpuChoice){ scalar_path.name, &scalar, &scalar_path };
}

void
cr_cpu_run (const CrCpuChoice *choice, const CrJob *job, int band, int n_bands)
{
  choice->path->run (choice->path, job, band, n_bands);
}
