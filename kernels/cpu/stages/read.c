/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The readers: boxes of the source, with its border, as samples or as planes of
 * 16-bit values. */
#include "stages.h"

/* Offsets within a view then fit 32 bits. */
#define MAX_VIEW_STRIDE (1 << 22)

/* Eight samples fill this many blocks. The last of them ends with the samples.
 */
CR_INLINE int
blocks_of_eight (int bytes)
{
  return CR_CEIL_DIV (bytes, 2);
}

CR_INLINE int
block_start (int bytes, int block)
{
  return bytes == 3 ? 8 * block : 16 * block;
}

static void
prepare_unpacking (int bytes, Channel *channel)
{
  memset (channel->unpack, NO_BYTE, sizeof channel->unpack);
  for (int i = 0; i < VECTOR_BYTES; i++) {
    int sample = i % 16 / 2, byte = i % 2 ? channel->high : channel->low;
    int block = sample * blocks_of_eight (bytes) / 8;

    if (byte != NO_BYTE)
      channel->unpack[block][i] =
          (uint8_t) (sample * bytes + byte - block_start (bytes, block));
  }
}

void
cr_prepare_reading (Pass *pass, Slot *slots)
{
  const CrLayer *layer = &pass->plan.layer;
  const CrLayout layout = layer->layout;

  pass->plane_bytes = cr_layout_bytes (layout);
  pass->bytes = pass->plane_bytes + (layout == CR_LAYOUT_BYTE_AND_ALPHA);
  pass->deep = cr_channel_max (layout, layer, 0) > 255;
  pass->n_channels = 0;
  pass->alpha = -1;

  for (int c = 0; c < cr_layout_channels (layout); c++) {
    Channel *channel = &pass->channel[pass->n_channels];
    CrRounding rounding = pass->plan.channel[c];
    int shift = (int) cr_channel_shift (layout, layer, c),
        max = (int) cr_channel_max (layout, layer, c);
    int low = pass->bytes == 2 && pass->deep ? 0 : shift / 8;

    if (cr_layer_has_alpha (layout, layer) && layer->component[c] == CR_ALPHA)
      pass->alpha = pass->n_channels;
    else if (rounding.slot == CR_NO_SLOT)
      continue;

    *channel = (Channel){ .index = c,
      .low = low + layer->big_endian,
      .high = max > 255 ? low + !layer->big_endian : NO_BYTE,
      .shift = shift - 8 * low,
      .max = max,
      .rounding = rounding,
      .slot = &slots[rounding.slot] };
    if (rounding.slot == CR_NO_SLOT) {
      channel->rounding = (CrRounding){ 0 };
      channel->slot = &slots[CR_N_SLOTS];
    }
    prepare_unpacking (pass->bytes, channel);
    pass->n_channels++;
  }
}

/* Puts each sample's alpha beside it, for a run within the source. */
static void
join_alpha (const Pass *pass, int x, int y, int count, uint8_t *to)
{
  const CrLayer *layer = &pass->plan.layer;
  const CrPlane *alpha = &pass->source.alpha;
  const uint8_t *color = cr_row (&pass->source.plane, y) + x;
  const uint8_t *upper = cr_row (alpha, y << layer->sub_y);
  const uint8_t *lower = cr_row (
      alpha, CR_MIN ((y << layer->sub_y) + layer->sub_y, alpha->rows - 1));
  int whole = CR_MIN (count, (alpha->row_bytes >> layer->sub_x) - x), i = 0;

  for (; whole >= LANES && i < whole; i += LANES) {
    Halves mean;

    i = CR_MIN (i, whole - LANES);
    if (layer->sub_x) {
      Halves a = load (upper + 2 * (x + i)), b = load (lower + 2 * (x + i));

      mean = ((a & 255) + (a >> 8) + (b & 255) + (b >> 8) + 2) >> 2;
    } else {
      mean = load_bytes (upper + x + i);
    }
    store (to + 2 * i, load_bytes (color + i) | mean << 8);
  }
  for (; i < count; i++) {
    to[2 * i] = color[i];
    to[2 * i + 1] = (uint8_t) cr_planar_alpha (alpha, layer, x + i, y);
  }
}

/* Columns of a box that the border takes from one run of the source. */
typedef struct
{
  int first, count, step;
} Run;

static Run
find_run (CrBorder border, int x, int most, int size)
{
  Run run = { cr_border_index (border, x, size), 1, 1 };

  if (x < 0 || x >= size) {
    if (border <= CR_BORDER_CLAMP)
      return (Run){ run.first, x < 0 ? CR_MIN (-x, most) : most, 0 };
    run.step = cr_border_index (border, x + 1, size) - run.first;
  }
  if (run.step == 1 || run.step == -1)
    run.count = CR_MIN (run.step > 0 ? size - run.first : run.first + 1, most);
  else
    run.step = 0;
  return run;
}

CR_INLINE void
step_through (int bytes, const uint8_t *from, Run run, uint8_t *to)
{
  CR_UNROLL
  for (intptr_t i = 0; i < run.count; i++)
    memcpy (to + i * bytes, from + i * run.step * bytes, bytes);
}

static void
copy_run (const Pass *pass, Run run, int y, uint8_t *to)
{
  const uint8_t *from;
  uint8_t joined[2 * MAX_VIEW_WIDTH];

  if (pass->plan.layer.layout != CR_LAYOUT_BYTE_AND_ALPHA) {
    from = cr_row (&pass->source.plane, y) + run.first * pass->bytes;
  } else if (run.step == 1) {
    join_alpha (pass, run.first, y, run.count, to);
    return;
  } else {
    int before = run.step ? run.count - 1 : 0;

    join_alpha (pass, run.first - before, y, before + 1, joined);
    from = joined + 2 * before;
  }

  if (run.step == 1)
    memcpy (to, from, (size_t) run.count * pass->bytes);
  else if (pass->bytes == 1 && run.step == 0)
    memset (to, *from, run.count);
  else if (pass->bytes == 1)
    step_through (1, from, run, to);
  else if (pass->bytes == 2)
    step_through (2, from, run, to);
  else if (pass->bytes == 3)
    step_through (3, from, run, to);
  else if (pass->bytes == 4)
    step_through (4, from, run, to);
  else
    step_through (8, from, run, to);
}

View
cr_view (const Pass *pass, Area box, Copy *copy)
{
  const CrPass *plan = &pass->plan;
  const CrPlane *plane = &pass->source.plane;
  const CrBorder border = pass->canvas->item->border;
  const intptr_t stride = box.width * pass->bytes;

  if (box.x >= 0 && box.x + box.width <= plan->src_width && box.y >= 0 &&
      box.y + box.height <= plan->src_height &&
      plan->layer.layout != CR_LAYOUT_BYTE_AND_ALPHA &&
      plane->stride < MAX_VIEW_STRIDE && plane->stride > -MAX_VIEW_STRIDE)
    return (View){ cr_row (plane, box.y) + box.x * pass->bytes, plane->stride };

  for (int x = 0; x < box.width;) {
    Run run = find_run (border, box.x + x, box.width - x, plan->src_width);

    for (int y = 0; y < box.height; y++)
      copy_run (pass, run,
          cr_border_index (border, box.y + y, plan->src_height),
          copy->bytes + y * stride + x * pass->bytes);
    x += run.count;
  }
  return (View){ copy->bytes, stride };
}

CR_INLINE void
load_samples (int bytes, const uint8_t *from, Halves *blocks)
{
  CR_UNROLL
  for (int i = 0; i < blocks_of_eight (bytes); i++)
    blocks[i] = bytes == 2 ? load (from)
                           : load_blocks (from + block_start (bytes, i),
                                 from + block_start (bytes, i) + 8 * bytes);
}

CR_INLINE Halves
pick_channel (int bytes, const Halves *blocks, const Channel *channel)
{
  Halves values = { 0 };

  CR_UNROLL
  for (int i = 0; i < blocks_of_eight (bytes); i++)
    values |= pick (blocks[i], channel->unpack[i]);
  return values;
}

CR_INLINE void
unpack (int bytes, bool deep, const Pass *pass, View view, Area box, Planes to)
{
  const int n = pass->n_channels;

  for (int y = 0; y < box.height; y++) {
    const uint8_t *from = view.data + y * view.stride;
    uint16_t *row = to.data + y * to.pitch;

    prefetch_ahead (pass, box, y);
    for (int x = 0; x < box.width; x += LANES, from += LANES * bytes) {
      Halves blocks[4];

      if (bytes == 1) {
        store (row + x, load_bytes (from));
        continue;
      }
      load_samples (bytes, from, blocks);
      CR_UNROLL
      for (int c = 0; c < CR_MIN (bytes, CR_MAX_CHANNELS); c++) {
        const Channel *channel = &pass->channel[c];
        Halves values;

        if (c == n)
          break;
        values = pick_channel (bytes, blocks, channel);
        if (deep)
          values = values >> channel->shift & (uint16_t) channel->max;
        store (row + c * to.channel_pitch + x, values);
      }
    }
  }
}

CR_INLINE void
unpack_bytes (int bytes, const Pass *pass, View view, Area box, uint8_t *to)
{
  const intptr_t size = box.width * box.height;
  const int n = pass->n_channels;

  for (int y = 0; y < box.height; y++) {
    const uint8_t *from = view.data + y * view.stride;

    prefetch_ahead (pass, box, y);
    for (int x = 0; x < box.width; x += VECTOR_BYTES, to += VECTOR_BYTES) {
      Halves blocks[2][2];

      EACH_HALF (h)
        load_samples (bytes, from + (x + h * LANES) * bytes, blocks[h]);
      CR_UNROLL
      for (int c = 0; c < bytes; c++) {
        if (c == n)
          break;
        store (to + c * size,
            to_bytes (pick_channel (bytes, blocks[0], &pass->channel[c]),
                pick_channel (bytes, blocks[1], &pass->channel[c])));
      }
    }
  }
}

void
cr_unpack_bytes (const Pass *pass, Area box, uint8_t *to)
{
  Copy copy;
  View view = cr_view (pass, box, &copy);

  if (pass->bytes == 2)
    unpack_bytes (2, pass, view, box, to);
  else if (pass->bytes == 3)
    unpack_bytes (3, pass, view, box, to);
  else
    unpack_bytes (4, pass, view, box, to);
}

void
cr_unpack (const Pass *pass, Area box, const Planes *to)
{
  Copy copy;
  View view = cr_view (pass, box, &copy);

  if (pass->bytes == 1)
    unpack (1, false, pass, view, box, *to);
  else if (pass->bytes == 2 && !pass->deep)
    unpack (2, false, pass, view, box, *to);
  else if (pass->bytes == 2)
    unpack (2, true, pass, view, box, *to);
  else if (pass->bytes == 3)
    unpack (3, false, pass, view, box, *to);
  else if (pass->bytes == 4 && !pass->deep)
    unpack (4, false, pass, view, box, *to);
  else if (pass->bytes == 4)
    unpack (4, true, pass, view, box, *to);
  else
    unpack (8, true, pass, view, box, *to);
}

void
cr_premultiply (const Pass *pass, int width, int height, const Planes *planes)
{
  const CrLayout layout = pass->plan.layer.layout;
  const int alpha_bits = layout == CR_LAYOUT_4_IN_8 ? 0
      : layout == CR_LAYOUT_4_IN_4                  ? 14
                                                    : 8;
  const int color_bits = layout == CR_LAYOUT_4_IN_4 ? 4 : 0;

  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x += LANES) {
      uint16_t *at = planes->data + y * planes->pitch + x;
      Halves alpha = load (at + pass->alpha * planes->channel_pitch);

      for (int c = 0; c < pass->n_channels; c++, at += planes->channel_pitch) {
        Halves color = load (at);
        Wide product;

        if (c == pass->alpha) {
          store (at, alpha << alpha_bits);
        } else if (layout != CR_LAYOUT_4_IN_8) {
          store (at, color * alpha << color_bits);
        } else {
          EACH_HALF (h)
            product.half[h] = (Ints) ((Words) widen (h, color) *
                    (Words) widen (h, alpha) >>
                16);
          store (at, narrow (product.half[0], product.half[1]));
        }
      }
    }
  }
}

void
cr_transpose_halves (const uint16_t *from, intptr_t from_pitch, uint16_t *to,
    intptr_t to_pitch, int columns, int rows)
{
  for (int y = 0; y < rows; y += LANES) {
    for (int x = 0; x < columns; x += 8) {
      const uint16_t *corner = from + y * from_pitch + x;
      Halves block[8];

      CR_UNROLL
      for (int i = 0; i < 8; i++)
        block[i] = load_blocks (
            corner + i * from_pitch, corner + (i + LANES - 8) * from_pitch);
      transpose_blocks (8, block);
      CR_UNROLL
      for (int i = 0; i < 8; i++)
        store (to + (x + i) * to_pitch + y, block[i]);
    }
  }
}
