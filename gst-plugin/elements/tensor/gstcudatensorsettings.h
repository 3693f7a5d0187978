/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The properties that only cudatensor has. */
#pragma once

#include "gstcrcontrols.h"
#include "plan/plan.h"

typedef struct
{
  gint width, height;
  gdouble scale, mean[3], std[3];
  guint n_means, n_stds; /* as given, to be checked when they are used */
  gboolean bgr;

  /* These are read at the start. */
  CrTensorType type;
  CrTensorLayout layout;
  gint max_regions;
} GstCudaTensorSettings;

/* They are numbered from GST_CR_CONTROLS_N_PROPERTIES. */
void gst_cuda_tensor_settings_install_properties (GObjectClass *klass);
void gst_cuda_tensor_settings_init (GstCudaTensorSettings *settings);
void gst_cuda_tensor_settings_set_property (
    GstCudaTensorSettings *settings, guint id, const GValue *value);
void gst_cuda_tensor_settings_get_property (
    const GstCudaTensorSettings *settings, guint id, GValue *value);

/* Posts an error, and returns FALSE, for numbers that cannot be used. */
gboolean gst_cuda_tensor_settings_check (
    const GstCudaTensorSettings *settings, GstCrEngine *engine);

CrTensorFormat gst_cuda_tensor_settings_format (
    const GstCudaTensorSettings *settings);

/* The property's nick, which is also the name in caps. */
const gchar *gst_cuda_tensor_type_name (CrTensorType type);
