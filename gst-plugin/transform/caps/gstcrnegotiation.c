/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrnegotiation.h"

#include "gstcrdebug.h"
#include "gstcrstereo.h"
#include "gstcrvideo.h"

static gboolean
begin_search (GstCrNegotiation *self, GstCaps *input, GstCrCapsSearch *search)
{
  *search = (GstCrCapsSearch){ .element = self->element,
    .rules = self->rules,
    .view = cr_settings_view_for_caps (self->settings),
    .takes_overlays = self->settings->upright_overlays,
    .input = input };
  return gst_cr_video_info_from_caps (&search->in, input);
}

GstCaps *
gst_cr_negotiation_choose (GstCrNegotiation *self, GstCaps *input)
{
  GstCrCapsSearch search;

  return begin_search (self, input, &search)
      ? gst_cr_caps_choose (&search, TRUE)
      : NULL;
}

static gboolean
downstream_agrees (GstCrNegotiation *self, GstCaps *input, gboolean may_fit)
{
  GstCrCapsSearch search;
  g_autoptr (GstCaps) chosen = begin_search (self, input, &search)
      ? gst_cr_caps_choose (&search, may_fit)
      : NULL;

  return chosen != NULL;
}

void
gst_cr_negotiation_explain_refusal (GstCrNegotiation *self, GstCaps *input)
{
  g_autofree gchar *text = NULL;
  GstCrCapsSearch search;

  if (downstream_agrees (self, input, TRUE) ||
      !begin_search (self, input, &search))
    return;
  text = gst_cr_caps_explain_refusal (&search);
  gst_cr_engine_refuse (self->engine, "%s", text);
}

gboolean
gst_cr_negotiation_anticipate_tag (GstCrNegotiation *self, GstCaps *input)
{
  GstVideoOrientationMethod tagged = self->settings->tagged;

  if (self->settings->direction != GST_VIDEO_ORIENTATION_AUTO ||
      downstream_agrees (self, input, FALSE))
    return FALSE;
  self->settings->tagged = tagged == GST_VIDEO_ORIENTATION_IDENTITY
      ? GST_VIDEO_ORIENTATION_90R
      : GST_VIDEO_ORIENTATION_IDENTITY;
  if (!downstream_agrees (self, input, FALSE)) {
    self->settings->tagged = tagged;
    return FALSE;
  }
  GST_DEBUG_OBJECT (self->element,
      "caps: only the swapped size suits downstream, so a tag is expected");
  return TRUE;
}

gboolean
gst_cr_negotiation_update_basis (GstCrNegotiation *self, const GstVideoInfo *in)
{
  CrView view = cr_settings_view_for_caps (self->settings);
  CrSize size = gst_cr_natural_size (&view, in, FALSE),
         even = gst_cr_natural_size (&view, in, TRUE);
  GstCrCapsBasis before = self->basis;

  self->basis = (GstCrCapsBasis){ size.width, size.height, even.width,
    even.height, view.orientation, cr_view_swaps_axes (&view),
    cr_view_scales (&view), view.canvas == CR_CANVAS_AUTO,
    self->settings->upright_overlays, gst_cr_fields_foresee (in, &view, size) };
  /* Upstream draws overlays itself, unless it finds that we take them. */
  if (before.width > 0 && before.takes_overlays != self->basis.takes_overlays)
    gst_base_transform_reconfigure_sink (self->element);
  return memcmp (&before, &self->basis, sizeof before) != 0;
}

void
gst_cr_negotiation_reconsider (GstCrNegotiation *self)
{
  g_autoptr (GstCaps) input = gst_pad_get_current_caps (self->element->sinkpad),
                      output = gst_pad_get_current_caps (self->element->srcpad);
  g_autoptr (GstCaps) chosen =
      input ? gst_cr_negotiation_choose (self, input) : NULL;

  if (chosen && output && gst_caps_is_equal (chosen, output))
    return;
  GST_DEBUG_OBJECT (self->element, "caps: the new settings need others");
  gst_base_transform_reconfigure_src (self->element);
}

gboolean
gst_cr_negotiation_catch_up (GstCrNegotiation *self)
{
  g_autoptr (GstCaps) input = NULL;

  if (!gst_pad_needs_reconfigure (self->element->srcpad) ||
      gst_base_transform_reconfigure (self->element))
    return TRUE;
  input = gst_pad_get_current_caps (self->element->sinkpad);
  if (input && !GST_PAD_IS_FLUSHING (self->element->srcpad))
    gst_cr_negotiation_explain_refusal (self, input);
  return FALSE;
}
