/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudatensor's types, layouts and batches. */
#include "support/elements.h"

#define FRAME "format=RGB,width=64,height=48"
#define SIDE 4
#define ITEM_BYTES (3 * SIDE * SIDE)
#define BATCH "cudatensor type=uint8 layout=nhwc width=4 height=4 max-regions="

static void
check_caps (const gchar *properties, const gchar *downstream,
    const gchar *expected, gsize size)
{
  g_autoptr (Rig) rig = rig_new ("cudatensor %s", properties);
  g_autofree gchar *text = g_strconcat ("other/tensors,", expected, NULL);
  g_autoptr (GstCaps) wanted = gst_caps_from_string (text), caps = NULL;
  g_autoptr (GstBuffer) output = NULL;
  GstBuffer *input;

  gst_harness_set_sink_caps_str (rig->harness, downstream);
  input = rig_start (rig, FRAME);
  add_region (input, 1, (GstVideoRectangle){ 0, 0, 8, 8 });
  output = rig_process (rig, input);
  caps = gst_pad_get_current_caps (rig->harness->sinkpad);
  g_assert_true (gst_structure_is_subset (
      gst_caps_get_structure (caps, 0), gst_caps_get_structure (wanted, 0)));
  g_assert_cmpuint (gst_buffer_get_size (output), ==, size);
}

TEST (regions, caps_follow_type_layout_and_batch, ON_ALL)
{
  check_caps ("type=uint8 width=5 height=3", "other/tensors",
      "types=uint8,dimensions=(string)5:3:3:1", 45);
  check_caps ("type=float16 layout=nhwc", "other/tensors",
      "types=float16,dimensions=(string)3:64:48:1", 18432);
  check_caps ("max-regions=7 width=5 height=2", "other/tensors",
      "types=float32,dimensions=(string)5:2:3:7", 840);
  check_caps ("max-regions=2 layout=nhwc canvas=keep",
      "other/"
      "tensors,types={uint8,float32},dimensions=(string){5:2:3:2,3:5:2:2:1}",
      "types=float32,dimensions=(string)3:5:2:2:1", 240);
  if (target != ON_CPU)
    check_caps ("type=uint8 width=5 height=3",
        "other/tensors(memory:CUDAMemory)", "types=uint8", 45);
}

TEST (regions, refusals_name_the_property, ON_ALL)
{
  static const gchar *const cases[][3] = {
    { "", "other/tensors,types=uint8", "*set type=uint8*" },
    { "", "other/tensors,dimensions=(string)3:20:10:1", "*set layout=nhwc.*" },
    { "", "other/tensors,dimensions=(string)20:10:3:4",
        "*set max-regions=4.*" },
    { "width=8", "other/tensors,dimensions=(string)20:10:3",
        "*set width=20.*" },
    { "canvas=keep", "other/tensors,dimensions=(string)20:10:3",
        "*set width=20 height=10.*" },
    { "", "other/tensors,dimensions=(string)20:10:1:1", "*20:10:1:1*layout*" },
    { "max-regions=2 width=8", "other/tensors", "*set width and height*" },
    { "max-regions=256 width=4096 height=4096", "other/tensors",
        "*4 GiB*max-regions*" },
    { "type=float16 scale=1000", "other/tensors", "*beyond float16*" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_new ("cudatensor %s", cases[i][0]);

    gst_harness_set_sink_caps_str (rig->harness, cases[i][1]);
    rig_check_refusal (rig, FRAME, cases[i][2]);
  }
}

TEST (regions, the_kind_of_tensor_is_read_at_the_start, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudatensor type=uint8 width=4 height=4");
  g_autoptr (GstBuffer) output = NULL;

  gst_buffer_unref (rig_process (rig, rig_start (rig, FRAME)));
  gst_util_set_object_arg (G_OBJECT (rig->element), "type", "float32");
  g_object_set (rig->element, "max-regions", 3, "width", 8, NULL);
  output = rig_process (rig, rig_start (rig, FRAME));
  g_assert_cmpuint (gst_buffer_get_size (output), ==, 2 * ITEM_BYTES);
}

static GstBuffer *
start_with_noise (Rig *rig, Picture **noise)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_RGB, 64, 48);
  GstBuffer *buffer;

  *noise = picture_new_noise (&info, FALSE);
  rig_set_input (rig, &info);
  buffer = picture_to_buffer (*noise);
  GST_BUFFER_PTS (buffer) = 7;
  GST_BUFFER_DURATION (buffer) = 3;
  return buffer;
}

static guint8
item_value (GstBuffer *batch, gint item, gint c, gint x, gint y)
{
  guint8 byte;

  g_assert_cmpuint (gst_buffer_extract (batch,
                        item * ITEM_BYTES + (y * SIDE + x) * 3 + c, &byte, 1),
      ==, 1);
  return byte;
}

#define FOR_EACH_VALUE \
  for (gint i = 0, c = 0, x = 0, y = 0; i < ITEM_BYTES; \
       i++, c = i % 3, x = i / 3 % SIDE, y = i / 3 / SIDE)

static const GValue *
item_field (GstBuffer *batch, const gchar *name, gint item)
{
  return gst_value_array_get_value (
      gst_structure_get_value (transform_fields (batch), name), item);
}

static void
assert_count (GstBuffer *batch, gint expected)
{
  const GstStructure *fields = transform_fields (batch);
  gint count = -1;

  gst_structure_get_int (fields, "count", &count);
  g_assert_cmpint (count, ==, expected);
  g_assert_cmpint (
      gst_value_array_get_size (gst_structure_get_value (fields, "ids")), ==,
      expected);
}

TEST (regions, overflow_goes_on_in_further_buffers, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new (BATCH "3 flip=horizontal");
  g_autoptr (Picture) noise = NULL;
  GstBuffer *input = start_with_noise (rig, &noise);

  for (gint n = 0; n < 7; n++)
    add_region (
        input, 100 - n, (GstVideoRectangle){ 9 * n, 5 * n, SIDE, SIDE });
  GST_BUFFER_FLAG_SET (input, GST_BUFFER_FLAG_DISCONT);
  g_assert_cmpint (gst_harness_push (rig->harness, input), ==, GST_FLOW_OK);
  g_assert_cmpuint (gst_harness_buffers_in_queue (rig->harness), ==, 3);

  for (gint first = 0; first < 7; first += 3) {
    g_autoptr (GstBuffer) batch = gst_harness_pull (rig->harness);

    g_assert_cmpuint (GST_BUFFER_PTS (batch), ==, 7);
    g_assert_cmpint (GST_BUFFER_IS_DISCONT (batch), ==, first == 0);
    assert_count (batch, MIN (7 - first, 3));
    for (gint item = 0, n = first; item < 3; item++, n++) {
      FOR_EACH_VALUE g_assert_cmpfloat (item_value (batch, item, c, x, y), ==,
          n < 7 ? AT (noise, c, 9 * n + SIDE - 1 - x, 5 * n + y) : 0);
      if (n >= 7)
        continue;
      g_assert_cmpint (
          g_value_get_int (item_field (batch, "ids", item)), ==, 100 - n);
      assert_matrix (item_field (batch, "matrices", item),
          (gdouble[]){ -1, 0, 9 * n + SIDE, 0, 1, 5 * n });
    }
  }
}

/* The pool hands out the same buffer, whose meta stays on it. */
TEST (regions, each_frame_has_its_own_boxes, ON_ALL)
{
  static const gint counts[] = { 2, 2, 3, 3, 1, 1 };
  g_autoptr (Rig) rig = rig_new (BATCH "3");

  for (gint frame = 0; frame < (gint) G_N_ELEMENTS (counts); frame++) {
    g_autoptr (Picture) noise = NULL;
    g_autoptr (GstBuffer) batch = NULL;
    GstBuffer *input = start_with_noise (rig, &noise);

    for (gint n = 0; n < counts[frame]; n++)
      add_region (input, 10 * frame + n,
          (GstVideoRectangle){ 7 * frame, 5 * n + frame, SIDE, SIDE });
    batch = rig_process (rig, input);
    assert_count (batch, counts[frame]);
    for (gint n = 0; n < counts[frame]; n++) {
      g_assert_cmpint (
          g_value_get_int (item_field (batch, "ids", n)), ==, 10 * frame + n);
      assert_matrix (item_field (batch, "matrices", n),
          (gdouble[]){ 1, 0, 7 * frame, 0, 1, 5 * n + frame });
      FOR_EACH_VALUE g_assert_cmpfloat (item_value (batch, n, c, x, y), ==,
          AT (noise, c, 7 * frame + x, 5 * n + frame + y));
    }
  }
}

TEST (regions, a_frame_without_regions_is_a_gap, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new (BATCH "2");
  g_autoptr (Picture) noise = NULL;
  g_autoptr (GstEvent) event = NULL;
  GstBuffer *input = start_with_noise (rig, &noise);
  GstClockTime time, duration;

  rig_count_events (rig, GST_EVENT_GAP);
  g_assert_cmpint (gst_harness_push (rig->harness, input), ==, GST_FLOW_OK);
  g_assert_cmpuint (gst_harness_buffers_received (rig->harness), ==, 0);
  event = gst_harness_try_pull_event (rig->harness);
  gst_event_parse_gap (event, &time, &duration);
  g_assert_cmpuint (time, ==, 7);
  g_assert_cmpuint (duration, ==, 3);
}

TEST (regions, odd_boxes_give_defined_items, ON_ALL)
{
  g_autoptr (Rig) rig =
      rig_new (BATCH "6 canvas=stretch background=0xff505050");
  g_autoptr (Picture) noise = NULL;
  g_autoptr (GstBuffer) batch = NULL;
  GstBuffer *input = start_with_noise (rig, &noise);

  add_region (input, 0, (GstVideoRectangle){ 10, 10, 0, 5 });
  add_region (input, 1, (GstVideoRectangle){ G_MAXINT, 0, -1, 5 });
  add_region (input, 2, (GstVideoRectangle){ 60, 44, -1, 100 });
  add_region (input, 3, (GstVideoRectangle){ -3, -2, 7, 6 });
  add_region (input, 4, (GstVideoRectangle){ 20, 30, 1, SIDE });
  batch = rig_process (rig, input);
  assert_count (batch, 5);
  FOR_EACH_VALUE
  {
    g_assert_cmpuint (item_value (batch, 0, c, x, y), ==, 0x50);
    g_assert_cmpuint (item_value (batch, 1, c, x, y), ==, 0x50);
    g_assert_cmpfloat (
        item_value (batch, 2, c, x, y), ==, AT (noise, c, 60 + x, 44 + y));
    g_assert_cmpfloat (item_value (batch, 3, c, x, y), ==, AT (noise, c, x, y));
    g_assert_cmpfloat (
        item_value (batch, 4, c, x, y), ==, AT (noise, c, 20, 30 + y));
    g_assert_cmpuint (item_value (batch, 5, c, x, y), ==, 0);
  }
}

TEST (regions, boxes_count_from_the_buffers_corner, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new (BATCH "1");
  g_autoptr (Picture) noise = NULL;
  g_autoptr (GstBuffer) batch = NULL;
  GstBuffer *input = start_with_noise (rig, &noise);

  add_crop (input, (GstVideoRectangle){ 11, 6, 30, 30 });
  add_region (input, 0, (GstVideoRectangle){ 5, 20, 10, SIDE });
  batch = rig_process (rig, input);
  assert_matrix (
      item_field (batch, "matrices", 0), (gdouble[]){ 1, 0, 11, 0, 1, 20 });
  FOR_EACH_VALUE g_assert_cmpfloat (
      item_value (batch, 0, c, x, y), ==, AT (noise, c, 11 + x, 20 + y));
}

TEST (regions, a_bent_batch_has_ids_but_no_matrices, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new (BATCH "2 lens-k1=-0.1");
  GstBuffer *input = rig_start (rig, FRAME);
  g_autoptr (GstBuffer) batch = NULL;

  add_region (input, 9, (GstVideoRectangle){ 5, 20, 10, 10 });
  batch = rig_process (rig, input);
  assert_count (batch, 1);
  g_assert_false (
      gst_structure_has_field (transform_fields (batch), "matrices"));
}
