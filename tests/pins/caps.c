/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The caps that released pipelines settle on. */
#include "support/rig.h"

#define FROM(fields) \
  "videotestsrc num-buffers=1 ! video/x-raw,width=64,height=48," fields " ! "
#define TENSOR "other/tensors,format=static,num_tensors=1,types=float32,"

typedef struct
{
  const gchar *line;
  /* A pattern for the format into the element named "it". */
  const gchar *input;
  /* The fields out of it that differ from its input's, or a tensor's caps. */
  const gchar *output;
} Pin;

static const Pin pins[] = {
  { FROM ("format=NV12") "cudarotate name=it @", "NV12", "" },
  { FROM ("format=YUY2") "cudarotate name=it @ video-direction=90r", "YUY2",
      "width=48,height=64" },
  { FROM ("format=RGB,pixel-aspect-ratio=4/3") "cudarotate name=it @ "
                                               "method=clockwise",
      "RGB", "width=48,height=64,pixel-aspect-ratio=3/4" },
  { FROM ("format=P010_10LE,colorimetry=bt2100-pq") "cudarotate name=it @ "
                                                    "angle=30",
      "P010_10LE", "" },
  { FROM ("format=I420") "cudarotate name=it @ angle=30 canvas=expand", "I420",
      "width=80,height=74" },
  { FROM ("format=GRAY8") "cudarotate name=it @ angle=7 canvas=crop", "GRAY8",
      "width=55,height=41" },
  { FROM ("format=BGRx") "cudarotate name=it @ video-direction=90l canvas=fit",
      "BGRx", "width=48,height=64" },
  { FROM ("format=BGRx") "cudarotate name=it @ canvas=fit ! "
                         "video/x-raw,width=100,height=100",
      "BGRx", "width=100,height=100" },
  { FROM ("format=NV12") "cudarotate name=it @ canvas=fill ! "
                         "video/x-raw,width=32",
      "NV12", "width=32,height=24" },
  { FROM ("format=NV12") "cudarotate name=it @ video-direction=90r canvas=fit "
                         "! video/x-raw,height=128",
      "NV12", "width=96,height=128" },
  { FROM ("format=UYVY,interlace-mode=interleaved") "cudarotate name=it @ "
                                                    "angle=3",
      "UYVY", "interlace-mode=progressive" },
  { FROM ("format=UYVY,interlace-mode=interleaved") "cudarotate name=it @ "
                                                    "flip=horizontal",
      "UYVY", "" },
  /* A source makes what downstream wants, and a converter after us converts. */
  { FROM ("framerate=30/1") "cudarotate name=it @ angle=3 ! "
                            "video/x-raw,format=Y42B",
      "Y42B", "" },
  { FROM ("framerate=30/1") "cudarotate name=it @ angle=3 ! "
                            "video/x-raw,format=NV12,colorimetry=bt709",
      "NV12", "" },
  { FROM ("format={RGB,I420}") "cudarotate name=it @ angle=3 ! "
                               "video/x-raw,format=I420",
      "I420", "" },
  { FROM ("format=YUY2") "cudarotate name=it @ angle=3 ! videoconvert ! "
                         "video/x-raw,format=RGBA",
      "YUY2", "" },
  { FROM ("format=I420") "cudarotate name=it @ angle=3 ! "
                         "video/x-raw,format={RGBA,NV12,I420}",
      "I420", "" },
  { FROM ("format=Y41B") "videoconvert ! cudarotate name=it @ angle=3 ! "
                         "video/x-raw,format=BGR",
      "BGR", "" },
  { "videotestsrc num-buffers=1 ! cudarotate name=it @ video-direction=90r ! "
    "video/x-raw,format=RGBA,width=30,height=50",
      "RGBA", "width=30,height=50" },
  { "videotestsrc num-buffers=1 ! cudarotate name=it @ angle=3", "*64*", "" },
  { "videotestsrc num-buffers=1 ! cudatensor name=it @", "NV12",
      TENSOR "dimensions=(string)320:240:3:1,framerate=30/1" },
  { FROM ("format=NV12") "cudatensor name=it @ video-direction=90r", "NV12",
      TENSOR "dimensions=(string)48:64:3:1,framerate=30/1" },
  { FROM ("format=RGB") "cudatensor name=it @ width=20 height=10", "RGB",
      TENSOR "dimensions=(string)20:10:3:1,framerate=30/1" },
  { FROM ("format=RGB") "cudatensor name=it @ width=20", "RGB",
      TENSOR "dimensions=(string)20:48:3:1,framerate=30/1" },
  { FROM ("format=BGRA") "cudatensor name=it @ ! "
                         "other/tensors,dimensions=(string)16:8:3:1",
      "BGRA", TENSOR "dimensions=(string)16:8:3:1,framerate=30/1" },
};

static GstPadProbeReturn
keep_caps (GstPad *pad, GstPadProbeInfo *info, gpointer caps)
{
  gst_caps_take (caps, gst_pad_get_current_caps (pad));
  return GST_PAD_PROBE_OK;
}

static void
watch (GstElement *pipeline, const gchar *pad_name, GstCaps **caps)
{
  g_autoptr (GstElement) it = gst_bin_get_by_name (GST_BIN (pipeline), "it");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (it, pad_name);

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, keep_caps, caps, NULL);
}

static gboolean
set_field (GQuark field, const GValue *value, gpointer structure)
{
  gst_structure_set_value (structure, g_quark_to_string (field), value);
  return TRUE;
}

static GstStructure *
expected_output (const Pin *pin, const GstStructure *input)
{
  g_autofree gchar *text =
      g_strconcat ("changes", *pin->output ? "," : "", pin->output, NULL);
  g_autoptr (GstStructure) changes = NULL;
  GstStructure *expected;

  if (g_str_has_prefix (pin->output, TENSOR))
    return gst_structure_from_string (pin->output, NULL);
  expected = gst_structure_copy (input);
  changes = gst_structure_from_string (text, NULL);
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  gst_structure_foreach (changes, set_field, expected);
  G_GNUC_END_IGNORE_DEPRECATIONS
  return expected;
}

TEST (pins, caps, ON_ALL)
{
  for (const Pin *pin = pins; pin < pins + G_N_ELEMENTS (pins); pin++) {
    GstElement *pipeline = pipeline_new ("%s ! fakesink", pin->line);
    g_autoptr (GstCaps) in_caps = NULL, out_caps = NULL;
    g_autoptr (GstStructure) out = NULL, expected = NULL;
    const GstStructure *in;

    watch (pipeline, "sink", &in_caps);
    watch (pipeline, "src", &out_caps);
    assert_pipeline_ends (pipeline);
    in = gst_caps_get_structure (in_caps, 0);
    out = gst_structure_copy (gst_caps_get_structure (out_caps, 0));
    expected = expected_output (pin, in);
    /* GStreamer 1.28 spells out the default. */
    if (!gst_structure_has_field (expected, "chroma-site"))
      gst_structure_remove_field (out, "chroma-site");

    if (!g_pattern_match_simple (
            pin->input, gst_structure_get_string (in, "format")) ||
        !gst_structure_is_equal (out, expected)) {
      g_autofree gchar *from = gst_caps_to_string (in_caps),
                       *to = gst_caps_to_string (out_caps);

      g_test_message ("%s: now from %s to %s", pin->line, from, to);
      g_test_fail ();
    }
  }
}
