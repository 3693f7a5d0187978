/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The lattice mixer. It reads a tile's source turned, and filters in 16 bits
 * what does not map one to one. */
#include "cpu/mix/mix.h"

/* Each filtered axis adds this many bits. */
#define AXIS_BITS 2

/* Subsampling doubles a half-size tile, and taps add up to a vector. */
#define PLANE_SIZE ((TILE_WIDTH + 2 * LANES) * (2 * TILE_ROWS + 16))

/* How far the filters read beyond a plane's last row: down, and then across. */
#define SPILL_ROWS 4
#define SPILL_BYTES (4 * VECTOR_BYTES + 4)

/* A CrLatticeAxis for one tile, in the output's direction. */
typedef struct
{
  int start, length; /* of what it reads in the source */
  int second, stride; /* the first taps of samples 1 and 2 */
  int weights[2][3];
  bool flips, filters, third;
} Axis;

static Axis
find_axis (const CrLatticeAxis *lattice, int first, int count, int multiple)
{
  const int sign = lattice->stride < 0 ? -1 : 1;
  Axis axis = { .stride = sign * lattice->stride, .flips = sign < 0 };
  int starts[2], taps[2];

  for (int i = 0; i < 2; i++) {
    const uint8_t *weights = lattice->weights[(first + i) % 2];

    taps[i] = weights[2] ? 3 : weights[1] ? 2 : 1;
    starts[i] = lattice->first[(first + i) % 2] +
        (first + i) / 2 * lattice->stride + (axis.flips ? taps[i] - 1 : 0);
    for (int j = 0; j < taps[i]; j++)
      axis.weights[i][j] = weights[axis.flips ? taps[i] - 1 - j : j];
  }
  axis.second = sign * (starts[1] - starts[0]);
  axis.third = CR_MAX (taps[0], taps[1]) == 3;
  axis.filters = axis.stride != 2 || taps[0] > 1;
  axis.length = (count - 1) / 2 * axis.stride +
      CR_MAX (taps[0], count % 2 ? 0 : axis.second + taps[1]);
  axis.length = (axis.length + multiple - 1) & -multiple;
  axis.start = axis.flips ? starts[0] + 1 - axis.length : starts[0];
  if (!axis.filters)
    axis.weights[0][0] = 1;
  return axis;
}

/* A tap without weight may lie beyond what was read. */
CR_INLINE Halves
weigh (const Halves *weights, bool third, const uint16_t *at, intptr_t step)
{
  Halves sum = weights[0] * load (at) + weights[1] * load (at + step);

  return third ? sum + weights[2] * load (at + 2 * step) : sum;
}

CR_INLINE void
splat_weights (const Axis *axis, int gain, Halves (*vectors)[3])
{
  CR_UNROLL
  for (int i = 0; i < 6; i++)
    vectors[i / 3][i % 3] = splat (axis->weights[i / 3][i % 3] * gain);
}

static void
filter_down (
    Axis axis, const uint16_t *from, intptr_t pitch, int rows, uint16_t *to)
{
  Halves weights[2][3];

  splat_weights (&axis, 1, weights);
  for (int y = 0; y < rows; y += 2) {
    for (intptr_t x = 0; x < pitch; x += LANES) {
      store (to + x, weigh (weights[0], axis.third, from + x, pitch));
      store (to + pitch + x,
          weigh (
              weights[1], axis.third, from + axis.second * pitch + x, pitch));
    }
    from += axis.stride * pitch;
    to += 2 * pitch;
  }
  clear_unused (to, SPILL_BYTES);
}

/* Every second sample of two vectors. Values that are filtered fit 15 bits. */
CR_INLINE Halves
subsample (Halves first_two, Halves last, const uint16_t *at)
{
  Wide sum;

  EACH_HALF (h)
    sum.half[h] = dot_pairs (load (at + h * LANES), first_two) +
        dot_pairs (load (at + h * LANES + 2), last);
  return narrowed_in_order (narrow (sum.half[0], sum.half[1]));
}

CR_INLINE void
filter_rows (int stride, const Axis *axis, Rounding rounding,
    const uint16_t *from, intptr_t pitch, Area area, Slot *to)
{
  const int *own = axis->weights[0];
  const intptr_t second = axis->second;
  const bool third = axis->third;
  const Halves first_two = splat_pair (own[0], own[1]),
               last = splat_pair (own[2], 0), gain = splat (rounding.gain);
  Halves weights[2][3];

  splat_weights (axis, rounding.gain, weights);
  for (int y = 0; y < area.height; y++, from += pitch) {
    for (int x = 0; x < area.width; x += 2 * LANES) {
      const uint16_t *at = from + x / 2 * stride;
      Halves sums[2];

      EACH_HALF (h) {
        sums[h] = stride == 4
            ? subsample (first_two, last, at + 2 * h * LANES) * gain
            : stride == 2 ? weigh (weights[0], third, at + h * LANES, 1)
                          : weigh (weights[h], third, at + h * second, 1);
        if (rounding.drop)
          sums[h] = round_halves (rounding, sums[h]);
      }
      EACH_HALF (h)
        store (&to->at[y][x + h * LANES],
            stride > 1 ? sums[h] : interleave (2, h, sums[0], sums[1]));
    }
  }
}

static void
filter_across (const Axis *axis, Rounding rounding, const uint16_t *from,
    intptr_t pitch, Area area, Slot *to)
{
  if (axis->stride == 1)
    filter_rows (1, axis, rounding, from, pitch, area, to);
  else if (axis->stride == 2)
    filter_rows (2, axis, rounding, from, pitch, area, to);
  else
    filter_rows (4, axis, rounding, from, pitch, area, to);
}

static void
filter (
    const Axis *axes, Rounding rounding, uint16_t *from, Area area, Slot *to)
{
  _Alignas(CR_CACHE_LINE) uint16_t filtered[PLANE_SIZE];

  clear_unused (from + axes[0].length * axes[1].length,
      axes[1].filters ? 2 * SPILL_ROWS * axes[0].length : SPILL_BYTES);
  if (axes[1].filters)
    filter_down (axes[1], from, axes[0].length, area.height, filtered);
  filter_across (&axes[0], rounding, axes[1].filters ? filtered : from,
      axes[0].length, area, to);
}

/* Where sums would outgrow 16 bits, the values' two bytes are filtered apart.
 * The sums have `bits` fewer than fine values. */
static void
filter_deep (const Axis *axes, int bits, const Channel *channel,
    uint16_t *values, Area area)
{
  _Alignas(CR_CACHE_LINE) uint16_t low_bytes[PLANE_SIZE];
  Slot low;

  for (int i = 0; i < axes[0].length * axes[1].length; i += LANES) {
    store (low_bytes + i, load (values + i) & 255);
    store (values + i, load (values + i) >> 8);
  }
  filter (axes, (Rounding){ .gain = 1 }, values, area, channel->slot);
  filter (axes, (Rounding){ .gain = 1 }, low_bytes, area, &low);
  for (int y = 0; y < area.height; y++) {
    for (int x = 0; x < area.width; x += LANES) {
      uint16_t *high = &channel->slot->at[y][x];
      Wide fine;

      EACH_HALF (h)
        fine.half[h] = dot_pairs (zip (2, h, load (high), load (&low.at[y][x])),
                           splat_pair (256, 1))
            << bits;
      store (high, working_values (channel, fine));
    }
  }
}

void
cr_mix_lattice (const Pass *pass)
{
  const bool transposed = pass->tile->item->transposed;
  const Area area = pass->tile->area;
  const Axis across =
      find_axis (&pass->axes[transposed].lattice, area.x, area.width, LANES);
  const Axis down = find_axis (&pass->axes[!transposed].lattice, area.y,
      area.height, transposed ? turned_columns (pass->bytes) : 1);
  const Axis *x = transposed ? &down : &across,
             *y = transposed ? &across : &down;
  const int bits = AXIS_BITS * (across.filters + down.filters),
            missing_bits = CR_FINE_BITS - bits + !!pass->plan.spread[0] +
      !!pass->plan.spread[1];
  const Axis axes[2] = { across, down };
  const Area extent = { x->start, y->start, x->length, y->length };
  _Alignas(CR_CACHE_LINE) uint16_t source[CR_MAX_CHANNELS][PLANE_SIZE];
  Turned turned = { .orientation = x->flips * CR_FLIP_X | y->flips * CR_FLIP_Y |
        transposed * CR_TRANSPOSE,
    .looks_ahead = true };
  Rounding roundings[CR_MAX_CHANNELS];
  bool only_moves = bits == 0;
  Copy copy;

  for (int c = 0; c < pass->n_channels; c++) {
    roundings[c] = find_rounding (&pass->channel[c].rounding, missing_bits);
    only_moves &= roundings[c].drop == 0;
  }

  turned.pitch = only_moves ? TILE_WIDTH : across.length;
  for (int c = 0; c < pass->n_channels; c++) {
    turned.data[c] = only_moves ? pass->channel[c].slot->at[0] : source[c];
    turned.gain[c] = only_moves ? roundings[c].gain : 1;
  }
  cr_unpack_turned (
      pass, cr_read_extent (pass, extent, &copy), extent, &turned);

  for (int c = 0; !only_moves && c < pass->n_channels; c++) {
    const Channel *channel = &pass->channel[c];

    if (channel->max << bits > UINT16_MAX)
      filter_deep (axes, missing_bits, channel, source[c], area);
    else
      filter (axes, roundings[c], source[c], area, channel->slot);
  }
}
