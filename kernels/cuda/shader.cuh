/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Makes whole samples of one layer of a direct job. */
#pragma once

#include "cuda/sampler.cuh"

/* How much care a tile needs, from least to most. The first three are for tiles
 * that are staged, covered, and stored in whole groups. */
enum Path
{
  INNER_SOLID, /* of a layout that may have alpha, but has none */
  INNER,
  INNER_TRANSLUCENT, /* with uneven alpha, where a Shader WEIGHS */
  PLAIN, /* staged */
  TRANSLUCENT,
  GENERAL, /* unstaged, or with other uneven alpha */
};

CR_CONSTANT bool
is_inner_path (Path path)
{
  return path < PLAIN;
}

/* With which band of the source a tile's last row arrives. */
enum Arrival
{
  EARLIER,
  NOW,
  LATER,
};

/* Which tile of which layer a block makes. */
struct Block
{
  int layer, column, row;
};

/* Of the rectangle at a column and row. `from` is added to its middle. */
CR_DEVICE CrRegion
test_edges (const CrEdgeTest &test, int column, int row, const int (&from)[2])
{
  int first = abs (from[0] + tile_value (test.middle[0], column, row)),
      second = abs (from[1] + tile_value (test.middle[1], column, row));

  return first >= test.outside[0] || second >= test.outside[1]
      ? CR_REGION_OUTSIDE
      : first <= test.inside[0] && second <= test.inside[1] ? CR_REGION_INSIDE
                                                            : CR_REGION_EDGE;
}

template <CrLayout LAYOUT, CrFilter FILTER, bool PACKED_422 = false>
struct Shader : Sampler<LAYOUT, FILTER, PACKED_422>
{
  using Base = Sampler<LAYOUT, FILTER, PACKED_422>;
  using Base::pass;
  using Base::place;
  using Base::placement;

  static constexpr CrLayout TAPS_ARE = Base::TAP_LAYOUT;
  static constexpr bool MAY_GIVE_UP =
      cr_layout_may_have_alpha (LAYOUT) && FILTER != CR_FILTER_NEAREST;
  static constexpr bool MAY_LACK_ALPHA =
      MAY_GIVE_UP && LAYOUT == CR_LAYOUT_BYTES_4;
  static constexpr bool IS_BILINEAR = FILTER == CR_FILTER_BILINEAR;
  static constexpr bool WEIGHS = IS_BILINEAR &&
      (LAYOUT == CR_LAYOUT_BYTES_4 || LAYOUT == CR_LAYOUT_BYTE_AND_ALPHA);

  /* The byte at which a path's samples start. Where no background follows,
   * single bytes stay where the filter leaves them. */
  static CR_DEVICE constexpr int first_byte (Path path)
  {
    return path == INNER && cr_layout_bytes (TAPS_ARE) == 1 &&
            FILTER == CR_FILTER_BILINEAR
        ? 2
        : 0;
  }

  const CrDirectLayer &layer;
  mutable CrSample differences = 0; /* between taps that were mixed unweighed */

  CR_DEVICE
  Shader (const CrDirectArgs &args, Block block)
      : Base (args.placement, args.layer[block.layer].point, block.column,
            block.row),
        layer (args.layer[block.layer])
  {
  }

  CR_DEVICE bool passes (int test) const
  {
    return (uint32_t) tile_value (layer.inner[test].value, this->column,
               this->row) < layer.inner[test].end;
  }

  /* Whether the tile is covered, and blocks bring all of its box. By the
   * answer, stage_inner or locate_outer follows. */
  CR_DEVICE bool locate_inner (bool bent)
  {
    if (!bent) {
      this->box = this->affine_box (layer.inner[0].value, layer.inner[1].value);
      return passes (0) & passes (1) & passes (2) & passes (3);
    }
    this->find_box (true);
    return this->is_inner () & (this->region == CR_REGION_INSIDE);
  }

  CR_DEVICE void prefetch_inner () const
  {
    this->stager ().prefetch ();
  }

  CR_DEVICE void stage_inner (bool bent)
  {
    /* These gain 2% from a longer loop; planes have no registers for it. */
    constexpr bool UNROLLS = FILTER == CR_FILTER_BILINEAR &&
        (PACKED_422 || LAYOUT == CR_LAYOUT_BYTES_4);

    if (!bent) {
      this->region = CR_REGION_INSIDE;
      this->staged = true;
    }
    this->template find_origin<true> ();
    this->stager ().template copy<true, UNROLLS ? 3 : 1> ();
  }

  CR_DEVICE void locate_outer (bool bent)
  {
    if (!bent) {
      this->find_box (false);
      this->region =
          test_edges (layer.tiles, this->column, this->row, { 0, 0 });
    }
    this->find_origin ();
  }

  /* From the tile's region to that of the warp which makes the group at (x, y).
   */
  CR_DEVICE void narrow_region (int x, int y)
  {
    const CrPointPass &tile = this->tile;
    const Box warp = { x & -tile.strip_width, y & -tile.band_rows,
      tile.strip_width, tile.band_rows };

    if (placement.mesh.shift)
      bent_box (placement.mesh, placement.tables, placement.grid[pass.grid],
          pass, warp, { 0, 0 }, { 0, 0 }, this->region);
    else
      this->region = test_edges (layer.warps, warp.left & (tile.width - 1),
          warp.top & (tile.height - 1),
          { tile_value (layer.tiles.middle[0], this->column, this->row),
              tile_value (layer.tiles.middle[1], this->column, this->row) });
  }

  /* Bare tiles go first, which gives the bus work from the start. */
  CR_DEVICE Arrival arrival () const
  {
    const Box &box = this->box;
    int rows = this->region == CR_REGION_OUTSIDE ? 1
        : box.top < 0 && placement.border > CR_BORDER_CLAMP
        ? pass.src_height
        : CR_CLAMP (box.top + box.height, 1, pass.src_height);

    return rows <= layer.rows_before ? EARLIER
        : rows <= layer.rows_now     ? NOW
                                     : LATER;
  }

  CR_DEVICE void copy () const
  {
    if (this->staged)
      this->stager ().copy ();
  }

  CR_DEVICE bool fill () const
  {
    return this->staged && this->stager ().fill ();
  }

  /* Weighing by alpha would cost the other unrolled paths too many registers.
   */
  template <Path PATH, CrFilter WITH>
  CR_DEVICE CrSample mix (const CrSample *taps, Fraction fx, Fraction fy,
      uint32_t pairing = PAIR_BYTES) const
  {
    constexpr int N = CR_FILTER_TAPS (WITH);

    if constexpr (PATH == TRANSLUCENT || PATH == INNER_TRANSLUCENT)
      return weighed_bilinear_bytes<cr_layout_channels (LAYOUT)> (
          taps, fx, fy, pass.layer.alpha_shift);

    CrSample plain = first_byte (PATH)
        ? bilinear_byte (taps, fx, fy, 128)
        : filter_channels<TAPS_ARE, WITH> (pass.layer, taps, fx, fy, pairing);

    if constexpr (PATH == GENERAL && WITH != CR_FILTER_NEAREST)
      plain =
          cr_weigh_by_alpha (TAPS_ARE, WITH, &pass.layer, taps, fx, fy, plain);
    CR_UNROLL
    for (int i = 1; PATH != GENERAL && i < N * N; i++)
      differences |= taps[i] ^ taps[0];
    return plain;
  }

  /* The sample `across` to the right, without the background. */
  template <Path PATH>
  CR_DEVICE CrSample sample (int across) const
  {
    int64_t x = place.x + across * place.step_x,
            y = place.y + across * place.step_y;
    CrSample taps[Base::TAPS * Base::TAPS];

    this->template get_taps<PATH == GENERAL> (x, y, taps);
    if (FILTER == CR_FILTER_NEAREST && LAYOUT == CR_LAYOUT_2_IN_4)
      return this->unpack (taps[0]);
    return mix<PATH, FILTER> (
        taps, Fraction::of (x), Fraction::of (y), this->pairing ());
  }

  CR_DEVICE CrSample background () const
  {
    return this->unpack (layer.background);
  }

  /* As cr_over_background. */
  template <Path PATH>
  CR_DEVICE CrSample over_background (CrSample sample, int coverage) const
  {
    const CrSample taps[4] = { background (), sample, background (), sample };

    if constexpr (FILTER == CR_FILTER_NEAREST) {
      return coverage ? sample : background ();
    } else if constexpr (PATH == PLAIN &&
        TAPS_ARE <= CR_LAYOUT_BYTE_AND_ALPHA) {
      /* A branch would make edge tiles slow, and a frame waits for its slowest.
       */
      differences |= coverage % CR_WHOLE ? sample ^ background () : 0;
      return blend_bytes<cr_layout_channels (TAPS_ARE)> (
          (uint32_t) background (), (uint32_t) sample, coverage);
    } else {
      if (coverage % CR_WHOLE == 0)
        return coverage ? sample : background ();
      return mix<PATH, CR_FILTER_BILINEAR> (
          taps, Fraction::from_256ths (coverage), {});
    }
  }

  /* N samples from (x, y) on, in TAP_LAYOUT: those that `make ()` leaves there,
   * with the background behind them. */
  template <Path PATH, int N, class Make>
  CR_DEVICE void cover (int x, int y, CrSample (&samples)[N], Make make) const
  {
    const bool covered =
        is_inner_path (PATH) || this->region == CR_REGION_INSIDE;
    int coverage[N] = {}, any = 0;

    if (!covered) {
      find_coverage (placement.mesh, placement.tables,
          placement.grid[pass.grid], x, y, coverage);
      CR_UNROLL
      for (int share : coverage)
        any |= share;
      if (!any)
        return make_group<true> (
            samples, [this] (int) { return background (); });
    }
    make ();
    if (!covered)
      make_group<true> (samples, [&] (int k) {
        return over_background<PATH> (samples[k], coverage[k]);
      });
  }

  template <Path PATH, int N>
  CR_DEVICE void shade_group (int x, int y, CrSample (&samples)[N]) const
  {
    cover<PATH> (x, y, samples, [&] {
      make_group<PATH != GENERAL> (
          samples, [&] (int k) { return sample<PATH> (k); });
    });
  }

  /* Then the samples just made are wrong, and need a path that weighs them. */
  template <Path PATH>
  CR_DEVICE bool met_uneven_alpha () const
  {
    return MAY_GIVE_UP && (PATH == INNER || PATH == PLAIN) &&
        cr_alpha (LAYOUT, &pass.layer, differences) != 0;
  }
};
