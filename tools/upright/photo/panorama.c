/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "photo/panorama.h"

#include "sphere.h"

#include <math.h>

#define PREFIX "Xmp.GPano."

/* Along each axis, the picture is one part of the whole sphere. */
static const struct
{
  const gchar *whole, *part, *start;
} axes[2] = {
  { PREFIX "FullPanoWidthPixels", PREFIX "CroppedAreaImageWidthPixels",
      PREFIX "CroppedAreaLeftPixels" },
  { PREFIX "FullPanoHeightPixels", PREFIX "CroppedAreaImageHeightPixels",
      PREFIX "CroppedAreaTopPixels" },
};

static gdouble
get (const Exif *exif, const gchar *key)
{
  g_autofree gchar *text = exif_get (exif, key);

  return text ? g_ascii_strtod (text, NULL) : 0;
}

static void
set (Exif *exif, const gchar *key, gdouble number)
{
  g_autofree gchar *text = g_strdup_printf ("%ld", lrint (number));

  exif_set (exif, key, text);
}

static gboolean
is_plain (const Exif *exif)
{
  g_autofree gchar *projection = exif_get (exif, PREFIX "ProjectionType");

  return (!projection || g_str_equal (projection, "equirectangular")) &&
      get (exif, axes[0].part) >= get (exif, axes[0].whole) &&
      get (exif, axes[1].part) >= get (exif, axes[1].whole);
}

/* Removes the tags that start so, and names the loss if there were any. */
static void
drop (Exif *exif, const Job *job, const gchar *start, const gchar *name)
{
  g_auto (GStrv) keys = exif_list (exif);

  for (gchar **key = keys; *key; key++) {
    if (!g_str_has_prefix (*key, start))
      continue;
    if (g_str_equal (start, PREFIX) || get (exif, *key) != 0)
      job_lose (job, "%s", name);
    exif_set (exif, *key, NULL);
  }
}

/* The tags count the picture's own pixels. */
static void
place_axis (Exif *exif, gint axis, gint size, gboolean is_flipped)
{
  const gdouble whole = get (exif, axes[axis].whole),
                part = get (exif, axes[axis].part),
                start = get (exif, axes[axis].start);

  if (!(part >= 1 && whole >= part && whole <= G_MAXINT &&
          fabs (start) <= whole))
    return;
  set (exif, axes[axis].whole, whole * size / part);
  set (exif, axes[axis].part, size);
  set (exif, axes[axis].start,
      (is_flipped ? whole - part - start : start) * size / part);
}

void
panorama_place (Exif *exif, const Job *job, const Placement *placement)
{
  const gboolean is_turned = job->turn == TURN_OTHER;
  gdouble corner[2] = { 0, 0 };

  if (!sphere_stays (
          job, is_plain (exif), placement->width, placement->height)) {
    drop (exif, job, PREFIX, SPHERE_MARK);
    return;
  }
  if (is_turned) {
    drop (exif, job, PREFIX "Pose", SPHERE_POSE);
    drop (exif, job, PREFIX "InitialView", SPHERE_POSE);
  } else if (job->turn != job->direction || !job->follows_marks) {
    /* The tags already allow for the photo's own orientation. */
    turn_point (job->turn, &corner[0], &corner[1]);
  }
  place_axis (exif, 0, placement->width, corner[0] > 0);
  place_axis (exif, 1, placement->height, corner[1] > 0);
}

void
panorama_add (Exif *exif, gint width, gint height)
{
  exif_set (exif, PREFIX "ProjectionType", "equirectangular");
  for (gint axis = 0; axis < 2; axis++) {
    set (exif, axes[axis].whole, axis ? height : width);
    set (exif, axes[axis].part, axis ? height : width);
    set (exif, axes[axis].start, 0);
  }
}
