/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <nppi_geometry_transforms.h>

#include "gpu.h"

static inline NppStreamContext
npp_stream_context (void)
{
  return (NppStreamContext){ .hStream = gpu_stream,
    .nMultiProcessorCount =
        gpu_attribute (CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
    .nMaxThreadsPerMultiProcessor =
        gpu_attribute (CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
    .nMaxThreadsPerBlock =
        gpu_attribute (CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
    .nSharedMemPerBlock =
        gpu_attribute (CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
    .nCudaDevAttrComputeCapabilityMajor =
        gpu_attribute (CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
    .nCudaDevAttrComputeCapabilityMinor =
        gpu_attribute (CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) };
}
