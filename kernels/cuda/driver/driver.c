/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "cuda/driver/driver.h"

#include <dlfcn.h>
#include <pthread.h>

CrDriver cr_driver;

/* cuda.h renames some functions to their current version. */
#define QUOTE(name) #name
#define FIND(name) (cr_driver.name = dlsym (library, QUOTE (name)))
#define REQUIRE(name) found &= FIND (name) != NULL;

static bool
find_functions (void)
{
  void *library = dlopen ("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
  bool found = true;

  if (!library)
    return false;
  CR_DRIVER_FUNCTIONS (REQUIRE)
  FIND (cuLaunchKernelEx);
  return found;
}

static CrFailure obstacle;

static void
probe (void)
{
  int devices = 0;

  if (!find_functions ())
    cr_fail (&obstacle, CR_ERROR_NO_GPU,
        "the NVIDIA driver (libcuda.so.1) is not installed");
  else if (cr_cuda_check (
               cr_driver.cuInit (0), "start the NVIDIA driver", &obstacle) &&
      cr_cuda_check (cr_driver.cuDeviceGetCount (&devices),
          "count the CUDA devices", &obstacle) &&
      devices == 0)
    cr_fail (
        &obstacle, CR_ERROR_NO_GPU, "the NVIDIA driver finds no CUDA device");
}

const char *
cr_driver_find_obstacle (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once (&once, probe);
  return obstacle.status == CR_OK ? NULL : obstacle.text;
}

bool
cr_cuda_check (CUresult result, const char *doing, CrFailure *failure)
{
  const char *name, *text;

  if (result == CUDA_SUCCESS)
    return true;
  if (cr_driver.cuGetErrorName (result, &name) != CUDA_SUCCESS ||
      cr_driver.cuGetErrorString (result, &text) != CUDA_SUCCESS)
    name = text = "unknown";
  return cr_fail (failure,
      result == CUDA_ERROR_OUT_OF_MEMORY ? CR_ERROR_MEMORY : CR_ERROR_CUDA,
      "Could not %s: %s (%s)", doing, text, name);
}

bool
cr_event_record (CUevent *event, CUstream stream, CrFailure *failure)
{
  if (!*event &&
      !cr_cuda_check (cr_driver.cuEventCreate (event, CU_EVENT_DISABLE_TIMING),
          "create a CUDA event", failure)) {
    *event = NULL;
    return false;
  }
  return cr_cuda_check (
      cr_driver.cuEventRecord (*event, stream), "record a CUDA event", failure);
}

bool
cr_event_wait (CUevent event, CrFailure *failure)
{
  return !event ||
      cr_cuda_check (cr_driver.cuEventSynchronize (event),
          "wait for a CUDA event", failure);
}

bool
cr_event_clear (CUevent *event, CrFailure *failure)
{
  CUevent old = *event;

  *event = NULL;
  return !old ||
      cr_cuda_check (
          cr_driver.cuEventDestroy (old), "destroy a CUDA event", failure);
}

bool
cr_streams_order (
    CUstream earlier, CUstream later, CUevent *event, CrFailure *failure)
{
  return cr_event_record (event, earlier, failure) &&
      cr_cuda_check (cr_driver.cuStreamWaitEvent (later, *event, 0),
          "order two CUDA streams", failure);
}
