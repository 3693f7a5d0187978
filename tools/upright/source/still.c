/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "source/still.h"

#include "frames/image.h"
#include "photo/jpeg.h"
#include "source/heif.h"
#include "source/tiff.h"

#include <math.h>

#define STILL_MILLISECONDS 40

gboolean
still_can_read (const Job *job)
{
  if (job->input->kind == KIND_JPEG)
    return jpeg_is_readable (job->input);
  return layout_is_photo (job->input) &&
      !(job->type->muxer && layout_is_animated_png (job->input));
}

static gboolean
keeps_animation (const Job *job)
{
  return layout_find (job->input, "ANIM") &&
      (job->type->muxer || job->type->kind == KIND_WEBP);
}

/* Each loader by its name, so that no file can choose another. */
static VipsImage *
load (const Job *job, GError **error)
{
  void *data = (void *) job->input->all.data;
  gsize size = job->input->all.size;
  VipsImage *image = NULL;

  /* libvips takes all of libjpeg's warnings alike. */
  if (job->input->kind == KIND_JPEG && !jpeg_check (job->input, error))
    return NULL;
  if (job->input->kind == KIND_JPEG)
    vips_jpegload_buffer (data, size, &image, "access", VIPS_ACCESS_SEQUENTIAL,
        "unlimited", TRUE, NULL);
  else if (job->input->kind == KIND_PNG)
    vips_pngload_buffer (data, size, &image, "access", VIPS_ACCESS_SEQUENTIAL,
        "fail_on", VIPS_FAIL_ON_ERROR, "unlimited", TRUE, NULL);
  else if (job->input->kind == KIND_WEBP)
    vips_webpload_buffer (data, size, &image, "access", VIPS_ACCESS_SEQUENTIAL,
        "fail_on", VIPS_FAIL_ON_ERROR, "n", keeps_animation (job) ? -1 : 1,
        NULL);
  else if (!tiff_read_if_rare (job, &image))
    vips_tiffload_buffer (data, size, &image, "access", VIPS_ACCESS_SEQUENTIAL,
        "fail_on", VIPS_FAIL_ON_ERROR, NULL);
  if (!image)
    image_fail ("it cannot be decoded", error);
  return image;
}

static gint
get_number (VipsImage *image, const gchar *name)
{
  gint value = 0;

  if (vips_image_get_typeof (image, name))
    vips_image_get_int (image, name, &value);
  return value;
}

/* To grey or RGB of 8 or 16 bits, with any alpha. */
static gboolean
make_plain (const Job *job, VipsImage **image, GError **error)
{
  VipsInterpretation space = (*image)->Type;
  VipsBandFormat samples = (*image)->BandFmt;
  gint colours = (*image)->Bands < 3 ? 1 : 3;
  VipsImage *next;
  gboolean done = TRUE;

  if (space == VIPS_INTERPRETATION_CMYK)
    done = IMAGE_STEP (*image, vips_icc_transform, "srgb", "embedded", TRUE,
        "input_profile", "cmyk", "intent", VIPS_INTENT_PERCEPTUAL,
        "black_point_compensation", TRUE, NULL);
  else if (space == VIPS_INTERPRETATION_scRGB ||
      space == VIPS_INTERPRETATION_LAB || space == VIPS_INTERPRETATION_LABQ ||
      space == VIPS_INTERPRETATION_LABS)
    done =
        IMAGE_STEP (*image, vips_colourspace, VIPS_INTERPRETATION_RGB16, NULL);
  else if (samples != VIPS_FORMAT_UCHAR && samples != VIPS_FORMAT_USHORT)
    return FAIL (error,
        "it holds measurements (of type %s) with no black or white",
        vips_enum_nick (VIPS_TYPE_BAND_FORMAT, samples));
  if (done && (*image)->Bands > colours + 1) {
    job_lose (job, "its further channels");
    done = IMAGE_STEP (*image, vips_extract_band, 0, "n", colours, NULL);
  }
  return done || image_fail ("its colours cannot be converted", error);
}

static void
describe (Source *source, VipsImage *image)
{
  const Layout *layout = source->job->input;
  PhotoTraits *photo = &source->photo;

  photo->is_grey = image->Bands < 3;
  photo->has_alpha = image->Bands % 2 == 0;
  photo->is_subsampled = layout->kind == KIND_HEIF ||
      layout_find (layout, "VP8 ") || jpeg_halves_chroma (layout);
  photo->plays = get_number (image, "loop");
  /* libvips counts by the millimetre, and says 1 or 72 dpi if it has to guess.
   */
  if (image->Xres > 1 && image->Yres > 1 &&
      (lrint (image->Xres * 25.4) != 72 || layout_find (layout, "pHYs") ||
          vips_image_get_typeof (image, VIPS_META_RESOLUTION_UNIT))) {
    photo->dpi_x = image->Xres * 25.4;
    photo->dpi_y = image->Yres * 25.4;
  }
  if (layout->kind == KIND_TIFF && get_number (image, VIPS_META_N_PAGES) > 1)
    job_lose (source->job, "its further pages");
}

/* An animation's frames are one below the other. */
static gboolean
add_frames (Source *source, VipsImage *image, GError **error)
{
  g_autoptr (AVFrame) all = image_to_frame (image, error);
  gint height = vips_image_get_page_height (image), *delays = NULL, count = 0;
  const void *profile;
  gsize size;

  if (!all)
    return FALSE;
  if (vips_image_get_typeof (image, VIPS_META_ICC_NAME) &&
      vips_image_get_blob (image, VIPS_META_ICC_NAME, &profile, &size) == 0)
    frame_add_side_data (all, AV_FRAME_DATA_ICC_PROFILE, profile, size);
  if (keeps_animation (source->job))
    vips_image_get_array_int (image, "delay", &delays, &count);
  all->pts = 0;
  for (gint i = 0; i < all->height / height; i++) {
    AVFrame *frame = allocated (av_frame_clone (all));

    frame->height = height;
    frame->data[0] += (gsize) i * height * frame->linesize[0];
    FRAME_DURATION (frame) =
        i < count ? MAX (1, delays[i]) : STILL_MILLISECONDS;
    all->pts += FRAME_DURATION (frame);
    g_queue_push_tail (&source->frames, frame);
  }
  return TRUE;
}

static VipsImage *
read_with_vips (Source *source, GError **error)
{
  const Job *job = source->job;
  VipsImage *image = NULL;

  source->exif = exif_open (job->input->bytes);
  if (job->input->kind == KIND_TIFF && !source->exif)
    job_lose (job, "any EXIF and XMP data (which cannot be read)");
  if (job->input->kind == KIND_TIFF && source->exif &&
      exif_is_of_raw_photo (source->exif))
    (void) FAIL (error, RAW_PHOTO);
  else
    image = load (job, error);
  if (image)
    source->photo.mark = source->exif
        ? exif_turn (source->exif)
        : turn_of_orientation (vips_image_get_orientation (image));
  return image;
}

gboolean
still_read (Source *source, GError **error)
{
  g_autoptr (AVFrame) labels = allocated (av_frame_alloc ());
  g_autoptr (Image) image = NULL;
  AVFrame *first;

  image_set_up ();
  image = source->job->input->kind == KIND_HEIF
      ? heif_read (source, labels, error)
      : read_with_vips (source, error);
  if (!image ||
      !source_check_size (
          image->Xsize, vips_image_get_page_height (image), error) ||
      !make_plain (source->job, &image, error) ||
      !add_frames (source, image, error))
    return FALSE;
  describe (source, image);
  first = g_queue_peek_head (&source->frames);
  first->color_primaries = labels->color_primaries;
  first->color_trc = labels->color_trc;
  return TRUE;
}
