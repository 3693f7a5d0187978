/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The base of cudarotate and cudatensor: properties, tags, negotiation, and one
 * job for each frame.
 *
 * Setters change only `pending`. The streaming thread copies that to `settings`
 * before each frame and each caps event; the frame's caps, metas and pixels all
 * come from this one copy. */
#pragma once

#include <gst/base/gstbasetransform.h>

#include "gstcrsettings.h"
#include "gstcrtags.h"
#include "plan/plan.h"

#define GST_TYPE_CR_TRANSFORM (gst_cr_transform_get_type ())
#define GST_CR_TRANSFORM(object) ((GstCrTransform *) (object))
#define GST_CR_TRANSFORM_CLASS(klass) ((GstCrTransformClass *) (klass))
#define GST_CR_TRANSFORM_GET_CLASS(object) \
  GST_CR_TRANSFORM_CLASS (G_OBJECT_GET_CLASS (object))

typedef enum
{
  GST_CR_FIELDS_KEPT,
  GST_CR_FIELDS_SWAPPED,
  GST_CR_FIELDS_LOST,
} GstCrFields;

/* All that the output caps depend on, for one input. */
typedef struct
{
  gint width, height, tensor_width, tensor_height;
  gboolean swaps_axes, scales;
  GstCrFields fields;
} GstCrOutline;

typedef struct
{
  GstBaseTransform parent;

  GstCrEngine engine;

  /* Under the object lock. */
  GstCrSettings pending;
  gboolean pending_changed;
  CrAffine pointer_map;

  /* The streaming thread's. */
  GstCrSettings settings;
  GstCrTags tags;
  GstCrOutline outline;
  GstVideoInfo in_info;
  CrSize out_size; /* aspect 0 where the caps have no such thing */
  gsize out_bytes;
  gboolean negotiated, cuda_in, cuda_out;
  CrScene scene;
  CrJob job;
  CrMap map;
  CrTables tables;
  gboolean job_stale;
  gboolean streaming, warned_of_tag, warned_of_fields;
} GstCrTransform;

typedef struct
{
  GstBaseTransformClass parent_class;

  /* What the other pad could have, given `structure` on the pad of
   * `direction`. With `any_size`, the size is left open. */
  GstStructure *(*map_structure) (const GstCrSettings *settings,
      GstPadDirection direction, const GstStructure *structure,
      gboolean any_size);

  /* The best fixed output within `allowed`, or NULL. With `natural`, only the
   * natural size will do. */
  GstStructure *(*choose_output) (const GstCrSettings *settings,
      const GstStructure *input, const GstVideoInfo *in_info,
      const GstStructure *allowed, gboolean natural);

  /* Sets `out_size`, `out_bytes` and the sizes of `job.dst` from new caps. */
  gboolean (*set_output) (GstCrTransform *self, GstCaps *caps);

  /* Fills `job` from `scene`. Posts an error if it fails. */
  gboolean (*plan) (GstCrTransform *self);

  /* Optional. Runs before each frame, once caps and job are up to date. */
  void (*prepare_frame) (GstCrTransform *self, GstBuffer *input);
} GstCrTransformClass;

GType gst_cr_transform_get_type (void);

/* For a subclass's class_init, as it has its own default canvas. Its own
 * accessors pass on to these two what they do not know. */
void gst_cr_transform_install_properties (
    GObjectClass *klass, CrCanvas default_canvas);
void gst_cr_transform_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec);
void gst_cr_transform_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec);

/* What `map` does to the fields of an interlaced input. */
GstCrFields gst_cr_find_fields (
    const CrAffine *map, const GstVideoInfo *in, CrSize out);

/* gstcrnegotiation.c */

GstCaps *gst_cr_transform_query_caps (
    GstCrTransform *self, GstPadDirection direction, GstCaps *filter);
GstCaps *gst_cr_transform_map_caps (GstCrTransform *self,
    const GstCrSettings *settings, GstPadDirection direction, GstCaps *caps,
    gboolean any_size);

/* The best fixed caps that downstream takes, or empty ones. */
GstCaps *gst_cr_transform_choose_caps (GstCrTransform *self, GstCaps *input);

gboolean gst_cr_transform_downstream_agrees (
    GstCrTransform *self, GstCaps *input);

/* Posts an error if it is downstream's caps that keep `input` from flowing. */
void gst_cr_transform_explain_refusal (GstCrTransform *self, GstCaps *input);
