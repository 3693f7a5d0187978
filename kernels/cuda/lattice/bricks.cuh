/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The two kinds of brick. Within one, columns and rows are those of the source,
 * counted in the direction that the output takes. */
#pragma once

#include "cuda/lattice/args.h"
#include "cuda/write/groups.cuh"
#include "reference/read.h"

/* Where a brick starts: along the source's axes, in samples of the output; and
 * in the slots, but for a slot's offset. */
struct Corner
{
  int along[2];
  uint32_t address;
};

struct Spot
{
  int column, row;
};

CR_DEVICE int
source_index (const CrBrickAxis &axis, int tap)
{
  return axis.first_tap + axis.direction * tap;
}

CR_DEVICE int
clamped_index (const CrBrickAxis &axis, int tap)
{
  return cr_clamp_to (source_index (axis, tap), axis.last_sample);
}

/* Calls `function` with what turns a word's two fields into working values. */
template <class Function>
CR_DEVICE void
with_rounding (const CrBrickChannel &channel, Function function)
{
  if (channel.gain)
    function ([gain = channel.gain] (uint32_t pair) { return pair * gain; });
  else
    function ([own = channel] (uint32_t pair) {
      return (__vminu2 (pair, own.most) + own.bias) >> own.drop & own.kept;
    });
}

/* Leaves one channel in its slot. fields (first, second) gives a word with the
 * fields at two Spots, which transposes the brick at no cost. */
template <bool TRANSPOSED, int COLUMNS, int ROWS, class Fields>
CR_DEVICE void
put_brick (const CrBrickChannel &channel, uint32_t address, Fields fields)
{
  constexpr int WIDTH = TRANSPOSED ? ROWS : COLUMNS,
                HEIGHT = TRANSPOSED ? COLUMNS : ROWS;

  with_rounding (channel, [&] (auto working_values) {
    CR_UNROLL
    for (int y = 0; y < HEIGHT; y++) {
      Words<WIDTH / 2> words;

      CR_UNROLL
      for (int x = 0; x < WIDTH; x += 2)
        words.w[x / 2] = working_values (TRANSPOSED
                ? fields (Spot{ y, x }, Spot{ y, x + 1 })
                : fields (Spot{ x, y }, Spot{ x + 1, y }));
      store_slot (address + channel.slot + y * CR_SLOT_PITCH, words);
    }
  });
}

/* Each sample is one of the source's. Those beyond it are arbitrary. */
template <bool TRANSPOSED, int BYTES>
struct PickedBrick
{
  static constexpr int COLUMNS = cr_picked_brick_side (BYTES, 0),
                       ROWS = cr_picked_brick_side (BYTES, 1),
                       WORDS = COLUMNS * BYTES / 4;

  static CR_DEVICE void make (const CrLatticePass &pass, Corner corner)
  {
    const CrPlane &plane = pass.plane[0];
    const bool flips = pass.axis[0].direction < 0;
    const int start = BYTES *
        source_index (pass.axis[0], corner.along[0] + flips * (COLUMNS - 1));
    const uint8_t *column = opaque (plane.data + start);
    Words<WORDS> rows[ROWS];
    auto row_at = [&] (const uint8_t *first, int j) {
      return rows_below (first,
          clamped_index (pass.axis[1], corner.along[1] + j), plane.stride);
    };

    if ((start >= 0) & (start + 4 * WORDS <= plane.row_bytes) &
        is_aligned ({ (uint8_t *) column, plane.stride, 0, 0 },
            words_alignment (WORDS))) {
      CR_UNROLL
      for (int j = 0; j < ROWS; j++)
        rows[j] = load_words<WORDS, true> (row_at (column, j), 0, 4 * WORDS);
    } else if ((start >= 0) & (start + 4 * WORDS + 4 <= plane.row_bytes) &
        (plane.stride % 4 == 0)) {
      const uint32_t skew = (uint32_t) (uintptr_t) column % 4;

      CR_UNROLL
      for (int j = 0; j < ROWS; j++) {
        const uint32_t *from = (const uint32_t *) row_at (column - skew, j);
        Words<WORDS + 1> around;

        CR_UNROLL
        for (int i = 0; i <= WORDS; i++)
          around.w[i] = __ldca (from + i);
        rows[j] = skip_bytes (around, (int) skew);
      }
    } else {
      CR_UNROLL
      for (int j = 0; j < ROWS; j++)
        rows[j] = load_words<WORDS, false> (
            row_at (plane.data, j), start, plane.row_bytes);
    }
    if (flips) {
      CR_UNROLL
      for (Words<WORDS> &row : rows)
        row = rearrange<WORDS> (row, [] (int i) {
          return (COLUMNS - 1 - i / BYTES) * BYTES + i % BYTES;
        });
    }

    CR_UNROLL
    for (int c = 0; c < CR_MIN (BYTES, CR_MAX_CHANNELS); c++) {
      const CrBrickChannel &channel = pass.channel[c];
      /* What a channel's `bytes` count from. */
      const int lead = BYTES == 3 ? c : BYTES == 8 ? c / 2 * 4 : 0;
      const uint32_t bytes = BYTES % 2 ? 0 : channel.bytes, mask = channel.mask;

      if (!channel.slot)
        continue;
      put_brick<TRANSPOSED, COLUMNS, ROWS> (
          channel, corner.address, [&] (Spot first, Spot second) {
            const int a = first.column * BYTES + lead,
                      b = second.column * BYTES + lead;

            return mask &
                __byte_perm (rows[first.row].w[a / 4],
                    rows[second.row].w[b / 4],
                    bytes + a % 4 * 0x11 + (4 + b % 4) * 0x1100);
          });
    }
  }
};

/* The least of bricks, which is loaded and put apart. */
template <int BYTES>
struct PickedSample
{
  static constexpr int COLUMNS = 1, ROWS = 1;

  bool exists = false;
  uint32_t address = 0; /* as Corner has it */
  CrSample sample = 0;

  CR_DEVICE void load (const CrLatticePass &pass, Corner corner)
  {
    exists = true;
    address = corner.address;
    sample = cr_load (address_of (pass.plane[0],
                          BYTES * source_index (pass.axis[0], corner.along[0]),
                          source_index (pass.axis[1], corner.along[1])),
        BYTES);
  }

  CR_DEVICE void put (const CrLatticePass &pass) const
  {
    CR_UNROLL
    for (int c = 0; c < CR_MIN (BYTES, CR_MAX_CHANNELS); c++) {
      const CrBrickChannel &channel = pass.channel[c];
      const uint32_t field = channel.mask &
          __byte_perm ((uint32_t) (sample >> (BYTES == 8 ? c / 2 * 32 : 0)), 0,
              channel.bytes);

      if (exists && channel.slot)
        with_rounding (channel, [&] (auto working_values) {
          shared_ref<uint16_t> (address + channel.slot) =
              (uint16_t) working_values (field);
        });
    }
  }
};

/* Fills `codes` with those of both channels, from a brick's first tap on. */
template <int COLUMNS, int ROWS>
CR_DEVICE void
load_chroma (const CrLatticePass &pass, int left, int top,
    uint32_t (&codes)[ROWS][COLUMNS])
{
  int rows[ROWS];
  auto load = [&] (bool has_two_planes, auto sample) {
    using Sample = decltype (sample);

    CR_UNROLL
    for (int i = 0; i < COLUMNS; i++) {
      const uint32_t offset =
          sizeof (Sample) * clamped_index (pass.axis[0], left + i);
      const uint8_t *columns[2] = { opaque (pass.plane[0].data + offset),
        opaque (pass.plane[1].data + offset) };

      CR_UNROLL
      for (int j = 0; j < ROWS; j++) {
        auto from = [&] (int plane) -> uint32_t {
          return __ldca ((const Sample *) rows_below (
              columns[plane], rows[j], pass.plane[plane].stride));
        };
        const uint32_t first = from (0);

        codes[j][i] = __byte_perm (
            first, has_two_planes ? from (1) : first, pass.both_fields);
      }
    }
  };

  CR_UNROLL
  for (int j = 0; j < ROWS; j++)
    rows[j] = clamped_index (pass.axis[1], top + j);
  if (pass.sample_bytes == 1)
    load (true, uint8_t ());
  else if (pass.sample_bytes == 4)
    load (false, uint32_t ());
  else if (pass.has_two_planes)
    load (true, uint16_t ());
  else
    load (false, uint16_t ());
  if (pass.has_spare_bits) {
    CR_UNROLL
    for (int i = 0; i < ROWS * COLUMNS; i++) {
      uint32_t &pair = codes[i / COLUMNS][i % COLUMNS];

      pair = pair >> pass.field_shift & pass.channel[0].mask;
    }
  }
}

/* One sample along an axis; tap (i) gives the brick's taps. */
template <int STRIDE, class Tap>
CR_DEVICE uint32_t
weigh_taps (const CrBrickAxis &axis, int sample, Tap tap)
{
  uint32_t sum = 0;

  CR_UNROLL
  for (int i = 0; i < cr_brick_taps (STRIDE); i++)
    sum += axis.weights[sample % 2][i] *
        tap (cr_brick_first_tap (STRIDE, sample) + i);
  return sum;
}

/* Sums of up to 12 bits in sixteenths fit half a word, so one multiplication
 * serves both channels. */
template <bool TRANSPOSED, int STRIDE_X, int STRIDE_Y>
struct FilteredBrick
{
  static constexpr int COLUMNS =
                           cr_filtered_brick_side (STRIDE_X, 0, TRANSPOSED),
                       ROWS = cr_filtered_brick_side (STRIDE_Y, 1, TRANSPOSED),
                       TAPS_X = cr_brick_first_tap (STRIDE_X, COLUMNS - 1) +
      cr_brick_taps (STRIDE_X),
                       TAPS_Y = cr_brick_first_tap (STRIDE_Y, ROWS - 1) +
      cr_brick_taps (STRIDE_Y);

  static CR_DEVICE void make (const CrLatticePass &pass, Corner corner)
  {
    uint32_t codes[TAPS_Y][TAPS_X], sums[ROWS][COLUMNS];

    load_chroma (pass, corner.along[0] * STRIDE_X >> 1,
        corner.along[1] * STRIDE_Y >> 1, codes);
    CR_UNROLL
    for (int j = 0; j < ROWS; j++) {
      uint32_t row[TAPS_X];

      CR_UNROLL
      for (int i = 0; i < TAPS_X; i++)
        row[i] = weigh_taps<STRIDE_Y> (
            pass.axis[1], j, [&] (int tap) { return codes[tap][i]; });
      CR_UNROLL
      for (int i = 0; i < COLUMNS; i++)
        sums[j][i] = weigh_taps<STRIDE_X> (
            pass.axis[0], i, [&] (int tap) { return row[tap]; });
    }
    CR_NO_UNROLL
    for (int c = 0; c < 2; c++)
      put_brick<TRANSPOSED, COLUMNS, ROWS> (
          pass.channel[c], corner.address, [&] (Spot first, Spot second) {
            return __byte_perm (sums[first.row][first.column],
                sums[second.row][second.column], 0x5410 + c * 0x2222);
          });
  }
};
