/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames with a picture for each eye. */
#include "support/elements.h"

static Picture *
cut_eye (const Picture *frame, gboolean is_stacked, gint eye)
{
  gint crop[4] = { 0 };

  crop[2 * is_stacked + !eye] =
      (is_stacked ? frame->info.height : frame->info.width) / 2;
  return picture_cut (frame, crop);
}

TEST (stereo, each_eye_is_corrected_as_a_frame_of_its_own, ON_ALL)
{
  static const gchar *const settings[] = { "video-direction=90r",
    "flip=horizontal", "video-direction=180", "angle=7", "zoom=2 pan-x=1",
    "angle=-20 canvas=expand", "lens-k1=-0.2 interpolation=bicubic",
    "crop-left=2 crop-bottom=4" };

  for (gint round = 0; round < rounds (40); round++) {
    const gboolean is_stacked = g_test_rand_bit ();
    const gchar *setting = random_item (settings);
    GstVideoInfo info = video_info (
        random_format (FALSE), 4 * random_int (3, 20), 4 * random_int (3, 20));
    g_autoptr (Picture) in = NULL, out = NULL;

    GST_VIDEO_INFO_MULTIVIEW_MODE (&info) = is_stacked
        ? GST_VIDEO_MULTIVIEW_MODE_TOP_BOTTOM
        : GST_VIDEO_MULTIVIEW_MODE_SIDE_BY_SIDE;
    in = picture_new_noise (&info, TRUE);
    out = rotate (in, "%s", setting);
    g_assert_cmpint (GST_VIDEO_INFO_MULTIVIEW_MODE (&out->info), ==,
        GST_VIDEO_INFO_MULTIVIEW_MODE (&info));
    for (gint eye = 0; eye < 2; eye++) {
      g_autoptr (Picture) alone = cut_eye (in, is_stacked, eye),
                          expected = rotate (alone, "%s", setting),
                          actual = cut_eye (out, is_stacked, eye);

      assert_pictures_equal (actual, expected);
    }
  }
}

TEST (stereo, deinterlacing_stops_at_the_seam, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=90r");
  GstBuffer *input = rig_start (rig,
      "format=GRAY8,width=8,height=16,multiview-mode=top-bottom,"
      "interlace-mode=interleaved");
  g_autoptr (Picture) out = NULL;

  gst_buffer_memset (input, 64, 200, 64);
  out = rig_run_buffer (rig, input);
  FOR_EACH_SAMPLE (out)
    g_assert_cmpfloat (AT (out, c, x, y), ==, y < 8 ? 0 : 200);
}

#define SIDE_BY_SIDE \
  "format=NV12,width=64,height=48,multiview-mode=side-by-side"

TEST (stereo, squeezed_eyes_keep_their_shape, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=90r");
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_NV12, 64, 48), out;
  g_autoptr (Picture) in = NULL;

  GST_VIDEO_INFO_MULTIVIEW_MODE (&info) = GST_VIDEO_MULTIVIEW_MODE_SIDE_BY_SIDE;
  GST_VIDEO_INFO_MULTIVIEW_FLAGS (&info) =
      GST_VIDEO_MULTIVIEW_FLAGS_HALF_ASPECT;
  in = picture_new_noise (&info, FALSE);
  picture_free (rig_run (rig, in));
  out = rig_output_info (rig);
  gst_video_multiview_video_info_change_mode (
      &out, GST_VIDEO_MULTIVIEW_MODE_SEPARATED, GST_VIDEO_MULTIVIEW_FLAGS_NONE);
  g_assert_cmpint (out.width * out.par_n * 64, ==, out.height * out.par_d * 48);
}

TEST (stereo, boxes_and_points_follow_their_eye, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=90r");
  GstBuffer *input = rig_start (rig, SIDE_BY_SIDE);
  g_autoptr (GstBuffer) output = NULL;
  GstVideoRegionOfInterestMeta *box;
  gdouble x = 34, y = 8;

  add_region (input, 1, (GstVideoRectangle){ 34, 8, 4, 10 });
  output = rig_process (rig, input);
  box = gst_buffer_get_video_region_of_interest_meta_id (output, 1);
  g_assert_cmpuint (box->x, ==, 48 + 30);
  g_assert_cmpuint (box->y, ==, 2);
  g_assert_null (transform_fields (output));
  g_assert_true (emit_point (rig, "map-to-output", &x, &y));
  g_assert_true (x == 48 + 40 && y == 2);
  g_assert_true (emit_point (rig, "map-to-input", &x, &y));
  g_assert_true (x == 34 && y == 8);
}

TEST (stereo, a_packing_that_cannot_be_kept_is_named, ON_ALL)
{
#define RGB "format=RGB,width=64,height=48,multiview-mode="
  static const gchar *const cases[][3] = {
    { "cudarotate angle=3", RGB "checkerboard", "*checkerboard*interleaved*" },
    { "cudarotate flip=horizontal", RGB "column-interleaved", "*column-*" },
    { "cudarotate flip=vertical", RGB "row-interleaved", "*row-interleaved*" },
    { "cudarotate flip=vertical", SIDE_BY_SIDE ",width=66", "*input*halves*" },
    { "cudarotate crop-left=1", SIDE_BY_SIDE, "*side-by-side*output*halves*" },
    { "cudatensor width=8 height=8", SIDE_BY_SIDE, "*side-by-side*tensor*" },
  };
  g_autoptr (Rig) still = rig_new ("cudarotate"),
                  mirror = rig_new ("cudarotate flip=horizontal");

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_new ("%s", cases[i][0]);

    rig_check_refusal (rig, cases[i][1], cases[i][2]);
  }
  gst_buffer_unref (rig_check_caps (still, RGB "checkerboard", "width=64"));
  gst_buffer_unref (rig_check_caps (mirror, RGB "row-interleaved", "width=64"));
}
