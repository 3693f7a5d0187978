/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrplanner.h"

#include "gstcrdebug.h"
#include "gstcrformat.h"
#include "gstcrvideo.h"

void
gst_cr_planner_reset (GstCrPlanner *planner, GstCrEngine *engine)
{
  cr_tables_free (&planner->tables);
  *planner = (GstCrPlanner){
    .engine = engine, .stale = TRUE, .tables.serial = planner->tables.serial
  };
}

static gchar *
describe_fault (GstCrPlanner *planner, CrViewFault fault, const CrReason *why)
{
  g_autofree gchar *path = NULL;

  if (fault == CR_VIEW_BAD_LENS)
    g_object_get (planner->engine->element, "lens-file", &path, NULL);
  return path ? g_strdup_printf ("%s: %s", path, why->text)
              : g_strdup (why->text);
}

static gboolean
is_of_optics (CrViewFault fault)
{
  return fault == CR_VIEW_BAD_LENS || fault == CR_VIEW_BAD_PROJECTION;
}

/* Puts the last good lens and projections back. They only make sense together.
 */
static gboolean
restore_optics (
    GstCrPlanner *planner, CrSettings *settings, CrViewFault fault, CrSize in)
{
  const CrView *good = &planner->good_view;
  CrView view;

  if (!planner->has_good_view || !is_of_optics (fault))
    return FALSE;
  settings->view.lens = good->lens;
  settings->view.input_projection = good->input_projection;
  settings->view.input_fov = good->input_fov;
  if (fault == CR_VIEW_BAD_PROJECTION) {
    settings->view.output_projection = good->output_projection;
    settings->view.output_fov = good->output_fov;
  }
  view = cr_settings_view (settings);
  return !is_of_optics (cr_view_check (&view, in, NULL));
}

gboolean
gst_cr_planner_check (GstCrPlanner *planner, CrSettings *settings, CrSize in)
{
  CrView view = cr_settings_view (settings);
  g_autofree gchar *text = NULL;
  CrReason why;
  CrViewFault fault = cr_view_check (&view, in, &why);

  if (fault == CR_VIEW_GOOD)
    return TRUE;
  text = describe_fault (planner, fault, &why);
  if (!restore_optics (planner, settings, fault, in))
    return gst_cr_engine_refuse (planner->engine, "%s", text);

  /* Warn once: each change of another setting latches the bad one again. */
  if (!g_str_equal (planner->warned_of.text, why.text))
    GST_ELEMENT_WARNING (planner->engine->element, STREAM, FORMAT,
        ("The last good map stays: %s", text), (NULL));
  planner->warned_of = why;
  return gst_cr_planner_check (planner, settings, in);
}

void
gst_cr_planner_set_picture (GstCrPlanner *planner, CrRect picture)
{
  planner->stale |= memcmp (&planner->picture, &picture, sizeof picture) != 0;
  planner->picture = picture;
}

void
gst_cr_planner_describe_input (
    GstCrPlanner *planner, const CrSettings *settings, const GstVideoInfo *in)
{
  const CrRect *picture = &planner->picture;
  CrEncoding from = gst_cr_format_encoding (in);

  from.peak = planner->stated_peak;
  planner->scene = cr_settings_scene (settings, &from,
      (CrSize){ picture->width, picture->height, gst_cr_size_of (in).aspect });
  planner->scene.premultiplied =
      GST_VIDEO_INFO_FLAG_IS_SET (in, GST_VIDEO_FLAG_PREMULTIPLIED_ALPHA);
  planner->scene.phase_x = picture->x & 1;
  planner->scene.phase_y = picture->y & 1;
  planner->job.src = cr_format_image (
      planner->scene.from.format, picture->width, picture->height);
}

gboolean
gst_cr_planner_plan_maps (
    GstCrPlanner *planner, const CrMap *maps, guint n_maps)
{
  planner->scene.maps = maps;
  planner->scene.n_maps = (gint) n_maps;
  if (!cr_plan (&planner->scene, &planner->tables, &planner->job))
    return gst_cr_engine_post_error (planner->engine,
        g_error_new (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
            "Could not allocate the tables of a filter or a map"));
  GST_LOG_OBJECT (planner->engine->element, "planned %s for %u item(s)",
      cr_job_describe (&planner->job), n_maps);
  return TRUE;
}

gboolean
gst_cr_planner_plan (
    GstCrPlanner *planner, const CrView *view, const GstVideoInfo *in)
{
  const CrScene *scene = &planner->scene;
  CrReason why;

  if (!cr_view_check_output (view, scene->in, scene->out, &why))
    return gst_cr_engine_refuse (planner->engine, "%s", why.text);
  planner->mapping = (GstCrMapping){ cr_map_new (view, scene->in, scene->out),
    { planner->picture.x, planner->picture.y }, scene->out };
  planner->fields = gst_cr_fields_find (in, &planner->mapping.map, scene->out);
  planner->good_view = *view;
  planner->has_good_view = TRUE;
  planner->stale =
      !gst_cr_planner_plan_maps (planner, &planner->mapping.map, 1);
  return !planner->stale;
}
