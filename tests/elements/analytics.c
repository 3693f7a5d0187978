/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Analytics metas through cudarotate, and as cudatensor's regions. */
#include "config.h"

#include "support/elements.h"

#ifndef HAVE_ANALYTICS
TEST (analytics, all, ON_ALL)
{
  g_test_skip ("needs GStreamer's analytics library, of 1.24 or later");
}
#else
#include <gst/analytics/analytics.h>
#include <math.h>

#define FRAME "format=GRAY8,width=640,height=480"
#define BOX(...) ((GstVideoRectangle){ __VA_ARGS__ })

static guint
add_detection (GstBuffer *buffer, GstVideoRectangle box)
{
  GstAnalyticsODMtd mtd;

  gst_analytics_relation_meta_add_od_mtd (
      gst_buffer_add_analytics_relation_meta (buffer),
      g_quark_from_static_string ("cat"), box.x, box.y, box.w, box.h, 0.5f,
      &mtd);
  return mtd.id;
}

static GstAnalyticsODMtd
first_detection (GstBuffer *buffer)
{
  GstAnalyticsODMtd mtd;

  g_assert_true (gst_analytics_relation_meta_get_od_mtd (
      gst_buffer_get_analytics_relation_meta (buffer), 0, &mtd));
  g_assert_cmpuint (gst_analytics_od_mtd_get_obj_type (&mtd), ==,
      g_quark_from_static_string ("cat"));
  return mtd;
}

static gsize
count_entries (GstBuffer *buffer)
{
  GstAnalyticsRelationMeta *meta =
      gst_buffer_get_analytics_relation_meta (buffer);

  return meta ? gst_analytics_relation_get_length (meta) : 0;
}

static void
check_detection (
    const gchar *properties, GstVideoRectangle box, GstVideoRectangle expected)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate %s", properties);
  GstBuffer *input = rig_start (rig, FRAME);
  g_autoptr (GstBuffer) output = NULL;
  GstAnalyticsODMtd found;
  gfloat confidence;

  add_detection (input, box);
  output = rig_process (rig, input);
  found = first_detection (output);
  gst_analytics_od_mtd_get_location (
      &found, &box.x, &box.y, &box.w, &box.h, &confidence);
  g_assert_cmpmem (&box, sizeof box, &expected, sizeof expected);
  g_assert_cmpfloat (confidence, ==, 0.5);
}

TEST (analytics, boxes_move_with_the_picture, ON_ALL)
{
  check_detection (
      "video-direction=90r", BOX (10, 20, 100, 50), BOX (410, 10, 50, 100));
  check_detection (
      "video-direction=180", BOX (0, 0, 640, 480), BOX (0, 0, 640, 480));
  check_detection (
      "angle=45", BOX (270, 190, 100, 100), BOX (249, 169, 142, 142));
  check_detection ("crop-left=40", BOX (10, 20, 100, 50), BOX (0, 20, 70, 50));
  check_detection ("zoom=2 pan-x=-1 pan-y=-1", BOX (10, 20, 100, 50),
      BOX (20, 40, 200, 100));
}

static void
add_label (GstBuffer *buffer, const gchar *label, gint of)
{
  GstAnalyticsRelationMeta *meta =
      gst_buffer_get_analytics_relation_meta (buffer);
  GstAnalyticsClsMtd mtd;

  gst_analytics_relation_meta_add_one_cls_mtd (
      meta, 1, g_quark_from_static_string (label), &mtd);
  if (of >= 0)
    gst_analytics_relation_meta_set_relation (
        meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, of, mtd.id);
}

static const gchar *
label_of (GstBuffer *buffer, guint id)
{
  GstAnalyticsClsMtd mtd;

  g_assert_true (gst_analytics_relation_meta_get_cls_mtd (
      gst_buffer_get_analytics_relation_meta (buffer), id, &mtd));
  return g_quark_to_string (gst_analytics_cls_mtd_get_quark (&mtd, 0));
}

TEST (analytics, what_leaves_the_picture_takes_its_labels_along, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate angle=45");

  /* A pool's buffer comes back with its emptied meta. */
  for (gint frame = 0; frame < 3; frame++) {
    GstBuffer *input = rig_start (rig, FRAME);
    g_autoptr (GstBuffer) output = NULL;

    add_label (input, "gone", (gint) add_detection (input, BOX (0, 0, 10, 10)));
    add_label (
        input, "kept", (gint) add_detection (input, BOX (300, 200, 10, 10)));
    add_label (input, "indoors", -1);
    output = rig_process (rig, input);

    g_assert_cmpuint (count_entries (output), ==, 3);
    first_detection (output);
    g_assert_cmpstr (label_of (output, 1), ==, "kept");
    g_assert_cmpstr (label_of (output, 2), ==, "indoors");
    g_assert_cmpint (gst_analytics_relation_meta_get_relation (
                         gst_buffer_get_analytics_relation_meta (output), 0, 1),
        ==, GST_ANALYTICS_REL_TYPE_RELATE_TO);
  }
}

TEST (analytics, detections_are_regions_after_the_rois, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudatensor max-regions=4 width=8 height=8");
  GstBuffer *input = rig_start (rig, FRAME);
  g_autoptr (GstBuffer) output = NULL;
  const GstStructure *fields;

  add_label (input, "any", (gint) add_detection (input, BOX (0, 0, 8, 8)));
  add_detection (input, BOX (100, 50, 16, 16));
  add_region (input, 70, BOX (0, 0, 8, 8));
  output = rig_process (rig, input);
  fields = transform_fields (output);
  for (guint i = 0; i < 3; i++)
    g_assert_cmpint (g_value_get_int (gst_value_array_get_value (
                         gst_structure_get_value (fields, "ids"), i)),
        ==, ((gint[]){ 70, 0, 2 })[i]);
  assert_matrix (gst_value_array_get_value (
                     gst_structure_get_value (fields, "matrices"), 2),
      (gdouble[]){ 2, 0, 100, 0, 2, 50 });
}

#if GST_CHECK_VERSION(1, 26, 0)
static void
check_oriented (
    const gchar *properties, GstVideoRectangle expected, gdouble expected_angle)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate %s", properties);
  GstBuffer *input = rig_start (rig, FRAME);
  g_autoptr (GstBuffer) output = NULL;
  GstAnalyticsODMtd found;
  GstVideoRectangle box;
  gfloat angle;

  gst_analytics_relation_meta_add_oriented_od_mtd (
      gst_buffer_add_analytics_relation_meta (input),
      g_quark_from_static_string ("cat"), 270, 120, 100, 40, 0.25f, 1, NULL);
  output = rig_process (rig, input);
  found = first_detection (output);
  gst_analytics_od_mtd_get_oriented_location (
      &found, &box.x, &box.y, &box.w, &box.h, &angle, NULL);
  g_assert_cmpmem (&box, sizeof box, &expected, sizeof expected);
  g_assert_cmpfloat_with_epsilon (
      remainder (angle - expected_angle, G_PI), 0, 1e-5);
}

TEST (analytics, oriented_boxes_turn_and_mirror, ON_ALL)
{
  check_oriented ("flip=horizontal", BOX (270, 120, 100, 40), -0.25);
  check_oriented ("flip=vertical", BOX (270, 320, 100, 40), -0.25);
  check_oriented (
      "video-direction=90r", BOX (290, 300, 100, 40), 0.25 + G_PI / 2);
  check_oriented ("angle=30", BOX (320, 133, 100, 40), 0.25 + G_PI / 6);
}

static gsize
count_masks_after (const gchar *properties)
{
  g_autoptr (GstBuffer) mask = gst_buffer_new_and_alloc (16);
  Rig *rig = rig_new ("cudarotate %s", properties);
  GstBuffer *frame = rig_start (rig, FRAME);
  GstAnalyticsSegmentationMtd mtd;
  gsize count;

  gst_buffer_add_video_meta (mask, 0, GST_VIDEO_FORMAT_GRAY8, 4, 4);
  gst_analytics_relation_meta_add_segmentation_mtd (
      gst_buffer_add_analytics_relation_meta (frame), gst_buffer_ref (mask),
      GST_SEGMENTATION_TYPE_SEMANTIC, 1, (guint[]){ 1 }, 300, 200, 40, 40,
      &mtd);
  frame = rig_process (rig, frame);
  count = count_entries (frame);
  gst_buffer_unref (frame);
  rig_free (rig);
  g_assert_cmpint (GST_MINI_OBJECT_REFCOUNT_VALUE (mask), ==, 1);
  return count;
}

TEST (analytics, masks_are_moved_or_removed_and_never_leak, ON_ALL)
{
  g_assert_cmpuint (
      count_masks_after ("zoom=2"), ==, GST_CHECK_VERSION (1, 28, 0));
  g_assert_cmpuint (count_masks_after ("crop-left=400"), ==, 0);
  g_assert_cmpuint (count_masks_after ("flip=vertical"), ==, 0);
  g_assert_cmpuint (count_masks_after ("angle=3"), ==, 0);
  g_assert_cmpuint (count_masks_after ("yaw=3"), ==, 0);
}

TEST (analytics, a_models_tensors_stay_only_with_an_unmoved_picture, ON_ALL)
{
  for (gint turns = 0; turns < 2; turns++) {
    g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=%d", turns);
    g_autoptr (GstBuffer) output = NULL;
    GstBuffer *input;
    gboolean can_stay;

    gst_harness_set_sink_caps_str (rig->harness, "video/x-raw,format=RGB");
    input = rig_start (rig, FRAME);
    /* Before 1.28 it cannot be copied at all. */
    can_stay =
        gst_buffer_add_tensor_meta (input)->meta.info->transform_func != NULL;
    output = rig_process (rig, input);
    g_assert_cmpint (
        gst_buffer_get_tensor_meta (output) != NULL, ==, can_stay && !turns);
  }
}
#endif

#ifdef HAVE_KEYPOINTS
TEST (analytics, a_pose_is_moved_whole_or_dropped, ON_ALL)
{
  static const gint seen[] = { 10, 20, 600, 20 }, unseen[] = { 500, 9, 600, 9 },
                    bone[] = { 0, 1 };
  g_autoptr (Rig) rig =
      rig_new ("cudarotate video-direction=90r crop-bottom=320");
  GstBuffer *input = rig_start (rig, FRAME);
  GstAnalyticsRelationMeta *meta =
      gst_buffer_add_analytics_relation_meta (input);
  g_autoptr (GstBuffer) output = NULL;
  GstAnalyticsKeypointDimensions dimensions;
  GstAnalyticsMtd group, joints[2];

  for (gint i = 0; i < 2; i++)
    gst_analytics_relation_meta_add_keypoints_group (meta, "arm",
        GST_ANALYTICS_KEYPOINT_DIMENSIONS_2D, 4, i ? seen : unseen, 2, NULL,
        NULL, 2, bone, &group);
  output = rig_process (rig, input);
  meta = gst_buffer_get_analytics_relation_meta (output);
  g_assert_cmpuint (gst_analytics_relation_get_length (meta), ==, 3);
  g_assert_true (gst_analytics_relation_meta_get_group_mtd (meta, 0, &group));
  g_assert_true (gst_analytics_mtd_has_semantic_tag (&group, "arm"));
  for (gint i = 0; i < 2; i++) {
    gint x, y;

    g_assert_true (gst_analytics_group_mtd_get_member (&group, i, &joints[i]));
    gst_analytics_keypoint_mtd_get_position (
        &joints[i], &x, &y, NULL, &dimensions);
    g_assert_cmpint (x, ==, 479 - seen[2 * i + 1]);
    g_assert_cmpint (y, ==, seen[2 * i]);
  }
  g_assert_true (gst_analytics_relation_meta_get_relation (
      meta, joints[0].id, joints[1].id));
}
#endif
#endif
