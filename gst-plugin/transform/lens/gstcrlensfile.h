/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads a calibration as OpenCV, ROS, Kalibr or Gyroflow write it. */
#pragma once

#include <gst/gst.h>

#include "geometry/view.h"

/* On failure `lens` is untouched, and `error` is a GST_RESOURCE_ERROR whose
 * message names the file and the cause. */
gboolean gst_cr_lens_file_read (
    const gchar *path, CrLens *lens, GError **error);
