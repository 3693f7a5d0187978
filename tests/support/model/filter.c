/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One component of a picture, read at any point. */
#include "model.h"

#include <math.h>

/* Positions may be rounded to 1/256 of a sample. */
#define TIE 0.0025

static gint
border_index (gchar border, const Axis *axis, gint index)
{
  gint i = index - axis->first, size = axis->count;

  if (border == 'w') {
    i = (i % size + size) % size;
  } else if (border == 'm') {
    i = (i < 0 ? -1 - i : i) % (2 * size);
    i = i < size ? i : 2 * size - 1 - i;
  }
  return axis->first + CLAMP (i, 0, size - 1);
}

static gdouble
sinc (gdouble x)
{
  return x == 0 ? 1 : sin (G_PI * x) / (G_PI * x);
}

static gdouble
kernel (gint lobes, gdouble distance)
{
  gdouble d = fabs (distance);

  if (d >= lobes)
    return 0;
  if (lobes == 2)
    return d < 1 ? (1.5 * d - 2.5) * d * d + 1
                 : ((2.5 - 0.5 * d) * d - 4) * d + 2;
  return lobes == 1 ? 1 - d : sinc (d) * sinc (d / 3);
}

typedef struct
{
  gint index;
  gdouble weight;
} Tap;

static gdouble
reach (const Filter *filter, gint along)
{
  return filter->lobes * filter->axis[along].stretch;
}

static gint
list_taps (const Filter *filter, gint along, gdouble at, Tap *taps)
{
  const Axis *axis = &filter->axis[along];
  gdouble total = 0;
  gint n = 0;

  if (axis->drops_outside)
    at = CLAMP (at, axis->first - 0.5, axis->first + axis->count - 0.5);
  for (gint i = (gint) ceil (at - reach (filter, along));
       i <= at + reach (filter, along); i++) {
    if (axis->drops_outside &&
        (i < axis->first || i >= axis->first + axis->count))
      continue;
    taps[n].index = border_index (filter->border, axis, i);
    taps[n].weight = kernel (filter->lobes, (at - i) / axis->stretch);
    total += taps[n++].weight;
  }
  for (gint i = 0; i < n; i++)
    taps[i].weight /= total;
  return n;
}

/* From 0 to 1: the mean over the pixels that a colour sample serves. */
static gdouble
opacity (const Picture *in, gint c, gint x, gint y)
{
  gint sub_x = (gint) in->info.finfo->w_sub[c],
       sub_y = (gint) in->info.finfo->h_sub[c];
  gdouble sum = 0;

  for (gint k = 0; k < 4; k++)
    sum += AT (in, 3, MIN ((x << sub_x) + k % 2 * sub_x, in->info.width - 1),
        MIN ((y << sub_y) + k / 2 * sub_y, in->info.height - 1));
  return sum / 4 / picture_max (in, 3);
}

static gdouble
nearest (const Filter *filter, Pair at)
{
  gint index[2];

  for (gint i = 0; i < 2; i++) {
    gint low = border_index (
        filter->border, &filter->axis[i], (gint) lround (at.v[i] - TIE));

    index[i] = border_index (
        filter->border, &filter->axis[i], (gint) lround (at.v[i] + TIE));
    if (index[i] != low)
      return NAN;
  }
  return AT (filter->picture, filter->c, index[0], index[1]);
}

static gdouble
probe_at (const Filter *filter, Pair at)
{
  const Picture *in = filter->picture;
  gdouble sum = 0, total = 0;
  Tap *columns, *rows;
  gint n_columns, n_rows;

  columns = g_newa (Tap, (gsize) (2 * reach (filter, 0)) + 2);
  rows = g_newa (Tap, (gsize) (2 * reach (filter, 1)) + 2);
  n_columns = list_taps (filter, 0, at.v[0], columns);
  n_rows = list_taps (filter, 1, at.v[1], rows);
  for (const Tap *row = rows; row < rows + n_rows; row++) {
    for (const Tap *column = columns; column < columns + n_columns; column++) {
      gdouble weight = row->weight * column->weight *
          (filter->by_alpha ? opacity (in, filter->c, column->index, row->index)
                            : 1);

      sum += weight * AT (in, filter->c, column->index, row->index);
      total += weight;
    }
  }
  /* Alpha that overshoots comes out opaque, and colour may then ignore it. */
  return total >= 0.5 && total < 1 + NOISE
      ? CLAMP (sum / total, 0, picture_max (in, filter->c))
      : NAN;
}

/* Probes count alike, whatever their alpha. */
gdouble
filter_at (const Filter *filter, Pair at)
{
  const gdouble across = filter->axis[0].probe, down = filter->axis[1].probe;
  gdouble sum = 0;

  if (filter->lobes == 0)
    return nearest (filter, at);
  if (across == 0 && down == 0)
    return probe_at (filter, at);
  for (gint i = 0; i < 4; i++)
    sum += probe_at (filter,
        (Pair){ { at.v[0] + (i & 1 ? across : -across),
            at.v[1] + (i & 2 ? down : -down) } });
  return sum / 4;
}
