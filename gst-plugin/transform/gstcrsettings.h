/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The table of settings, as properties. */
#pragma once

#include "api/settings.h"
#include "gstcrengine.h"

/* The next properties are numbered from here. */
#define GST_CR_SETTINGS_N_PROPERTIES \
  (GST_CR_ENGINE_N_PROPERTIES + CR_MAX_SETTINGS)

#define GST_CR_PARAM_LIVE \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)

void gst_cr_settings_install_properties (
    GObjectClass *klass, const CrSettings *defaults);
void gst_cr_settings_set_property (
    CrSettings *settings, guint id, const GValue *value);
void gst_cr_settings_get_property (
    const CrSettings *settings, guint id, GValue *value);
