/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Calling the driver: the functions that libgstcuda does not wrap in every
 * version, events, and planes in its terms. */
#pragma once

#include "gstcrcompat.h"
#include "core/job.h"

#define GST_CR_DRIVER_FUNCTIONS(F) \
  F (cuCtxGetDevice) \
  F (cuEventCreate) \
  F (cuEventDestroy) \
  F (cuEventRecord) \
  F (cuEventSynchronize) \
  F (cuFuncGetAttribute) \
  F (cuStreamWaitEvent)

#define GST_CR_DRIVER_MEMBER(name) __typeof__ (name) *(name);

typedef struct
{
  GST_CR_DRIVER_FUNCTIONS (GST_CR_DRIVER_MEMBER)
  GST_CR_DRIVER_MEMBER (cuLaunchKernelEx) /* NULL before CUDA 11.8 */
} GstCrDriver;

/* Ready once gst_cr_gpu_find_obstacle has found none. */
extern GstCrDriver gst_cr_driver;

/* Pop it with gst_cuda_context_pop. */
gboolean gst_cr_context_push (GstCudaContext *context, GError **error);

/* The rest need a pushed context. An event starts as NULL, and is made when it
 * is first recorded. */
gboolean gst_cr_event_record (CUevent *event, CUstream stream, GError **error);
gboolean gst_cr_event_wait (CUevent event, GError **error);
void gst_cr_event_clear (CUevent *event);

/* Work queued on `later` from now on runs after the work that is now queued on
 * `earlier`. The host does not wait. */
gboolean gst_cr_streams_order (
    CUstream earlier, CUstream later, CUevent *event, GError **error);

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
