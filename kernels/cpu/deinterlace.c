/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* reference/deinterlace.h in lanes of 16 bits, for samples of up to 12. */
#include "cpu/paths.h"

#include "cpu/simd/arithmetic.h"

#define MAX_SAMPLE 4095

/* How a word holds its sample. */
typedef struct
{
  int bytes, shift;
  bool big_endian;
  Shorts max;
} Coding;

CR_INLINE Halves
load_words (const Coding *coding, const uint8_t *at)
{
  const Halves words = coding->bytes == 1 ? load_bytes (at) : load (at);

  return coding->big_endian ? words << 8 | words >> 8 : words;
}

CR_INLINE Shorts
load_samples (const Coding *coding, const uint8_t *at)
{
  const Halves words = load_words (coding, at);

  return coding->bytes == 1 ? (Shorts) words
                            : (Shorts) (words >> coding->shift) & coding->max;
}

/* `given` has the bits that belong to no sample. */
CR_INLINE void
store_samples_like (
    const Coding *coding, uint8_t *to, Shorts samples, const uint8_t *given)
{
  Halves words = (Halves) samples;

  if (coding->bytes == 1) {
    store_half (to, false, to_bytes (words, words));
    return;
  }
  words = words << coding->shift |
      (load_words (coding, given) & ~((Halves) coding->max << coding->shift));
  store (to, coding->big_endian ? words << 8 | words >> 8 : words);
}

CR_INLINE Shorts
slant_cost (const Shorts *up, const Shorts *down, int slant)
{
  return distance_shorts (up[slant - 1], down[-slant - 1]) +
      distance_shorts (up[slant], down[-slant]) +
      distance_shorts (up[slant + 1], down[-slant + 1]);
}

CR_INLINE Shorts
follow_edge (
    const Shorts *up, const Shorts *down, Shorts guess, Shorts may_slant)
{
  Shorts least = (slant_cost (up, down, 0) - 1) & may_slant;

  CR_UNROLL
  for (int side = -1; side <= 1; side += 2) {
    Shorts wins = ~(Shorts){ 0 };

    CR_UNROLL
    for (int steps = 1; steps <= CR_MAX_SLANT; steps++) {
      const int slant = side * steps;
      const Shorts cost = slant_cost (up, down, slant);

      wins &= cost < least;
      least = (Shorts) choose ((Halves) wins, (Halves) cost, (Halves) least);
      guess = (Shorts) choose ((Halves) wins,
          (Halves) mean_shorts (up[slant], down[-slant]), (Halves) guess);
    }
  }
  return guess;
}

CR_INLINE Shorts
guess_from_first_field (const Coding *coding, const CrFieldRow *row, intptr_t x,
    intptr_t step, Shorts may_slant)
{
  Shorts ups[CR_FIELD_TAPS], downs[CR_FIELD_TAPS], near, cubic;

  CR_UNROLL
  for (int i = 0; i < CR_FIELD_TAPS; i++) {
    const intptr_t at = x + (i - CR_FIELD_REACH) * step;

    ups[i] = load_samples (coding, row->now[2] + at);
    downs[i] = load_samples (coding, row->now[4] + at);
  }
  /* Nine times `near` would overflow, so the division takes two steps. */
  near = ups[CR_FIELD_REACH] + downs[CR_FIELD_REACH];
  cubic = near + 8 - load_samples (coding, row->now[0] + x) -
      load_samples (coding, row->now[6] + x);
  cubic = (near + (cubic >> 3)) >> 1;
  return follow_edge (ups + CR_FIELD_REACH, downs + CR_FIELD_REACH,
      min_shorts (max_shorts (cubic, (Shorts){ 0 }), coding->max), may_slant);
}

CR_INLINE Shorts
limit_by_motion (
    const Coding *coding, const CrFieldRow *row, intptr_t x, Shorts guess)
{
  Shorts now[7], old[7], middle, above, below, motion, room;

  CR_UNROLL
  for (int i = 1; i < 6; i++) {
    now[i] = load_samples (coding, row->now[i] + x);
    old[i] = load_samples (coding, row->old[i] + x);
  }
  middle = mean_shorts (now[3], old[3]);
  above = mean_shorts (now[1], old[1]) - now[2];
  below = mean_shorts (now[5], old[5]) - now[4];
  motion = mean_shorts (max_shorts (distance_shorts (now[2], old[2]) +
                                distance_shorts (now[4], old[4]),
                            distance_shorts (now[3], old[3])),
      (Shorts){ 0 });
  room = max_shorts (min_shorts (middle - max_shorts (now[2], now[4]),
                         max_shorts (above, below)),
      min_shorts (
          min_shorts (now[2], now[4]) - middle, -min_shorts (above, below)));
  room = max_shorts (motion, room) & (motion > 0);
  return min_shorts (max_shorts (guess, middle - room), middle + room);
}

/* The run is no shorter than a vector. With a `step` of 0, no slant fits better
 * than the vertical. */
CR_INLINE void
make_vectors (Coding coding, const CrDeinterlace *how, CrFieldRow row,
    intptr_t step, intptr_t start, intptr_t end)
{
  const intptr_t length = LANES * coding.bytes;
  const bool adapts = how->method == CR_FIELDS_ADAPT;
  /* Where there is such chroma, every vector starts at an even byte. */
  const Shorts may_slant =
      (Shorts) (lane_numbers () & 1) != (int16_t) how->chroma_parity;

  for (intptr_t next = start; next < end; next += length) {
    const intptr_t x = CR_MIN (next, end - length);
    const Shorts guess =
        guess_from_first_field (&coding, &row, x, step, may_slant);

    store_samples_like (&coding, row.out + x,
        adapts ? limit_by_motion (&coding, &row, x, guess) : guess,
        row.now[3] + x);
  }
}

static __attribute__ ((noinline)) void
make_run (const CrDeinterlace *how, const CrFieldRow *row, int step, int start,
    int end)
{
  const Shorts max = (Shorts) splat ((int) how->max[0]);

  if (how->word_bytes == 1)
    make_vectors ((Coding){ 1, 0, false, max }, how, *row, step, start, end);
  else
    make_vectors ((Coding){ 2, (int) how->shift[0], how->big_endian, max }, how,
        *row, step, start, end);
}

static void
make_row (const CrDeinterlace *how, const CrFieldRow *row)
{
  const int end = row->plane->src.row_bytes, step = row->plane->step,
            margin = CR_FIELD_REACH * step, length = LANES * how->word_bytes;

  if (end - 2 * margin < length) {
    cr_deinterlace_row_scalar (how, row);
    return;
  }
  /* The middle comes last, as the ends may reach into it. */
  make_run (how, row, 0, 0, CR_MAX (margin, length));
  make_run (how, row, 0, end - CR_MAX (margin, length), end);
  make_run (how, row, step, margin, end - margin);
}

bool
cr_can_deinterlace (const CrJob *job)
{
  return job->kind == CR_JOB_DEINTERLACE && job->deinterlace.word_bytes <= 2 &&
      job->deinterlace.max[0] <= MAX_SAMPLE;
}

void
cr_deinterlace (const CrCpuPath *path, const CrJob *job, int band, int n_bands)
{
  cr_deinterlace_planes (make_row, job, band, n_bands);
}
