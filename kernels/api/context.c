/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The functions of cudarotate.h that take a context. */
#include "api/context.h"

#include <stdlib.h>

#include "api/gpu.h"
#include "api/planner.h"
#include "cpu/workers.h"

struct CrContext
{
  CrOptions options;
  CrPlanner planner;
  CrWorkers workers;
  CrGpu *gpus;
  CrFailure failure;
};

CrContext *
cr_new (void)
{
  return calloc (1, sizeof (CrContext));
}

void
cr_free (CrContext *context)
{
  if (!context)
    return;
  cr_gpu_free (context->gpus);
  cr_workers_stop (&context->workers);
  cr_planner_free (&context->planner);
  cr_options_free (&context->options);
  free (context);
}

const char *
cr_error (const CrContext *context)
{
  return context ? context->failure.text : "The context is NULL";
}

static CrStatus
status (const CrContext *context, bool done)
{
  return done ? CR_OK : context ? context->failure.status : CR_ERROR_ARGUMENT;
}

CrStatus
cr_set (CrContext *context, const char *name, const char *value)
{
  return status (context,
      context &&
          cr_options_set_text (
              &context->options, name, value, &context->failure));
}

CrStatus
cr_set_numbers (
    CrContext *context, const char *name, const double *values, size_t count)
{
  return status (context,
      context &&
          cr_options_set_numbers (
              &context->options, name, values, count, &context->failure));
}

CrStatus
cr_set_number (CrContext *context, const char *name, double value)
{
  return cr_set_numbers (context, name, &value, 1);
}

void
cr_reset (CrContext *context)
{
  if (context)
    cr_options_reset (&context->options);
}

static bool
find_size (CrContext *context, const CrFrame *in, bool subsampled, int *width,
    int *height)
{
  CrFailure *failure = &context->failure;
  CrCheckedFrame checked;
  CrViews views;
  CrSize size;

  if (!width || !height)
    return cr_refuse (failure, "The width or the height is NULL");
  if (!cr_frame_check_size (in, "in", &checked, failure) ||
      !cr_views_init (&views, &context->options, &checked.kind, failure) ||
      !cr_views_size (&views, subsampled, &size, failure))
    return false;
  *width = size.width;
  *height = size.height;
  return true;
}

CrStatus
cr_output_size_for (CrContext *context, const CrFrame *in, bool subsampled,
    int *width, int *height)
{
  return status (
      context, context && find_size (context, in, subsampled, width, height));
}

CrStatus
cr_output_size (CrContext *context, const CrFrame *in, int *width, int *height)
{
  const CrFormat *format =
      in && in->format ? cr_format_find (in->format) : NULL;

  return cr_output_size_for (
      context, in, format && format->sub_x, width, height);
}

static void
run_on_cpu (CrContext *context, const CrJob *job)
{
  const CrCpuChoice choice = cr_cpu_choose (cr_cpu_best (), job, NULL);

  context->workers.n_threads =
      (unsigned) cr_option (&context->options, CR_OPTION_N_THREADS, 0, 0);
  cr_workers_run (&context->workers, &choice, job);
}

static bool
run (CrContext *context, const CrFrame *in, const CrFrame *out, void *stream)
{
  CrFailure *failure = &context->failure;
  CrPlanner *planner = &context->planner;
  CrFramePair frames;
  int n_jobs;

  if (!cr_frame_check (in, "in", &frames.in, failure) ||
      !cr_frame_check (out, "out", &frames.out, failure))
    return false;
  if (in->device != out->device)
    return cr_refuse (failure, "out: it is on %s, but the input is on %s",
        out->device ? "a GPU" : "the host", in->device ? "a GPU" : "the host");
  if (!cr_frames_check_overlap (&frames.in, &frames.out, failure))
    return false;

  frames.from = in->colorimetry;
  frames.to = out->colorimetry;
  n_jobs = cr_planner_prepare (planner, &context->options, &frames, failure);
  for (int i = 0; i < n_jobs; i++) {
    if (!cr_planner_bind (planner, &frames, i, failure))
      return false;
    if (in->device == CR_DEVICE_HOST)
      run_on_cpu (context, &planner->job);
    else if (!cr_gpu_run (&context->gpus, &planner->job, stream, failure))
      return false;
  }
  return n_jobs > 0;
}

CrStatus
cr_run (CrContext *context, const CrFrame *in, const CrFrame *out, void *stream)
{
  return status (context, context && run (context, in, out, stream));
}
