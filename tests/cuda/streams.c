/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames stay whole and the host does not wait, whichever streams the
 * neighbours use. A gate stalls the GPU, so these hold on a real one too. */
#include "cuda/gstcrgpu-private.h"
#include "support/device.h"

#define N_FRAMES 3

/* Time for what must not happen to happen. */
#define A_WHILE (30 * G_TIME_SPAN_MILLISECOND)

/* An element that has settled on the stream of `first`. */
typedef struct
{
  GstVideoInfo info;
  Picture *pictures[N_FRAMES];
  Producer *first;
  Rig *rig;
} Scene;

static void
drain (Rig *rig)
{
  g_autoptr (GstQuery) query = gst_query_new_drain ();

  gst_pad_peer_query (rig->harness->srcpad, query);
}

/* Allocating and freeing may block while a gate is closed, so this fills the
 * output pool and has the input let go. It returns one of the outputs. */
static GstBuffer *
warm_up (Rig *rig, GstBuffer *input)
{
  GstBuffer *outputs[N_FRAMES + 1];

  for (gint i = 0; i <= N_FRAMES; i++)
    outputs[i] = rig_process (rig, gst_buffer_ref (input));
  for (gint i = 0; i < N_FRAMES; i++)
    gst_buffer_unref (outputs[i]);
  drain (rig);
  gst_buffer_unref (input);
  return outputs[N_FRAMES];
}

static void
scene_init (Scene *scene)
{
  scene->info = target == ON_GPU ? video_info (GST_VIDEO_FORMAT_RGBA, 1280, 720)
                                 : video_info (GST_VIDEO_FORMAT_RGBA, 40, 30);
  for (gint i = 0; i < N_FRAMES; i++)
    scene->pictures[i] = picture_new_noise (&scene->info, TRUE);
  scene->first = producer_new (&scene->info, 0, NULL);
  scene->rig = rig_new ("cudarotate video-direction=90r");
  gst_harness_set_src_caps (scene->rig->harness, cuda_caps (&scene->info));
  gst_buffer_unref (
      warm_up (scene->rig, producer_make (scene->first, scene->pictures[0])));
}

static void
scene_clear (Scene *scene)
{
  if (scene->rig)
    rig_free (scene->rig);
  if (scene->first)
    producer_free (scene->first);
  for (gint i = 0; i < N_FRAMES && scene->pictures[i]; i++)
    picture_free (scene->pictures[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scene, scene_clear)

static Gate *
stall (Producer *producer)
{
  return gate_close (producer_context (producer), producer_stream (producer));
}

static gboolean
lacks_streams (void)
{
  if (!HAS_STREAMS)
    g_test_skip ("memory has had a stream since GStreamer 1.24");
  return !HAS_STREAMS;
}

static void
assert_turned (GstBuffer *output, const Picture *input)
{
  g_autoptr (Picture) expected = oracle_turn (input, GST_VIDEO_ORIENTATION_90R),
                      result = picture_read (output, &expected->info);

  assert_pictures_equal (result, expected);
}

/* The test has one reference of its own. */
static gboolean
is_kept (GstBuffer *buffer)
{
  return GST_MINI_OBJECT_REFCOUNT_VALUE (buffer) > 1;
}

/* Takes the inputs and the gate. */
static void
check_behind_gate (Rig *rig, Picture **pictures, GstBuffer **inputs, Gate *gate)
{
  GstBuffer *outputs[N_FRAMES];

  for (gint i = 0; i < N_FRAMES; i++)
    outputs[i] = rig_process (rig, gst_buffer_ref (inputs[i]));
  g_usleep (A_WHILE);
  for (gint i = 0; i < N_FRAMES; i++)
    g_assert_true (is_kept (inputs[i]));

  /* They come back though nothing more is pushed. */
  gate_open (gate);
  for (gint i = 0; i < N_FRAMES; i++) {
    for (gint tries = 0; tries < 30000 && is_kept (inputs[i]); tries++)
      g_usleep (1000);
    g_assert_false (is_kept (inputs[i]));
    assert_turned (outputs[i], pictures[i]);
    gst_buffer_unref (outputs[i]);
    gst_buffer_unref (inputs[i]);
  }
}

TEST (streams, foreign_input_is_kept_until_read_without_a_wait, ON_CUDA)
{
  if (lacks_streams ())
    return;
  for (gint hides_stream = 0; hides_stream < 2; hides_stream++) {
    g_autoptr (Producer) producer = NULL;
    g_auto (Scene) scene = { 0 };
    GstBuffer *inputs[N_FRAMES];

    scene_init (&scene);
    producer = producer_new_limited (&scene.info, scene.first, hides_stream, 0);
    for (gint i = 0; i < N_FRAMES; i++)
      inputs[i] = producer_make (producer, scene.pictures[i]);
    check_behind_gate (scene.rig, scene.pictures, inputs, stall (scene.first));
  }
}

/* Our map queues the upload, behind the gate. On another stream the kernel must
 * wait for it; on any, the CPU must not write the next frame before it. */
TEST (streams, input_that_is_not_ready_needs_no_wait, ON_CUDA)
{
  if (lacks_streams ())
    return;
  for (gint same_stream = 0; same_stream < 2; same_stream++) {
    g_autoptr (Producer) other = NULL;
    g_auto (Scene) scene = { 0 };
    GstBuffer *inputs[N_FRAMES];
    Producer *producer;

    scene_init (&scene);
    other = producer_new (&scene.info, 0, scene.first);
    producer = same_stream ? scene.first : other;
    for (gint i = 0; i < N_FRAMES; i++) {
      inputs[i] = producer_acquire (producer);
      picture_write (scene.pictures[i], inputs[i]);
    }
    check_behind_gate (scene.rig, scene.pictures, inputs, stall (producer));
  }
}

TEST (streams, pinned_input_is_kept_until_read_without_a_wait, ON_CUDA)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_NV12, 64, 48);
  g_autoptr (Rig) rig = NULL;
  g_autoptr (GstBuffer) output = NULL;
  Picture *pictures[N_FRAMES];
  GstBuffer *inputs[N_FRAMES];

  if (lacks_streams ())
    return;
  rig = rig_new ("cudarotate video-direction=90r");
  gst_harness_set_sink_caps_str (rig->harness, CUDA_CAPS);
  rig_set_input (rig, &info);
  for (gint i = 0; i < N_FRAMES; i++) {
    pictures[i] = picture_new_noise (&info, FALSE);
    inputs[i] = gst_harness_create_buffer (rig->harness, info.size);
    picture_write (pictures[i], inputs[i]);
  }
  output = warm_up (rig, gst_harness_create_buffer (rig->harness, info.size));
  check_behind_gate (rig, pictures, inputs, gate_close_for (output));
  for (gint i = 0; i < N_FRAMES; i++)
    picture_free (pictures[i]);
}

TEST (streams, a_pool_of_one_is_refilled_at_once_and_never_tears, ON_CUDA)
{
  g_autoptr (Producer) hiding = NULL, showing = NULL;
  g_auto (Scene) scene = { 0 };

  scene_init (&scene);
  hiding = producer_new_limited (&scene.info, scene.first, TRUE, 1);
  showing = producer_new_limited (&scene.info, scene.first, FALSE, 1);
  for (gint i = 0; i < 12; i++) {
    Producer *producer =
        (Producer *[]){ hiding, showing, scene.first }[i / 2 % 3];
    const Picture *input = scene.pictures[i % N_FRAMES];
    g_autoptr (GstBuffer) output =
        rig_process (scene.rig, producer_make (producer, input));

    producer_overwrite (producer);
    assert_turned (output, input);
  }
}

TEST (streams, deinterlacing_remembers_a_frame_that_is_overwritten, ON_CUDA)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_Y444_16LE, 40, 20);
  g_autoptr (Producer) first = producer_new (&info, 0, NULL),
                       producer = producer_new_limited (&info, first, FALSE, 1);
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=90r"),
                  cpu = rig_new ("cudarotate video-direction=90r backend=cpu");
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE);

  /* The rows have room for a shift. */
  gst_video_info_set_interlaced_format (&info, info.finfo->format,
      GST_VIDEO_INTERLACE_MODE_INTERLEAVED, info.width - 1, info.height);
  gst_harness_set_src_caps (rig->harness, cuda_caps (&info));
  rig_set_input (cpu, &info);
  for (gint i = 0; i < 4; i++) {
    GstBuffer *frame = producer_make (producer, input);
    g_autoptr (Picture) same = NULL, expected = NULL, actual = NULL;
    g_autoptr (GstBuffer) output = NULL;

    /* Later frames have samples at odd addresses. */
    gst_buffer_get_video_meta (frame)->offset[0] = i / 2;
    same = picture_read (frame, &info);
    expected = rig_run (cpu, same);
    output = rig_process (rig, frame);
    producer_overwrite (producer);
    actual = picture_read (output, &expected->info);
    assert_pictures_equal (actual, expected);
  }
}

static gpointer
open_later (gpointer gate)
{
  g_usleep (A_WHILE);
  gate_open (gate);
  return NULL;
}

static void
send_eos (Scene *scene)
{
  gst_harness_push_event (scene->rig->harness, gst_event_new_eos ());
}

static void
flush (Scene *scene)
{
  gst_harness_push_event (scene->rig->harness, gst_event_new_flush_start ());
  gst_harness_push_event (scene->rig->harness, gst_event_new_flush_stop (TRUE));
}

static void
ask_to_drain (Scene *scene)
{
  drain (scene->rig);
}

static void
ask_for_allocation (Scene *scene)
{
  g_autoptr (GstCaps) caps = cuda_caps (&scene->info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, FALSE);

  gst_pad_peer_query (scene->rig->harness->srcpad, query);
}

static void
stop (Scene *scene)
{
  gst_element_set_state (scene->rig->element, GST_STATE_READY);
}

TEST (streams, every_kind_of_ending_gives_the_input_back, ON_CUDA)
{
  static void (*const endings[]) (
      Scene *) = { send_eos, flush, ask_to_drain, ask_for_allocation, stop };

  if (lacks_streams ())
    return;
  for (guint i = 0; i < G_N_ELEMENTS (endings); i++) {
    g_autoptr (Producer) producer = NULL;
    g_autoptr (GstBuffer) input = NULL;
    g_auto (Scene) scene = { 0 };
    g_autoptr (GstBuffer) output = NULL;
    GThread *opener;
    Gate *gate;

    scene_init (&scene);
    producer = producer_new_limited (&scene.info, scene.first, TRUE, 1);
    input = producer_make (producer, scene.pictures[1]);
    gate = stall (scene.first);
    /* The second time, it counts as a still picture, which is kept longer. */
    gst_buffer_unref (rig_process (scene.rig, gst_buffer_ref (input)));
    output = rig_process (scene.rig, gst_buffer_ref (input));
    g_assert_true (is_kept (input));

    opener = g_thread_new ("opener", open_later, gate);
    endings[i](&scene);
    g_assert_false (is_kept (input));
    g_thread_join (opener);
    assert_turned (output, scene.pictures[1]);
  }
}

TEST (streams, a_producer_cannot_run_far_ahead_of_the_gpu, ON_CUDA)
{
  GstBuffer *inputs[GST_CR_MAX_KEPT_BUFFERS + 1];
  g_autoptr (Producer) producer = NULL;
  g_auto (Scene) scene = { 0 };
  GThread *opener = NULL;
  Gate *gate;

  if (lacks_streams ())
    return;
  scene_init (&scene);
  producer = producer_new_limited (&scene.info, scene.first, TRUE, 0);
  for (guint i = 0; i < G_N_ELEMENTS (inputs); i++)
    inputs[i] = producer_make (producer, scene.pictures[0]);

  gate = stall (scene.first);
  for (guint i = 0; i < G_N_ELEMENTS (inputs); i++) {
    if (i == GST_CR_MAX_KEPT_BUFFERS)
      opener = g_thread_new ("opener", open_later, gate);
    gst_buffer_unref (rig_process (scene.rig, gst_buffer_ref (inputs[i])));
  }
  g_assert_false (is_kept (inputs[0]));
  g_thread_join (opener);
  for (guint i = 0; i < G_N_ELEMENTS (inputs); i++)
    gst_buffer_unref (inputs[i]);
}

/* cudadownload passes our memory on, and cudaupload copies it on a stream of
 * its own without waiting for ours. On a GPU the source's many triangles keep
 * our stream behind. */
TEST (streams, a_consumer_that_does_not_wait_gets_whole_frames, ON_CUDA)
{
  static const gchar *const between[] = { "queue", "tee",
    "tee name=t ! queue ! fakesink t. ! queue" };
  const gchar *line =
      "cudatrianglesrc num-buffers=4 count=%d %s ! %s,format=RGBA,width=320,"
      "height=200 ! cudarotate %s angle=9 ! %s ! appsink name=sink";
  gint count = target == ON_GPU ? 20000 : 20;
  g_autoptr (GPtrArray) expected = pipeline_collect (pipeline_new (
      line, count, "backend=cpu", "video/x-raw", "backend=cpu", "identity"));

  for (guint i = 0; i < 2 * G_N_ELEMENTS (between); i++) {
    g_autofree gchar *rest = g_strdup_printf (CUDA_CAPS
        " ! %s ! cudadownload ! video/x-raw ! cudaupload ! " CUDA_CAPS,
        between[i / 2]);
    g_autoptr (GPtrArray) result = pipeline_collect (pipeline_new (
        line, count, "", CUDA_CAPS, i % 2 ? "backend=cpu" : "", rest));

    assert_same_frames (result, expected);
  }
}

#if HAS_STREAMS
/* The kernel runs on the default stream, but this consumer knows only the
 * memory's, and reads on one that takes turns with no other. */
TEST (streams, syncing_the_memory_is_enough_behind_a_tee, ON_CUDA)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_RGBA, 16, 1);
  g_autoptr (Rig) rig =
      rig_new_chain ("cudarotate name=it video-direction=horiz ! " CUDA_CAPS
                     " ! tee ! cudaupload");
  g_autoptr (GstBuffer) earlier = NULL, output = NULL;
  guint32 row[16], seen[16];
  CUDA_MEMCPY2D copy = { .srcMemoryType = CU_MEMORYTYPE_DEVICE,
    .dstMemoryType = CU_MEMORYTYPE_HOST,
    .dstHost = seen,
    .srcPitch = sizeof row,
    .dstPitch = sizeof row,
    .WidthInBytes = sizeof row,
    .Height = 1 };
  GstCudaMemory *memory;
  GstBuffer *input;
  GThread *opener;
  CUstream stream;
  GstMapInfo map;

  gst_harness_set_sink_caps_str (rig->harness, CUDA_CAPS);
  rig_set_input (rig, &info);
  for (gint i = 0; i < 16; i++)
    row[i] = g_test_rand_int ();
  input = gst_harness_create_buffer (rig->harness, sizeof row);
  gst_buffer_fill (input, 0, row, sizeof row);
  earlier = warm_up (rig, gst_harness_create_buffer (rig->harness, sizeof row));
  memory = gst_cr_buffer_peek_cuda (earlier);
  g_assert_true (gst_cuda_context_push (memory->context));
  g_assert_cmpint (
      CuStreamCreate (&stream, CU_STREAM_NON_BLOCKING), ==, CUDA_SUCCESS);

  opener =
      g_thread_new ("opener", open_later, gate_close (memory->context, NULL));
  output = rig_process (rig, input);
  gst_cuda_memory_sync (gst_cr_buffer_peek_cuda (output));
  g_assert_true (gst_buffer_map (output, &map, GST_MAP_READ | GST_MAP_CUDA));
  copy.srcDevice = (CUdeviceptr) map.data;
  g_assert_cmpint (CuMemcpy2DAsync (&copy, stream), ==, CUDA_SUCCESS);
  g_assert_cmpint (CuStreamSynchronize (stream), ==, CUDA_SUCCESS);
  gst_buffer_unmap (output, &map);
  for (gint i = 0; i < 16; i++)
    g_assert_cmphex (seen[i], ==, row[15 - i]);

  g_thread_join (opener);
  g_assert_cmpint (CuStreamDestroy (stream), ==, CUDA_SUCCESS);
  gst_cuda_context_pop (NULL);
}
#endif

TEST (streams, the_cpu_leaves_no_upload_pending, ON_CUDA)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_NV12, 64, 48);
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE);
  g_autoptr (Rig) rig = NULL;
  g_autoptr (GstBuffer) output = NULL;

  rig = rig_new ("cudarotate backend=cpu video-direction=90r");
  gst_harness_set_sink_caps_str (rig->harness, CUDA_CAPS);
  rig_set_input (rig, &info);
  output = rig_process (rig, picture_to_buffer (input));
  g_assert_false (GST_MEMORY_FLAGS (gst_buffer_peek_memory (output, 0)) &
      (GST_CUDA_MEMORY_TRANSFER_NEED_UPLOAD | GST_CR_NEED_SYNC));

  /* This makes the test read what the device has. */
  GST_MINI_OBJECT_FLAG_SET (gst_buffer_peek_memory (output, 0),
      GST_CUDA_MEMORY_TRANSFER_NEED_DOWNLOAD);
  assert_turned (output, input);
}
