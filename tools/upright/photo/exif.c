/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "photo/exif.h"

#include <gexiv2/gexiv2.h>

struct Exif
{
  GMappedFile *file;
  GExiv2Metadata *data;
};

/* Tags that would be wrong in the output, by the start of their names. Those
 * with no description say how the input was stored. */
static const struct
{
  const gchar *prefix, *description;
} outdated[] = {
  { "Exif.Thumbnail.", "the EXIF thumbnail, which shows the old picture" },
  { "Exif.Thumbnail.StripOffsets", "any further pages" },
  { "Xmp.xmp.Thumbnails", "the XMP thumbnail, which shows the old picture" },
  { "Xmp.GCamera.MotionPhoto", "the motion photo's tags" },
  { "Xmp.GCamera.MicroVideo", "the motion photo's tags" },
  { "Xmp.Camera.MotionPhoto", "the motion photo's tags" },
  { "Xmp.hdrgm.", "the gain map's tags" },
  { "Xmp.Container.", "the XMP list of appended pictures and clips" },
  { "Xmp.GContainer.", "the XMP list of appended pictures and clips" },
  { "Xmp.xmpNote.HasExtendedXMP", "the extended XMP data" },
  { "Exif.Image.BitsPerSample", NULL },
  { "Exif.Image.ColorMap", NULL },
  { "Exif.Image.Compression", NULL },
  { "Exif.Image.ExtraSamples", NULL },
  { "Exif.Image.InterColorProfile", NULL },
  { "Exif.Image.NewSubfileType", NULL },
  { "Exif.Image.PhotometricInterpretation", NULL },
  { "Exif.Image.PlanarConfiguration", NULL },
  { "Exif.Image.Predictor", NULL },
  { "Exif.Image.RowsPerStrip", NULL },
  { "Exif.Image.Sample", NULL },
  { "Exif.Image.Strip", NULL },
  { "Exif.Image.Tile", NULL },
  { "Exif.Image.XMLPacket", NULL },
  { "Exif.Image.YCbCrSubSampling", NULL },
};

void
exif_set_up (void)
{
  gexiv2_initialize ();
  gexiv2_log_set_level (GEXIV2_LOG_LEVEL_MUTE);
}

/* Exiv2 would take some file names for URLs. */
static Exif *
exif_open (const gchar *path, GError **error)
{
  Exif *exif = g_new0 (Exif, 1);

  exif->data = gexiv2_metadata_new ();
  exif->file = g_mapped_file_new (path, FALSE, error);
  if (!exif->file ||
      !gexiv2_metadata_open_buf (exif->data,
          (const guint8 *) g_mapped_file_get_contents (exif->file),
          (glong) g_mapped_file_get_length (exif->file), error))
    g_clear_pointer (&exif, exif_free);
  return exif;
}

void
exif_free (Exif *exif)
{
  g_object_unref (exif->data);
  g_clear_pointer (&exif->file, g_mapped_file_unref);
  g_free (exif);
}

static GStrv
list_tags (const Exif *exif)
{
  gchar **(*const families[]) (
      GExiv2Metadata *) = { gexiv2_metadata_get_exif_tags,
    gexiv2_metadata_get_xmp_tags, gexiv2_metadata_get_iptc_tags };
  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();

  for (guint i = 0; i < G_N_ELEMENTS (families); i++) {
    g_auto (GStrv) tags = families[i](exif->data);

    if (tags)
      g_strv_builder_addv (all, (const gchar **) tags);
  }
  return g_strv_builder_end (all);
}

Exif *
exif_read (const Job *job, const gchar *path)
{
  g_autoptr (GError) error = NULL;
  Exif *exif = exif_open (path, &error);
  g_auto (GStrv) tags = exif ? list_tags (exif) : NULL;
  g_autofree gchar *comment =
      exif ? gexiv2_metadata_try_get_comment (exif->data, NULL) : NULL;

  if (!exif)
    job_note (job, "left out any EXIF and XMP data, which cannot be read: %s",
        error->message);
  else if (!*tags && !(comment && *comment))
    g_clear_pointer (&exif, exif_free);
  return exif;
}

static gboolean
set_text (Exif *exif, const gchar *tag, const gchar *text)
{
  return gexiv2_metadata_try_set_tag_string (exif->data, tag, text, NULL);
}

static gboolean
set_date (Exif *exif, const gchar *tag, const gchar *iso_8601)
{
  g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();
  g_autoptr (GDateTime) date = g_date_time_new_from_iso8601 (iso_8601, utc);
  g_autofree gchar *time =
                       date ? g_date_time_format (date, "%Y:%m:%d %T") : NULL,
                   *zone = date ? g_date_time_format (date, "%:z") : NULL;

  return date && set_text (exif, tag, time) &&
      set_text (exif, "Exif.Photo.OffsetTimeOriginal", zone);
}

static gboolean
set_place (Exif *exif, const gchar *tag, const gchar *iso_6709)
{
  gchar *second, *third;
  gdouble latitude = g_ascii_strtod (iso_6709, &second);
  gdouble longitude = g_ascii_strtod (second, &third);

  return third > second && ABS (latitude) <= 90 && ABS (longitude) <= 180 &&
      gexiv2_metadata_try_set_gps_info (
          exif->data, longitude, latitude, g_ascii_strtod (third, NULL), NULL);
}

Exif *
exif_from_tags (const gchar *photo, AVDictionary **tags)
{
  /* Apple's are more exact, and so come last. */
  static const struct
  {
    const gchar *key, *tag;
    gboolean (*set) (Exif *exif, const gchar *tag, const gchar *text);
  } known[] = {
    { "creation_time", "Exif.Photo.DateTimeOriginal", set_date },
    { "location", NULL, set_place },
    { "make", "Exif.Image.Make", set_text },
    { "model", "Exif.Image.Model", set_text },
    { "artist", "Exif.Image.Artist", set_text },
    { "copyright", "Exif.Image.Copyright", set_text },
    { "title", "Xmp.dc.title", set_text },
    { "com.apple.quicktime.creationdate", "Exif.Photo.DateTimeOriginal",
        set_date },
    { "com.apple.quicktime.location.ISO6709", NULL, set_place },
    { "com.apple.quicktime.make", "Exif.Image.Make", set_text },
    { "com.apple.quicktime.model", "Exif.Image.Model", set_text },
  };
  Exif *exif = exif_open (photo, NULL);
  gint before = av_dict_count (*tags);

  for (guint i = 0; exif && i < G_N_ELEMENTS (known); i++) {
    const gchar *text = tag_value (*tags, known[i].key);

    if (text && known[i].set (exif, known[i].tag, text))
      av_dict_set (tags, known[i].key, NULL, 0);
  }
  if (av_dict_count (*tags) == before)
    g_clear_pointer (&exif, exif_free);
  return exif;
}

GstVideoOrientationMethod
exif_direction (const Exif *exif)
{
  static const GstVideoOrientationMethod directions[] = {
    [GEXIV2_ORIENTATION_HFLIP] = GST_VIDEO_ORIENTATION_HORIZ,
    [GEXIV2_ORIENTATION_ROT_180] = GST_VIDEO_ORIENTATION_180,
    [GEXIV2_ORIENTATION_VFLIP] = GST_VIDEO_ORIENTATION_VERT,
    [GEXIV2_ORIENTATION_ROT_90_HFLIP] = GST_VIDEO_ORIENTATION_UL_LR,
    [GEXIV2_ORIENTATION_ROT_90] = GST_VIDEO_ORIENTATION_90R,
    [GEXIV2_ORIENTATION_ROT_90_VFLIP] = GST_VIDEO_ORIENTATION_UR_LL,
    [GEXIV2_ORIENTATION_ROT_270] = GST_VIDEO_ORIENTATION_90L,
  };
  guint orientation = gexiv2_metadata_try_get_orientation (exif->data, NULL);

  return directions[orientation < G_N_ELEMENTS (directions) ? orientation : 0];
}

gboolean
exif_describes_plain_strips (const Exif *exif)
{
  glong compression = gexiv2_metadata_try_get_tag_long (
      exif->data, "Exif.Image.Compression", NULL);

  return compression != 6 && compression != 7 &&
      !gexiv2_metadata_try_has_tag (exif->data, "Exif.Image.TileWidth", NULL);
}

static void
update (Exif *exif, const gchar *tag, gint value)
{
  gchar text[16];

  g_snprintf (text, sizeof text, "%d", value);
  if (gexiv2_metadata_try_has_tag (exif->data, tag, NULL))
    set_text (exif, tag, text);
}

void
exif_reset_orientation (Exif *exif)
{
  update (exif, "Exif.Image.Orientation", GEXIV2_ORIENTATION_NORMAL);
  update (exif, "Xmp.tiff.Orientation", GEXIV2_ORIENTATION_NORMAL);
  /* Some maker notes have their own. */
  if (exif_direction (exif) != GST_VIDEO_ORIENTATION_IDENTITY)
    gexiv2_metadata_try_set_orientation (
        exif->data, GEXIV2_ORIENTATION_NORMAL, NULL);
}

static void
bring_up_to_date (Exif *exif, const Job *job, gint width, gint height)
{
  static const gchar *const sizes[][2] = {
    { "Exif.Image.ImageWidth", "Exif.Image.ImageLength" },
    { "Exif.Photo.PixelXDimension", "Exif.Photo.PixelYDimension" },
    { "Xmp.tiff.ImageWidth", "Xmp.tiff.ImageLength" },
    { "Xmp.exif.PixelXDimension", "Xmp.exif.PixelYDimension" },
  };
  g_auto (GStrv) tags = list_tags (exif);

  exif_reset_orientation (exif);
  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    update (exif, sizes[i][0], width);
    update (exif, sizes[i][1], height);
  }
  for (gchar **tag = tags; *tag; tag++) {
    for (guint i = 0; i < G_N_ELEMENTS (outdated); i++) {
      if (!g_str_has_prefix (*tag, outdated[i].prefix))
        continue;
      gexiv2_metadata_try_clear_tag (exif->data, *tag, NULL);
      if (outdated[i].description)
        job_note (job, "left out %s", outdated[i].description);
    }
  }
}

gboolean
exif_write (Exif *exif, const Job *job, const gchar *photo, gint width,
    gint height, GError **error)
{
  Exif *written;
  g_auto (GStrv) tags = NULL;
  g_autofree gchar *comment = NULL, *written_comment = NULL;

  bring_up_to_date (exif, job, width, height);
  tags = list_tags (exif);
  if (!gexiv2_metadata_save_file (exif->data, photo, error) ||
      !(written = exif_open (photo, error))) {
    g_prefix_error (error, "its EXIF and XMP data cannot be written: ");
    return FALSE;
  }
  for (gchar **tag = tags; *tag; tag++) {
    if (!gexiv2_metadata_try_has_tag (written->data, *tag, NULL))
      job_note (job, "left out the tag %s", *tag);
  }
  comment = gexiv2_metadata_try_get_comment (exif->data, NULL);
  written_comment = gexiv2_metadata_try_get_comment (written->data, NULL);
  if (comment && *comment && !(written_comment && *written_comment))
    job_note (job, "left out the comment");
  exif_free (written);
  return TRUE;
}
