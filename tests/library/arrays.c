/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Arrays at any strides: the target's back end gives the bits of scalar C, and
 * touches no other byte. tests/python holds those bits to a model. */
#include "api/planner.h"
#include "cpu/cpu.h"
#include "support/memory.h"

#define one_in(chances) (random_int (1, chances) == 1)
#define random_number g_test_rand_double_range

typedef struct
{
  CrFrame frame;
  GByteArray *block; /* ends where the frame does */
} Array;

/* The axes are the channels, the columns, the rows and the items. */
static Array
array_new (CrType type, CrFrame frame, gint packing)
{
  static const gint orders[][4] = { { 0, 1, 2, 3 }, { 1, 2, 0, 3 },
    { 2, 3, 1, 0 } };
  const gint sides[] = { frame.channels, frame.width, frame.height,
    frame.count };
  gssize strides[4], step = cr_type_bytes (type), start = 0, size = step;
  Array array;

  for (gint i = 0; i < 4; i++) {
    const gint axis = orders[packing][i];
    const gboolean backwards = one_in (8);

    step +=
        one_in (i < 2 ? 8 : 2) ? random_int (1, 3) * cr_type_bytes (type) : 0;
    strides[axis] = backwards ? -step : step;
    start += backwards ? step * (sides[axis] - 1) : 0;
    size += step * (sides[axis] - 1);
    step *= sides[axis];
  }
  array = (Array){ frame, noise_new (size) };
  array.frame.format = cr_type_names[type];
  array.frame.pixel_stride = strides[1];
  array.frame.stride[0] = strides[2];
  array.frame.item_stride[0] = strides[3];
  for (gint c = 0; c < frame.channels; c++)
    array.frame.data[c] = array.block->data + start + c * strides[0];
  return array;
}

/* Noise has too many NaNs, and too wide a range, to show a wrong weight. */
static void
tame (CrType type, GByteArray *block)
{
  const gint bytes = cr_type_bytes (type);

  for (guint i = bytes - 1; cr_type_is_float (type) && i < block->len;
       i += bytes) {
    if (i % 997 > 3)
      block->data[i] = (block->data[i] & 0x81) | 0x3e;
  }
}

typedef struct
{
  CrContext *context;
  CrOptions options;
  gint count;
} Case;

static void
set_text (Case *test, const gchar *name, const gchar *text)
{
  assert_ok (test->context, cr_set (test->context, name, text));
  g_assert_true (cr_options_set_text (&test->options, name, text, NULL));
}

static void
set_random (
    Case *test, const gchar *name, gint count, gdouble low, gdouble high)
{
  gdouble numbers[4];

  for (gint i = 0; i < count; i++)
    numbers[i] = random_number (low, high);
  assert_ok (
      test->context, cr_set_numbers (test->context, name, numbers, count));
  g_assert_true (
      cr_options_set_numbers (&test->options, name, numbers, count, NULL));
}

#define PICK(test, name, ...) \
  set_text (test, name, random_item (((const gchar *[]){ __VA_ARGS__ })))

static void
draw_view (Case *test, const CrFrame *in)
{
  const gint each = one_in (2) ? test->count : 1;

  PICK (test, "video-direction", "identity", "identity", "90r", "180", "ul-lr",
      "horiz");
  PICK (test, "interpolation", "bilinear", "bilinear", "bilinear", "nearest",
      "bicubic", "lanczos");
  PICK (test, "border", "color", "color", "clamp", "mirror", "wrap");
  PICK (test, "canvas", "auto", "auto", "fit", "fill", "stretch", "crop-fit");
  PICK (test, "antialias", "true", "false");
  if (!one_in (3))
    set_random (test, "angle", each, -180, 180);
  if (one_in (4))
    set_random (test, "zoom", each, 0.1, 3);
  if (one_in (4) && MIN (in->width, in->height) > 3)
    PICK (test, "crop-left", "1", "3");
  if (one_in (6)) {
    set_random (test, "lens-k1", each, -0.3, 0.3);
    set_random (test, "yaw", 1, -30, 30);
  } else if (one_in (8)) {
    PICK (test, "input-projection", "equirect", "equirect", "fisheye");
    PICK (test, "output-projection", "flat", "equirect", "cylinder");
    set_random (test, "pitch", each, -90, 90);
    set_random (test, "yaw", 1, -180, 180);
  }
}

static void
draw_values (Case *test, CrType from, CrType to, gint channels)
{
  if (cr_type_is_float (from))
    PICK (test, "background", "0", "-2.5", "nan", "inf");
  else
    PICK (test, "background", "0", "7", "255");
  if (cr_type_is_float (to) && one_in (4)) {
    set_random (test, "mean", channels, -1, 1);
    set_random (test, "std", channels, 0.2, 2);
  }
  if (channels > 2 && one_in (6))
    set_text (test, "channel-order", "bgr");
}

/* The planner's job for the frames, through one variant of the CPU's code. */
static void
run_variant (const CrCpu *cpu, Case *test, const Array *in, const Array *out,
    GByteArray *result)
{
  const CrFrame moved =
      frame_moved (out->frame, out->block->data, result->data, CR_DEVICE_HOST);
  const gint n_bands = random_int (1, 4);
  CrPlanner planner = { 0 };
  CrFramePair frames = { 0 };
  CrCpuChoice choice;
  CrFailure failure;

  if (!cr_frame_check (&in->frame, "in", &frames.in, &failure) ||
      !cr_frame_check (&moved, "out", &frames.out, &failure) ||
      !cr_planner_prepare (&planner, &test->options, &frames, &failure) ||
      !cr_planner_bind (&planner, &frames, 0, &failure))
    g_error ("%s", failure.text);
  choice = cr_cpu_choose (cpu, &planner.job, NULL);
  if (planner.job.kind == CR_JOB_ARRAY && cpu != cr_cpu_scalar ())
    g_assert_cmpstr (choice.name, ==, "array");
  for (gint band = 0; band < n_bands; band++)
    cr_cpu_run (&choice, &planner.job, band, n_bands);
  cr_planner_free (&planner);
}

static GByteArray *
copy_of (const GByteArray *block)
{
  return g_byte_array_new_take (
      g_memdup2 (block->data, block->len), block->len);
}

static void
check_back_ends (Case *test, const Array *in, const Array *out)
{
  g_autoptr (GByteArray) expected = copy_of (out->block);

  run_variant (cr_cpu_scalar (), test, in, out, expected);
  for (const CrCpu *cpu = cr_cpu_best (); target == ON_CPU && cpu->narrower;
       cpu = cpu->narrower) {
    g_autoptr (GByteArray) actual = copy_of (out->block);

    run_variant (cpu, test, in, out, actual);
    g_assert_cmpmem (actual->data, actual->len, expected->data, expected->len);
  }
  run_on_target (test->context, &in->frame, in->block, &out->frame, out->block);
  g_assert_cmpmem (
      out->block->data, out->block->len, expected->data, expected->len);
}

static void
check_random_case (CrContext *context)
{
  const CrType from =
                   one_in (2) ? CR_FLOAT32 : random_int (CR_UINT8, CR_FLOAT16),
               to = one_in (5) ? (CrType) random_int (CR_FLOAT16, CR_FLOAT32)
                               : from;
  const gint most = one_in (8) ? 300
      : one_in (8)             ? 4
                               : 70,
             packing = random_int (0, 9) % 4 % 3;
  CrFrame shape = { .width = random_int (1, most),
    .height = random_int (1, MIN (most, 100)),
    .channels = random_int (1, 4),
    .count = one_in (3) ? random_int (2, 3) : 1 };
  Case test = { context, .count = shape.count };
  Array in = array_new (from, shape, packing), out;

  tame (from, in.block);
  cr_reset (context);
  draw_view (&test, &shape);
  draw_values (&test, from, to, shape.channels);
  assert_ok (context,
      cr_output_size (context, &in.frame, &shape.width, &shape.height));
  if (one_in (2)) {
    shape.width = random_int (4, most + 4);
    shape.height = random_int (4, MIN (most, 100) + 4);
  }
  out = array_new (to, shape, one_in (4) ? random_int (0, 2) : packing);

  check_back_ends (&test, &in, &out);
  cr_options_free (&test.options);
  g_byte_array_unref (in.block);
  g_byte_array_unref (out.block);
}

TEST (arrays, any_array_has_the_bits_of_scalar_c, ON_ALL)
{
  CrContext *context = cr_new ();

  memory_open (0);
  for (gint i = rounds (target == ON_STANDIN ? 200 : 500); i > 0; i--)
    check_random_case (context);
  cr_free (context);
  memory_close ();
}
