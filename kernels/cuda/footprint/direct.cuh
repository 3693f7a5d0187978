/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Mixes samples that are not staged. One thread starts and finishes each, and
 * all of the block's share the pieces between. */
#pragma once

#include "cuda/footprint/pieces.cuh"

/* Cuts `samples` of about `columns` by `rows` taps. Rows are sliced only to
 * give each thread a few pieces, and not so thin that their set-up counts. */
CR_DEVICE void
plan_pieces (DirectPlan &plan, int samples, int columns, int rows)
{
  constexpr int PIECES_PER_THREAD = 4, LEAST_ROWS = 16;
  const int bytes = plan.source.bytes, most_lead = bytes == 3 ? 15 : 16 - bytes;
  const int blocks = (most_lead + columns * bytes + 15) / 16,
            wanted = Divisor::of (blocks * samples)
                         .divide (PIECES_PER_THREAD * blockDim.x),
            slices = max (min (wanted, rows / LEAST_ROWS), 1);
  /* A Divisor takes only so many pieces. */
  const int across = min (blocks, 255);

  plan.samples = samples;
  plan.across = across;
  plan.pieces = across * samples * slices;
  plan.by_samples = Divisor::of (samples);
  plan.by_across = Divisor::of (across);
  plan.by_slices = Divisor::of (slices);
}

/* Of the weights from `first` to before `end`, as far as there are any. */
CR_DEVICE int
sum_weights (const CrTaps &taps, int first, int end)
{
  int sum = 0;

  CR_UNROLL_BY (8)
  for (int i = max (first, 0); i < min (end, taps.count); i++)
    sum += __ldca (taps.weights + i);
  return sum;
}

CR_DEVICE void
start_sample (DirectSample &sample, const CrTaps *taps, int source_width)
{
  const CrTaps columns = taps[0];

  sample.columns = columns;
  sample.rows = taps[1];
  CR_UNROLL
  for (SharedTotal &total : sample.totals)
    total = {};
  sample.beside[0] = sum_weights (columns, 0, -columns.first);
  sample.beside[1] =
      sum_weights (columns, source_width - columns.first, INT32_MAX);
}

/* Takes a sample's totals with so many fraction bits, and clears them. */
CR_DEVICE void
take_totals (DirectSample &sample, int bits, int *values)
{
  const int drop =
      cr_footprint_bits (sample.columns.count, sample.rows.count) - bits;

  CR_UNROLL
  for (int c = 0; c < CR_MAX_CHANNELS; c++) {
    values[c] = (int) (sample.totals[c].value () >> drop);
    sample.totals[c] = {};
  }
}

/* Mixes the samples that the first threads have started, on all of a block's.
 * Those threads get their fine values, not yet clamped. */
CR_DEVICE void
mix_directly (int plan_offset, int *fine)
{
  const DirectPlan &plan = shared_at<DirectPlan> (plan_offset);
  const CrLayer &layer = plan.source.layer;

  __syncthreads ();
  sum_pieces (plan_offset, false);
  __syncthreads ();

  const bool has_sample = (int) threadIdx.x < plan.samples;
  DirectSample &own = plan.sample (threadIdx.x);

  if (has_sample)
    take_totals (own, CR_FINE_BITS, fine);
  if (!cr_layer_has_alpha (layer.layout, &layer))
    return;
  if (has_sample && !cr_needs_weighing (layer.layout, &layer, fine))
    own.rows.count = 0;
  __syncthreads ();
  sum_pieces (plan_offset, true);
  __syncthreads ();
  if (has_sample && own.rows.count) {
    int weighted[CR_MAX_CHANNELS];

    take_totals (own, CR_WEIGHTED_BITS, weighted);
    cr_unpremultiply (layer.layout, &layer, weighted, fine);
  }
}
