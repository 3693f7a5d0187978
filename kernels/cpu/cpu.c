/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "cpu/variants.h"

#include <stddef.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
    "samples are read as little-endian words");

#define VARIANT(isa) \
  { \
#isa, cr_transpose_##isa, cr_mirror_##isa, cr_resample_##isa \
  }

static const CrCpu scalar = VARIANT (scalar);

const CrCpu *
cr_cpu_scalar (void)
{
  return &scalar;
}

#ifdef __x86_64__
/* Tabled filters are not built for AVX-512. The samples of a vector share their
 * kernels, and 32 of chroma would span two patches of a mesh. */
static void
resample_avx512 (const CrJob *job, int band, int n_bands)
{
  bool tabled = job->resample.mixer == CR_MIXER_FOOTPRINT;

  for (int i = 0;
       job->resample.mixer == CR_MIXER_POINT && i < job->resample.n_items; i++)
    tabled |= cr_job_item (job, i)->pass[0].filter == CR_FILTER_BICUBIC;
  (tabled ? cr_resample_avx2 : cr_resample_avx512) (job, band, n_bands);
}
#endif

const CrCpu *const *
cr_cpu_variants (void)
{
  static const CrCpu baseline = VARIANT (baseline);
#ifdef __x86_64__
  static const CrCpu avx2 = VARIANT (avx2),
                     avx512 = { "avx512", cr_transpose_avx2, cr_mirror_avx2,
                       resample_avx512 },
                     sse4 = { "sse4", cr_transpose_baseline, cr_mirror_baseline,
                       cr_resample_sse4 };
  static const CrCpu *const variants[] = { &avx512, &avx2, &sse4, &baseline,
    &scalar, NULL };

  /* Whatever has these has the rest of what their builds use. */
  if (__builtin_cpu_supports ("avx512vbmi") &&
      __builtin_cpu_supports ("avx512vnni"))
    return variants;
  if (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("fma"))
    return variants + 1;
  return variants + (__builtin_cpu_supports ("sse4.1") ? 2 : 3);
#else
  static const CrCpu *const variants[] = { &baseline, &scalar, NULL };

  return variants;
#endif
}

static void
run_turn (const CrCpu *cpu, const CrJob *job, int index, int n_bands)
{
  CrJob band;

  cr_turn_band (job, index, n_bands, &band);
  for (int i = 0; i < band.src.n_planes; i++) {
    if (band.src.plane[i].rows > 0) {
      CrTurnPlane plane = cr_turn_plane (&band, i);

      (job->turn.orientation & CR_TRANSPOSE ? cpu->transpose : cpu->mirror) (
          &plane);
    }
  }
}

void
cr_cpu_run (const CrCpu *cpu, const CrJob *job, int band, int n_bands)
{
  switch (job->kind) {
    case CR_JOB_TURN:
      run_turn (cpu, job, band, n_bands);
      break;
    case CR_JOB_RESAMPLE:
      cpu->resample (job, band, n_bands);
      break;
    case CR_JOB_PATTERN:
      cr_cpu_pattern (job, band, n_bands);
      break;
  }
}
