/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The point mixer from a picture to one of the same format. Samples go from a
 * thread's registers straight to the output, and planes are made apart. */
#include "painter.cuh"

namespace {

template <CrLayout LAYOUT, CrFilter FILTER>
struct LayerPainter : Shader<LAYOUT, FILTER>
{
  static constexpr int BYTES = cr_layout_bytes (LAYOUT);
  static constexpr int GROUP = cr_group_samples (LAYOUT);

  const CrPlane dst;

  CR_DEVICE
  LayerPainter (const CrDirectArgs &args, int index, int row, CrPlane dst)
      : Shader<LAYOUT, FILTER> (args, index, row), dst (dst)
  {
  }

  template <Path PATH>
  CR_DEVICE bool paint (int x, int y) const
  {
    CrSample samples[GROUP] = {};

    this->template shade_group<PATH> (x, y, samples);
    if (PATH == PLAIN && this->met_uneven_alpha ())
      return false;
    store_words (dst, y, x * BYTES, pack<BYTES> (samples));
    return true;
  }

  CR_DEVICE void paint_background (int x, int y) const
  {
    CrSample samples[GROUP];

    make_group<true> (samples, [this] (int) { return this->layer.background; });
    store_words (dst, y, x * BYTES, pack<BYTES> (samples));
  }
};

/* Packed 4:2:2: both layers in one thread, so that it stores whole pairs. */
template <CrFilter FILTER>
struct PairPainter
{
  static constexpr int GROUP = cr_group_samples (CR_LAYOUT_1_IN_2);
  static constexpr bool WEIGHS = false;

  Shader<CR_LAYOUT_1_IN_2, FILTER, true> luma;
  Shader<CR_LAYOUT_2_IN_4, FILTER, true> chroma;
  const CrPlane &dst;
  const CrRegion region;
  const bool staged;

  CR_DEVICE explicit PairPainter (const CrDirectArgs &args)
      : luma (args, 0, blockIdx.y), chroma (args, 1, blockIdx.y),
        dst (args.dst.plane[0]),
        region (luma.region == chroma.region ? luma.region : CR_REGION_EDGE),
        staged (luma.staged && chroma.staged)
  {
    luma.region = chroma.region = region;
  }

  CR_DEVICE Arrival arrival () const
  {
    Arrival first = luma.arrival (), second = chroma.arrival ();

    return CR_MAX (first, second);
  }

  CR_DEVICE void copy () const
  {
    luma.copy ();
    chroma.copy ();
  }

  CR_DEVICE bool fill () const
  {
    bool first = luma.fill (), second = chroma.fill ();

    return first || second;
  }

  CR_DEVICE void move_to (int x, int y)
  {
    luma.move_to (x, y);
    chroma.move_to (x / 2, y);
  }

  CR_DEVICE void move_down (int x, int y)
  {
    luma.move_down (x, y);
    chroma.move_down (x / 2, y);
  }

  CR_DEVICE void store (int x, int y, const CrSample (&lumas)[GROUP],
      const CrSample (&chromas)[GROUP / 2]) const
  {
    store_pairs (dst, x, y, luma.placement.grid[0].width - x,
        luma.pass.layer.shift[0], lumas, chromas);
  }

  template <Path PATH>
  CR_DEVICE bool paint (int x, int y) const
  {
    CrSample lumas[GROUP] = {}, chromas[GROUP / 2] = {};

    luma.template shade_group<PATH> (x, y, lumas);
    chroma.template shade_group<PATH> (x / 2, y, chromas);
    make_group<true> (lumas, [&] (int k) { return luma.repack (lumas[k]); });
    make_group<true> (
        chromas, [&] (int k) { return chroma.repack (chromas[k]); });
    store (x, y, lumas, chromas);
    return true;
  }

  CR_DEVICE void paint_background (int x, int y) const
  {
    CrSample lumas[GROUP], chromas[GROUP / 2];

    make_group<true> (lumas, [this] (int) { return luma.layer.background; });
    make_group<true> (
        chromas, [this] (int) { return chroma.layer.background; });
    store (x, y, lumas, chromas);
  }
};

template <CrLayout LAYOUT, CrFilter FILTER>
CR_DEVICE void
direct_layer (const CrDirectArgs &args, int index, int row)
{
  paint_tile (args, index, row,
      LayerPainter<LAYOUT, FILTER> (args, index, row, args.dst.plane[index]));
}

/* A kernel holds only layouts that occur together, so that a heavy one does not
 * cost the others registers. */
template <CrFilter FILTER, CrLayout USUAL, CrLayout OTHER>
CR_DEVICE void
direct_planes (const CrDirectArgs &args)
{
  int row, index = find_plane (args.first_block_row, row);

  if (is_spare (args, index))
    return;
  if (args.layer[index].point.pass.layer.layout == USUAL)
    direct_layer<USUAL, FILTER> (args, index, row);
  else
    direct_layer<OTHER, FILTER> (args, index, row);
}

template <CrFilter FILTER>
CR_DEVICE void
direct_planar (const CrDirectArgs &args)
{
  direct_planes<FILTER, CR_LAYOUT_BYTES_1, CR_LAYOUT_BYTES_2> (args);
}

template <CrFilter FILTER>
CR_DEVICE void
direct_rgb (const CrDirectArgs &args)
{
  const CrPlane &dst = args.dst.plane[0];
  int pitch = 3 * args.layer[0].point.width, rows = args.layer[0].point.height;
  int left = blockIdx.x * pitch, top = blockIdx.y * rows;
  uint8_t *gathered = shared_memory () + args.gather_offset;
  CrPlane target = args.gather_offset
      ? CrPlane{ gathered - top * pitch - left, pitch, dst.row_bytes, dst.rows }
      : dst;

  if (!paint_tile (args, 0, blockIdx.y,
          LayerPainter<CR_LAYOUT_BYTES_3, FILTER> (
              args, 0, blockIdx.y, target)) ||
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
direct_rgba (const CrDirectArgs &args)
{
  direct_layer<CR_LAYOUT_BYTES_4, FILTER> (args, 0, blockIdx.y);
}

template <CrFilter FILTER>
CR_DEVICE void
direct_planar_alpha (const CrDirectArgs &args)
{
  direct_planes<FILTER, CR_LAYOUT_BYTE_AND_ALPHA, CR_LAYOUT_BYTES_1> (args);
}

template <CrFilter FILTER>
CR_DEVICE void
direct_deep_planar (const CrDirectArgs &args)
{
  direct_planes<FILTER, CR_LAYOUT_1_IN_2, CR_LAYOUT_2_IN_4> (args);
}

template <CrFilter FILTER>
CR_DEVICE void
direct_deep_rgba (const CrDirectArgs &args)
{
  direct_planes<FILTER, CR_LAYOUT_4_IN_4, CR_LAYOUT_4_IN_8> (args);
}

template <CrFilter FILTER>
CR_DEVICE void
direct_packed_422 (const CrDirectArgs &args)
{
  paint_tile (args, 0, blockIdx.y, PairPainter<FILTER> (args));
}

/* A webcam's packed 4:2:2 to an encoder's 4:2:0. Only the subsampling changes,
 * so this too needs no slots. LAYOUT is that of luma or of chroma. */
template <CrLayout LAYOUT>
struct UnpackingPainter : Shader<LAYOUT, CR_FILTER_BILINEAR, true>
{
  using Base = Shader<LAYOUT, CR_FILTER_BILINEAR, true>;
  using Base::pass;
  using Base::place;

  static constexpr int GROUP = CR_GROUP;

  const CrDirectArgs &args;

  CR_DEVICE
  UnpackingPainter (const CrDirectArgs &args, int index, int row)
      : Base (args, index, row), args (args)
  {
  }

  /* Chroma is in the source's order until here. */
  CR_DEVICE void store (int x, int y, const CrSample (&samples)[GROUP]) const
  {
    const CrPlane *planes = args.dst.plane;

    if (LAYOUT == CR_LAYOUT_1_IN_2)
      return store_words (planes[0], y, x, pack<1> (samples));

    Words<2> pairs = pack<2> (samples);

    if (args.swaps_chroma)
      pairs = rearrange<2> (pairs, [] (int i) { return i ^ 1; });
    if (args.dst.n_planes == 2)
      return store_words (planes[1], y, 2 * x, pairs);
    CR_UNROLL
    for (int c = 0; c < 2; c++)
      store_words (planes[1 + c], y, x,
          rearrange<1> (pairs, [c] (int i) { return 2 * i + c; }));
  }

  template <Path PATH>
  CR_DEVICE void average_probes (CrSample (&samples)[GROUP]) const
  {
    const CrRounding rounding = pass.channel[0];
    int sums[GROUP][2] = {};

    CR_NO_UNROLL
    for (int probe = 0; probe < cr_pass_probes (&pass); probe++) {
      int64_t x = place.x + cr_probe_offset (&pass, probe, 0),
              y = place.y + cr_probe_offset (&pass, probe, 1);

      CR_UNROLL
      for (int k = 0; k < GROUP; k++, x += place.step_x, y += place.step_y) {
        CrSample taps[4];
        int fine[CR_MAX_CHANNELS];

        this->template get_taps<PATH == GENERAL> (x, y, taps);
        filter_fine<CR_LAYOUT_BYTES_2, CR_FILTER_BILINEAR> (
            pass.layer, taps, cr_fraction (x), cr_fraction (y), fine);
        sums[k][0] += fine[0];
        sums[k][1] += fine[1];
      }
    }
    make_group<true> (samples, [&] (int k) {
      return cr_working_value (&rounding, sums[k][0]) |
          cr_working_value (&rounding, sums[k][1]) << 8;
    });
  }

  template <Path PATH>
  CR_DEVICE bool paint (int x, int y) const
  {
    CrSample samples[GROUP] = {};

    if constexpr (LAYOUT == CR_LAYOUT_1_IN_2) {
      this->template shade_group<PATH> (x, y, samples);
    } else {
      average_probes<PATH> (samples);
      this->template cover<PATH> (x, y, samples);
    }
    store (x, y, samples);
    return true;
  }

  CR_DEVICE void paint_background (int x, int y) const
  {
    CrSample samples[GROUP];

    make_group<true> (samples,
        [this] (int) { return this->unpack (this->layer.background); });
    store (x, y, samples);
  }
};

} // namespace

CR_KERNEL (direct_422_to_420, CrDirectArgs, CR_MAX_THREADS, 3)
{
  int row, index = find_plane (args.first_block_row, row);

  if (is_spare (args, index))
    return;
  if (index == 0)
    paint_tile (
        args, 0, row, UnpackingPainter<CR_LAYOUT_1_IN_2> (args, 0, row));
  else
    paint_tile (
        args, 1, row, UnpackingPainter<CR_LAYOUT_2_IN_4> (args, 1, row));
}

/* One kernel for each filter, from a template of the same name. */
#define CR_FILTER_KERNELS(name) \
  CR_KERNEL (name##_nearest, CrDirectArgs, CR_MAX_THREADS, 4) \
  { \
    name<CR_FILTER_NEAREST> (args); \
  } \
  CR_KERNEL (name##_bilinear, CrDirectArgs, CR_MAX_THREADS, 3) \
  { \
    name<CR_FILTER_BILINEAR> (args); \
  } \
  CR_KERNEL (name##_bicubic, CrDirectArgs, CR_MAX_THREADS, 3) \
  { \
    name<CR_FILTER_BICUBIC> (args); \
  }

CR_FILTER_KERNELS (direct_planar)
CR_FILTER_KERNELS (direct_rgb)
CR_FILTER_KERNELS (direct_rgba)
CR_FILTER_KERNELS (direct_planar_alpha)
CR_FILTER_KERNELS (direct_deep_planar)
CR_FILTER_KERNELS (direct_deep_rgba)
CR_FILTER_KERNELS (direct_packed_422)
