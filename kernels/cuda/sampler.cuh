/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads one layer of the source for one output tile. */
#pragma once

#include "../fetch.h"
#include "filter.cuh"
#include "words.cuh"

/* How much care a tile needs, from least to most. */
enum Path
{
  PLAIN, /* staged, covered, and clear of the source's border */
  TRANSLUCENT, /* the same with uneven alpha, where a Sampler WEIGHS */
  NEAR_EDGE, /* staged */
  GENERAL, /* unstaged, shrinking, or with other uneven alpha */
};

/* With which band of the source a tile's last row arrives. */
enum Arrival
{
  EARLIER,
  NOW,
  LATER,
};

CR_DEVICE int
tile_value (const CrTileLinear &linear, int column, int row)
{
  return linear.origin + column * linear.per_x + row * linear.per_y;
}

/* Stages the tile's source box in shared memory, as it is, then follows one
 * thread down the tile. */
template <CrLayout LAYOUT, CrFilter FILTER>
class Sampler {
  static constexpr int TAPS = CR_FILTER_TAPS (FILTER);
  static constexpr int BYTES = cr_layout_bytes (LAYOUT);
  static constexpr bool CAN_STAGE = LAYOUT != CR_LAYOUT_BYTE_AND_ALPHA;

  const CrWarpArgs &args;
  const CrWarpTile &tile;
  bool staged = false;
  int origin = 0; /* where source sample (0, 0) would lie in shared memory */
  int64_t x = 0, y = 0;
  mutable CrSample differences = 0; /* between taps that were mixed unweighed */

  /* Three-byte samples come with an arbitrary fourth byte. */
  template <int N>
  static CR_DEVICE void read_samples (int offset, CrSample *taps)
  {
    const uint8_t *first = shared_memory () + offset;

    if constexpr (LAYOUT == CR_LAYOUT_BYTES_3) {
      auto run = skip_bytes (load_shared_words<CR_CEIL_DIV (3 * N, 4) + 1> (
                                 shared_memory () + (offset & ~3)),
          offset);

      CR_UNROLL
      for (int i = 0; i < N; i++)
        taps[i] = pick_bytes (run, 3 * i, 3 * i + 1, 3 * i + 2,
            CR_MIN (3 * i + 3, 4 * CR_CEIL_DIV (3 * N, 4) - 1));
    } else {
      CR_UNROLL
      for (int i = 0; i < N; i++)
        taps[i] = BYTES == 1 ? first[i]
            : BYTES == 2     ? ((const uint16_t *) first)[i]
            : BYTES == 4     ? ((const uint32_t *) first)[i]
                             : ((const uint64_t *) first)[i];
    }
  }

  CR_DEVICE void copy_box (int left, int top, int width, int height)
  {
    const CrPlane &plane = args.src.plane[layer.layer.plane];
    int start = layer.src_offset + left * BYTES,
        skew = ((uint32_t) (uintptr_t) plane.data + start) % 16;
    int column = (threadIdx.x & ((1 << tile.box.copiers_shift) - 1)) * 16;
    int row = threadIdx.x >> tile.box.copiers_shift,
        step = blockDim.x >> tile.box.copiers_shift;
    const uint8_t *from = cr_row (&plane, top + row) + (start - skew + column);
    uint8_t *to =
        shared_memory () + tile.box.offset + row * tile.box.pitch + column;

    origin = tile.box.offset + skew - top * tile.box.pitch - left * BYTES;
    if (column >= skew + width * BYTES)
      return;
    for (; row < height; row += step) {
      copy_16_to_shared (to, from);
      from += (int64_t) step * plane.stride;
      to += step * tile.box.pitch;
    }
  }

  /* Weighing by alpha would cost the other unrolled paths too many registers.
   */
  template <Path PATH, CrFilter WITH>
  CR_DEVICE CrSample mix (const CrSample *taps, int fx, int fy) const
  {
    if constexpr (PATH == TRANSLUCENT)
      return weighed_bilinear_bytes (taps, fx, fy, layer.layer.alpha_shift);

    CrSample plain = filter_channels<LAYOUT, WITH> (layer.layer, taps, fx, fy);

    if constexpr (PATH == GENERAL && WITH != CR_FILTER_NEAREST) {
      return cr_weigh_by_alpha (
          LAYOUT, WITH, &layer.layer, taps, fx, fy, plain);
    } else {
      constexpr int N = CR_FILTER_TAPS (WITH);

      CR_UNROLL
      for (int i = 1; i < N * N; i++)
        differences |= taps[i] ^ taps[0];
      return plain;
    }
  }

  template <Path PATH>
  CR_DEVICE CrSample probe (int64_t at_x, int64_t at_y) const
  {
    int left = cr_whole (at_x), top = cr_whole (at_y), pitch = tile.box.pitch;
    CrSample taps[TAPS * TAPS];

    if (PATH == GENERAL && !(CAN_STAGE && staged))
      return cr_fetch_probe (
          LAYOUT, FILTER, &args.src, &layer, args.warp.border, at_x, at_y);

    if constexpr (PATH < NEAR_EDGE) {
      int first = origin + top * pitch + left * BYTES;

      CR_UNROLL
      for (int j = 0; j < TAPS; j++)
        read_samples<TAPS> (first + j * pitch, taps + j * TAPS);
    } else {
      CR_UNROLL
      for (int i = 0; i < TAPS * TAPS; i++)
        read_samples<1> (origin +
                CR_CLAMP (top + i / TAPS, 0, layer.src_height - 1) * pitch +
                CR_CLAMP (left + i % TAPS, 0, layer.src_width - 1) * BYTES,
            taps + i);
    }
    return mix<PATH, FILTER> (taps, cr_fraction (at_x), cr_fraction (at_y));
  }

  CR_DEVICE bool shrinks () const
  {
    return FILTER == CR_FILTER_BILINEAR && cr_warp_layer_probes (&layer) > 1;
  }

  CR_DEVICE CrSample average (int64_t at_x, int64_t at_y) const
  {
    CrMean mean = {};

    for (int j = 0; j < layer.probes_down; j++) {
      int64_t probe_x = at_x + cr_linear_at (&layer.probe_x, 0, j),
              probe_y = at_y + cr_linear_at (&layer.probe_y, 0, j);

      CR_NO_UNROLL
      for (int i = 0; i < layer.probes_across;
           i++, probe_x += layer.probe_x.per_x, probe_y += layer.probe_y.per_x)
        cr_mean_add (
            LAYOUT, &layer.layer, &mean, probe<GENERAL> (probe_x, probe_y));
    }
    return cr_mean_result (
        LAYOUT, &layer.layer, &mean, cr_warp_layer_probes (&layer));
  }

public:
  static constexpr bool WEIGHS =
      LAYOUT == CR_LAYOUT_BYTES_4 && FILTER == CR_FILTER_BILINEAR;

  const CrWarpLayer &layer;

  CR_DEVICE
  Sampler (const CrWarpArgs &args, int index)
      : args (args), tile (args.tile[index]), layer (args.warp.layer[index])
  {
  }

  CR_DEVICE CrRegion region (int column, int row) const
  {
    int first = abs (tile_value (tile.middle[0], column, row)),
        second = abs (tile_value (tile.middle[1], column, row));

    if (first >= tile.outside[0] || second >= tile.outside[1])
      return CR_REGION_OUTSIDE;
    return first <= tile.inside[0] && second <= tile.inside[1]
        ? CR_REGION_INSIDE
        : CR_REGION_EDGE;
  }

  /* Bare tiles go first, which gives the bus work from the start. */
  CR_DEVICE Arrival arrival (int column, int row, CrRegion region) const
  {
    int top = tile_value (tile.box.top, column, row) >> CR_BOX_FRACTION_BITS;
    int rows = region == CR_REGION_OUTSIDE ? 1
        : top < 0 && args.warp.border > CR_BORDER_CLAMP
        ? layer.src_height
        : CR_CLAMP (top + tile.box.height, 1, layer.src_height);

    return rows <= tile.rows_before ? EARLIER
        : rows <= tile.rows_now     ? NOW
                                    : LATER;
  }

  /* Returns the path that the source's border and the scale call for. */
  CR_DEVICE Path stage (int column, int row)
  {
    int left = tile_value (tile.box.left, column, row) >> CR_BOX_FRACTION_BITS,
        width = tile.box.width;
    int top = tile_value (tile.box.top, column, row) >> CR_BOX_FRACTION_BITS,
        height = tile.box.height;
    bool interior = left >= 0 && top >= 0 && left + width <= layer.src_width &&
        top + height <= layer.src_height;

    staged = CAN_STAGE && tile.box.pitch &&
        (interior || args.warp.border <= CR_BORDER_CLAMP);
    if (!staged)
      return GENERAL;
    if (!interior) {
      width = CR_CLAMP (left + width, 1, layer.src_width);
      height = CR_CLAMP (top + height, 1, layer.src_height);
      width -= left = CR_CLAMP (left, 0, layer.src_width - 1);
      height -= top = CR_CLAMP (top, 0, layer.src_height - 1);
    }
    copy_box (left, top, width, height);
    return shrinks () ? GENERAL : interior ? PLAIN : NEAR_EDGE;
  }

  CR_DEVICE void move_to (uint16_t out_x, uint16_t out_y)
  {
    x = cr_linear_at (&layer.x, out_x, out_y);
    y = cr_linear_at (&layer.y, out_x, out_y);
  }

  CR_DEVICE void move_down ()
  {
    x += tile.step_x;
    y += tile.step_y;
  }

  /* The sample `across` to the right, without the background. */
  template <Path PATH>
  CR_DEVICE CrSample sample (int across) const
  {
    int64_t at_x = x + across * layer.x.per_x,
            at_y = y + across * layer.y.per_x;

    return PATH == GENERAL && shrinks () ? average (at_x, at_y)
                                         : probe<PATH> (at_x, at_y);
  }

  /* As cr_over_background. */
  template <Path PATH>
  CR_DEVICE CrSample over_background (CrSample sample, int coverage) const
  {
    const CrSample taps[4] = { layer.background, sample, layer.background,
      sample };

    if (coverage == 0 || coverage == CR_WHOLE)
      return coverage ? sample : layer.background;
    return mix<PATH, CR_FILTER_BILINEAR> (taps, coverage, 0);
  }

  /* Then the samples just made are wrong, and need a path that weighs them. */
  CR_DEVICE bool met_uneven_alpha () const
  {
    return cr_layout_may_have_alpha (LAYOUT) &&
        cr_alpha (LAYOUT, &layer.layer, differences) != 0;
  }

  CR_DEVICE int coverage (uint16_t out_x, uint16_t out_y, int across) const
  {
    const CrLinear &first = layer.edges[0].offset,
                   &second = layer.edges[1].offset;

    return cr_coverage (layer.edges, FILTER,
        cr_linear_at (&first, out_x, out_y) + across * first.per_x,
        cr_linear_at (&second, out_x, out_y) + across * second.per_x);
  }
};

/* Luma and chroma together; STEP output pixels share one chroma sample. */
template <CrLayout LUMA, CrLayout CHROMA, CrFilter FILTER, int STEP>
struct SamplerPair
{
  Sampler<LUMA, FILTER> luma;
  Sampler<CHROMA, FILTER> chroma;

  CR_DEVICE explicit SamplerPair (const CrWarpArgs &args)
      : luma (args, 0), chroma (args, 1)
  {
  }

  CR_DEVICE CrRegion region (int column, int row) const
  {
    CrRegion first = luma.region (column, row);

    return STEP == 1 || first == chroma.region (column, row) ? first
                                                             : CR_REGION_EDGE;
  }

  CR_DEVICE Arrival arrival (int column, int row, CrRegion region) const
  {
    Arrival first = luma.arrival (column, row, region),
            second = chroma.arrival (column, row, region);

    return CR_MAX (first, second);
  }

  CR_DEVICE Path stage (int column, int row)
  {
    Path first = luma.stage (column, row), second = chroma.stage (column, row);

    return CR_MAX (first, second);
  }

  CR_DEVICE void move_to (int x, int y)
  {
    luma.move_to (x, y);
    chroma.move_to (x / STEP, y);
  }

  CR_DEVICE void move_down ()
  {
    luma.move_down ();
    chroma.move_down ();
  }
};
