/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* GL memory on either pad. These tests need a display, or EGL without one. */
#include "support/elements.h"

#define GL_CAPS "video/x-raw(memory:GLMemory)"
#define SOURCE \
  "videotestsrc num-buffers=3 pattern=ball background-color=0xff4080c0"

static gboolean
has_gl (void)
{
  static gint answer = -1;

  if (answer < 0) {
    g_autoptr (GstPluginFeature) source =
        gst_registry_lookup_feature (gst_registry_get (), "gltestsrc");
    g_autoptr (GstElement) trial =
        source ? pipeline_new ("gltestsrc num-buffers=1 ! fakesink") : NULL;
    g_autofree gchar *error = trial ? pipeline_run (trial) : NULL;

    answer = trial && !error;
  }
  if (!answer)
    g_test_skip ("needs GStreamer's opengl plugin and a GL context");
  return answer;
}

/* Each `G` in `ends` puts that pad in GL memory. */
static GPtrArray *
collect (
    const gchar *in, const gchar *ends, const gchar *element, const gchar *out)
{
  return pipeline_collect (pipeline_new (SOURCE
      " ! video/x-raw,%s ! %s %s @ ! %s%s ! %s appsink name=sink",
      in, ends[0] == 'G' ? "glupload ! " GL_CAPS " !" : "", element,
      ends[1] == 'G' ? GL_CAPS : "video/x-raw", out,
      ends[1] == 'G' ? "gldownload ! video/x-raw !" : ""));
}

TEST (gl, the_pixels_are_those_of_system_memory, ON_ALL)
{
  static const gchar *const formats[] = { "RGBA", "BGRx", "RGB", "NV12", "I420",
    "YUY2", "GRAY8", "P010_10LE", "Y444", "AYUV", "RGB10A2_LE" };
  static const gchar *const jobs[][2] = { { "video-direction=90r", "" },
    { "flip=horizontal", "" }, { "angle=7", "" }, { "", "" },
    { "angle=3", ",interlace-mode=interleaved" },
    { "zoom=2", ",interlace-mode=interleaved" },
    { "video-direction=90l", ",multiview-mode=top-bottom" } };
  static const gchar *const ends[] = { "G-", "-G", "GG" };

  for (gint round = 0; has_gl () && round < rounds (21); round++) {
    const gchar *const *job = jobs[round % G_N_ELEMENTS (jobs)];
    const gchar *from = random_item (formats);
    g_autofree gchar *
        in = g_strdup_printf (
           "format=%s,width=%d,height=%d ! capssetter caps=video/x-raw%s", from,
           2 * random_int (8, 50), 4 * random_int (8, 20), job[1]),
       *out = g_strconcat (
           ",format=", g_test_rand_bit () ? from : random_item (formats), NULL),
       *element = g_strconcat ("cudarotate ", job[0], NULL);
    g_autoptr (GPtrArray) expected = collect (in, "--", element, out),
                          actual = NULL;

    g_test_message ("%s ! %s ! %s, %s", in, element, out, ends[round % 3]);
    actual = collect (in, ends[round % 3], element, out);
    assert_same_frames (actual, expected);
  }
}

static GPtrArray *
collect_steadied (const gchar *upload)
{
  return pipeline_collect (pipeline_new (
      "videotestsrc num-buffers=4 pattern=circular horizontal-speed=2 ! "
      "video/x-raw,format=NV12,width=160,height=90 ! %s ! cudastabilize @ "
      "mode=lock margin=0.2 lookahead=2 ! video/x-raw ! appsink name=sink",
      upload));
}

TEST (gl, textures_are_steadied_as_system_memory_is, ON_ALL)
{
  g_autoptr (GPtrArray) expected = collect_steadied ("identity");

  /* The second time, the stand-in refuses to share. */
  for (gint i = 0; has_gl () && i < 1 + (target == ON_STANDIN); i++) {
    g_autoptr (GPtrArray) actual = NULL;

    if (i)
      driver_fail (STANDIN_GL, 0, 1000);
    actual = collect_steadied ("glupload ! " GL_CAPS);
    if (i)
      driver_fail (STANDIN_GL, 0, 0);
    assert_same_frames (actual, expected);
  }
}

TEST (gl, a_drawn_texture_becomes_a_tensor, ON_ALL)
{
#define DRAWN "gltestsrc num-buffers=2 ! " GL_CAPS ",width=64,height=48 ! "
#define TENSOR "cudatensor @ width=32 height=32 ! appsink name=sink"
  g_autoptr (GPtrArray) actual = NULL, expected = NULL;

  if (!has_gl ())
    return;
  actual = pipeline_collect (pipeline_new (DRAWN TENSOR));
  expected = pipeline_collect (
      pipeline_new (DRAWN "gldownload ! video/x-raw ! " TENSOR));
  assert_same_frames (actual, expected);
}

static GstPadProbeReturn
note_memory (GstPad *pad, GstPadProbeInfo *info, gpointer kinds)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  g_autofree gchar *text = gst_caps_to_string (caps);

  g_string_append_c (kinds,
      strstr (text, "GLMemory")         ? 'G'
          : strstr (text, "CUDAMemory") ? 'C'
                                        : '-');
  return GST_PAD_PROBE_REMOVE;
}

static void
assert_memory (const gchar *before, const gchar *after, const gchar *expected)
{
  GstElement *pipeline = pipeline_new (
      "%s ! cudarotate @ name=it video-direction=90r ! %s", before, after);
  g_autoptr (GstElement) it = gst_bin_get_by_name (GST_BIN (pipeline), "it");
  g_autoptr (GString) kinds = g_string_new (NULL);

  gst_pad_add_probe (
      it->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, note_memory, kinds, NULL);
  gst_pad_add_probe (
      it->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, note_memory, kinds, NULL);
  assert_pipeline_ends (pipeline);
  g_assert_cmpstr (kinds->str, ==, expected);
}

#define DRAW "gltestsrc num-buffers=2"
#define SHOW "glupload ! glcolorconvert ! fakesink"

TEST (gl, it_is_used_only_where_a_neighbour_needs_it, ON_ALL)
{
  if (!has_gl ())
    return;
  assert_memory (DRAW, SHOW, "GG");
  assert_memory (DRAW, "cudarotate @ angle=3 ! " SHOW, "GG");
  assert_memory (DRAW, "fakesink", "G-");
  assert_memory (DRAW " ! gldownload", SHOW, "--");
  assert_memory (SOURCE, SHOW, "--");
  assert_memory (SOURCE, "glcolorconvert ! fakesink", "-G");
  assert_memory (SOURCE, GL_CAPS " ! fakesink", "-G");
}

#define TRIANGLES \
  "cudatrianglesrc num-buffers=3 ! " CUDA_CAPS ",format=NV12,width=96,height=" \
  "64"

TEST (gl, cuda_input_prefers_it_to_system_memory, ON_CUDA)
{
  if (!has_gl ())
    return;
  assert_memory (TRIANGLES, SHOW, "CG");
  assert_memory (TRIANGLES, "fakesink", "CC");
}

static GPtrArray *
collect_turned (const gchar *source, const gchar *sink)
{
  return pipeline_collect (
      pipeline_new ("%s ! cudarotate @ video-direction=90r ! %s ! video/x-raw "
                    "! appsink name=sink",
          source, sink));
}

TEST (gl, shared_frames_stay_on_the_device, ON_STANDIN)
{
  for (gint i = 0; has_gl () && i < 2; i++) {
    const StandinCounts before = driver_counts ();
    g_autoptr (GPtrArray) samples =
        collect_turned (i ? DRAW : TRIANGLES, GL_CAPS " ! gldownload");
    const StandinCounts after = driver_counts ();

#define COUNT(call) (after.calls[STANDIN_##call] - before.calls[STANDIN_##call])
    /* Each pad with GL memory finds the device and registers a buffer once. */
    g_assert_cmpint (COUNT (GL), ==, (i + 1) * (2 + samples->len));
    g_assert_cmpint (COUNT (UPLOAD) + COUNT (DOWNLOAD), ==, 0);
  }
}

TEST (gl, frames_that_cannot_be_shared_are_mapped, ON_STANDIN)
{
  for (gint passes = 0; has_gl () && passes < 8; passes++) {
    const gchar *source = passes % 2 ? DRAW : TRIANGLES;
    g_autoptr (GPtrArray) expected = collect_turned (source, "identity"),
                          actual = NULL;

    driver_fail (STANDIN_GL, passes / 2, 1000);
    actual = collect_turned (source, GL_CAPS " ! gldownload");
    driver_fail (STANDIN_GL, 0, 0);
    assert_same_frames (actual, expected);
  }
}
