/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "api/gpu.h"

bool
cr_gpu_run (CrGpu **gpus, const CrJob *job, void *stream, CrFailure *failure)
{
  return cr_fail (failure, CR_ERROR_NO_GPU,
      "No usable GPU: cudarotate was built without the CUDA Toolkit");
}

void
cr_gpu_free (CrGpu *gpus)
{
}
