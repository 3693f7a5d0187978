/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A job's table on the device. A copy stands for each launch that reads it. */
#include "cuda/gstcrdriver.h"
#include "cuda/gstcrqueue.h"
#include "support/device.h"

#define N_FRAMES (3 * CR_TABLES_IN_FLIGHT)
#define MAX_BYTES (2 << 20)

typedef struct
{
  Producer *owner;
  GstCrStream *streams[2];
  GstCrQueue queue;
  CrBlock seen; /* MAX_BYTES for each frame */
} Bench;

static void
bench_init (Bench *bench)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_RGBA, 16, 16);

  *bench = (Bench){ .owner = producer_new (&info, 0, NULL) };
  for (gint i = 0; i < 2; i++)
    bench->streams[i] = gst_cr_stream_new (producer_context (bench->owner));
  g_assert_true (gst_cuda_context_push (producer_context (bench->owner)));
  g_assert_true (cr_block_reserve (
      &bench->seen, CR_BLOCK_PINNED, (gsize) N_FRAMES * MAX_BYTES, NULL));
}

static void
bench_clear (Bench *bench)
{
  gst_cr_queue_clear (&bench->queue);
  g_assert_true (cr_block_clear (&bench->seen, NULL));
  gst_cuda_context_pop (NULL);
  for (gint i = 0; i < 2; i++)
    gst_cr_stream_replace (&bench->streams[i], NULL);
  producer_free (bench->owner);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Bench, bench_clear)

static guint8 *
make_table (gint size, guint serial)
{
  guint8 *bytes = g_malloc (size);

  for (gint i = 0; i < size; i++)
    bytes[i] = (guint8) (i % 251 + serial);
  return bytes;
}

/* Frames take the two streams in turn. */
static gboolean
queue_frame (Bench *bench, gint frame, gint size, guint serial)
{
  g_autofree guint8 *bytes = make_table (size, serial);
  CrPlane to = { bench->seen.data + (gsize) frame * MAX_BYTES, size, size, 1 },
          from = to;
  CUDA_MEMCPY2D copy;

  if (!gst_cr_queue_begin (&bench->queue, bench->streams[frame % 2], NULL))
    return FALSE;
  from.data = (guint8 *) cr_device_table_upload (&bench->queue.launcher.table,
      &(CrTables){ .bytes = bytes, .size = size, .serial = serial },
      bench->queue.handle, NULL);
  if (!from.data)
    return FALSE;
  copy = cr_plane_copy (&to, CU_MEMORYTYPE_HOST, &from, CU_MEMORYTYPE_DEVICE);
  return CuMemcpy2DAsync (&copy, bench->queue.handle) == CUDA_SUCCESS;
}

static void
assert_saw (Bench *bench, gint frame, gint size, guint serial)
{
  g_autofree guint8 *bytes = make_table (size, serial);

  g_assert_true (gst_cr_queue_wait (&bench->queue, NULL));
  g_assert_cmpmem (
      bench->seen.data + (gsize) frame * MAX_BYTES, size, bytes, size);
}

TEST (table, frames_in_flight_each_see_their_own, ON_CUDA)
{
  g_auto (Bench) bench;
  gint sizes[N_FRAMES];

  bench_init (&bench);
  for (gint i = 0; i < N_FRAMES; i++) {
    sizes[i] = i == N_FRAMES - 2 ? MAX_BYTES : random_int (1, 1 + 900 * i);
    g_assert_true (queue_frame (&bench, i, sizes[i], i));
  }
  for (gint i = 0; i < N_FRAMES; i++)
    assert_saw (&bench, i, sizes[i], i);
}

TEST (table, changes_neither_wait_nor_allocate, ON_CUDA)
{
  const gint n = CR_TABLES_IN_FLIGHT;
  g_auto (Bench) bench;
  StandinCounts before;
  Gate *gate;

  bench_init (&bench);
  for (gint i = 0; i < n; i++)
    g_assert_true (queue_frame (&bench, i, 70000, i));
  g_assert_true (gst_cr_queue_wait (&bench.queue, NULL));

  before = driver_counts ();
  gate = gate_close (producer_context (bench.owner), bench.streams[0]);
  for (gint i = 0; i < n; i++)
    g_assert_true (queue_frame (&bench, i, 70000 + i, n + i));
  gate_open (gate);
  for (gint i = 0; i < n; i++)
    assert_saw (&bench, i, 70000 + i, n + i);
  g_assert_cmpint (driver_counts ().calls[STANDIN_ALLOCATE], ==,
      before.calls[STANDIN_ALLOCATE]);
}

TEST (table, one_serial_is_uploaded_once, ON_STANDIN)
{
  long before = driver_counts ().calls[STANDIN_UPLOAD];
  g_auto (Bench) bench;

  bench_init (&bench);
  for (gint i = 0; i < N_FRAMES; i++)
    g_assert_true (queue_frame (&bench, i, 100, 0));
  assert_saw (&bench, N_FRAMES - 1, 100, 0);
  g_assert_cmpint (driver_counts ().calls[STANDIN_UPLOAD], ==, before + 1);
}

TEST (table, a_failed_upload_is_tried_again, ON_STANDIN)
{
  static const StandinCall calls[] = { STANDIN_ALLOCATE, STANDIN_UPLOAD,
    STANDIN_EVENT, STANDIN_WAIT };

  for (guint i = 0; i < G_N_ELEMENTS (calls); i++) {
    g_auto (Bench) bench;

    bench_init (&bench);
    g_assert_true (queue_frame (&bench, 0, 100, 1));
    driver_fail (calls[i], 0, 1);
    g_assert_false (queue_frame (&bench, 2, 9000, 2));
    g_assert_true (queue_frame (&bench, 2, 9000, 2));
    assert_saw (&bench, 0, 100, 1);
    assert_saw (&bench, 2, 9000, 2);
  }
}
