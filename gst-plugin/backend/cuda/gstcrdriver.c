/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrdriver.h"

#include "gstcrdebug.h"
#include "gstcrgpu.h"

/* The order matters: libgstcuda aborts after a failed load, and 1.22 hangs in
 * its second gst_cuda_context_new if cuInit fails there. */
static gpointer
probe (gpointer unused)
{
  const gchar *obstacle = cr_driver_find_obstacle ();

  if (!obstacle && !gst_cuda_load_library ())
    obstacle = "GStreamer cannot load the NVIDIA driver (libcuda.so.1)";
  if (obstacle)
    GST_INFO ("no usable GPU: %s", obstacle);
  else
    gst_cuda_memory_init_once ();
  return (gpointer) obstacle;
}

const gchar *
gst_cr_gpu_find_obstacle (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, probe, NULL);
}

gboolean
gst_cr_set_error (GError **error, const CrFailure *failure)
{
  if (failure->status == CR_ERROR_NO_GPU)
    g_set_error_literal (
        error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_INIT, failure->text);
  else
    g_set_error_literal (error, GST_RESOURCE_ERROR,
        failure->status == CR_ERROR_MEMORY ? GST_RESOURCE_ERROR_NO_SPACE_LEFT
                                           : GST_RESOURCE_ERROR_FAILED,
        failure->text);
  return FALSE;
}

void
gst_cr_log_failure (const CrFailure *failure)
{
  if (failure->status != CR_OK)
    GST_WARNING ("%s", failure->text);
}

gboolean
gst_cr_cuda_check (CUresult result, const gchar *doing, GError **error)
{
  CrFailure failure;

  /* An element that never chose the GPU can still meet CUDA memory. */
  if (result != CUDA_SUCCESS && gst_cr_gpu_find_obstacle ())
    cr_fail (&failure, CR_ERROR_CUDA, "Could not %s: %s", doing,
        gst_cr_gpu_find_obstacle ());
  else if (cr_cuda_check (result, doing, &failure))
    return TRUE;
  return gst_cr_set_error (error, &failure);
}

gboolean
gst_cr_context_push (GstCudaContext *context, GError **error)
{
  return gst_cr_cuda_check (
      CuCtxPushCurrent (gst_cuda_context_get_handle (context)),
      "enter the CUDA context", error);
}
