/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Deinterlacing in scalar C, and the walk over rows that vector code shares. */
#include "cpu/variants.h"

#include <string.h>

static uint32_t
load_word (const CrDeinterlace *how, const uint8_t *at)
{
  uint32_t word = 0;

  for (int i = 0; i < how->word_bytes; i++)
    word |= (uint32_t) at[i] << 8 * i;
  return cr_field_order (how->word_bytes, how, word);
}

void
cr_deinterlace_row_scalar (const CrDeinterlace *how, const CrFieldRow *row)
{
  const int bytes = how->word_bytes;

  for (int x = 0; x < row->plane->src.row_bytes; x += bytes) {
    const int step = cr_field_has_room (row->plane, x) ? row->plane->step : 0;
    CrFieldTaps taps = { .far_up = load_word (how, row->now[0] + x),
      .far_down = load_word (how, row->now[6] + x),
      .old_up = load_word (how, row->old[2] + x),
      .old_down = load_word (how, row->old[4] + x) };
    uint32_t word;

    for (int i = 0; i < CR_FIELD_TAPS; i++) {
      const int at = x + (i - CR_FIELD_REACH) * step;

      taps.up[i] = load_word (how, row->now[2] + at);
      taps.down[i] = load_word (how, row->now[4] + at);
    }
    for (int i = 0; i < 3; i++) {
      taps.second[i] = load_word (how, row->now[1 + 2 * i] + x);
      taps.old_second[i] = load_word (how, row->old[1 + 2 * i] + x);
    }
    word =
        cr_field_order (bytes, how, cr_deinterlace_word (bytes, how, &taps, x));
    for (int i = 0; i < bytes; i++)
      row->out[x + i] = (uint8_t) (word >> 8 * i);
  }
}

static CrFieldRow
find_row (const CrFieldPlane *plane, int y)
{
  CrFieldRow row = { .plane = plane, .out = cr_row (&plane->dst, y) };

  for (int i = 0; i < 7; i++) {
    const int near = cr_field_row (y + i - 3, plane->src.rows);

    row.now[i] = cr_row (&plane->src, near);
    row.old[i] = cr_row (&plane->previous, near);
  }
  return row;
}

void
cr_deinterlace_planes (void (*make) (const CrDeinterlace *, const CrFieldRow *),
    const CrJob *job, int band, int n_bands)
{
  const CrDeinterlace *how = &job->deinterlace;

  for (int i = 0; i < job->src.n_planes; i++) {
    const CrFieldPlane plane = cr_field_plane (job, i);
    const int rows = plane.src.rows;

    for (int y = rows * band / n_bands; y < rows * (band + 1) / n_bands; y++) {
      const uint8_t *given = cr_row (&plane.src, y);

      memcpy (cr_row (&plane.history, y), given, plane.src.row_bytes);
      if (y % 2 == plane.second_parity && how->method != CR_FIELDS_WEAVE) {
        const CrFieldRow row = find_row (&plane, y);

        make (how, &row);
      } else {
        memcpy (cr_row (&plane.dst, y), given, plane.src.row_bytes);
      }
    }
  }
}
