/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Calling the driver: the functions that libgstcuda does not wrap in every
 * version, and planes in its terms. */
#pragma once

#include "gstcrcompat.h"
#include "job.h"

#define GST_CR_DRIVER_FUNCTIONS(F) \
  F (cuEventCreate) \
  F (cuEventDestroy) \
  F (cuEventRecord) \
  F (cuFuncGetAttribute) \
  F (cuLaunchKernelEx) \
  F (cuStreamWaitEvent)

#define GST_CR_DRIVER_MEMBER(name) __typeof__ (name) *(name);

typedef struct
{
  GST_CR_DRIVER_FUNCTIONS (GST_CR_DRIVER_MEMBER)
} GstCrDriver;

/* Ready once gst_cr_gpu_find_obstacle has found none. */
extern GstCrDriver gst_cr_driver;

/* After gst_cuda_load_library. FALSE if the driver lacks a function. */
gboolean gst_cr_driver_load (void);

/* A copy of all of `from`. The driver takes no negative stride. */
static inline CUDA_MEMCPY2D
gst_cr_plane_copy (const CrPlane *to, CUmemorytype to_type, const CrPlane *from,
    CUmemorytype from_type)
{
  return (CUDA_MEMCPY2D){
    .srcMemoryType = from_type,
    .srcHost = from->data,
    .srcDevice = (CUdeviceptr) from->data,
    .srcPitch = from->stride,
    .dstMemoryType = to_type,
    .dstHost = to->data,
    .dstDevice = (CUdeviceptr) to->data,
    .dstPitch = to->stride,
    .WidthInBytes = from->row_bytes,
    .Height = from->rows,
  };
}
