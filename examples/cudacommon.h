/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the examples that touch device memory need. */
#pragma once

#define GST_USE_UNSTABLE_API
#include <gst/app/app.h>
#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudautils.h>

#include "common.h"

#define REQUIRE(condition, complaint) \
  G_STMT_START \
  { \
    if (!(condition)) { \
      g_printerr ("%s\n", complaint); \
      exit (EXIT_FAILURE); \
    } \
  } \
  G_STMT_END

#define CUDA(call) REQUIRE ((call) == CUDA_SUCCESS, #call " failed")

static inline void
start_cuda (void)
{
  REQUIRE (gst_cuda_load_library () && CuInit (0) == CUDA_SUCCESS,
      "This example needs an NVIDIA GPU and its driver");
  gst_cuda_memory_init_once ();
}

/* Copies a few bytes between host and device, where an app would run its own
 * kernels. The NULL stream waits for what the elements still have queued. */
static inline void
copy_bytes (GstCudaContext *context, gpointer device, gpointer host, gsize size,
    gboolean to_device)
{
  CUDA_MEMCPY2D copy = {
    .srcMemoryType = to_device ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
    .srcHost = host,
    .srcDevice = (CUdeviceptr) device,
    .srcPitch = size,
    .dstMemoryType = to_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
    .dstHost = host,
    .dstDevice = (CUdeviceptr) device,
    .dstPitch = size,
    .WidthInBytes = size,
    .Height = 1,
  };

  REQUIRE (gst_cuda_context_push (context), "Could not enter the CUDA context");
  CUDA (CuMemcpy2D (&copy));
  gst_cuda_context_pop (NULL);
}
