/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels of one CUDA context, each loaded when it is first launched. Make
 * every call with that context current. */
#pragma once

#include "cuda/driver/driver.h"
#include "cuda/launch.h"

/* Starts as zeros. */
typedef struct
{
  CUmodule modules[CR_N_MODULES];
  struct CrLoadedKernel *loaded; /* a list */
} CrKernels;

/* The failure is CR_ERROR_NO_GPU if this driver or GPU cannot run the code that
 * was embedded. The context and its memory then still work. */
bool cr_kernels_launch (
    CrKernels *kernels, CrLaunch *launch, CUstream stream, CrFailure *failure);
bool cr_kernels_unload (CrKernels *kernels, CrFailure *failure);
