/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "clip/tags.h"

#include "clip/boxes.h"
#include "clip/container.h"

AVDictionary *
tags_select (const AVDictionary *tags)
{
  AVDictionary *selected = NULL;

  FOR_EACH_TAG (tag, tags)
  {
    /* Matroska adds a language to its statistics, as in BPS-eng. */
    g_autofree gchar *name = g_strndup (tag->key, strcspn (tag->key, "-"));

    if (!av_match_name (name,
            "major_brand,minor_version,compatible_brands,encoder,vendor_id,"
            "rotate,alpha_mode,duration,bps,number_of_frames,number_of_bytes,"
            "_statistics_tags,_statistics_writing_app,"
            "_statistics_writing_date_utc"))
      av_dict_set (&selected, tag->key, tag->value, 0);
  }
  return selected;
}

gboolean
tags_matter (const AVDictionary *tags, const AVDictionaryEntry *tag)
{
  const gchar *dash = strrchr (tag->key, '-');
  g_autofree gchar *plain = dash ? g_strndup (tag->key, dash - tag->key) : NULL;

  return *tag->value && !g_str_equal (tag->value, "und") &&
      !av_match_name (tag->key, "handler_name") &&
      !(plain && g_strcmp0 (tag_value (tags, plain), tag->value) == 0);
}

gchar *
tags_name (const gchar *key)
{
  static const gchar apple[] = "com.apple.quicktime.";

  return g_strconcat (
      "tag ", key + (g_str_has_prefix (key, apple) ? strlen (apple) : 0), NULL);
}

/* The ISO muxers write either the tags that every player knows, in their usual
 * boxes, or all tags under their own names and no cover. */
static gboolean
needs_named_tags (const AVFormatContext *muxer)
{
  const gchar *usual = g_str_equal (muxer->oformat->name, "mov")
      ? "make,model,author"
      : "album_artist,composer,description,lyrics,track,disc";

  for (guint i = 0; i < muxer->nb_streams; i++) {
    if (stream_is_cover (muxer->streams[i]))
      return FALSE;
  }
  FOR_EACH_TAG (tag, muxer->metadata)
  {
    if (av_match_name (tag->key, "location") &&
        strlen (tag->value) > MAX_PLACE_LENGTH)
      return TRUE;
    if (tags_matter (muxer->metadata, tag) &&
        !av_match_name (tag->key, usual) &&
        !av_match_name (tag->key,
            "creation_time,location,timecode,title,artist,album,date,comment,"
            "genre,copyright,keywords"))
      return TRUE;
  }
  return FALSE;
}

void
tags_copy (const Job *job, const AVFormatContext *input, gint64 origin,
    AVFormatContext *muxer)
{
  const gchar *apple_place =
      tag_value (input->metadata, "com.apple.quicktime.location.ISO6709");

  muxer->metadata = tags_select (input->metadata);
  if (apple_place)
    av_dict_set (
        &muxer->metadata, "location", apple_place, AV_DICT_DONT_OVERWRITE);
  if (container_is_iso (job->type) && needs_named_tags (muxer))
    av_opt_set (muxer->priv_data, "movflags", "+use_metadata_tags", 0);

  for (guint i = 0; i < input->nb_chapters; i++) {
    AVChapter *chapter =
        allocated (av_memdup (input->chapters[i], sizeof *chapter));
    gint64 shift = av_rescale_q (origin, AV_TIME_BASE_Q, chapter->time_base);

    chapter->start = MAX (0, chapter->start - shift);
    chapter->end = MAX (chapter->start, chapter->end - shift);
    chapter->metadata = tags_select (chapter->metadata);
    av_dynarray_add (&muxer->chapters, (int *) &muxer->nb_chapters, chapter);
  }
}

static guint
count_tracks_with (
    const AVFormatContext *format, enum AVMediaType type, const gchar *key)
{
  guint count = 0;

  for (guint i = 0; i < format->nb_streams; i++) {
    const AVStream *stream = format->streams[i];
    const AVDictionaryEntry *tag = av_dict_get (stream->metadata, key, NULL, 0);

    count += stream->codecpar->codec_type == type && tag &&
        !stream_is_cover (stream) && tags_matter (NULL, tag);
  }
  return count;
}

static void
note_lost_of_track (const Job *job, const AVStream *stream,
    const AVFormatContext *muxer, const AVFormatContext *written)
{
  enum AVMediaType type = stream->codecpar->codec_type;

  if (type == AVMEDIA_TYPE_ATTACHMENT || stream_is_cover (stream))
    return;
  FOR_EACH_TAG (tag, stream->metadata)
  {
    if (tags_matter (stream->metadata, tag) &&
        !tag_value (written->metadata, tag->key) &&
        count_tracks_with (written, type, tag->key) <
            count_tracks_with (muxer, type, tag->key))
      job_lose (job, "tag %s (of a %s track)", tag->key,
          av_get_media_type_string (type));
  }
}

void
tags_note_lost (const Job *job, const AVFormatContext *input,
    const AVFormatContext *muxer, const AVFormatContext *written)
{
  g_autoptr (AVDictionary) wanted = tags_select (input->metadata);

  FOR_EACH_TAG (tag, wanted)
  {
    if (tags_matter (wanted, tag) && !tag_value (written->metadata, tag->key))
      g_hash_table_add (job->losses, tags_name (tag->key));
  }
  for (guint i = 0; i < muxer->nb_streams; i++)
    note_lost_of_track (job, muxer->streams[i], muxer, written);
  if (written->nb_chapters < input->nb_chapters)
    job_lose (job, "the chapters");
}
