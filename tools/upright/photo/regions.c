/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "photo/regions.h"

#include "frames/turner.h"

#include <math.h>

/* In fractions of the picture. A point has no width or height. */
typedef struct
{
  gdouble x, y, width, height;
} Region;

/* FALSE if nothing of it shows. `anchor` is 0 where x and y are its top left
 * corner, and 0.5 where they are its centre. */
static gboolean
move (const Placement *placement, Region *region, gdouble anchor)
{
  gdouble left = 1, top = 1, right = 0, bottom = 0;

  for (gint corner = 0; corner < 4; corner++) {
    gdouble x = region->x + ((corner & 1) - anchor) * region->width;
    gdouble y = region->y + ((corner >> 1) - anchor) * region->height;

    turn_point (placement->turn, &x, &y);
    if (placement->turner && !turner_map_point (placement->turner, &x, &y))
      return FALSE;
    left = corner ? MIN (left, x) : x;
    right = corner ? MAX (right, x) : x;
    top = corner ? MIN (top, y) : y;
    bottom = corner ? MAX (bottom, y) : y;
  }
  region->width = MIN (right, 1) - MAX (left, 0);
  region->height = MIN (bottom, 1) - MAX (top, 0);
  region->x = MAX (left, 0) + anchor * region->width;
  region->y = MAX (top, 0) + anchor * region->height;
  return region->width >= 0 && region->height >= 0;
}

/* The numbers in the order of a Region's, as the file has them. */
static gboolean
move_numbers (const Placement *placement, gdouble numbers[4], gdouble anchor,
    gboolean are_pixels)
{
  gdouble width = are_pixels ? placement->stored_width : 1;
  gdouble height = are_pixels ? placement->stored_height : 1;
  Region region = { numbers[0] / width, numbers[1] / height, numbers[2] / width,
    numbers[3] / height };
  gboolean shows = move (placement, &region, anchor);

  numbers[0] = region.x;
  numbers[1] = region.y;
  numbers[2] = region.width;
  numbers[3] = region.height;
  for (gint i = 0; are_pixels && i < 4; i++)
    numbers[i] =
        round (numbers[i] * (i % 2 ? placement->height : placement->width));
  return shows;
}

/* A region whose numbers are tags of their own, which differ from `key` in
 * their last letter. */
static gboolean
move_fields (Exif *exif, const Placement *placement, const gchar *key,
    const gchar *letters, const gchar *unit_name, gdouble anchor)
{
  g_autofree gchar *field = g_strdup (key);
  gsize last = strlen (key) - 1;
  g_autofree gchar *unit_key =
      g_strdup_printf ("%.*s%s", (gint) last, key, unit_name);
  g_autofree gchar *unit = exif_get (exif, unit_key);
  gdouble numbers[4];
  gboolean has_size = FALSE, shows;

  for (gint i = 0; i < 4; i++) {
    g_autofree gchar *text = NULL;

    field[last] = letters[i];
    text = exif_get (exif, field);
    numbers[i] = text ? g_ascii_strtod (text, NULL) : 0;
    has_size = text != NULL;
  }
  shows =
      move_numbers (placement, numbers, anchor, g_strcmp0 (unit, "pixel") == 0);
  for (gint i = 0; i < (has_size ? 4 : 2); i++) {
    g_autofree gchar *text = g_strdup_printf ("%g", numbers[i]);

    field[last] = letters[i];
    exif_set (exif, field, shows ? text : NULL);
  }
  return shows;
}

/* A region whose numbers are one tag. Three are a circle. */
static gboolean
move_list (Exif *exif, const Placement *placement, const gchar *key,
    const gchar *separator, gboolean is_exif)
{
  g_autofree gchar *text = exif_get (exif, key);
  g_auto (GStrv) words = g_strsplit (text ? text : "", separator, 4);
  guint count = g_strv_length (words);
  g_autoptr (GString) moved = g_string_new (NULL);
  gdouble numbers[4] = { 0 };
  gboolean shows;

  for (guint i = 0; i < count; i++)
    numbers[i] = g_ascii_strtod (words[i], NULL);
  if (count == 3)
    numbers[3] = numbers[2];
  shows = count >= 2 &&
      move_numbers (placement, numbers, is_exif ? 0.5 : 0, is_exif);
  for (guint i = 0; i < count; i++)
    g_string_append_printf (moved, "%s%g", i ? separator : "", numbers[i]);
  exif_set (exif, key, shows ? moved->str : NULL);
  return shows;
}

void
regions_move (Exif *exif, const Job *job, const Placement *placement)
{
  g_auto (GStrv) keys = exif_list (exif);

  for (gchar **key = keys; *key; key++) {
    gboolean is_kept = TRUE;

    if (g_str_has_suffix (*key, "stArea:x"))
      is_kept = move_fields (exif, placement, *key, "xywh", "unit", 0.5);
    else if (g_str_has_suffix (*key, "RegionBoundary/Iptc4xmpExt:rbX"))
      is_kept = move_fields (exif, placement, *key, "XYWH", "Unit", 0);
    else if (g_str_has_suffix (*key, "MPReg:Rectangle"))
      is_kept = move_list (exif, placement, *key, ", ", FALSE);
    else if (av_match_name (
                 *key, "Exif.Photo.SubjectArea,Exif.Photo.SubjectLocation"))
      is_kept = move_list (exif, placement, *key, " ", TRUE);
    else if (av_match_name (
                 *key, "Xmp.exif.SubjectArea,Xmp.exif.SubjectLocation"))
      is_kept = !exif_set (exif, *key, NULL);
    if (!is_kept)
      job_lose (job, "the place of a face or subject");
  }
}
