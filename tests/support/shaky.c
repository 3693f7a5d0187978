/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "shaky.h"

#include <math.h>

/* Chroma spans this many hundredths of the frame's height. */
#define SCENE_SIDE 2048.0

GstVideoInfo
shaky_info (GstVideoFormat format, gint width, gint height)
{
  GstVideoInfo info = video_info (format, width, height);

  info.fps_n = SHAKY_RATE;
  info.fps_d = 1;
  return info;
}

GstVideoInfo
shaky_interlaced (GstVideoInfo progressive)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&progressive);
  GstVideoInfo info;

  gst_caps_set_simple (caps, "interlace-mode", G_TYPE_STRING, "interleaved",
      "field-order", G_TYPE_STRING, "bottom-field-first", NULL);
  g_assert_true (gst_video_info_from_caps (&info, caps));
  return info;
}

/* From 0 to 1. */
static gdouble
hash (guint32 seed, guint32 x, guint32 y)
{
  guint32 bits = (seed + x * 0x9e3779b1u) ^ y * 0x85ebca6bu;

  bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
  bits = (bits ^ bits >> 12) * 0x297a2d39u;
  return bits / 4294967296.0;
}

/* Random values on a grid, and straight lines between them. */
static gdouble
hills (guint32 seed, gdouble x, gdouble y)
{
  const guint32 left = (guint32) (x += SCENE_SIDE),
                top = (guint32) (y += SCENE_SIDE);
  gdouble sum = 0;

  for (guint i = 0; i < 4; i++)
    sum += hash (seed, left + i % 2, top + i / 2) *
        (i % 2 ? x - left : 1 - x + left) * (i / 2 ? y - top : 1 - y + top);
  return sum;
}

static gdouble
scenery (guint32 seed, gdouble x, gdouble y)
{
  return 0.6 * hills (seed, x / 13, y / 13) +
      0.4 * hills (seed + 1, x / 3, y / 3);
}

/* Four waves of 2 to 9 Hz. */
static gdouble
tremor (const Shot *shot, guint axis, gint frame)
{
  gdouble sum = 0;

  for (guint i = 0; i < 4; i++) {
    const gdouble hertz = 2 + 2 * i + hash (shot->seed, axis, i);

    sum += sin (2 * G_PI *
               (hertz * frame / SHAKY_RATE + hash (shot->seed, axis, 4 + i))) /
        (1 + i);
  }
  return shot->shake * sum / 0.84;
}

Picture *
shot_picture (const Shot *shot, const GstVideoInfo *info, gint frame)
{
  const gdouble unit = 100.0 / info->height,
                aspect = (gdouble) info->par_n / info->par_d;
  const gdouble shift_x = tremor (shot, 0, frame) + shot->pan * frame,
                shift_y = tremor (shot, 1, frame),
                roll = tremor (shot, 2, frame) / 200;
  const gdouble scale = pow (1 + shot->zoom, -frame);
  const gdouble cosine = scale * cos (roll), sine = scale * sin (roll);
  Picture *picture = picture_new (info);

  FOR_EACH_SAMPLE (picture) {
    const gdouble u = ((x + 0.5) / picture->width[c] - 0.5) * info->width *
        unit * aspect,
                  v = ((y + 0.5) / picture->height[c] - 0.5) * 100;
    const gdouble place[2] = { shift_x + cosine * u - sine * v,
      shift_y + sine * u + cosine * v };
    const gdouble walked = place[0] + 50 - 2 * frame;
    gdouble value = 1;

    if (c == 0 || (c < 3 && GST_VIDEO_INFO_IS_RGB (info)))
      value = 0.35 +
          0.5 *
              (shot->has_passer_by && fabs (walked) < 25 && fabs (place[1]) < 45
                      ? scenery (shot->seed + 2, walked, place[1])
                      : scenery (shot->seed, place[0], place[1])) +
          shot->noise / 255 * sqrt (12) *
              (hash (shot->seed + 3 + frame, x, y) - 0.5);
    else if (c < 3)
      value = 0.5 + place[c - 1] / SCENE_SIDE;
    AT (picture, c, x, y) = rint (value * picture_max (picture, c));
  }
  return picture;
}

gdouble
scene_place (const Picture *picture, gint axis, gint x, gint y)
{
  return (AT (picture, 1 + axis, x, y) / G_MAXUINT16 - 0.5) * SCENE_SIDE;
}

GstBuffer *
stamp (GstBuffer *buffer, gint frame)
{
  GST_BUFFER_PTS (buffer) = frame * GST_SECOND / SHAKY_RATE;
  GST_BUFFER_DURATION (buffer) = GST_SECOND / SHAKY_RATE;
  return buffer;
}

void
rig_push_shot (
    Rig *rig, const Shot *shot, const GstVideoInfo *info, gint first, gint end)
{
  if (!gst_pad_has_current_caps (rig->harness->srcpad))
    rig_set_input (rig, info);
  for (gint frame = first; frame < end; frame++) {
    g_autoptr (Picture) picture = shot_picture (shot, info, frame);

    g_assert_cmpint (gst_harness_push (rig->harness,
                         stamp (picture_to_buffer (picture), frame)),
        ==, GST_FLOW_OK);
  }
}

GPtrArray *
rig_take_pictures (Rig *rig)
{
  GPtrArray *pictures =
      g_ptr_array_new_with_free_func ((GDestroyNotify) picture_free);

  while (gst_harness_buffers_in_queue (rig->harness) > 0) {
    g_autoptr (GstBuffer) buffer = gst_harness_pull (rig->harness);
    const GstVideoInfo info = rig_output_info (rig);

    g_ptr_array_add (pictures, picture_read (buffer, &info));
  }
  return pictures;
}

GPtrArray *
rig_finish (Rig *rig)
{
  g_assert_true (gst_harness_push_event (rig->harness, gst_event_new_eos ()));
  return rig_take_pictures (rig);
}

GPtrArray *
run_shot (const gchar *element, const Shot *shot, const GstVideoInfo *info,
    gint frames)
{
  g_autoptr (Rig) rig = rig_new ("%s", element);
  GPtrArray *pictures;

  rig_push_shot (rig, shot, info, 0, frames);
  pictures = rig_finish (rig);
  g_assert_cmpuint (pictures->len, ==, frames);
  return pictures;
}

void
assert_same_pictures (GPtrArray *actual, guint first, GPtrArray *expected)
{
  g_assert_cmpuint (actual->len, ==, first + expected->len);
  for (guint i = 0; i < expected->len; i++)
    assert_pictures_equal (actual->pdata[first + i], expected->pdata[i]);
}
