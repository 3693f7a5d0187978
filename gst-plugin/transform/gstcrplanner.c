/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrplanner.h"

#include "gstcrdebug.h"
#include "gstcrformat.h"
#include "gstcrvideo.h"

void
gst_cr_planner_reset (GstCrPlanner *planner, GstCrEngine *engine)
{
  cr_tables_free (&planner->tables);
  for (gint i = 0; i < CR_MAX_FIELD_JOBS; i++)
    cr_tables_free (&planner->field_jobs[i].tables);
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
  GstVideoInfo cropped = *in;

  cropped.width = picture->width;
  cropped.height = picture->height;
  from.peak = planner->stated_peak;
  planner->stereo = gst_cr_stereo_of (&cropped);
  planner->scene =
      cr_settings_scene (settings, &from, gst_cr_picture_size (&cropped));
  planner->scene.premultiplied =
      GST_VIDEO_INFO_FLAG_IS_SET (in, GST_VIDEO_FLAG_PREMULTIPLIED_ALPHA);
  planner->scene.phase_x = picture->x & 1;
  planner->scene.phase_y = picture->y & 1;
  planner->job.src = cr_format_image (
      from.format, planner->scene.in.width, planner->scene.in.height);
}

static gboolean
lack_memory (GstCrPlanner *planner)
{
  return gst_cr_engine_post_error (planner->engine,
      g_error_new (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
          "Could not allocate the tables of a filter or a map"));
}

/* The curves would bend alpha's share of each value too. Without alpha, the
 * output is simply the picture over black. */
static gboolean
converts_premultiplied_color (const GstCrPlanner *planner)
{
  const CrScene *scene = &planner->scene;

  return scene->premultiplied && !scene->tensor &&
      scene->to.format->alpha_depth &&
      cr_color_differs (&scene->to, &scene->from);
}

gboolean
gst_cr_planner_plan_maps (
    GstCrPlanner *planner, const CrMap *maps, guint n_maps)
{
  planner->scene.maps = maps;
  planner->scene.n_maps = (gint) n_maps;
  if (!cr_plan (&planner->scene, &planner->tables, &planner->job))
    return lack_memory (planner);
  if (converts_premultiplied_color (planner))
    return gst_cr_engine_refuse (planner->engine,
        "Premultiplied colour cannot change its primaries or transfer. Keep "
        "the input's colorimetry, or ask for a format without alpha");
  GST_LOG_OBJECT (planner->engine->element, "planned %s for %u item(s)",
      cr_job_describe (&planner->job), n_maps);
  return TRUE;
}

/* Whether two eyes come to no harm as one picture. */
static gboolean
leaves_eyes_alone (const GstCrPlanner *planner, const GstVideoInfo *in)
{
  const CrScene *scene = &planner->scene;
  const CrFormat *from = scene->from.format,
                 *to = scene->tensor ? from : scene->to.format;

  if (planner->rows == CR_ROWS_MIXED || to->sub_x > from->sub_x ||
      to->sub_y > from->sub_y)
    return FALSE;
  return !gst_cr_mapping_moves (&planner->mapping, in) ||
      (GST_VIDEO_INFO_MULTIVIEW_MODE (in) ==
              GST_VIDEO_MULTIVIEW_MODE_ROW_INTERLEAVED &&
          cr_map_rows (&planner->mapping.map, scene->out) == CR_ROWS_KEPT);
}

static gboolean
refuse_packing (
    GstCrPlanner *planner, const GstVideoInfo *in, const gchar *obstacle)
{
  return gst_cr_engine_refuse (planner->engine,
      "The two views of multiview-mode=%s cannot be corrected apart, as %s. To "
      "treat them as one picture, put capssetter "
      "caps=video/x-raw,multiview-mode=mono before this element",
      gst_video_multiview_mode_to_caps_string (
          GST_VIDEO_INFO_MULTIVIEW_MODE (in)),
      obstacle);
}

/* Why a stereo frame must be one picture, or NULL. */
static const gchar *
find_stereo_obstacle (const GstCrPlanner *planner, const GstVideoInfo *in)
{
  const CrScene *scene = &planner->scene;

  if (planner->stereo.across == planner->stereo.down)
    return gst_cr_stereo_find_obstacle (in)
        ? gst_cr_stereo_find_obstacle (in)
        : "the crop meta does not divide into two halves of whole samples";
  if (scene->tensor)
    return "a tensor has no packing";
  if (!gst_cr_stereo_divides (planner->stereo, scene->out,
          scene->to.format->sub_x, scene->to.format->sub_y,
          planner->keeps_fields))
    return "the output does not divide into two halves of whole samples";
  return NULL;
}

/* Narrows the scene's output to one eye, or else widens its input to both. */
static const gchar *
settle_stereo (GstCrPlanner *planner, const GstVideoInfo *in)
{
  const gchar *obstacle = find_stereo_obstacle (planner, in);
  CrScene *scene = &planner->scene;

  if (obstacle) {
    planner->stereo = GST_CR_ONE_PICTURE;
    scene->in = (CrSize){ planner->picture.width, planner->picture.height,
      gst_cr_size_of (in).aspect };
    planner->job.src =
        cr_format_image (scene->from.format, scene->in.width, scene->in.height);
  } else {
    scene->out = gst_cr_stereo_eye_size (planner->stereo, scene->out);
    planner->job.dst =
        cr_format_image (scene->to.format, scene->out.width, scene->out.height);
  }
  return obstacle;
}

static CrPoint
step_to_second_eye (GstCrStereo stereo, CrSize eye)
{
  return (CrPoint){ (stereo.across - 1) * eye.width,
    (stereo.down - 1) * eye.height };
}

static gboolean
plan_fields (GstCrPlanner *planner)
{
  const CrScene *scene = &planner->scene;
  const gboolean swaps = planner->rows == CR_ROWS_SWAPPED;

  planner->n_field_jobs = 0;
  if (!planner->keeps_fields || scene->maps->bent ||
      cr_job_keeps_fields (scene, &planner->job, planner->picture.y % 4, swaps))
    return TRUE;
  planner->n_field_jobs = cr_plan_fields (
      scene, planner->picture.y % 4, swaps, planner->field_jobs);
  return planner->n_field_jobs > 0 || lack_memory (planner);
}

/* What the caps say of the fields, which zoom and pan never change. */
static CrRows
find_rows (const GstCrPlanner *planner, CrView view, const GstVideoInfo *in)
{
  if (!planner->keeps_fields)
    return GST_VIDEO_INFO_IS_INTERLACED (in) ? CR_ROWS_MIXED : CR_ROWS_KEPT;
  view.zoom = 1;
  view.pan_x = view.pan_y = 0;
  return gst_cr_fields_foresee (in, &view, planner->scene.out) ==
          CR_ROWS_SWAPPED
      ? CR_ROWS_SWAPPED
      : CR_ROWS_KEPT;
}

gboolean
gst_cr_planner_plan (
    GstCrPlanner *planner, const CrView *view, const GstVideoInfo *in)
{
  const CrScene *scene = &planner->scene;
  CrReason why;
  const gchar *obstacle = NULL;

  planner->rows = find_rows (planner, *view, in);
  if (gst_cr_stereo_is_packed (GST_VIDEO_INFO_MULTIVIEW_MODE (in)))
    obstacle = settle_stereo (planner, in);
  if (!cr_view_check_output (view, scene->in, scene->out, &why))
    return gst_cr_engine_refuse (planner->engine, "%s", why.text);
  planner->mapping = (GstCrMapping){ cr_map_new (view, scene->in, scene->out),
    { planner->picture.x, planner->picture.y }, scene->out,
    step_to_second_eye (planner->stereo, scene->in),
    step_to_second_eye (planner->stereo, scene->out) };
  if (obstacle && !leaves_eyes_alone (planner, in))
    return refuse_packing (planner, in, obstacle);

  planner->good_view = *view;
  planner->has_good_view = TRUE;
  planner->stale =
      !gst_cr_planner_plan_maps (planner, &planner->mapping.map, 1) ||
      !plan_fields (planner);
  return !planner->stale;
}
