/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A warp whose output is three planes of normalised floats. */
#include "../tensor.h"
#include "sampler.cuh"

namespace {

template <CrLayout LAYOUT, CrFilter FILTER>
struct RgbSource : Sampler<LAYOUT, FILTER>
{
  CR_DEVICE explicit RgbSource (const CrWarpArgs &args)
      : Sampler<LAYOUT, FILTER> (args, 0)
  {
  }

  template <bool INTERIOR>
  CR_DEVICE uint32_t color (const CrTensor &tensor) const
  {
    return cr_tensor_from_rgb (
        &tensor, (uint32_t) this->template sample<INTERIOR> (0));
  }
};

template <CrFilter FILTER>
struct Nv12Source : SamplerPair<CR_LAYOUT_BYTES_1, CR_LAYOUT_BYTES_2, FILTER, 1>
{
  using SamplerPair<CR_LAYOUT_BYTES_1, CR_LAYOUT_BYTES_2, FILTER,
      1>::SamplerPair;

  template <bool INTERIOR>
  CR_DEVICE uint32_t color (const CrTensor &tensor) const
  {
    return cr_tensor_from_yuv (&tensor,
        (uint32_t) this->luma.template sample<INTERIOR> (0),
        (uint32_t) this->chroma.template sample<INTERIOR> (0));
  }
};

template <class Source, CrFilter FILTER>
struct TensorPainter : Source
{
  static constexpr int GROUP = 1;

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

  template <bool PLAIN>
  CR_DEVICE void paint (int x, int y, bool edge) const
  {
    int coverage =
        edge ? cr_coverage (&args.warp, FILTER, 0, 0, x, y) : CR_WHOLE;
    uint32_t color = coverage ? this->template color<PLAIN> (args.tensor) : 0;

    store (x, y,
        (uint32_t) cr_over_background (CR_LAYOUT_BYTES_3, nullptr, color,
            args.tensor.background, coverage));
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
  paint_tile (args, 0, blockIdx.y,
      TensorPainter<RgbSource<CR_LAYOUT_BYTES_3, FILTER>, FILTER> (args));
}

template <CrFilter FILTER>
CR_DEVICE void
tensor_rgbx (const CrWarpArgs &args)
{
  paint_tile (args, 0, blockIdx.y,
      TensorPainter<RgbSource<CR_LAYOUT_BYTES_4, FILTER>, FILTER> (args));
}

template <CrFilter FILTER>
CR_DEVICE void
tensor_nv12 (const CrWarpArgs &args)
{
  paint_tile (
      args, 0, blockIdx.y, TensorPainter<Nv12Source<FILTER>, FILTER> (args));
}

} // namespace

CR_FILTER_KERNELS (tensor_rgb)
CR_FILTER_KERNELS (tensor_rgbx)
CR_FILTER_KERNELS (tensor_nv12)
