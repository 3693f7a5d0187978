/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Streams, and the copies, events and launches that wait in them. */
#define _GNU_SOURCE
#include "driver.h"

#include <dlfcn.h>
#include <string.h>

/* As a real driver's, the queue is not endless. */
#define MAX_QUEUED 64

#undef cuStreamDestroy
CUresult cuStreamDestroy (CUstream stream);

typedef struct
{
  CUstream stream;
  CUDA_MEMCPY2D copy;
  const StandinKernel *kernel;
  CUlaunchConfig config;
  void *args;
  CUevent records, awaits;
} Work;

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

static GQueue queue = G_QUEUE_INIT;

static void
run_work (Work *work)
{
  const CUDA_MEMCPY2D *copy = &work->copy;
  const char *from = copy->srcMemoryType == CU_MEMORYTYPE_HOST
      ? copy->srcHost
      : (char *) copy->srcDevice;
  char *to = copy->dstMemoryType == CU_MEMORYTYPE_HOST
      ? copy->dstHost
      : (char *) copy->dstDevice;

  if (work->kernel)
    work->kernel->run (work->args, work->config.gridDimX, work->config.gridDimY,
        work->config.blockDimX, work->config.sharedMemBytes);
  for (size_t y = 0; y < copy->Height; y++)
    memcpy (to + (copy->dstY + y) * copy->dstPitch + copy->dstXInBytes,
        from + (copy->srcY + y) * copy->srcPitch + copy->srcXInBytes,
        copy->WidthInBytes);
  g_free (work->args);
  g_free (work);
}

/* Work on the NULL stream waits for all before it, and all after it wait for
 * it. Of another stream, only what an awaited event stands behind is run. */
void
drain (CUstream stream)
{
  GQueue due = G_QUEUE_INIT;
  gboolean everything = !stream, reached = FALSE;
  CUevent awaited = NULL;
  CUstream other = stream;
  LOCKED;

  for (GList *link = queue.tail, *before; link; link = before) {
    const Work *work = link->data;

    before = link->prev;
    reached |= work->stream == stream;
    everything |= reached && !work->stream;
    if (awaited && work->records == awaited)
      other = work->stream;
    if (everything || work->stream == stream || work->stream == other) {
      awaited = work->awaits ? work->awaits : awaited;
      g_queue_unlink (&queue, link);
      g_queue_push_head_link (&due, link);
    }
  }
  if (due.length == 0)
    return;

  expose_device_memory (TRUE);
  g_queue_clear_full (&due, (GDestroyNotify) run_work);
  expose_device_memory (FALSE);
}

static gboolean
is_current (const void *object)
{
  return current_context () &&
      (!object || ((const Object *) object)->context == current_context ());
}

static CUresult
enqueue (Work work, StandinCall call)
{
  LOCKED;

  if (!is_current (work.stream) || !admit (call)) {
    g_free (work.args);
    return CUDA_ERROR_LAUNCH_FAILED;
  }
  if (queue.length == MAX_QUEUED)
    drain (NULL);
  g_queue_push_tail (&queue, g_memdup2 (&work, sizeof work));
  return CUDA_SUCCESS;
}

CUresult
cuStreamCreate (CUstream *stream, unsigned flags)
{
  if (!is_current (NULL) || !admit (STANDIN_STREAM_CREATE))
    return CUDA_ERROR_OUT_OF_MEMORY;
  *stream = new_object ();
  return CUDA_SUCCESS;
}

CUresult
cuStreamDestroy_v2 (CUstream stream)
{
  free_object (stream);
  return CUDA_SUCCESS;
}

CUresult
cuStreamDestroy (CUstream stream)
{
  return cuStreamDestroy_v2 (stream);
}

CUresult
cuStreamSynchronize (CUstream stream)
{
  if (!stream && !is_current (NULL))
    return CUDA_ERROR_INVALID_CONTEXT;
  drain (stream);
  return admit (STANDIN_WAIT) ? CUDA_SUCCESS : CUDA_ERROR_LAUNCH_FAILED;
}

CUresult
cuCtxSynchronize (void)
{
  return cuStreamSynchronize (NULL);
}

CUresult
cuEventCreate (CUevent *event, unsigned flags)
{
  if (!is_current (NULL) || !admit (STANDIN_EVENT))
    return CUDA_ERROR_OUT_OF_MEMORY;
  *event = new_object ();
  return CUDA_SUCCESS;
}

CUresult
cuEventDestroy (CUevent event)
{
  free_object (event);
  return CUDA_SUCCESS;
}

CUresult
cuEventRecord (CUevent event, CUstream stream)
{
  return enqueue ((Work){ .stream = stream, .records = event }, STANDIN_EVENT);
}

CUresult
cuStreamWaitEvent (CUstream stream, CUevent event, unsigned flags)
{
  return enqueue ((Work){ .stream = stream, .awaits = event }, STANDIN_EVENT);
}

CUresult
cuMemcpy2DAsync (const CUDA_MEMCPY2D *copy, CUstream stream)
{
  if (copy->WidthInBytes > copy->srcPitch ||
      copy->WidthInBytes > copy->dstPitch)
    return CUDA_ERROR_INVALID_VALUE;
  return enqueue ((Work){ .stream = stream, .copy = *copy },
      copy->srcMemoryType == CU_MEMORYTYPE_HOST       ? STANDIN_UPLOAD
          : copy->dstMemoryType == CU_MEMORYTYPE_HOST ? STANDIN_DOWNLOAD
                                                      : STANDIN_DEVICE_COPY);
}

CUresult
cuMemcpy2D (const CUDA_MEMCPY2D *copy)
{
  CUresult result = cuMemcpy2DAsync (copy, NULL);

  drain (NULL);
  return result;
}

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
  return enqueue ((Work){ .stream = config->hStream,
                      .kernel = kernel,
                      .config = *config,
                      .args = g_memdup2 (args[0], kernel->args_size) },
      STANDIN_LAUNCH);
}
