/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Interlaced input: deinterlacing, and fields that are resampled apart. */
#include <math.h>

#include "cpu/cpu.h"
#include "plan/fields.h"
#include "support/compare.h"
#include "support/elements.h"

#define PROGRESSIVE "video/x-raw,interlace-mode=progressive"

static GstVideoInfo
interlaced (GstVideoFormat format, gint width, gint height)
{
  GstVideoInfo info;

  g_assert_true (gst_video_info_set_interlaced_format (
      &info, format, GST_VIDEO_INTERLACE_MODE_INTERLEAVED, width, height));
  GST_VIDEO_INFO_FIELD_ORDER (&info) = GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
  info.fps_n = 30;
  return info;
}

static Rig *
new_deinterlacer (const gchar *properties)
{
  Rig *rig = rig_new ("cudarotate %s", properties);

  gst_harness_set_sink_caps_str (rig->harness, PROGRESSIVE);
  return rig;
}

static void
assert_field_equal (const Picture *actual, const Picture *expected, gint field)
{
  FOR_EACH_SAMPLE (expected) {
    if (y % 2 == field)
      g_assert_cmpfloat (AT (actual, c, x, y), ==, AT (expected, c, x, y));
  }
}

TEST (fields, the_first_field_and_still_pictures_keep_their_bytes, ON_ALL)
{
  for (gint round = 0; round < rounds (60); round++) {
    GstVideoInfo info = interlaced (
        random_format (FALSE), random_int (1, 150), random_int (1, 40));
    const gint first = random_int (0, 1);
    g_autoptr (Rig) rig = new_deinterlacer (""),
                    cpu = new_deinterlacer ("backend=cpu");
    g_autoptr (Picture) in = NULL;

    if (first)
      GST_VIDEO_INFO_FIELD_ORDER (&info) =
          GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST;
    for (gint frame = 0; frame < 3; frame++) {
      g_autoptr (Picture) out = NULL, expected = NULL;

      if (frame < 2) {
        g_clear_pointer (&in, picture_free);
        in = picture_new_noise (&info, TRUE);
      }
      out = rig_run (rig, in);
      expected = rig_run (cpu, in);
      assert_pictures_equal (out, expected);
      assert_field_equal (out, in, first);
      if (frame == 2)
        assert_pictures_equal (out, in);
    }
    g_assert_cmpuint (
        count_messages (rig->bus, GST_MESSAGE_WARNING, ""), ==, 0);
  }
}

TEST (fields, every_instruction_set_deinterlaces_as_scalar_c_does, ON_CPU)
{
  for (gint round = 0; round < rounds (200); round++) {
    const CrFormat *format =
        cr_format_find (gst_video_format_to_string (random_format (FALSE)));
    CrJob job = { .src = cr_format_image (
                      format, random_int (1, 200), random_int (1, 12)) };
    const gint stride = 1664, size = CR_MAX_PLANES * 12 * stride,
               noise = 1 << random_int (1, 8);
    /* The input, the output, the previous frame and the history. */
    g_autofree guint8 *bytes = g_malloc (4 * size), *given = NULL,
                      *expected = NULL;

    for (gint i = 0; i < 4 * size; i++)
      bytes[i] = (guint8) ((i * 2654435761u + round) % 65521 * i % noise);
    given = g_memdup2 (bytes, 4 * size);
    job.dst = job.src;
    for (gint i = 0; i < job.src.n_planes; i++) {
      job.src.plane[i].data = bytes + 12 * stride * i;
      job.dst.plane[i].data = job.src.plane[i].data + size;
      job.src.plane[i].stride = job.dst.plane[i].stride = stride;
    }
    cr_plan_deinterlace (format, random_int (0, 3), random_int (0, 1), &job);
    job.deinterlace.method = random_int (CR_FIELDS_WEAVE, CR_FIELDS_ADAPT);
    job.deinterlace.previous = size;
    job.deinterlace.history = 2 * size;

    for (const CrCpu *cpu = cr_cpu_best (); cpu; cpu = cpu->narrower) {
      const CrCpuChoice choice = cr_cpu_choose (cpu, &job, NULL);

      memcpy (bytes, given, 4 * size);
      for (gint band = 0; band < 3; band++)
        cr_cpu_run (&choice, &job, band, 3);
      if (!expected)
        expected = g_memdup2 (bytes, 4 * size);
      g_assert_cmpmem (bytes, 4 * size, expected, 4 * size);
    }
  }
}

/* Slanted bars with soft edges, which drift sideways. */
static gdouble
scene_at (gdouble x, gdouble y, gdouble time)
{
  return 0.5 + 0.4 * tanh (3 * sin ((x + 0.8 * y + 9 * time) / 7));
}

/* The bottom field is `lag` frames later. */
static Picture *
film (const GstVideoInfo *info, gdouble time, gdouble lag)
{
  Picture *picture = picture_new (info);

  FOR_EACH_SAMPLE (picture)
    AT (picture, c, x, y) = round (picture_max (picture, c) *
        (c == GST_VIDEO_COMP_A ? 1 : scene_at (x, y, time + y % 2 * lag)));
  return picture;
}

static gdouble
psnr (const Picture *actual, const Picture *truth)
{
  gdouble sum = 0, count = 0;

  FOR_EACH_SAMPLE (truth) {
    sum += pow (
        (AT (actual, c, x, y) - AT (truth, c, x, y)) / picture_max (truth, c),
        2);
    count++;
  }
  return 10 * log10 (count / sum);
}

TEST (fields, a_moving_picture_loses_its_combs_before_it_is_turned, ON_ALL)
{
  for (gint round = 0; round < rounds (20); round++) {
    GstVideoInfo info = interlaced (random_format (FALSE), 96, 64);
    g_autoptr (Rig) level = new_deinterlacer (""),
                    turned = rig_new ("cudarotate video-direction=90r");

    for (gint time = 0; time < 3; time++) {
      g_autoptr (Picture)
          in = film (&info, time, 0.5),
          truth = film (&info, time, 0), out = rig_run (level, in),
          expected = oracle_turn (out, GST_VIDEO_ORIENTATION_90R),
          actual = rig_run (turned, in);

      g_assert_cmpfloat (psnr (in, truth), <, 17);
      g_assert_cmpfloat (psnr (out, truth), >, 35);
      assert_pictures_equal (actual, expected);
    }
  }
}

static void
interrupt (Rig *rig, gint how, GstVideoInfo *info, GstBuffer *next)
{
  g_autoptr (GstCaps) caps = NULL;
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  if (how == 0) {
    gst_harness_push_event (rig->harness, gst_event_new_flush_start ());
    gst_harness_push_event (rig->harness, gst_event_new_flush_stop (TRUE));
    gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
  } else if (how == 1) {
    gst_harness_push_event (rig->harness, gst_event_new_gap (0, GST_SECOND));
  } else if (how == 2) {
    info->fps_n++;
    caps = gst_video_info_to_caps (info);
    gst_harness_push_event (rig->harness, gst_event_new_caps (caps));
  } else {
    GST_BUFFER_FLAG_SET (next, GST_BUFFER_FLAG_DISCONT);
  }
}

TEST (fields, no_earlier_frame_shows_after_a_break, ON_ALL)
{
  for (gint how = 0; how < 4; how++) {
    GstVideoInfo info = interlaced (GST_VIDEO_FORMAT_NV12, 64, 32);
    g_autoptr (Rig) rig = new_deinterlacer (""), fresh = new_deinterlacer ("");
    g_autoptr (Picture) before = picture_new_noise (&info, FALSE),
                        after = picture_new_noise (&info, FALSE),
                        expected = rig_run (fresh, after), actual = NULL;
    GstBuffer *next = picture_to_buffer (after);

    picture_free (rig_run (rig, before));
    interrupt (rig, how, &info, next);
    actual = rig_run_buffer (rig, next);
    assert_pictures_equal (actual, expected);
  }
}

TEST (fields, only_flagged_frames_of_a_mixed_stream_have_fields, ON_ALL)
{
  GstVideoInfo info = interlaced (GST_VIDEO_FORMAT_I420, 64, 32);
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=90l");

  info.interlace_mode = GST_VIDEO_INTERLACE_MODE_MIXED;
  rig_set_input (rig, &info);
  for (gint time = 0; time < 4; time++) {
    g_autoptr (Picture) in = film (&info, time, 0.5),
                        truth = film (&info, time, time % 2 ? 0 : 0.5),
                        turned = oracle_turn (truth, GST_VIDEO_ORIENTATION_90L),
                        out = NULL;
    GstBuffer *input = picture_to_buffer (in);
    g_autoptr (GstBuffer) output = NULL;

    if (time % 2)
      GST_BUFFER_FLAG_SET (
          input, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF);
    output = rig_process (rig, input);
    out = picture_read (output, &turned->info);
    g_assert_false (
        GST_BUFFER_FLAG_IS_SET (output, GST_VIDEO_BUFFER_FLAG_INTERLACED));
    if (time % 2)
      g_assert_cmpfloat (psnr (out, turned), >, 35);
    else
      assert_pictures_equal (out, turned);
  }
}

TEST (fields, deinterlacing_holds_no_input, ON_ALL)
{
  GstVideoInfo info = interlaced (GST_VIDEO_FORMAT_NV12, 64, 32);
  g_autoptr (Rig) rig = rig_new ("cudarotate angle=3");
  g_autoptr (GstBuffer) only = gst_buffer_new_and_alloc (info.size);

  rig_set_input (rig, &info);
  for (gint frame = 0; frame < 3; frame++) {
    g_assert_true (gst_buffer_is_writable (only));
    gst_buffer_memset (only, 0, 99, info.size);
    gst_buffer_unref (rig_process (rig, gst_buffer_ref (only)));
  }
}

static GstBuffer *
add_regions (GstBuffer *buffer)
{
  for (gint i = 0; i < 2; i++)
    add_region (buffer, i, (GstVideoRectangle){ 0, 0, 64, 32 });
  return buffer;
}

TEST (fields, each_tensor_of_a_frame_is_deinterlaced_alike, ON_ALL)
{
  const gchar *element = "cudatensor width=32 height=16 max-regions=1";
  GstVideoInfo info = interlaced (GST_VIDEO_FORMAT_NV12, 64, 32);
  g_autoptr (Rig) first = new_deinterlacer (""), rig = rig_new ("%s", element),
                  second = rig_new ("%s", element);

  for (gint time = 0; time < 2; time++) {
    g_autoptr (Picture) in = film (&info, time, 0.5),
                        whole = rig_run (first, in);

    rig_set_input (rig, &info);
    rig_set_input (second, &whole->info);
    gst_harness_push (rig->harness, add_regions (picture_to_buffer (in)));
    gst_harness_push (second->harness, add_regions (picture_to_buffer (whole)));
    for (gint i = 0; i < 2; i++) {
      g_autoptr (GstBuffer) ours = gst_harness_pull (rig->harness),
                            theirs = gst_harness_pull (second->harness);
      GstMapInfo map;

      g_assert_true (gst_buffer_map (theirs, &map, GST_MAP_READ));
      g_assert_cmpint (gst_buffer_memcmp (ours, 0, map.data, map.size), ==, 0);
      gst_buffer_unmap (theirs, &map);
    }
  }
}

static GstCaps *
interlaced_caps (GstVideoFormat format)
{
  return gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING,
      gst_video_format_to_string (format), "interlace-mode", G_TYPE_STRING,
      "interleaved", NULL);
}

static Picture *
run_interlaced (
    const Picture *in, const gchar *properties, GstCaps *caps, const gint *crop)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate %s", properties);
  GstBuffer *buffer = picture_to_buffer (in);

  gst_harness_set_sink_caps (rig->harness, gst_caps_ref (caps));
  rig_set_input (rig, &in->info);
  if (crop)
    add_crop (buffer,
        (GstVideoRectangle){
            0, *crop, in->info.width, in->info.height - *crop });
  return rig_run_buffer (rig, buffer);
}

TEST (fields, no_field_of_an_interlaced_output_shows_the_other, ON_ALL)
{
  static const gchar *const settings[] = { "", "zoom=1.7 pan-y=0.3",
    "zoom=0.7 border=clamp", "zoom=0.6", "flip=horizontal", "crop-top=2",
    "crop-top=4 crop-bottom=1", "zoom=2 interpolation=lanczos",
    "zoom=3 pan-y=1 interpolation=bicubic", "zoom=1.3 interpolation=nearest" };

  for (gint round = 0; round < rounds (150); round++) {
    const gint kept = random_int (0, 1), crop = 2 * random_int (1, 2);
    const gchar *setting = random_item (settings);
    const gboolean crops = random_int (0, 4) == 0;
    GstVideoInfo info = interlaced (
        random_format (FALSE), random_int (1, 40), random_int (14, 40));
    g_autoptr (GstCaps) caps = interlaced_caps (
        g_test_rand_bit () ? random_format (FALSE) : GST_VIDEO_FORMAT_NV12);
    g_autoptr (Picture) in = picture_new_noise (&info, FALSE),
                        other = picture_new_noise (&info, FALSE), out = NULL,
                        changed = NULL, on_cpu = NULL;
    g_autofree gchar *cpu = g_strconcat (setting, " backend=cpu", NULL);

    FOR_EACH_SAMPLE (other) {
      if (y % 2 == kept)
        AT (other, c, x, y) = AT (in, c, x, y);
    }
    g_test_message (
        "%s %dx%d: %s", info.finfo->name, info.width, info.height, setting);
    out = run_interlaced (in, setting, caps, crops ? &crop : NULL);
    changed = run_interlaced (other, setting, caps, crops ? &crop : NULL);
    on_cpu = run_interlaced (in, cpu, caps, crops ? &crop : NULL);
    assert_field_equal (changed, out, kept);
    assert_pictures_equal (out, on_cpu);
  }
}

/* Each sample's value is the height of its site in the frame, times 32. */
static Picture *
new_heights (const GstVideoInfo *info)
{
  const gboolean cosited = info->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED;
  Picture *picture = picture_new (info);

  FOR_EACH_SAMPLE (picture)
    AT (picture, c, x, y) = 256 +
        32 * (info->finfo->h_sub[c] ? 2 * y + (cosited ? 0.5 : 1) : y + 0.5);
  return picture;
}

TEST (fields, each_field_keeps_its_place_and_its_chroma_sites, ON_ALL)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_I420_12LE,
    GST_VIDEO_FORMAT_I422_12LE };

  for (gint i = 0; i < 32; i++) {
    const gint height = i & 16 ? 66 : 64;
    const gdouble shrink = i & 4 ? 2 : 1;
    GstVideoInfo info = interlaced (formats[i & 1], 16, height);
    g_autoptr (GstCaps) caps = interlaced_caps (formats[i / 2 & 1]);
    g_autoptr (Picture) in = NULL, out = NULL, heights = NULL;

    info.chroma_site =
        i & 8 ? GST_VIDEO_CHROMA_SITE_COSITED : GST_VIDEO_CHROMA_SITE_MPEG2;
    gst_caps_set_simple (caps, "width", G_TYPE_INT, (gint) (16 / shrink),
        "height", G_TYPE_INT, (gint) (height / shrink), NULL);
    in = new_heights (&info);
    out = run_interlaced (in, "", caps, NULL);
    heights = new_heights (&out->info);
    FOR_EACH_SAMPLE (out) {
      const gdouble expected = 256 + (AT (heights, c, x, y) - 256) * shrink;
      /* At the ends, a field's last row stands for what lies beyond it. */
      const gboolean is_inner = y >= 4 && y < out->height[c] - 4;

      g_assert_cmpfloat_with_epsilon (
          AT (out, c, x, y), expected, is_inner ? 2 : 140);
    }
  }
}
