/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The meta is rebuilt entry by entry. GStreamer's own transform leaves dead
 * entries for what it cannot move, leaks their masks, and mirrors no angle. */
#include "config.h"

#include "gstcranalytics.h"

#include <gst/analytics/analytics.h>
#include <math.h>

typedef struct
{
  CrRect box;
  gfloat angle; /* radians, clockwise, about the box's centre */
  gfloat confidence;
} Detection;

typedef struct
{
  GstAnalyticsMtd from, to;
  gboolean has_place, stays;
  Detection detection;
  gboolean has_point; /* a keypoint with an image, in the frame or beyond */
  CrPoint point;
} Entry;

static CrBounds
box_of (CrRect rect)
{
  return (CrBounds){ { rect.x, rect.y },
    { (gdouble) rect.x + rect.width, (gdouble) rect.y + rect.height } };
}

void
gst_cr_analytics_list_regions (GstBuffer *buffer, GArray *regions)
{
  GstAnalyticsRelationMeta *meta =
      gst_buffer_get_analytics_relation_meta (buffer);
  gpointer state = NULL;
  GstAnalyticsMtd mtd;

  while (meta &&
      gst_analytics_relation_meta_iterate (
          meta, &state, gst_analytics_od_mtd_get_mtd_type (), &mtd)) {
    GstCrRegion region = { .id = (gint) mtd.id };
    gfloat confidence;
    CrRect rect;

    gst_analytics_od_mtd_get_location ((GstAnalyticsODMtd *) &mtd, &rect.x,
        &rect.y, &rect.width, &rect.height, &confidence);
    region.box = box_of (rect);
    g_array_append_val (regions, region);
  }
}

#if GST_CHECK_VERSION(1, 26, 0)
/* The image of the line from `centre - half` to `centre + half`. */
static gboolean
move_axis (
    const GstCrMapping *mapping, CrPoint centre, CrPoint half, CrPoint *axis)
{
  CrPoint start = { centre.x - half.x, centre.y - half.y },
          end = { centre.x + half.x, centre.y + half.y };

  if (!gst_cr_mapping_to_output (mapping, &start) ||
      !gst_cr_mapping_to_output (mapping, &end))
    return FALSE;
  *axis = (CrPoint){ end.x - start.x, end.y - start.y };
  return TRUE;
}

static gint
to_int (gdouble value)
{
  return (gint) round (fmax (fmin (value, G_MAXINT), G_MININT));
}

/* An oriented box stays oriented, and is not clipped. Where the map shears it,
 * it keeps its first axis and its area. */
static gboolean
move_oriented (const GstCrMapping *mapping, Detection *detection)
{
  CrRect *box = &detection->box;
  gdouble width = box->width, height = box->height,
          cosine = cos ((gdouble) detection->angle),
          sine = sin ((gdouble) detection->angle), angle;
  CrPoint centre = { box->x + width / 2, box->y + height / 2 }, along, across;

  if (!move_axis (mapping, centre,
          (CrPoint){ cosine * width / 2, sine * width / 2 }, &along) ||
      !move_axis (mapping, centre,
          (CrPoint){ -sine * height / 2, cosine * height / 2 }, &across) ||
      !gst_cr_mapping_to_output (mapping, &centre))
    return FALSE;
  angle = atan2 (along.y, along.x);
  width = hypot (along.x, along.y);
  height = across.y * cos (angle) - across.x * sin (angle);
  /* In a mirror the top stays the top, and left and right change places. */
  if (height < 0)
    angle += G_PI;
  height = fabs (height);

  detection->angle = (gfloat) fmod (angle + 2 * G_PI, 2 * G_PI);
  *box = (CrRect){ to_int (centre.x - width / 2),
    to_int (centre.y - height / 2), to_int (width), to_int (height) };
  return TRUE;
}
#endif

static gboolean
move_detection (const GstCrMapping *mapping, Entry *entry)
{
  GstAnalyticsODMtd *mtd = (GstAnalyticsODMtd *) &entry->from;
  Detection *detection = &entry->detection;
  CrRect bounds;

  gst_analytics_od_mtd_get_location (mtd, &bounds.x, &bounds.y, &bounds.width,
      &bounds.height, &detection->confidence);
  if (!gst_cr_mapping_move_box (mapping, box_of (bounds), &detection->box))
    return FALSE;
#if GST_CHECK_VERSION(1, 26, 0)
  {
    Detection oriented;

    gst_analytics_od_mtd_get_oriented_location (mtd, &oriented.box.x,
        &oriented.box.y, &oriented.box.width, &oriented.box.height,
        &oriented.angle, &oriented.confidence);
    if (oriented.angle != 0 && move_oriented (mapping, &oriented))
      *detection = oriented;
  }
#endif
  return TRUE;
}

static void
add_detection (GstAnalyticsRelationMeta *meta, Entry *entry)
{
  GQuark label =
      gst_analytics_od_mtd_get_obj_type ((GstAnalyticsODMtd *) &entry->from);
  const Detection *detection = &entry->detection;
  const CrRect *box = &detection->box;

#if GST_CHECK_VERSION(1, 26, 0)
  gst_analytics_relation_meta_add_oriented_od_mtd (meta, label, box->x, box->y,
      box->width, box->height, detection->angle, detection->confidence,
      (GstAnalyticsODMtd *) &entry->to);
#else
  gst_analytics_relation_meta_add_od_mtd (meta, label, box->x, box->y,
      box->width, box->height, detection->confidence,
      (GstAnalyticsODMtd *) &entry->to);
#endif
}

/* A mask's place can move and grow, but its pixels cannot turn. */
static gboolean
is_movable_mask (const GstCrMapping *mapping, GstAnalyticsMtd *mtd)
{
#if GST_CHECK_VERSION(1, 28, 0)
  const gdouble *m = mapping->map.affine.m;
  guint width, height;
  CrRect shown;
  gint x, y;

  if (gst_analytics_mtd_get_mtd_type (mtd) !=
          gst_analytics_segmentation_mtd_get_mtd_type () ||
      !gst_cr_mapping_is_affine (mapping) || m[0] <= 0 || m[4] <= 0 ||
      m[1] != 0 || m[3] != 0)
    return FALSE;
  gst_buffer_unref (
      gst_analytics_segmentation_mtd_get_mask (mtd, &x, &y, &width, &height));
  return gst_cr_mapping_move_box (mapping,
      (CrBounds){ { x, y }, { (gdouble) x + width, (gdouble) y + height } },
      &shown);
#else
  return FALSE;
#endif
}

/* An entry's type is the address of its implementation. */
static const GstAnalyticsMtdImpl *
impl_of (GstAnalyticsMtd *mtd)
{
  return (const GstAnalyticsMtdImpl *) gst_analytics_mtd_get_mtd_type (mtd);
}

static gboolean
is_detection (GstAnalyticsMtd *mtd)
{
  return gst_analytics_mtd_get_mtd_type (mtd) ==
      gst_analytics_od_mtd_get_mtd_type ();
}

static void
add_copy (
    const GstCrMetaMove *move, GstAnalyticsRelationMeta *meta, Entry *entry)
{
  const GstAnalyticsMtdImpl *impl = impl_of (&entry->from);
  gsize size = gst_analytics_mtd_get_size (&entry->from);

  memcpy (gst_analytics_relation_meta_add_mtd (meta, impl, size, &entry->to),
      gst_analytics_relation_meta_get_mtd_data (
          entry->from.meta, entry->from.id),
      size);
#if GST_CHECK_VERSION(1, 28, 0)
  if (entry->has_place) {
    GstVideoMetaTransformMatrix transform = gst_cr_meta_move_matrix (move);

    impl->mtd_meta_transform (move->out, &entry->to, move->in,
        gst_video_meta_transform_matrix_get_quark (), &transform);
  }
#endif
}

static GstAnalyticsRelTypes
relation (const Entry *a, const Entry *b)
{
  return gst_analytics_relation_meta_get_relation (
      a->from.meta, a->from.id, b->from.id);
}

#ifdef HAVE_KEYPOINTS
static gboolean
is_keypoint (GstAnalyticsMtd *mtd)
{
  return gst_analytics_mtd_get_mtd_type (mtd) ==
      gst_analytics_keypoint_mtd_get_mtd_type ();
}

static gboolean
is_group (GstAnalyticsMtd *mtd)
{
  return gst_analytics_mtd_get_mtd_type (mtd) ==
      gst_analytics_group_mtd_get_mtd_type ();
}

/* A group has no place of its own, so it stays or goes with its members. */
static void
judge_keypoint_or_group (const GstCrMapping *mapping, Entry *entry)
{
  GstAnalyticsKeypointDimensions dimensions;
  CrRect shown;
  gint x, y, z;

  if (is_group (&entry->from))
    entry->has_place = FALSE;
  if (!is_keypoint (&entry->from) ||
      !gst_analytics_keypoint_mtd_get_position (
          &entry->from, &x, &y, &z, &dimensions))
    return;
  entry->point = (CrPoint){ x + 0.5, y + 0.5 };
  entry->stays = gst_cr_mapping_move_box (
      mapping, (CrBounds){ entry->point, entry->point }, &shown);
  entry->has_point = gst_cr_mapping_to_output (mapping, &entry->point);
}

/* A pose tells its joints by their order, so it keeps those that have left the
 * frame. */
static void
keep_groups_whole (Entry *entries, guint n_entries)
{
  for (Entry *group = entries; group < entries + n_entries; group++) {
    if (!group->stays || !is_group (&group->from))
      continue;
    for (Entry *entry = entries; entry < entries + n_entries; entry++)
      entry->stays |= entry->has_point &&
          (relation (group, entry) & GST_ANALYTICS_REL_TYPE_CONTAIN);
  }
}

/* Returns FALSE for an entry of another type. A group starts empty. */
static gboolean
add_keypoint_or_group (GstAnalyticsRelationMeta *meta, Entry *entry)
{
  GstAnalyticsKeypointDimensions dimensions;
  guint8 visibility;
  gfloat confidence;
  gint x, y, z;

  if (is_group (&entry->from))
    return gst_analytics_relation_meta_add_group_mtd_with_size (meta,
        gst_analytics_group_mtd_get_member_count (&entry->from), &entry->to);
  return is_keypoint (&entry->from) &&
      gst_analytics_keypoint_mtd_get_position (
          &entry->from, &x, &y, &z, &dimensions) &&
      gst_analytics_keypoint_mtd_get_confidence (&entry->from, &confidence) &&
      gst_analytics_keypoint_mtd_get_visibility_flags (
          &entry->from, &visibility) &&
      gst_analytics_relation_meta_add_keypoint_mtd (meta, dimensions,
          to_int (floor (entry->point.x)), to_int (floor (entry->point.y)), z,
          visibility, confidence, &entry->to);
}

/* Gives a new entry its tag and its members, once all have their ids. */
static void
complete (Entry *entry, const Entry *entries, const Entry *end)
{
  g_autofree gchar *tag = gst_analytics_mtd_get_semantic_tag (&entry->from);
  GstAnalyticsMtd member;

  gst_analytics_mtd_set_semantic_tag (&entry->to, tag);
  for (gsize i = 0; is_group (&entry->from) &&
       gst_analytics_group_mtd_get_member (&entry->from, i, &member);
       i++) {
    for (const Entry *other = entries; other < end; other++) {
      if (other->stays && other->from.id == member.id)
        gst_analytics_group_mtd_add_member (&entry->to, other->to.id);
    }
  }
}
#else
#define judge_keypoint_or_group(mapping, entry)
#define keep_groups_whole(entries, n_entries)
#define add_keypoint_or_group(meta, entry) FALSE
#define complete(entry, entries, end)
#endif

/* A label or a track whose objects have all gone would seem to be the frame's.
 */
static gboolean
is_orphan (const Entry *entry, const Entry *entries, guint n_entries)
{
  gboolean had_object = FALSE;

  for (const Entry *other = entries; other < entries + n_entries; other++) {
    if (!other->has_place ||
        !(relation (entry, other) | relation (other, entry)))
      continue;
    if (other->stays)
      return FALSE;
    had_object = TRUE;
  }
  return had_object;
}

/* Returns how many entries there are, and notes for each whether it is carried
 * over. */
static guint
judge (
    const GstCrMapping *mapping, GstAnalyticsRelationMeta *meta, Entry *entries)
{
  gpointer state = NULL;
  GstAnalyticsMtd mtd;
  guint n = 0;

  while (gst_analytics_relation_meta_iterate (
      meta, &state, GST_ANALYTICS_MTD_TYPE_ANY, &mtd)) {
    Entry *entry = &entries[n];

    /* Another element's transform has left this one dead. */
    if (!impl_of (&mtd))
      continue;
    entry->from = mtd;
    entry->has_place =
        is_detection (&mtd) || impl_of (&mtd)->mtd_meta_transform;
    entry->stays = is_detection (&mtd) ? move_detection (mapping, entry)
                                       : is_movable_mask (mapping, &mtd);
    judge_keypoint_or_group (mapping, entry);
    n++;
  }
  for (guint i = 0; i < n; i++) {
    if (!entries[i].has_place)
      entries[i].stays = !is_orphan (&entries[i], entries, n);
  }
  keep_groups_whole (entries, n);
  return n;
}

gboolean
gst_cr_analytics_move (const GstCrMetaMove *move, GstMeta *meta)
{
  GstAnalyticsRelationMeta *from = (GstAnalyticsRelationMeta *) meta,
                           *to = NULL;
  Entry *entries, *end;

  if (meta->info->api != GST_ANALYTICS_RELATION_META_API_TYPE)
    return FALSE;
  entries = g_new0 (Entry, gst_analytics_relation_get_length (from) + 1);
  end = entries + judge (move->mapping, from, entries);

  for (Entry *entry = entries; entry < end; entry++) {
    if (!entry->stays)
      continue;
    to = to ? to : gst_buffer_add_analytics_relation_meta (move->out);
    if (is_detection (&entry->from))
      add_detection (to, entry);
    else if (!add_keypoint_or_group (to, entry))
      add_copy (move, to, entry);
  }
  for (Entry *a = entries; a < end; a++) {
    if (!a->stays)
      continue;
    complete (a, entries, end);
    for (const Entry *b = entries; b < end; b++) {
      if (b->stays && relation (a, b))
        gst_analytics_relation_meta_set_relation (
            to, relation (a, b), a->to.id, b->to.id);
    }
  }
  g_free (entries);
  return TRUE;
}
