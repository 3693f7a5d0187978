/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A task's job, its input, and the output that every contender is held to. */
#include "bench.h"

#include <stdlib.h>

#include "cpu/cpu.h"

/* Several times an H100's 50 MB of L2, and a server CPU's L3. */
#define RING_BYTES (256 << 20)

/* Filters round differently, but noise in the wrong place is tens of levels
 * off. */
#define MAX_ALIKE_LEVELS 2

/* By GstVideoOrientationMethod. */
static const guint32 orientations[] = { 0, CR_TRANSPOSE | CR_FLIP_Y,
  CR_FLIP_X | CR_FLIP_Y, CR_TRANSPOSE | CR_FLIP_X, CR_FLIP_X, CR_FLIP_Y,
  CR_TRANSPOSE, CR_TRANSPOSE | CR_FLIP_X | CR_FLIP_Y };

gint
ring_length (gsize frame_bytes)
{
  return (gint) CLAMP (RING_BYTES / frame_bytes, 3, 1024);
}

static const gchar *
direction_nick (GstVideoOrientationMethod direction)
{
  return g_enum_get_value (
      g_type_class_ref (GST_TYPE_VIDEO_ORIENTATION_METHOD), direction)
      ->value_nick;
}

static guint8 *
new_noise (const GstVideoInfo *info, gboolean translucent)
{
  guint64 *words = g_new (guint64, info->size / 8 + 1), state = 1, opaque = 0;

  if (GST_VIDEO_INFO_FORMAT (info) == GST_VIDEO_FORMAT_RGBA && !translucent)
    opaque = 0xff000000ff000000;
  for (gsize i = 0; i <= info->size / 8; i++) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    words[i] = (state ^ state >> 29) | opaque;
  }
  return (guint8 *) words;
}

CrImage
image_at (const GstVideoInfo *info, guint8 *data)
{
  CrImage image = gst_cr_format_image (info);

  for (gint i = 0; i < image.n_planes; i++) {
    image.plane[i].data = data + info->offset[i];
    image.plane[i].stride = info->stride[i];
  }
  return image;
}

static gpointer
make_other_half (gpointer job)
{
  cr_cpu_run (cr_cpu_variants ()[0], job, 1, 2);
  return NULL;
}

Work *
work_new (Task task)
{
  Work *work = g_new0 (Work, 1);
  GstVideoFormat format = gst_video_format_from_string (task.format);
  const CrTensorFormat tensor = {
    .scale = 1.0 / 255, .std = { 1, 1, 1 }, .batch = 1
  };
  CrScene scene = { .tensor = task.tensor ? &tensor : NULL,
    .in = { task.width, task.height, 1 },
    .n_maps = 1,
    .filter = task.filter,
    .antialias = TRUE,
    .background = 0xff000000 };
  CrView view = CR_VIEW_INIT;
  guint8 *noise;
  GThread *helper;
  CrMap map;

  work->task = task;
  gst_video_info_set_format (&work->in, format, task.width, task.height);
  /* Later versions leave the siting to the caps, whose default may differ. */
  if (GST_VIDEO_INFO_IS_YUV (&work->in))
    work->in.chroma_site = GST_VIDEO_CHROMA_SITE_MPEG2;
  view.canvas = task.tensor_side ? CR_CANVAS_FIT : CR_CANVAS_KEEP;
  view.orientation = orientations[task.direction];
  view.angle = task.angle;

  scene.from = scene.to = gst_cr_format_encoding (&work->in);
  scene.out = task.tensor_side
      ? (CrSize){ task.tensor_side, task.tensor_side, 1 }
      : cr_view_natural_size (&view, scene.in, FALSE);
  map = cr_map_new (&view, scene.in, scene.out);
  scene.maps = &map;
  work->map = map.affine;
  gst_video_info_set_format (
      &work->out, format, scene.out.width, scene.out.height);

  noise = new_noise (&work->in, task.translucent);
  work->input = gst_buffer_new_wrapped (noise, work->in.size);
  work->job.src = image_at (&work->in, noise);
  if (!cr_plan (&scene, &work->tables, &work->job))
    g_error ("out of memory");
  if (task.tensor) {
    work->job.dst =
        cr_tensor_image (&tensor, scene.out.width, scene.out.height);
    work->expected = g_malloc (cr_image_bytes (&work->job.dst));
    work->job.dst.plane[0].data = work->expected;
  } else {
    work->expected = g_malloc (work->out.size);
    work->job.dst = image_at (&work->out, work->expected);
  }

  helper = g_thread_new ("reference", make_other_half, &work->job);
  cr_cpu_run (cr_cpu_variants ()[0], &work->job, 0, 2);
  g_thread_join (helper);
  return work;
}

void
work_free (Work *work)
{
  gst_buffer_unref (work->input);
  cr_tables_free (&work->tables);
  g_free (work->expected);
  g_free (work);
}

static const gchar *
filter_nick (CrFilter filter)
{
  return g_enum_get_value (
      g_type_class_ref (gst_cr_interpolation_get_type ()), filter)
      ->value_nick;
}

Row
work_row (const Work *work, const gchar *suffix)
{
  const Task *task = &work->task;
  GString *name = g_string_new (NULL);

  g_string_printf (name, "%dx%d %s%s ", task->width, task->height, task->format,
      task->translucent ? " translucent" : "");
  if (task->angle != 0)
    g_string_append_printf (
        name, "%g %s", task->angle, filter_nick (task->filter));
  else
    g_string_append (name, direction_nick (task->direction));
  if (task->tensor_side)
    g_string_append_printf (name, " to %d", task->tensor_side);
  g_string_append (name, suffix);
  return (Row){ .name = g_string_free (name, FALSE),
    .bytes =
        cr_image_bytes (&work->job.src) + cr_image_bytes (&work->job.dst) };
}

gchar *
work_properties (const Work *work)
{
  return g_strdup_printf ("video-direction=%d angle=%g interpolation=%d",
      work->task.direction, work->task.angle, work->task.filter);
}

static gboolean
is_expected (const Work *work, const CrImage *output)
{
  for (gint i = 0; i < work->job.dst.n_planes; i++) {
    const CrPlane *expected = &work->job.dst.plane[i];

    for (gint y = 0; y < expected->rows; y++) {
      if (memcmp (cr_row (expected, y), cr_row (&output->plane[i], y),
              expected->row_bytes) != 0)
        return FALSE;
    }
  }
  return TRUE;
}

/* In the middle of each plane, since peers treat edges in their own ways. */
static gdouble
mean_difference (const Work *work, const CrImage *output)
{
  gdouble sum = 0, count = 0;

  for (gint i = 0; i < work->job.dst.n_planes; i++) {
    const CrPlane *expected = &work->job.dst.plane[i];

    for (gint y = expected->rows / 3; y < 2 * expected->rows / 3; y++) {
      for (gint at = expected->row_bytes / 3; at < 2 * expected->row_bytes / 3;
           at++, count++)
        sum +=
            abs (cr_row (expected, y)[at] - cr_row (&output->plane[i], y)[at]);
    }
  }
  return sum / count;
}

void
work_check (
    const Work *work, const gchar *name, const CrImage *output, gboolean exact)
{
  g_autofree gchar *row = work_row (work, "").name;
  gdouble difference;

  if (is_expected (work, output))
    return;
  if (exact)
    g_error ("the output of %s is wrong for %s", name, row);
  difference = mean_difference (work, output);
  if (work->task.angle == 0 || difference > MAX_ALIKE_LEVELS)
    report_note ("%s gives other bytes for %s, by %.1f levels in the middle",
        name, row, difference);
}
