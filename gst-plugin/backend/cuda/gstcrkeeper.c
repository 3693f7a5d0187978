/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The thread takes all that is kept as one group, and records and awaits one
 * event for it. An event for each frame would cost the streaming thread a
 * driver call, and keep each kernel from starting early. */
#include "gstcrkeeper.h"

#include "gstcrdebug.h"
#include "gstcrdriver.h"

/* A producer that sends the same memory again, as imagefreeze does, is not
 * waiting to get it back. Its group stays open this long, so that the thread is
 * rarely woken. */
#define LINGER (2 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  GstBuffer *buffer;
  gconstpointer memory; /* only compared; NULL while it is being let go */
  gsize size;
} Kept;

struct _GstCrKeeper
{
  GstCudaContext *context;
  GThread *thread;

  GMutex lock;
  GCond wanted, released;
  Kept kept[GST_CR_MAX_KEPT_BUFFERS]; /* oldest first */
  guint n_kept, n_in_group;
  gsize bytes;
  GstCrStream *stream;
  gboolean is_urgent, is_asleep, is_ending;
};

static void
wait_for_reads (GstCudaContext *context, GstCrStream *stream, CUevent *event)
{
  g_autoptr (GError) error = NULL;
  CUstream handle = gst_cr_stream_handle (stream);

  if (gst_cr_context_push (context, &error)) {
    CrFailure failure;

    if (!cr_event_record (event, handle, &failure) ||
        !cr_event_wait (*event, &failure)) {
      gst_cr_log_failure (&failure);
      gst_cuda_result (CuStreamSynchronize (handle));
    }
    gst_cuda_context_pop (NULL);
  }
  /* If the context is lost, the next launch reports it. */
  if (error)
    GST_WARNING ("%s", error->message);
}

/* Call this and the next two functions with the lock held. Returns FALSE once
 * the keeper is stopping and empty. */
static gboolean
wait_for_group (GstCrKeeper *keeper)
{
  gint64 deadline;

  while (keeper->n_kept == 0 && !keeper->is_ending) {
    keeper->is_asleep = TRUE;
    g_cond_wait (&keeper->wanted, &keeper->lock);
  }
  deadline = g_get_monotonic_time () + LINGER;
  while (!keeper->is_urgent) {
    keeper->is_asleep = TRUE;
    if (!g_cond_wait_until (&keeper->wanted, &keeper->lock, deadline))
      break;
  }
  keeper->is_asleep = keeper->is_urgent = FALSE;
  keeper->n_in_group = keeper->n_kept;
  return keeper->n_in_group > 0;
}

static void
release_group (GstCrKeeper *keeper)
{
  guint n = keeper->n_in_group;

  for (guint i = 0; i < n; i++) {
    keeper->kept[i].memory = NULL;
    keeper->bytes -= keeper->kept[i].size;
  }
  /* Letting a buffer go runs the producer's code, so the lock must be free. */
  g_mutex_unlock (&keeper->lock);
  for (guint i = 0; i < n; i++)
    gst_buffer_unref (keeper->kept[i].buffer);
  g_mutex_lock (&keeper->lock);

  keeper->n_kept -= n;
  keeper->n_in_group = 0;
  memmove (keeper->kept, keeper->kept + n, keeper->n_kept * sizeof (Kept));
  g_cond_broadcast (&keeper->released);
}

/* A signal is a system call, even if nobody waits for it. */
static void
wake (GstCrKeeper *keeper, gboolean is_urgent)
{
  keeper->is_urgent |= is_urgent;
  if (keeper->is_asleep)
    g_cond_signal (&keeper->wanted);
  keeper->is_asleep = FALSE;
}

static gpointer
run (gpointer data)
{
  GstCrKeeper *keeper = data;
  CUevent event = NULL;

  g_mutex_lock (&keeper->lock);
  while (wait_for_group (keeper)) {
    GstCrStream *stream = NULL;

    gst_cr_stream_replace (&stream, keeper->stream);
    g_mutex_unlock (&keeper->lock);
    wait_for_reads (keeper->context, stream, &event);
    gst_cr_stream_replace (&stream, NULL);
    g_mutex_lock (&keeper->lock);
    release_group (keeper);
  }
  g_mutex_unlock (&keeper->lock);

  if (gst_cuda_context_push (keeper->context)) {
    CrFailure failure;

    if (!cr_event_clear (&event, &failure))
      gst_cr_log_failure (&failure);
    gst_cuda_context_pop (NULL);
  }
  return NULL;
}

GstCrKeeper *
gst_cr_keeper_new (GstCudaContext *context, GError **error)
{
  GstCrKeeper *keeper = g_new0 (GstCrKeeper, 1);

  keeper->context = gst_object_ref (context);
  g_mutex_init (&keeper->lock);
  g_cond_init (&keeper->wanted);
  g_cond_init (&keeper->released);
  keeper->thread = g_thread_try_new ("cudarotate-keep", run, keeper, error);
  if (!keeper->thread)
    g_clear_pointer (&keeper, gst_cr_keeper_free);
  return keeper;
}

void
gst_cr_keeper_free (GstCrKeeper *keeper)
{
  gst_cr_keeper_drain (keeper);
  g_mutex_lock (&keeper->lock);
  keeper->is_ending = TRUE;
  wake (keeper, TRUE);
  g_mutex_unlock (&keeper->lock);
  if (keeper->thread)
    g_thread_join (keeper->thread);

  gst_cr_stream_replace (&keeper->stream, NULL);
  gst_object_unref (keeper->context);
  g_cond_clear (&keeper->released);
  g_cond_clear (&keeper->wanted);
  g_mutex_clear (&keeper->lock);
  g_free (keeper);
}

/* The index of the newest entry with `memory`, or -1. */
static gint
find (const GstCrKeeper *keeper, gconstpointer memory)
{
  gint i = (gint) keeper->n_kept - 1;

  while (i >= 0 && keeper->kept[i].memory != memory)
    i--;
  return i;
}

/* Two buffers always fit, so that the GPU has a frame to go on with. */
static gboolean
is_full (const GstCrKeeper *keeper)
{
  return keeper->n_kept == GST_CR_MAX_KEPT_BUFFERS ||
      (keeper->n_kept >= 2 && keeper->bytes >= GST_CR_MAX_KEPT_BYTES);
}

void
gst_cr_keeper_keep (GstCrKeeper *keeper, GstBuffer *buffer, GstCrStream *stream)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  gint place;

  g_mutex_lock (&keeper->lock);
  if (keeper->stream != stream)
    gst_cr_stream_replace (&keeper->stream, stream);

  /* An entry that is in no group yet covers this frame too. */
  place = find (keeper, memory);
  if (place < (gint) keeper->n_in_group) {
    while (is_full (keeper)) {
      GST_LOG (
          "waiting for the GPU, which is %u frames behind", keeper->n_kept);
      wake (keeper, TRUE);
      g_cond_wait (&keeper->released, &keeper->lock);
    }
    keeper->kept[keeper->n_kept++] =
        (Kept){ gst_buffer_ref (buffer), memory, memory->size };
    keeper->bytes += memory->size;
    wake (keeper, place < 0);
  }
  g_mutex_unlock (&keeper->lock);
}

void
gst_cr_keeper_drain (GstCrKeeper *keeper)
{
  g_mutex_lock (&keeper->lock);
  while (keeper->n_kept > 0) {
    wake (keeper, TRUE);
    g_cond_wait (&keeper->released, &keeper->lock);
  }
  g_mutex_unlock (&keeper->lock);
}
