/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudarotate
 * @title: cudarotate
 *
 * Turns, straightens, crops, scales and converts video in one pass, on a CUDA
 * GPU or on the CPU with the same bytes.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc ! cudarotate video-direction=90r ! autovideosink
 * ]|
 */
#include "gstcudarotate.h"

#include "gstcrformat.h"
#include "gstcrtransformmeta.h"
#include "gstcrvideo.h"
#include "gstcudarotatecaps.h"
#include "gstcudarotatecolor.h"
#include "gstcudarotatemeta.h"

#define GST_CUDA_ROTATE(object) ((GstCudaRotate *) (object))

#define gst_cuda_rotate_parent_class parent_class
G_DEFINE_TYPE_WITH_CODE (GstCudaRotate, gst_cuda_rotate, GST_TYPE_CR_TRANSFORM,
    G_IMPLEMENT_INTERFACE (GST_TYPE_VIDEO_DIRECTION, NULL))
GST_ELEMENT_REGISTER_DEFINE (
    cudarotate, "cudarotate", GST_RANK_NONE, gst_cuda_rotate_get_type ())

static gboolean
gst_cuda_rotate_set_output (GstCrTransform *base, GstCaps *in, GstCaps *out)
{
  GstCudaRotate *self = GST_CUDA_ROTATE (base);
  GstVideoInfo *info = &self->out_info;
  const gchar *colorimetry =
      gst_structure_get_string (gst_caps_get_structure (in, 0), "colorimetry");

  if (!gst_cr_engine_check_caps_size (&base->engine, "output", out) ||
      !gst_cr_video_info_from_caps (info, out))
    return FALSE;
  /* Equal colorimetry strings mean the same on both pads, though GStreamer
   * fills in their unknown parts by each pad's height. */
  if (colorimetry &&
      gst_cuda_rotate_same_color_model (base->in_info.finfo, info->finfo) &&
      g_strcmp0 (colorimetry,
          gst_structure_get_string (
              gst_caps_get_structure (out, 0), "colorimetry")) == 0)
    info->colorimetry = base->in_info.colorimetry;
  self->recolored = info->finfo != base->in_info.finfo ||
      !gst_video_colorimetry_is_equal (
          &info->colorimetry, &base->in_info.colorimetry);
  base->out_bytes = info->size;
  gst_cr_overlays_clear (&self->overlays);
  return TRUE;
}

/* Whether the output's caps name the site to which a permutation takes chroma.
 */
static gboolean
names_turned_site (
    GstCudaRotate *self, const CrView *view, const CrScene *scene)
{
  const GstVideoInfo *in = &self->parent.in_info, *out = &self->out_info;
  GstVideoChromaSite turned;

  if (gst_cuda_rotate_same_site (in->chroma_site, out->chroma_site) ||
      scene->from.kr != scene->to.kr || scene->from.kb != scene->to.kb)
    return FALSE;
  turned = gst_cuda_rotate_turned_site (in, out, view, scene->in,
      gst_cr_stereo_eye_size (self->parent.planner.stereo, scene->out));
  return turned && gst_cuda_rotate_same_site (turned, out->chroma_site);
}

static gboolean
gst_cuda_rotate_describe_output (
    GstCrTransform *base, const CrView *view, CrScene *scene, CrImage *image)
{
  GstCudaRotate *self = GST_CUDA_ROTATE (base);

  scene->to = gst_cr_format_encoding (&self->out_info);
  scene->out = gst_cr_size_of (&self->out_info);
  /* Unless the picture is scaled to another size, pixels keep their shape. */
  if (!cr_view_scales (view))
    scene->out.aspect =
        gst_cr_natural_size (view, &base->in_info, FALSE).aspect;
  /* Given the same chroma site on both pads, the planner permutes chroma and
   * does not resample it. */
  if (names_turned_site (self, view, scene)) {
    scene->to.cosited_x = scene->from.cosited_x;
    scene->to.cosited_y = scene->from.cosited_y;
  }
  *image = gst_cr_format_image (&self->out_info);
  return TRUE;
}

static gboolean
gst_cuda_rotate_set_caps (GstBaseTransform *trans, GstCaps *in, GstCaps *out)
{
  if (!GST_BASE_TRANSFORM_CLASS (parent_class)->set_caps (trans, in, out))
    return FALSE;
  gst_cr_passthrough_begin (
      &GST_CUDA_ROTATE (trans)->passthrough, GST_CR_TRANSFORM (trans));
  return TRUE;
}

/* Warns of what a viewer would see wrongly, though the element does as it is
 * told. */
static void
warn (GstCrTransform *base)
{
  GstVideoOrientationMethod direction = base->settings.direction;

  if (base->settings.tagged != GST_VIDEO_ORIENTATION_IDENTITY &&
      direction != GST_VIDEO_ORIENTATION_IDENTITY &&
      direction < GST_VIDEO_ORIENTATION_AUTO)
    gst_cr_warnings_post (&base->warnings,
        "This stream has an orientation tag, so players will turn it again; "
        "video-direction=auto turns it once and clears the tag");
}

static void
gst_cuda_rotate_prepare_frame (GstCrTransform *base, GstBuffer *input)
{
  GstCudaRotate *self = GST_CUDA_ROTATE (base);

  gst_cr_passthrough_update (&self->passthrough, base, input);
  warn (base);
}

static gboolean
gst_cuda_rotate_decide_allocation (GstBaseTransform *trans, GstQuery *query)
{
  gst_cr_passthrough_hear_downstream (
      &GST_CUDA_ROTATE (trans)->passthrough, query);
  return GST_BASE_TRANSFORM_CLASS (parent_class)
      ->decide_allocation (trans, query);
}

static gboolean
gst_cuda_rotate_propose_allocation (
    GstBaseTransform *trans, GstQuery *decide_query, GstQuery *query)
{
  const GType overlays = GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE;
  GstCrTransform *base = GST_CR_TRANSFORM (trans);
  gboolean answered = gst_cr_passthrough_propose_allocation (
      &GST_CUDA_ROTATE (trans)->passthrough, base, query);

  if (!base->settings.upright_overlays || !base->negotiated ||
      gst_query_find_allocation_meta (query, overlays, NULL))
    return answered;
  gst_cr_overlays_propose (
      query, &base->in_info, &GST_CUDA_ROTATE (trans)->out_info);
  return TRUE;
}

static gboolean
gst_cuda_rotate_transform_meta (
    GstBaseTransform *trans, GstBuffer *out, GstMeta *meta, GstBuffer *in)
{
  GstCrTransform *base = GST_CR_TRANSFORM (trans);
  GstCudaRotate *self = GST_CUDA_ROTATE (trans);
  GstCrMetaMove move = { in, out, &base->in_info, &self->out_info,
    &base->planner.mapping, self->recolored };

  if (!base->settings.upright_overlays ||
      meta->info->api != GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE)
    return gst_cuda_rotate_carry_meta (&move, meta);
  gst_cr_overlays_place (&self->overlays,
      ((GstVideoOverlayCompositionMeta *) meta)->overlay, &base->in_info,
      &self->out_info, out);
  return FALSE;
}

/* Overlays are blended here, as passthrough skips `transform`. */
static GstFlowReturn
gst_cuda_rotate_generate_output (GstBaseTransform *trans, GstBuffer **output)
{
  GstCrTransform *base = GST_CR_TRANSFORM (trans);
  GstCudaRotate *self = GST_CUDA_ROTATE (trans);
  GstFlowReturn flow =
      GST_BASE_TRANSFORM_CLASS (parent_class)->generate_output (trans, output);
  GError *error = NULL;

  if (flow != GST_FLOW_OK || !*output || !base->settings.upright_overlays ||
      self->passthrough.downstream_draws_overlays ||
      !gst_buffer_get_video_overlay_composition_meta (*output))
    return flow;
  *output = gst_buffer_make_writable (*output);
  if (gst_cr_overlays_blend (*output, &self->out_info, &error))
    return GST_FLOW_OK;
  gst_clear_buffer (output);
  gst_cr_engine_post_error (&base->engine, error);
  return GST_FLOW_ERROR;
}

static GstFlowReturn
gst_cuda_rotate_transform (
    GstBaseTransform *trans, GstBuffer *input, GstBuffer *output)
{
  GstCrTransform *base = GST_CR_TRANSFORM (trans);
  GstCrPlanner *planner = &base->planner;
  GstCrFrame out;

  if (!gst_cr_mapping_is_affine (&planner->mapping) ||
      gst_cr_mapping_is_identity (&planner->mapping))
    gst_cr_transform_meta_remove (output);
  else
    gst_cr_transform_meta_set (output, &planner->mapping);
  gst_cr_fields_update_flags (planner->rows, &base->in_info, output);
  gst_cr_frame_init_video (&out, output, &GST_CUDA_ROTATE (trans)->out_info);
  return gst_cr_transform_run (base, input, &out);
}

static gboolean
gst_cuda_rotate_stop (GstBaseTransform *trans)
{
  GST_CUDA_ROTATE (trans)->passthrough = (GstCrPassthrough){ 0 };
  gst_cr_overlays_clear (&GST_CUDA_ROTATE (trans)->overlays);
  return GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);
}

static void
gst_cuda_rotate_class_init (GstCudaRotateClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  g_autoptr (GstCaps) caps = gst_cr_caps_allow_overlays (
      gst_cr_gl_extend_template (gst_caps_from_string (
          GST_CR_VIDEO_CAPS (GST_CR_CUDA_FORMATS, GST_CR_FORMATS))));
  CrSettings defaults;

  G_OBJECT_CLASS (klass)->set_property = gst_cr_transform_set_property;
  G_OBJECT_CLASS (klass)->get_property = gst_cr_transform_get_property;
  cr_settings_init (&defaults, CR_CANVAS_AUTO);
  gst_cr_transform_install_properties (G_OBJECT_CLASS (klass), &defaults);
  gst_cr_controls_install_overlays (G_OBJECT_CLASS (klass));

  gst_element_class_set_static_metadata (element_class, "CUDA video rotator",
      "Filter/Effect/Video/Hardware",
      "Turns, straightens, crops, scales and converts video in one pass",
      "The cudarotate developers");
  gst_element_class_add_pad_template (element_class,
      gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template (element_class,
      gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));

  trans_class->stop = gst_cuda_rotate_stop;
  trans_class->set_caps = gst_cuda_rotate_set_caps;
  trans_class->decide_allocation = gst_cuda_rotate_decide_allocation;
  trans_class->propose_allocation = gst_cuda_rotate_propose_allocation;
  trans_class->transform_meta = gst_cuda_rotate_transform_meta;
  trans_class->generate_output = gst_cuda_rotate_generate_output;
  trans_class->transform = gst_cuda_rotate_transform;

  klass->set_output = gst_cuda_rotate_set_output;
  klass->describe_output = gst_cuda_rotate_describe_output;
  klass->prepare_frame = gst_cuda_rotate_prepare_frame;
}

static void
gst_cuda_rotate_init (GstCudaRotate *self)
{
  gst_cr_transform_set_up (&self->parent, &gst_cuda_rotate_caps_rules);
}
