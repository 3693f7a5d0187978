/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrworkers.h"

/* Handing a band to a thread costs some 20 µs, so each gets several times that
 * much work: this many bytes to move, or to resample. */
#define TURN_BYTES_PER_THREAD (512 * 1024)
#define RESAMPLED_BYTES_PER_THREAD (64 * 1024)

/* Memory bandwidth runs out at about this many. */
#define MAX_AUTOMATIC_THREADS 8

typedef struct
{
  const CrCpuChoice *choice;
  const CrJob *job;
  gint index, n_bands;
  gpointer handle;
} Band;

guint
gst_cr_workers_count (const GstCrWorkers *workers, const CrJob *job)
{
  static gsize processors;
  gsize useful = cr_job_bytes (job) /
      (job->kind == CR_JOB_TURN ? TURN_BYTES_PER_THREAD
                                : RESAMPLED_BYTES_PER_THREAD);

  if (g_once_init_enter (&processors))
    g_once_init_leave (
        &processors, MIN (g_get_num_processors (), MAX_AUTOMATIC_THREADS));
  return workers->n_threads ? workers->n_threads
                            : (guint) CLAMP (useful, 1, processors);
}

static void
run_band (gpointer data)
{
  const Band *band = data;

  cr_cpu_run (band->choice, band->job, band->index, band->n_bands);
}

void
gst_cr_workers_run (
    GstCrWorkers *workers, const CrCpuChoice *choice, const CrJob *job)
{
  gint n_bands = (gint) gst_cr_workers_count (workers, job);
  Band bands[GST_CR_MAX_THREADS];

  if (n_bands > 1 && !workers->pool) {
    workers->pool = gst_shared_task_pool_new ();
    gst_task_pool_prepare (workers->pool, NULL);
  }
  if (n_bands > 1)
    gst_shared_task_pool_set_max_threads (
        GST_SHARED_TASK_POOL (workers->pool), n_bands - 1);

  /* This thread takes the last band, and any that the pool refuses. */
  for (gint i = 0; i < n_bands; i++) {
    bands[i] = (Band){ choice, job, i, n_bands, NULL };
    if (i < n_bands - 1)
      bands[i].handle =
          gst_task_pool_push (workers->pool, run_band, &bands[i], NULL);
    if (!bands[i].handle)
      run_band (&bands[i]);
  }
  for (gint i = 0; i < n_bands; i++) {
    if (bands[i].handle)
      gst_task_pool_join (workers->pool, bands[i].handle);
  }
}

void
gst_cr_workers_copy (
    GstCrWorkers *workers, const CrImage *to, const CrImage *from)
{
  CrJob copy = { .kind = CR_JOB_TURN, .src = *from, .dst = *to };
  const CrCpuChoice choice = cr_cpu_choose (cr_cpu_best (), &copy, NULL);

  gst_cr_workers_run (workers, &choice, &copy);
}

void
gst_cr_workers_stop (GstCrWorkers *workers)
{
  if (workers->pool)
    gst_task_pool_cleanup (workers->pool);
  gst_clear_object (&workers->pool);
}
