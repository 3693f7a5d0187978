/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "api/gpu.h"

#include <stdlib.h>

#include "cuda/driver/launcher.h"

struct CrGpu
{
  CUcontext context;
  CUdevice device;
  bool is_retained; /* as the device's primary context */
  int multiprocessors;
  CrLauncher launcher;

  /* Launches that read the tables must stay in order. */
  bool has_stream, has_several_streams;
  CUstream stream; /* only compared, since its owner may destroy it */
  CUevent tables_read;
  CrBlock first_tables;

  CrGpu *next;
};

typedef struct
{
  CUcontext context; /* NULL for memory from a pool, which has none */
  int device;
} Place;

static bool
locate (
    const CrImage *image, const char *which, Place *place, CrFailure *failure)
{
  CUpointer_attribute asked[] = { CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
    CU_POINTER_ATTRIBUTE_CONTEXT, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL };
  unsigned type = 0;
  void *answers[] = { &type, &place->context, &place->device };

  return cr_cuda_check (cr_driver.cuPointerGetAttributes (3, asked, answers,
                            (CUdeviceptr) image->plane[0].data),
             "locate a frame", failure) &&
      (type ||
          cr_refuse (failure, "%s: its pointer is not CUDA memory", which));
}

/* The stream's context if it has one, and else the output's. */
static bool
choose_place (
    const CrJob *job, CUstream stream, Place *place, CrFailure *failure)
{
  Place source;

  if (!locate (&job->src, "in", &source, failure) ||
      !locate (&job->dst, "out", place, failure))
    return false;
  if (source.device != place->device)
    return cr_refuse (failure,
        "out: it is on GPU %d, but the input is on GPU %d", place->device,
        source.device);
  return !stream || stream == CU_STREAM_LEGACY ||
      stream == CU_STREAM_PER_THREAD ||
      cr_cuda_check (cr_driver.cuStreamGetCtx (stream, &place->context),
          "find the stream's context", failure);
}

static bool
enter (const CrGpu *gpu, CrFailure *failure)
{
  return cr_cuda_check (cr_driver.cuCtxPushCurrent (gpu->context),
      "enter the CUDA context", failure);
}

static bool
leave (CrFailure *failure)
{
  return cr_cuda_check (
      cr_driver.cuCtxPopCurrent (NULL), "leave the CUDA context", failure);
}

static bool
open_gpu (CrGpu *gpu, CrFailure *failure)
{
  gpu->is_retained = !gpu->context;
  return cr_cuda_check (
             cr_driver.cuDeviceGetAttribute (&gpu->multiprocessors,
                 CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, gpu->device),
             "query the CUDA device", failure) &&
      (gpu->context ||
          cr_cuda_check (
              cr_driver.cuDevicePrimaryCtxRetain (&gpu->context, gpu->device),
              "open the device's primary context", failure));
}

static CrGpu *
find_gpu (CrGpu **gpus, Place place, CrFailure *failure)
{
  CrGpu *gpu;

  for (gpu = *gpus; gpu; gpu = gpu->next) {
    if (place.context ? gpu->context == place.context
                      : gpu->is_retained && gpu->device == place.device)
      return gpu;
  }
  gpu = malloc (sizeof *gpu);
  if (!gpu) {
    cr_fail_for_memory (failure);
    return NULL;
  }
  *gpu = (CrGpu){
    .context = place.context, .device = place.device, .next = *gpus
  };
  if (open_gpu (gpu, failure))
    return *gpus = gpu;
  free (gpu);
  return NULL;
}

/* An event after each launch keeps the next from starting early, so there is
 * none while the caller keeps to one stream. That stream's launches then keep
 * their copy of the tables for good. */
static bool
take_turn (CrGpu *gpu, CUstream stream, CrFailure *failure)
{
  CrDeviceTable *table = &gpu->launcher.table;
  CUstreamCaptureStatus capture;

  if (!cr_cuda_check (cr_driver.cuStreamIsCapturing (stream, &capture),
          "query the stream", failure))
    return false;
  if (capture != CU_STREAM_CAPTURE_STATUS_NONE)
    return cr_refuse (failure,
        "This job has tables that a later call replaces, so a "
        "CUDA graph cannot capture it");

  if (gpu->has_stream && !gpu->has_several_streams &&
      (stream != gpu->stream || stream == CU_STREAM_PER_THREAD)) {
    gpu->has_several_streams = true;
    gpu->first_tables = table->device;
    table->device = (CrBlock){ 0 };
    table->is_loaded = false;
  }
  gpu->has_stream = true;
  gpu->stream = stream;
  return !gpu->tables_read ||
      cr_cuda_check (cr_driver.cuStreamWaitEvent (stream, gpu->tables_read, 0),
          "order two CUDA streams", failure);
}

static bool
launch (CrGpu *gpu, const CrJob *job, CUstream stream, CrFailure *failure)
{
  CrLauncher *launcher = &gpu->launcher;
  bool done;

  cr_launcher_plan (launcher, job, gpu->multiprocessors, false);
  if (launcher->launch.needs_tables && !take_turn (gpu, stream, failure))
    return false;
  done = cr_launcher_run (launcher, job, CR_ONLY_BAND, stream, failure);
  /* A launch that failed may have queued its upload. */
  if (launcher->launch.needs_tables && gpu->has_several_streams)
    done &= cr_event_record (&gpu->tables_read, stream, done ? failure : NULL);
  return done;
}

bool
cr_gpu_run (CrGpu **gpus, const CrJob *job, void *stream, CrFailure *failure)
{
  const char *obstacle = cr_driver_find_obstacle ();
  Place place;
  CrGpu *gpu;
  bool done;

  if (obstacle)
    return cr_fail (failure, CR_ERROR_NO_GPU, "No usable GPU: %s", obstacle);
  if (!choose_place (job, stream, &place, failure))
    return false;
  gpu = find_gpu (gpus, place, failure);
  if (!gpu || !enter (gpu, failure))
    return false;
  done = launch (gpu, job, stream, failure);
  return leave (done ? failure : NULL) && done;
}

/* Nobody is left to tell of a failure, and what it leaves goes with the CUDA
 * context. */
void
cr_gpu_free (CrGpu *gpus)
{
  for (CrGpu *gpu = gpus, *next; gpu; gpu = next) {
    if (enter (gpu, NULL)) {
      cr_cuda_check (cr_driver.cuCtxSynchronize (), "finish the work", NULL);
      cr_launcher_clear (&gpu->launcher, NULL);
      cr_block_clear (&gpu->first_tables, NULL);
      cr_event_clear (&gpu->tables_read, NULL);
      leave (NULL);
    }
    if (gpu->is_retained)
      cr_cuda_check (cr_driver.cuDevicePrimaryCtxRelease (gpu->device),
          "close the context", NULL);
    next = gpu->next;
    free (gpu);
  }
}
