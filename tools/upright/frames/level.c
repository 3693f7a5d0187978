/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "frames/level.h"

#include "frames/turner.h"
#include "verticals.h"

#include <math.h>

/* The picture just before the angle acts on it. */
static gboolean
turn_to_grey (const Source *source, GPtrArray *frames, GError **error)
{
  static const Target grey = { .format = AV_PIX_FMT_GRAY8, .is_square = TRUE };
  g_autoptr (GstElement) trial =
      options_make_element (source->job->options, error);
  g_autoptr (Turner) turner = NULL;

  if (!trial)
    return FALSE;
  g_object_set (
      trial, "video-direction", source->job->direction, "zoom", 1.0, NULL);
  /* The edge of a background would count as a line. */
  gst_util_set_object_arg (G_OBJECT (trial), "canvas", "fill");
  gst_util_set_object_arg (G_OBJECT (trial), "backend", "cpu");
  turner = turner_new (source, trial, &grey, turner_keep_frame, frames);
  return turner_push_frame (turner, source->first, error) &&
      turner_finish (turner, error);
}

gboolean
level_set_angle (const Source *source, GError **error)
{
  const Job *job = source->job;
  g_autoptr (GPtrArray) frames = g_ptr_array_new_with_free_func (frame_free);
  const AVFrame *grey;
  gdouble angle;

  if (!turn_to_grey (source, frames, error))
    return FALSE;
  grey = frames->pdata[0];
  if (!verticals_find_angle (&(GreyPicture){ grey->data[0], grey->width,
                                 grey->height, grey->linesize[0] },
          &angle)) {
    job_note (job, "it is not levelled, as it does not tell which way is up");
    return TRUE;
  }
  angle = round (angle * 100) / 100 + 0.0;
  job_note (job, "it is levelled with angle=%.2f", angle);
  g_object_set (job->cudarotate, "angle", angle, NULL);
  if (!options_give (job->options, "canvas"))
    gst_util_set_object_arg (G_OBJECT (job->cudarotate), "canvas", "crop");
  return TRUE;
}
