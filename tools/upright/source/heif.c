/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "source/heif.h"

#include "source/source.h"

gboolean
heif_is_photo (const guint8 *head)
{
  static const gchar *const brands[] = { "ftypheic", "ftypheix", "ftypmif1",
    "ftypavif" };

  for (guint i = 0; i < G_N_ELEMENTS (brands); i++) {
    if (memcmp (head + 4, brands[i], 8) == 0)
      return TRUE;
  }
  return FALSE;
}

#ifndef HAVE_LIBHEIF

AVFrame *
heif_read (const Job *job, const gchar *path, Exif *exif, gboolean as_stored,
    GError **error)
{
  (void) FAIL (error, "it is HEIC or AVIF, and this build has no libheif");
  return NULL;
}

#else

#include <libavutil/imgutils.h>
#include <libheif/heif.h>

typedef struct heif_context HeifFile;
typedef struct heif_image_handle HeifHandle;
typedef struct heif_image HeifImage;
typedef struct heif_decoding_options HeifOptions;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HeifFile, heif_context_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HeifHandle, heif_image_handle_release)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HeifImage, heif_image_release)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HeifOptions, heif_decoding_options_free)

static gboolean
succeeded (struct heif_error status, GError **error)
{
  return status.code == heif_error_Ok ||
      FAIL (error, "it cannot be decoded (%s)", status.message);
}

/* libheif leaves deep samples in the low bits. */
static void
widen (guint16 *samples, gsize count, gint depth)
{
  for (gsize i = 0; i < count; i++)
    samples[i] = samples[i] << (16 - depth) | samples[i] >> (2 * depth - 16);
}

static AVFrame *
decode (const HeifHandle *handle, gboolean as_stored, GError **error)
{
  static const struct
  {
    enum heif_chroma chroma;
    enum AVPixelFormat format;
  } layouts[] = {
    { heif_chroma_interleaved_RGB, AV_PIX_FMT_RGB24 },
    { heif_chroma_interleaved_RGBA, AV_PIX_FMT_RGBA },
    { heif_chroma_interleaved_RRGGBB_LE, AV_PIX_FMT_RGB48LE },
    { heif_chroma_interleaved_RRGGBBAA_LE, AV_PIX_FMT_RGBA64LE },
  };
  gint depth = heif_image_handle_get_luma_bits_per_pixel (handle), stride, row;
  gint layout =
      2 * (depth > 8) + !!heif_image_handle_has_alpha_channel (handle);
  g_autoptr (HeifOptions) options = allocated (heif_decoding_options_alloc ());
  g_autoptr (HeifImage) image = NULL;
  AVFrame *frame;
  const guint8 *pixels;

  options->ignore_transformations = as_stored;
  if (!succeeded (heif_decode_image (handle, &image, heif_colorspace_RGB,
                      layouts[layout].chroma, options),
          error))
    return NULL;
  frame = allocated (av_frame_alloc ());
  frame->format = layouts[layout].format;
  frame->width = heif_image_get_width (image, heif_channel_interleaved);
  frame->height = heif_image_get_height (image, heif_channel_interleaved);
  if (av_frame_get_buffer (frame, 0) < 0) {
    (void) FAIL (error, "there is no memory for its picture");
    av_frame_free (&frame);
    return NULL;
  }
  pixels =
      heif_image_get_plane_readonly (image, heif_channel_interleaved, &stride);
  row = av_image_get_linesize (frame->format, frame->width, 0);
  memset (frame->buf[0]->data, 0, frame->buf[0]->size);
  av_image_copy_plane (
      frame->data[0], frame->linesize[0], pixels, stride, row, frame->height);
  if (depth > 8)
    widen ((guint16 *) frame->data[0],
        (gsize) frame->linesize[0] / 2 * frame->height, depth);
  return frame;
}

static void
describe_colours (const HeifHandle *handle, AVFrame *frame)
{
  gsize size = heif_image_handle_get_raw_color_profile_size (handle);
  g_autofree guint8 *profile = g_malloc (size);
  struct heif_color_profile_nclx *nclx = NULL;

  if (size && !heif_image_handle_get_raw_color_profile (handle, profile).code)
    frame_add_side_data (frame, AV_FRAME_DATA_ICC_PROFILE, profile, size);
  if (!heif_image_handle_get_nclx_color_profile (handle, &nclx).code) {
    frame->color_primaries = (enum AVColorPrimaries) nclx->color_primaries;
    frame->color_trc =
        (enum AVColorTransferCharacteristic) nclx->transfer_characteristics;
    heif_nclx_color_profile_free (nclx);
  }
}

/* Before 1.16, libheif does not tell whether it has turned a picture. */
static gboolean
was_turned (const HeifHandle *handle, const AVFrame *shown)
{
  g_autoptr (AVFrame) stored = decode (handle, TRUE, NULL);

  return !stored || stored->width != shown->width ||
      stored->height != shown->height ||
      memcmp (stored->data[0], shown->data[0],
          (gsize) shown->linesize[0] * shown->height) != 0;
}

AVFrame *
heif_read (const Job *job, const gchar *path, Exif *exif, gboolean as_stored,
    GError **error)
{
  g_autoptr (HeifFile) file = allocated (heif_context_alloc ());
  g_autoptr (HeifHandle) handle = NULL;
  AVFrame *frame;

  heif_context_set_maximum_image_size_limit (file, MAX_SIDE);
  if (!succeeded (heif_context_read_from_file (file, path, NULL), error) ||
      !succeeded (
          heif_context_get_primary_image_handle (file, &handle), error) ||
      !(frame = decode (handle, as_stored, error)))
    return NULL;
  describe_colours (handle, frame);
  if (exif && exif_direction (exif) != GST_VIDEO_ORIENTATION_IDENTITY &&
      was_turned (handle, frame))
    exif_reset_orientation (exif);
  if (heif_context_get_number_of_top_level_images (file) > 1 ||
      heif_image_handle_get_number_of_auxiliary_images (
          handle, LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA) > 0)
    job_note (job, "left out its other pictures, such as a gain or depth map");
  return frame;
}

#endif
