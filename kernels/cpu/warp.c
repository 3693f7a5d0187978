/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Walks a warp's output in tiles, blends in the background, and stores the
 * samples as a picture or as a tensor. */
#include "parts.h"

#include <stdlib.h>
#include <string.h>

#include "../edges.h"
#include "../tensor.h"

/* With CR_SPAN, a tile whose source stays in the second-level cache. */
#define TILE_ROWS 32

/* How many rows ahead the output is asked for, so that stores do not wait. */
#define PREFETCH_ROWS 4

typedef struct
{
  const CrCpu *cpu;
  const CrJob *job;
  int layer;
  float floats[3][256]; /* tensors: the value of each byte */
} Walk;

/* Where a span meets the picture. */
typedef struct
{
  CrRegion region;
  int first, end; /* the samples that are covered at all */
  int16_t amount[CR_SPAN]; /* set in an edge region only */
} Coverage;

typedef void SpanFunc (const Walk *walk, CrSpan span, const Coverage *coverage);

static void
find_coverage (const CrWarp *warp, const CrEdgePair *edges, CrSpan span,
    Coverage *coverage)
{
  int64_t offsets[2];

  coverage->region = CR_REGION_INSIDE;
  coverage->first = 0;
  coverage->end = span.length;
  for (int i = 0; i < 2; i++) {
    int left = cr_edge_distance (
        offsets[i] = cr_linear_at (&edges[i].offset, span.x, span.y));
    int right = cr_edge_distance (
        offsets[i] + (span.length - 1) * edges[i].offset.per_x);

    if (CR_MIN (left, right) >= edges[i].reach ||
        CR_MAX (left, right) <= -edges[i].reach) {
      coverage->region = CR_REGION_OUTSIDE;
      return;
    }
    if (CR_MAX (abs (left), abs (right)) > edges[i].reach - CR_WHOLE)
      coverage->region = CR_REGION_EDGE;
  }
  if (coverage->region == CR_REGION_INSIDE)
    return;

  for (int i = 0; i < span.length; i++)
    coverage->amount[i] = (int16_t) cr_coverage (edges, warp->filter,
        offsets[0] + i * edges[0].offset.per_x,
        offsets[1] + i * edges[1].offset.per_x);
  while (
      coverage->first < coverage->end && coverage->amount[coverage->first] == 0)
    coverage->first++;
  while (coverage->first < coverage->end &&
      coverage->amount[coverage->end - 1] == 0)
    coverage->end--;
}

static void
walk_band (const Walk *walk, int band, int n_bands, SpanFunc *make_span)
{
  const CrWarp *warp = &walk->job->warp;
  const CrWarpLayer *layer = &warp->layer[walk->layer];
  int end = layer->dst_height * (band + 1) / n_bands;

  for (int top = layer->dst_height * band / n_bands; top < end;
       top += TILE_ROWS) {
    for (int x = 0; x < layer->dst_width; x += CR_SPAN) {
      for (int y = top; y < CR_MIN (top + TILE_ROWS, end); y++) {
        CrSpan span = { x, y, CR_MIN (CR_SPAN, layer->dst_width - x) };
        Coverage coverage;

        find_coverage (warp, layer->edges, span, &coverage);
        make_span (walk, span, &coverage);
      }
    }
  }
}

CR_INLINE void
blend_background (CrLayout layout, const CrLayer *layer, CrSample background,
    CrSpan span, const Coverage *coverage, CrSamples *samples)
{
  if (coverage->region == CR_REGION_OUTSIDE) {
    for (int i = 0; i < CR_SPAN; i++)
      cr_samples_set (layout, samples, i, background);
  } else if (coverage->region == CR_REGION_EDGE) {
    for (int i = 0; i < span.length; i++) {
      if (coverage->amount[i] < CR_WHOLE)
        cr_samples_set (layout, samples, i,
            coverage->amount[i] == 0 ? background
                                     : cr_over_background (layout, layer,
                                           cr_samples_get (layout, samples, i),
                                           background, coverage->amount[i]));
    }
  }
}

CR_INLINE void
store_samples (CrLayout layout, const CrSamples *restrict samples, int length,
    uint8_t *restrict to)
{
  const int bytes = cr_layout_bytes (layout);

  for (int i = 0; i < length; i++, to += bytes) {
    /* A whole word is one store, and the next sample covers its last byte. */
    memcpy (to, &samples->low[i],
        bytes == 3 && i + 1 < length ? 4 : CR_MIN (bytes, 4));
    if (bytes == 8)
      memcpy (to + 4, &samples->high[i], 4);
  }
}

/* Writes only this layer's bytes of each packed 4:2:2 pair. */
CR_INLINE void
store_interleaved (CrLayout layout, const CrWarpLayer *plan,
    const CrSamples *samples, CrSpan span, uint8_t *to)
{
  const int bytes = cr_layout_bytes (layout),
            channels = cr_layout_channels (layout);

  for (int c = 0; c < channels; c++) {
    uint32_t shift = plan->layer.shift[c];
    uint8_t *first = to + shift / 8;

    for (int i = 0; i < span.length; i++)
      first[i * bytes] = (uint8_t) (samples->low[i] >> shift);
    /* At an odd width, the last luma also fills the pair's spare place. */
    if (channels == 1 && span.length % 2)
      first[span.length * bytes] = first[(span.length - 1) * bytes];
  }
}

CR_INLINE void
finish_picture_span (CrLayout layout, const Walk *walk, CrSpan span,
    const Coverage *coverage, CrSamples *samples)
{
  const CrWarp *warp = &walk->job->warp;
  const CrWarpLayer *plan = &warp->layer[walk->layer];
  const CrPlane *plane = &walk->job->dst.plane[plan->layer.plane];
  uint8_t *to = cr_row (plane, span.y) + span.x * cr_layout_bytes (layout);

  for (int i = 0; i < CR_SPAN * cr_layout_bytes (layout); i += 64)
    __builtin_prefetch (to + (intptr_t) PREFETCH_ROWS * plane->stride + i, 1);
  blend_background (
      layout, &plan->layer, plan->background, span, coverage, samples);
  if (warp->packed_422)
    store_interleaved (layout, plan, samples, span, to);
  else if (span.length == CR_SPAN)
    store_samples (layout, samples, CR_SPAN, to);
  else
    store_samples (layout, samples, span.length, to);
}

static void
make_picture_span (const Walk *walk, CrSpan span, const Coverage *coverage)
{
  CrSamples samples;

  if (coverage->region != CR_REGION_OUTSIDE)
    walk->cpu->resample (
        walk->job, walk->layer, span, coverage->first, coverage->end, &samples);
  CR_WITH_LAYOUT (walk->job->warp.layer[walk->layer].layer.layout,
      finish_picture_span, walk, span, coverage, &samples);
}

void
cr_cpu_warp (const CrCpu *cpu, const CrJob *job, int band, int n_bands)
{
  Walk walk = { .cpu = cpu, .job = job };

  for (; walk.layer < job->warp.n_layers; walk.layer++)
    walk_band (&walk, band, n_bands, make_picture_span);
}

static void
sample_colors (
    const Walk *walk, CrSpan span, int first, int end, CrSamples *colors)
{
  const CrTensor tensor = walk->job->tensor;
  CrSamples chroma;

  walk->cpu->resample (walk->job, 0, span, first, end, colors);
  if (walk->job->warp.n_layers == 1) {
    for (int i = first; i < end; i++)
      colors->low[i] = cr_tensor_from_rgb (&tensor, colors->low[i]);
  } else {
    walk->cpu->resample (walk->job, 1, span, first, end, &chroma);
    for (int i = first; i < end; i++)
      colors->low[i] =
          cr_tensor_from_yuv (&tensor, colors->low[i], chroma.low[i]);
  }
}

static void
make_tensor_span (const Walk *walk, CrSpan span, const Coverage *coverage)
{
  const CrJob *job = walk->job;
  CrSamples colors;

  if (coverage->region != CR_REGION_OUTSIDE)
    sample_colors (walk, span, coverage->first, coverage->end, &colors);
  blend_background (CR_LAYOUT_BYTES_3, &job->warp.layer[0].layer,
      job->tensor.background, span, coverage, &colors);

  for (int c = 0; c < 3; c++) {
    float *to = (float *) cr_row (&job->dst.plane[c], span.y) + span.x;

    for (int i = 0; i < span.length; i++)
      to[i] = walk->floats[c][colors.low[i] >> 8 * c & 0xff];
  }
}

void
cr_cpu_tensor (const CrCpu *cpu, const CrJob *job, int band, int n_bands)
{
  Walk walk = { .cpu = cpu, .job = job };

  for (int c = 0; c < 3; c++) {
    for (uint32_t byte = 0; byte < 256; byte++)
      walk.floats[c][byte] = cr_tensor_value (&job->tensor, c, byte);
  }
  walk_band (&walk, band, n_bands, make_tensor_span);
}
