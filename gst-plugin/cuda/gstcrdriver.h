/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The driver's functions that libgstcuda does not wrap in every version. */
#pragma once

#include "gstcrcompat.h"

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
