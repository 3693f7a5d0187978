/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of the plain filters, for the CPU and the GPU. It is all
 * integer and each filter rounds once, so any exact way to compute it gives
 * these bytes.
 *
 * Callers pass `layout` and `filter` as constants, which specialises the code.
 * The macros serve numbers and vectors of numbers alike. */
#pragma once

#include "core/job.h"

/* Positions are rounded to 1/256 of a sample. */
#define CR_FRACTION_SHIFT 24
#define CR_HALF_FRACTION ((int64_t) 1 << (CR_FRACTION_SHIFT - 1))
#define CR_WHOLE 256

#define CR_MAX_TAPS 4

/* For unsigned values; the result has 8 more bits. */
#define CR_LERP(a, b, f) (((a) << 8) + ((b) - (a)) * (f))

/* The filters' macros give fine values. */
#define CR_BILINEAR(a, b, c, d, fx, fy) \
  (CR_LERP (CR_LERP (a, b, fx), CR_LERP (c, d, fx), fy) >> 8)

#define CR_ROUND_FINE(fine) (((fine) + 128) >> CR_FINE_BITS)

/* Catmull-Rom weights. The inner two follow from the outer two, so that flat
 * areas and ramps come through exactly. */
#define CR_CUBIC_BITS 11
#define CR_CUBIC_WEIGHTS(w, f) \
  do { \
    (w)[0] = -(((f) * (CR_WHOLE - (f)) * (CR_WHOLE - (f)) + 8192) >> 14); \
    (w)[3] = -(((f) * (f) * (CR_WHOLE - (f)) + 8192) >> 14); \
    (w)[2] = 8 * (f) + (w)[0] - 2 * (w)[3]; \
    (w)[1] = (1 << CR_CUBIC_BITS) - (w)[0] - (w)[2] - (w)[3]; \
  } while (0)

#define CR_DOT(w, a, b, c, d) \
  ((w)[0] * (a) + (w)[1] * (b) + (w)[2] * (c) + (w)[3] * (d))

/* The second pass of the cubic over four filtered rows, not yet clamped. */
#define CR_CUBIC_8(w, r) (CR_DOT (w, (r)[0], (r)[1], (r)[2], (r)[3]) >> 14)

/* The same for 16-bit values, in two halves to stay within 32 bits. */
#define CR_CUBIC_16(w, r) \
  ((CR_DOT (w, (r)[0] >> 11, (r)[1] >> 11, (r)[2] >> 11, (r)[3] >> 11) + \
       (CR_DOT ( \
            w, (r)[0] & 2047, (r)[1] & 2047, (r)[2] & 2047, (r)[3] & 2047) >> \
           11)) >> \
      3)

/* Along each axis. */
#define CR_FILTER_TAPS(filter) \
  ((filter) == CR_FILTER_NEAREST ? 1 : (filter) == CR_FILTER_BILINEAR ? 2 : 4)

/* Added to a position so that its whole part is the filter's first tap. */
CR_INLINE int64_t
cr_filter_bias (CrFilter filter)
{
  if (filter == CR_FILTER_NEAREST)
    return CR_ONE / 2;
  return CR_HALF_FRACTION - (filter == CR_FILTER_BICUBIC ? CR_ONE : 0);
}

CR_INLINE int
cr_whole (int64_t position)
{
  return (int) (position >> 32);
}

CR_INLINE int
cr_fraction (int64_t position)
{
  return (int) ((uint32_t) position >> CR_FRACTION_SHIFT);
}

/* The colour border clamps here; its background is blended in afterwards. */
CR_INLINE int
cr_border_index (CrBorder border, int index, int size)
{
  int period = border == CR_BORDER_MIRROR ? 2 * size : size;

  if (border <= CR_BORDER_CLAMP || (unsigned) index < (unsigned) size)
    return CR_CLAMP (index, 0, size - 1);
  /* A division is slow, and rarely needed. */
  if (index < -period || index >= period)
    index %= period;
  index += index < 0 ? period : 0;
  return index < size ? index : period - 1 - index;
}

/* The same for rows, which differ from columns only on a sphere. */
CR_INLINE int
cr_border_row (CrBorder border, int y, int height)
{
  return cr_border_index (
      border == CR_BORDER_SPHERE ? CR_BORDER_MIRROR : border, y, height);
}

/* What is to be added to a column in row `y`: half a turn, past a pole. */
CR_INLINE int
cr_pole_shift (CrBorder border, int y, int width, int height)
{
  return border == CR_BORDER_SPHERE &&
          cr_border_index (CR_BORDER_WRAP, y, 2 * height) >= height
      ? width / 2
      : 0;
}

CR_INLINE uint32_t
cr_channel_shift (CrLayout layout, const CrLayer *layer, int channel)
{
  return cr_layout_is_bytewise (layout) ? 8u * channel : layer->shift[channel];
}

CR_INLINE uint32_t
cr_channel_max (CrLayout layout, const CrLayer *layer, int channel)
{
  return cr_layout_is_bytewise (layout) ? 255 : layer->max[channel];
}

CR_INLINE CrSample
cr_native_order (CrLayout layout, const CrLayer *layer, CrSample sample)
{
  uint32_t word = (uint32_t) sample;

  if (layout == CR_LAYOUT_1_IN_2 && layer->big_endian)
    return (word >> 8 & 0xff) | (word << 8 & 0xff00);
  return sample;
}

CR_INLINE uint32_t
cr_field (CrLayout layout, CrSample sample, uint32_t shift, uint32_t max)
{
  if (layout == CR_LAYOUT_4_IN_8)
    return (uint32_t) (sample >> shift) & max;
  return (uint32_t) sample >> shift & max;
}

CR_INLINE uint32_t
cr_channel (CrLayout layout, const CrLayer *layer, CrSample sample, int channel)
{
  return cr_field (layout, cr_native_order (layout, layer, sample),
      cr_channel_shift (layout, layer, channel),
      cr_channel_max (layout, layer, channel));
}

CR_INLINE uint32_t
cr_alpha (CrLayout layout, const CrLayer *layer, CrSample sample)
{
  return cr_field (layout, sample, layer->alpha_shift, layer->alpha_max);
}

/* One channel's bits of a sample; OR them together. */
CR_INLINE CrSample
cr_pack (CrLayout layout, const CrLayer *layer, uint32_t value, int channel)
{
  uint32_t shift = cr_channel_shift (layout, layer, channel);

  if (layout == CR_LAYOUT_4_IN_8)
    return (CrSample) value << shift;
  return cr_native_order (layout, layer, value << shift);
}

/* One channel's fine value. `taps` go row by row. */
CR_INLINE int
cr_filter_channel (CrLayout layout, CrFilter filter, const CrLayer *layer,
    const CrSample *taps, int channel, int fx, int fy)
{
  const int n = CR_FILTER_TAPS (filter);
  uint32_t v[CR_MAX_TAPS * CR_MAX_TAPS];
  int wx[4], wy[4], rows[4], value;

  CR_UNROLL
  for (int i = 0; i < n * n; i++)
    v[i] = cr_channel (layout, layer, taps[i], channel);
  if (filter == CR_FILTER_NEAREST)
    return (int) v[0] << CR_FINE_BITS;
  if (filter == CR_FILTER_BILINEAR)
    return (int) CR_BILINEAR (v[0], v[1], v[2], v[3], fx, fy);

  CR_CUBIC_WEIGHTS (wx, fx);
  CR_CUBIC_WEIGHTS (wy, fy);
  CR_UNROLL
  for (int i = 0; i < 16; i += 4)
    rows[i / 4] =
        CR_DOT (wx, (int) v[i], (int) v[i + 1], (int) v[i + 2], (int) v[i + 3]);
  value = cr_layout_is_bytewise (layout) ? CR_CUBIC_8 (wy, rows)
                                         : CR_CUBIC_16 (wy, rows);
  return CR_CLAMP (
      value, 0, (int) cr_channel_max (layout, layer, channel) << CR_FINE_BITS);
}

CR_INLINE bool
cr_alpha_is_uneven (CrLayout layout, CrFilter filter, const CrLayer *layer,
    const CrSample *taps)
{
  const int n = CR_FILTER_TAPS (filter);
  CrSample differences = 0;

  CR_UNROLL
  for (int i = 1; i < n * n; i++)
    differences |= taps[i] ^ taps[0];
  return cr_layout_may_have_alpha (layout) &&
      cr_alpha (layout, layer, differences) != 0;
}

/* Colour weighted by alpha, so that what is invisible leaves no fringe. */
typedef struct
{
  int64_t color[CR_MAX_CHANNELS];
  int64_t alpha;
} CrWeighted;

CR_INLINE void
cr_weighted_add (CrLayout layout, const CrLayer *layer, CrWeighted *sum,
    CrSample sample, int weight)
{
  int64_t alpha = (int64_t) weight * (int) cr_alpha (layout, layer, sample);

  sum->alpha += alpha;
  CR_UNROLL
  for (int c = 0; c < cr_layout_channels (layout); c++)
    sum->color[c] += alpha * cr_channel (layout, layer, sample, c);
}

CR_INLINE CrWeighted
cr_weigh_taps (CrLayout layout, CrFilter filter, const CrLayer *layer,
    const CrSample *taps, int fx, int fy)
{
  const int n = CR_FILTER_TAPS (filter);
  int wx[4] = { CR_WHOLE - fx, fx }, wy[4] = { CR_WHOLE - fy, fy };
  CrWeighted sum = { { 0 }, 0 };

  if (filter == CR_FILTER_BICUBIC) {
    CR_CUBIC_WEIGHTS (wx, fx);
    CR_CUBIC_WEIGHTS (wy, fy);
  }
  CR_UNROLL
  for (int i = 0; i < n * n; i++)
    cr_weighted_add (layout, layer, &sum, taps[i], wx[i % n] * wy[i / n]);
  return sum;
}

/* Corrects the fine values of cr_filter_channel for uneven alpha. */
CR_INLINE void
cr_weigh_fine (CrLayout layout, CrFilter filter, const CrLayer *layer,
    const CrSample *taps, int fx, int fy, int *fine)
{
  CrWeighted sum = cr_weigh_taps (layout, filter, layer, taps, fx, fy);

  if (sum.alpha <= 0)
    return;
  CR_UNROLL
  for (int c = 0; c < cr_layout_channels (layout); c++) {
    const int64_t color = sum.color[c],
                  most = sum.alpha * cr_channel_max (layout, layer, c);

    if (layer->component[c] != CR_ALPHA)
      fine[c] = cr_quotient (
          (uint64_t) CR_CLAMP (color, 0, most) << CR_FINE_BITS, sum.alpha);
  }
}

/* Every channel's fine value. */
CR_INLINE void
cr_filter_fine (CrLayout layout, CrFilter filter, const CrLayer *layer,
    const CrSample *taps, int fx, int fy, int *fine)
{
  CR_UNROLL
  for (int c = 0; c < cr_layout_channels (layout); c++)
    fine[c] = cr_filter_channel (layout, filter, layer, taps, c, fx, fy);
  if (cr_alpha_is_uneven (layout, filter, layer, taps))
    cr_weigh_fine (layout, filter, layer, taps, fx, fy, fine);
}

CR_INLINE int
cr_working_value (const CrRounding *rounding, int fine)
{
  int value = (fine + rounding->bias) >> rounding->drop,
      limit = rounding->limit;

  return CR_MIN (value, limit);
}
