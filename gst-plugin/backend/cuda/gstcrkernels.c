/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrkernels.h"

#include "gstcrdebug.h"
#include "gstcrdriver.h"

typedef struct
{
  CUfunction function;
  /* What it was compiled for. A kernel that the driver built from an older
   * architecture's PTX does not wait for its predecessor. */
  gint architecture;
} Kernel;

static const Kernel *
find_kernel (GstCrKernels *kernels, const CrLaunch *launch, GError **error)
{
  CUmodule *module = &kernels->modules[launch->module];
  Kernel *kept, kernel;

  if (!kernels->by_name)
    kernels->by_name = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  kept = g_hash_table_lookup (kernels->by_name, launch->kernel);
  if (kept)
    return kept;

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
          CuModuleGetFunction (&kernel.function, *module, launch->kernel),
          "find a CUDA kernel", error) ||
      !gst_cr_cuda_check (
          gst_cr_driver.cuFuncGetAttribute (&kernel.architecture,
              CU_FUNC_ATTRIBUTE_PTX_VERSION, kernel.function),
          "query a CUDA kernel", error))
    return NULL;
  kept = g_memdup2 (&kernel, sizeof kernel);
  g_hash_table_insert (kernels->by_name, (gpointer) launch->kernel, kept);
  return kept;
}

gboolean
gst_cr_kernels_launch (
    GstCrKernels *kernels, CrLaunch *launch, CUstream stream, GError **error)
{
  CUlaunchAttribute start_early = {
    .id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
    .value.programmaticStreamSerializationAllowed = TRUE,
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
    return TRUE;
  kernel = find_kernel (kernels, launch, error);
  if (!kernel)
    return FALSE;
  if (launch->may_start_early &&
      kernel->architecture >= CR_EARLY_START_ARCHITECTURE)
    config.numAttrs = 1;
  return gst_cr_cuda_check (
      gst_cr_driver.cuLaunchKernelEx (&config, kernel->function, &args, NULL),
      "launch a CUDA kernel", error);
}

void
gst_cr_kernels_unload (GstCrKernels *kernels)
{
  for (gint i = 0; i < CR_N_MODULES; i++) {
    if (kernels->modules[i])
      gst_cuda_result (CuModuleUnload (g_steal_pointer (&kernels->modules[i])));
  }
  g_clear_pointer (&kernels->by_name, g_hash_table_unref);
}
