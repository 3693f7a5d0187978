/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrqueue.h"

#include "gstcrdebug.h"
#include "gstcrdriver.h"

#define MIN_TABLE_BYTES 4096

gboolean
gst_cr_queue_begin (GstCrQueue *queue, GstCrStream *stream, GError **error)
{
  if (stream != queue->stream) {
    if (queue->is_busy && !gst_cr_queue_lead (queue, stream, error))
      return FALSE;
    gst_cr_stream_replace (&queue->stream, stream);
    queue->handle = gst_cr_stream_handle (stream);
  }
  queue->is_busy = TRUE;
  return TRUE;
}

gboolean
gst_cr_queue_follow (GstCrQueue *queue, GstCrStream *other, GError **error)
{
  return gst_cr_streams_order (
      gst_cr_stream_handle (other), queue->handle, &queue->event, error);
}

gboolean
gst_cr_queue_lead (GstCrQueue *queue, GstCrStream *other, GError **error)
{
  return gst_cr_streams_order (
      queue->handle, gst_cr_stream_handle (other), &queue->event, error);
}

gboolean
gst_cr_queue_wait (GstCrQueue *queue, GError **error)
{
  if (queue->is_busy &&
      !gst_cr_cuda_check (CuStreamSynchronize (queue->handle),
          "finish a frame on the GPU", error))
    return FALSE;
  queue->is_busy = FALSE;
  return TRUE;
}

/* One copy on the device is enough: an upload takes its turn behind the
 * launches that read the table before it. */
const void *
gst_cr_queue_upload_table (GstCrQueue *queue, const void *bytes, gsize size,
    guint64 serial, GError **error)
{
  GstCrDeviceTable *table = &queue->table;
  GstCrBlock *pinned = &table->slots[table->next_slot].pinned;
  CUevent *uploaded = &table->slots[table->next_slot].uploaded;
  CrPlane from, to;
  CUDA_MEMCPY2D copy;
  gsize room;

  if (table->is_loaded && table->serial == serial)
    return table->device.data;
  table->is_loaded = FALSE;

  /* Doubling keeps a table that grows with a slow zoom from allocating. */
  room = (gsize) 1 << g_bit_storage (MAX (size, MIN_TABLE_BYTES) - 1);
  if (!gst_cr_event_wait (*uploaded, error) ||
      !gst_cr_block_reserve (pinned, GST_CR_BLOCK_PINNED, room, error) ||
      !gst_cr_block_reserve (&table->device, GST_CR_BLOCK_DEVICE, room, error))
    return NULL;

  memcpy (pinned->data, bytes, size);
  from = to = (CrPlane){ pinned->data, (gint32) size, (gint32) size, 1 };
  to.data = table->device.data;
  copy =
      gst_cr_plane_copy (&to, CU_MEMORYTYPE_DEVICE, &from, CU_MEMORYTYPE_HOST);
  if (!gst_cr_cuda_check (CuMemcpy2DAsync (&copy, queue->handle),
          "copy a table to the GPU", error) ||
      !gst_cr_event_record (uploaded, queue->handle, error))
    return NULL;

  table->next_slot = (table->next_slot + 1) % GST_CR_TABLES_IN_FLIGHT;
  table->serial = serial;
  table->is_loaded = TRUE;
  return table->device.data;
}

void
gst_cr_queue_plan (GstCrQueue *queue, const CrJob *job, gint multiprocessors,
    gboolean over_bus)
{
  /* Only a test pattern has no tables, and its launch takes no planning. */
  const guint64 serial = job->tables ? job->tables->serial : 0;
  CrGpuTarget target = { .multiprocessors = multiprocessors,
    .over_bus = over_bus };

  if (queue->launch.path && serial == queue->planned_serial &&
      over_bus == queue->is_planned_over_bus)
    return;
  target.skipped_path = g_getenv ("CUDAROTATE_SKIP_PATH");
  cr_launch_plan (job, &target, &queue->launch);
  queue->planned_serial = serial;
  queue->is_planned_over_bus = over_bus;
}

static void
log_kernel (GstCrQueue *queue, const CrJob *job)
{
  const CrLaunch *launch = &queue->launch;

  if (launch->kernel == queue->logged_kernel &&
      launch->path == queue->logged_path)
    return;
  queue->logged_kernel = launch->kernel;
  queue->logged_path = launch->path;
  GST_DEBUG_OBJECT (queue->element,
      "kernel: %s on the path %s, to make %" G_GUINT64_FORMAT
      " bytes from %" G_GUINT64_FORMAT
      ", on %ux%u tiles with %u threads and %u shared bytes each",
      launch->kernel, cr_launch_path_name (launch), cr_image_bytes (&job->dst),
      cr_image_bytes (&job->src), launch->grid_x, launch->grid_y,
      launch->threads, launch->shared_bytes);
}

gboolean
gst_cr_queue_launch (
    GstCrQueue *queue, const CrJob *job, CrBand band, GError **error)
{
  const guint8 *tables = NULL;

  if (queue->launch.needs_tables) {
    tables = gst_cr_queue_upload_table (queue, job->tables->bytes,
        job->tables->size, job->tables->serial, error);
    if (!tables)
      return FALSE;
  }
  cr_launch_bind (job, tables, band, &queue->launch);
  log_kernel (queue, job);
  return gst_cr_kernels_launch (
      &queue->kernels, &queue->launch, queue->handle, error);
}

void
gst_cr_queue_clear (GstCrQueue *queue)
{
  g_autoptr (GError) error = NULL;

  if (!gst_cr_queue_wait (queue, &error))
    GST_WARNING_OBJECT (queue->element, "%s", error->message);
  for (gint i = 0; i < GST_CR_TABLES_IN_FLIGHT; i++) {
    gst_cr_block_clear (&queue->table.slots[i].pinned);
    gst_cr_event_clear (&queue->table.slots[i].uploaded);
  }
  gst_cr_block_clear (&queue->table.device);
  gst_cr_kernels_unload (&queue->kernels);
  gst_cr_event_clear (&queue->event);
  gst_cr_stream_replace (&queue->stream, NULL);
  *queue = (GstCrQueue){ .element = queue->element };
}
