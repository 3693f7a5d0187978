/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Chooses the least work that gives the result: a copy, a JPEG's lossless turn,
 * a copy of the picture's packets, or decoding and encoding. */
#include "convert.h"

#include "clip/container.h"
#include "clip/pump.h"
#include "frames/level.h"
#include "layout/inventory.h"
#include "photo/jpeg.h"
#include "photo/lossless.h"
#include "photo/photo.h"
#include "source/marks.h"
#include "sphere.h"

#include <glib/gstdio.h>
#include <unistd.h>

/* What a clip may still try. A failure of either starts the job again. */
typedef struct
{
  gboolean may_copy_packets, may_decode;
  gboolean has_copied_packets;
} Ways;

/* One clip uses every core and much memory, and NVDEC has few sessions. */
static GMutex clip_lock;

static const FileType animated_png = { ".png", KIND_PNG, "apng",
  AV_CODEC_ID_APNG };

/* A clip's name counts too, as cameras mix up .mp4 and .mov. */
static gboolean
is_of_own_kind (const Job *job)
{
  const FileType *named = file_type_of (job->path);
  Kind kind = job->input->kind, wanted = job->type->kind;

  return kind == wanted ||
      (named && named->kind == wanted && layout_is_iso (job->input) &&
          container_is_iso (job->type));
}

/* Whether an option asks for new pixels, for a picture of this stored size. */
static gboolean
must_encode (const Job *job, gint width, gint height)
{
  const Options *options = job->options;
  gboolean swaps = job_swaps_axes (job);

  return job->turn == TURN_OTHER ||
      (job->type->kind != KIND_PNG &&
          (options->quality || (options->encoder && job->type->muxer))) ||
      job_shrink (job, swaps ? &height : &width, swaps ? &width : &height);
}

static void
tell_way (const Job *job, const gchar *way)
{
  if (job->options->verbose)
    tell (job->path, way);
}

static gboolean
copy (const Job *job, GError **error)
{
  tell_way (job, "copying the file");
  return partial_copy (job->output, job->path, job->input->bytes, error);
}

/* `source` may be NULL unless the picture is to be levelled. */
static gboolean
plan (Job *job, const Source *source, Turn mark, GError **error)
{
  if (job->follows_marks)
    job->direction = mark;
  g_object_set (job->cudarotate, "video-direction", job->direction, NULL);
  /* One picture has no shake, and need give up nothing. */
  if (job->options->stabilize &&
      (!source || source->is_photo || !job->type->muxer))
    g_object_set (job->cudarotate, "margin", 0.0, NULL);
  job->turn = turn_of_element (job->cudarotate);
  if (job->options->level && !level_set_angle (source, error))
    return FALSE;
  job->turn = turn_of_element (job->cudarotate);
  job->draws_sphere = sphere_is_drawn (job);
  return TRUE;
}

static gboolean
note_lost_parts (const Source *source, GError **error)
{
  const Job *job = source->job;
  g_autoptr (Layout) output = layout_read (partial_path (job->output), error);

  if (!output) {
    g_prefix_error (error, "the output failed its check: ");
    return FALSE;
  }
  if (source_is_tone_mapped (source))
    job_note (job, "its HDR colours are tone-mapped");
  inventory_note_lost (job, output, source->format->metadata);
  return TRUE;
}

static gboolean
convert_source (Source *source, Turn mark, Ways *ways, GError **error)
{
  const Job *job = source->job;
  gint width, height;
  gboolean keeps_packets, done;

  source_get_size (source, &width, &height);
  keeps_packets = job->type->muxer && !source->is_photo &&
      job->turn == TURN_NONE && !must_encode (job, width, height) &&
      !source->is_cropped && !source_is_tone_mapped (source);
  if (keeps_packets && mark == TURN_NONE && is_of_own_kind (job))
    return pump_nowhere (source, error) && copy (job, error);

  ways->has_copied_packets = keeps_packets && ways->may_copy_packets &&
      !marks_are_in_frames (source) && container_takes_picture (source);
  if (ways->has_copied_packets) {
    tell_way (job, "copying the picture");
    done = pump_packets (source, error);
  } else if (job->type->muxer) {
    done = pump_frames (source, ways->may_decode, error);
  } else {
    done = photo_write (source, error);
  }
  return done && note_lost_parts (source, error);
}

static gboolean
keeps_photo (const Job *job, const Exif *exif)
{
  gint width, height;

  exif_get_size (exif, &width, &height);
  if (must_encode (job, width, height))
    return FALSE;
  return (job->turn == TURN_NONE && exif_turn (exif) == TURN_NONE) ||
      (job->input->kind == KIND_JPEG && jpeg_is_readable (job->input));
}

static gboolean
keep_photo (const Job *job, Exif *exif, GError **error)
{
  if (job->input->kind == KIND_JPEG &&
      !lossless_check (job->input, exif, error))
    return FALSE;
  if (job->turn == TURN_NONE && exif_turn (exif) == TURN_NONE)
    return copy (job, error);
  tell_way (job, "turning the JPEG's own blocks");
  return lossless_write (job, exif, error);
}

static gboolean
attempt (Job *job, Ways *ways, GError **error)
{
  g_autoptr (GstElement) cudarotate =
      options_make_element (job->options, error);
  /* Only a photo that may stay as it is can do without being decoded. */
  g_autoptr (Exif) exif = layout_is_photo (job->input) && is_of_own_kind (job)
      ? exif_open (job->input->bytes)
      : NULL;
  g_autoptr (Source) source = NULL;
  Turn mark = exif ? exif_turn (exif) : TURN_NONE;

  if (!cudarotate)
    return FALSE;
  job->cudarotate = cudarotate;
  g_object_get (cudarotate, "video-direction", &job->direction, NULL);
  job->follows_marks = job->direction == GST_VIDEO_ORIENTATION_AUTO;
  if (!exif || job->options->level) {
    source = source_open (job, error);
    if (!source ||
        (!marks_find_direction (
             source, &mark, job->follows_marks ? error : NULL) &&
            job->follows_marks))
      return FALSE;
  }
  if (!plan (job, source, mark, error))
    return FALSE;
  if (exif && keeps_photo (job, exif))
    return keep_photo (job, exif, error);
  if (!exif && source->is_photo && is_of_own_kind (job) && mark == TURN_NONE &&
      job->turn == TURN_NONE &&
      !must_encode (job, source->first->width, source->first->height))
    return copy (job, error);
  if (!source)
    source = source_open (job, error);
  return source && convert_source (source, mark, ways, error);
}

/* Not every picture's packets go into another container, and NVDEC takes only
 * some sizes and profiles. */
static gboolean
try_each_way (Job *job, GError **error)
{
  g_autoptr (GMutexLocker) locker =
      job->type->muxer ? g_mutex_locker_new (&clip_lock) : NULL;
  Ways ways = { .may_copy_packets = TRUE, .may_decode = TRUE };

  while (!attempt (job, &ways, error)) {
    gboolean is_decoders = ways.may_decode &&
        g_error_matches (*error, UPRIGHT_ERROR, UPRIGHT_ERROR_DECODER);

    if (!is_decoders && !ways.has_copied_packets)
      return FALSE;
    g_hash_table_remove_all (job->changes);
    g_hash_table_remove_all (job->losses);
    if (is_decoders)
      job_note (
          job, "FFmpeg decoded it, after this from %s", (*error)->message);
    else
      job_note (job,
          "the picture is encoded again, as its copy would not play alike");
    tell_way (job, (*error)->message);
    g_clear_error (error);
    ways = (Ways){ .may_decode = ways.may_decode && !is_decoders };
  }
  return TRUE;
}

static gboolean
run (Job *job, const gchar *output, GError **error)
{
  g_autoptr (Partial) partial = NULL;
  g_autoptr (Layout) layout = NULL;
  GStatBuf input, earlier;

  if (g_stat (job->path, &input) != 0 || g_access (job->path, R_OK) != 0)
    return FAIL (error, "it cannot be read: %s", g_strerror (errno));
  if (!S_ISREG (input.st_mode))
    return FAIL (error, "it is not a plain file");
  if (g_stat (output, &earlier) == 0 && earlier.st_dev == input.st_dev &&
      earlier.st_ino == input.st_ino)
    return FAIL (error, "the output must not be the input");
  if (!(job->output = partial = partial_new (output, error)) ||
      !(job->input = layout = layout_read (job->path, error)))
    return FALSE;
  if (job->type->kind == KIND_PNG && layout_is_animated_png (layout))
    job->type = &animated_png;
  return try_each_way (job, error) && partial_commit (partial, &input, error);
}

gboolean
convert (const Options *options, const gchar *input, const gchar *output)
{
  g_autoptr (GHashTable) changes =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) losses =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GError) error = NULL;
  Job job = { .options = options,
    .type = file_type_of (output),
    .path = input,
    .changes = changes,
    .losses = losses };

  if (!run (&job, output, &error)) {
    g_prefix_error (&error, "failed: ");
    tell (input, error->message);
    return FALSE;
  }
  job_tell (&job);
  return TRUE;
}
