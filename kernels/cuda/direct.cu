/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The point mixer from a picture to one of the same format. Samples go from a
 * thread's registers straight to the output, and planes are made apart. */
#include "cuda/painter.cuh"

namespace {

template <CrLayout LAYOUT, CrFilter FILTER>
struct LayerPainter : Shader<LAYOUT, FILTER>
{
  static constexpr int BYTES = cr_layout_bytes (LAYOUT);
  static constexpr int GROUP = cr_group_samples (LAYOUT, FILTER);

  const CrPlane dst;

  CR_DEVICE
  LayerPainter (const CrDirectArgs &args, Block block, CrPlane dst)
      : Shader<LAYOUT, FILTER> (args, block), dst (dst)
  {
  }

  template <Path PATH>
  CR_DEVICE bool paint (int x, int y) const
  {
    CrSample samples[GROUP] = {};

    this->template shade_group<PATH> (x, y, samples);
    if (this->template met_uneven_alpha<PATH> ())
      return false;
    store_words<is_inner_path (PATH)> (dst, y, x * BYTES,
        pack<BYTES, LayerPainter::first_byte (PATH)> (samples));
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
  static constexpr int GROUP = cr_group_samples (CR_LAYOUT_1_IN_2, FILTER);
  static constexpr bool IS_BILINEAR = FILTER == CR_FILTER_BILINEAR,
                        WEIGHS = false, MAY_GIVE_UP = false,
                        MAY_LACK_ALPHA = false;

  Shader<CR_LAYOUT_1_IN_2, FILTER, true> luma;
  Shader<CR_LAYOUT_2_IN_4, FILTER, true> chroma;
  const CrPlane &dst;
  CrRegion region = CR_REGION_EDGE;
  bool staged = false;

  CR_DEVICE PairPainter (const CrDirectArgs &args, Block block)
      : luma (args, block), chroma (args, { 1, block.column, block.row }),
        dst (args.dst.plane[0])
  {
  }

  CR_DEVICE bool locate_inner (bool bent)
  {
    return luma.locate_inner (bent) &
        (bent || (chroma.passes (2) & chroma.passes (3)));
  }

  CR_DEVICE void prefetch_inner () const
  {
    luma.prefetch_inner ();
  }

  /* Luma's box is wide enough for both. Only their borders would differ. */
  CR_DEVICE void stage_inner (bool bent)
  {
    luma.stage_inner (bent);
    chroma.origin = luma.origin - luma.own_byte () +
        (uint32_t) (chroma.tile.source.plane.data -
            luma.tile.source.plane.data);
    chroma.pitch = luma.pitch;
  }

  CR_DEVICE void locate_outer (bool bent)
  {
    if (bent)
      chroma.find_box (true);
    luma.locate_outer (bent);
    chroma.locate_outer (bent);
    staged = luma.staged && chroma.staged;
    join_regions ();
  }

  CR_DEVICE void join_regions ()
  {
    region = luma.region == chroma.region ? luma.region : CR_REGION_EDGE;
    luma.region = chroma.region = region;
  }

  CR_DEVICE void narrow_region (int x, int y)
  {
    luma.narrow_region (x, y);
    chroma.narrow_region (x / 2, y);
    join_regions ();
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

  CR_DEVICE void start_at (int x, int y, bool bent)
  {
    luma.start_at (x, y, bent);
    chroma.start_at (x / 2, y, bent);
  }

  CR_DEVICE void arrive (int x, int y, bool bent)
  {
    luma.arrive (x, y, bent);
    chroma.arrive (x / 2, y, bent);
  }

  CR_DEVICE void leave (bool bent)
  {
    luma.leave (bent);
    chroma.leave (bent);
  }

  template <Path PATH>
  CR_DEVICE void store (int x, int y, const CrSample (&lumas)[GROUP],
      const CrSample (&chromas)[GROUP / 2]) const
  {
    store_pairs<is_inner_path (PATH), decltype (luma)::first_byte (PATH)> (dst,
        x, y, luma.tile.grid_width - x, luma.pass.layer.shift[0], lumas,
        chromas);
  }

  template <Path PATH>
  CR_DEVICE bool paint (int x, int y) const
  {
    CrSample lumas[GROUP] = {}, chromas[GROUP / 2] = {};

    luma.template shade_group<PATH> (x, y, lumas);
    chroma.template shade_group<PATH> (x / 2, y, chromas);
    store<PATH> (x, y, lumas, chromas);
    return true;
  }

  CR_DEVICE void paint_background (int x, int y) const
  {
    CrSample lumas[GROUP], chromas[GROUP / 2];

    make_group<true> (lumas, [this] (int) { return luma.background (); });
    make_group<true> (chromas, [this] (int) { return chroma.background (); });
    store<PLAIN> (x, y, lumas, chromas);
  }
};

template <CrLayout LAYOUT, CrFilter FILTER>
CR_DEVICE void
direct_layer (const CrDirectArgs &args, Block block)
{
  paint_tile (args, block,
      LayerPainter<LAYOUT, FILTER> (args, block, args.dst.plane[block.layer]));
}

/* A kernel holds only layouts that occur together, so that a heavy one does not
 * cost the others registers. */
template <CrFilter FILTER, CrLayout USUAL, CrLayout OTHER>
CR_DEVICE void
direct_planes (const CrDirectArgs &args)
{
  const Block block = find_block<true> (args);

  if (args.layer[block.layer].point.pass.layer.layout == USUAL)
    direct_layer<USUAL, FILTER> (args, block);
  else
    direct_layer<OTHER, FILTER> (args, block);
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
  const Block block = find_block<false> (args);
  int left = block.column * pitch, top = block.row * rows;
  uint8_t *gathered = shared_memory () + args.gather_offset;
  CrPlane target = args.gather_offset
      ? CrPlane{ gathered - top * pitch - left, pitch, dst.row_bytes, dst.rows }
      : dst;

  if (!paint_tile (args, block,
          LayerPainter<CR_LAYOUT_BYTES_3, FILTER> (args, block, target)) ||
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
  direct_layer<CR_LAYOUT_BYTES_4, FILTER> (args, find_block<false> (args));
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
  const Block block = find_block<false> (args);

  paint_tile (args, block, PairPainter<FILTER> (args, block));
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
  UnpackingPainter (const CrDirectArgs &args, Block block)
      : Base (args, block), args (args)
  {
  }

  /* Chroma is in the source's order until here. */
  template <Path PATH>
  CR_DEVICE void store (int x, int y, const CrSample (&samples)[GROUP]) const
  {
    const CrPlane *planes = args.dst.plane;

    if (LAYOUT == CR_LAYOUT_1_IN_2)
      return store_words<is_inner_path (PATH)> (
          planes[0], y, x, pack<1, Base::first_byte (PATH)> (samples));

    Words<2> pairs = pack<2> (samples);

    if (args.swaps_chroma)
      pairs = rearrange<2> (pairs, [] (int i) { return i ^ 1; });
    if (args.dst.n_planes == 2)
      return store_words<is_inner_path (PATH)> (planes[1], y, 2 * x, pairs);
    CR_UNROLL
    for (int c = 0; c < 2; c++)
      store_words<is_inner_path (PATH)> (planes[1 + c], y, x,
          rearrange<1> (pairs, [c] (int i) { return 2 * i + c; }));
  }

  template <Path PATH>
  CR_DEVICE void average_probes (CrSample (&samples)[GROUP]) const
  {
    const CrRounding rounding = pass.channel[0];
    int sums[GROUP][2] = {};

    this->for_probes (place.x, place.y, [&] (int64_t x, int64_t y) {
      CR_UNROLL
      for (int k = 0; k < GROUP; k++, x += place.step_x, y += place.step_y) {
        CrSample taps[4];
        int fine[CR_MAX_CHANNELS];

        this->template get_taps<PATH == GENERAL> (x, y, taps);
        filter_fine<CR_LAYOUT_BYTES_2, CR_FILTER_BILINEAR> (pass.layer, taps,
            Fraction::of (x), Fraction::of (y), fine, this->pairing ());
        sums[k][0] += fine[0];
        sums[k][1] += fine[1];
      }
      return true;
    });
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
      this->template cover<PATH> (
          x, y, samples, [&] { average_probes<PATH> (samples); });
    }
    store<PATH> (x, y, samples);
    return true;
  }

  CR_DEVICE void paint_background (int x, int y) const
  {
    CrSample samples[GROUP];

    make_group<true> (samples, [this] (int) { return this->background (); });
    store<PLAIN> (x, y, samples);
  }
};

} // namespace

CR_KERNEL (direct_422_to_420, CrDirectArgs, CR_MAX_THREADS, 4)
{
  const Block block = find_block<true> (args);

  if (block.layer == 0)
    paint_tile (args, block, UnpackingPainter<CR_LAYOUT_1_IN_2> (args, block));
  else
    paint_tile (args, block, UnpackingPainter<CR_LAYOUT_2_IN_4> (args, block));
}

/* One kernel for each filter, from a template of the same name. The bilinear
 * one gets the registers that `blocks` of `threads` leave: 56, 64 or 80. */
#define CR_FILTER_KERNELS(name, threads, blocks) \
  CR_KERNEL (name##_nearest, CrDirectArgs, CR_MAX_THREADS, 4) \
  { \
    name<CR_FILTER_NEAREST> (args); \
  } \
  CR_KERNEL (name##_bilinear, CrDirectArgs, threads, blocks) \
  { \
    name<CR_FILTER_BILINEAR> (args); \
  } \
  CR_KERNEL (name##_bicubic, CrDirectArgs, CR_MAX_THREADS, 3) \
  { \
    name<CR_FILTER_BICUBIC> (args); \
  }

CR_FILTER_KERNELS (direct_planar, 384, 3)
CR_FILTER_KERNELS (direct_rgb, CR_MAX_THREADS, 4)
CR_FILTER_KERNELS (direct_rgba, CR_MAX_THREADS, 4)
CR_FILTER_KERNELS (direct_planar_alpha, CR_MAX_THREADS, 4)
CR_FILTER_KERNELS (direct_deep_planar, 384, 3)
CR_FILTER_KERNELS (direct_deep_rgba, CR_MAX_THREADS, 3)
CR_FILTER_KERNELS (direct_packed_422, CR_MAX_THREADS, 3)
