/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Resamples a span in two passes. The first only collects taps, with plain
 * loads, many of which are in flight at once; that is faster than filling
 * vectors lane by lane. The second filters them, one sample to each 32-bit
 * lane. Samples whose taps cross the source's border, or differ in alpha, go to
 * the scalar code. */
#include "vector.h"

#include "../edges.h"

#ifdef __AVX2__
#define LANES 8
#else
#define LANES 4
#endif

/* How many output rows ahead the source is asked for. */
#define PREFETCH_ROWS 6

#define GROUPS (CR_SPAN / LANES)

typedef int32_t Lanes __attribute__ ((vector_size (4 * LANES)));
typedef uint32_t Words __attribute__ ((vector_size (4 * LANES)));
typedef uint16_t Halves __attribute__ ((vector_size (4 * LANES)));

/* By row of taps, then by word of that row, then by sample. */
typedef union
{
  uint32_t samples[CR_MAX_TAPS][2 * CR_MAX_TAPS][CR_SPAN];
  Words groups[CR_MAX_TAPS][2 * CR_MAX_TAPS][GROUPS];
} Taps;

/* The groups of LANES samples that the vector code makes. */
typedef struct
{
  const CrImage *src;
  const CrWarpLayer *plan;
  int first, end;
  int64_t x, y; /* of the span's first sample */
} Stretch;

/* What a group's probes have added up to. */
typedef struct
{
  Lanes channels[CR_MAX_CHANNELS];
  Lanes alpha;
  bool uneven; /* in alpha, so the scalar code must do it again */
} Sum;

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

CR_INLINE void
load_taps (CrLayout layout, CrFilter filter, const Stretch *stretch, int64_t x,
    int64_t y, Taps *restrict taps)
{
  const int n = CR_FILTER_TAPS (filter),
            n_words = CR_CEIL_DIV (n * tap_bits (layout), 32);
  const intptr_t bytes = cr_layout_bytes (layout), step = bytes == 3 ? 3 : 4;
  const CrPlane *plane = &stretch->src->plane[stretch->plan->layer.plane];
  const uint8_t *data = plane->data + stretch->plan->src_offset;
  const int64_t per_x = stretch->plan->x.per_x, per_y = stretch->plan->y.per_x,
                stride = plane->stride;
  const intptr_t first = (intptr_t) stretch->first * LANES,
                 end = (intptr_t) stretch->end * LANES;

  /* Slanted reads hide from the hardware's prefetcher. */
  const intptr_t ahead =
      cr_whole (PREFETCH_ROWS * stretch->plan->y.per_y) * stride +
      cr_whole (PREFETCH_ROWS * stretch->plan->x.per_y) * bytes;

  x += first * per_x;
  y += first * per_y;
  for (intptr_t at = first; at < end; at += 2) {
    CR_UNROLL
    for (int k = 0; k < 2; k++, x += per_x, y += per_y) {
      const uint8_t *row = data + (y >> 32) * stride + (x >> 32) * bytes;

      __builtin_prefetch (row + ahead);

      CR_UNROLL
      for (int j = 0; j < n; j++) {
        CR_UNROLL
        for (int i = 0; i < n_words; i++)
          memcpy (&taps->samples[j][i][at + k], row + j * stride + i * step, 4);
      }
    }
  }
}

/* Inlined among the filters, this loop would spill its registers. */
static __attribute__ ((noinline)) void
collect_taps (CrLayout layout, CrFilter filter, const Stretch *stretch,
    int64_t x, int64_t y, Taps *restrict taps)
{
  if (filter == CR_FILTER_NEAREST) {
    CR_WITH_LAYOUT (layout, load_taps, CR_FILTER_NEAREST, stretch, x, y, taps);
  } else if (filter == CR_FILTER_BILINEAR) {
    CR_WITH_LAYOUT (layout, load_taps, CR_FILTER_BILINEAR, stretch, x, y, taps);
  } else {
    CR_WITH_LAYOUT (layout, load_taps, CR_FILTER_BICUBIC, stretch, x, y, taps);
  }
}

/* In every layout, a channel of 8-byte samples stays within one word. */
CR_INLINE Lanes
tap_field (CrLayout layout, const CrLayer *layer, const Taps *taps, int group,
    int i, int j, uint32_t shift, uint32_t max)
{
  const int bit = i * tap_bits (layout);
  Words word = taps->groups[j][bit / 32 +
      (layout == CR_LAYOUT_4_IN_8 ? shift / 32 : 0)][group];

  if (layout == CR_LAYOUT_1_IN_2 && layer->big_endian)
    word = CR_SWAP_BYTES (word);
  return (Lanes) (word >> (bit + shift) % 32 & max);
}

CR_INLINE bool
alpha_differs (CrLayout layout, CrFilter filter, const CrLayer *layer,
    const Taps *taps, int group, Lanes *alpha)
{
  const int n = CR_FILTER_TAPS (filter);
  Lanes differences = { 0 };

  *alpha = tap_field (
      layout, layer, taps, group, 0, 0, layer->alpha_shift, layer->alpha_max);
  CR_UNROLL
  for (int i = 1; i < n * n; i++)
    differences |= *alpha ^
        tap_field (layout, layer, taps, group, i % n, i / n, layer->alpha_shift,
            layer->alpha_max);
  return any (differences);
}

CR_INLINE Lanes
filter_channel (CrLayout layout, CrFilter filter, const CrLayer *layer,
    const Taps *taps, int group, int channel, Lanes fx, Lanes fy)
{
  const int n = CR_FILTER_TAPS (filter);
  uint32_t max = cr_channel_max (layout, layer, channel);
  Lanes v[CR_MAX_TAPS * CR_MAX_TAPS], wx[4], wy[4], rows[4];

  CR_UNROLL
  for (int i = 0; i < n * n; i++)
    v[i] = tap_field (layout, layer, taps, group, i % n, i / n,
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

/* Bilinear over bytes. The vertical pass fits 16 bits, so it takes two of a
 * word's bytes at once. */
CR_INLINE void
add_bilinear_bytes (CrLayout layout, const Taps *taps, int group, Words fx,
    Words fy, Lanes *sums)
{
  const int channels = cr_layout_channels (layout), bits = tap_bits (layout),
            n_columns = bits == 32 ? 4 : 2;
  Halves down = (Halves) (fy | fy << 16);
  Words columns[2][2]; /* by word, then even or odd bytes */

  CR_UNROLL
  for (int i = 0; i < n_columns; i++) {
    Halves upper = (Halves) taps->groups[0][i / 2][group],
           lower = (Halves) taps->groups[1][i / 2][group];

    columns[i / 2][i % 2] =
        (Words) (i % 2 ? CR_LERP (upper >> 8, lower >> 8, down)
                       : CR_LERP (upper & 255, lower & 255, down));
  }

  CR_UNROLL
  for (int c = 0; c < channels; c++) {
    Words sides[2];

    CR_UNROLL
    for (int side = 0; side < 2; side++) {
      int byte = side * bits / 8 + c;
      Words both = columns[byte / 4][byte % 2];

      sides[side] = byte & 2 ? both >> 16 : both & 0xffff;
    }
    sums[c] += (Lanes) ((CR_LERP (sides[0], sides[1], fx) + 32768) >> 16);
  }
}

/* Whether the alpha plane is opaque under all taps of a group at (x, y). */
static bool
is_opaque (const Stretch *stretch, int64_t x, int64_t y, int n)
{
  const CrPlane *alpha = &stretch->src->plane[CR_ALPHA_PLANE];
  const CrLayer *layer = &stretch->plan->layer;
  CrRange across = cr_linear_range (&stretch->plan->x, LANES, 1),
          down = cr_linear_range (&stretch->plan->y, LANES, 1);
  int right = CR_MIN (
      (cr_whole (x + across.high) + n) << layer->sub_x, alpha->row_bytes);
  int bottom =
      CR_MIN ((cr_whole (y + down.high) + n) << layer->sub_y, alpha->rows);
  uint8_t common = 255;

  for (int j = cr_whole (y + down.low) << layer->sub_y; j < bottom; j++) {
    for (int i = cr_whole (x + across.low) << layer->sub_x; i < right; i++)
      common &= cr_row (alpha, j)[i];
  }
  return common == 255;
}

CR_INLINE Words
fractions (int64_t first, int64_t step)
{
  Words lanes = { 0 };

  CR_UNROLL
  for (int lane = 0; lane < LANES; lane++)
    lanes[lane] = lane;
  return ((uint32_t) first + lanes * (uint32_t) step) >> CR_FRACTION_SHIFT;
}

/* Filters one probe of a group, whose first sample lies at (x, y). */
CR_INLINE void
add_probe (CrLayout layout, CrFilter filter, const Stretch *stretch,
    const Taps *taps, int group, int64_t x, int64_t y, bool first, Sum *sum)
{
  const CrLayer *layer = &stretch->plan->layer;
  Words fx = fractions (x, stretch->plan->x.per_x),
        fy = fractions (y, stretch->plan->y.per_x);

  if (layout == CR_LAYOUT_BYTE_AND_ALPHA) {
    sum->uneven |= !is_opaque (stretch, x, y, CR_FILTER_TAPS (filter));
    sum->channels[1] += 255;
    layout = CR_LAYOUT_BYTES_1;
  }
  if (filter != CR_FILTER_NEAREST && cr_layer_has_alpha (layout, layer)) {
    Lanes before = sum->alpha;

    sum->uneven |=
        alpha_differs (layout, filter, layer, taps, group, &sum->alpha) ||
        (!first && any (before ^ sum->alpha));
  }

  if (filter == CR_FILTER_BILINEAR && cr_layout_is_bytewise (layout)) {
    add_bilinear_bytes (layout, taps, group, fx, fy, sum->channels);
    return;
  }
  CR_UNROLL
  for (int c = 0; c < cr_layout_channels (layout); c++)
    sum->channels[c] += filter_channel (
        layout, filter, layer, taps, group, c, (Lanes) fx, (Lanes) fy);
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

/* These two return a bit for each group that is left undone. */
CR_INLINE uint32_t
filter_groups (CrLayout layout, CrFilter filter, Stretch stretch, Taps *taps,
    CrSamples *restrict out)
{
  const CrWarpLayer *plan = stretch.plan;
  uint32_t undone = 0;

  collect_taps (layout, filter, &stretch, stretch.x, stretch.y, taps);
  for (int group = stretch.first; group < stretch.end; group++) {
    Sum sum = { 0 };

    /* Nearest keeps a sample whole, with any bits between its channels. */
    if (filter == CR_FILTER_NEAREST && !cr_layout_is_bytewise (layout)) {
      memcpy (
          out->low + group * LANES, &taps->groups[0][0][group], sizeof (Words));
      if (layout == CR_LAYOUT_4_IN_8)
        memcpy (out->high + group * LANES, &taps->groups[0][1][group],
            sizeof (Words));
      continue;
    }
    add_probe (layout, filter, &stretch, taps, group,
        stretch.x + plan->x.per_x * group * LANES,
        stretch.y + plan->y.per_x * group * LANES, true, &sum);
    pack (layout, &plan->layer, sum.channels, out, group * LANES);
    undone |= (uint32_t) sum.uneven << group;
  }
  return undone;
}

CR_INLINE uint32_t
average_groups (
    CrLayout layout, Stretch stretch, Taps *taps, CrSamples *restrict out)
{
  const CrWarpLayer *plan = stretch.plan;
  const int probes = cr_warp_layer_probes (plan);
  Sum sums[GROUPS] = { 0 };
  uint32_t undone = 0;

  for (int i = 0; i < probes; i++) {
    int64_t x = stretch.x +
        cr_linear_at (
            &plan->probe_x, i % plan->probes_across, i / plan->probes_across);
    int64_t y = stretch.y +
        cr_linear_at (
            &plan->probe_y, i % plan->probes_across, i / plan->probes_across);

    collect_taps (layout, CR_FILTER_BILINEAR, &stretch, x, y, taps);
    for (int group = stretch.first; group < stretch.end; group++)
      add_probe (layout, CR_FILTER_BILINEAR, &stretch, taps, group,
          x + plan->x.per_x * group * LANES, y + plan->y.per_x * group * LANES,
          i == 0, &sums[group]);
  }

  for (int group = stretch.first; group < stretch.end; group++) {
    for (int c = 0; c < cr_layout_channels (layout); c++)
      sums[group].channels[c] = (sums[group].channels[c] + probes / 2) / probes;
    pack (layout, &plan->layer, sums[group].channels, out, group * LANES);
    undone |= (uint32_t) sums[group].uneven << group;
  }
  return undone;
}

/* Narrows a stretch to the groups whose probes stay within one axis of the
 * source, when each reads `reach` samples along it. */
static void
keep_inside (Stretch *stretch, bool vertical, int reach)
{
  const CrWarpLayer *plan = stretch->plan;
  const CrLinear *position = vertical ? &plan->y : &plan->x,
                 *probe = vertical ? &plan->probe_y : &plan->probe_x;
  CrRange lanes = cr_linear_range (position, LANES, 1),
          probes =
              cr_linear_range (probe, plan->probes_across, plan->probes_down);
  int64_t low = (vertical ? stretch->y : stretch->x) + probe->origin +
      lanes.low + probes.low,
          step = position->per_x * LANES;
  int64_t room =
      ((vertical ? plan->src_height : plan->src_width) - reach + 1) * CR_ONE -
      (lanes.high - lanes.low + probes.high - probes.low);

  while (stretch->first < stretch->end &&
      (low + stretch->first * step < 0 || low + stretch->first * step >= room))
    stretch->first++;
  while (stretch->first < stretch->end &&
      (low + (stretch->end - 1) * step < 0 ||
          low + (stretch->end - 1) * step >= room))
    stretch->end--;
}

CR_INLINE void
resample (CrLayout layout, const CrJob *job, int index, CrSpan span, int first,
    int end, CrSamples *out)
{
  const CrWarpLayer *plan = &job->warp.layer[index];
  const int n = CR_FILTER_TAPS (job->warp.filter),
            bytes = cr_layout_bytes (layout);
  Stretch stretch = { &job->src, plan, first / LANES, CR_CEIL_DIV (end, LANES),
    cr_linear_at (&plan->x, span.x, span.y),
    cr_linear_at (&plan->y, span.x, span.y) };
  uint32_t undone;
  Taps taps;

  /* Whole words are loaded, which can reach past the last tap. */
  keep_inside (&stretch, false, bytes == 3 ? n + 1 : CR_MAX (n, 4 / bytes));
  keep_inside (&stretch, true, n);

  if (cr_warp_layer_probes (plan) > 1)
    undone = average_groups (layout, stretch, &taps, out);
  else if (job->warp.filter == CR_FILTER_NEAREST)
    undone = filter_groups (layout, CR_FILTER_NEAREST, stretch, &taps, out);
  else if (job->warp.filter == CR_FILTER_BILINEAR)
    undone = filter_groups (layout, CR_FILTER_BILINEAR, stretch, &taps, out);
  else
    undone = filter_groups (layout, CR_FILTER_BICUBIC, stretch, &taps, out);

  if (!undone && stretch.first * LANES <= first && stretch.end * LANES >= end)
    return;
  for (int group = first / LANES; group * LANES < end; group++) {
    if (group < stretch.first || group >= stretch.end || undone >> group & 1)
      cr_resample_scalar (job, index, span, CR_MAX (group * LANES, first),
          CR_MIN ((group + 1) * LANES, end), out);
  }
}

void
CR_FOR_ISA (cr_resample) (const CrJob *job, int layer, CrSpan span, int first,
    int end, CrSamples *out)
{
  CR_WITH_LAYOUT (job->warp.layer[layer].layer.layout, resample, job, layer,
      span, first, end, out);
}
