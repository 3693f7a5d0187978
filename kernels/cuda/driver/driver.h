/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The NVIDIA driver, which is loaded at run time: its functions, its errors,
 * events, and planes in its terms. */
#pragma once

#include <cuda.h>

#include "core/failure.h"
#include "core/image.h"

#define CR_DRIVER_FUNCTIONS(F) \
  F (cuCtxGetDevice) \
  F (cuCtxPopCurrent) \
  F (cuCtxPushCurrent) \
  F (cuCtxSynchronize) \
  F (cuDeviceGetAttribute) \
  F (cuDeviceGetCount) \
  F (cuDevicePrimaryCtxRelease) \
  F (cuDevicePrimaryCtxRetain) \
  F (cuDriverGetVersion) \
  F (cuEventCreate) \
  F (cuEventDestroy) \
  F (cuEventRecord) \
  F (cuEventSynchronize) \
  F (cuFuncGetAttribute) \
  F (cuGetErrorName) \
  F (cuGetErrorString) \
  F (cuInit) \
  F (cuMemAlloc) \
  F (cuMemAllocHost) \
  F (cuMemFree) \
  F (cuMemFreeHost) \
  F (cuMemcpy2DAsync) \
  F (cuModuleGetFunction) \
  F (cuModuleLoadData) \
  F (cuModuleUnload) \
  F (cuPointerGetAttributes) \
  F (cuStreamGetCtx) \
  F (cuStreamIsCapturing) \
  F (cuStreamSynchronize) \
  F (cuStreamWaitEvent)

#define CR_DRIVER_MEMBER(name) __typeof__ (name) *(name);

typedef struct
{
  CR_DRIVER_FUNCTIONS (CR_DRIVER_MEMBER)
  CR_DRIVER_MEMBER (cuLaunchKernelEx) /* NULL before CUDA 11.8 */
} CrDriver;

/* Ready once cr_driver_find_obstacle has found none. */
extern CrDriver cr_driver;

/* What keeps this process from using a GPU, or NULL. Probes once. */
const char *cr_driver_find_obstacle (void);

/* Whether `result` is a success. `doing` completes "Could not ...". */
bool cr_cuda_check (CUresult result, const char *doing, CrFailure *failure);

/* The rest need a current context. An event starts as NULL, and is made when it
 * is first recorded. */
bool cr_event_record (CUevent *event, CUstream stream, CrFailure *failure);
bool cr_event_wait (CUevent event, CrFailure *failure);
bool cr_event_clear (CUevent *event, CrFailure *failure);

/* Work queued on `later` from now on runs after the work that is now queued on
 * `earlier`. The host does not wait. */
bool cr_streams_order (
    CUstream earlier, CUstream later, CUevent *event, CrFailure *failure);

/* A copy of all of `from`. The driver takes no negative stride. */
static inline CUDA_MEMCPY2D
cr_plane_copy (const CrPlane *to, CUmemorytype to_type, const CrPlane *from,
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
