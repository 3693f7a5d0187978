/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A warp whose output is three planes of normalised floats. */
#include "../tensor.h"
#include "tile.cuh"

namespace {

template <CrLayout LAYOUT, CrFilter FILTER>
struct RgbSource : Sampler<LAYOUT, FILTER>
{
  CR_DEVICE explicit RgbSource (const CrWarpArgs &args)
      : Sampler<LAYOUT, FILTER> (args, 0)
  {
  }

  template <Path PATH>
  CR_DEVICE uint32_t color (const CrTensor &tensor) const
  {
    return cr_tensor_from_rgb (
        &tensor, (uint32_t) this->template sample<PATH> (0));
  }
};

template <CrFilter FILTER>
struct Nv12Source : SamplerPair<CR_LAYOUT_BYTES_1, CR_LAYOUT_BYTES_2, FILTER, 1>
{
  using SamplerPair<CR_LAYOUT_BYTES_1, CR_LAYOUT_BYTES_2, FILTER,
      1>::SamplerPair;

  CR_DEVICE int coverage (int x, int y, int across) const
  {
    return this->luma.coverage (x, y, across);
  }

  template <Path PATH>
  CR_DEVICE uint32_t color (const CrTensor &tensor) const
  {
    return cr_tensor_from_yuv (&tensor,
        (uint32_t) this->luma.template sample<PATH> (0),
        (uint32_t) this->chroma.template sample<PATH> (0));
  }
};

template <class Source>
struct TensorPainter : Source
{
  static constexpr int GROUP = 1;
  static constexpr bool WEIGHS = false;

  const CrWarpArgs &args;

  CR_DEVICE explicit TensorPainter (const CrWarpArgs &args)
      : Source (args), args (args)
  {
  }

  CR_DEVICE bool can_store_whole (int) const
  {
    return true;
  }

  CR_DEVICE void store (int x, int y, uint32_t color) const
  {
    CR_UNROLL
    for (int c = 0; c < 3; c++)
      ((float *) cr_row (&args.dst.plane[c], y))[x] =
          cr_tensor_value (&args.tensor, c, color >> 8 * c & 0xff);
  }

  template <Path PATH>
  CR_DEVICE bool paint (int x, int y) const
  {
    int covered = PATH == PLAIN ? CR_WHOLE : this->coverage (x, y, 0);
    uint32_t color = covered ? this->template color<PATH> (args.tensor) : 0;

    store (x, y,
        (uint32_t) cr_over_background (CR_LAYOUT_BYTES_3,
            &args.warp.layer[0].layer, color, args.tensor.background, covered));
    return true;
  }

  CR_DEVICE void paint_background (int x, int y) const
  {
    store (x, y, args.tensor.background);
  }
};

template <CrFilter FILTER>
CR_DEVICE void
tensor_rgb (const CrWarpArgs &args)
{
  paint_tile<FILTER> (args, 0, blockIdx.y,
      TensorPainter<RgbSource<CR_LAYOUT_BYTES_3, FILTER>> (args));
}

template <CrFilter FILTER>
CR_DEVICE void
tensor_rgbx (const CrWarpArgs &args)
{
  paint_tile<FILTER> (args, 0, blockIdx.y,
      TensorPainter<RgbSource<CR_LAYOUT_BYTES_4, FILTER>> (args));
}

template <CrFilter FILTER>
CR_DEVICE void
tensor_nv12 (const CrWarpArgs &args)
{
  paint_tile<FILTER> (
      args, 0, blockIdx.y, TensorPainter<Nv12Source<FILTER>> (args));
}

} // namespace

CR_FILTER_KERNELS (tensor_rgb)
CR_FILTER_KERNELS (tensor_rgbx)
CR_FILTER_KERNELS (tensor_nv12)
