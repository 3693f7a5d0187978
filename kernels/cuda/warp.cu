/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Free angles and scaling, from a picture to a picture of the same format. */
#include "tile.cuh"

namespace {

/* Makes N samples side by side, blended with the background at an edge. */
template <Path PATH, int N, CrLayout LAYOUT, CrFilter FILTER>
CR_DEVICE void
shade (const Sampler<LAYOUT, FILTER> &sampler, int x, int y,
    CrSample (&samples)[N])
{
  make_group<PATH> (samples, [&] (int k) {
    int coverage = PATH < NEAR_EDGE ? CR_WHOLE : sampler.coverage (x, y, k);
    CrSample sample =
        PATH != GENERAL || coverage ? sampler.template sample<PATH> (k) : 0;

    return sampler.template over_background<PATH> (sample, coverage);
  });
}

template <int BYTES, int N>
CR_DEVICE Words<N * BYTES / 4>
pack (const CrSample (&samples)[N])
{
  Words<2 * N> wide;

  CR_UNROLL
  for (int i = 0; i < 2 * N; i++)
    wide.w[i] = (uint32_t) (samples[i / 2] >> i % 2 * 32);
  return rearrange<N * BYTES / 4> (
      wide, [] (int i) { return i / BYTES * 8 + i % BYTES; });
}

template <CrLayout LAYOUT, CrFilter FILTER>
struct LayerPainter : Sampler<LAYOUT, FILTER>
{
  static constexpr int BYTES = cr_layout_bytes (LAYOUT);
  static constexpr int GROUP = cr_group_samples (LAYOUT);

  const CrPlane dst;

  CR_DEVICE
  LayerPainter (const CrWarpArgs &args, int index, CrPlane dst)
      : Sampler<LAYOUT, FILTER> (args, index), dst (dst)
  {
  }

  CR_DEVICE bool can_store_whole (int x) const
  {
    return (x + GROUP) * BYTES <= dst.row_bytes &&
        is_aligned (dst, words_alignment (GROUP * BYTES / 4));
  }

  template <Path PATH>
  CR_DEVICE bool paint (int x, int y) const
  {
    CrSample samples[GROUP] = {};

    shade<PATH> (*this, x, y, samples);
    if ((PATH == PLAIN || PATH == NEAR_EDGE) && this->met_uneven_alpha ())
      return false;
    if (PATH < NEAR_EDGE)
      store_aligned (cr_row (&dst, y) + x * BYTES, pack<BYTES> (samples));
    else
      store_words (dst, y, x * BYTES, pack<BYTES> (samples));
    return true;
  }

  CR_DEVICE void paint_background (int x, int y) const
  {
    CrSample samples[GROUP];

    make_group<PLAIN> (
        samples, [this] (int) { return this->layer.background; });
    store_words (dst, y, x * BYTES, pack<BYTES> (samples));
  }
};

/* Packed 4:2:2: both layers in one thread, so that it stores whole pairs. */
template <CrFilter FILTER>
struct PairPainter : SamplerPair<CR_LAYOUT_1_IN_2, CR_LAYOUT_2_IN_4, FILTER, 2>
{
  using Samplers = SamplerPair<CR_LAYOUT_1_IN_2, CR_LAYOUT_2_IN_4, FILTER, 2>;
  using Samplers::chroma;
  using Samplers::luma;

  static constexpr int GROUP = cr_group_samples (CR_LAYOUT_1_IN_2);
  static constexpr bool WEIGHS = false;

  const CrPlane &dst;

  CR_DEVICE explicit PairPainter (const CrWarpArgs &args)
      : Samplers (args), dst (args.dst.plane[0])
  {
  }

  CR_DEVICE bool can_store_whole (int) const
  {
    return true;
  }

  /* At an odd width, the last luma also fills the pair's spare place. */
  CR_DEVICE void store (int x, int y, CrSample (&lumas)[GROUP],
      const CrSample (&chromas)[GROUP / 2]) const
  {
    CR_UNROLL
    for (int k = 1; k < GROUP; k += 2)
      lumas[k] = x + k < luma.layer.dst_width ? lumas[k] : lumas[k - 1];

    Words<GROUP / 2> pairs = pack<2> (lumas);

    CR_UNROLL
    for (int k = 0; k < GROUP / 2; k++)
      pairs.w[k] = CR_WITH_LUMAS ((uint32_t) chromas[k], pairs.w[k],
          0x00ff00ffu << luma.layer.layer.shift[0]);
    store_words (dst, y, 2 * x, pairs);
  }

  template <Path PATH>
  CR_DEVICE bool paint (int x, int y) const
  {
    CrSample lumas[GROUP] = {}, chromas[GROUP / 2] = {};

    shade<PATH> (luma, x, y, lumas);
    shade<PATH> (chroma, x / 2, y, chromas);
    store (x, y, lumas, chromas);
    return true;
  }

  CR_DEVICE void paint_background (int x, int y) const
  {
    CrSample lumas[GROUP], chromas[GROUP / 2];

    make_group<PLAIN> (lumas, [this] (int) { return luma.layer.background; });
    make_group<PLAIN> (
        chromas, [this] (int) { return chroma.layer.background; });
    store (x, y, lumas, chromas);
  }
};

template <CrLayout LAYOUT, CrFilter FILTER>
CR_DEVICE void
warp_layer (const CrWarpArgs &args, int index, int row)
{
  paint_tile<FILTER> (args, index, row,
      LayerPainter<LAYOUT, FILTER> (args, index, args.dst.plane[index]));
}

/* A kernel holds only layouts that occur together, so that a heavy one does not
 * cost the others registers. */
template <CrFilter FILTER, CrLayout USUAL, CrLayout OTHER>
CR_DEVICE void
warp_planes (const CrWarpArgs &args)
{
  int row, index = find_plane (args.first_block_row, row);

  if (args.warp.layer[index].layer.layout == USUAL)
    warp_layer<USUAL, FILTER> (args, index, row);
  else
    warp_layer<OTHER, FILTER> (args, index, row);
}

template <CrFilter FILTER>
CR_DEVICE void
warp_planar (const CrWarpArgs &args)
{
  warp_planes<FILTER, CR_LAYOUT_BYTES_1, CR_LAYOUT_BYTES_2> (args);
}

template <CrFilter FILTER>
CR_DEVICE void
warp_rgb (const CrWarpArgs &args)
{
  const CrPlane &dst = args.dst.plane[0];
  int pitch = 3 * args.tile[0].width, rows = args.tile[0].height;
  int left = blockIdx.x * pitch, top = blockIdx.y * rows;
  uint8_t *gathered = shared_memory () + args.gather_offset;
  CrPlane target = args.gather_offset
      ? CrPlane{ gathered - top * pitch - left, pitch, dst.row_bytes, dst.rows }
      : dst;

  if (!paint_tile<FILTER> (args, 0, blockIdx.y,
          LayerPainter<CR_LAYOUT_BYTES_3, FILTER> (args, 0, target)) ||
      !args.gather_offset)
    return;

  __syncthreads ();
  CR_NO_UNROLL
  for (int at = 4 * threadIdx.x; at < pitch * CR_MIN (rows, dst.rows - top);
       at += 4 * blockDim.x)
    store_words (dst, top + at / pitch, left + at % pitch,
        load_shared<1> (gathered + at));
}

template <CrFilter FILTER>
CR_DEVICE void
warp_rgba (const CrWarpArgs &args)
{
  warp_layer<CR_LAYOUT_BYTES_4, FILTER> (args, 0, blockIdx.y);
}

template <CrFilter FILTER>
CR_DEVICE void
warp_planar_alpha (const CrWarpArgs &args)
{
  warp_planes<FILTER, CR_LAYOUT_BYTE_AND_ALPHA, CR_LAYOUT_BYTES_1> (args);
}

template <CrFilter FILTER>
CR_DEVICE void
warp_deep_planar (const CrWarpArgs &args)
{
  warp_planes<FILTER, CR_LAYOUT_1_IN_2, CR_LAYOUT_2_IN_4> (args);
}

template <CrFilter FILTER>
CR_DEVICE void
warp_deep_rgba (const CrWarpArgs &args)
{
  warp_planes<FILTER, CR_LAYOUT_4_IN_4, CR_LAYOUT_4_IN_8> (args);
}

template <CrFilter FILTER>
CR_DEVICE void
warp_packed_422 (const CrWarpArgs &args)
{
  paint_tile<FILTER> (args, 0, blockIdx.y, PairPainter<FILTER> (args));
}

} // namespace

CR_FILTER_KERNELS (warp_planar)
CR_FILTER_KERNELS (warp_rgb)
CR_FILTER_KERNELS (warp_rgba)
CR_FILTER_KERNELS (warp_planar_alpha)
CR_FILTER_KERNELS (warp_deep_planar)
CR_FILTER_KERNELS (warp_deep_rgba)
CR_FILTER_KERNELS (warp_packed_422)
