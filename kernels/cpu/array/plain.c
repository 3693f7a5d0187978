/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Nearest and plain bilinear, in pieces within which a tap's address is linear
 * in its place: a block within the picture, or part of a row, which is cut
 * where its taps pass to a border or from one repeat to the next. */
#include "cpu/array/floats.h"

#include <stdlib.h>

/* A prefetch is for every so many taps, this many pixels on. */
#define PREFETCH_STEP 7
#define LOOK_AHEAD 128

/* A piece along one axis of the source. */
typedef struct
{
  int first; /* the first pixel's tap, in the window */
  int direction; /* 1, -1, or 0 where the border repeats one tap */
} Line;

/* Returns for how many of `count` pixels the line holds, which may be none. */
CR_INLINE int
follow_axis (const CrArrayItem *item, int axis, int64_t place, int64_t step,
    int count, Line *line)
{
  const int size = item->axis[axis].size, tap = cr_whole (place),
            more = item->filter != CR_FILTER_NEAREST;
  int64_t low = 0, high = size, room;

  *line = (Line){ tap, 1 };
  if ((unsigned) tap >= (unsigned) (size - more)) {
    if (item->border == CR_BORDER_SPHERE)
      return 0;
    line->first = cr_border_index (item->border, tap, size);
    if (item->border <= CR_BORDER_CLAMP) {
      low = tap < 0 ? INT32_MIN / 2 : size - 1;
      high = tap < 0 ? 1 : INT32_MAX / 2;
      line->direction = 0;
    } else {
      low = tap - cr_border_index (CR_BORDER_WRAP, tap, size);
      high = low + size;
      line->direction =
          item->border == CR_BORDER_MIRROR && low / size % 2 ? -1 : 1;
    }
  }
  if (tap + more >= high)
    return 0;
  room = step < 0 ? place - low * CR_ONE : (high - more) * CR_ONE - 1 - place;
  return llabs (step) * (count - 1) <= room ? count
                                            : (int) (room / llabs (step)) + 1;
}

/* Two taps side by side. Bytes and halves share the first word. */
CR_INLINE void
fetch_pair (CrType type, const uint8_t *from, int across, uint32_t *words)
{
  const int bytes = cr_type_bytes (type);
  uint64_t pair = 0;

  if (across == bytes)
    memcpy (&pair, from, 2 * bytes);
  else
    pair = cr_load_bits (type, from) |
        (uint64_t) cr_load_bits (type, from + across) << 8 * bytes;
  memcpy (words, &pair, bytes == 4 ? 8 : 4);
}

CR_INLINE void
fetch_taps (CrType type, const uint8_t *from, int across, const Taps *taps,
    uint32_t *upper, uint32_t *lower)
{
  const uint8_t *below = from + taps->down;
  const intptr_t words = type == CR_FLOAT32 ? 2 : 1, count = taps->count;

  _Pragma ("GCC unroll 4") for (intptr_t i = 0; i < count; i++)
  {
    intptr_t offset = taps->offsets[i];

    /* The compiler's vector code for this loop is half as fast. */
    __asm__("" : "+r"(offset));
    fetch_pair (type, from + offset, across, &upper[words * i]);
    fetch_pair (type, below + offset, across, &lower[words * i]);
  }
}

CR_INLINE uint32_t
tap_of_pair (CrType type, const uint32_t *words, int pixel, int side)
{
  const int bits = 8 * cr_type_bytes (type);

  return bits == 32 ? words[2 * pixel + side]
                    : words[pixel] >> side * bits & ((1u << bits % 32) - 1);
}

CR_INLINE void
mix_channel (CrType type, CrFilter filter, const uint8_t *from,
    const Taps *taps, uint32_t *restrict bits)
{
  const int count = taps->count, across = taps->across;
  uint32_t upper[2 * MAX_PIXELS], lower[2 * MAX_PIXELS];

  if (filter == CR_FILTER_NEAREST) {
    for (int i = 0; i < count; i++)
      bits[i] = cr_load_bits (type, from + taps->offsets[i]);
    return;
  }
  if (across == cr_type_bytes (type) && type == CR_FLOAT32) {
    mix_plane (from, taps, bits);
    return;
  }
  if (across == cr_type_bytes (type))
    fetch_taps (type, from, cr_type_bytes (type), taps, upper, lower);
  else
    fetch_taps (type, from, across, taps, upper, lower);
  for (int i = 0; i < count; i++) {
    const uint32_t four[] = { tap_of_pair (type, upper, i, 0),
      tap_of_pair (type, upper, i, 1), tap_of_pair (type, lower, i, 0),
      tap_of_pair (type, lower, i, 1) };

    bits[i] = cr_array_bilinear (
        type, four, taps->fractions[0][i], taps->fractions[1][i]);
  }
}

/* A place along a row, in 32.32 from a piece's first tap. */
typedef struct
{
  int64_t place[2], step[2];
} Row;

/* The whole part of `place + index * step`, in 32-bit operations: a sum
 * in 16.16 is too low by far less than half a pixel, and the exact fraction
 * mends it. */
CR_INLINE uint32_t
find_tap (int64_t place, int64_t step, uint32_t index, uint32_t fraction)
{
  const uint32_t rough =
      (uint32_t) (place >> 16) + index * (uint32_t) (step >> 16);

  return (uint32_t) ((int32_t) (rough - (fraction >> 16) + 0x8000) >> 16);
}

CR_INLINE void
add_taps (Taps *taps, const Row *row, int count)
{
  const intptr_t first = taps->count;
  const uint32_t across = taps->across, down = taps->down;

  for (int i = 0; i < count; i++) {
    const uint32_t x = (uint32_t) row->place[0] + i * (uint32_t) row->step[0],
                   y = (uint32_t) row->place[1] + i * (uint32_t) row->step[1];

    taps->offsets[first + i] =
        (int32_t) (find_tap (row->place[0], row->step[0], i, x) * across +
            find_tap (row->place[1], row->step[1], i, y) * down);
    taps->fractions[0][first + i] = x;
    taps->fractions[1][first + i] = y;
  }
  taps->count += count;
}

/* No processor foresees a walk across rows. */
CR_INLINE void
prefetch_taps (const uint8_t *from, const Taps *taps, int64_t ahead)
{
  const int step = abs (taps->across) > 4 ? PREFETCH_STEP / 2 : PREFETCH_STEP;

  for (int i = 0; i < taps->count; i += step)
    __builtin_prefetch (
        (const void *) ((uintptr_t) from + ahead + taps->offsets[i]), 0, 2);
}

/* Returns false, having done nothing, unless both sides are packed float32. */
CR_INLINE bool
mix_packed (
    const CrArrayPicture *picture, Run run, int64_t first, const Taps *taps)
{
  const CrArray *array = picture->array;
  const int channels = array->channels, values = (run.end - run.x) * channels;
  const uint8_t *from = picture->src->plane[0].data + first;
  uint32_t bits[CR_MAX_CHANNELS * (MAX_PIXELS + FLOAT_LANES)];

  if (channels < 3 || array->from.type != CR_FLOAT32 || array->converts ||
      taps->across <= 0 || picture->item->filter == CR_FILTER_NEAREST ||
      !cr_array_is_packed (array, &array->from, picture->src) ||
      !cr_array_is_packed (array, &array->to, picture->dst))
    return false;
  if (channels == 3)
    mix_pixels (3, from, taps, bits);
  else
    mix_pixels (4, from, taps, bits);
  for (int i = 0; i < taps->count * channels; i += values, run.y++)
    memcpy (
        picture->dst->plane[0].data + cr_array_target (picture, run.x, run.y),
        &bits[i], values * sizeof *bits);
  return true;
}

/* The taps are those of `run` and of the rows below it. `ahead` leads from them
 * to a later piece's. */
static void
mix_piece (const CrArrayPicture *picture, Run run, int64_t first, Taps *taps,
    int64_t ahead)
{
  const CrArray *array = picture->array;
  uint32_t bits[MAX_PIXELS + FLOAT_LANES];

  memset (&taps->offsets[taps->count], 0, FLOAT_LANES * sizeof (int32_t));
  prefetch_taps (picture->src->plane[0].data + first, taps, ahead);
  if (mix_packed (picture, run, first, taps))
    return;
  for (int c = 0; c < array->channels; c++) {
    const uint8_t *from = picture->src->plane[c].data + first;

    if (c > 0 && abs (taps->across) <= cr_type_bytes (array->from.type))
      prefetch_taps (from, taps, ahead);
    CR_WITH_TYPE (
        array->from.type, mix_channel, picture->item->filter, from, taps, bits);
    cr_store_values (picture, c, run, taps->count / (run.end - run.x), bits);
  }
}

/* Whether the offsets between taps that are so far apart fit 32 bits. */
CR_INLINE bool
are_near (const CrArrayPicture *picture, int64_t columns, int64_t rows)
{
  return (llabs (columns) + 1) * abs (picture->array->from.pixel_stride) +
      (llabs (rows) + 1) * abs (picture->src->plane[0].stride) <
      INT32_MAX;
}

CR_INLINE int64_t
find_ahead (const Taps *taps, const int64_t *step)
{
  return (step[0] * LOOK_AHEAD >> 32) * taps->across +
      (step[1] * LOOK_AHEAD >> 32) * taps->down;
}

void
cr_mix_plain_run (const CrArrayPicture *picture, Run run)
{
  const CrArrayItem *item = picture->item;
  const CrPlace start = cr_array_place (picture, run.x, run.y),
                next = cr_array_place (
                    picture, run.x + (run.x + 1 < run.end), run.y);
  Row row = { .step = { next.x - start.x, next.y - start.y } };
  const int most = are_near (picture, row.step[0] * TILE_WIDTH >> 32,
                       row.step[1] * TILE_WIDTH >> 32)
      ? TILE_WIDTH
      : 1;

  for (int x = run.x, count; x < run.end; x += CR_MAX (count, 1)) {
    const int64_t place[2] = { start.x + (x - run.x) * row.step[0],
      start.y + (x - run.x) * row.step[1] };
    Line lines[2];
    Taps taps;

    count = CR_MIN (run.end - x, most);
    for (int i = 0; count && i < 2; i++) {
      count = follow_axis (item, i, place[i], row.step[i], count, &lines[i]);
      row.place[i] = (uint32_t) place[i];
    }
    if (!count) {
      cr_define_pixels (picture, (Run){ x, x + 1, run.y });
      continue;
    }
    taps.count = 0;
    taps.across = lines[0].direction * picture->array->from.pixel_stride;
    taps.down = lines[1].direction * picture->src->plane[0].stride;
    add_taps (&taps, &row, count);
    mix_piece (picture, (Run){ x, x + count, run.y },
        cr_array_source (picture, lines[0].first, lines[1].first), &taps,
        find_ahead (&taps, row.step));
  }
}

bool
cr_mix_plain_block (const CrArrayPicture *picture, Run run, int rows)
{
  const CrArrayAxis *axis = picture->item->axis;
  const int width = run.end - run.x,
            more = picture->item->filter != CR_FILTER_NEAREST;
  int64_t at[2][4], down[2], twist[2];
  int first[2];
  Taps taps;
  Row row;

  if (width < 2 || rows < 2 || !are_near (picture, axis[0].size, axis[1].size))
    return false;
  for (int i = 0; i < 4; i++) {
    const CrPlace place =
        cr_array_place (picture, run.x + i % 2, run.y + i / 2);

    at[0][i] = place.x;
    at[1][i] = place.y;
  }
  /* Places are exactly bilinear, so their extremes lie at the corners. */
  for (int i = 0; i < 2; i++) {
    row.step[i] = at[i][1] - at[i][0];
    down[i] = at[i][2] - at[i][0];
    twist[i] = at[i][3] - at[i][2] - row.step[i];
    for (int corner = 0; corner < 4; corner++) {
      const int x = corner % 2 * (width - 1), y = corner / 2 * (rows - 1);

      if ((unsigned) cr_whole (at[i][0] + x * (row.step[i] + y * twist[i]) +
              y * down[i]) >= (unsigned) (axis[i].size - more))
        return false;
    }
    first[i] = cr_whole (at[i][0]);
    row.place[i] = (uint32_t) at[i][0];
  }

  taps.across = picture->array->from.pixel_stride;
  taps.down = picture->src->plane[0].stride;
  for (int y = 0; y < rows;) {
    const Run top = { run.x, run.end, run.y + y };

    for (taps.count = 0; y < rows && taps.count + width <= MAX_PIXELS; y++) {
      if (width == BLOCK_WIDTH)
        add_taps (&taps, &row, BLOCK_WIDTH);
      else
        add_taps (&taps, &row, width);
      for (int i = 0; i < 2; i++) {
        row.place[i] += down[i];
        row.step[i] += twist[i];
      }
    }
    mix_piece (picture, top, cr_array_source (picture, first[0], first[1]),
        &taps, find_ahead (&taps, row.step));
  }
  return true;
}
