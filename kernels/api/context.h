/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the Python package needs beyond cudarotate.h. */
#pragma once

#include <stdbool.h>

#include "cudarotate.h"

/* cr_output_size, for an output that is `subsampled` or not. */
CrStatus cr_output_size_for (CrContext *context, const CrFrame *in,
    bool subsampled, int *width, int *height);
