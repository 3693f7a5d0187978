/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic from warped samples to a tensor's floats. */
#pragma once

#include <math.h>

#include "job.h"

/* These two give one byte for each output channel. */
CR_INLINE uint32_t
cr_tensor_from_rgb (const CrTensor *tensor, uint32_t sample)
{
  return (sample >> tensor->shift[0] & 0xff) |
      (sample >> tensor->shift[1] & 0xff) << 8 |
      (sample >> tensor->shift[2] & 0xff) << 16;
}

CR_INLINE uint32_t
cr_tensor_from_yuv (const CrTensor *tensor, uint32_t luma, uint32_t chroma)
{
  return cr_color_convert (&tensor->matrix, (luma & 0xff) | chroma << 8);
}

/* Spelled out as fused operations, which leave a compiler no choice that could
 * change a bit. */
CR_INLINE float
cr_tensor_value (const CrTensor *tensor, int channel, uint32_t byte)
{
  float value = (float) byte;

  return fmaf (value, tensor->gain[channel],
      fmaf (value, tensor->gain_rest[channel], tensor->bias[channel]));
}
