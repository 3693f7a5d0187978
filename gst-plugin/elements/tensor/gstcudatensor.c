/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudatensor
 * @title: cudatensor
 *
 * Turns, scales and normalises a frame, or each of its regions, into a
 * network's input, in one pass.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc ! cudatensor video-direction=90r width=640
 * height=640 ! fakesink
 * ]|
 */
#include "gstcudatensor.h"

#include "gstcrtransform.h"
#include "gstcrtransformmeta.h"
#include "gstcudatensorbatch.h"
#include "gstcudatensorcaps.h"

typedef struct
{
  GstCrTransform parent;

  /* Under the object lock. */
  GstCudaTensorSettings pending;

  /* The streaming thread's. */
  GstCudaTensorSettings settings;
  CrTensorFormat format;
  CrSize size;
  gboolean size_is_demanded;
  CrImage image;
  GstCudaTensorBatch batch;
} GstCudaTensor;

typedef GstCrTransformClass GstCudaTensorClass;

#define GST_CUDA_TENSOR(object) ((GstCudaTensor *) (object))

GType gst_cuda_tensor_get_type (void);
#define gst_cuda_tensor_parent_class parent_class
G_DEFINE_TYPE_WITH_CODE (GstCudaTensor, gst_cuda_tensor, GST_TYPE_CR_TRANSFORM,
    G_IMPLEMENT_INTERFACE (GST_TYPE_VIDEO_DIRECTION, NULL))
GST_ELEMENT_REGISTER_DEFINE (
    cudatensor, "cudatensor", GST_RANK_NONE, gst_cuda_tensor_get_type ())

static void
gst_cuda_tensor_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstCudaTensor *self = GST_CUDA_TENSOR (object);

  if (id < GST_CR_CONTROLS_N_PROPERTIES) {
    gst_cr_transform_set_property (object, id, value, pspec);
    return;
  }
  GST_OBJECT_LOCK (self);
  gst_cuda_tensor_settings_set_property (&self->pending, id, value);
  GST_OBJECT_UNLOCK (self);
  gst_cr_controls_touch (&self->parent.controls);
}

static void
gst_cuda_tensor_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id < GST_CR_CONTROLS_N_PROPERTIES) {
    gst_cr_transform_get_property (object, id, value, pspec);
    return;
  }
  GST_OBJECT_LOCK (object);
  gst_cuda_tensor_settings_get_property (
      &GST_CUDA_TENSOR (object)->pending, id, value);
  GST_OBJECT_UNLOCK (object);
}

static gboolean
gst_cuda_tensor_start (GstBaseTransform *trans)
{
  GstCudaTensor *self = GST_CUDA_TENSOR (trans);

  GST_OBJECT_LOCK (self);
  self->settings = self->pending;
  GST_OBJECT_UNLOCK (self);
  return GST_BASE_TRANSFORM_CLASS (parent_class)->start (trans);
}

static gboolean
gst_cuda_tensor_latch (GstCrTransform *base)
{
  GstCudaTensor *self = GST_CUDA_TENSOR (base);
  GstCudaTensorSettings before = self->settings;

  GST_OBJECT_LOCK (self);
  self->settings = self->pending;
  GST_OBJECT_UNLOCK (self);
  self->settings.type = before.type;
  self->settings.layout = before.layout;
  self->settings.max_regions = before.max_regions;
  return self->settings.width != before.width ||
      self->settings.height != before.height;
}

static GstStructure *
choose_output (const GstCrCapsSearch *search, const GstStructure *allowed,
    gboolean natural, guint *loss)
{
  GstCudaTensor *self = GST_CUDA_TENSOR (search->element);
  GstStructure *output =
      gst_cuda_tensor_choose_output (&self->settings, search, allowed, natural);
  gboolean demanded = gst_structure_has_field (allowed, "dimensions");

  /* Fixed caps do not show whether downstream demanded their size, and may stay
   * the same when that changes. */
  if (output && demanded != self->size_is_demanded) {
    self->size_is_demanded = demanded;
    self->parent.planner.stale = TRUE;
  }
  return output;
}

static gchar *
explain_refusal (const GstCrCapsSearch *search, const GstCaps *taken)
{
  return gst_cuda_tensor_explain_refusal (
      &GST_CUDA_TENSOR (search->element)->settings, search, taken);
}

static gboolean
gst_cuda_tensor_set_output (GstCrTransform *base, GstCaps *in, GstCaps *out)
{
  GstCudaTensor *self = GST_CUDA_TENSOR (base);
  CrTensorFormat format = gst_cuda_tensor_settings_format (&self->settings);
  CrSize size = gst_cuda_tensor_size_from_caps (&self->settings, out);
  CrImage pixel = cr_tensor_image (&format, 1, 1);
  guint64 bytes;

  if (!gst_cr_engine_check_size (
          &base->engine, "output", size.width, size.height))
    return FALSE;
  /* A buffer pool counts bytes in 32 bits. */
  bytes = cr_image_bytes (&pixel) * size.width * size.height;
  if (bytes > G_MAXUINT32)
    return gst_cr_engine_refuse (&base->engine,
        "A batch of %d items of %dx%d is over the limit of 4 GiB; lower "
        "max-regions, width or height",
        format.batch, size.width, size.height);
  self->size = size;
  self->image = cr_tensor_image (&format, size.width, size.height);
  base->out_bytes = bytes;
  return TRUE;
}

static gboolean
gst_cuda_tensor_describe_output (
    GstCrTransform *base, const CrView *view, CrScene *scene, CrImage *image)
{
  GstCudaTensor *self = GST_CUDA_TENSOR (base);

  if (!gst_cuda_tensor_settings_check (&self->settings, &base->engine))
    return FALSE;
  self->format = gst_cuda_tensor_settings_format (&self->settings);
  scene->tensor = &self->format;
  scene->out = self->size;
  scene->once = self->settings.max_regions > 0;
  /* A model that has a size expects square pixels. */
  if (!self->settings.width && !self->settings.height &&
      !self->size_is_demanded)
    scene->out.aspect =
        gst_cr_natural_size (view, &base->in_info, FALSE).aspect;
  *image = self->image;
  return TRUE;
}

static void
gst_cuda_tensor_prepare_frame (GstCrTransform *base, GstBuffer *input)
{
  GstCudaTensor *self = GST_CUDA_TENSOR (base);

  if (self->settings.max_regions > 0)
    gst_cuda_tensor_batch_collect (&self->batch, input);
}

/* The base class calls this until it makes no buffer. The input stays queued
 * while it has regions left. */
static GstFlowReturn
gst_cuda_tensor_generate_output (GstBaseTransform *trans, GstBuffer **output)
{
  GstBaseTransformClass *parent = GST_BASE_TRANSFORM_CLASS (parent_class);
  GstCudaTensor *self = GST_CUDA_TENSOR (trans);
  const GstCudaTensorBatch *batch = &self->batch;
  g_autoptr (GstBuffer) input = NULL;
  gboolean is_first = batch->n_dealt == 0;
  GstFlowReturn flow;

  if (self->settings.max_regions == 0 || !trans->queued_buf)
    return parent->generate_output (trans, output);
  if (batch->regions->len == 0)
    return gst_cr_transform_skip (
        &self->parent, g_steal_pointer (&trans->queued_buf));

  input = gst_buffer_ref (trans->queued_buf);
  flow = parent->generate_output (trans, output);
  if (flow != GST_FLOW_OK)
    return flow;
  if (!is_first)
    GST_BUFFER_FLAG_UNSET (*output, GST_BUFFER_FLAG_DISCONT);
  if (batch->n_dealt < batch->regions->len)
    trans->queued_buf = g_steal_pointer (&input);
  return GST_FLOW_OK;
}

static gboolean
gst_cuda_tensor_transform_meta (
    GstBaseTransform *trans, GstBuffer *out, GstMeta *meta, GstBuffer *in)
{
  /* The parent drops regions too, but takes a lock for each. */
  return meta->info->api != GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE &&
      meta->info->api != gst_cr_transform_meta_api_get_type () &&
      GST_BASE_TRANSFORM_CLASS (parent_class)
          ->transform_meta (trans, out, meta, in);
}

static gboolean
plan_batch (GstCudaTensor *self, GstBuffer *output)
{
  GstCrPlanner *planner = &self->parent.planner;
  GstCudaTensorBatch *batch = &self->batch;
  const CrMap *maps;

  gst_cuda_tensor_batch_deal (
      batch, self->settings.max_regions, &planner->good_view, planner);
  maps = &g_array_index (batch->maps, CrMap, 0);
  gst_cr_transform_meta_set_batch (output, planner->mapping.origin, maps,
      &g_array_index (batch->ids, gint, 0), batch->maps->len);
  return gst_cr_planner_plan_maps (planner, maps, batch->maps->len);
}

static GstFlowReturn
gst_cuda_tensor_transform (
    GstBaseTransform *trans, GstBuffer *input, GstBuffer *output)
{
  GstCrTransform *base = GST_CR_TRANSFORM (trans);
  GstCudaTensor *self = GST_CUDA_TENSOR (trans);
  const gboolean again =
      self->settings.max_regions > 0 && self->batch.n_dealt > 0;
  GstCrFrame out;

  if (self->settings.max_regions == 0)
    gst_cr_transform_meta_set (output, &base->planner.mapping);
  else if (!plan_batch (self, output))
    return GST_FLOW_ERROR;

  gst_cr_frame_init_tensor (&out, output, self->image);
  return again ? gst_cr_transform_run_again (base, input, &out)
               : gst_cr_transform_run (base, input, &out);
}

static void
gst_cuda_tensor_finalize (GObject *object)
{
  gst_cuda_tensor_batch_clear (&GST_CUDA_TENSOR (object)->batch);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
add_template (
    GstElementClass *klass, const gchar *name, GstPadDirection direction)
{
  g_autoptr (GstCaps) caps = gst_cuda_tensor_new_template_caps (direction);

  gst_element_class_add_pad_template (
      klass, gst_pad_template_new (name, direction, GST_PAD_ALWAYS, caps));
}

static void
gst_cuda_tensor_class_init (GstCudaTensorClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  CrSettings defaults;

  object_class->set_property = gst_cuda_tensor_set_property;
  object_class->get_property = gst_cuda_tensor_get_property;
  object_class->finalize = gst_cuda_tensor_finalize;
  cr_settings_init (&defaults, CR_CANVAS_FIT);
  /* A tensor carries no tag that could turn it later. */
  defaults.direction = CR_DIRECTION_AUTO;
  gst_cr_transform_install_properties (object_class, &defaults);
  gst_cuda_tensor_settings_install_properties (object_class);

  gst_element_class_set_static_metadata (element_class, "CUDA tensor maker",
      "Filter/Converter/Video/Hardware",
      "Turns, scales and normalises video, or its regions, into tensors",
      "The cudarotate developers");
  add_template (element_class, "sink", GST_PAD_SINK);
  add_template (element_class, "src", GST_PAD_SRC);

  trans_class->start = gst_cuda_tensor_start;
  trans_class->generate_output = gst_cuda_tensor_generate_output;
  trans_class->transform_meta = gst_cuda_tensor_transform_meta;
  trans_class->transform = gst_cuda_tensor_transform;

  klass->latch = gst_cuda_tensor_latch;
  klass->set_output = gst_cuda_tensor_set_output;
  klass->describe_output = gst_cuda_tensor_describe_output;
  klass->prepare_frame = gst_cuda_tensor_prepare_frame;
}

static void
gst_cuda_tensor_init (GstCudaTensor *self)
{
  static const GstCrCapsRules rules = { gst_cuda_tensor_map_structure,
    choose_output, explain_refusal };

  gst_cr_transform_set_up (&self->parent, &rules);
  gst_cuda_tensor_settings_init (&self->pending);
  gst_cuda_tensor_batch_init (&self->batch);
}
