/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The library's work on GPUs. A build without CUDA has gpu-none.c. */
#pragma once

#include "core/failure.h"
#include "core/job.h"

/* A list, with what is kept in each CUDA context. It starts as NULL. */
typedef struct CrGpu CrGpu;

bool cr_gpu_run (
    CrGpu **gpus, const CrJob *job, void *stream, CrFailure *failure);
void cr_gpu_free (CrGpu *gpus);
