/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrkernels.h"

#include "config.h"
#include "gstcrdebug.h"
#include "gstcrdriver.h"

typedef struct
{
  CUfunction function;
  /* What it was compiled for. A kernel that the driver built from an older
   * architecture's PTX does not wait for its predecessor. */
  gint architecture;
} Kernel;

/* Like gst_cr_cuda_check, and tells what the driver, the GPU and the kernels
 * are. */
static gboolean
check_load (CUresult result, GError **error)
{
  g_autoptr (GError) cause = NULL;
  gint driver, major, minor;
  CUdevice device;

  if (gst_cr_cuda_check (result, "load the CUDA kernels", &cause))
    return TRUE;
  if (result == CUDA_ERROR_OUT_OF_MEMORY ||
      !gst_cuda_result (CuDriverGetVersion (&driver)) ||
      !gst_cuda_result (gst_cr_driver.cuCtxGetDevice (&device)) ||
      !gst_cuda_result (CuDeviceGetAttribute (
          &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device)) ||
      !gst_cuda_result (CuDeviceGetAttribute (
          &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device))) {
    g_propagate_error (error, g_steal_pointer (&cause));
    return FALSE;
  }
  g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_INIT,
      "%s. The driver is for CUDA %d.%d and the GPU is sm_%d%d, but the plugin "
      "was built with " EMBEDDED_CODE,
      cause->message, driver / 1000, driver % 1000 / 10, major, minor);
  return FALSE;
}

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
      !check_load (gst_cr_driver.cuLaunchKernelEx
              ? CuModuleLoadData (module, cr_module_image (launch->module))
              : CUDA_ERROR_NOT_SUPPORTED,
          error)) {
    *module = NULL;
    return NULL;
  }
  /* The driver may put off loading until a kernel is asked for. */
  if (!check_load (
          CuModuleGetFunction (&kernel.function, *module, launch->kernel),
          error) ||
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
