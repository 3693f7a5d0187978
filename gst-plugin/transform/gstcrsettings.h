/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The properties that shape a frame, as one value that can be latched. */
#pragma once

#include "geometry/map.h"
#include "gstcrengine.h"
#include "gstcrenums.h"

typedef struct
{
  gint width, height;
  gdouble scale, mean[3], std[3];
  guint n_means, n_stds; /* as given, to be checked when they are used */
  GstCrChannelOrder order;
} GstCrTensorSettings;

typedef struct
{
  GstVideoOrientationMethod direction;
  GstVideoOrientationMethod tagged; /* what the stream's tags ask for */
  guint flip;
  gdouble angle;
  CrCanvas canvas;
  CrFilter filter;
  CrBorder border;
  guint32 background;
  gdouble center_x, center_y;
  GstCrTensorSettings tensor;
} GstCrSettings;

/* An element numbers its own properties from here. */
#define GST_CR_SETTINGS_N_PROPERTIES (GST_CR_ENGINE_N_PROPERTIES + 10)

void gst_cr_settings_install_properties (
    GObjectClass *klass, CrCanvas default_canvas);
void gst_cr_settings_init (GstCrSettings *settings, CrCanvas canvas);

/* These return FALSE for any other property. */
gboolean gst_cr_settings_set_property (
    GstCrSettings *settings, guint id, const GValue *value);
gboolean gst_cr_settings_get_property (
    const GstCrSettings *settings, guint id, GValue *value);

CrView gst_cr_settings_view (const GstCrSettings *settings);

/* The output's size when nothing else demands one. */
CrSize gst_cr_settings_natural_size (
    const GstCrSettings *settings, const GstVideoInfo *in);

CrSize gst_cr_size_of (const GstVideoInfo *info);
