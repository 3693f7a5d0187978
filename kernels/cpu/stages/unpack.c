/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads boxes of the source as one plane for each channel. */
#include "unpack.h"

CR_INLINE void
unpack (int bytes, bool deep, const Pass *pass, View view, Area box,
    bool looks_ahead, Planes to)
{
  const int n = pass->n_channels;

  for (int y = 0; y < box.height; y++) {
    const uint8_t *from = view.data + y * view.stride;
    uint16_t *row = to.data + y * to.pitch;

    if (looks_ahead)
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
        values = pick_field (bytes, blocks, channel->unpack);
        if (deep)
          values = values >> channel->shift & (uint16_t) channel->max;
        store (row + c * to.channel_pitch + x, values);
      }
    }
  }
}

/* Each block takes 16 samples. Their bytes are sorted by channel, and then a
 * transposition joins the pieces. */
CR_INLINE void
unpack_bytes (int bytes, const Pass *pass, View view, Area box, uint8_t *to)
{
  const int pieces = bytes == 2 ? 2 : 4, samples = 16 / pieces;
  const intptr_t size = box.width * box.height;
  const int n = pass->n_channels;
  uint8_t order[16] = { 0 };
  Bytes pattern;

  for (int i = 0; i < n * samples; i++)
    order[i] = (uint8_t) (i % samples * bytes + pass->channel[i / samples].low);
  pattern = (Bytes) load_blocks (order, order);

  for (int y = 0; y < box.height; y++) {
    const uint8_t *from = view.data + y * view.stride;

    for (int x = 0; x < box.width; x += VECTOR_BYTES, to += VECTOR_BYTES) {
      Halves planes[4];

      CR_UNROLL
      for (int i = 0; i < pieces; i++) {
        /* The last load ends with the samples. */
        const int early = i + 1 == pieces ? 16 - samples * bytes : 0;
        const uint8_t *at = from + (x + i * samples) * bytes - early;

        planes[i] = pick (load_blocks (at, at + (VECTOR_BYTES - 16) * bytes),
            pattern + (uint8_t) early);
      }
      transpose_blocks (pieces, planes);
      CR_UNROLL
      for (int c = 0; c < 2 && c < n; c++)
        store (to + c * size, planes[c]);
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
cr_unpack (const Pass *pass, Area box, bool looks_ahead, const Planes *to)
{
  Copy copy;
  View view = cr_view (pass, box, &copy);

  WITH_SAMPLES (pass, unpack, pass, view, box, looks_ahead, *to);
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
            product.half[h] =
                (Ints) ((Words) widen (h, color) * (Words) widen (h, alpha) >>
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
