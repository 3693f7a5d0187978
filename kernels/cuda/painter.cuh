/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Makes whole samples of one layer of a direct job, and walks its tile. */
#pragma once

#include "sampler.cuh"

/* How much care a tile needs, from least to most. */
enum Path
{
  PLAIN, /* staged */
  TRANSLUCENT, /* the same with uneven alpha, where a Shader WEIGHS */
  GENERAL, /* unstaged, or with other uneven alpha */
};

/* With which band of the source a tile's last row arrives. */
enum Arrival
{
  EARLIER,
  NOW,
  LATER,
};

template <CrLayout LAYOUT, CrFilter FILTER, bool PACKED_422 = false>
struct Shader : Sampler<LAYOUT, FILTER, PACKED_422>
{
  using Base = Sampler<LAYOUT, FILTER, PACKED_422>;
  using Base::pass;
  using Base::place;
  using Base::placement;

  static constexpr CrLayout TAPS_ARE = Base::TAP_LAYOUT;
  static constexpr bool WEIGHS = FILTER == CR_FILTER_BILINEAR &&
      (LAYOUT == CR_LAYOUT_BYTES_4 || LAYOUT == CR_LAYOUT_BYTE_AND_ALPHA);

  const CrDirectLayer &layer;
  mutable CrSample differences = 0; /* between taps that were mixed unweighed */

  CR_DEVICE
  Shader (const CrDirectArgs &args, int index, int row)
      : Base (args.placement, args.layer[index].point, blockIdx.x, row),
        layer (args.layer[index])
  {
    if (placement.mesh.shift)
      return;

    int first = abs (tile_value (layer.middle[0], blockIdx.x, row)),
        second = abs (tile_value (layer.middle[1], blockIdx.x, row));

    this->region = first >= layer.outside[0] || second >= layer.outside[1]
        ? CR_REGION_OUTSIDE
        : first <= layer.inside[0] && second <= layer.inside[1]
        ? CR_REGION_INSIDE
        : CR_REGION_EDGE;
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
  CR_DEVICE CrSample mix (const CrSample *taps, int fx, int fy) const
  {
    constexpr int N = CR_FILTER_TAPS (WITH);

    if constexpr (PATH == TRANSLUCENT)
      return weighed_bilinear_bytes<cr_layout_channels (LAYOUT)> (
          taps, fx, fy, pass.layer.alpha_shift);

    CrSample plain = filter_channels<TAPS_ARE, WITH> (pass.layer, taps, fx, fy);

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
    return mix<PATH, FILTER> (taps, cr_fraction (x), cr_fraction (y));
  }

  /* As cr_over_background. */
  template <Path PATH>
  CR_DEVICE CrSample over_background (CrSample sample, int coverage) const
  {
    CrSample background = this->unpack (layer.background);
    const CrSample taps[4] = { background, sample, background, sample };

    if (coverage == 0 || coverage == CR_WHOLE)
      return coverage ? sample : background;
    return mix<PATH, CR_FILTER_BILINEAR> (taps, coverage, 0);
  }

  /* Puts the background behind N samples from (x, y) on. */
  template <Path PATH, int N>
  CR_DEVICE void cover (int x, int y, CrSample (&samples)[N]) const
  {
    int coverage[N];

    if (this->region == CR_REGION_INSIDE)
      return;
    find_coverage (placement.mesh, placement.tables, placement.grid[pass.grid],
        x, y, coverage);
    CR_UNROLL
    for (int k = 0; k < N; k++)
      samples[k] = over_background<PATH> (samples[k], coverage[k]);
  }

  /* N samples from (x, y) on, in TAP_LAYOUT. */
  template <Path PATH, int N>
  CR_DEVICE void shade_group (int x, int y, CrSample (&samples)[N]) const
  {
    make_group<PATH != GENERAL> (
        samples, [&] (int k) { return sample<PATH> (k); });
    cover<PATH> (x, y, samples);
  }

  /* Then the samples just made are wrong, and need a path that weighs them. */
  CR_DEVICE bool met_uneven_alpha () const
  {
    return cr_layout_may_have_alpha (LAYOUT) &&
        cr_alpha (LAYOUT, &pass.layer, differences) != 0;
  }
};

/* A Painter has:
 *
 *   GROUP                    the samples that a thread makes in a row
 *   WEIGHS                   whether it has the TRANSLUCENT path
 *   region, staged, arrival, copy, fill, move_to, move_down   as a Shader
 *   paint<PATH> (x, y)       false to leave the rest to a later path
 *   paint_background (x, y) */
template <Path PATH, class Painter>
CR_DEVICE void
paint_rows (Painter &painter, int x, int &y, int end, int step)
{
  CR_NO_UNROLL
  while (y < end && painter.template paint<PATH> (x, y)) {
    y += step;
    if (y < end)
      painter.move_down (x, y);
  }
}

/* Whether the block lies beyond its layer, as in chroma, and has nothing to do.
 */
CR_DEVICE bool
is_spare (const CrDirectArgs &args, int index)
{
  const CrPointPass &tile = args.layer[index].point;

  return (int) blockIdx.x * tile.width >=
      args.placement.grid[tile.pass.grid].width;
}

/* Returns whether the tile is one of this launch. */
template <class Painter>
CR_DEVICE bool
paint_tile (const CrDirectArgs &args, int index, int row, Painter painter)
{
  const CrPointPass &tile = args.layer[index].point;
  const CrGrid &grid = args.placement.grid[tile.pass.grid];
  int top = row * tile.height, y = top + (threadIdx.x >> tile.lanes_shift);
  int x = blockIdx.x * tile.width +
      (threadIdx.x & ((1 << tile.lanes_shift) - 1)) * Painter::GROUP;
  int end = x < grid.width ? CR_MIN (top + tile.height, grid.height) : 0;

  wait_for_earlier_kernel ();
  if (args.in_bands && painter.arrival () != NOW)
    return false;
  if (painter.region == CR_REGION_OUTSIDE) {
    CR_NO_UNROLL
    for (; y < end; y += tile.row_step)
      painter.paint_background (x, y);
    return true;
  }

  painter.copy ();
  if (y < end)
    painter.move_to (x, y);
  finish_copies ();
  if (painter.fill ())
    __syncthreads ();

  if (painter.staged) {
    paint_rows<PLAIN> (painter, x, y, end, tile.row_step);
    if constexpr (Painter::WEIGHS)
      paint_rows<TRANSLUCENT> (painter, x, y, end, tile.row_step);
  }
  paint_rows<GENERAL> (painter, x, y, end, tile.row_step);
  return true;
}
