/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "api/views.h"

bool
cr_views_init (CrViews *views, const CrOptions *options, const CrFrameKind *in,
    CrFailure *failure)
{
  if (!cr_options_check_items (options, in->count, failure))
    return false;
  views->options = options;
  views->in = (CrSize){ in->width, in->height, 1 };
  views->n_varying = 0;
  cr_settings_init (&views->settings, CR_CANVAS_AUTO);
  for (int i = 0; cr_option_name (i); i++) {
    cr_options_apply (options, i, 0, &views->settings);
    if (cr_options_vary (options, i))
      views->varying[views->n_varying++] = i;
  }
  views->count = views->n_varying ? in->count : 1;
  return cr_options_lens (
      options, views->in, &views->settings.view.lens, failure);
}

static void
apply_item (const CrViews *views, int index, CrSettings *settings)
{
  for (int i = 0; i < views->n_varying; i++)
    cr_options_apply (views->options, views->varying[i], index, settings);
}

static bool
find_view (const CrViews *views, int index, CrView *view, CrFailure *failure)
{
  CrSettings settings = views->settings;
  CrReason why;

  apply_item (views, index, &settings);
  *view = cr_settings_view (&settings);
  return cr_view_check (view, views->in, &why) == CR_VIEW_GOOD ||
      cr_refuse (failure, "%s", why.text);
}

/* Items of a batch share the size in which each keeps its canvas's promise. */
bool
cr_views_size (
    const CrViews *views, bool even, CrSize *size, CrFailure *failure)
{
  for (int i = 0; i < views->count; i++) {
    CrView view;
    CrSize own;

    if (!find_view (views, i, &view, failure))
      return false;
    own = cr_view_natural_size (&view, views->in, even);
    if (i == 0)
      *size = own;
    else if (view.canvas == CR_CANVAS_CROP)
      *size = (CrSize){ CR_MIN (size->width, own.width),
        CR_MIN (size->height, own.height), 1 };
    else
      *size = (CrSize){ CR_MAX (size->width, own.width),
        CR_MAX (size->height, own.height), 1 };
  }
  return CR_MAX (size->width, size->height) <= CR_MAX_SIDE ||
      cr_refuse (failure,
          "The canvas would be %dx%d, but each side is limited to %d pixels",
          size->width, size->height, CR_MAX_SIDE);
}

static bool
same_size (CrSize a, CrSize b)
{
  return a.width == b.width && a.height == b.height;
}

static bool
check_fixed_size (const CrViews *views, CrSize out, CrFailure *failure)
{
  CrSize size;

  for (int even = 1; even >= 0; even--) {
    if (!cr_views_size (views, even, &size, failure))
      return false;
    if (same_size (size, out))
      return true;
  }
  return cr_refuse (failure,
      "out: its size is %dx%d, but this canvas gives %dx%d; fit, fill and "
      "stretch take any size",
      out.width, out.height, size.width, size.height);
}

/* Most of a map's cost is its content, which a batch of angles can share. The
 * view is the first item's. Returns false, having done nothing, if it cannot.
 */
static bool
map_shared_content (
    const CrViews *views, const CrView *view, CrSize out, CrMap *maps)
{
  CrSettings settings = { .view = *view };
  CrContent content;

  for (int i = 0; i < views->n_varying; i++) {
    if (!cr_option_only_places (views->varying[i]))
      return false;
  }
  if (cr_view_bends (view))
    return false;
  content = cr_content_new (view, views->in, views->in);
  for (int i = 0; i < views->count; i++) {
    apply_item (views, i, &settings);
    cr_map_fill (&maps[i], &settings.view, &content, views->in, out);
  }
  return true;
}

bool
cr_views_map (const CrViews *views, CrSize out, CrMap *maps, CrFailure *failure)
{
  bool is_fixed = false;

  for (int i = 0; i < views->count; i++) {
    CrReason why;
    CrView view;

    if (!find_view (views, i, &view, failure))
      return false;
    if (!cr_view_check_output (&view, views->in, out, &why))
      return cr_refuse (failure, "%s", why.text);
    is_fixed |= view.canvas != CR_CANVAS_AUTO && !cr_view_scales (&view);
    cr_view_settle_canvas (&view, views->in, out);
    if (i == 0 && map_shared_content (views, &view, out, maps))
      break;
    maps[i] = cr_map_new (&view, views->in, out);
  }
  return !is_fixed || check_fixed_size (views, out, failure);
}
