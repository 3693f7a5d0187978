/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The settings as any thread may change them. The streaming thread latches them
 * before each frame and each caps event.
 *
 * A bad lens file or bad corners never get into the settings. They are an error
 * when the element starts, and a warning once it has. */
#pragma once

#include "gstcrsettings.h"

typedef struct
{
  GstElement *element;

  /* Under the element's lock. */
  CrSettings settings;
  gboolean changed, started;
  gchar *lens_file;
  GValue corners; /* as given */
} GstCrControls;

/* An element numbers its own properties from here. */
#define GST_CR_CONTROLS_N_PROPERTIES (GST_CR_SETTINGS_N_PROPERTIES + 4)

/* These are the settings' properties too. */
void gst_cr_controls_install_properties (
    GObjectClass *klass, const CrSettings *defaults);
/* For an element that makes video. */
void gst_cr_controls_install_overlays (GObjectClass *klass);
void gst_cr_controls_set_property (
    GstCrControls *controls, guint id, const GValue *value);
void gst_cr_controls_get_property (
    GstCrControls *controls, guint id, GValue *value);

void gst_cr_controls_init (
    GstCrControls *controls, GstElement *element, const CrSettings *defaults);
void gst_cr_controls_clear (GstCrControls *controls);

gboolean gst_cr_controls_start (GstCrControls *controls, GError **error);
void gst_cr_controls_stop (GstCrControls *controls);

void gst_cr_controls_set_tagged (
    GstCrControls *controls, GstVideoOrientationMethod tagged);

CrSettings gst_cr_controls_peek (GstCrControls *controls);

/* Returns FALSE, and leaves `settings` alone, if nothing has changed. */
gboolean gst_cr_controls_latch (GstCrControls *controls, CrSettings *settings);

/* Makes the next latch find a change. */
void gst_cr_controls_touch (GstCrControls *controls);
