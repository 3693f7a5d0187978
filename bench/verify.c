/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Holds each contender's output to that of the CPU back end. */
#include "trial.h"

#include <math.h>
#include <stdlib.h>

/* Filters differ in the picture's noise; its stripes are tens of levels. */
#define MAX_ALIKE_LEVELS 5

typedef struct
{
  gboolean identical;
  gdouble levels; /* the mean in the middle, as peers differ at the edges */
} Difference;

/* NULL if the element refuses the task, which fails the row anyway. */
static GstBuffer *
expected_output (Trial *trial)
{
  if (!trial->expected) {
    Contender cpu = element_contender (
        "the reference", trial->task, FEED_ONE, "backend=cpu");

    if (!cpu.name)
      return NULL;
    trial->expected = gst_buffer_copy_deep (chain_last_output (cpu));
    cpu.free (cpu.data);
  }
  return trial->expected;
}

static gdouble
row_difference (const GstVideoFrame frames[2], gint y)
{
  const GstVideoFormatInfo *finfo = frames->info.finfo;
  gint width = frames->info.width,
       depth =
           (gint) gst_video_format_get_info (finfo->unpack_format)->bits / 8;
  g_autofree guint8 *lines = g_malloc0_n (2, 8 * (gsize) width);
  gdouble sum = 0, count = 0;

  for (gsize i = 0; i < 2; i++)
    finfo->unpack_func (finfo, 0, lines + i * 8 * width, frames[i].data,
        frames[i].info.stride, 0, y, width);
  /* The high bytes of all but alpha. */
  for (gint i = 4 * (width / 3); i < 4 * (width - width / 3); i++) {
    gint at = i * depth + depth - 1;

    sum += i % 4 ? abs (lines[at] - lines[8 * width + at]) : 0;
    count += i % 4 != 0;
  }
  return sum / count;
}

static Difference
compare_frames (const GstVideoInfo *info, GstBuffer *a, GstBuffer *b)
{
  Difference difference = { TRUE, 0 };
  GstVideoFrame frames[2];

  g_assert_true (gst_video_frame_map (&frames[0], info, a, GST_MAP_READ));
  g_assert_true (gst_video_frame_map (&frames[1], info, b, GST_MAP_READ));
  for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES (info); plane++) {
    gint components[GST_VIDEO_MAX_COMPONENTS];

    gst_video_format_info_component (info->finfo, plane, components);
    for (gint y = 0; y < GST_VIDEO_INFO_COMP_HEIGHT (info, *components); y++)
      difference.identical &=
          memcmp ((guint8 *) frames[0].data[plane] +
                  y * frames[0].info.stride[plane],
              (guint8 *) frames[1].data[plane] +
                  y * frames[1].info.stride[plane],
              GST_VIDEO_INFO_COMP_WIDTH (info, *components) *
                  GST_VIDEO_INFO_COMP_PSTRIDE (info, *components)) == 0;
  }
  for (gint i = 0; i < 8; i++)
    difference.levels +=
        row_difference (frames, info->height * (8 + i) / 24) / 8;
  gst_video_frame_unmap (&frames[0]);
  gst_video_frame_unmap (&frames[1]);
  return difference;
}

/* From 0 to 1, which is all that these tensors hold. */
static gdouble
tensor_value (const GstMapInfo *map, gsize n_values, gsize i)
{
  guint half;

  if (map->size >= n_values * sizeof (gfloat))
    return ((const gfloat *) map->data)[i];
  half = ((const guint16 *) map->data)[i];
  return ldexp (1024 + half % 1024, (gint) (half >> 10) - 25);
}

static Difference
compare_tensors (const Trial *trial, GstBuffer *a, GstBuffer *b)
{
  gsize n_values = (gsize) trial->out.width * trial->out.height * 3 *
      MAX (trial->task.regions, 1);
  Difference difference = { 0 };
  GstMapInfo maps[2];

  g_assert_true (gst_buffer_map (a, &maps[0], GST_MAP_READ));
  g_assert_true (gst_buffer_map (b, &maps[1], GST_MAP_READ));
  difference.identical =
      memcmp (maps[0].data, maps[1].data, trial->out.size) == 0;
  for (gsize i = 0; !difference.identical && i < n_values; i++)
    difference.levels += 255.0 / (gdouble) n_values *
        fabs (tensor_value (&maps[0], n_values, i) -
            tensor_value (&maps[1], n_values, i));
  gst_buffer_unmap (a, &maps[0]);
  gst_buffer_unmap (b, &maps[1]);
  return difference;
}

void
trial_check (Trial *trial, const gchar *name, GstBuffer *output, gboolean exact)
{
  g_autofree gchar *row = task_name (trial->task);
  GstBuffer *expected = expected_output (trial);
  Difference difference;

  if (!expected)
    return;
  difference = trial->task.tensor
      ? compare_tensors (trial, output, expected)
      : compare_frames (&trial->out, output, expected);
  if (exact && !difference.identical)
    report_failure ("%s differs from the CPU for %s, by %.2f levels", name, row,
        difference.levels);
  else if (!(difference.levels <= MAX_ALIKE_LEVELS))
    report_note ("%s gives another picture for %s, by %.1f levels", name, row,
        difference.levels);
}
