/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sums over many taps, straight from the source. A thread goes down a strip of
 * bytes, whatever they stand for, and only then weighs its columns. */
#pragma once

#include "cuda/footprint_args.h"
#include "cuda/footprint_taps.cuh"

/* Some rows of taps, from byte `start` of each on. */
struct Strip
{
  int start;
  CrTaps down;
};

/* Whether a layout's channels are made of whole bytes in one plane. */
CR_CONSTANT bool
has_strips (CrLayout layout)
{
  return layout != CR_LAYOUT_BYTE_AND_ALPHA && layout != CR_LAYOUT_4_IN_4;
}

/* Strips then lie on aligned addresses, and may start before their row. */
CR_DEVICE bool
has_aligned_strips (const CrPlane &plane, int bytes)
{
  return plane.stride > 0 && plane.stride % CR_STRIP_BYTES == 0 &&
      (bytes == 3 || ((uintptr_t) plane.data & (bytes - 1)) == 0);
}

/* load (y) gives the strip in row y, which may lie outside the source. */
template <int AT_ONCE, class Filter, class Load>
CR_DEVICE void
add_strip_rows (const Filter &filter, CrTaps down, Load load, int *columns)
{
  CR_NO_UNROLL
  for (int y = down.first; y < down.first + down.count;
       y += AT_ONCE, down.weights += AT_ONCE) {
    uint2 weights = AT_ONCE == 4
        ? load_weights (down.weights)
        : uint2{ __ldca ((const uint32_t *) down.weights), 0 };
    Words<4> rows[AT_ONCE];

    make_group<true> (rows, [&] (int k) { return load (y + k); });
    CR_UNROLL
    for (Words<4> &row : rows)
      filter.clean (row);
    CR_UNROLL
    for (int k = 0; k < AT_ONCE; k += 2) {
      CR_UNROLL
      for (int i = 0; i < CR_STRIP_BYTES; i += 2) {
        uint32_t pair = k ? weights.y : weights.x,
                 bytes = __byte_perm (rows[k].w[i / 4], rows[k + 1].w[i / 4],
                     i % 4 ? 0x7362 : 0x5140);

        columns[i] = dot_2<true, false> (pair, bytes, columns[i]);
        columns[i + 1] = dot_2<true, true> (pair, bytes, columns[i + 1]);
      }
    }
  }
}

/* Filters each byte of a strip down its column. */
template <class Filter>
CR_DEVICE void
filter_strip (const Filter &filter, const CrPlane &plane, CrBorder border,
    Strip strip, int *columns)
{
  const CrTaps down = strip.down;
  const uint8_t *top = plane.data + strip.start;
  const int last = plane.rows - 1;
  const uint32_t stride = plane.stride;

  if (has_aligned_strips (plane, Filter::BYTES) &&
      (border <= CR_BORDER_CLAMP ||
          (down.first >= 0 && down.first + down.count <= plane.rows)))
    add_strip_rows<4> (
        filter, down,
        [&] (int y) {
          return words_of (__ldca ((const uint4 *) (top +
              (uint64_t) (uint32_t) CR_MAX (CR_MIN (y, last), 0) * stride)));
        },
        columns);
  else
    add_strip_rows<2> (
        filter, down,
        [&] (int y) {
          return load_words<4, false> (
              cr_row (&plane, cr_border_index (border, y, plane.rows)),
              strip.start, plane.row_bytes);
        },
        columns);
}

/* Gives each byte of a sample its sum over the strip's columns. `weights` are
 * those of the run's taps. */
template <int BYTES>
CR_DEVICE void
weigh_columns (const int *columns, int start, CrBorderRun run,
    const int16_t *weights, int64_t *parts)
{
  /* Only samples of three bytes straddle strips. */
  const int sample = (start + CR_STRIP_BYTES * BYTES) / BYTES - CR_STRIP_BYTES,
            phase = BYTES == 3 ? start - sample * BYTES : 0,
            moved = sample - run.first;
  int64_t sums[BYTES] = {};
  auto weigh = [&] (auto weight_at) {
    CR_UNROLL
    for (int k = 0; k < CR_STRIP_BYTES; k++)
      sums[k % BYTES] += (int64_t) weight_at ((phase + k) / BYTES) * columns[k];
  };

  if (run.step > 0) {
    const int16_t *first = weights + moved;

    weigh ([&] (int i) {
      return (unsigned) (moved + i) < (unsigned) run.count ? __ldca (first + i)
                                                           : 0;
    });
  } else {
    int repeated = 0;

    CR_UNROLL_BY (4)
    for (int i = 0; !run.step && i < run.count; i++)
      repeated += __ldca (weights + i);
    weigh ([&] (int i) {
      return run.step && (unsigned) (-moved - i) < (unsigned) run.count
          ? __ldca (weights - moved - i)
          : moved + i == 0 ? repeated
                           : 0;
    });
  }
  CR_UNROLL
  for (int k = 0; k < BYTES; k++)
    parts[k] = phase == 0 ? sums[k]
        : phase == 1      ? sums[(k + 2) % BYTES]
                          : sums[(k + 1) % BYTES];
}

/* Calls visit (start, run, weights) for strips `strip`, `strip + strips` and so
 * on. They are counted through the runs into which the border cuts the taps. */
template <class Visit>
CR_DEVICE void
visit_strips (const CrPlane &plane, int width, int bytes, CrBorder border,
    CrTaps across, int strip, int strips, Visit visit)
{
  const int skew = has_aligned_strips (plane, bytes)
      ? (int) ((uintptr_t) plane.data % CR_STRIP_BYTES)
      : 0;

  /* One loop, so that threads at different runs still visit together. */
  CR_NO_UNROLL
  for (;; strip += strips) {
    CrBorderRun run = {};
    int first = 0;

    CR_NO_UNROLL
    while (across.count > 0) {
      run = cr_border_run (border, across.first, across.count, width);

      int last = run.first + (run.count - 1) * run.step,
          end = CR_CEIL_DIV (
              (CR_MAX (run.first, last) + 1u) * bytes + skew, CR_STRIP_BYTES);

      first =
          (unsigned) (CR_MIN (run.first, last) * bytes + skew) / CR_STRIP_BYTES;
      if (first + strip < end)
        break;
      strip -= end - first;
      across = { across.first + run.count, across.count - run.count,
        across.weights + run.count };
    }
    if (across.count == 0)
      return;
    visit ((first + strip) * CR_STRIP_BYTES - skew, run, across.weights);
  }
}
