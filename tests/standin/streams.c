/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Streams, and the copies, events and launches that wait in them. */
#include "driver.h"

#include <string.h>

/* As a real driver's, the queue is not endless. */
#define MAX_QUEUED 64

#undef cuStreamDestroy
CUresult cuStreamDestroy (CUstream stream);

struct CUstream_st
{
  Object object;
  gboolean ignores_null_stream;
};

struct CUevent_st
{
  Object object;
  guint64 record; /* the latest one's number, or 0 */
};

/* One side of a copy. */
typedef struct
{
  char *start;
  size_t pitch;
  gboolean on_device;
} Rows;

typedef struct
{
  guint64 number, awaits;
  CUcontext context;
  CUstream stream;

  Rows from, to;
  size_t row_bytes, n_rows;

  const StandinKernel *kernel;
  CUlaunchConfig config;
  void *args;

  CUhostFn function;
  void *data;
  GThread *thread;
  gint returned;
} Work;

static GQueue queue = G_QUEUE_INIT;
static guint64 last_number;

static void
run_work (Work *work)
{
  if (work->kernel)
    work->kernel->run (work->args, work->config.gridDimX, work->config.gridDimY,
        work->config.blockDimX, work->config.sharedMemBytes);
  for (size_t y = 0; y < work->n_rows; y++)
    memcpy (work->to.start + y * work->to.pitch,
        work->from.start + y * work->from.pitch, work->row_bytes);
  if (work->thread)
    g_thread_join (work->thread);
  g_free (work->args);
  g_free (work);
}

static gpointer
call_function (gpointer data)
{
  Work *work = data;

  work->function (work->data);
  g_atomic_int_set (&work->returned, TRUE);
  return NULL;
}

/* A host function gets a thread, since it may block while the driver is used.
 */
static gboolean
is_ready (Work *work)
{
  if (work->function && !work->thread)
    work->thread = g_thread_new ("host function", call_function, work);
  return !work->function || g_atomic_int_get (&work->returned);
}

/* The NULL stream takes turns with its context's blocking streams. */
static gboolean
must_follow (const Work *later, const Work *earlier)
{
  CUstream named = later->stream ? later->stream : earlier->stream;

  if (later->awaits == earlier->number)
    return TRUE;
  return later->context == earlier->context &&
      (later->stream == earlier->stream ||
          ((!later->stream || !earlier->stream) &&
              !named->ignores_null_stream));
}

/* Runs the work with that number and only what it must follow; with
 * `everything`, all before it. FALSE if a host function is in the way. */
static gboolean
try_to_finish (guint64 number, gboolean everything)
{
  g_autoptr (GSList) due = NULL;
  GSList *next;
  LOCKED;

  for (GList *link = queue.tail; link; link = link->prev) {
    Work *work = link->data;
    gboolean is_due =
        everything ? work->number <= number : work->number == number;

    for (GSList *later = due; later && !is_due; later = later->next)
      is_due = must_follow (later->data, work);
    if (is_due)
      due = g_slist_prepend (due, work);
  }
  if (!due)
    return TRUE;

  expose_device_memory (TRUE);
  for (next = due; next && is_ready (next->data); next = next->next) {
    g_queue_remove (&queue, next->data);
    run_work (next->data);
  }
  expose_device_memory (FALSE);
  return !next;
}

static void
finish (guint64 number, gboolean everything)
{
  while (!try_to_finish (number, everything))
    g_usleep (1000);
}

void
drain (void)
{
  LOCKED;
  finish (last_number, TRUE);
}

gboolean
is_current (const void *object)
{
  return current_context () &&
      (!object || ((const Object *) object)->context == current_context ());
}

static guint64
append (Work work)
{
  LOCKED;

  if (queue.length >= MAX_QUEUED)
    drain ();
  work.number = ++last_number;
  work.context = current_context ();
  g_queue_push_tail (&queue, g_memdup2 (&work, sizeof work));
  return work.number;
}

static CUresult
enqueue (Work work, StandinCall call)
{
  if (!is_current (work.stream) || !admit (call)) {
    g_free (work.args);
    return CUDA_ERROR_LAUNCH_FAILED;
  }
  append (work);
  return CUDA_SUCCESS;
}

CUresult
cuStreamCreate (CUstream *stream, unsigned flags)
{
  if (!is_current (NULL) || !admit (STANDIN_STREAM_CREATE))
    return CUDA_ERROR_OUT_OF_MEMORY;
  *stream = new_object (sizeof **stream);
  (*stream)->ignores_null_stream = flags & CU_STREAM_NON_BLOCKING;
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
cuStreamGetCtx (CUstream stream, CUcontext *context)
{
  *context = stream->object.context;
  return CUDA_SUCCESS;
}

CUresult
cuStreamIsCapturing (CUstream stream, CUstreamCaptureStatus *status)
{
  *status = CU_STREAM_CAPTURE_STATUS_NONE;
  return is_current (stream) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

static guint64
find_latest (CUstream stream)
{
  LOCKED;

  for (GList *link = queue.tail; link; link = link->prev) {
    const Work *work = link->data;

    if (work->stream == stream)
      return work->number;
  }
  return 0;
}

CUresult
cuStreamSynchronize (CUstream stream)
{
  if (!stream && !is_current (NULL))
    return CUDA_ERROR_INVALID_CONTEXT;
  finish (stream ? find_latest (stream) : append ((Work){ 0 }), FALSE);
  return admit (STANDIN_WAIT) ? CUDA_SUCCESS : CUDA_ERROR_LAUNCH_FAILED;
}

CUresult
cuCtxSynchronize (void)
{
  drain ();
  return cuStreamSynchronize (NULL);
}

CUresult
cuEventCreate (CUevent *event, unsigned flags)
{
  if (!is_current (NULL) || !admit (STANDIN_EVENT))
    return CUDA_ERROR_OUT_OF_MEMORY;
  *event = new_object (sizeof **event);
  return CUDA_SUCCESS;
}

/* Queued work knows a record by its number, so it need not run first. */
CUresult
cuEventDestroy (CUevent event)
{
  count_objects (-1, 0);
  g_free (event);
  return CUDA_SUCCESS;
}

CUresult
cuEventRecord (CUevent event, CUstream stream)
{
  if (!is_current (event) || !is_current (stream) || !admit (STANDIN_EVENT))
    return CUDA_ERROR_LAUNCH_FAILED;
  event->record = append ((Work){ .stream = stream });
  return CUDA_SUCCESS;
}

CUresult
cuStreamWaitEvent (CUstream stream, CUevent event, unsigned flags)
{
  return enqueue (
      (Work){ .stream = stream, .awaits = event->record }, STANDIN_EVENT);
}

CUresult
cuEventSynchronize (CUevent event)
{
  finish (event->record, FALSE);
  return admit (STANDIN_EVENT_WAIT) ? CUDA_SUCCESS : CUDA_ERROR_LAUNCH_FAILED;
}

static Rows
find_rows (CUmemorytype type, const void *host, CUdeviceptr device, size_t x,
    size_t y, size_t pitch)
{
  gboolean on_device = type != CU_MEMORYTYPE_HOST;

  return (Rows){ (on_device ? (char *) device : (char *) host) + y * pitch + x,
    pitch, on_device };
}

static gboolean
is_in_bounds (const Rows *rows, const Work *work)
{
  return work->row_bytes <= rows->pitch &&
      may_copy (rows->start, (work->n_rows - 1) * rows->pitch + work->row_bytes,
          rows->on_device);
}

CUresult
cuMemcpy2DAsync (const CUDA_MEMCPY2D *copy, CUstream stream)
{
  Work work = { .stream = stream,
    .from = find_rows (copy->srcMemoryType, copy->srcHost, copy->srcDevice,
        copy->srcXInBytes, copy->srcY, copy->srcPitch),
    .to = find_rows (copy->dstMemoryType, copy->dstHost, copy->dstDevice,
        copy->dstXInBytes, copy->dstY, copy->dstPitch),
    .row_bytes = copy->WidthInBytes,
    .n_rows = copy->Height };

  if (work.n_rows > 0 &&
      !(is_in_bounds (&work.from, &work) && is_in_bounds (&work.to, &work)))
    return CUDA_ERROR_INVALID_VALUE;
  return enqueue (work,
      !work.from.on_device     ? STANDIN_UPLOAD
          : !work.to.on_device ? STANDIN_DOWNLOAD
                               : STANDIN_DEVICE_COPY);
}

CUresult
cuMemcpy2D (const CUDA_MEMCPY2D *copy)
{
  CUresult result = cuMemcpy2DAsync (copy, NULL);

  finish (find_latest (NULL), FALSE);
  return result;
}

CUresult
enqueue_launch (
    const StandinKernel *kernel, const CUlaunchConfig *config, const void *args)
{
  return enqueue ((Work){ .stream = config->hStream,
                      .kernel = kernel,
                      .config = *config,
                      .args = g_memdup2 (args, kernel->args_size) },
      STANDIN_LAUNCH);
}

CUresult
cuLaunchHostFunc (CUstream stream, CUhostFn function, void *data)
{
  return enqueue (
      (Work){ .stream = stream, .function = function, .data = data },
      STANDIN_HOST_FUNCTION);
}
