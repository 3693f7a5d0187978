/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrcaps.h"

#include "gstcrcapskind.h"
#include "gstcrdebug.h"
#include "gstcrformat.h"

#define ALL_MEMORIES \
  (GST_CR_MEMORY_SYSTEM | GST_CR_MEMORY_CUDA | GST_CR_MEMORY_GL)
#define ANYTHING (GST_CR_ANY_SIZE | GST_CR_ANY_FORMAT | GST_CR_ANY_FIELDS)

/* The way from the caps on the pad of `direction` to those on the other. */
typedef struct
{
  GstBaseTransform *element;
  const GstCrCapsRules *rules;
  const CrView *view;
  GstPadDirection direction;
  GstCrMemory memories; /* those that it may lead to */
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

static GstCaps *
map_caps (Way way, GstCaps *caps, GstCrFreedom freedom)
{
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (
      pad_of (way.element, opposite (way.direction)));
  GstCaps *mapped = gst_caps_new_empty ();

  /* The same kind of memory comes first, and GL's last. */
  for (gint rank = 0; rank < 3; rank++) {
    for (guint i = 0; i < gst_caps_get_size (caps); i++) {
      const gboolean is_cuda =
          gst_cr_caps_memory_at (caps, i) == GST_CR_MEMORY_CUDA;
      const GstCrMemory memory = rank == 2 ? GST_CR_MEMORY_GL
          : is_cuda != rank                ? GST_CR_MEMORY_CUDA
                                           : GST_CR_MEMORY_SYSTEM;
      GstStructure *structure;

      if (!(way.memories & memory))
        continue;
      structure = way.rules->map_structure (
          way.view, way.direction, gst_caps_get_structure (caps, i), freedom);
      gst_structure_remove_field (structure, "texture-target");
      mapped = gst_caps_merge_structure_full (
          mapped, structure, gst_cr_memory_new_features (memory));
    }
  }
  return gst_cr_caps_keep_usable (restrict_to (mapped, template));
}

/* Takes `caps`. */
static GstCaps *
allow_overlays_if (gboolean takes_overlays, GstCaps *caps)
{
  return takes_overlays ? gst_cr_caps_allow_overlays (caps) : caps;
}

/* All that the element would do before it fails. */
static GstCrFreedom
last_resort (const CrView *view)
{
  return GST_CR_ANY_FORMAT | GST_CR_ANY_FIELDS |
      (view->canvas == CR_CANVAS_AUTO ? GST_CR_ANY_SIZE : 0);
}

GstCaps *
gst_cr_caps_map (GstBaseTransform *element, const GstCrCapsRules *rules,
    CrSettings settings, GstPadDirection direction, GstCaps *caps,
    GstCaps *filter)
{
  const CrView view = cr_settings_view_for_caps (&settings);
  const Way way = { element, rules, &view, direction, ALL_MEMORIES };
  GstCaps *mapped = allow_overlays_if (settings.upright_overlays,
      gst_caps_merge (
          map_caps (way, caps, 0), map_caps (way, caps, last_resort (&view))));

  return filter ? restrict_to (mapped, filter) : mapped;
}

gboolean
gst_cr_caps_accept (GstBaseTransform *element, CrSettings settings,
    GstPadDirection direction, GstCaps *caps)
{
  g_autoptr (GstCaps) usable = gst_cr_caps_keep_usable (
      gst_pad_get_pad_template_caps (pad_of (element, direction)));

  return gst_caps_can_intersect (caps, usable) &&
      (settings.upright_overlays ||
          !gst_cr_caps_name_feature (caps, GST_CR_OVERLAY_FEATURE));
}

/* The caps of the peer of the pad of `direction`, limited to those that the pad
 * can have. Neither they nor `filter` have the feature of overlays. */
static GstCaps *
query_peer (GstBaseTransform *element, GstPadDirection direction,
    gboolean takes_overlays, GstCaps *filter)
{
  GstPad *pad = pad_of (element, direction);
  g_autoptr (GstCaps) template =
      gst_cr_caps_without_overlays (gst_pad_get_pad_template_caps (pad));
  g_autoptr (GstCaps) asked =
      filter ? allow_overlays_if (takes_overlays, gst_caps_ref (filter)) : NULL;
  GstCaps *peer = gst_pad_peer_query_caps (pad, asked);

  if (takes_overlays && gst_cr_caps_name_feature (peer, GST_CR_OVERLAY_FEATURE))
    peer = gst_cr_caps_without_overlays (peer);
  return restrict_to (peer, template);
}

/* The inputs that suit `downstream`, the best first. */
static GstCaps *
list_inputs (
    Way way, CrSettings settings, GstCaps *downstream, GstCrFreedom freedom)
{
  GstCaps *inputs = map_caps (way, downstream, freedom);
  CrView other = CR_VIEW_INIT;
  Way other_way = { way.element, way.rules, &other, way.direction,
    way.memories };

  /* A fitted picture may have any size, but upstream should first try the
   * output's. That holds for every direction, so a turn leaves a camera alone.
   * A view shows only a part of its input, whose size then is no guide. */
  if (cr_view_scales (way.view) && !cr_view_projects (way.view))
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

/* All that needs no conversion comes before all that does. */
static GstCaps *
list_all_inputs (Way way, CrSettings settings, GstCaps *downstream)
{
  return gst_caps_merge (list_inputs (way, settings, downstream, 0),
      list_inputs (way, settings, downstream, GST_CR_ANY_FORMAT));
}

/* A neighbour that could scale, deinterlace or download leaves that to us if it
 * finds that we would. So those offers come only when nothing else is wanted.
 */
static GstCaps *
offer_upstream (
    Way way, CrSettings settings, GstCaps *downstream, GstCaps *wanted)
{
  GstCaps *offer;

  way.memories = ALL_MEMORIES & ~GST_CR_MEMORY_GL;
  offer = list_all_inputs (way, settings, downstream);
  way.memories = GST_CR_MEMORY_GL;
  if (!wanted || !gst_caps_can_intersect (offer, wanted))
    offer = gst_caps_merge (offer, list_all_inputs (way, settings, downstream));

  /* Even a wrong size is let through at last, so that it ends in our error,
   * which names both sizes, and not in a bare failure further up. */
  way.memories = ALL_MEMORIES;
  if (!wanted || !gst_caps_can_intersect (offer, wanted))
    offer = gst_caps_merge (offer,
        map_caps (way, downstream, wanted ? ANYTHING : last_resort (way.view)));
  return offer;
}

static GstCaps *
offer_downstream (Way way, GstCaps *upstream)
{
  return gst_caps_merge (gst_caps_merge (map_caps (way, upstream, 0),
                             map_caps (way, upstream, GST_CR_ANY_FORMAT)),
      map_caps (way, upstream, ANYTHING));
}

void
gst_cr_caps_answer_query (GstBaseTransform *element,
    const GstCrCapsRules *rules, CrSettings settings, GstPadDirection direction,
    GstQuery *query)
{
  CrView view = cr_settings_view_for_caps (&settings);
  Way there = { element, rules, &view, direction, ALL_MEMORIES },
      back = { element, rules, &view, opposite (direction), ALL_MEMORIES };
  g_autoptr (GstCaps) template =
      gst_pad_get_pad_template_caps (pad_of (element, direction));
  g_autoptr (GstCaps) wanted = NULL, peer_filter = NULL, peer = NULL,
                      result = NULL;
  GstCaps *filter;

  gst_query_parse_caps (query, &filter);
  if (filter) {
    wanted = gst_cr_caps_without_overlays (
        gst_caps_intersect_full (filter, template, GST_CAPS_INTERSECT_FIRST));
    peer_filter = gst_caps_merge (map_caps (there, wanted, GST_CR_ANY_SIZE),
        map_caps (there, wanted, ANYTHING));
  }
  peer = query_peer (
      element, back.direction, settings.upright_overlays, peer_filter);
  result = allow_overlays_if (settings.upright_overlays,
      direction == GST_PAD_SINK ? offer_upstream (back, settings, peer, wanted)
                                : offer_downstream (back, peer));
  if (filter)
    result = restrict_to (result, filter);
  gst_query_set_caps_result (query, result);
}

/* Of equal losses, the one that downstream lists first. */
static GstStructure *
choose_least_loss (const GstCrCapsSearch *search, GstCaps *allowed,
    GstCrMemory memory, gboolean natural)
{
  GstStructure *best = NULL;
  guint least = G_MAXUINT;

  for (guint i = 0; least > 0 && i < gst_caps_get_size (allowed); i++) {
    guint loss = 0;
    g_autoptr (GstStructure) output =
        gst_cr_caps_memory_at (allowed, i) != memory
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
list_outputs (const GstCrCapsSearch *search, GstCrMemory memories)
{
  g_autoptr (GstCaps) possible =
      map_caps ((Way){ search->element, search->rules, &search->view,
                    GST_PAD_SINK, memories },
          search->input, search->freedom);

  return restrict_to (query_peer (search->element, GST_PAD_SRC,
                          search->takes_overlays, possible),
      possible);
}

/* The input's own comes first. A frame on the device then prefers to stay
 * there. */
static GstCrMemory
rank_memory (GstCrMemory input, gint rank)
{
  static const GstCrMemory ranks[][3] = {
    [GST_CR_MEMORY_SYSTEM] = { GST_CR_MEMORY_SYSTEM, GST_CR_MEMORY_CUDA,
        GST_CR_MEMORY_GL },
    [GST_CR_MEMORY_CUDA] = { GST_CR_MEMORY_CUDA, GST_CR_MEMORY_GL,
        GST_CR_MEMORY_SYSTEM },
    [GST_CR_MEMORY_GL] = { GST_CR_MEMORY_GL, GST_CR_MEMORY_SYSTEM,
        GST_CR_MEMORY_CUDA },
  };

  return ranks[input][rank];
}

static GstCaps *
choose_with (const GstCrCapsSearch *search, gboolean names_gl)
{
  const gboolean converts = !!(search->freedom & GST_CR_ANY_FORMAT);
  g_autoptr (GstCaps) allowed =
      list_outputs (search, ALL_MEMORIES & ~GST_CR_MEMORY_GL);

  /* It is asked for alone, since one of our own would otherwise not offer it.
   */
  if (names_gl)
    allowed = gst_caps_merge (allowed, list_outputs (search, GST_CR_MEMORY_GL));
  GST_DEBUG_OBJECT (search->element,
      "caps: downstream takes, %s, %" GST_PTR_FORMAT,
      converts ? "with a conversion" : "of the first choice of format",
      allowed);

  /* The natural size matters most, then the kind of memory. */
  for (gint rank = 0; rank < 6; rank++) {
    const gboolean natural = rank < 3;
    const GstCrMemory memory =
        rank_memory (gst_cr_caps_memory (search->input), rank % 3);
    GstStructure *output = choose_least_loss (search, allowed, memory, natural);
    GstCaps *chosen;

    if (!output)
      continue;
    chosen = gst_caps_new_empty ();
    gst_caps_append_structure_full (
        chosen, output, gst_cr_memory_new_features (memory));
    GST_DEBUG_OBJECT (search->element,
        "caps: chose %" GST_PTR_FORMAT ": %s, %s, %s", chosen,
        converts ? "the conversion that loses least" : "no needless conversion",
        natural ? "the natural size" : "scaled as downstream demands",
        rank % 3 == 0 ? "the input's kind of memory"
                      : "the best kind of memory that downstream takes it in");
    return chosen;
  }
  return NULL;
}

/* Fields change only where no conversion would do. */
static GstCaps *
choose_for_canvas (GstCrCapsSearch search, gboolean names_gl)
{
  static const GstCrFreedom attempts[] = { 0, GST_CR_ANY_FORMAT,
    GST_CR_ANY_FIELDS, GST_CR_ANY_FIELDS | GST_CR_ANY_FORMAT };
  const gint n_attempts = GST_VIDEO_INFO_IS_INTERLACED (&search.in) ? 4 : 2;
  GstCaps *chosen = NULL;

  for (gint i = 0; !chosen && i < n_attempts; i++) {
    search.freedom = attempts[i];
    chosen = choose_with (&search, names_gl);
  }
  return chosen;
}

/* Takes `chosen`. They get the feature if the input has it or downstream
 * demands it, and downstream takes them so. */
static GstCaps *
settle_overlays (const GstCrCapsSearch *search, GstCaps *chosen)
{
  GstPad *pad = search->element->srcpad;
  g_autoptr (GstCaps) with = gst_cr_caps_with_overlays (gst_caps_ref (chosen));
  g_autoptr (GstCaps) taken_with = gst_pad_peer_query_caps (pad, with),
                      taken_without = gst_pad_peer_query_caps (pad, chosen);

  if (!gst_caps_is_empty (taken_with) &&
      (gst_caps_is_empty (taken_without) ||
          gst_cr_caps_name_feature (search->input, GST_CR_OVERLAY_FEATURE)))
    gst_caps_replace (&chosen, with);
  return chosen;
}

GstCaps *
gst_cr_caps_choose (const GstCrCapsSearch *search, gboolean may_fit)
{
  g_autoptr (GstCaps) downstream =
      gst_pad_peer_query_caps (search->element->srcpad, NULL);
  const gboolean names_gl =
      gst_cr_caps_name_feature (downstream, GST_CR_GL_FEATURE);
  GstCrCapsSearch fitted = *search;
  GstCaps *chosen;

  GST_DEBUG_OBJECT (
      search->element, "caps: the input is %" GST_PTR_FORMAT, search->input);
  chosen = choose_for_canvas (*search, names_gl);
  fitted.view.canvas = CR_CANVAS_FIT;
  if (!chosen && may_fit && search->view.canvas == CR_CANVAS_AUTO)
    chosen = choose_for_canvas (fitted, names_gl);
  return chosen && search->takes_overlays &&
          gst_cr_caps_name_feature (downstream, GST_CR_OVERLAY_FEATURE)
      ? settle_overlays (search, chosen)
      : chosen;
}

gchar *
gst_cr_caps_explain_refusal (const GstCrCapsSearch *search)
{
  GstBaseTransform *element = search->element;
  g_autoptr (GstCaps) taken = gst_cr_caps_keep_usable (
      query_peer (element, GST_PAD_SRC, search->takes_overlays, NULL));
  g_autoptr (GstCaps) all = gst_pad_peer_query_caps (element->srcpad, NULL);
  g_autofree gchar *text = gst_caps_to_string (all), *cause = NULL;
  GstCrCapsSearch last = *search;

  if (last.view.canvas == CR_CANVAS_AUTO)
    last.view.canvas = CR_CANVAS_FIT;
  cause = gst_caps_is_empty (taken)
      ? g_strdup ("Downstream takes no format that this element makes; "
                  "put a converter, such as videoconvert, after it")
      : search->rules->explain_refusal (&last, taken);
  return g_strdup_printf ("%s. In full it takes: %.500s", cause, text);
}
