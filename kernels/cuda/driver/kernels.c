/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "cuda/driver/kernels.h"

#include <stdlib.h>

typedef struct CrLoadedKernel
{
  const char *name; /* CrLaunch.kernel, compared by address */
  CUfunction function;
  /* What it was compiled for. A kernel that the driver built from an older
   * architecture's PTX does not wait for its predecessor. */
  int architecture;
  struct CrLoadedKernel *next;
} Kernel;

/* Like cr_cuda_check, and tells what the driver, the GPU and the kernels are.
 */
static bool
check_load (CUresult result, CrFailure *failure)
{
  int driver, major, minor;
  CUdevice device;
  CrFailure cause;

  if (cr_cuda_check (result, "load the CUDA kernels", &cause))
    return true;
  if (result == CUDA_ERROR_OUT_OF_MEMORY ||
      cr_driver.cuDriverGetVersion (&driver) != CUDA_SUCCESS ||
      cr_driver.cuCtxGetDevice (&device) != CUDA_SUCCESS ||
      cr_driver.cuDeviceGetAttribute (&major,
          CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
          device) != CUDA_SUCCESS ||
      cr_driver.cuDeviceGetAttribute (&minor,
          CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device) != CUDA_SUCCESS)
    return cr_fail (failure, cause.status, "%s", cause.text);
  return cr_fail (failure, CR_ERROR_NO_GPU,
      "%s. The driver is for CUDA %d.%d and the GPU is sm_%d%d, but cudarotate "
      "was built with " EMBEDDED_CODE,
      cause.text, driver / 1000, driver % 1000 / 10, major, minor);
}

static const Kernel *
find_kernel (CrKernels *kernels, const CrLaunch *launch, CrFailure *failure)
{
  CUmodule *module = &kernels->modules[launch->module];
  Kernel kernel = { launch->kernel, .next = kernels->loaded }, *kept;

  for (kept = kernels->loaded; kept; kept = kept->next) {
    if (kept->name == launch->kernel)
      return kept;
  }

  if (!*module &&
      !check_load (cr_driver.cuLaunchKernelEx
              ? cr_driver.cuModuleLoadData (
                    module, cr_module_image (launch->module))
              : CUDA_ERROR_NOT_SUPPORTED,
          failure)) {
    *module = NULL;
    return NULL;
  }
  /* The driver may put off loading until a kernel is asked for. */
  if (!check_load (cr_driver.cuModuleGetFunction (
                       &kernel.function, *module, launch->kernel),
          failure) ||
      !cr_cuda_check (cr_driver.cuFuncGetAttribute (&kernel.architecture,
                          CU_FUNC_ATTRIBUTE_PTX_VERSION, kernel.function),
          "query a CUDA kernel", failure))
    return NULL;

  kept = malloc (sizeof *kept);
  if (!kept) {
    cr_fail_for_memory (failure);
    return NULL;
  }
  *kept = kernel;
  return kernels->loaded = kept;
}

bool
cr_kernels_launch (
    CrKernels *kernels, CrLaunch *launch, CUstream stream, CrFailure *failure)
{
  CUlaunchAttribute start_early = {
    .id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
    .value.programmaticStreamSerializationAllowed = true,
  };
  CUlaunchConfig config = {
    .gridDimX = launch->grid_x,
    .gridDimY = launch->grid_y,
    .gridDimZ = 1,
    .blockDimX = launch->threads,
    .blockDimY = 1,
    .blockDimZ = 1,
    .sharedMemBytes = launch->shared_bytes,
    .hStream = stream,
    .attrs = &start_early,
  };
  void *args = &launch->args;
  const Kernel *kernel;

  if (launch->grid_y == 0)
    return true;
  kernel = find_kernel (kernels, launch, failure);
  if (!kernel)
    return false;
  if (launch->may_start_early &&
      kernel->architecture >= CR_EARLY_START_ARCHITECTURE)
    config.numAttrs = 1;
  return cr_cuda_check (
      cr_driver.cuLaunchKernelEx (&config, kernel->function, &args, NULL),
      "launch a CUDA kernel", failure);
}

bool
cr_kernels_unload (CrKernels *kernels, CrFailure *failure)
{
  bool done = true;

  for (int i = 0; i < CR_N_MODULES; i++) {
    if (kernels->modules[i])
      done &= cr_cuda_check (cr_driver.cuModuleUnload (kernels->modules[i]),
          "unload the CUDA kernels", failure);
  }
  for (Kernel *kernel = kernels->loaded, *next; kernel; kernel = next) {
    next = kernel->next;
    free (kernel);
  }
  *kernels = (CrKernels){ 0 };
  return done;
}
