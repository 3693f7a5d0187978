/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the options make of an array's values: background and normalisation. */
#pragma once

#include "api/frame.h"
#include "api/options.h"

typedef struct
{
  /* By the input's channels, in its units. */
  float background[CR_MAX_CHANNELS];

  /* By the output's channels. */
  bool normalizes, bgr;
  double scale, mean[CR_MAX_CHANNELS], std[CR_MAX_CHANNELS];
} CrValues;

/* The background of video, as 0xAARRGGBB. Left alone if it is not set. */
bool cr_values_read_color (
    const CrOptions *options, uint32_t *argb, CrFailure *failure);

bool cr_values_read_background (const CrOptions *options, const CrFrameKind *in,
    CrValues *values, CrFailure *failure);

bool cr_values_read_normalization (const CrOptions *options,
    const CrFrameKind *in, const CrFrameKind *out, CrValues *values,
    CrFailure *failure);
