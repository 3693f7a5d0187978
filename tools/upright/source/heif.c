/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "source/heif.h"

#include <libheif/heif.h>

#define MAX_BLOCKS 16

typedef struct heif_context HeifFile;
typedef struct heif_image_handle HeifHandle;
typedef struct heif_image HeifImage;
typedef struct heif_decoding_options HeifOptions;
typedef struct heif_color_profile_nclx HeifColours;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HeifFile, heif_context_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HeifHandle, heif_image_handle_release)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HeifImage, heif_image_release)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HeifOptions, heif_decoding_options_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HeifColours, heif_nclx_color_profile_free)

static gboolean
succeeded (struct heif_error status, GError **error)
{
  return status.code == heif_error_Ok ||
      FAIL (error, DAMAGED " (%s)", status.message);
}

static VipsImage *
copy_plane (const HeifImage *decoded, enum heif_channel channel, gint bands,
    gboolean is_deep)
{
  VipsImage *image = vips_image_new_memory ();
  gint stride;
  const guint8 *row = heif_image_get_plane_readonly (decoded, channel, &stride);

  vips_image_init_fields (image, heif_image_get_width (decoded, channel),
      heif_image_get_height (decoded, channel), bands,
      is_deep ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR, VIPS_CODING_NONE,
      VIPS_INTERPRETATION_MULTIBAND, 1, 1);
  for (gint y = 0; y < image->Ysize; y++, row += stride) {
    if (vips_image_write_line (image, y, (VipsPel *) row) != 0)
      allocated (NULL);
  }
  return image;
}

/* libheif leaves deep samples in the low bits, and grey in its coded range. */
static gboolean
stretch (VipsImage **image, gint depth, gboolean is_limited)
{
  VipsBandFormat samples = (*image)->BandFmt;
  gdouble white = depth > 8 ? G_MAXUINT16 : G_MAXUINT8;
  gint span = is_limited ? 219 << (depth - 8) : (1 << depth) - 1;
  VipsImage *next;

  return (depth == 8 && !is_limited) ||
      (IMAGE_STEP (*image, vips_linear1, white / span,
           0.5 - (is_limited ? 16 * white / 219 : 0), NULL) &&
          IMAGE_STEP (*image, vips_cast, samples, NULL));
}

/* Such a picture's configuration has no chroma. */
static gboolean
is_grey (const Layout *layout)
{
  gboolean has_colour = FALSE;

  FOR_EACH_PART (box, layout)
  {
    if (g_str_equal (box->code, "av1C") && box->body.size > 2)
      has_colour |= !(box->body.data[2] & 0x10);
    if (g_str_equal (box->code, "hvcC") && box->body.size > 16)
      has_colour |= box->body.data[16] & 3;
  }
  return !has_colour &&
      (layout_find (layout, "av1C") || layout_find (layout, "hvcC"));
}

static VipsImage *
decode (
    const Job *job, const HeifHandle *handle, AVFrame *labels, GError **error)
{
  static const enum heif_chroma layouts[2][2] = {
    { heif_chroma_interleaved_RGB, heif_chroma_interleaved_RGBA },
    { heif_chroma_interleaved_RRGGBB_LE, heif_chroma_interleaved_RRGGBBAA_LE },
  };
  gint depth =
      CLAMP (heif_image_handle_get_luma_bits_per_pixel (handle), 8, 16);
  gboolean has_alpha = !!heif_image_handle_has_alpha_channel (handle);
  gboolean has_no_colour = !has_alpha && is_grey (job->input);
  g_autoptr (HeifOptions) options = allocated (heif_decoding_options_alloc ());
  g_autoptr (HeifColours) colours = NULL;
  g_autoptr (HeifImage) decoded = NULL;
  g_autoptr (Image) image = NULL;

  options->ignore_transformations = !job->follows_marks;
  if (!succeeded (
          heif_decode_image (handle, &decoded,
              has_no_colour ? heif_colorspace_monochrome : heif_colorspace_RGB,
              has_no_colour ? heif_chroma_monochrome
                            : layouts[depth > 8][has_alpha],
              options),
          error))
    return NULL;
  if (!heif_image_handle_get_nclx_color_profile (handle, &colours).code) {
    labels->color_primaries = (enum AVColorPrimaries) colours->color_primaries;
    labels->color_trc =
        (enum AVColorTransferCharacteristic) colours->transfer_characteristics;
  }
  image = has_no_colour ? copy_plane (decoded, heif_channel_Y, 1, depth > 8)
                        : copy_plane (decoded, heif_channel_interleaved,
                              3 + has_alpha, depth > 8);
  if (stretch (
          &image, depth, has_no_colour && colours && !colours->full_range_flag))
    return g_steal_pointer (&image);
  image_fail ("it cannot be decoded", error);
  return NULL;
}

static void
read_profile (const HeifHandle *handle, VipsImage *image)
{
  gsize size = heif_image_handle_get_raw_color_profile_size (handle);
  g_autofree guint8 *profile = g_malloc (size);

  if (size && !heif_image_handle_get_raw_color_profile (handle, profile).code)
    vips_image_set_blob_copy (image, VIPS_META_ICC_NAME, profile, size);
}

/* The block starts with the distance to its header, which phones get wrong. */
static Span
find_tiff (Span rest)
{
  while (rest.size > 0 && !span_starts_with (rest, "II*") &&
      !span_starts_with (rest, "MM"))
    rest = span_after (rest, 1);
  return rest;
}

static Exif *
read_metadata (const Job *job, const HeifHandle *handle)
{
  g_autoptr (GPtrArray) blocks = g_ptr_array_new_with_free_func (g_free);
  heif_item_id ids[MAX_BLOCKS];
  gint count = heif_image_handle_get_list_of_metadata_block_IDs (
      handle, NULL, ids, MAX_BLOCKS);
  Span tiff = { 0 }, xmp = { 0 };
  Exif *exif;

  for (gint i = 0; i < count; i++) {
    const gchar *type = heif_image_handle_get_metadata_type (handle, ids[i]);
    gsize size = heif_image_handle_get_metadata_size (handle, ids[i]);
    Span block = { g_malloc0 (size), size };

    g_ptr_array_add (blocks, (gpointer) block.data);
    heif_image_handle_get_metadata (handle, ids[i], (gpointer) block.data);
    if (g_str_equal (type, "Exif") && !tiff.size && size < MAX_APP1_BLOCK)
      tiff = find_tiff (block);
    else if (g_str_equal (type, "mime") && !xmp.size && size < MAX_APP1_BLOCK &&
        memmem (block.data, size, "rdf:RDF", 7))
      xmp = block;
    else
      job_lose (job, "its metadata of the type %s", type);
  }
  exif = exif_from_blocks (tiff, xmp);
  if (!exif)
    job_lose (job, "the EXIF and XMP data (which cannot be read)");
  return exif;
}

VipsImage *
heif_read (Source *source, AVFrame *labels, GError **error)
{
  const Job *job = source->job;
  g_autoptr (HeifFile) file = allocated (heif_context_alloc ());
  g_autoptr (HeifHandle) handle = NULL;
  VipsImage *image;
  Turn mark;

  if (!succeeded (heif_context_read_from_memory_without_copy (
                      file, job->input->all.data, job->input->all.size, NULL),
          error) ||
      !succeeded (
          heif_context_get_primary_image_handle (file, &handle), error) ||
      !source_check_size (heif_image_handle_get_width (handle),
          heif_image_handle_get_height (handle), error) ||
      !(image = decode (job, handle, labels, error)))
    return NULL;
  read_profile (handle, image);
  source->exif = read_metadata (job, handle);
  mark = source->exif ? exif_turn (source->exif) : TURN_NONE;
  /* Beside such a box, EXIF's orientation only repeats it. */
  if (!layout_find (job->input, "irot") && !layout_find (job->input, "imir"))
    source->photo.mark = mark;
  else if (job->follows_marks)
    source->photo.applied = mark;
  if (heif_context_get_number_of_top_level_images (file) > 1 ||
      heif_image_handle_get_number_of_auxiliary_images (
          handle, LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA) > 0)
    job_lose (job, "its other pictures (such as a gain or depth map)");
  return image;
}
