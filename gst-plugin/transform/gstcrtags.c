/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrtags.h"

void
gst_cr_tags_reset (GstCrTags *tags)
{
  g_clear_pointer (&tags->stream_id, g_free);
  gst_clear_event (&tags->oriented[GST_TAG_SCOPE_STREAM]);
  gst_clear_event (&tags->oriented[GST_TAG_SCOPE_GLOBAL]);
}

static GstEvent *
event_for_downstream (GstEvent *event, gboolean consume)
{
  GstTagList *list;

  if (!consume)
    return gst_event_ref (event);
  gst_event_parse_tag (event, &list);
  list = gst_tag_list_copy (list);
  gst_tag_list_add (
      list, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, "rotate-0", NULL);
  return gst_event_new_tag (list);
}

static GstEvent *
filter_tag (GstCrTags *tags, GstEvent *event, gboolean consume)
{
  GstVideoOrientationMethod direction;
  GstTagList *list;
  GstTagScope scope;

  gst_event_parse_tag (event, &list);
  scope = gst_tag_list_get_scope (list);
  gst_clear_event (&tags->oriented[scope]);
  if (!gst_video_orientation_from_tag (list, &direction))
    return event;

  /* If the other scope has an orientation, downstream got it under the old
   * `consume`, and must still be told again. */
  if (!tags->oriented[!scope])
    tags->consumed = consume;
  tags->oriented[scope] = event;
  return event_for_downstream (event, tags->consumed);
}

GstEvent *
gst_cr_tags_filter_event (GstCrTags *tags, GstEvent *event, gboolean consume)
{
  const gchar *stream_id;

  if (GST_EVENT_TYPE (event) == GST_EVENT_TAG)
    return filter_tag (tags, event, consume);

  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START) {
    gst_event_parse_stream_start (event, &stream_id);
    if (g_strcmp0 (stream_id, tags->stream_id) != 0) {
      gst_cr_tags_reset (tags);
      tags->stream_id = g_strdup (stream_id);
    }
  }
  return event;
}

void
gst_cr_tags_update_downstream (
    GstCrTags *tags, GstPad *srcpad, gboolean consume)
{
  for (gint scope = GST_TAG_SCOPE_GLOBAL;
       consume != tags->consumed && scope >= GST_TAG_SCOPE_STREAM; scope--) {
    if (tags->oriented[scope])
      gst_pad_push_event (
          srcpad, event_for_downstream (tags->oriented[scope], consume));
  }
  tags->consumed = consume;
}

GstVideoOrientationMethod
gst_cr_tags_direction (const GstCrTags *tags)
{
  GstEvent *event = tags->oriented[tags->oriented[GST_TAG_SCOPE_STREAM]
          ? GST_TAG_SCOPE_STREAM
          : GST_TAG_SCOPE_GLOBAL];
  GstVideoOrientationMethod direction = GST_VIDEO_ORIENTATION_IDENTITY;
  GstTagList *list;

  if (event) {
    gst_event_parse_tag (event, &list);
    gst_video_orientation_from_tag (list, &direction);
  }
  return direction;
}
