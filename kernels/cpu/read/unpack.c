/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads extents of the source as one plane for each channel. */
#include "cpu/read/unpack.h"

CR_INLINE void
unpack (int bytes, bool deep, const Pass *pass, Raster raster, Area extent,
    bool looks_ahead, Planes to)
{
  const int n = pass->n_channels;

  for (int y = 0; y < extent.height; y++) {
    const uint8_t *from = raster.data + y * raster.stride;
    uint16_t *row = to.data + y * to.pitch;

    if (looks_ahead)
      prefetch_ahead (pass, extent, y);
    for (int x = 0; x < extent.width; x += LANES, from += LANES * bytes) {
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

#if BLOCKS == 4
#define SORTED_SAMPLES LANES

/* Each shuffle takes two channels out of two vectors. The second vector ends
 * with the samples. */
CR_INLINE void
find_order (int bytes, const Pass *pass, Bytes *patterns)
{
  const Halves starts = lane_numbers () * (uint16_t) bytes;

  EACH_HALF (h) {
    Bytes at = (Bytes) to_bytes (starts +
            (uint16_t) pass->channel[CR_MIN (2 * h, pass->n_channels - 1)].low,
        starts +
            (uint16_t) pass->channel[CR_MIN (2 * h + 1, pass->n_channels - 1)]
                .low);

    patterns[h] =
        at + ((Bytes) (at >= VECTOR_BYTES) & (uint8_t) ((4 - bytes) * LANES));
  }
}

CR_INLINE void
sort_bytes (int bytes, int n, const Bytes *patterns, Halves signs,
    const uint8_t *from, uint8_t *to, intptr_t size)
{
  const Halves first = load (from), second = load (from + (bytes - 2) * LANES);

  CR_UNROLL
  for (int c = 0; c < bytes && c < n; c++)
    store_half (to + c * size, c % 2,
        pick_from_two (first, second, patterns[c / 2]) ^ signs);
}
#else
#define SORTED_SAMPLES VECTOR_BYTES
#define PIECES(bytes) ((bytes) == 2 ? 2 : 4)

/* Each block takes 16 samples. Their bytes are sorted by channel, and then a
 * transposition joins the pieces. The last load ends with the samples. */
CR_INLINE void
find_order (int bytes, const Pass *pass, Bytes *patterns)
{
  const int samples = 16 / PIECES (bytes);
  uint8_t order[16] = { 0 };

  for (int i = 0; i < pass->n_channels * samples; i++)
    order[i] = (uint8_t) (i % samples * bytes + pass->channel[i / samples].low);
  patterns[0] = (Bytes) repeat (16, order);
  patterns[1] = patterns[0] + (uint8_t) (16 - samples * bytes);
}

CR_INLINE void
sort_bytes (int bytes, int n, const Bytes *patterns, Halves signs,
    const uint8_t *from, uint8_t *to, intptr_t size)
{
  const int pieces = PIECES (bytes);
  Halves planes[4];

  CR_UNROLL
  for (int i = 0; i < pieces; i++) {
    const bool last = i + 1 == pieces;

    planes[i] =
        pick (repeat_spaced (16,
                  from + (last ? 16 * bytes - 16 : 16 / pieces * i * bytes),
                  16 * bytes),
            patterns[last]);
  }
  transpose_blocks (pieces, planes);
  CR_UNROLL
  for (int c = 0; c < bytes && c < n; c++)
    store (to + c * size, planes[c] ^ signs);
}
#endif

CR_INLINE void
unpack_bytes (
    int bytes, const Pass *pass, Raster raster, Area extent, uint8_t *to)
{
  const intptr_t size = extent.width * extent.height;
  const int n = pass->n_channels;
  const Halves signs = n > 1 ? cr_constants.byte_signs : splat (0);
  Bytes patterns[2];

  find_order (bytes, pass, patterns);
  for (int y = 0; y < extent.height; y++, raster.data += raster.stride) {
    for (intptr_t x = 0; x < extent.width;
         x += SORTED_SAMPLES, to += SORTED_SAMPLES)
      sort_bytes (bytes, n, patterns, signs, raster.data + x * bytes, to, size);
  }
}

void
cr_unpack_bytes (const Pass *pass, Area extent, uint8_t *to)
{
  Copy copy;
  Raster raster = cr_read_extent (pass, extent, &copy);

  if (pass->bytes == 2)
    unpack_bytes (2, pass, raster, extent, to);
  else if (pass->bytes == 3)
    unpack_bytes (3, pass, raster, extent, to);
  else
    unpack_bytes (4, pass, raster, extent, to);
}

void
cr_unpack (const Pass *pass, Area extent, bool looks_ahead, const Planes *to)
{
  Copy copy;
  Raster raster = cr_read_extent (pass, extent, &copy);

  WITH_SAMPLES (pass, unpack, pass, raster, extent, looks_ahead, *to);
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
