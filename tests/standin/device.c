/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Devices, contexts, and the counters and faults that tests use. */
#include "driver.h"

#include <stdio.h>

/* GStreamer asks for these under their older names. */
#undef cuCtxCreate
#undef cuDeviceGetUuid
CUresult cuCtxCreate_v2 (CUcontext *context, unsigned flags, CUdevice device);
CUresult cuDeviceGetUuid (CUuuid *uuid, CUdevice device);

#define N_DEVICES 2

struct CUctx_st
{
  Object object;
  CUdevice device;
};

GRecMutex driver_lock;

static StandinCounts counts;
static long passes_left[STANDIN_N_CALLS], failures_left[STANDIN_N_CALLS];
static _Thread_local CUcontext context_stack[256];
static _Thread_local int context_depth;

StandinCounts
standin_counts (void)
{
  LOCKED;
  return counts;
}

void
standin_fail (StandinCall call, long passes, long failures)
{
  LOCKED;
  passes_left[call] = passes;
  failures_left[call] = failures;
}

gboolean
admit (StandinCall call)
{
  LOCKED;
  counts.calls[call]++;
  return passes_left[call]-- > 0 || failures_left[call]-- <= 0;
}

void
count_objects (long objects, long bytes)
{
  LOCKED;
  counts.live_objects += objects;
  counts.live_bytes += bytes;
}

CUcontext
current_context (void)
{
  return context_depth ? context_stack[context_depth - 1] : NULL;
}

CUdevice
current_device (void)
{
  return current_context ()->device;
}

void *
new_object (size_t size)
{
  Object *object = g_malloc0 (size);

  object->context = current_context ();
  count_objects (1, 0);
  return object;
}

void
free_object (void *object)
{
  drain ();
  count_objects (-1, 0);
  g_free (object);
}

CUresult
cuInit (unsigned flags)
{
  return admit (STANDIN_INIT) ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult
cuDriverGetVersion (int *version)
{
  *version = admit (STANDIN_DRIVER_VERSION) ? CUDA_VERSION : 11040;
  return CUDA_SUCCESS;
}

CUresult
cuGetErrorName (CUresult error, const char **name)
{
  *name = error == CUDA_ERROR_OUT_OF_MEMORY ? "CUDA_ERROR_OUT_OF_MEMORY"
                                            : "STANDIN_ERROR";
  return CUDA_SUCCESS;
}

CUresult
cuGetErrorString (CUresult error, const char **text)
{
  *text = error == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory"
                                            : "the stand-in refused";
  return CUDA_SUCCESS;
}

CUresult
cuDeviceGetCount (int *count)
{
  *count = admit (STANDIN_DEVICE_COUNT) ? N_DEVICES : 0;
  return CUDA_SUCCESS;
}

CUresult
cuDeviceGet (CUdevice *device, int ordinal)
{
  *device = ordinal;
  return ordinal < N_DEVICES ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult
cuDeviceGetName (char *name, int length, CUdevice device)
{
  g_strlcpy (name, "stand-in", length);
  return CUDA_SUCCESS;
}

CUresult
cuDeviceGetUuid (CUuuid *uuid, CUdevice device)
{
  *uuid = (CUuuid){ { (char) (device + 1) } };
  return CUDA_SUCCESS;
}

CUresult
cuDeviceCanAccessPeer (int *can, CUdevice device, CUdevice peer)
{
  *can = 0;
  return CUDA_SUCCESS;
}

CUresult
cuDeviceGetAttribute (int *value, CUdevice_attribute attribute, CUdevice device)
{
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT:
      *value = 512;
      break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      *value = 9;
      break;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
      *value = 2;
      break;
    default:
      *value = 0;
  }
  return CUDA_SUCCESS;
}

CUresult
cuCtxGetDevice (CUdevice *device)
{
  if (!current_context ())
    return CUDA_ERROR_INVALID_CONTEXT;
  *device = current_device ();
  return CUDA_SUCCESS;
}

CUresult
cuCtxPushCurrent (CUcontext context)
{
  g_assert (context_depth < (int) G_N_ELEMENTS (context_stack));
  context_stack[context_depth++] = context;
  return CUDA_SUCCESS;
}

CUresult
cuCtxPopCurrent (CUcontext *context)
{
  if (context)
    *context = current_context ();
  if (!context_depth)
    return CUDA_ERROR_INVALID_CONTEXT;
  context_depth--;
  return CUDA_SUCCESS;
}

CUresult
cuCtxCreate_v2 (CUcontext *context, unsigned flags, CUdevice device)
{
  if (!admit (STANDIN_CONTEXT_CREATE))
    return CUDA_ERROR_OUT_OF_MEMORY;
  *context = new_object (sizeof **context);
  (*context)->device = device;
  return cuCtxPushCurrent (*context);
}

/* Each is made and destroyed by its first and its last user. */
static struct
{
  CUcontext context;
  int users;
} primary[N_DEVICES];

CUresult
cuDevicePrimaryCtxRetain (CUcontext *context, CUdevice device)
{
  LOCKED;
  if (primary[device].users++ == 0) {
    primary[device].context = new_object (sizeof **context);
    primary[device].context->device = device;
  }
  *context = primary[device].context;
  return CUDA_SUCCESS;
}

CUresult
cuDevicePrimaryCtxRelease (CUdevice device)
{
  LOCKED;
  if (--primary[device].users == 0)
    free_object (primary[device].context);
  return CUDA_SUCCESS;
}

CUresult
cuCtxDestroy (CUcontext context)
{
  free_object (context);
  return CUDA_SUCCESS;
}
