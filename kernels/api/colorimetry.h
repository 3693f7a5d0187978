/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From the words of a CrFrame's colorimetry to an encoding. */
#pragma once

#include "core/color.h"
#include "core/failure.h"

typedef struct
{
  CrEncoding encoding;
  bool premultiplied;
} CrColorimetry;

/* `input` is NULL for the input itself. `which` names the frame in a failure.
 */
bool cr_colorimetry_read (const char *words, const CrFormat *format, int height,
    const CrColorimetry *input, const char *which, CrColorimetry *colorimetry,
    CrFailure *failure);
