/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Stores a tile's codes in the output's layout. */
#include "cpu/write/write.h"

/* A way to store that no CrLayout names. */
#define PACKED_422 (CR_LAYOUT_4_IN_8 + 1)

/* What one row of a layer is made from. */
typedef struct
{
  const uint16_t *codes[CR_MAX_CHANNELS];
  int shift[CR_MAX_CHANNELS];
  bool big_endian;
} Row;

CR_INLINE int
samples_in_step (int layout)
{
  return layout == CR_LAYOUT_BYTES_1 || layout == PACKED_422 ? 2 * LANES
                                                             : LANES;
}

/* Stores one step of samples, from number `x` on. */
CR_INLINE void
store_step (int layout, const Row *row, intptr_t x, uint8_t *to)
{
#define CODES(c) load (row->codes[c] + x)
#define FIELD(c) (CODES (c) << row->shift[c] % 16)
  Halves first, second;

  switch (layout) {
    case CR_LAYOUT_BYTES_1:
      store (to, to_bytes (CODES (0), load (row->codes[0] + x + LANES)));
      break;
    case CR_LAYOUT_BYTES_2:
      store (to, CODES (0) | CODES (1) << 8);
      break;
    case CR_LAYOUT_BYTES_3:
      store_triples (to, CODES (0) | CODES (1) << 8, CODES (2));
      break;
    case CR_LAYOUT_BYTES_4:
      store_zipped (
          2, to, CODES (0) | CODES (1) << 8, CODES (2) | CODES (3) << 8);
      break;
    case CR_LAYOUT_1_IN_2:
      first = FIELD (0);
      store (to, row->big_endian ? first << 8 | first >> 8 : first);
      break;
    case CR_LAYOUT_2_IN_4:
      store_zipped (2, to, FIELD (0), FIELD (1));
      break;
    case CR_LAYOUT_4_IN_4:
      store_zipped (2, to, FIELD (0) | FIELD (1),
          CODES (1) >> (16 - row->shift[1]) | FIELD (2) | FIELD (3));
      break;
    case CR_LAYOUT_4_IN_8:
      store_samples (4, true, to,
          (const Halves[]){ CODES (0), CODES (1), CODES (2), CODES (3) });
      break;
    default:
      /* Beyond an odd width, luma may hold anything. */
      first = load (row->codes[1] + x / 2) << row->shift[1];
      second = load (row->codes[2] + x / 2) << row->shift[1];
      EACH_HALF (h)
        store (to + h * VECTOR_BYTES,
            (load (row->codes[0] + x + h * LANES) & 255) << row->shift[0] |
                interleave (2, h, first, second));
  }
}

CR_INLINE void
store_tile (int layout, const Writer *writer, const CrOutputLayer *plan,
    const Tile *tile)
{
  const CrOutput *output = &writer->output;
  const CrLayer *layer = &plan->layer, *chroma = &output->layer[1].layer;
  const intptr_t stride = writer->dst->plane[layer->plane].stride;
  const Area area = tile->area;
  const int step = samples_in_step (layout);
  const int bytes =
      layout == PACKED_422 ? 2 : cr_layout_bytes ((CrLayout) layout);
  const int n = layout == PACKED_422 ? 3 : cr_layout_channels (layer->layout);
  const int width = (area.width + step - 1) & -step;
  /* The last step overlaps the one before, or else the row is copied. */
  const bool in_place =
      area.width >= step && (layout != PACKED_422 || area.width % 2 == 0);
  const intptr_t last_step = (in_place ? area.width : width) - step;
  const int length =
      (area.width + (layout == PACKED_422 && area.width % 2)) * bytes;
  const Prefetch prefetch = writer->prefetches[plan - output->layer];
  uint8_t *to = output_address (writer, plan, area.x, area.y);
  uint8_t last[TILE_WIDTH * MAX_SAMPLE_BYTES];
  intptr_t pitches[CR_MAX_CHANNELS] = { 0 };
  Row row = { .big_endian = layer->big_endian };

  CR_UNROLL
  for (int c = 0; c < CR_MAX_CHANNELS; c++) {
    const CrLayer *own = layout == PACKED_422 && c ? chroma : layer;
    int channel = c >= n ? 0 : own == layer ? c : c - 1;
    Codes codes = writer->codes[own->component[channel]];

    row.codes[c] = codes.data;
    row.shift[c] = (int) own->shift[channel];
    pitches[c] = codes.pitch;
  }

  for (int y = 0; y < area.height; y++, to += stride) {
    uint8_t *start = in_place ? to : last;

    prefetch_output (&prefetch, 0, y, area.width);
    for (intptr_t x = 0; x < last_step; x += step)
      store_step (layout, &row, x, start + x * bytes);
    store_step (layout, &row, last_step, start + last_step * bytes);
    /* At an odd width, the last luma also fills the pair's spare place. */
    if (layout == PACKED_422 && area.width % 2)
      last[length - 2 + row.shift[0] / 8] = last[length - 4 + row.shift[0] / 8];
    if (start == last)
      memcpy (to, last, length);
    CR_UNROLL
    for (int c = 0; c < CR_MAX_CHANNELS; c++)
      row.codes[c] += pitches[c];
  }
}

void
cr_store_layer (
    const Writer *writer, const CrOutputLayer *layer, const Tile *tile)
{
  if (writer->output.store != CR_STORE_CODES)
    cr_store_floats (writer, layer, tile);
  else if (writer->output.packed_422)
    store_tile (PACKED_422, writer, layer, tile);
  else
    CR_WITH_LAYOUT (layer->layer.layout, store_tile, writer, layer, tile)
}
