/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Bicubic, Lanczos and stretched filters. The definition sums down each column
 * of taps first, which is done here for many columns at once. */
#include "cpu/array/parts.h"

#define LANES 8

/* Filters beyond these are left to the definition. */
#define MAX_TAPS 256
#define MAX_WEIGHTS 8192
#define MAX_SUMS 8192

/* A filter along one axis, with its weights. */
typedef struct
{
  int first, count;
  const float *weights;
  float total;
} Filter;

CR_INLINE void
fill_weights (CrFilter filter, CrArrayTaps taps, float *restrict weights)
{
  for (int block = 0; block < taps.count; block += LANES) {
    CR_NO_UNROLL
    for (int i = 0; i < LANES; i++)
      weights[block + i] = cr_array_weight (filter, &taps, block + i);
  }
}

/* `weights` has room for LANES more than the taps. */
CR_INLINE Filter
weigh (CrFilter filter, CrArrayTaps taps, float *weights)
{
  Filter result = { taps.first, taps.count, weights, 0 };

  if (filter == CR_FILTER_BILINEAR)
    fill_weights (CR_FILTER_BILINEAR, taps, weights);
  else if (filter == CR_FILTER_BICUBIC)
    fill_weights (CR_FILTER_BICUBIC, taps, weights);
  else
    fill_weights (CR_FILTER_LANCZOS, taps, weights);
  for (int i = 0; i < taps.count; i++)
    result.total += weights[i];
  return result;
}

CR_INLINE bool
fits (const CrArrayPicture *picture, int axis, CrArrayTaps taps)
{
  return taps.first >= 0 && taps.count <= MAX_TAPS &&
      taps.first + taps.count <= picture->item->axis[axis].size;
}

CR_INLINE void
sum_block (CrType type, int lanes, const uint8_t *from, intptr_t across,
    intptr_t down, const Filter *rows, float *restrict sums)
{
  float block[LANES] = { 0 };

  for (int j = 0; j < rows->count; j++, from += down) {
    CR_NO_UNROLL
    for (int i = 0; i < lanes; i++)
      block[i] = fmaf (rows->weights[j],
          cr_value_of (type, cr_load_bits (type, from + i * across)), block[i]);
  }
  memcpy (sums, block, sizeof block);
}

/* Of `count` values side by side, after which the row has `spare` more. */
CR_INLINE void
sum_values (CrType type, const uint8_t *from, intptr_t across, intptr_t down,
    int count, int spare, const Filter *rows, float *sums)
{
  const int bytes = cr_type_bytes (type);

  for (int i = 0; i < count; i += LANES) {
    if (across == bytes && i + LANES <= count + spare)
      sum_block (type, LANES, from + i * bytes, bytes, down, rows, sums + i);
    else
      sum_block (type, CR_MIN (count - i, LANES), from + i * across, across,
          down, rows, sums + i);
  }
}

/* The sums down a span of columns: channel c of column i is at
 * i * column_step + c * channel_step. */
typedef struct
{
  int first, column_step, channel_step;
  float values[MAX_SUMS + LANES];
} Sums;

CR_INLINE void
sum_columns (CrType type, const CrArrayPicture *picture, bool packed, int first,
    int count, const Filter *rows, Sums *sums)
{
  const int channels = picture->array->channels,
            together = packed ? channels : 1,
            spare = picture->item->axis[0].size - first - count;
  const int64_t at = cr_array_source (picture, first, rows->first);

  sums->first = first;
  sums->column_step = together;
  sums->channel_step = packed ? 1 : count;
  for (int c = 0; c < channels; c += together)
    sum_values (type, picture->src->plane[c].data + at,
        packed ? cr_type_bytes (type) : picture->array->from.pixel_stride,
        picture->src->plane[0].stride, count * together, spare * together, rows,
        sums->values + c * count);
}

CR_INLINE uint32_t
sum_across (CrType type, const Sums *sums, int channel, const Filter *columns,
    const Filter *rows)
{
  const float *value = sums->values +
      (columns->first - sums->first) * sums->column_step +
      channel * sums->channel_step;
  float sum = 0;

  for (int i = 0; i < columns->count; i++, value += sums->column_step)
    sum = fmaf (columns->weights[i], *value, sum);
  return cr_bits_in_type (type, sum / cr_times (columns->total, rows->total));
}

CR_INLINE void
convolve_run (CrType type, const CrArrayPicture *picture, Run run)
{
  const CrArray *array = picture->array;
  const bool packed =
      cr_array_is_packed (picture->array, &picture->array->from, picture->src);
  uint32_t bits[CR_MAX_CHANNELS][TILE_WIDTH];
  float weights[2][MAX_TAPS + LANES];
  Sums sums;

  for (int x = run.x; x < run.end; x++) {
    CrArrayTaps taps[2];
    Filter columns, rows;

    cr_array_footprint (picture, x, run.y, taps);
    if (!fits (picture, 0, taps[0]) || !fits (picture, 1, taps[1])) {
      uint32_t pixel[CR_MAX_CHANNELS] = { 0 };

      cr_array_convolve (type, picture, taps, pixel);
      for (int c = 0; c < array->channels; c++)
        bits[c][x - run.x] = pixel[c];
      continue;
    }
    columns = weigh (picture->item->filter, taps[0], weights[0]);
    rows = weigh (picture->item->filter, taps[1], weights[1]);
    sum_columns (
        type, picture, packed, columns.first, columns.count, &rows, &sums);
    for (int c = 0; c < array->channels; c++)
      bits[c][x - run.x] = sum_across (type, &sums, c, &columns, &rows);
  }
  for (int c = 0; c < array->channels; c++)
    cr_store_values (picture, c, run, 1, bits[c]);
}

void
cr_convolve_run (const CrArrayPicture *picture, Run run)
{
  CR_WITH_TYPE (picture->array->from.type, convolve_run, picture, run);
}

/* The filters of a tile along one axis of the source. */
typedef struct
{
  int count;
  Filter filter[TILE_WIDTH];
  float weights[MAX_WEIGHTS + LANES];
} Filters;

/* They are those of the tile's first row, or of its first column. */
static bool
find_filters (const CrArrayPicture *picture, int axis, bool along_row, Run run,
    int rows, Filters *filters)
{
  filters->count = along_row ? run.end - run.x : rows;
  for (int i = 0, used = 0; i < filters->count; i++) {
    const CrArrayAxis *own = &picture->item->axis[axis];
    const CrArrayTaps taps = cr_array_taps (picture->item->filter, own,
        cr_linear_at (
            &own->position, run.x + along_row * i, run.y + !along_row * i),
        own->stretch);

    if (!fits (picture, axis, taps) || used + taps.count > MAX_WEIGHTS)
      return false;
    filters->filter[i] =
        weigh (picture->item->filter, taps, filters->weights + used);
    used += taps.count;
  }
  return true;
}

CR_INLINE bool
scale_tile (CrType type, const CrArrayPicture *picture, Run run,
    bool transposed, const Filters *columns, const Filters *rows)
{
  const Filter *a = &columns->filter[0],
               *b = &columns->filter[columns->count - 1];
  const int first = CR_MIN (a->first, b->first),
            channels = picture->array->channels,
            count = CR_MAX (a->first + a->count, b->first + b->count) - first;
  const bool packed =
      cr_array_is_packed (picture->array, &picture->array->from, picture->src);
  uint32_t bits[CR_MAX_CHANNELS][TILE_HEIGHT][TILE_WIDTH];
  Sums sums;

  if (count * channels > MAX_SUMS)
    return false;
  for (int j = 0; j < rows->count; j++) {
    sum_columns (type, picture, packed, first, count, &rows->filter[j], &sums);
    for (int c = 0; c < channels; c++) {
      for (int i = 0; i < columns->count; i++)
        bits[c][transposed ? i : j][transposed ? j : i] =
            sum_across (type, &sums, c, &columns->filter[i], &rows->filter[j]);
    }
  }
  for (int y = 0; y < (transposed ? columns : rows)->count; y++) {
    for (int c = 0; c < channels; c++)
      cr_store_values (
          picture, c, (Run){ run.x, run.end, run.y + y }, 1, bits[c][y]);
  }
  return true;
}

bool
cr_scale_tile (const CrArrayPicture *picture, Run run, int rows)
{
  const CrLinear *x = &picture->item->axis[0].position,
                 *y = &picture->item->axis[1].position;
  const bool transposed = x->per_y != 0;
  Filters across, down;

  return !picture->item->mesh.shift &&
      (transposed ? !x->per_x && !y->per_y : !y->per_x) &&
      find_filters (picture, 0, !transposed, run, rows, &across) &&
      find_filters (picture, 1, transposed, run, rows, &down) &&
      CR_WITH_TYPE (picture->array->from.type, scale_tile, picture, run,
          transposed, &across, &down);
}
