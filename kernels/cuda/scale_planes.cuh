/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A LayerScaler where each plane of the source gives the same plane of the
 * output. Its samples go to a tile of finished bytes, with no need of slots. */
#pragma once

#include "cuda/scale_alpha.cuh"

/* The tile lies at the start of shared memory, as it will in the output. */
struct PlaneSink
{
  static constexpr int BITS = BELOW_FINE + CR_FINE_BITS,
                       START = 1 << (BITS - 1);

  const bool transposed;
  const int pitch;

  template <int RUN, int CHANNELS>
  CR_DEVICE void store (
      int across, int down, const int (&sums)[RUN][CHANNELS]) const
  {
    constexpr int BYTES = RUN * CHANNELS;
    using Sample = Unsigned<CHANNELS>;
    auto code = [&] (int i) {
      return sums[i % BYTES / CHANNELS][i % CHANNELS] >> BITS;
    };
    int at = transposed ? across * pitch + down * CHANNELS
                        : down * pitch + across * CHANNELS;
    Words<CR_CEIL_DIV (BYTES, 4)> words;

    CR_UNROLL
    for (int i = 0; i < BYTES; i += 4)
      words.w[i / 4] = saturate_bytes (
          { code (i), code (i + 1), code (i + 2), code (i + 3) });
    if (RUN > 1 && transposed)
      return store_aligned (shared_memory () + at, words);
    CR_UNROLL
    for (int i = 0; i < BYTES; i += CHANNELS)
      shared_at<Sample> (at + i / CHANNELS * pitch) =
          (Sample) (words.w[i / 4] >> i % 4 * 8);
  }

  CR_DEVICE void replace (int across, int down, int channel, int fine) const
  {
    shared_at<uint8_t> (channel +
        (transposed ? across * pitch + down * 4 : down * pitch + across * 4)) =
        (uint8_t) CR_ROUND_FINE (fine);
  }
};

/* Puts the background behind a finished tile. Ends with a barrier. */
CR_DEVICE void
cover_plane_tile (const CrScalePlane &plane, Box tile, int width_shift)
{
  const int x = threadIdx.x & ((1 << width_shift) - 1);
  const int behind = (int) (plane.background >> (8 * plane.alpha & 31) & 0xff);

  CR_NO_UNROLL
  for (int y = threadIdx.x >> width_shift; x < tile.width && y < tile.height;
       y += blockDim.x >> width_shift) {
    uint8_t *sample = shared_memory () + y * plane.pitch + x * plane.bytes;
    int coverage[1];

    find_coverage (
        CrMesh{}, nullptr, plane.grid, tile.left + x, tile.top + y, coverage);
    if (coverage[0] == CR_WHOLE)
      continue;

    const int alpha = sample[CR_MAX (plane.alpha, 0)];

    CR_NO_UNROLL
    for (int c = 0; c < plane.bytes; c++)
      sample[c] = (uint8_t) cr_cover_code (sample[c],
          (int) (plane.background >> 8 * c & 0xff), coverage[0],
          plane.alpha >= 0 && c != plane.alpha, alpha, behind);
  }
  __syncthreads ();
}

CR_DEVICE void
scale_plane_tile (const CrScalePlanesArgs &args)
{
  int row;
  const CrScalePlane &plane =
      args.plane[find_plane (args.first_block_row, row)];
  const bool transposed = args.transposed;
  const CrLayer layer = plane.layer;
  LayerScaler scaler (args.tables, layer, { plane.src, {} }, args.room);
  int (&count)[2] = scaler.windows.count, start[2];

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    scaler.shift[i] = plane.shift[i];
    start[i] = (i ? row : (int) blockIdx.x) << scaler.shift[i];
    count[i] = CR_MIN (plane.size[i] - start[i], 1 << scaler.shift[i]);
    scaler.windows.find (i, plane.windows[i], start[i]);
  }
  if (count[0] <= 0)
    return wait_for_earlier_kernel ();

  const int pitch = plane.pitch;
  const Box tile = transposed ? Box{ start[1], start[0], count[1], count[0] }
                              : Box{ start[0], start[1], count[0], count[1] };
  const CrRegion region = cr_grid_has_edges (&plane.grid)
      ? affine_region (plane.grid, tile, 0)
      : CR_REGION_INSIDE;
  const bool bare = region == CR_REGION_OUTSIDE;

  if (bare)
    wait_for_earlier_kernel ();
  else
    scaler.mix (plane.method, PlaneSink{ transposed, pitch });
  if (region == CR_REGION_EDGE)
    cover_plane_tile (plane, tile, plane.shift[transposed]);

  const int lanes_shift = plane.lanes_shift, bytes = plane.bytes;
  const int x = 16 * (threadIdx.x & ((1 << lanes_shift) - 1));
  const uint32_t kept = bare ? 0 : plane.kept,
                 padding = bare ? plane.background : plane.padding;
  CrPlane to = plane.dst;

  to.row_bytes = (tile.left + tile.width) * bytes;
  CR_NO_UNROLL
  for (int y = threadIdx.x >> lanes_shift; y < tile.height;
       y += blockDim.x >> lanes_shift) {
    Words<4> words = words_of (shared_at<uint4> (y * pitch + x));

    CR_UNROLL
    for (int i = 0; i < 4; i++)
      words.w[i] = (words.w[i] & kept) | padding;
    store_words (to, tile.top + y, tile.left * bytes + x, words);
  }
}
