/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudarotate
 * @title: cudarotate
 *
 * Rotates and flips video, losslessly in the eight orientations or by any
 * angle, on a CUDA GPU or on the CPU with the same bytes.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc ! cudarotate video-direction=90r ! videoconvert !
 * autovideosink
 * ]|
 */
#include "gstcudarotate.h"

#include "gstcrdebug.h"
#include "gstcrformat.h"
#include "gstcudarotatecaps.h"
#include "gstcudarotatemeta.h"

typedef struct
{
  GstCrTransform parent;

  GstVideoInfo out_info;
  gboolean
      identity; /* frames need no work, so upstream deals with downstream */
  gboolean resampled_last_frame;
  gboolean offered_layouts; /* upstream may use strides and crops on our word */
  gboolean downstream_takes_strides, downstream_takes_crops;
} GstCudaRotate;

typedef GstCrTransformClass GstCudaRotateClass;

#define GST_CUDA_ROTATE(object) ((GstCudaRotate *) (object))
#define CAPS GST_CR_VIDEO_CAPS (GST_CR_CUDA_FORMATS, GST_CR_FORMATS)

static GstStaticPadTemplate sink_template = GST_STATIC_PAD_TEMPLATE (
    "sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS (CAPS));
static GstStaticPadTemplate src_template = GST_STATIC_PAD_TEMPLATE (
    "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS (CAPS));

GType gst_cuda_rotate_get_type (void);
#define gst_cuda_rotate_parent_class parent_class
G_DEFINE_TYPE_WITH_CODE (GstCudaRotate, gst_cuda_rotate, GST_TYPE_CR_TRANSFORM,
    G_IMPLEMENT_INTERFACE (GST_TYPE_VIDEO_DIRECTION, NULL))
GST_ELEMENT_REGISTER_DEFINE (
    cudarotate, "cudarotate", GST_RANK_NONE, gst_cuda_rotate_get_type ())

static gboolean
gst_cuda_rotate_set_output (GstCrTransform *base, GstCaps *caps)
{
  GstVideoInfo *info = &GST_CUDA_ROTATE (base)->out_info;

  if (!gst_cr_engine_check_caps_size (&base->engine, "output", caps) ||
      !gst_video_info_from_caps (info, caps))
    return FALSE;
  base->out_size = gst_cr_size_of (info);
  base->out_bytes = info->size;
  base->job.dst = gst_cr_format_image (info);
  return TRUE;
}

static gboolean
gst_cuda_rotate_plan (GstCrTransform *base)
{
  return cr_plan (&base->scene, &base->tables, &base->job);
}

/* An angle that only passes through 0 is not worth two renegotiations. */
static gboolean
is_identity (GstCudaRotate *self)
{
  const GstCrTransform *base = &self->parent;

  return base->job.kind == CR_JOB_TURN && base->job.turn.orientation == 0 &&
      base->cuda_in == base->cuda_out && !self->resampled_last_frame;
}

static gboolean
gst_cuda_rotate_set_caps (GstBaseTransform *trans, GstCaps *in, GstCaps *out)
{
  GstCudaRotate *self = GST_CUDA_ROTATE (trans);

  if (!GST_BASE_TRANSFORM_CLASS (parent_class)->set_caps (trans, in, out))
    return FALSE;
  gst_base_transform_set_passthrough (
      trans, is_identity (self) && !self->offered_layouts);
  return TRUE;
}

/* Until upstream has asked again, frames may still come in a layout that we
 * offered and downstream cannot read. Those are copied. */
static gboolean
downstream_can_read (GstCudaRotate *self, GstBuffer *buffer)
{
  return !self->offered_layouts ||
      ((self->downstream_takes_crops ||
           !gst_buffer_get_video_crop_meta (buffer)) &&
          (self->downstream_takes_strides || self->parent.cuda_out ||
              gst_cr_buffer_has_default_layout (
                  buffer, &self->parent.in_info)));
}

static void
warn_of_tag (GstCrTransform *base)
{
  GstVideoOrientationMethod direction = base->settings.direction;

  if (base->warned_of_tag ||
      base->settings.tagged == GST_VIDEO_ORIENTATION_IDENTITY ||
      direction == GST_VIDEO_ORIENTATION_IDENTITY ||
      direction >= GST_VIDEO_ORIENTATION_AUTO)
    return;
  base->warned_of_tag = TRUE;
  GST_ELEMENT_WARNING (base, STREAM, FORMAT,
      ("This stream has an orientation tag, so players will turn it again; "
       "video-direction=auto turns it once and clears the tag"),
      (NULL));
}

static void
gst_cuda_rotate_prepare_frame (GstCrTransform *base, GstBuffer *input)
{
  GstBaseTransform *trans = GST_BASE_TRANSFORM (base);
  GstCudaRotate *self = GST_CUDA_ROTATE (base);
  gboolean identity = is_identity (self),
           passthrough = identity && downstream_can_read (self, input);

  if (identity != self->identity)
    gst_base_transform_reconfigure_sink (trans);
  /* Renegotiating is what makes or drops the output pool. */
  if (passthrough != gst_base_transform_is_passthrough (trans)) {
    gst_base_transform_set_passthrough (trans, passthrough);
    gst_base_transform_reconfigure_src (trans);
  }
  self->identity = identity;
  self->resampled_last_frame = base->job.kind != CR_JOB_TURN;
  warn_of_tag (base);
}

static gboolean
gst_cuda_rotate_decide_allocation (GstBaseTransform *trans, GstQuery *query)
{
  GstCudaRotate *self = GST_CUDA_ROTATE (trans);

  self->downstream_takes_strides =
      gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  self->downstream_takes_crops = gst_query_find_allocation_meta (
      query, GST_VIDEO_CROP_META_API_TYPE, NULL);
  return GST_BASE_TRANSFORM_CLASS (parent_class)
      ->decide_allocation (trans, query);
}

static gboolean
gst_cuda_rotate_propose_allocation (
    GstBaseTransform *trans, GstQuery *decide_query, GstQuery *query)
{
  GstCudaRotate *self = GST_CUDA_ROTATE (trans);

  self->identity = is_identity (self);
  self->offered_layouts = !self->identity;
  if (self->identity)
    return gst_pad_peer_query (trans->srcpad, query);
  return GST_BASE_TRANSFORM_CLASS (parent_class)
      ->propose_allocation (trans, decide_query, query);
}

static gboolean
gst_cuda_rotate_transform_meta (
    GstBaseTransform *trans, GstBuffer *out, GstMeta *meta, GstBuffer *in)
{
  GstCrTransform *base = GST_CR_TRANSFORM (trans);

  return gst_cuda_rotate_carry_meta (meta, in, &base->in_info, out,
      &GST_CUDA_ROTATE (trans)->out_info, &base->map.affine);
}

static void
update_field_flags (GstCrTransform *base, GstBuffer *out)
{
  GstCrFields fields =
      gst_cr_find_fields (&base->map.affine, &base->in_info, base->scene.out);
  GstVideoFieldOrder order = GST_VIDEO_INFO_FIELD_ORDER (&base->in_info);
  gboolean top_first = order == GST_VIDEO_FIELD_ORDER_UNKNOWN
      ? GST_BUFFER_FLAG_IS_SET (out, GST_VIDEO_BUFFER_FLAG_TFF)
      : order == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;

  if (fields == GST_CR_FIELDS_LOST)
    GST_BUFFER_FLAG_UNSET (out,
        GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF |
            GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD);
  else if (fields == GST_CR_FIELDS_SWAPPED && top_first)
    GST_BUFFER_FLAG_UNSET (out, GST_VIDEO_BUFFER_FLAG_TFF);
  else if (fields == GST_CR_FIELDS_SWAPPED)
    GST_BUFFER_FLAG_SET (out, GST_VIDEO_BUFFER_FLAG_TFF);
}

static GstFlowReturn
gst_cuda_rotate_transform (
    GstBaseTransform *trans, GstBuffer *input, GstBuffer *output)
{
  GstCrTransform *base = GST_CR_TRANSFORM (trans);
  GstCrFrame in, out;

  update_field_flags (base, output);
  gst_cr_frame_init_video (&in, input, &base->in_info);
  gst_cr_frame_init_video (&out, output, &GST_CUDA_ROTATE (trans)->out_info);
  return gst_cr_engine_run (&base->engine, &base->job, &in, &out);
}

static gboolean
gst_cuda_rotate_stop (GstBaseTransform *trans)
{
  GstCudaRotate *self = GST_CUDA_ROTATE (trans);

  self->identity = self->resampled_last_frame = self->offered_layouts = FALSE;
  return GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);
}

static void
gst_cuda_rotate_class_init (GstCudaRotateClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = gst_cr_transform_set_property;
  G_OBJECT_CLASS (klass)->get_property = gst_cr_transform_get_property;
  gst_cr_transform_install_properties (G_OBJECT_CLASS (klass), CR_CANVAS_KEEP);

  gst_element_class_set_static_metadata (element_class, "CUDA video rotator",
      "Filter/Effect/Video/Hardware",
      "Rotates and flips video by any angle, in GPU memory or on the CPU",
      "The cudarotate developers");
  gst_element_class_add_static_pad_template (element_class, &sink_template);
  gst_element_class_add_static_pad_template (element_class, &src_template);

  trans_class->stop = gst_cuda_rotate_stop;
  trans_class->set_caps = gst_cuda_rotate_set_caps;
  trans_class->decide_allocation = gst_cuda_rotate_decide_allocation;
  trans_class->propose_allocation = gst_cuda_rotate_propose_allocation;
  trans_class->transform_meta = gst_cuda_rotate_transform_meta;
  trans_class->transform = gst_cuda_rotate_transform;

  klass->map_structure = gst_cuda_rotate_map_structure;
  klass->choose_output = gst_cuda_rotate_choose_output;
  klass->set_output = gst_cuda_rotate_set_output;
  klass->plan = gst_cuda_rotate_plan;
  klass->prepare_frame = gst_cuda_rotate_prepare_frame;
}

static void
gst_cuda_rotate_init (GstCudaRotate *self)
{
  gst_cr_settings_init (&self->parent.pending, CR_CANVAS_KEEP);
}
