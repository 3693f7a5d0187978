/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Free angles and scaling, from a picture to a picture of the same format. */
#include "sampler.cuh"

namespace {

/* Makes N samples side by side, blended with the background at an edge. */
template <int N, bool PLAIN, CrLayout LAYOUT, CrFilter FILTER>
CR_DEVICE void
shade (const CrWarp &warp, const Sampler<LAYOUT, FILTER> &sampler, int x, int y,
    bool edge, CrSample (&samples)[N])
{
  const CrLayer &layer = sampler.layer.layer;

  if constexpr (PLAIN) {
    CR_UNROLL
    for (int k = 0; k < N; k++)
      samples[k] = sampler.template sample<true> (k);
  } else {
    /* One copy of this long body is enough. Shifting keeps `samples` in
     * registers, which an index would not. */
    CR_NO_UNROLL
    for (int k = 0; k < N; k++) {
      int coverage = edge
          ? cr_coverage (&warp, FILTER, layer.sub_x, layer.sub_y, x + k, y)
          : CR_WHOLE;
      CrSample sample = coverage ? sampler.template sample<false> (k) : 0;

      CR_UNROLL
      for (int i = 1; i < N; i++)
        samples[i - 1] = samples[i];
      samples[N - 1] = cr_over_background (
          LAYOUT, &layer, sample, sampler.layer.background, coverage);
    }
  }
}

template <CrLayout LAYOUT, CrFilter FILTER>
struct LayerPainter : Sampler<LAYOUT, FILTER>
{
  static constexpr int BYTES = cr_layout_bytes (LAYOUT);
  static constexpr int GROUP = cr_group_samples (LAYOUT);
  static constexpr int WORDS = GROUP * BYTES / 4;

  const CrWarp &warp;
  const CrPlane &dst;

  CR_DEVICE
  LayerPainter (const CrWarpArgs &args, int index)
      : Sampler<LAYOUT, FILTER> (args, index), warp (args.warp),
        dst (args.dst.plane[index])
  {
  }

  static CR_DEVICE Words<WORDS> pack (const CrSample (&samples)[GROUP])
  {
    Words<2 * GROUP> wide;

    CR_UNROLL
    for (int i = 0; i < 2 * GROUP; i++)
      wide.w[i] = (uint32_t) (samples[i / 2] >> i % 2 * 32);
    return rearrange<WORDS> (
        wide, [] (int i) { return i / BYTES * 8 + i % BYTES; });
  }

  CR_DEVICE bool can_store_whole (int x) const
  {
    return (x + GROUP) * BYTES <= dst.row_bytes &&
        is_aligned (dst, words_alignment (WORDS));
  }

  template <bool PLAIN>
  CR_DEVICE void paint (int x, int y, bool edge) const
  {
    CrSample samples[GROUP] = {};

    shade<GROUP, PLAIN> (warp, *this, x, y, edge, samples);
    if (PLAIN)
      store_aligned (cr_row (&dst, y) + x * BYTES, pack (samples));
    else
      store_words (dst, y, x * BYTES, pack (samples));
  }

  CR_DEVICE void paint_background (int x, int y) const
  {
    CrSample samples[GROUP];

    CR_UNROLL
    for (CrSample &sample : samples)
      sample = this->layer.background;
    store_words (dst, y, x * BYTES, pack (samples));
  }
};

/* Packed 4:2:2: both layers in one thread, so that it stores whole pairs. */
template <CrFilter FILTER>
struct PairPainter : SamplerPair<CR_LAYOUT_1_IN_2, CR_LAYOUT_2_IN_4, FILTER, 2>
{
  using Samplers = SamplerPair<CR_LAYOUT_1_IN_2, CR_LAYOUT_2_IN_4, FILTER, 2>;
  using Samplers::chroma;
  using Samplers::luma;

  static constexpr int GROUP = 2;

  const CrWarpArgs &args;

  CR_DEVICE explicit PairPainter (const CrWarpArgs &args)
      : Samplers (args), args (args)
  {
  }

  CR_DEVICE bool can_store_whole (int) const
  {
    return true;
  }

  /* At an odd width, the last luma also fills the pair's spare place. */
  CR_DEVICE void store (
      int x, int y, CrSample left, CrSample right, CrSample both) const
  {
    uint32_t lumas = __byte_perm ((uint32_t) left,
        (uint32_t) (x + 1 < args.warp.width ? right : left), 0x5410);
    uint32_t mask = 0x00ff00ffu << luma.layer.layer.shift[0];

    store_words (args.dst.plane[0], y, 2 * x,
        Words<1>{ { CR_WITH_LUMAS ((uint32_t) both, lumas, mask) } });
  }

  template <bool PLAIN>
  CR_DEVICE void paint (int x, int y, bool edge) const
  {
    CrSample lumas[2] = {}, both[1] = {};

    shade<2, PLAIN> (args.warp, luma, x, y, edge, lumas);
    shade<1, PLAIN> (args.warp, chroma, x / 2, y, edge, both);
    store (x, y, lumas[0], lumas[1], both[0]);
  }

  CR_DEVICE void paint_background (int x, int y) const
  {
    store (x, y, luma.layer.background, luma.layer.background,
        chroma.layer.background);
  }
};

/* A kernel holds only the layouts that occur together, so that a heavy one
 * does not cost the others registers. */
template <CrFilter FILTER, CrLayout... LAYOUTS>
CR_DEVICE void
warp_one_of (const CrWarpArgs &args)
{
  int row, index = find_plane (args.first_block_row, row);
  CrLayout layout = args.warp.layer[index].layer.layout;

  ((sizeof...(LAYOUTS) == 1 || layout == LAYOUTS
           ? paint_tile (
                 args, index, row, LayerPainter<LAYOUTS, FILTER> (args, index))
           : void ()),
      ...);
}

template <CrFilter FILTER>
CR_DEVICE void
warp_planar (const CrWarpArgs &args)
{
  warp_one_of<FILTER, CR_LAYOUT_BYTES_1, CR_LAYOUT_BYTES_2> (args);
}

template <CrFilter FILTER>
CR_DEVICE void
warp_rgb (const CrWarpArgs &args)
{
  warp_one_of<FILTER, CR_LAYOUT_BYTES_3> (args);
}

template <CrFilter FILTER>
CR_DEVICE void
warp_rgba (const CrWarpArgs &args)
{
  warp_one_of<FILTER, CR_LAYOUT_BYTES_4> (args);
}

template <CrFilter FILTER>
CR_DEVICE void
warp_planar_alpha (const CrWarpArgs &args)
{
  warp_one_of<FILTER, CR_LAYOUT_BYTE_AND_ALPHA, CR_LAYOUT_BYTES_1> (args);
}

template <CrFilter FILTER>
CR_DEVICE void
warp_deep_planar (const CrWarpArgs &args)
{
  warp_one_of<FILTER, CR_LAYOUT_1_IN_2, CR_LAYOUT_2_IN_4> (args);
}

template <CrFilter FILTER>
CR_DEVICE void
warp_deep_rgba (const CrWarpArgs &args)
{
  warp_one_of<FILTER, CR_LAYOUT_4_IN_4, CR_LAYOUT_4_IN_8> (args);
}

template <CrFilter FILTER>
CR_DEVICE void
warp_packed_422 (const CrWarpArgs &args)
{
  paint_tile (args, 0, blockIdx.y, PairPainter<FILTER> (args));
}

} // namespace

CR_FILTER_KERNELS (warp_planar)
CR_FILTER_KERNELS (warp_rgb)
CR_FILTER_KERNELS (warp_rgba)
CR_FILTER_KERNELS (warp_planar_alpha)
CR_FILTER_KERNELS (warp_deep_planar)
CR_FILTER_KERNELS (warp_deep_rgba)
CR_FILTER_KERNELS (warp_packed_422)
