/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A frame comes in bands of rows, so that all its stages work at once:
 *
 *   pageable memory   the CPU copies each band to pinned staging
 *   a lossless turn   reads each pinned band over the bus
 *   anything else     reads pixels more than once, so each band is uploaded,
 *                     and the tiles that it completes follow */
#include "gstcrhostinput.h"

#include <math.h>

#include "gstcrdebug.h"
#include "gstcrdriver.h"

/* With n bands, 1/n of a frame overlaps with nothing and each band has a fixed
 * cost, so the best n is the root of the frame's bytes over these. Waking the
 * copiers costs far more than a band's calls to the driver. */
#define COPIED_BAND_COST_BYTES 2e6
#define UPLOADED_BAND_COST_BYTES 250e3

void
gst_cr_host_input_clear (GstCrHostInput *input)
{
  CrFailure failure = { CR_OK };

  cr_block_clear (&input->pinned, &failure);
  cr_block_clear (&input->device, &failure);
  cr_event_clear (&input->uploaded, &failure);
  gst_cr_log_failure (&failure);
  if (input->stream)
    gst_cuda_result (CuStreamDestroy (g_steal_pointer (&input->stream)));
}

typedef struct
{
  CrImage src, dst;
} Copy;

/* One band of a copy, cut as the turn `orientation` cuts its source. */
static Copy
cut_copy (
    const CrImage *from, const CrImage *to, guint32 orientation, CrBand band)
{
  return (Copy){ cr_image_band (from, orientation, band.index, band.count),
    cr_image_band (to, orientation, band.index, band.count) };
}

static gboolean
upload (const GstCrRun *run, const Copy *part, CUstream stream)
{
  for (gint i = 0; i < part->src.n_planes; i++) {
    CUDA_MEMCPY2D copy = cr_plane_copy (&part->dst.plane[i],
        CU_MEMORYTYPE_DEVICE, &part->src.plane[i], CU_MEMORYTYPE_HOST);

    if (copy.Height &&
        !cr_cuda_check (CuMemcpy2DAsync (&copy, stream),
            "copy a frame to the GPU", run->failure))
      return FALSE;
  }
  return TRUE;
}

/* Beside the kernels that are queued so far, and ahead of the next. */
static gboolean
upload_aside (const GstCrRun *run, const Copy *part)
{
  GstCrHostInput *input = run->input;

  /* A blocking stream would take turns with the NULL stream. */
  if (!input->stream &&
      !cr_cuda_check (CuStreamCreate (&input->stream, CU_STREAM_NON_BLOCKING),
          "create a CUDA stream for uploads", run->failure)) {
    input->stream = NULL;
    return FALSE;
  }
  if (upload (run, part, input->stream) &&
      cr_streams_order (
          input->stream, run->queue->handle, &input->uploaded, run->failure))
    return TRUE;
  /* The copy must not outlive its buffer, and no kernel waits for it. */
  gst_cuda_result (CuStreamSynchronize (input->stream));
  return FALSE;
}

static gboolean
turn_band (const GstCrRun *run, const CrJob *job, CrBand band)
{
  CrJob part;

  cr_turn_band (job, band.index, band.count, &part);
  return gst_cr_queue_launch (run->queue, &part, CR_ONLY_BAND, run->failure);
}

static gboolean
resample_band (
    const GstCrRun *run, const CrJob *job, const CrImage *pinned, CrBand band)
{
  Copy part = cut_copy (pinned, &job->src, 0, band);

  return (band.count > 1 ? upload_aside (run, &part)
                         : upload (run, &part, run->queue->handle)) &&
      gst_cr_queue_launch (run->queue, job, band, run->failure);
}

static gint
count_bands (const CrImage *image, gdouble cost_bytes)
{
  return (gint) fmax (sqrt ((gdouble) cr_image_bytes (image) / cost_bytes), 1);
}

gboolean
gst_cr_run_from_host (const GstCrRun *run, CrJob *job, gboolean is_pinned)
{
  const CrImage source = job->src;
  gboolean is_turn = job->kind == CR_JOB_TURN;
  gboolean copies = !is_pinned;
  CrBand band = CR_ONLY_BAND;
  CrImage pinned;

  /* Otherwise a single step fills the bus, and none could run beside it. */
  if (copies || (!is_turn && run->over_bus))
    band.count = count_bands (
        &source, copies ? COPIED_BAND_COST_BYTES : UPLOADED_BAND_COST_BYTES);

  if (copies &&
      !cr_block_lay_out (
          &run->input->pinned, CR_BLOCK_PINNED, &job->src, run->failure))
    return FALSE;
  pinned = job->src;
  if (!is_turn &&
      !cr_block_lay_out (
          &run->input->device, CR_BLOCK_DEVICE, &job->src, run->failure))
    return FALSE;

  for (; band.index < band.count; band.index++) {
    if (copies) {
      Copy part = cut_copy (
          &source, &pinned, is_turn ? job->turn.orientation : 0, band);

      cr_workers_copy (run->workers, &part.dst, &part.src);
    }
    if (is_turn ? !turn_band (run, job, band)
                : !resample_band (run, job, &pinned, band))
      return FALSE;
  }
  return TRUE;
}
