/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "photo/photo.h"

#include "clip/tags.h"
#include "clip/tracks.h"
#include "frames/image.h"
#include "frames/pixels.h"
#include "frames/turner.h"
#include "layout/inventory.h"
#include "photo/jpeg.h"
#include "photo/panorama.h"
#include "sphere.h"

#include <math.h>

#define PHOTO_QUALITY 95

static guint
get_background (const Job *job)
{
  guint argb;

  g_object_get (job->cudarotate, "background", &argb, NULL);
  return argb;
}

static Target
choose_target (const Source *source)
{
  const AVFrame *first = source->first;
  gboolean is_deep =
      pixels_depth (first->format) > 8 && source->job->type->kind == KIND_PNG;
  gboolean has_alpha = pixels_have_alpha (first->format) ||
      get_background (source->job) >> 24 != 0xff;
  Target target = { .is_sdr = TRUE, .is_square = !source->is_photo };

  if (source->photo.is_grey && !has_alpha &&
      first->color_range == AVCOL_RANGE_JPEG) {
    target.format = is_deep ? AV_PIX_FMT_GRAY16LE : AV_PIX_FMT_GRAY8;
    target.is_sdr = FALSE;
  } else if (is_deep) {
    target.format = AV_PIX_FMT_RGBA64LE;
  } else {
    target.format = has_alpha ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24;
  }
  return target;
}

/* libvips takes an animation's frames one below the other. */
static VipsImage *
join_frames (const Source *source, const GPtrArray *frames)
{
  g_autoptr (GPtrArray) pages = g_ptr_array_new_with_free_func (g_object_unref);
  gint *delays;
  const AVFrame *first = frames->pdata[0];
  VipsImage *image = NULL;

  if (frames->len == 1)
    return image_from_frame (first);
  delays = g_new (gint, frames->len);
  for (guint i = 0; i < frames->len; i++) {
    g_ptr_array_add (pages, image_from_frame (frames->pdata[i]));
    delays[i] = FRAME_DURATION ((const AVFrame *) frames->pdata[i]);
  }
  vips_arrayjoin (
      (VipsImage **) pages->pdata, &image, pages->len, "across", 1, NULL);
  vips_image_set_int (allocated (image), VIPS_META_PAGE_HEIGHT, first->height);
  vips_image_set_array_int (image, "delay", delays, frames->len);
  vips_image_set_int (image, "loop", source->photo.plays);
  g_free (delays);
  return image;
}

/* Leaves the channels that the input had and the output can hold. */
static gboolean
choose_channels (
    const Source *source, gboolean is_translucent, VipsImage **image)
{
  const Job *job = source->job;
  guint colour = get_background (job) & 0xffffff;
  gboolean keeps_alpha = job->type->kind != KIND_JPEG &&
      (is_translucent || source->photo.has_alpha);
  VipsImage *next;

  if (is_translucent && !keeps_alpha) {
    job_lose (job, "the transparency");
    if (!image_flatten (job, image))
      return FALSE;
  } else if ((*image)->Bands == 4 && !keeps_alpha &&
      !IMAGE_STEP (*image, vips_extract_band, 0, "n", 3, NULL)) {
    return FALSE;
  }
  if (!source->photo.is_grey || (*image)->Bands == 1 ||
      colour != (colour & 0xff) * 0x010101)
    return TRUE;
  return IMAGE_STEP (
             *image, vips_extract_band, 2, "n", (*image)->Bands - 2, NULL) &&
      IMAGE_STEP (*image, vips_copy, "interpretation",
          (*image)->BandFmt == VIPS_FORMAT_USHORT ? VIPS_INTERPRETATION_GREY16
                                                  : VIPS_INTERPRETATION_B_W,
          NULL);
}

/* A profile's header names the colours that it is for. WebP has no grey. */
static Span
usable_profile (const Job *job, const AVFrame *turned, const VipsImage *image)
{
  const AVFrameSideData *data =
      av_frame_get_side_data (turned, AV_FRAME_DATA_ICC_PROFILE);
  Span profile = data ? (Span){ data->data, data->size } : (Span){ 0 };
  gboolean is_grey = image->Bands < 3 && job->type->kind != KIND_WEBP;

  if (!data ||
      span_starts_with (span_after (profile, 16), is_grey ? "GRAY" : "RGB "))
    return profile;
  job_lose (job, "the ICC profile");
  return (Span){ 0 };
}

static gboolean
wants_lossless_webp (const Job *job)
{
  return job->options->quality == 100 ||
      (job->options->quality == 0 &&
          (job->input->kind == KIND_PNG || layout_find (job->input, "VP8L") ||
              (layout_find (job->input, "ANMF") &&
                  memmem (
                      job->input->all.data, job->input->all.size, "VP8L", 4))));
}

static GBytes *
encode (const Job *job, VipsImage *picture, const JpegSettings *settings,
    GError **error)
{
  g_autoptr (Image) image = NULL;
  void *data = NULL;
  gsize size;

  if (job->type->kind == KIND_JPEG)
    return jpeg_encode (picture, settings, error);
  vips_copy (picture, &image, "xres", MAX (settings->dpi_x, 1) / 25.4, "yres",
      MAX (settings->dpi_y, 1) / 25.4, NULL);
  if (settings->profile.size > 0)
    vips_image_set_blob_copy (allocated (image), VIPS_META_ICC_NAME,
        settings->profile.data, settings->profile.size);
  if (job->type->kind == KIND_PNG)
    vips_pngsave_buffer (
        image, &data, &size, "filter", VIPS_FOREIGN_PNG_FILTER_ALL, NULL);
  else
    vips_webpsave_buffer (image, &data, &size, "lossless",
        wants_lossless_webp (job), "Q",
        wants_lossless_webp (job) ? 75 : settings->quality, NULL);
  if (!data)
    image_fail ("the output cannot be encoded", error);
  return data ? g_bytes_new_take (data, size) : NULL;
}

/* Adds the input's other chunks, and removes those that libvips makes up. */
static GBytes *
mend_png (const Job *job, GBytes *encoded, gboolean has_resolution)
{
  g_autoptr (Layout) png = allocated (layout_new (encoded, NULL));
  GByteArray *file =
      g_byte_array_append (g_byte_array_new (), png->all.data, 8);

  FOR_EACH_PART (own, png)
  {
    if (!code_is_among (own->code, has_resolution ? "eXIf" : "eXIf pHYs"))
      g_byte_array_append (file, own->whole.data, own->whole.size);
    if (!g_str_equal (own->code, "IHDR") || job->input->kind != KIND_PNG)
      continue;
    FOR_EACH_PART (chunk, job->input)
    {
      if (inventory_can_carry (chunk))
        g_byte_array_append (file, chunk->whole.data, chunk->whole.size);
    }
  }
  return g_byte_array_free_to_bytes (file);
}

static GBytes *
encode_frames (const Source *source, const GPtrArray *frames, GError **error)
{
  const Job *job = source->job;
  const PhotoTraits *photo = &source->photo;
  gboolean swaps = job_swaps_axes (job), is_translucent = FALSE;
  JpegSettings settings = {
    .quality = job->options->quality ? job->options->quality : PHOTO_QUALITY,
    .is_subsampled = photo->is_subsampled,
    .dpi_x = swaps ? photo->dpi_y : photo->dpi_x,
    .dpi_y = swaps ? photo->dpi_x : photo->dpi_y,
  };
  g_autoptr (Image) image = join_frames (source, frames);
  g_autoptr (GBytes) encoded = NULL;

  for (guint i = 0; i < frames->len && !is_translucent; i++)
    is_translucent = pixels_are_translucent (frames->pdata[i]);
  if (!choose_channels (source, is_translucent, &image)) {
    image_fail ("the output cannot be encoded", error);
    return NULL;
  }
  settings.profile = usable_profile (job, frames->pdata[0], image);
  encoded = encode (job, image, &settings, error);
  return encoded && job->type->kind == KIND_PNG
      ? mend_png (job, encoded, photo->dpi_x > 0)
      : g_steal_pointer (&encoded);
}

/* WebP has no other place for it. */
static void
add_resolution (Exif *exif, const PhotoTraits *photo)
{
  g_autofree gchar *present = exif_get (exif, "Exif.Image.XResolution"),
                   *x = g_strdup_printf ("%ld/1", lrint (photo->dpi_x)),
                   *y = g_strdup_printf ("%ld/1", lrint (photo->dpi_y));

  if (present || photo->dpi_x == 0)
    return;
  exif_set (exif, "Exif.Image.XResolution", x);
  exif_set (exif, "Exif.Image.YResolution", y);
  exif_set (exif, "Exif.Image.ResolutionUnit", "2");
}

static GBytes *
add_metadata (Source *source, Turner *turner, const AVFrame *turned,
    GBytes *encoded, GError **error)
{
  const Job *job = source->job;
  const AVFrame *first = source->first;
  gboolean swaps = turn_swaps_axes (source->photo.applied);
  g_autoptr (AVDictionary) tags = tags_select (source->format->metadata);

  if (!source->exif)
    source->exif = allocated (exif_from_blocks ((Span){ 0 }, (Span){ 0 }));
  exif_take_tags (source->exif, &tags);
  FOR_EACH_TAG (tag, tags)
  {
    if (tags_matter (source->format->metadata, tag))
      g_hash_table_add (job->losses, tags_name (tag->key));
  }
  if (job->type->kind == KIND_WEBP)
    add_resolution (source->exif, &source->photo);
  if (sphere_is_plain (source->video))
    panorama_add (source->exif, turned->width, turned->height);
  exif_drop_outdated (source->exif, job);
  exif_place (source->exif, job,
      &(Placement){ swaps ? first->height : first->width,
          swaps ? first->width : first->height, turned->width, turned->height,
          source->photo.applied, turner });
  return exif_write (source->exif, job, encoded, error);
}

static void
note_changes (const Source *source, const AVFrame *turned)
{
  const Job *job = source->job;
  gint depth = pixels_depth (source->first->format);

  if (!source->is_photo)
    job_note (job, "only the first frame is written");
  if (source->is_photo && pixels_depth (turned->format) < depth)
    job_note (job, "the depth is now 8 bits");
  if (source->format->nb_chapters)
    job_lose (job, "the chapters");
  tracks_leave_out (source);
}

gboolean
photo_write (Source *source, GError **error)
{
  const Job *job = source->job;
  Target target = choose_target (source);
  g_autoptr (GPtrArray) frames = g_ptr_array_new_with_free_func (frame_free);
  g_autoptr (Turner) turner =
      turner_new (source, job->cudarotate, &target, turner_keep_frame, frames);
  g_autoptr (GBytes) encoded = NULL, photo = NULL;

  for (GList *link = source->frames.head; link;
       link = source->is_photo ? link->next : NULL) {
    if (!turner_push_frame (turner, link->data, error))
      return FALSE;
  }
  if (!turner_finish (turner, error) ||
      !(encoded = encode_frames (source, frames, error)) ||
      !(photo =
              add_metadata (source, turner, frames->pdata[0], encoded, error)))
    return FALSE;
  note_changes (source, frames->pdata[0]);
  return partial_write (job->output, photo, error);
}
