/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels of one CUDA context, each loaded when it is first launched. Make
 * every call with that context pushed. */
#pragma once

#include "cuda/launch.h"
#include "gstcrcompat.h"

typedef struct
{
  CUmodule modules[CR_N_MODULES];
  GHashTable *by_name; /* keyed by the address in CrLaunch.kernel */
} GstCrKernels;

/* The error is a GST_LIBRARY_ERROR if this driver or GPU cannot run the code
 * that was embedded. The context and its memory then still work. */
gboolean gst_cr_kernels_launch (
    GstCrKernels *kernels, CrLaunch *launch, CUstream stream, GError **error);
void gst_cr_kernels_unload (GstCrKernels *kernels);
