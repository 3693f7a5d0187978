/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "vector.h"

void
CR_FOR_ISA (cr_resample) (const CrJob *job, int band, int n_bands)
{
  cr_resample_scalar (job, band, n_bands);
}
