/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "source/marks.h"

#include "source/matroska.h"

#include <libavutil/display.h>
#include <math.h>

#define ADVICE "give video-direction=identity, 90r, 180 or 90l"

static const gint32 *
matrix_of (const AVFrame *frame)
{
  const AVFrameSideData *data =
      av_frame_get_side_data (frame, AV_FRAME_DATA_DISPLAYMATRIX);

  return data ? (const gint32 *) data->data : NULL;
}

gboolean
marks_find_direction (const Source *source, Turn *direction, GError **error)
{
  const gchar *tag = tag_value (source->video->metadata, "rotate");
  const gint32 *matrix = matrix_of (source->first);
  const gchar *mark = "display matrix or orientation SEI";
  gint32 pose[9];

  *direction = source->photo.mark;
  if (source->is_photo || source->exif)
    return TRUE;
  if (!matrix && matroska_read_pose (source->job->input, pose)) {
    matrix = pose;
    mark = "Matroska projection roll";
  }
  if (!matrix && tag && fmod (g_ascii_strtod (tag, NULL), 360) != 0) {
    *direction = TURN_OTHER;
    return FAIL (error,
        "it has the tag rotate=%s, on which players disagree: " ADVICE, tag);
  }
  if (matrix)
    *direction = turn_of_matrix (matrix);
  if (*direction == TURN_OTHER)
    return FAIL (error,
        "its %s is no quarter turn or mirror: give video-direction=identity "
        "angle=%.1f",
        mark, -av_display_rotation_get (matrix));
  return TRUE;
}

gboolean
marks_are_in_frames (const Source *source)
{
  return matrix_of (source->first) &&
      !stream_find_side_data (source->video, AV_PKT_DATA_DISPLAYMATRIX);
}

gboolean
marks_check_frame (const Source *source, const AVFrame *frame, GError **error)
{
  const gint32 *first = matrix_of (source->first), *now = matrix_of (frame);

  if (now && turn_of_matrix (now) != (first ? turn_of_matrix (first) : 0))
    return FAIL (error, "its orientation SEI changes at %.3f s: " ADVICE,
        frame->pts * av_q2d (source->video->time_base));
  return TRUE;
}

/* QuickTime's clean aperture: a size, and its centre's offset, as fractions. */
static GstVideoRectangle
read_aperture (const guint8 *box, const AVFrame *frame)
{
  gdouble values[4];

  for (gint i = 0; i < 4; i++)
    values[i] = (gint32) GST_READ_UINT32_BE (box + 8 * i) /
        (gdouble) MAX (1, GST_READ_UINT32_BE (box + 8 * i + 4));
  return (
      GstVideoRectangle){ lrint ((frame->width - values[0]) / 2 + values[2]),
    lrint ((frame->height - values[1]) / 2 + values[3]), lrint (values[0]),
    lrint (values[1]) };
}

gboolean
marks_apply_crop (const Source *source, AVFrame *frame)
{
  GstVideoRectangle kept = source->crop;

  if (source->aperture)
    kept = read_aperture (source->aperture, frame);
  if (kept.x < 0 || kept.y < 0 || kept.w <= 0 || kept.h <= 0 ||
      kept.w > frame->width - kept.x || kept.h > frame->height - kept.y ||
      (kept.w == frame->width && kept.h == frame->height))
    return FALSE;
  frame->crop_left = kept.x;
  frame->crop_top = kept.y;
  frame->crop_right = frame->width - kept.x - kept.w;
  frame->crop_bottom = frame->height - kept.y - kept.h;
  return av_frame_apply_cropping (frame, AV_FRAME_CROP_UNALIGNED) >= 0;
}

void
marks_find_crop (Source *source)
{
  source->crop = matroska_read_crop (source->job->input);
  FOR_EACH_PART (box, source->job->input)
  {
    if (g_str_equal (box->code, "clap") && box->body.size >= 32 &&
        box->track == (guint) source->video->index + 1)
      source->aperture = box->body.data;
  }
}

/* FFmpeg takes the scale of the shown axes for that of the stored ones. */
void
marks_correct_shape (AVStream *video)
{
  const AVPacketSideData *data =
      stream_find_side_data (video, AV_PKT_DATA_DISPLAYMATRIX);
  const gint32 *matrix = data ? (const gint32 *) data->data : NULL;

  if (matrix && turn_swaps_axes (turn_of_matrix (matrix))) {
    gdouble shape = fabs ((gdouble) matrix[1] / matrix[3]);

    if (fabs (shape - 1) > 0.01)
      video->sample_aspect_ratio = av_d2q (shape, G_MAXUINT16);
  }
}
