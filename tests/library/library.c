/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudarotate.h, as a C program meets it. */
#include "config.h"

#include "api/settings.h"
#include "support/memory.h"
#include "support/rig.h"

#ifdef HAVE_CUDA
#include "cuda/gstcrdriver.h"
#include "gstcrgpu.h"
#endif

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CrContext, cr_free)

/* As they would stand in a launch line. */
static void
set_all (CrContext *context, const gchar *settings)
{
  g_auto (GStrv) words = g_strsplit_set (settings, " =", -1);

  cr_reset (context);
  for (gint i = 0; words[i]; i += 2)
    assert_ok (context, cr_set (context, words[i], words[i + 1]));
}

static CrFrame
frame_in (const GstVideoInfo *info, GByteArray *block)
{
  CrFrame frame = { info->finfo->name, .width = info->width,
    .height = info->height };

  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (info); i++) {
    frame.data[i] = block->data + info->offset[i];
    frame.stride[i] = info->stride[i];
  }
  return frame;
}

static Picture *
picture_in (const GstVideoInfo *info, GByteArray *block)
{
  g_autoptr (GstBuffer) buffer =
      gst_buffer_new_memdup (block->data, block->len);

  return picture_read (buffer, info);
}

/* `fields` are more of the input's caps, and `words` the same for the library.
 */
static void
check_as_element (CrContext *context, GstVideoInfo in, const gchar *fields,
    const gchar *words, const gchar *to, const gchar *settings)
{
  g_autoptr (GByteArray) source = noise_new (in.size), result = NULL;
  g_autoptr (Picture) expected = NULL, actual = NULL;
  g_autoptr (Rig) rig = rig_new_chain ("cudarotate name=it backend=cpu %s ! "
                                       "capsfilter caps=video/x-raw,format=%s",
      settings, to);
  g_autofree gchar *caps = g_strdup_printf (
      "video/x-raw,format=%s,width=%d,height=%d,framerate=30/1%s",
      in.finfo->name, in.width, in.height, fields);
  CrFrame frame = frame_in (&in, source), out;
  GstVideoInfo info;

  gst_harness_set_src_caps_str (rig->harness, caps);
  expected =
      rig_run_buffer (rig, gst_buffer_new_memdup (source->data, source->len));
  info = rig_output_info (rig);
  result = noise_new (info.size);
  out = frame_in (&info, result);
  frame.colorimetry = words;
  set_all (context, settings);
  g_test_message ("%s to %s, with %s", caps, to, settings);
  run_on_target (context, &frame, source, &out, result);
  actual = picture_in (&info, result);
  assert_pictures_equal (actual, expected);
}

TEST (library, video_has_the_elements_bytes, ON_ALL)
{
  static const gchar *const settings[] = { "video-direction=180",
    "method=clockwise", "angle=37 background=0xff102030",
    "angle=-3 canvas=expand interpolation=bicubic",
    "zoom=0.6 border=mirror flip=vertical",
    "lens-k1=-0.2 crop-top=2 antialias=false",
    "corners=<0.1,0,1,0.1,0.9,1,0,0.8>", "input-projection=equirect pitch=70" };
  g_autoptr (CrContext) context = cr_new ();

  memory_open (0);
  for (gint i = rounds (120); i > 0; i--)
    check_as_element (context,
        video_info (
            random_format (FALSE), random_int (8, 60), random_int (8, 60)),
        ",chroma-site=jpeg", NULL,
        gst_video_format_to_string (random_format (FALSE)),
        random_item (settings));
  g_clear_pointer (&context, cr_free);
  memory_close ();
}

TEST (library, colorimetry_means_what_caps_do, ON_ALL)
{
  static const struct
  {
    GstVideoFormat format;
    const gchar *fields, *words, *to;
  } cases[] = {
    { GST_VIDEO_FORMAT_NV12, ",chroma-site=mpeg2", NULL, "RGB" },
    { GST_VIDEO_FORMAT_NV12, ",colorimetry=bt601,chroma-site=cosited",
        "bt601 top-left", "RGB" },
    { GST_VIDEO_FORMAT_I420, ",colorimetry=1:4:0:0,chroma-site=jpeg",
        "bt601 full center", "RGB" },
    { GST_VIDEO_FORMAT_P010_10LE, ",colorimetry=bt2100-pq,chroma-site=mpeg2",
        "bt2100-pq", "NV12" },
    { GST_VIDEO_FORMAT_P010_10LE, ",colorimetry=bt2100-hlg,chroma-site=mpeg2",
        "bt2100-hlg", "RGBA" },
    { GST_VIDEO_FORMAT_P010_10LE, ",colorimetry=bt2100-pq,chroma-site=mpeg2",
        "bt2100-pq", "Y444_16LE" },
    { GST_VIDEO_FORMAT_RGBA, ",premultiplied-alpha=true", "premultiplied",
        "RGBA" },
  };
  g_autoptr (CrContext) context = cr_new ();

  memory_open (0);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    check_as_element (context, video_info (cases[i].format, 16, 600),
        cases[i].fields, cases[i].words, cases[i].to,
        "angle=1 source-peak=800");
  g_clear_pointer (&context, cr_free);
  memory_close ();
}

TEST (library, every_row_of_the_table_is_a_setting, ON_CPU)
{
  g_autoptr (CrContext) context = cr_new ();

  for (const CrSetting *row = cr_setting_table; row->name; row++) {
    assert_ok (context, cr_set_number (context, row->name, row->min));
    for (gint i = 0; row->values && row->values->values[i].name; i++)
      assert_ok (
          context, cr_set (context, row->name, row->values->values[i].name));
    g_assert_cmpint (
        cr_set (context, row->name, "nonsense"), ==, CR_ERROR_ARGUMENT);
    g_assert_nonnull (strstr (cr_error (context), row->name));
  }
}

#define assert_refused(call, words) \
  G_STMT_START \
  { \
    g_assert_cmpint (call, ==, CR_ERROR_ARGUMENT); \
    if (!strstr (cr_error (context), words)) \
      g_error ("\"%s\" lacks \"%s\"", cr_error (context), words); \
  } \
  G_STMT_END

TEST (library, a_bad_setting_is_named_and_changes_nothing, ON_CPU)
{
  g_autoptr (CrContext) context = cr_new ();
  const CrFrame in = { "NV12", .width = 64, .height = 48 };
  gint width, height;

  set_all (context, "video-direction=90r crop-top=4");
  assert_refused (cr_set (context, "video-direction", "91r"), "90r, 180");
  assert_refused (cr_set (context, "colour", "1"), "colour");
  assert_refused (cr_set (context, NULL, "1"), "NULL");
  assert_refused (cr_set (context, "angle", ""), "angle");
  assert_refused (cr_set (context, "angle", "1,"), "angle");
  assert_refused (cr_set (context, "border", "wrap,clamp"), "1 value");
  assert_refused (cr_set (context, "corners", "0,0,1"), "8 values");
  assert_refused (cr_set_number (context, "angle", NAN), "finite");
  assert_refused (cr_set_number (context, "crop-top", 1.5), "whole");
  assert_refused (cr_set_number (context, "zoom", 0), "0.1 to 100");
  assert_refused (cr_set_numbers (context, "angle", NULL, 2), "NULL");
  assert_refused (cr_output_size (context, &in, NULL, NULL), "NULL");
  assert_ok (context, cr_output_size (context, &in, &width, &height));
  g_assert_cmpint (width, ==, 48);
  g_assert_cmpint (height, ==, 60);

  g_assert_cmpint (cr_set (NULL, "angle", "1"), ==, CR_ERROR_ARGUMENT);
  g_assert_cmpint (cr_run (NULL, &in, &in, NULL), ==, CR_ERROR_ARGUMENT);
  g_assert_nonnull (cr_error (NULL));
  cr_reset (NULL);
  cr_free (NULL);
}

#define WITH(frame, change) \
  ({ \
    changed = (frame); \
    changed.change; \
    &changed; \
  })

TEST (library, a_bad_frame_is_named, ON_CPU)
{
  static guint8 source[2 * 96], result[2 * 96];
  g_autoptr (CrContext) context = cr_new ();
  CrFrame in = { "NV12", .width = 8, .height = 8 }, out = in, changed;

  g_assert_cmpuint (cr_frame_fill (&in, source), ==, 96);
  cr_frame_fill (&out, result);
  g_assert_cmpuint (cr_frame_fill (WITH (in, width = 0), NULL), ==, 0);
  assert_refused (cr_run (context, NULL, &out, NULL), "in: the frame is NULL");
  assert_refused (
      cr_run (context, WITH (in, format = "NV13"), &out, NULL), "NV13");
  assert_refused (
      cr_run (context, WITH (in, colorimetry = "bt709 vivid"), &out, NULL),
      "vivid");
  assert_refused (
      cr_run (context, WITH (in, width = 16385), &out, NULL), "16384");
  assert_refused (
      cr_run (context, WITH (in, stride[1] = 7), &out, NULL), "plane 1");
  assert_refused (
      cr_run (context, WITH (in, stride[0] = G_MINSSIZE), &out, NULL),
      "too large");
  assert_refused (cr_run (context, WITH (in, count = 2), &out, NULL), "frames");
  assert_refused (cr_run (context, WITH (in, count = -1), &out, NULL), "batch");
  assert_refused (
      cr_run (context, WITH (in, device = CR_DEVICE_CUDA), &out, NULL), "GPU");
  assert_refused (
      cr_run (context, &in, WITH (out, data[1] = NULL), NULL), "out: data[1]");
  assert_refused (cr_run (context, &in, WITH (out, data[1] = source + 8), NULL),
      "shares memory");
  assert_refused (
      cr_run (context, &in, WITH (out, format = "uint8"), NULL), "3 channels");
  set_all (context, "canvas=keep");
  assert_refused (
      cr_run (context, &in, WITH (out, width = 6), NULL), "gives 8x8");
  assert_ok (context, cr_run (context, &in, &out, NULL));
}

TEST (library, host_memory_is_no_gpus, ON_ALL)
{
  static guint8 source[4], result[4];
  g_autoptr (CrContext) context = cr_new ();
  CrFrame in = { "GRAY8", .width = 2, .height = 2, .device = CR_DEVICE_CUDA },
          out = in;

  cr_frame_fill (&in, source);
  cr_frame_fill (&out, result);
  g_assert_cmpint (cr_run (context, &in, &out, NULL), ==,
      target == ON_CPU ? CR_ERROR_NO_GPU : CR_ERROR_ARGUMENT);
  g_assert_nonnull (strstr (cr_error (context),
      target == ON_CPU ? "No usable GPU" : "not CUDA memory"));
}

#define SIDE 64
#define ITEMS 3
#define BATCH_BYTES ((gsize) ITEMS * SIDE * SIDE)

static CrFrame
batch_at (guint8 *memory, CrDevice device)
{
  CrFrame frame = { "uint8", .width = SIDE, .height = SIDE, .count = ITEMS,
    .device = device };

  cr_frame_fill (&frame, memory);
  return frame;
}

/* Each `number` has tables of its own. */
static CrStatus
turn_batch (CrContext *context, gint number, guint8 *from, guint8 *to,
    CrDevice device, void *stream)
{
  const CrFrame in = batch_at (from, device), out = batch_at (to, device);

  assert_ok (context,
      cr_set_numbers (
          context, "angle", (gdouble[]){ number, 37, -number }, ITEMS));
  return cr_run (context, &in, &out, stream);
}

static gpointer
turn_and_compare (gpointer source)
{
  g_autoptr (CrContext) context = cr_new ();
  guint8 alone[BATCH_BYTES], shared[BATCH_BYTES];

  for (gint i = 0; i < 20; i++) {
    set_all (context, "n-threads=1");
    assert_ok (
        context, turn_batch (context, i, source, alone, CR_DEVICE_HOST, NULL));
    cr_set_number (context, "n-threads", 2 + i % 3);
    assert_ok (
        context, turn_batch (context, i, source, shared, CR_DEVICE_HOST, NULL));
    g_assert_cmpmem (shared, sizeof shared, alone, sizeof alone);
  }
  return NULL;
}

TEST (library, contexts_run_at_once, ON_CPU)
{
  g_autoptr (GByteArray) source = noise_new (BATCH_BYTES);
  GThread *threads[3];

  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new (NULL, turn_and_compare, source->data);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
}

#ifdef HAVE_CUDA
static void
assert_turned (gint number, GByteArray *source, const guint8 *memory)
{
  g_autoptr (CrContext) context = cr_new ();
  guint8 expected[BATCH_BYTES], actual[BATCH_BYTES];

  assert_ok (context,
      turn_batch (
          context, number, source->data, expected, CR_DEVICE_HOST, NULL));
  memory_read (memory, actual, sizeof actual);
  g_assert_cmpmem (actual, sizeof actual, expected, sizeof expected);
}

/* The stand-in runs only what a stream must wait for, so a launch that could
 * read a later call's tables does. */
TEST (library, each_stream_reads_its_own_tables, ON_CUDA)
{
  g_autoptr (GByteArray) source = noise_new (BATCH_BYTES);
  CrContext *context = cr_new ();
  guint8 *from, *to[4];
  CUstream streams[G_N_ELEMENTS (to)];

  g_assert_null (gst_cr_gpu_find_obstacle ());
  memory_open (0);
  from = memory_new (source->data, BATCH_BYTES);
  for (gsize i = 0; i < G_N_ELEMENTS (to); i++) {
    to[i] = memory_new (source->data, BATCH_BYTES);
    g_assert_cmpint (
        CuStreamCreate (&streams[i], CU_STREAM_NON_BLOCKING), ==, CUDA_SUCCESS);
  }
  for (gsize i = 0; i < G_N_ELEMENTS (to); i++)
    assert_ok (context,
        turn_batch (
            context, MIN (i, 2), from, to[i], CR_DEVICE_CUDA, streams[i]));
  g_assert_cmpint (CuStreamSynchronize (streams[3]), ==, CUDA_SUCCESS);

  for (gsize i = 0; i < G_N_ELEMENTS (to); i++) {
    assert_turned (MIN (i, 2), source, to[i]);
    g_assert_cmpint (CuStreamDestroy (streams[i]), ==, CUDA_SUCCESS);
    memory_free (to[i]);
  }
  memory_free (from);
  cr_free (context);
  memory_close ();
}

/* The second device's memory belongs to no context. */
TEST (library, a_batch_is_one_launch_and_nothing_else, ON_STANDIN)
{
  g_autoptr (GByteArray) source = noise_new (BATCH_BYTES);
  g_autoptr (CrContext) context = cr_new ();

  for (gint device = 1; device >= 0; device--) {
    guint8 *from, *to;
    StandinCounts before, after;

    memory_open (device);
    from = memory_new (source->data, BATCH_BYTES);
    to = memory_new (source->data, BATCH_BYTES);
    assert_ok (
        context, turn_batch (context, 5, from, to, CR_DEVICE_CUDA, NULL));
    before = driver_counts ();
    cr_reset (context);
    assert_ok (
        context, turn_batch (context, 5, from, to, CR_DEVICE_CUDA, NULL));
    after = driver_counts ();
    for (StandinCall call = 0; call < STANDIN_N_CALLS; call++) {
      if (call != STANDIN_EARLY_START)
        g_assert_cmpint (
            after.calls[call] - before.calls[call], ==, call == STANDIN_LAUNCH);
    }
    assert_turned (5, source, to);
    memory_free (from);
    memory_free (to);
    if (device == 0)
      g_clear_pointer (&context, cr_free);
    memory_close ();
  }
}

TEST (library, a_failed_call_has_a_code_and_can_be_repeated, ON_STANDIN)
{
  static const struct
  {
    StandinCall call;
    CrStatus status;
  } faults[] = { { STANDIN_ALLOCATE, CR_ERROR_MEMORY },
    { STANDIN_UPLOAD, CR_ERROR_CUDA }, { STANDIN_MODULE_LOAD, CR_ERROR_NO_GPU },
    { STANDIN_LAUNCH, CR_ERROR_CUDA } };
  g_autoptr (GByteArray) source = noise_new (BATCH_BYTES);

  memory_open (0);
  for (gsize i = 0; i < G_N_ELEMENTS (faults); i++) {
    g_autoptr (CrContext) context = cr_new ();
    guint8 *from = memory_new (source->data, BATCH_BYTES),
           *to = memory_new (source->data, BATCH_BYTES);

    driver_fail (faults[i].call, 0, 1);
    g_assert_cmpint (turn_batch (context, 9, from, to, CR_DEVICE_CUDA, NULL),
        ==, faults[i].status);
    g_assert_true (g_str_has_prefix (cr_error (context), "Could not"));
    assert_ok (
        context, turn_batch (context, 9, from, to, CR_DEVICE_CUDA, NULL));
    assert_turned (9, source, to);
    memory_free (from);
    memory_free (to);
  }
  memory_close ();
}
#endif
