/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The properties that shape a frame, as one value that can be latched. */
#pragma once

#include "geometry/view.h"
#include "gstcrengine.h"

typedef struct
{
  GstVideoOrientationMethod direction;
  GstVideoOrientationMethod tagged; /* what the stream's tags ask for */
  guint flip;
  CrView view; /* but for its orientation, which follows from those three */
  CrFilter filter;
  gboolean antialias;
  CrBorder border;
  guint background;
  gdouble source_peak;
} GstCrSettings;

/* The next properties are numbered from here. */
#define GST_CR_SETTINGS_N_PROPERTIES (GST_CR_ENGINE_N_PROPERTIES + 23)

#define GST_CR_PARAM_LIVE \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)

void gst_cr_settings_install_properties (
    GObjectClass *klass, CrCanvas default_canvas);
void gst_cr_settings_init (GstCrSettings *settings, CrCanvas canvas);

void gst_cr_settings_set_property (
    GstCrSettings *settings, guint id, const GValue *value);
void gst_cr_settings_get_property (
    const GstCrSettings *settings, guint id, GValue *value);

/* One of the eight orientations. */
GstVideoOrientationMethod gst_cr_settings_active_direction (
    const GstCrSettings *settings);

CrView gst_cr_settings_view (const GstCrSettings *settings);

/* The view that caps follow: without zoom and pan, which never change them. */
CrView gst_cr_settings_view_for_caps (const GstCrSettings *settings);
