/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Resamples several output samples at once, one to each 32-bit lane. Taps are
 * loaded one by one, since the hardware's gather is slower. Samples whose taps
 * cross the source's border, or differ in alpha, go to the scalar code. */
#include "vector.h"

#include "../edges.h"

#ifdef __AVX2__
#define LANES 8
#else
#define LANES 4
#endif

typedef int32_t Lanes __attribute__ ((vector_size (4 * LANES)));
typedef uint32_t Words __attribute__ ((vector_size (4 * LANES)));

/* 32.32 positions, one to a lane. */
typedef struct
{
  Lanes whole;
  Words rest;
} Positions;

/* A row of taps fills at most this many words. */
#define ROW_WORDS (2 * CR_MAX_TAPS)

typedef struct
{
  Words rows[CR_MAX_TAPS][ROW_WORDS];
} Taps;

/* What stays the same along a span. */
typedef struct
{
  const uint8_t *src;
  intptr_t stride;
  const CrPlane *alpha;
  const CrLayer *layer;
} Source;

CR_INLINE Positions
advance (Positions at, int64_t step)
{
  Words rest = at.rest + (uint32_t) step;

  return (
      Positions){ at.whole + cr_whole (step) - (Lanes) (rest < at.rest), rest };
}

CR_INLINE bool
any (Lanes lanes)
{
#ifdef __AVX2__
  return !_mm256_testz_si256 ((__m256i) lanes, (__m256i) lanes);
#else
  return (((U64x2) lanes)[0] | ((U64x2) lanes)[1]) != 0;
#endif
}

CR_INLINE Lanes
clamp_lanes (Lanes value, int max)
{
  Lanes over = value > max;

  return (value & ~over & (value > 0)) | (over & max);
}

/* Three-byte taps get a word each; the others lie as they do in memory. */
CR_INLINE int
tap_bits (CrLayout layout)
{
  return layout == CR_LAYOUT_BYTES_3 ? 32 : 8 * cr_layout_bytes (layout);
}

CR_INLINE Words
gather (const uint8_t *const *first, intptr_t offset)
{
  Words words;

  CR_UNROLL
  for (int lane = 0; lane < LANES; lane++) {
    uint32_t word;

    memcpy (&word, first[lane] + offset, sizeof word);
    words[lane] = word;
  }
  return words;
}

CR_INLINE void
gather_taps (CrLayout layout, CrFilter filter, const Source *source, Lanes x,
    Lanes y, Taps *taps)
{
  const int n = CR_FILTER_TAPS (filter),
            step = layout == CR_LAYOUT_BYTES_3 ? 3 : 4;
  const uint8_t *first[LANES];

  CR_UNROLL
  for (int lane = 0; lane < LANES; lane++)
    first[lane] = source->src + y[lane] * source->stride +
        (intptr_t) x[lane] * cr_layout_bytes (layout);

  CR_UNROLL
  for (int j = 0; j < n; j++) {
    CR_UNROLL
    for (int i = 0; i < CR_CEIL_DIV (n * tap_bits (layout), 32); i++)
      taps->rows[j][i] = gather (first, j * source->stride + i * step);
  }
}

/* In every layout, a channel of 8-byte samples stays within one word. */
CR_INLINE Lanes
tap_field (CrLayout layout, const CrLayer *layer, const Taps *taps, int i,
    int j, uint32_t shift, uint32_t max)
{
  const int bit = i * tap_bits (layout);
  Words word =
      taps->rows[j][bit / 32 + (layout == CR_LAYOUT_4_IN_8 ? shift / 32 : 0)];

  if (layout == CR_LAYOUT_1_IN_2 && layer->big_endian)
    word = CR_SWAP_BYTES (word);
  return (Lanes) (word >> (bit + shift) % 32 & max);
}

CR_INLINE bool
alpha_differs (CrLayout layout, CrFilter filter, const CrLayer *layer,
    const Taps *taps, Lanes *alpha)
{
  const int n = CR_FILTER_TAPS (filter);
  Lanes differences = { 0 };

  *alpha = tap_field (
      layout, layer, taps, 0, 0, layer->alpha_shift, layer->alpha_max);
  CR_UNROLL
  for (int i = 1; i < n * n; i++)
    differences |= *alpha ^
        tap_field (layout, layer, taps, i % n, i / n, layer->alpha_shift,
            layer->alpha_max);
  return any (differences);
}

CR_INLINE Lanes
filter_channel (CrLayout layout, CrFilter filter, const CrLayer *layer,
    const Taps *taps, int channel, Lanes fx, Lanes fy)
{
  const int n = CR_FILTER_TAPS (filter);
  uint32_t max = cr_channel_max (layout, layer, channel);
  Lanes v[CR_MAX_TAPS * CR_MAX_TAPS], wx[4], wy[4], rows[4];

  CR_UNROLL
  for (int i = 0; i < n * n; i++)
    v[i] = tap_field (layout, layer, taps, i % n, i / n,
        cr_channel_shift (layout, layer, channel), max);

  if (filter == CR_FILTER_NEAREST)
    return v[0];
  if (filter == CR_FILTER_BILINEAR)
    return (Lanes) CR_BILINEAR ((Words) v[0], (Words) v[1], (Words) v[2],
        (Words) v[3], (Words) fx, (Words) fy);

  CR_CUBIC_WEIGHTS (wx, fx);
  CR_CUBIC_WEIGHTS (wy, fy);
  CR_UNROLL
  for (int i = 0; i < 16; i += 4)
    rows[i / 4] = CR_DOT (wx, v[i], v[i + 1], v[i + 2], v[i + 3]);
  return clamp_lanes (cr_layout_is_bytewise (layout) ? CR_CUBIC_8 (wy, rows)
                                                     : CR_CUBIC_16 (wy, rows),
      (int) max);
}

/* Whether the alpha plane is opaque under every lane's taps. */
static bool
is_opaque (const Source *source, Lanes x, Lanes y, int n)
{
  const CrLayer *layer = source->layer;
  int right = CR_MIN ((CR_MAX (x[0], x[LANES - 1]) + n) << layer->sub_x,
      source->alpha->row_bytes);
  int bottom = CR_MIN (
      (CR_MAX (y[0], y[LANES - 1]) + n) << layer->sub_y, source->alpha->rows);
  uint8_t common = 255;

  for (int j = CR_MIN (y[0], y[LANES - 1]) << layer->sub_y; j < bottom; j++) {
    for (int i = CR_MIN (x[0], x[LANES - 1]) << layer->sub_x; i < right; i++)
      common &= cr_row (source->alpha, j)[i];
  }
  return common == 255;
}

/* Adds one probe of each lane to `sums`. False if alpha needs weighing, within
 * the probe or against `alpha`, that of the probes before it. */
CR_INLINE bool
add_probe (CrLayout layout, CrFilter filter, const Source *source, Positions x,
    Positions y, bool first, Lanes *alpha, Lanes *sums)
{
  Lanes fx = (Lanes) (x.rest >> CR_FRACTION_SHIFT),
        fy = (Lanes) (y.rest >> CR_FRACTION_SHIFT);
  Taps taps;

  if (layout == CR_LAYOUT_BYTE_AND_ALPHA) {
    if (!is_opaque (source, x.whole, y.whole, CR_FILTER_TAPS (filter)))
      return false;
    sums[1] += 255;
    layout = CR_LAYOUT_BYTES_1;
  }

  gather_taps (layout, filter, source, x.whole, y.whole, &taps);
  if (filter != CR_FILTER_NEAREST &&
      cr_layer_has_alpha (layout, source->layer)) {
    Lanes before = *alpha;

    if (alpha_differs (layout, filter, source->layer, &taps, alpha) ||
        (!first && any (before ^ *alpha)))
      return false;
  }

  CR_UNROLL
  for (int c = 0; c < cr_layout_channels (layout); c++)
    sums[c] += filter_channel (layout, filter, source->layer, &taps, c, fx, fy);
  return true;
}

CR_INLINE bool
average_probes (CrLayout layout, const Source *source, const CrWarpLayer *plan,
    Positions x, Positions y, Lanes *sums)
{
  const int probes = cr_warp_layer_probes (plan);
  Lanes alpha = { 0 };

  for (int j = 0; j < plan->probes_down; j++) {
    for (int i = 0; i < plan->probes_across; i++) {
      if (!add_probe (layout, CR_FILTER_BILINEAR, source,
              advance (x, cr_linear_at (&plan->probe_x, i, j)),
              advance (y, cr_linear_at (&plan->probe_y, i, j)), i + j == 0,
              &alpha, sums))
        return false;
    }
  }
  CR_UNROLL
  for (int c = 0; c < cr_layout_channels (layout); c++)
    sums[c] = (sums[c] + probes / 2) / probes;
  return true;
}

CR_INLINE void
pack (CrLayout layout, const CrLayer *layer, const Lanes *channels,
    CrSamples *out, int at)
{
  Words words[2] = { { 0 }, { 0 } };

  CR_UNROLL
  for (int c = 0; c < cr_layout_channels (layout); c++) {
    uint32_t shift = cr_channel_shift (layout, layer, c);

    words[layout == CR_LAYOUT_4_IN_8 ? shift / 32 : 0] |= (Words) channels[c]
        << shift % 32;
  }
  if (layout == CR_LAYOUT_1_IN_2 && layer->big_endian)
    words[0] = CR_SWAP_BYTES (words[0]);

  memcpy (out->low + at, &words[0], sizeof (Words));
  if (layout == CR_LAYOUT_4_IN_8)
    memcpy (out->high + at, &words[1], sizeof (Words));
}

/* The positions between which every lane's probes read only within one axis of
 * the source, when each reads `reach` samples. */
CR_INLINE CrRange
safe_range (const CrWarpLayer *plan, const CrLinear *position,
    const CrLinear *probe, int side, int reach)
{
  CrRange lanes = cr_linear_range (position, LANES, 1);
  CrRange probes =
      cr_linear_range (probe, plan->probes_across, plan->probes_down);

  return (CrRange){ -(lanes.low + probe->origin + probes.low),
    (side - reach + 1) * CR_ONE - 1 -
        (lanes.high + probe->origin + probes.high) };
}

CR_INLINE Positions
spread (int64_t first, int64_t step)
{
  Positions at;

  CR_UNROLL
  for (int lane = 0; lane < LANES; lane++) {
    at.whole[lane] = cr_whole (first + lane * step);
    at.rest[lane] = (uint32_t) (first + lane * step);
  }
  return at;
}

CR_INLINE void
resample (CrLayout layout, CrFilter filter, const CrJob *job, int index, CrSpan span, int first, int end, CrSamples *restrict out)
{
  const int n = CR_FILTER_TAPS (filter), bytes = cr_layout_bytes (layout);
  const CrWarpLayer *plan = &job->warp.layer[index];
  const CrPlane *plane = &job->src.plane[plan->layer.plane];
  const Source source = { plane->data + plan->src_offset, plane->stride, &job->src.plane[CR_ALPHA_PLANE], &plan->layer };
  /* Whole words are loaded, which can reach past the last tap. */
  const int reach = bytes == 3 ? n + 1 : CR_MAX (n, 4 / bytes);
  const CrRange safe_x = safe_range (plan, &plan->x, &plan->probe_x, plan->src_width, reach);
  const CrRange safe_y = safe_range (plan, &plan->y, &plan->probe_y, plan->src_height, n);
  const int64_t step_x = LANES * plan->x.per_x, step_y = LANES * plan->y.per_x;
  const bool averages = filter == CR_FILTER_BILINEAR && cr_warp_layer_probes (plan) > 1;
  int at = first / LANES * LANES;
  int64_t first_x = cr_linear_at (&plan->x, span.x + at, span.y), first_y = cr_linear_at (&plan->y, span.x + at, span.y);
  Positions x = spread (first_x, plan->x.per_x), y = spread (first_y, plan->y.per_x);

  for (; at < end; at += LANES) {
    Lanes channels[CR_MAX_CHANNELS] = { { 0 } }, alpha = { 0 };
    bool safe = first_x >= safe_x.low && first_x <= safe_x.high && first_y >= safe_y.low && first_y <= safe_y.high;

    if (safe && (averages ? average_probes (layout, &source, plan, x, y, channels)
                          : add_probe (layout, filter, &source, x, y, true, &alpha, channels)))
      pack (layout, source.layer, channels, out, at);
    else
      cr_resample_scalar (job, index, span, CR_MAX (at, first), CR_MIN (at + LANES, end), out);

    first_x += step_x;
    first_y += step_y;
    x = advance (x, step_x);
    y = advance (y, step_y);
  }
}

CR_INLINE void
resample_layout (CrLayout layout, const CrJob *job, int layer, CrSpan span, int first, int end, CrSamples *out)
{
  if (job->warp.filter == CR_FILTER_NEAREST)
    resample (layout, CR_FILTER_NEAREST, job, layer, span, first, end, out);
  else if (job->warp.filter == CR_FILTER_BILINEAR)
    resample (layout, CR_FILTER_BILINEAR, job, layer, span, first, end, out);
  else
    resample (layout, CR_FILTER_BICUBIC, job, layer, span, first, end, out);
}

void
CR_FOR_ISA (cr_resample) (const CrJob *job, int layer, CrSpan span, int first, int end, CrSamples *out)
{
  CR_WITH_LAYOUT (job->warp.layer[layer].layer.layout, resample_layout, job, layer, span, first, end, out);
}
