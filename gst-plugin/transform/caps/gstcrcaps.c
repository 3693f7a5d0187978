/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrcaps.h"

#include "gstcrcapskind.h"
#include "gstcrdebug.h"
#include "gstcrformat.h"

/* The way from the caps on the pad of `direction` to those on the other. */
typedef struct
{
  GstBaseTransform *element;
  const GstCrCapsRules *rules;
  const CrView *view;
  GstPadDirection direction;
} Way;

static GstPad *
pad_of (GstBaseTransform *element, GstPadDirection direction)
{
  return direction == GST_PAD_SINK ? element->sinkpad : element->srcpad;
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

static GstCapsFeatures *
new_features (gboolean cuda)
{
  return cuda ? gst_caps_features_from_string (GST_CR_CUDA_FEATURE) : NULL;
}

static GstCaps *
map_caps (Way way, GstCaps *caps, GstCrFreedom freedom)
{
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (
      pad_of (way.element, opposite (way.direction)));
  GstCaps *mapped = gst_caps_new_empty ();

  /* The same kind of memory comes first. */
  for (gint other_memory = 0; other_memory < 2; other_memory++) {
    for (guint i = 0; i < gst_caps_get_size (caps); i++)
      mapped = gst_caps_merge_structure_full (mapped,
          way.rules->map_structure (way.view, way.direction,
              gst_caps_get_structure (caps, i), freedom),
          new_features (gst_cr_caps_are_cuda_at (caps, i) != other_memory));
  }
  return gst_cr_caps_keep_usable (restrict_to (mapped, template));
}

GstCaps *
gst_cr_caps_map (GstBaseTransform *element, const GstCrCapsRules *rules,
    const CrView *view, GstPadDirection direction, GstCaps *caps,
    GstCaps *filter)
{
  Way way = { element, rules, view, direction };
  GstCaps *mapped = gst_caps_merge (
      map_caps (way, caps, 0), map_caps (way, caps, GST_CR_ANY_FORMAT));

  return filter ? restrict_to (mapped, filter) : mapped;
}

gboolean
gst_cr_caps_accept (
    GstBaseTransform *element, GstPadDirection direction, GstCaps *caps)
{
  g_autoptr (GstCaps) usable = gst_cr_caps_keep_usable (
      gst_pad_get_pad_template_caps (pad_of (element, direction)));

  return gst_caps_can_intersect (caps, usable);
}

/* The caps of the peer of the pad of `direction`, limited to those that the pad
 * can have. */
static GstCaps *
query_peer (
    GstBaseTransform *element, GstPadDirection direction, GstCaps *filter)
{
  GstPad *pad = pad_of (element, direction);
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (pad);

  return restrict_to (gst_pad_peer_query_caps (pad, filter), template);
}

/* The inputs that suit `downstream`, the best first. */
static GstCaps *
list_inputs (
    Way way, CrSettings settings, GstCaps *downstream, GstCrFreedom freedom)
{
  GstCaps *inputs = map_caps (way, downstream, freedom);
  CrView other = CR_VIEW_INIT;
  Way other_way = { way.element, way.rules, &other, way.direction };

  /* A fitted picture may have any size, but upstream should first try the
   * output's. That holds for every direction, so a turn leaves a camera alone.
   */
  if (cr_view_scales (way.view))
    inputs = gst_caps_merge (
        restrict_to (map_caps (other_way, downstream, freedom), inputs),
        inputs);

  /* Whatever the tag turns out to be, the swapped size may be the right one. */
  if (settings.direction == GST_VIDEO_ORIENTATION_AUTO) {
    settings.tagged = way.view->orientation & CR_TRANSPOSE
        ? GST_VIDEO_ORIENTATION_IDENTITY
        : GST_VIDEO_ORIENTATION_90R;
    other = cr_settings_view_for_caps (&settings);
    inputs = gst_caps_merge (inputs, map_caps (other_way, downstream, freedom));
  }
  return inputs;
}

void
gst_cr_caps_answer_query (GstBaseTransform *element,
    const GstCrCapsRules *rules, CrSettings settings, GstPadDirection direction,
    GstQuery *query)
{
  const GstCrFreedom any = GST_CR_ANY_SIZE | GST_CR_ANY_FORMAT;
  CrView view = cr_settings_view_for_caps (&settings);
  Way there = { element, rules, &view, direction },
      back = { element, rules, &view, opposite (direction) };
  g_autoptr (GstCaps) template =
      gst_pad_get_pad_template_caps (pad_of (element, direction));
  g_autoptr (GstCaps) wanted = NULL, peer_filter = NULL, peer = NULL,
                      result = NULL;
  GstCaps *filter;

  gst_query_parse_caps (query, &filter);
  if (filter) {
    wanted =
        gst_caps_intersect_full (filter, template, GST_CAPS_INTERSECT_FIRST);
    peer_filter = gst_caps_merge (map_caps (there, wanted, GST_CR_ANY_SIZE),
        map_caps (there, wanted, any));
  }
  peer = query_peer (element, back.direction, peer_filter);

  /* All that needs no conversion comes before all that does. */
  result = direction == GST_PAD_SINK
      ? gst_caps_merge (list_inputs (back, settings, peer, 0),
            list_inputs (back, settings, peer, GST_CR_ANY_FORMAT))
      : gst_cr_caps_map (element, rules, &view, GST_PAD_SINK, peer, NULL);

  /* A wrong size is let through as a last resort, so that it ends in our error,
   * which names both sizes, and not in a bare failure further up. */
  if (direction == GST_PAD_SRC ||
      (wanted && !gst_caps_can_intersect (result, wanted)))
    result = gst_caps_merge (result, map_caps (back, peer, any));
  if (wanted)
    result = restrict_to (result, wanted);
  gst_query_set_caps_result (query, result);
}

/* Of equal losses, the one that downstream lists first. */
static GstStructure *
choose_least_loss (const GstCrCapsSearch *search, GstCaps *allowed,
    gboolean cuda, gboolean natural)
{
  GstStructure *best = NULL;
  guint least = G_MAXUINT;

  for (guint i = 0; least > 0 && i < gst_caps_get_size (allowed); i++) {
    guint loss = 0;
    g_autoptr (GstStructure) output =
        gst_cr_caps_are_cuda_at (allowed, i) != cuda
        ? NULL
        : search->rules->choose_output (
              search, gst_caps_get_structure (allowed, i), natural, &loss);

    if (output && loss < least) {
      least = loss;
      gst_clear_structure (&best);
      best = g_steal_pointer (&output);
    }
  }
  return best;
}

static GstCaps *
choose_with (const GstCrCapsSearch *search, GstCrFreedom freedom)
{
  GstBaseTransform *element = search->element;
  g_autoptr (GstCaps) possible =
      map_caps ((Way){ element, search->rules, &search->view, GST_PAD_SINK },
          search->input, freedom);
  g_autoptr (GstCaps) allowed =
      restrict_to (query_peer (element, GST_PAD_SRC, possible), possible);
  const gchar *formats =
      freedom ? "with a conversion" : "of the first choice of format";

  GST_DEBUG_OBJECT (element, "caps: downstream takes, %s, %" GST_PTR_FORMAT,
      formats, allowed);

  /* The natural size matters most, then staying in the same memory. */
  for (gint rank = 0; rank < 4; rank++) {
    gboolean natural = rank < 2, same_memory = rank % 2 == 0,
             cuda = gst_cr_caps_are_cuda (search->input) == same_memory;
    GstStructure *output = choose_least_loss (search, allowed, cuda, natural);
    GstCaps *chosen;

    if (!output)
      continue;
    chosen = gst_caps_new_empty ();
    gst_caps_append_structure_full (chosen, output, new_features (cuda));
    GST_DEBUG_OBJECT (element, "caps: chose %" GST_PTR_FORMAT ": %s, %s, %s",
        chosen,
        freedom ? "the conversion that loses least" : "no needless conversion",
        natural ? "the natural size" : "scaled as downstream demands",
        same_memory ? "the input's kind of memory"
                    : "the only kind of memory that downstream takes it in");
    return chosen;
  }
  return NULL;
}

GstCaps *
gst_cr_caps_choose (const GstCrCapsSearch *search)
{
  GstCaps *chosen;

  GST_DEBUG_OBJECT (
      search->element, "caps: the input is %" GST_PTR_FORMAT, search->input);
  chosen = choose_with (search, 0);
  return chosen ? chosen : choose_with (search, GST_CR_ANY_FORMAT);
}

gchar *
gst_cr_caps_explain_refusal (const GstCrCapsSearch *search)
{
  GstBaseTransform *element = search->element;
  g_autoptr (GstCaps) taken =
      gst_cr_caps_keep_usable (query_peer (element, GST_PAD_SRC, NULL));
  g_autoptr (GstCaps) all = gst_pad_peer_query_caps (element->srcpad, NULL);
  g_autofree gchar *text = gst_caps_to_string (all), *cause = NULL;

  cause = gst_caps_is_empty (taken)
      ? g_strdup ("Downstream takes no format that this element makes; "
                  "put a converter, such as videoconvert, after it")
      : search->rules->explain_refusal (search, taken);
  return g_strdup_printf ("%s. In full it takes: %.500s", cause, text);
}
