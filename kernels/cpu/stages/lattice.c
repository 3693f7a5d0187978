/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The lattice mixer. It filters a tile's source as that lies, in 16 bits, and
 * turns the result. */
#include "stages.h"

/* Each filtered axis adds this many bits. */
#define AXIS_BITS 2

/* Subsampling doubles a half-size tile, and taps add up to a vector. */
#define PLANE_SIZE ((TILE_WIDTH + 2 * LANES) * (TILE_ROWS + 2 * LANES))

/* A CrLatticeAxis for one tile, in the source's direction. */
typedef struct
{
  int start, length; /* of what it reads */
  int count; /* of what it gives */
  int first[2], stride;
  uint16_t weights[2][3];
  bool flips, filters;
} Axis;

typedef struct
{
  const uint16_t *data;
  intptr_t pitch;
} Rows;

static Axis
find_axis (const CrLatticeAxis *lattice, int first, int count)
{
  Axis axis = { .count = count, .flips = lattice->stride < 0 };
  int taps = 1;

  axis.stride = axis.flips ? -lattice->stride : lattice->stride;
  for (int i = 0; i < 2; i++) {
    int sample = axis.flips ? first + count - 1 - i : first + i;

    axis.first[i] = lattice->first[sample % 2] + sample / 2 * lattice->stride;
    for (int j = 0; j < 3; j++)
      axis.weights[i][j] = lattice->weights[sample % 2][j];
    taps = CR_MAX (taps, axis.weights[i][2] ? 3 : axis.weights[i][1] ? 2 : 1);
  }
  axis.start = axis.first[0];
  axis.first[1] -= axis.first[0];
  axis.first[0] = 0;
  axis.length = (count - 1) / 2 * axis.stride + axis.first[1] + taps;
  axis.filters = axis.stride != 2 || taps > 1;
  if (!axis.filters)
    axis.length = count;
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
splat_weights (const uint16_t *weights, Halves *vectors)
{
  CR_UNROLL
  for (int i = 0; i < 3; i++)
    vectors[i] = splat (weights[i]);
}

static Rows
filter_down (const Axis *axis, Rows from, int width, uint16_t *to)
{
  for (int y = 0; y < axis->count; y++) {
    const uint16_t *row =
        from.data + (axis->first[y % 2] + y / 2 * axis->stride) * from.pitch;
    bool third = axis->weights[y % 2][2];
    Halves weights[3];

    splat_weights (axis->weights[y % 2], weights);
    for (int x = 0; x < width; x += LANES)
      store (to + y * width + x, weigh (weights, third, row + x, from.pitch));
  }
  return (Rows){ to, width };
}

CR_INLINE void
filter_rows (int stride, const Axis *axis, Rows from, int height, uint16_t *to,
    intptr_t pitch)
{
  const int count = axis->count, second = axis->first[1];
  const bool third = axis->weights[0][2] || axis->weights[1][2];
  Halves even[3], odd[3];

  splat_weights (axis->weights[0], even);
  splat_weights (axis->weights[1], odd);
  for (int y = 0; y < height; y++, from.data += from.pitch, to += pitch) {
    for (int x = 0; x < count; x += stride == 1 ? 2 * LANES : LANES) {
      const uint16_t *at = from.data + x * stride / 2;
      Halves a = weigh (even, third, at, 1), b;

      if (stride == 1) {
        b = weigh (odd, third, at + second, 1);
        EACH_HALF (h)
          store (to + x + h * LANES,
              in_order (h, zip (2, false, a, b), zip (2, true, a, b)));
      } else if (stride == 2) {
        store (to + x, a);
      } else {
        b = weigh (even, third, at + LANES, 1);
        store (to + x,
            narrowed_in_order (narrow ((Ints) a & 0xffff, (Ints) b & 0xffff)));
      }
    }
  }
}

static Rows
filter_across (const Axis *axis, Rows from, int height, uint16_t *to)
{
  const int pitch = WHOLE_VECTORS (axis->count) + LANES;

  if (axis->stride == 1)
    filter_rows (1, axis, from, height, to, pitch);
  else if (axis->stride == 2)
    filter_rows (2, axis, from, height, to, pitch);
  else
    filter_rows (4, axis, from, height, to, pitch);
  return (Rows){ to, pitch };
}

/* Rounds values that have `bits` more than the source's, and mirrors them if
 * asked. They may already lie in the slot. */
static void
finish (const Channel *channel, int bits, Rows from, Area tile, bool mirror)
{
  const CrRounding *rounding = &channel->rounding;
  const int drop = rounding->drop - bits;
  const Halves gain = splat (drop < 0 ? 1 << -drop : 1),
               bias = splat (rounding->bias >> bits),
               limit = splat (rounding->limit);
  Slot *slot = channel->slot;

  if (drop == 0 && from.data == slot->at[0])
    return;
  for (int y = 0; y < tile.height; y++, from.data += from.pitch) {
    for (int x = 0; x < tile.width; x += LANES) {
      Halves values = mirror
          ? reverse (load (from.data + tile.width - LANES - x))
          : load (from.data + x);

      if (drop > 0)
        values =
            min_halves ((min_halves (values, ~bias) + bias) >> drop, limit);
      store (&slot->at[y][x], values * gain);
    }
  }
}

static Rows
upside_down (Rows rows, int height)
{
  return (Rows){ rows.data + (height - 1) * rows.pitch, -rows.pitch };
}

bool
cr_mix_lattice (const Pass *pass)
{
  const bool transposed = pass->canvas->item->transposed;
  _Alignas(CR_CACHE_LINE) uint16_t source[CR_MAX_CHANNELS + 1][PLANE_SIZE],
      filtered[2][PLANE_SIZE];
  Area tile = pass->canvas->tile, box;
  Axis across, down;
  int bits, fine_bits;

  tile.width = WHOLE_VECTORS (tile.width);
  tile.height = (tile.height + 7) & -8;
  across = find_axis (&pass->axes[0].lattice, transposed ? tile.y : tile.x,
      transposed ? tile.height : tile.width);
  down = find_axis (&pass->axes[1].lattice, transposed ? tile.x : tile.y,
      transposed ? tile.width : tile.height);
  bits = AXIS_BITS * (across.filters + down.filters);
  if (pass->channel[0].max << bits > UINT16_MAX)
    return false;
  fine_bits =
      CR_FINE_BITS - bits + !!pass->plan.spread[0] + !!pass->plan.spread[1];

  box = (Area){ across.start, down.start, WHOLE_VECTORS (across.length),
    down.length };
  cr_unpack (pass, box, &(Planes){ source[0], box.width, PLANE_SIZE });

  for (int c = 0; c < pass->n_channels; c++) {
    Rows rows = { source[c], box.width };
    uint16_t *slot = pass->channel[c].slot->at[0];

    /* Filtering across costs more, so it gets the fewer rows. */
    if (down.filters && down.stride > 1)
      rows = filter_down (&down, rows, box.width, filtered[0]);
    if (across.filters)
      rows = filter_across (&across, rows,
          down.stride > 1 ? down.count : down.length, filtered[1]);
    if (down.stride == 1)
      rows =
          filter_down (&down, rows, WHOLE_VECTORS (across.count), filtered[0]);

    if (down.flips)
      rows = upside_down (rows, down.count);
    if (transposed) {
      cr_transpose_halves (rows.data, rows.pitch,
          across.flips ? slot + (tile.height - 1) * TILE_WIDTH : slot,
          across.flips ? -TILE_WIDTH : TILE_WIDTH, tile.height, tile.width);
      rows = (Rows){ slot, TILE_WIDTH };
    }
    finish (&pass->channel[c], fine_bits, rows, tile,
        across.flips && !transposed);
  }
  return true;
}
