/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Caps: what each pad can have, which output is best, and why none would do.
 * An element gives rules for one structure at a time. */
#pragma once

#include <gst/base/gstbasetransform.h>

#include "gstcrsettings.h"

/* What may differ from the element's first choice. */
typedef enum
{
  GST_CR_ANY_SIZE = 1, /* with the pixel shape and the interlacing */
  GST_CR_ANY_FORMAT = 2, /* with colorimetry, HDR fields and chroma site */
  GST_CR_ANY_FIELDS = 4, /* the interlacing alone */
} GstCrFreedom;

typedef struct GstCrCapsSearch GstCrCapsSearch;

typedef struct
{
  /* What the other pad could have, given `structure` on the pad of
   * `direction`. Any thread calls this. */
  GstStructure *(*map_structure) (const CrView *view, GstPadDirection direction,
      const GstStructure *structure, GstCrFreedom freedom);

  /* The best fixed output within `allowed`, or NULL. With `natural`, only the
   * natural size will do. `loss` starts at 0, and the least wins. */
  GstStructure *(*choose_output) (const GstCrCapsSearch *search,
      const GstStructure *allowed, gboolean natural, guint *loss);

  /* Why nothing suits downstream, and what to change. `taken` is what it takes
   * of the source pad's template, and is not empty. */
  gchar *(*explain_refusal) (
      const GstCrCapsSearch *search, const GstCaps *taken);
} GstCrCapsRules;

/* One search for the output of one input, on the streaming thread. */
struct GstCrCapsSearch
{
  GstBaseTransform *element;
  const GstCrCapsRules *rules;
  CrView view;
  gboolean takes_overlays;
  GstCrFreedom freedom; /* of the present attempt */
  GstCaps *input;
  GstVideoInfo in;
};

void gst_cr_caps_answer_query (GstBaseTransform *element,
    const GstCrCapsRules *rules, CrSettings settings, GstPadDirection direction,
    GstQuery *query);

gboolean gst_cr_caps_accept (GstBaseTransform *element, CrSettings settings,
    GstPadDirection direction, GstCaps *caps);

/* All that the other pad could have, the first choices first. */
GstCaps *gst_cr_caps_map (GstBaseTransform *element,
    const GstCrCapsRules *rules, CrSettings settings, GstPadDirection direction,
    GstCaps *caps, GstCaps *filter);

/* The best fixed caps that downstream takes, or NULL. Without `may_fit`,
 * canvas=auto is only keep. */
GstCaps *gst_cr_caps_choose (const GstCrCapsSearch *search, gboolean may_fit);

/* For when nothing could be chosen. */
gchar *gst_cr_caps_explain_refusal (const GstCrCapsSearch *search);
