/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "photo/exif.h"

#include "layout/markers.h"
#include "photo/jpeg.h"
#include "photo/panorama.h"
#include "photo/regions.h"

#include <gexiv2/gexiv2.h>
#include <sys/mman.h>
#include <unistd.h>

struct Exif
{
  GBytes *photo;
  GExiv2Metadata *data;
  gboolean has_new_xmp;
};

/* Exiv2's XMP parser has global state. */
static GMutex parser_lock;

/* Tags that would be wrong in the output, by the start of their names. Those
 * with no description say how the input was stored. */
static const struct
{
  const gchar *prefix, *description;
} outdated[] = {
  { "Exif.Thumbnail.JPEG", "the thumbnail" },
  { "Exif.Thumbnail.Strip", "the thumbnail" },
  { "Xmp.xmp.Thumbnails", "the thumbnail" },
  { "Xmp.GCamera.MotionPhoto", "the motion photo's tags" },
  { "Xmp.GCamera.MicroVideo", "the motion photo's tags" },
  { "Xmp.Camera.MotionPhoto", "the motion photo's tags" },
  { "Xmp.hdrgm.", "the gain map's tags" },
  { "Xmp.Container.", "the XMP list of appended pictures and clips" },
  { "Xmp.GContainer.", "the XMP list of appended pictures and clips" },
  { "Xmp.xmpNote.HasExtendedXMP", "the extended XMP data" },
  { "Exif.Image.ImageResources", "Photoshop's data" },
  { "Exif.Image.ImageSourceData", "Photoshop's data" },
  { "Exif.Image.SubIFDs", "its further pictures" },
  { "Exif.Thumbnail.", NULL },
  { "Exif.Image2.", NULL },
  { "Exif.Image3.", NULL },
  { "Exif.SubImage", NULL },
  { "Exif.Image.BitsPerSample", NULL },
  { "Exif.Image.ColorMap", NULL },
  { "Exif.Image.Compression", NULL },
  { "Exif.Image.ExtraSamples", NULL },
  { "Exif.Image.FillOrder", NULL },
  { "Exif.Image.InterColorProfile", NULL },
  { "Exif.Image.IPTCNAA", NULL },
  { "Exif.Image.JPEG", NULL },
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

Exif *
exif_open (GBytes *photo)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&parser_lock);
  Exif *exif = g_new0 (Exif, 1);
  Span all = span_of (photo);

  exif->data = gexiv2_metadata_new ();
  exif->photo = g_bytes_ref (photo);
  if (!gexiv2_metadata_open_buf (exif->data, all.data, (glong) all.size, NULL))
    g_clear_pointer (&exif, exif_free);
  return exif;
}

Exif *
exif_from_blocks (Span tiff, Span xmp)
{
  GByteArray *file = g_byte_array_new ();
  g_autoptr (GBytes) photo = NULL;

  jpeg_add_marker (file, MARKER_SOI);
  jpeg_add_app1 (file,
      (Span){ (const guint8 *) EXIF_PREFIX "\0", EXIF_PREFIX_SIZE }, tiff);
  jpeg_add_app1 (
      file, (Span){ (const guint8 *) XMP_PREFIX, sizeof XMP_PREFIX }, xmp);
  jpeg_add_marker (file, MARKER_EOI);
  photo = g_byte_array_free_to_bytes (file);
  return exif_open (photo);
}

void
exif_free (Exif *exif)
{
  g_object_unref (exif->data);
  g_bytes_unref (exif->photo);
  g_free (exif);
}

GStrv
exif_list (const Exif *exif)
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

gchar *
exif_get (const Exif *exif, const gchar *key)
{
  return gexiv2_metadata_try_get_tag_string (exif->data, key, NULL);
}

gboolean
exif_set (Exif *exif, const gchar *key, const gchar *text)
{
  g_autofree gchar *before = exif_get (exif, key);

  if (g_strcmp0 (before, text) == 0)
    return TRUE;
  exif->has_new_xmp |= g_str_has_prefix (key, "Xmp.");
  return text ? gexiv2_metadata_try_set_tag_string (exif->data, key, text, NULL)
              : gexiv2_metadata_try_clear_tag (exif->data, key, NULL);
}

/* gexiv2 would prefer a maker note's, which players do not read. */
Turn
exif_turn (const Exif *exif)
{
  g_autofree gchar *own = exif_get (exif, "Exif.Image.Orientation"),
                   *xmp = exif_get (exif, "Xmp.tiff.Orientation");

  return own || xmp
      ? turn_of_orientation (g_ascii_strtoull (own ? own : xmp, NULL, 10))
      : TURN_NONE;
}

void
exif_get_size (const Exif *exif, gint *width, gint *height)
{
  *width = gexiv2_metadata_get_pixel_width (exif->data);
  *height = gexiv2_metadata_get_pixel_height (exif->data);
}

/* Most raw formats are TIFF files, whose first picture is only a preview. */
gboolean
exif_is_of_raw_photo (const Exif *exif)
{
  g_autofree gchar *dng = exif_get (exif, "Exif.Image.DNGVersion");
  g_auto (GStrv) keys = exif_list (exif);

  for (gchar **key = keys; *key; key++) {
    if (g_str_has_prefix (*key, "Exif.SubImage") && strstr (*key, ".CFA"))
      return TRUE;
  }
  return dng ||
      !g_str_equal (gexiv2_metadata_get_mime_type (exif->data), "image/tiff");
}

gchar *
exif_get_new_xmp (const Exif *exif)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&parser_lock);

  return exif->has_new_xmp ? gexiv2_metadata_try_generate_xmp_packet (
                                 exif->data, GEXIV2_USE_COMPACT_FORMAT, 1, NULL)
                           : NULL;
}

static gboolean
set_date (Exif *exif, const gchar *tag, const gchar *iso_8601)
{
  g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();
  g_autoptr (GDateTime) date = g_date_time_new_from_iso8601 (iso_8601, utc);
  g_autofree gchar *time =
                       date ? g_date_time_format (date, "%Y:%m:%d %T") : NULL,
                   *zone = date ? g_date_time_format (date, "%:z") : NULL;

  return date && exif_set (exif, tag, time) &&
      exif_set (exif, "Exif.Photo.OffsetTimeOriginal", zone);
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

void
exif_take_tags (Exif *exif, AVDictionary **tags)
{
  /* Apple's are more exact, and so come last. */
  static const struct
  {
    const gchar *key, *tag;
    gboolean (*set) (Exif *exif, const gchar *tag, const gchar *text);
  } known[] = {
    { "creation_time", "Exif.Photo.DateTimeOriginal", set_date },
    { "location", NULL, set_place },
    { "make", "Exif.Image.Make", exif_set },
    { "model", "Exif.Image.Model", exif_set },
    { "artist", "Exif.Image.Artist", exif_set },
    { "copyright", "Exif.Image.Copyright", exif_set },
    { "title", "Xmp.dc.title", exif_set },
    { "com.apple.quicktime.creationdate", "Exif.Photo.DateTimeOriginal",
        set_date },
    { "com.apple.quicktime.location.ISO6709", NULL, set_place },
    { "com.apple.quicktime.make", "Exif.Image.Make", exif_set },
    { "com.apple.quicktime.model", "Exif.Image.Model", exif_set },
  };

  for (guint i = 0; i < G_N_ELEMENTS (known); i++) {
    const gchar *text = tag_value (*tags, known[i].key);

    if (text && known[i].set (exif, known[i].tag, text))
      av_dict_set (tags, known[i].key, NULL, 0);
  }
}

static void
update (Exif *exif, const gchar *key, gint value)
{
  g_autofree gchar *before = exif_get (exif, key),
                   *text = g_strdup_printf ("%d", value);

  if (before)
    exif_set (exif, key, text);
}

static void
swap (Exif *exif, const gchar *first, const gchar *second)
{
  g_autofree gchar *a = exif_get (exif, first), *b = exif_get (exif, second);

  if (a && b && exif_set (exif, first, b))
    exif_set (exif, second, a);
}

void
exif_place (Exif *exif, const Job *job, const Placement *placement)
{
  static const gchar *const sizes[][2] = {
    { "Exif.Image.ImageWidth", "Exif.Image.ImageLength" },
    { "Exif.Photo.PixelXDimension", "Exif.Photo.PixelYDimension" },
    { "Xmp.tiff.ImageWidth", "Xmp.tiff.ImageLength" },
    { "Xmp.exif.PixelXDimension", "Xmp.exif.PixelYDimension" },
    { "Xmp.mwg-rs.Regions/mwg-rs:AppliedToDimensions/stDim:w",
        "Xmp.mwg-rs.Regions/mwg-rs:AppliedToDimensions/stDim:h" },
  };

  update (exif, "Exif.Image.Orientation", GEXIV2_ORIENTATION_NORMAL);
  update (exif, "Exif.Thumbnail.Orientation", GEXIV2_ORIENTATION_NORMAL);
  update (exif, "Xmp.tiff.Orientation", GEXIV2_ORIENTATION_NORMAL);
  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    update (exif, sizes[i][0], placement->width);
    update (exif, sizes[i][1], placement->height);
  }
  if (job_swaps_axes (job)) {
    swap (exif, "Exif.Image.XResolution", "Exif.Image.YResolution");
    swap (exif, "Xmp.tiff.XResolution", "Xmp.tiff.YResolution");
  }
  regions_move (exif, job, placement);
  panorama_place (exif, job, placement);
}

void
exif_drop_outdated (Exif *exif, const Job *job)
{
  g_auto (GStrv) keys = exif_list (exif);

  for (gchar **key = keys; *key; key++) {
    guint i = 0;

    while (i < G_N_ELEMENTS (outdated) &&
        !g_str_has_prefix (*key, outdated[i].prefix))
      i++;
    if (i == G_N_ELEMENTS (outdated))
      continue;
    gexiv2_metadata_try_clear_tag (exif->data, *key, NULL);
    /* Exiv2 takes a TIFF's second page for its thumbnail. */
    if (outdated[i].description &&
        !(job->input->kind == KIND_TIFF && strstr (*key, "Exif.Thumbnail")))
      job_lose (job, "%s", outdated[i].description);
  }
}

/* gexiv2 writes only into a file. */
static GBytes *
save (const Exif *exif, GBytes *photo, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&parser_lock);
  int fd = memfd_create ("photo", MFD_CLOEXEC);
  g_autofree gchar *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  Span all = span_of (photo);
  gchar *saved = NULL;

  if (!write_all (fd, all.data, all.size))
    (void) FAIL (error, "%s", g_strerror (errno));
  else if (gexiv2_metadata_save_file (exif->data, path, error))
    g_file_get_contents (path, &saved, &all.size, error);
  close (fd);
  return saved ? g_bytes_new_take (saved, all.size) : NULL;
}

/* A whole group goes by its name, and a structure by its outermost tag. */
static void
note_lost (const Job *job, GStrv wanted, const Exif *written)
{
  g_auto (GStrv) keys = exif_list (written);
  g_autoptr (GHashTable) kept =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (gchar **key = keys; *key; key++) {
    g_hash_table_add (kept, g_strdup (*key));
    g_hash_table_add (kept, g_strndup (*key, strrchr (*key, '.') - *key));
  }
  for (gchar **key = wanted; *key; key++) {
    g_autofree gchar *group = g_strndup (*key, strrchr (*key, '.') - *key);

    /* These only point to directories. */
    if (av_match_name (*key, "Exif.Image.ExifTag,Exif.Image.GPSTag"))
      continue;
    if (!g_hash_table_contains (kept, group))
      job_lose (job, "tag %s.*", group);
    else if (!g_hash_table_contains (kept, *key))
      job_lose (job, "tag %.*s", (gint) strcspn (*key, "[/"), *key);
  }
}

GBytes *
exif_write (Exif *exif, const Job *job, GBytes *photo, GError **error)
{
  g_auto (GStrv) wanted = exif_list (exif);
  g_autoptr (GBytes) result = save (exif, photo, NULL);
  Exif *written;

  /* A JPEG has room for 64 KiB of XMP. */
  if (!result) {
    gexiv2_metadata_clear_xmp (exif->data);
    result = save (exif, photo, error);
  }
  if (!result) {
    g_prefix_error (error, "the output cannot be written: ");
    return NULL;
  }
  written = exif_open (result);
  if (!written) {
    (void) FAIL (error, "the output failed its check: it cannot be read");
    return NULL;
  }
  note_lost (job, wanted, written);
  exif_free (written);
  return g_steal_pointer (&result);
}
