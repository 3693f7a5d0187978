/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Nearest where the map is parallel to the axes, and shrinks by up to a half.
 * All rows then keep the same columns, so shuffles pick whole samples out of
 * them, and what is left maps one to one. */
#include "cpu/mix/slices.h"

#include <stdlib.h>

/* The longest row of picked samples. */
#define ROW_BYTES (TILE_WIDTH * MAX_SAMPLE_BYTES)
_Static_assert(MAX_TILE_ROWS <= TILE_WIDTH, "a turned area's are no longer");

/* One vector of such a row. Each of its slices is picked out of two of the
 * source, which lie side by side. */
typedef struct
{
  Bytes pattern;
  intptr_t from[SLICES], to;
} Picker;

typedef struct
{
  int left, width; /* of the columns that are read */
  int count;
  Picker picker[ROW_BYTES / VECTOR_BYTES];
} Pickers;

/* The tile's samples along one axis of the source. */
typedef struct
{
  int64_t first, step;
  int count, size;
  CrBorder border;
} Line;

static Line
find_line (const Pass *pass, int axis)
{
  const CrLinear *position = cr_pass_position (&pass->plan, axis);
  const CrItem *item = pass->tile->item;
  const Area area = pass->tile->area;

  return (Line){ cr_linear_at (position, area.x, area.y),
    position->per_x + position->per_y,
    axis == item->transposed ? area.width : area.height,
    axis ? pass->plan.src_height : pass->plan.src_width, item->border };
}

CR_INLINE int
source_index (const Line *line, int i)
{
  const int index = cr_whole (line->first + i * line->step);

  return (unsigned) index < (unsigned) line->size
      ? index
      : cr_border_index (line->border, index, line->size);
}

/* For a row of `length` bytes, at least a vector. Returns false if its samples
 * lie too far apart, as they may where a border folds. */
static bool
find_pickers (int bytes, const Line *line, int length, Pickers *pickers)
{
  const int first = source_index (line, 0),
            last = source_index (line, line->count - 1);
  const int width = CR_MAX (
                abs (last - first) + 1, CR_CEIL_DIV (2 * SLICE_BYTES, bytes)),
            left = CR_MIN (CR_MIN (first, last), line->size - width);
  /* For each byte: where its sample starts, and where it lies itself. */
  uint16_t starts[ROW_BYTES + 8], offsets[ROW_BYTES + 8];
  Halves reached = { 0 };

  for (int i = 0; i * bytes < length; i++) {
    const int column = source_index (line, CR_MIN (i, line->count - 1)) - left;
    const U16x8 start = (U16x8){ 0 } + (uint16_t) (column * bytes);

    if ((unsigned) column >= (unsigned) width)
      return false;
    store_16 ((uint8_t *) (starts + i * bytes), (U32x4) start);
    store_16 ((uint8_t *) (offsets + i * bytes),
        (U32x4) (start + (U16x8){ 0, 1, 2, 3, 4, 5, 6, 7 }));
  }

  pickers->left = left;
  pickers->width = width;
  pickers->count = CR_CEIL_DIV (length, VECTOR_BYTES);
  for (int i = 0; i < pickers->count; i++) {
    Picker *picker = &pickers->picker[i];
    Halves at[2];

    picker->to = CR_MIN (i * VECTOR_BYTES, length - VECTOR_BYTES);
    for (int w = 0; w < SLICES; w++) {
      const uint16_t *run = starts + picker->to + w * SLICE_BYTES;

      picker->from[w] = CR_MIN (CR_MIN (run[0], run[SLICE_BYTES - 1]),
          width * bytes - 2 * SLICE_BYTES);
    }
    EACH_HALF (h) {
      at[h] = load (offsets + picker->to + h * LANES) -
          (uint16_t) picker->from[h * (SLICES - 1)];
      reached |= at[h];
    }
    picker->pattern = (Bytes) to_bytes (at[0], at[1]);
  }
  return left >= 0 && width * bytes <= UINT16_MAX &&
      !any (reached / (2 * SLICE_BYTES));
}

CR_INLINE Halves
pick_samples (const uint8_t *row, const Picker *picker)
{
  const Halves first = load_slices (row, picker->from),
               second = load_slices (row + SLICE_BYTES, picker->from);
  const Bytes pattern = picker->pattern;

#if BLOCKS == 4
  return pick_from_two (first, second, pattern);
#else
  /* Either sum has NO_BYTE's bit where the byte lies in the other slice. */
  return pick (first, (pattern + (NO_BYTE - SLICE_BYTES)) & (NO_BYTE | 15)) |
      pick (second, pattern - SLICE_BYTES);
#endif
}

/* Picks from `count` of the tile's source rows, from number `first` on. */
static void
pick_rows (const Pass *pass, const Pickers *pickers, Line down, int first,
    int count, uint8_t *to, intptr_t stride)
{
  const CrPlane plane = pass->source.plane;
  const Area columns = { pickers->left, 0, pickers->width, 1 };
  const Picker *end = pickers->picker + pickers->count;
  const bool joins = pass->bytes != pass->plane_bytes;
  Copy copy;

  for (int i = first; i < first + count; i++, to += stride) {
    const int y = source_index (&down, i);
    const uint8_t *row = joins
        ? cr_read_extent (pass, (Area){ columns.x, y, columns.width, 1 }, &copy)
              .data
        : cr_row (&plane, y) + columns.x * pass->bytes;

    prefetch_ahead (pass, columns, y);

    for (const Picker *picker = pickers->picker; picker < end; picker++)
      store (to + picker->to, pick_samples (row, picker));
  }
}

static void
drop_bits (Rounding rounding, Area area, Slot *slot)
{
  for (int y = 0; y < area.height; y++) {
    for (int x = 0; x < area.width; x += LANES)
      store (&slot->at[y][x], round_halves (rounding, load (&slot->at[y][x])));
  }
}

/* Picks LANES rows at a time, which then are still in the first-level cache. */
static void
fill_slots (const Pass *pass, const Pickers *pickers, Line down, int columns)
{
  const bool transposed = pass->tile->item->transposed;
  _Alignas(CR_CACHE_LINE) uint8_t picked[LANES][ROW_BYTES];
  const intptr_t stride = pickers->count * (intptr_t) VECTOR_BYTES;
  Turned turned = { .orientation = transposed * CR_TRANSPOSE,
    .pitch = TILE_WIDTH };
  Rounding roundings[CR_MAX_CHANNELS];

  for (int c = 0; c < pass->n_channels; c++) {
    roundings[c] = find_rounding (&pass->channel[c].rounding, CR_FINE_BITS);
    turned.gain[c] = roundings[c].gain;
  }
  for (int i = 0; i < down.count; i += LANES) {
    const int rows = CR_MIN (down.count - i, LANES);

    for (int c = 0; c < pass->n_channels; c++)
      turned.data[c] =
          pass->channel[c].slot->at[0] + i * (transposed ? 1 : TILE_WIDTH);
    pick_rows (pass, pickers, down, i, rows, (uint8_t *) picked, stride);
    clear_unused ((uint8_t *) picked + rows * stride,
        transposed * (LANES - rows) * stride);
    cr_unpack_turned (pass, (Raster){ (uint8_t *) picked, stride },
        (Area){ 0, 0, columns, transposed ? LANES : rows }, &turned);
  }
  for (int c = 0; c < pass->n_channels; c++) {
    if (roundings[c].drop)
      drop_bits (roundings[c], pass->tile->area, pass->channel[c].slot);
  }
}

void
cr_mix_by_picking (const Pass *pass)
{
  const Line across = find_line (pass, 0), down = find_line (pass, 1);
  const int multiple =
      pass->tile->item->transposed ? turned_columns (pass->bytes) : LANES;
  const int columns = (across.count + multiple - 1) & -multiple;
  Pickers pickers;

  if (can_pick (pass->tile->item, &pass->plan) &&
      find_pickers (pass->bytes, &across,
          CR_MAX (columns * pass->bytes, VECTOR_BYTES), &pickers))
    fill_slots (pass, &pickers, down, columns);
  else
    cr_mix_subtiles (pass);
}
