/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrdriver.h"

#include <gmodule.h>

#include "gstcrdebug.h"
#include "gstcrgpu.h"

GstCrDriver gst_cr_driver;

/* cuda.h renames some functions to their current version. */
#define FIND(name) \
  g_module_symbol (module, G_STRINGIFY (name), (gpointer *) &gst_cr_driver.name)
#define REQUIRE(name) found &= FIND (name);

static gboolean
find_functions (void)
{
  GModule *module =
      g_module_open ("libcuda.so.1", G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  gboolean found = TRUE;

  if (!module)
    return FALSE;
  GST_CR_DRIVER_FUNCTIONS (REQUIRE)
  FIND (cuLaunchKernelEx);
  return found;
}

/* The order matters: libgstcuda aborts after a failed load, and 1.22 hangs in
 * its second gst_cuda_context_new if cuInit fails there. */
static gchar *
find_obstacle (void)
{
  g_autoptr (GError) error = NULL;
  static gchar obstacle[256];
  gint devices = 0;

  if (!gst_cuda_load_library () || !find_functions ())
    return "the NVIDIA driver (libcuda.so.1) is not installed";
  if (!gst_cr_cuda_check (CuInit (0), "start the NVIDIA driver", &error) ||
      !gst_cr_cuda_check (
          CuDeviceGetCount (&devices), "count the CUDA devices", &error)) {
    g_strlcpy (obstacle, error->message, sizeof obstacle);
    return obstacle;
  }
  if (devices == 0)
    return "the NVIDIA driver finds no CUDA device";
  gst_cuda_memory_init_once ();
  return NULL;
}

static gpointer
probe (gpointer unused)
{
  gchar *obstacle = find_obstacle ();

  if (obstacle)
    GST_INFO ("no usable GPU: %s", obstacle);
  return obstacle;
}

const gchar *
gst_cr_gpu_find_obstacle (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, probe, NULL);
}

gboolean
gst_cr_context_push (GstCudaContext *context, GError **error)
{
  return gst_cr_cuda_check (
      CuCtxPushCurrent (gst_cuda_context_get_handle (context)),
      "enter the CUDA context", error);
}

gboolean
gst_cr_event_record (CUevent *event, CUstream stream, GError **error)
{
  if (!*event &&
      !gst_cr_cuda_check (
          gst_cr_driver.cuEventCreate (event, CU_EVENT_DISABLE_TIMING),
          "create a CUDA event", error)) {
    *event = NULL;
    return FALSE;
  }
  return gst_cr_cuda_check (gst_cr_driver.cuEventRecord (*event, stream),
      "record a CUDA event", error);
}

gboolean
gst_cr_event_wait (CUevent event, GError **error)
{
  return !event ||
      gst_cr_cuda_check (gst_cr_driver.cuEventSynchronize (event),
          "wait for a CUDA event", error);
}

void
gst_cr_event_clear (CUevent *event)
{
  if (*event)
    gst_cuda_result (gst_cr_driver.cuEventDestroy (g_steal_pointer (event)));
}

gboolean
gst_cr_streams_order (
    CUstream earlier, CUstream later, CUevent *event, GError **error)
{
  return gst_cr_event_record (event, earlier, error) &&
      gst_cr_cuda_check (gst_cr_driver.cuStreamWaitEvent (later, *event, 0),
          "order two CUDA streams", error);
}
