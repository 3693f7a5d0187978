/* SPDX-License-Identifier: LGPL-2.1-or-later */
#define _GNU_SOURCE
#include "cpu/workers.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* Handing a band to a thread costs some 20 µs, so each gets several times that
 * much work: this many bytes to move, or to resample. */
#define TURN_BYTES_PER_THREAD (512 * 1024)
#define RESAMPLED_BYTES_PER_THREAD (64 * 1024)

/* Memory bandwidth runs out at about this many. */
#define MAX_AUTOMATIC_THREADS 8

/* The stages keep their tiles on the stack, and some C libraries give a thread
 * very little. */
#define STACK_BYTES (8 << 20)

typedef struct CrPool
{
  pid_t process;
  pthread_t threads[CR_MAX_WORKERS];
  int n_threads;

  pthread_mutex_t lock; /* guards the rest */
  pthread_cond_t wanted, finished;
  const CrCpuChoice *choice;
  const CrJob *job;
  int n_bands, n_taken, n_finished;
  bool is_ending;
} CrPool;

static unsigned
count_processors (void)
{
  static atomic_uint count;
  cpu_set_t allowed;

  if (!count)
    count = sched_getaffinity (0, sizeof allowed, &allowed) == 0
        ? CR_MIN (CPU_COUNT (&allowed), MAX_AUTOMATIC_THREADS)
        : MAX_AUTOMATIC_THREADS;
  return count;
}

unsigned
cr_workers_count (const CrWorkers *workers, const CrJob *job)
{
  const uint64_t useful = cr_job_bytes (job) /
      (job->kind == CR_JOB_TURN ? TURN_BYTES_PER_THREAD
                                : RESAMPLED_BYTES_PER_THREAD);

  return workers->n_threads
      ? workers->n_threads
      : (unsigned) CR_CLAMP (useful, 1, count_processors ());
}

/* Call it with the lock held. */
static void
take_bands (CrPool *pool)
{
  while (pool->n_taken < pool->n_bands) {
    const int band = pool->n_taken++;

    pthread_mutex_unlock (&pool->lock);
    cr_cpu_run (pool->choice, pool->job, band, pool->n_bands);
    pthread_mutex_lock (&pool->lock);
    if (++pool->n_finished == pool->n_bands)
      pthread_cond_signal (&pool->finished);
  }
}

static void *
work (void *data)
{
  CrPool *pool = data;

  pthread_mutex_lock (&pool->lock);
  for (take_bands (pool); !pool->is_ending; take_bands (pool))
    pthread_cond_wait (&pool->wanted, &pool->lock);
  pthread_mutex_unlock (&pool->lock);
  return NULL;
}

/* A forked child has none of its parent's threads, and must not touch what they
 * were waiting on. */
static void
drop_inherited_pool (CrWorkers *workers)
{
  if (workers->pool && workers->pool->process != getpid ()) {
    free (workers->pool);
    workers->pool = NULL;
  }
}

/* The pool has fewer threads, or is NULL, if the system gives no more. */
static CrPool *
grow_pool (CrWorkers *workers, int n_threads)
{
  pthread_attr_t attributes;
  CrPool *pool;

  drop_inherited_pool (workers);
  if (!workers->pool && (workers->pool = malloc (sizeof *pool)))
    *workers->pool = (CrPool){ .process = getpid (),
      .lock = PTHREAD_MUTEX_INITIALIZER,
      .wanted = PTHREAD_COND_INITIALIZER,
      .finished = PTHREAD_COND_INITIALIZER };
  pool = workers->pool;
  if (!pool || pool->n_threads >= n_threads ||
      pthread_attr_init (&attributes) != 0)
    return pool;

  pthread_attr_setstacksize (&attributes, STACK_BYTES);
  while (pool->n_threads < n_threads &&
      pthread_create (
          &pool->threads[pool->n_threads], &attributes, work, pool) == 0)
    pool->n_threads++;
  pthread_attr_destroy (&attributes);
  return pool;
}

void
cr_workers_run (CrWorkers *workers, const CrCpuChoice *choice, const CrJob *job)
{
  const int n_bands = (int) cr_workers_count (workers, job);
  CrPool *pool = n_bands > 1 ? grow_pool (workers, n_bands - 1) : NULL;

  if (!pool) {
    cr_cpu_run (choice, job, 0, 1);
    return;
  }
  pthread_mutex_lock (&pool->lock);
  pool->choice = choice;
  pool->job = job;
  pool->n_bands = n_bands;
  pool->n_taken = pool->n_finished = 0;
  pthread_cond_broadcast (&pool->wanted);
  take_bands (pool);
  while (pool->n_finished < n_bands)
    pthread_cond_wait (&pool->finished, &pool->lock);
  pthread_mutex_unlock (&pool->lock);
}

void
cr_workers_copy (CrWorkers *workers, const CrImage *to, const CrImage *from)
{
  const CrJob copy = { .kind = CR_JOB_TURN, .src = *from, .dst = *to };
  const CrCpuChoice choice = cr_cpu_choose (cr_cpu_best (), &copy, NULL);

  cr_workers_run (workers, &choice, &copy);
}

void
cr_workers_stop (CrWorkers *workers)
{
  CrPool *pool;

  drop_inherited_pool (workers);
  pool = workers->pool;
  if (!pool)
    return;
  pthread_mutex_lock (&pool->lock);
  pool->is_ending = true;
  pthread_cond_broadcast (&pool->wanted);
  pthread_mutex_unlock (&pool->lock);
  for (int i = 0; i < pool->n_threads; i++)
    pthread_join (pool->threads[i], NULL);
  pthread_cond_destroy (&pool->wanted);
  pthread_cond_destroy (&pool->finished);
  pthread_mutex_destroy (&pool->lock);
  free (pool);
  workers->pool = NULL;
}
