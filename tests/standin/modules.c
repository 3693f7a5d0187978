/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Modules, and the checks on launching their kernels. */
#define _GNU_SOURCE
#include "driver.h"

#include <dlfcn.h>

typedef struct
{
  Object object;
  const StandinKernel *kernel;
} Function;

typedef struct
{
  Object object;
  GPtrArray *functions;
} Module;

/* The image is ignored: this library holds the host build of the same source.
 */
CUresult
cuModuleLoadData (CUmodule *module, const void *image)
{
  if (!is_current (NULL) || !admit (STANDIN_MODULE_LOAD))
    return CUDA_ERROR_NO_BINARY_FOR_GPU;
  count_objects (1, 0);
  *module = g_memdup2 (&(Module){ { current_context () },
                           g_ptr_array_new_with_free_func (g_free) },
      sizeof (Module));
  return CUDA_SUCCESS;
}

CUresult
cuModuleUnload (CUmodule module)
{
  if (!is_current (module))
    return CUDA_ERROR_INVALID_CONTEXT;
  g_ptr_array_unref (((Module *) module)->functions);
  free_object (module);
  return CUDA_SUCCESS;
}

CUresult
cuModuleGetFunction (CUfunction *function, CUmodule module, const char *name)
{
  g_autofree char *symbol = g_strconcat ("standin_", name, NULL);
  Function found = { { current_context () }, dlsym (RTLD_DEFAULT, symbol) };

  if (!is_current (module) || !found.kernel)
    return CUDA_ERROR_NOT_FOUND;
  *function = g_memdup2 (&found, sizeof found);
  g_ptr_array_add (((Module *) module)->functions, *function);
  return CUDA_SUCCESS;
}

/* The second device stands for one whose kernels come from older PTX. */
CUresult
cuFuncGetAttribute (
    int *value, CUfunction_attribute attribute, CUfunction function)
{
  if (!is_current (function) || attribute != CU_FUNC_ATTRIBUTE_PTX_VERSION)
    return CUDA_ERROR_INVALID_VALUE;
  *value = current_device () == 0 ? 90 : 75;
  return CUDA_SUCCESS;
}

CUresult
cuLaunchKernelEx (const CUlaunchConfig *config, CUfunction function,
    void **args, void **extra)
{
  const StandinKernel *kernel = ((Function *) function)->kernel;

  if (!is_current (function) || config->gridDimX == 0 ||
      config->gridDimY - 1 >= 65535 || config->blockDimX - 1 >= 1024 ||
      config->gridDimZ * config->blockDimY * config->blockDimZ != 1 ||
      config->sharedMemBytes > 48 * 1024 || kernel->args_size > 4096)
    return CUDA_ERROR_INVALID_VALUE;
  if (config->numAttrs > 0 &&
      config->attrs->id ==
          CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION)
    admit (STANDIN_EARLY_START);
  return enqueue_launch (kernel, config, args[0]);
}
