/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "photo/photo.h"

#include "clip/encoder.h"
#include "clip/tags.h"
#include "clip/tracks.h"

#include <webp/mux.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WebPMux, WebPMuxDelete)

/* A profile's header names the colours that it is for. */
static const AVFrameSideData *
usable_profile (const Source *source, const AVFrame *model)
{
  const AVFrameSideData *profile =
      av_frame_get_side_data (source->first, AV_FRAME_DATA_ICC_PROFILE);
  const gchar *colours =
      av_pix_fmt_desc_get (model->format)->nb_components < 3 ? "GRAY" : "RGB ";

  if (profile && profile->size >= 20 &&
      (memcmp (profile->data + 16, "GRAY", 4) == 0 ||
          memcmp (profile->data + 16, "CMYK", 4) == 0) &&
      memcmp (profile->data + 16, colours, 4) != 0)
    return NULL;
  return profile;
}

/* FFmpeg's WebP encoder, unlike the other two, writes no profile. */
static GBytes *
add_webp_profile (const AVPacket *picture, const AVFrameSideData *profile)
{
  g_autoptr (WebPMux) mux =
      WebPMuxCreate (&(WebPData){ picture->data, picture->size }, FALSE);
  WebPData whole;

  if (!mux ||
      WebPMuxSetChunk (mux, "ICCP", &(WebPData){ profile->data, profile->size },
          FALSE) != WEBP_MUX_OK ||
      WebPMuxAssemble (mux, &whole) != WEBP_MUX_OK)
    return g_bytes_new (picture->data, picture->size);
  return g_bytes_new_with_free_func (
      whole.bytes, whole.size, WebPFree, (gpointer) whole.bytes);
}

static GBytes *
encode (Encoder *encoder, const AVFrame *turned, GError **error)
{
  const AVFrameSideData *profile =
      usable_profile (encoder->source, encoder->model);
  g_autoptr (AVFrame) frame = allocated (av_frame_clone (turned));
  GQueue packets = G_QUEUE_INIT;
  GBytes *bytes = NULL;

  av_frame_remove_side_data (frame, AV_FRAME_DATA_ICC_PROFILE);
  if (profile)
    frame_add_side_data (frame, profile->type, profile->data, profile->size);
  if (encoder_encode (encoder, frame, &packets, error) &&
      encoder_encode (encoder, NULL, &packets, error)) {
    const AVPacket *picture = g_queue_peek_head (&packets);

    if (!picture)
      (void) FAIL (error, "no picture came out");
    else if (profile && encoder->context->codec_id == AV_CODEC_ID_WEBP)
      bytes = add_webp_profile (picture, profile);
    else
      bytes = g_bytes_new (picture->data, picture->size);
  }
  g_queue_clear_full (&packets, packet_free);
  return bytes;
}

static gboolean
write_bytes (const gchar *path, GBytes *bytes, GError **error)
{
  AVIOContext *file = NULL;
  gint status = file_open (&file, path, AVIO_FLAG_WRITE);

  if (status >= 0) {
    avio_write (file, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
    avio_flush (file);
    status = file->error;
    avio_closep (&file);
  }
  return status >= 0 || FAIL_AV (error, status, "the output cannot be written");
}

static gboolean
write_metadata (const Source *source, const AVFrame *model, const gchar *path,
    GError **error)
{
  g_autoptr (AVDictionary) tags = tags_select (source->format->metadata);
  g_autoptr (Exif) of_clip = exif_from_tags (path, &tags);
  Exif *exif = source->exif ? source->exif : of_clip;

  FOR_EACH_TAG (tag, tags)
  {
    if (tags_matter (source->format->metadata, tag))
      job_note (source->job, "left out the tag %s", tag->key);
  }
  return !exif ||
      exif_write (exif, source->job, path, model->width, model->height, error);
}

static void
note_lost (const Source *source, const AVFrame *written)
{
  const Job *job = source->job;
  const AVFrame *first = source->first;

  for (guint i = 0; i < G_N_ELEMENTS (colour_data); i++) {
    enum AVFrameSideDataType type = colour_data[i].of_frame;

    if (av_frame_get_side_data (first, type) &&
        !av_frame_get_side_data (written, type))
      job_note (job, "left out the %s", av_frame_side_data_name (type));
  }
  /* FFmpeg lists a PNG's texts, among them those that hold its EXIF and XMP. */
  FOR_EACH_TAG (text, first->metadata)
  {
    if (source->video->codecpar->codec_id == AV_CODEC_ID_PNG &&
        !tag_value (written->metadata, text->key) &&
        !g_str_has_prefix (text->key, "Raw profile type") &&
        !g_str_has_prefix (text->key, "XML:com.adobe.xmp"))
      job_note (job, "left out the PNG text %s", text->key);
  }
  if (first->color_trc == AVCOL_TRC_SMPTE2084 ||
      first->color_trc == AVCOL_TRC_ARIB_STD_B67)
    job_note (job, "its HDR colours are not tone-mapped, and will look dull");
  else if (first->color_primaries >= AVCOL_PRI_BT2020 &&
      !av_frame_get_side_data (written, AV_FRAME_DATA_ICC_PROFILE))
    job_note (job, "left out its wide gamut (%s), so colours may look dull",
        av_color_primaries_name (first->color_primaries));
  if (!source->is_photo)
    job_note (job, "only the first frame is written");
  if (source->format->nb_chapters)
    job_note (job, "left out chapters");
  tracks_leave_out (source);
}

static gboolean
check (const Source *source, const AVFrame *model, const gchar *path,
    GError **error)
{
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  const Job reading = { source->job->options, source->job->type, notes };
  g_autoptr (Source) written = source_open (&reading, path, TRUE, error);

  if (!written) {
    g_prefix_error (error, "the output failed its check: ");
    return FALSE;
  }
  if (written->first->width != model->width ||
      written->first->height != model->height ||
      (written->exif &&
          exif_direction (written->exif) != GST_VIDEO_ORIENTATION_IDENTITY))
    return FAIL (error, "the output failed its check: it is not upright");
  note_lost (source, written->first);
  return TRUE;
}

gboolean
photo_write (const Source *source, const AVFrame *turned, const gchar *path,
    GError **error)
{
  g_autoptr (Encoder) encoder = encoder_new (source, turned, error);
  g_autoptr (GBytes) bytes = encoder ? encode (encoder, turned, error) : NULL;

  return bytes && write_bytes (path, bytes, error) &&
      write_metadata (source, encoder->model, path, error) &&
      check (source, encoder->model, path, error);
}
