/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Bilinear over samples of four bytes, for a picture that keeps its size to a
 * seventh and turns by up to 8 degrees. A run of samples then strays less than
 * one from a straight copy, and their bytes can stay interleaved. Wider vectors
 * have level.c for this. */
#include "cpu/stages/windows.h"

#include <stdlib.h>

#if BLOCKS == 2

#define BYTES 4
#define RUN 8

/* Each block makes two samples at a time, from a window of four. */
#define IN_WINDOW 2

/* What a vector's samples take from their windows, in the order of spread ().
 */
typedef struct
{
  Halves taps, across;
  /* Each mixes the middle row with the one above or below. */
  Halves goes_below, share;
} Choices;

/* How far one step along a row is from that of a copy. */
static int64_t
find_drift (const CrPass *plan, int axis)
{
  return axis ? plan->y.per_x : plan->x.per_x - CR_ONE;
}

static bool
stays_in_windows (const CrPass *plan)
{
  /* Cutting positions to 8.8 may part them by another 256th. */
  const int64_t most = (CR_ONE - 2 * CR_ONE / CR_WHOLE) / (RUN - 1);

  return llabs (find_drift (plan, 0)) <= most &&
      llabs (find_drift (plan, 1)) <= most;
}

static bool
has_even_alpha (const Pass *pass, View view, Area box)
{
  const Words first = (Words) repeat (BYTES, view.data);
  const uint32_t mask = 0xffu << 8 * pass->channel[pass->alpha].low;
  const int last = box.width * BYTES - VECTOR_BYTES;

  for (int y = 0; y < box.height; y++, view.data += view.stride) {
    Words differences = (Words) load (view.data + last) ^ first;

    for (int at = 0; at < last; at += VECTOR_BYTES)
      differences |= (Words) load (view.data + at) ^ first;
    if (any ((Halves) (differences & mask)))
      return false;
  }
  return true;
}

/* `least` picks each run's lowest position. Rows count from just above that,
 * so that no share is a whole one. */
CR_INLINE Choices
make_choices (const Places *places, intptr_t x, intptr_t y, const Bytes *least)
{
  const Halves whole_part = ~cr_constants.low_byte;
  Halves across = load (&places->along[0].at[y][x]) -
      lane_numbers () % RUN * CR_WHOLE,
         down = load (&places->along[1].at[y][x]);

  across = narrowed_in_order (across - (pick (across, least[0]) & whole_part));
  down = narrowed_in_order (
      down - ((pick (down, least[1]) + cr_constants.low_byte) & whole_part));
  return (Choices){ (Halves) name_taps (across) * BYTES,
    weigh_named_taps (across).across, (Halves) ((Shorts) down > 0),
    (Halves) _mm256_abs_epi16 ((Native) down) << 8 };
}

/* Repeats the values of each block's `pair` of samples for all their bytes. */
CR_INLINE Halves
spread (Halves values, int pair)
{
  static const uint16_t first[] = { 0x100, 0x100, 0x100, 0x100, 0x302, 0x302,
    0x302, 0x302 };

  return pick (values, (Bytes) repeat (16, first) + (uint8_t) (4 * pair));
}

/* Gives bytes less 128, in 16 bits. */
CR_INLINE Halves
filter_samples (
    const uint8_t *middle, intptr_t stride, const Choices *choices, int pair)
{
  const Bytes taps = (Bytes) (spread (choices->taps, pair) +
      lane_numbers () % (IN_WINDOW * BYTES) * 0x101);
  const Weights weights = { .across = spread (choices->across, pair) };
  Halves sums[2] = { pick (load (middle), taps),
    choose (spread (choices->goes_below, pair),
        pick (load (middle + stride), taps),
        pick (load (middle - stride), taps)) };

  EACH_HALF (h)
    sums[h] = filter_pairs (sums[h] ^ cr_constants.byte_signs, &weights);
  return (Halves) X86 (mulhrs_epi16,
      move_towards (sums[0], sums[1], spread (choices->share, pair)),
      splat (SIGN / CR_WHOLE));
}

/* `view` starts at the part's own box. */
static void
mix_rows (const Part *shared, View view)
{
  const Part part = *shared;
  intptr_t lane[2];
  Bytes least[2];

  for (int i = 0; i < 2; i++) {
    lane[i] = find_drift (&part.pass->plan, i) < 0 ? RUN - 1 : 0;
    least[i] = (Bytes) splat (0x100 + 0x202 * (int) lane[i]);
  }
  view.data -= lane[0] * BYTES;
  for (intptr_t y = 0; y < part.area.height; y++) {
    const uint16_t *columns = part.places->along[0].at[y] + lane[0],
                   *rows = part.places->along[1].at[y] + lane[1];
    uint8_t *to = part.shortcut.corner + y * part.shortcut.stride;

    prefetch_share (shared, (int) y);
    for (intptr_t x = 0; x < part.area.width; x += LANES) {
      const Choices choices = make_choices (part.places, x, y, least);

      EACH_HALF (run) {
        const intptr_t at = x + run * RUN;
        const uint8_t *middle = view.data + (columns[at] >> 8) * BYTES +
            CR_CEIL_DIV ((uint32_t) rows[at], CR_WHOLE) * view.stride;
        Halves halves[2];

        EACH_HALF (h)
          halves[h] = filter_samples (middle + h * IN_WINDOW * BYTES,
              view.stride, &choices, 2 * run + h);
        store (to + at * BYTES,
            (Halves) X86 (packs_epi16, halves[0], halves[1]) ^
                cr_constants.byte_signs);
      }
    }
  }
}

bool
cr_mix_level_words (const Part *part)
{
  const Pass *pass = part->pass;
  /* Windows reach one sample beyond the taps, on any side. */
  const Area box = { part->box.x - 1, part->box.y - 1, part->box.width + 2,
    part->box.height + 2 };
  Copy copy;
  View view;

  if (pass->bytes != BYTES || pass->canvas->item->mesh.shift ||
      !stays_in_windows (&pass->plan) ||
      box.width * box.height * BYTES > COPY_BYTES)
    return false;
  view = cr_view (pass, box, &copy);
  if (pass->alpha >= 0 && !has_even_alpha (pass, view, box))
    return false;
  view.data += view.stride + BYTES;
  mix_rows (part, view);
  return true;
}

#else

bool
cr_mix_level_words (const Part *part)
{
  return false;
}

#endif
