/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "correction/correction.h"

/* Sets the angle that levels a camera's frame, after the steps that come before
 * the angle. canvas=fit, which would show black wedges, becomes crop-fit. */
gboolean level_correction (
    Correction *correction, GstSample *frame, GError **error);
