/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How the scale and footprint mixers weigh colour by alpha. They first filter
 * each channel alone. Only where the alpha then comes out neither opaque nor
 * clear do they filter again, with colour times alpha, and divide. */
#pragma once

#include "reference/sample.h"

CR_INLINE int
cr_depth_of (uint32_t max)
{
#ifdef __CUDA_ARCH__
  return __popc (max);
#else
  return 32 - __builtin_clz (max);
#endif
}

/* `fine` are the plain results, not yet clamped. */
CR_INLINE bool
cr_needs_weighing (CrLayout layout, const CrLayer *layer, const int *fine)
{
  int alpha;

  if (!cr_layer_has_alpha (layout, layer))
    return false;
  alpha = layer->alpha_shift ? fine[cr_layout_channels (layout) - 1] : fine[0];
  return alpha > 0 && alpha != (int) layer->alpha_max << CR_FINE_BITS;
}

/* What brings a layout's alpha to 16 bits. */
CR_CONSTANT int
cr_alpha_headroom (CrLayout layout)
{
  return layout == CR_LAYOUT_4_IN_8 ? 0 : layout == CR_LAYOUT_4_IN_4 ? 14 : 8;
}

/* A channel times the sample's alpha, or the alpha itself, in 16 bits. */
CR_INLINE int
cr_premultiplied (
    CrLayout layout, const CrLayer *layer, CrSample sample, int channel)
{
  uint32_t alpha = cr_alpha (layout, layer, sample)
      << cr_alpha_headroom (layout);

  if (layer->component[channel] == CR_ALPHA)
    return (int) alpha;
  return (int) (cr_channel (layout, layer, sample, channel) * alpha >>
      (layout == CR_LAYOUT_4_IN_8          ? 16
              : layout == CR_LAYOUT_4_IN_4 ? 10
                                           : 8));
}

/* Replaces the colour in `fine`, given the filtered cr_premultiplied values at
 * any one scale below 2 ^ 31. */
CR_INLINE void
cr_unpremultiply (
    CrLayout layout, const CrLayer *layer, const int *weighted, int *fine)
{
  const int n = cr_layout_channels (layout);
  int alpha = layer->alpha_shift ? weighted[n - 1] : weighted[0];

  if (alpha <= 0)
    return;
  CR_UNROLL
  for (int c = 0; c < n; c++) {
    uint64_t whole = (uint64_t) (layer->max[c] + 1) << CR_FINE_BITS;
    int color = weighted[c];

    if (layer->component[c] != CR_ALPHA)
      fine[c] = cr_quotient (whole * CR_CLAMP (color, 0, alpha), alpha);
  }
}

CR_INLINE int
cr_clamp_fine (CrLayout layout, const CrLayer *layer, int channel, int fine)
{
  return CR_CLAMP (
      fine, 0, (int) cr_channel_max (layout, layer, channel) << CR_FINE_BITS);
}
