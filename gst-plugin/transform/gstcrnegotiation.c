/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* GstCrTransform's caps: what each pad can have, which output is best, and why
 * none would do. Subclasses deal with one structure at a time. */
#include "gstcrformat.h"
#include "gstcrtransform.h"

static GstPad *
pad_of (GstCrTransform *self, GstPadDirection direction)
{
  return direction == GST_PAD_SINK ? GST_BASE_TRANSFORM_SINK_PAD (self)
                                   : GST_BASE_TRANSFORM_SRC_PAD (self);
}

static GstPadDirection
opposite (GstPadDirection direction)
{
  return direction == GST_PAD_SINK ? GST_PAD_SRC : GST_PAD_SINK;
}

/* Takes `caps`, and keeps their order. */
static GstCaps *
restrict_to (GstCaps *caps, GstCaps *limit)
{
  gst_caps_take (
      &caps, gst_caps_intersect_full (caps, limit, GST_CAPS_INTERSECT_FIRST));
  return caps;
}

static gboolean
is_cuda (const GstCaps *caps, guint index)
{
  return gst_caps_features_contains (
      gst_caps_get_features (caps, index), GST_CR_CUDA_FEATURE);
}

static GstCapsFeatures *
new_features (gboolean cuda)
{
  return cuda ? gst_caps_features_from_string (GST_CR_CUDA_FEATURE) : NULL;
}

GstCaps *
gst_cr_transform_map_caps (GstCrTransform *self, const GstCrSettings *settings,
    GstPadDirection direction, GstCaps *caps, gboolean any_size)
{
  g_autoptr (GstCaps) template =
      gst_pad_get_pad_template_caps (pad_of (self, opposite (direction)));
  GstCaps *mapped = gst_caps_new_empty ();

  /* The same kind of memory comes first. */
  for (gint other_memory = 0; other_memory < 2; other_memory++) {
    for (guint i = 0; i < gst_caps_get_size (caps); i++)
      mapped = gst_caps_merge_structure_full (mapped,
          GST_CR_TRANSFORM_GET_CLASS (self)->map_structure (
              settings, direction, gst_caps_get_structure (caps, i), any_size),
          new_features (is_cuda (caps, i) != other_memory));
  }
  return gst_cr_caps_keep_usable (restrict_to (mapped, template));
}

/* What the peer of the pad of `direction` has, of all that this pad can. */
static GstCaps *
query_peer (GstCrTransform *self, GstPadDirection direction, GstCaps *filter)
{
  GstPad *pad = pad_of (self, direction);
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (pad);

  return restrict_to (gst_pad_peer_query_caps (pad, filter), template);
}

/* A fitted picture may have any size, but upstream should first try the
 * output's. That holds for every direction, so a turn leaves a camera alone. */
static GstCaps *
prefer_output_size (GstCrTransform *self, GstCaps *downstream, GstCaps *result)
{
  GstCrSettings plain;

  gst_cr_settings_init (&plain, CR_CANVAS_KEEP);
  return gst_caps_merge (restrict_to (gst_cr_transform_map_caps (self, &plain,
                                          GST_PAD_SRC, downstream, FALSE),
                             result),
      result);
}

GstCaps *
gst_cr_transform_query_caps (
    GstCrTransform *self, GstPadDirection direction, GstCaps *filter)
{
  g_autoptr (GstCaps) peer_filter = NULL, peer = NULL, any_size = NULL,
                      template = gst_pad_get_pad_template_caps (
                          pad_of (self, direction));
  g_autoptr (GstCaps) wanted = filter
      ? gst_caps_intersect_full (filter, template, GST_CAPS_INTERSECT_FIRST)
      : NULL;
  GstCrSettings settings;
  GstCaps *result;
  CrView view;

  /* One copy for the way there and back, which must agree. */
  GST_OBJECT_LOCK (self);
  settings = self->pending;
  GST_OBJECT_UNLOCK (self);
  view = gst_cr_settings_view (&settings);

  peer_filter = wanted
      ? gst_cr_transform_map_caps (self, &settings, direction, wanted, TRUE)
      : NULL;
  peer = query_peer (self, opposite (direction), peer_filter);
  result = gst_cr_transform_map_caps (
      self, &settings, opposite (direction), peer, FALSE);
  any_size = gst_cr_transform_map_caps (
      self, &settings, opposite (direction), peer, TRUE);

  if (direction == GST_PAD_SINK && cr_view_scales (&view))
    result = prefer_output_size (self, peer, result);
  /* Whatever the tag turns out to be, the swapped size may be the right one. */
  if (direction == GST_PAD_SINK &&
      settings.direction == GST_VIDEO_ORIENTATION_AUTO) {
    settings.tagged = view.orientation & CR_TRANSPOSE
        ? GST_VIDEO_ORIENTATION_IDENTITY
        : GST_VIDEO_ORIENTATION_90R;
    result = gst_caps_merge (result,
        gst_cr_transform_map_caps (self, &settings, GST_PAD_SRC, peer, FALSE));
  }

  /* A wrong size is let through as a last resort, so that it ends in our error,
   * which names both sizes, and not in a bare failure further up. */
  if (direction == GST_PAD_SRC ||
      (wanted && !gst_caps_can_intersect (result, wanted)))
    result = gst_caps_merge (result, g_steal_pointer (&any_size));
  return wanted ? restrict_to (result, wanted) : result;
}

static GstCaps *
ask_downstream (GstCrTransform *self, GstCaps *input, gboolean any_size)
{
  g_autoptr (GstCaps) possible = gst_cr_transform_map_caps (
      self, &self->settings, GST_PAD_SINK, input, any_size);

  return restrict_to (query_peer (self, GST_PAD_SRC, possible), possible);
}

GstCaps *
gst_cr_transform_choose_caps (GstCrTransform *self, GstCaps *input)
{
  g_autoptr (GstCaps) allowed = ask_downstream (self, input, FALSE);
  GstCaps *chosen = gst_caps_new_empty ();
  GstVideoInfo info;

  if (!gst_video_info_from_caps (&info, input))
    return chosen;

  /* The natural size matters most, then staying in the same memory. */
  for (gint rank = 0; rank < 4; rank++) {
    gboolean cuda = gst_cr_caps_are_cuda (input) != rank % 2;

    for (guint i = 0; i < gst_caps_get_size (allowed); i++) {
      GstStructure *output = is_cuda (allowed, i) != cuda
          ? NULL
          : GST_CR_TRANSFORM_GET_CLASS (self)->choose_output (&self->settings,
                gst_caps_get_structure (input, 0), &info,
                gst_caps_get_structure (allowed, i), rank < 2);

      if (output) {
        gst_caps_append_structure_full (chosen, output, new_features (cuda));
        return chosen;
      }
    }
  }
  return chosen;
}

gboolean
gst_cr_transform_downstream_agrees (GstCrTransform *self, GstCaps *input)
{
  g_autoptr (GstCaps) chosen = gst_cr_transform_choose_caps (self, input);

  return !gst_caps_is_empty (chosen);
}

static gchar *
describe_side (const GstStructure *structure, const gchar *field)
{
  const GValue *value = gst_structure_get_value (structure, field);
  gboolean open = !value ||
      (GST_VALUE_HOLDS_INT_RANGE (value) &&
          gst_value_get_int_range_min (value) <= 1 &&
          gst_value_get_int_range_max (value) == G_MAXINT);

  return open ? g_strdup ("(any)") : gst_value_serialize (value);
}

void
gst_cr_transform_explain_refusal (GstCrTransform *self, GstCaps *input)
{
  g_autoptr (GstCaps) any_size = NULL, taken = NULL;
  g_autofree gchar *text = NULL, *width = NULL, *height = NULL;
  GstVideoInfo in;
  CrSize out;

  if (!gst_video_info_from_caps (&in, input)) {
    text = gst_caps_to_string (input);
    gst_cr_engine_refuse (&self->engine,
        "The input caps do not describe a video frame: %s", text);
    return;
  }
  if (gst_cr_transform_downstream_agrees (self, input))
    return;

  any_size = ask_downstream (self, input, TRUE);
  out = gst_cr_settings_natural_size (&self->settings, &in);
  taken = gst_caps_is_empty (any_size)
      ? gst_pad_peer_query_caps (GST_BASE_TRANSFORM_SRC_PAD (self), NULL)
      : gst_caps_ref (any_size);
  text = gst_caps_to_string (taken);

  if (gst_caps_is_empty (any_size) ||
      !gst_structure_has_name (
          gst_caps_get_structure (any_size, 0), "video/x-raw")) {
    gst_cr_engine_refuse (&self->engine,
        "Downstream takes nothing that can be made from %dx%d %s. A change of "
        "format "
        "needs videoconvert or cudaconvert. It takes: %.500s",
        in.width, in.height, GST_VIDEO_INFO_NAME (&in), text);
    return;
  }
  width = describe_side (gst_caps_get_structure (any_size, 0), "width");
  height = describe_side (gst_caps_get_structure (any_size, 0), "height");
  gst_cr_engine_refuse (&self->engine,
      "The %dx%d input becomes %dx%d with pixel aspect %.4g, but downstream "
      "takes %sx%s. "
      "Set canvas=fit or canvas=fill to scale to that. In full it takes: "
      "%.500s",
      in.width, in.height, out.width, out.height, out.aspect, width, height,
      text);
}
