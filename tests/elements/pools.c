/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Allocation queries, from upstream and to downstream. */
#include "support/rig.h"

/* Its blocks are system memory, marked with the allocator. */
G_DECLARE_FINAL_TYPE (
    TestAllocator, test_allocator, TEST, ALLOCATOR, GstAllocator)

struct _TestAllocator
{
  GstAllocator parent;
};

G_DEFINE_FINAL_TYPE (TestAllocator, test_allocator, GST_TYPE_ALLOCATOR)

#define MARK g_quark_from_static_string ("test-allocator")

static GstMemory *
test_allocator_alloc (
    GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  GstMemory *memory = gst_allocator_alloc (NULL, size, params);

  gst_mini_object_set_qdata (GST_MINI_OBJECT (memory), MARK, allocator, NULL);
  return memory;
}

static void
test_allocator_class_init (TestAllocatorClass *klass)
{
  GST_ALLOCATOR_CLASS (klass)->alloc = test_allocator_alloc;
}

static void
test_allocator_init (TestAllocator *self)
{
  GST_ALLOCATOR (self)->mem_type = "test";
}

/* As unixfdsink does. */
static GstPadProbeReturn
demand_allocator (GstPad *pad, GstPadProbeInfo *info, gpointer allocator)
{
  if (GST_IS_BUFFER (info->data)) {
    GstMemory *memory = gst_buffer_peek_memory (info->data, 0);

    g_assert_true (gst_mini_object_get_qdata (GST_MINI_OBJECT (memory), MARK) ==
        allocator);
  } else if (GST_QUERY_TYPE (info->data) == GST_QUERY_ALLOCATION) {
    gst_query_add_allocation_param (info->data, allocator, NULL);
    return GST_PAD_PROBE_HANDLED;
  }
  return GST_PAD_PROBE_OK;
}

#define SOURCE \
  "videotestsrc num-buffers=3 pattern=ball ! " \
  "video/x-raw,format=NV12,width=151,height=70 ! "

TEST (pools, an_allocator_without_a_pool_is_used, ON_ALL)
{
  static const gchar *const lines[] = {
    SOURCE
    "cudarotate %s video-direction=90r ! video/x-raw ! appsink name=sink",
    SOURCE "cudarotate %s angle=12 ! video/x-raw ! appsink name=sink",
    SOURCE "cudatensor %s ! other/tensors ! appsink name=sink",
    "cudatrianglesrc %s num-buffers=3 count=9 ! "
    "video/x-raw,format=RGB,width=151,height=70 ! appsink name=sink",
  };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (lines); i++) {
    g_autoptr (GstAllocator) allocator =
        gst_object_ref_sink (g_object_new (test_allocator_get_type (), NULL));
    g_autoptr (GPtrArray) expected =
        pipeline_collect (pipeline_new (lines[i / 2], "backend=cpu"));
    GstElement *pipeline = pipeline_new (lines[i / 2], "@");
    g_autoptr (GstElement) sink =
        gst_bin_get_by_name (GST_BIN (pipeline), "sink");
    g_autoptr (GPtrArray) result = NULL;

    /* Up to 1.26, unixfdsink's has this flag. */
    if (i % 2)
      GST_OBJECT_FLAG_SET (allocator, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC);
    gst_pad_add_probe (sink->sinkpads->data,
        GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_BUFFER |
            GST_PAD_PROBE_TYPE_PUSH,
        demand_allocator, allocator, NULL);
    result = pipeline_collect (pipeline);
    assert_same_frames (result, expected);
  }
}

typedef struct
{
  GstPad *pad;
  GstCaps *caps;
  gint is_done;
} Asker;

static gboolean
ask (Asker *asker)
{
  g_autoptr (GstQuery) query = gst_query_new_allocation (asker->caps, TRUE);

  return gst_pad_query (asker->pad, query);
}

static gpointer
keep_asking (gpointer data)
{
  Asker *asker = data;

  while (!g_atomic_int_get (&asker->is_done)) {
    ask (asker);
    g_usleep (20);
  }
  return NULL;
}

/* Any warning is fatal, and the stand-in would count a context that is left
 * over. */
TEST (pools, a_query_is_refused_while_the_element_stops, ON_ALL)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_RGBA, 16, 16);
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);

  for (gint i = 0; i < rounds (40); i++) {
    long objects = driver_counts ().live_objects;
    g_autoptr (Rig) rig =
        rig_new ("%s angle=3", i % 2 ? "cudatensor" : "cudarotate");
    Asker asker = { rig->element->sinkpads->data, caps, FALSE };
    GThread *thread;

    rig_set_input (rig, &info);
    gst_buffer_unref (rig_process (rig, picture_to_buffer (input)));
    g_assert_true (ask (&asker));

    thread = g_thread_new ("asker", keep_asking, &asker);
    g_usleep (random_int (0, 300));
    gst_element_set_state (rig->element, GST_STATE_READY);
    g_atomic_int_set (&asker.is_done, TRUE);
    g_thread_join (thread);

    gst_pad_mark_reconfigure (rig->element->srcpads->data);
    g_assert_false (ask (&asker));
    g_assert_cmpuint (
        count_messages (rig->bus, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING, ""),
        ==, 0);
    g_clear_pointer (&rig, rig_free);
    assert_driver_objects (objects);
  }
}
