/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "sphere.h"

#include "properties.h"

#include <libavutil/spherical.h>
#include <libavutil/stereo3d.h>

static gboolean
is_equirect (const Job *job, const gchar *property)
{
  g_autofree gchar *projection = tool_get_property (job->cudarotate, property);

  return g_str_equal (projection, "equirect");
}

gboolean
sphere_is_drawn (const Job *job)
{
  const Turn turn = turn_besides_view (job->cudarotate);
  gdouble fov;

  g_object_get (job->cudarotate, "output-fov", &fov, NULL);
  return is_equirect (job, "output-projection") && (fov == 0 || fov == 360) &&
      turn != TURN_OTHER && !turn_swaps_axes (turn);
}

gboolean
sphere_stays (const Job *job, gboolean is_plain, gint width, gint height)
{
  if (job->turn == TURN_OTHER)
    return is_plain && is_equirect (job, "input-projection") &&
        job->draws_sphere;
  /* It may be mirrored or upside down, or have been stored on its side. */
  return !job_swaps_axes (job) || width == 2 * height;
}

gboolean
sphere_is_plain (const AVStream *video)
{
  const AVPacketSideData *mark = stream_find_side_data (
                             video, AV_PKT_DATA_SPHERICAL),
                         *eyes = stream_find_side_data (
                             video, AV_PKT_DATA_STEREO3D);

  return mark &&
      ((const AVSphericalMapping *) mark->data)->projection ==
      AV_SPHERICAL_EQUIRECTANGULAR &&
      (!eyes || ((const AVStereo3D *) eyes->data)->type == AV_STEREO3D_2D);
}

gboolean
sphere_mark_track (const Job *job, const AVStream *video, AVStream *output)
{
  const AVPacketSideData *data =
      stream_find_side_data (video, AV_PKT_DATA_SPHERICAL);
  const gboolean stays = sphere_stays (job, sphere_is_plain (video),
      output->codecpar->width, output->codecpar->height);
  AVSphericalMapping mark;

  /* An older mark, in Matroska. */
  if (!stays && tag_value (output->metadata, "spherical-video")) {
    av_dict_set (&output->metadata, "spherical-video", NULL, 0);
    job_lose (job, SPHERE_MARK);
  }
  if (!data || !stays)
    return stays;

  /* A player would turn the sphere again by a pose that is spent. */
  mark = *(const AVSphericalMapping *) data->data;
  if (job->turn == TURN_OTHER && (mark.yaw || mark.pitch || mark.roll)) {
    mark.yaw = mark.pitch = mark.roll = 0;
    job_lose (job, SPHERE_POSE);
  }
  stream_add_side_data (
      output, AV_PKT_DATA_SPHERICAL, (const guint8 *) &mark, sizeof mark);
  return TRUE;
}

gboolean
sphere_is_in_xmp (Span xmp)
{
  static const gchar *const namespaces[] = {
    "ns.google.com/photos/1.0/panorama", "ns.google.com/videos/1.0/spherical"
  };
  gboolean found = FALSE;

  for (guint i = 0; xmp.size && i < G_N_ELEMENTS (namespaces); i++)
    found |= memmem (xmp.data, xmp.size, namespaces[i],
                 strlen (namespaces[i])) != NULL;
  return found;
}
