/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrkernels.h"

#include "gstcrdebug.h"

static CUfunction
find_function (GstCrKernels *kernels, const CrLaunch *launch, GError **error)
{
  CUmodule *module = &kernels->modules[launch->module];
  CUfunction function;

  if (!kernels->functions)
    kernels->functions = g_hash_table_new (NULL, NULL);
  function = g_hash_table_lookup (kernels->functions, launch->kernel);
  if (function)
    return function;

  if (!*module &&
      !gst_cr_cuda_check (
          CuModuleLoadData (module, cr_module_image (launch->module)),
          "load the CUDA kernels; the driver may be too old for them, or the "
          "build may lack this GPU's architecture",
          error)) {
    *module = NULL;
    return NULL;
  }
  if (!gst_cr_cuda_check (
          CuModuleGetFunction (&function, *module, launch->kernel),
          "find a CUDA kernel", error))
    return NULL;
  g_hash_table_insert (kernels->functions, (gpointer) launch->kernel, function);
  return function;
}

gboolean
gst_cr_kernels_launch (
    GstCrKernels *kernels, CrLaunch *launch, CUstream stream, GError **error)
{
  void *args = &launch->args;
  CUfunction function;

  if (launch->grid_y == 0)
    return TRUE;
  function = find_function (kernels, launch, error);
  return function &&
      gst_cr_cuda_check (
          CuLaunchKernel (function, launch->grid_x, launch->grid_y, 1,
              launch->threads, 1, 1, launch->shared_bytes, stream, &args, NULL),
          "launch a CUDA kernel", error);
}

void
gst_cr_kernels_unload (GstCrKernels *kernels)
{
  for (gint i = 0; i < CR_N_MODULES; i++) {
    if (kernels->modules[i])
      gst_cuda_result (CuModuleUnload (g_steal_pointer (&kernels->modules[i])));
  }
  g_clear_pointer (&kernels->functions, g_hash_table_unref);
}
