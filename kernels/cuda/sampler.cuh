/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Follows one thread of the point mixer down one pass's tile. */
#pragma once

#include "reference/point.h"
#include "cuda/filter.cuh"
#include "cuda/point_args.h"
#include "cuda/stage.cuh"

CR_DEVICE int
tile_value (const CrTileLinear &linear, int column, int row)
{
  return linear.origin + column * linear.per_x + row * linear.per_y;
}

/* The part of a tile that one thread makes: a group at `x`, in every
 * row_step'th row from `y` to before `end`. They count from the tile's corner.
 */
struct Share
{
  int x, y, end;

  CR_DEVICE
  Share (const CrPointPass &tile, int group, int top)
  {
    unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    unsigned band = warp >> tile.strips_shift,
             lane_row = lane >> tile.lanes_shift;

    x = (int) (lane +
            ((warp - (band << tile.strips_shift) - lane_row)
                << tile.lanes_shift)) *
        group;
    y = (int) band * tile.band_rows;

    int rows = CR_MIN (+tile.height, tile.grid_height - top);

    end = CR_MIN (y + tile.band_rows, rows);
    y += (int) lane_row;
  }
};

/* A tile's box in the source, whatever its layout. */
struct TileBox
{
  const CrPlacement &placement;
  const CrPointPass &tile;
  const int column, row;
  Box box = {};
  bool staged = false;
  CrRegion region = CR_REGION_EDGE; /* found under a mesh only */

  CR_DEVICE Box affine_box (
      const CrTileLinear &left, const CrTileLinear &top) const
  {
    return { tile_value (left, column, row) >> CR_BOX_FRACTION_BITS,
      tile_value (top, column, row) >> CR_BOX_FRACTION_BITS, tile.box_width,
      tile.box_height };
  }

  CR_DEVICE void find_box (bool bent)
  {
    staged = tile.stage.pitch;
    if (!bent) {
      box = affine_box (tile.left, tile.top);
      return;
    }
    box = bent_box (placement.mesh, placement.tables,
        placement.grid[tile.pass.grid], tile.pass,
        { column * tile.width, row * tile.height, tile.width, tile.height },
        tile.lead, tile.taps, region);
    staged =
        staged && box.width <= tile.box_width && box.height <= tile.box_height;
  }

  CR_DEVICE Stager stager (CrLayout layout) const
  {
    return { layout, tile.pass.layer, tile.source, tile.stage, placement.border,
      box, tile.seen_border };
  }

  /* Whether blocks bring the whole box, so that it needs no filling. */
  CR_DEVICE bool is_inner () const
  {
    return staged &&
        (box.left | box.top | (tile.inner_right - box.left - box.width) |
            (tile.inner_bottom - box.top - box.height)) >= 0;
  }
};

/* N staged samples in a row. Three-byte ones have an arbitrary fourth byte. */
template <CrLayout LAYOUT, int N>
CR_DEVICE void
read_staged (uint32_t address, CrSample *taps)
{
  constexpr int BYTES = cr_staged_bytes (LAYOUT);
  const uint8_t *first = shared_pointer (address);

  if constexpr (LAYOUT == CR_LAYOUT_BYTES_3) {
    auto run = skip_bytes (load_shared_words<CR_CEIL_DIV (3 * N, 4) + 1> (
                               shared_pointer (address & ~3u)),
        (int) address);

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

/* Packed 4:2:2 has fields of eight bits, which are quicker filtered as bytes.
 */
CR_CONSTANT CrLayout
unpacked (CrLayout layout)
{
  return layout == CR_LAYOUT_1_IN_2 ? CR_LAYOUT_BYTES_1 : CR_LAYOUT_BYTES_2;
}

template <CrLayout LAYOUT, CrFilter FILTER, bool PACKED_422 = false>
struct Sampler : TileBox
{
  static constexpr int TAPS = CR_FILTER_TAPS (FILTER);
  static constexpr int BYTES = cr_staged_bytes (LAYOUT);
  static constexpr bool IS_PACKED_LUMA =
      PACKED_422 && LAYOUT == CR_LAYOUT_1_IN_2;
  /* Of the taps that read_taps gives. */
  static constexpr CrLayout TAP_LAYOUT =
      PACKED_422 ? unpacked (LAYOUT) : LAYOUT;

  const CrPass &pass;
  uint32_t origin = 0; /* the address of sample (0, 0), were it staged */
  uint32_t pitch;
  CrPlace place = {};
  const int64_t row_step_x, row_step_y;
  /* Under a mesh: the cell's sides at this row, how far across it the group
   * lies, and its last row. */
  CrSides sides = {};
  int across = 0, last_row = 0;

  CR_DEVICE
  Sampler (const CrPlacement &placement, const CrPointPass &tile, int column,
      int row)
      : TileBox{ placement, tile, column, row }, pass (tile.pass),
        pitch (tile.stage.pitch), row_step_x (tile.step_x),
        row_step_y (tile.step_y)
  {
  }

  CR_DEVICE Stager stager () const
  {
    return TileBox::stager (LAYOUT);
  }

  /* After find_box. INNER promises is_inner (). */
  template <bool INNER = false>
  CR_DEVICE void find_origin ()
  {
    origin = opaque (
        shared_address () + stager ().template origin<INNER> () + own_byte ());
  }

  /* Packed luma is read a byte at a time. */
  CR_DEVICE uint32_t own_byte () const
  {
    return IS_PACKED_LUMA ? pass.layer.shift[0] / 8 : 0;
  }

  CR_DEVICE void enter_cell (int x, int y)
  {
    CrCellPlace at =
        cr_sample_cell (&placement.mesh, &placement.grid[pass.grid], x, y);

    sides = cr_cell_sides (&placement.mesh, placement.tables, at);
    across = at.across;
    last_row = y | tile.cell_rows_mask;
  }

  /* Single bytes save an addition, with the origin as part of x. */
  CR_DEVICE int64_t folded () const
  {
    return BYTES == 1 && staged ? (int64_t) ((uint64_t) origin << 32) : 0;
  }

  /* Call this once, and then for each row `arrive` and `leave`. */
  CR_DEVICE void start_at (uint16_t x, uint16_t y, bool bent)
  {
    if (bent)
      return enter_cell (x, y);
    place = cr_affine_place (&pass, x, y);
    place.x += folded ();
  }

  CR_DEVICE void arrive (int x, int y, bool bent)
  {
    if (!bent)
      return;
    if (y > last_row)
      enter_cell (x, y);
    place_in_cell ();
  }

  CR_DEVICE void place_in_cell ()
  {
    place = cr_place_between (
        &placement.mesh, &placement.grid[pass.grid], &pass, &sides, across);
    place.x += folded ();
  }

  CR_DEVICE void leave (bool bent)
  {
    if (bent)
      return cr_sides_advance (&sides, tile.half_pixels_step);
    place.x += row_step_x;
    place.y += row_step_y;
  }

  /* Calls `add` with the position of each of a sample's probes. It returns
   * false to stop. */
  template <class Add>
  CR_DEVICE bool for_probes (int64_t x, int64_t y, Add add) const
  {
    /* Each lies one step from the one before: right, down, and left. */
    CR_NO_UNROLL
    for (int probe = 1; add (x, y); probe++) {
      if (probe == tile.probes)
        return true;
      if (probe == 2 || !pass.spread[0])
        y += pass.spread[1];
      else
        x += probe == 1 ? pass.spread[0] : -pass.spread[0];
    }
    return false;
  }

  /* The staged taps at a position. Packed chroma stays so; see pairing (). */
  CR_DEVICE void read_taps (int64_t x, int64_t y, CrSample *taps) const
  {
    uint32_t first = (uint32_t) cr_whole (y) * pitch +
        (BYTES == 1 ? cr_whole (x) : opaque (cr_whole (x)) * BYTES + origin);

    CR_UNROLL
    for (int j = 0; j < TAPS; j++) {
      const uint32_t address = first + j * pitch;

      if constexpr (IS_PACKED_LUMA) {
        CR_UNROLL
        for (int i = 0; i < TAPS; i++)
          taps[j * TAPS + i] = shared_pointer (address)[2 * i];
      } else {
        read_staged<LAYOUT, TAPS> (address, taps + j * TAPS);
      }
    }
  }

  /* The same; with ANYWHERE, also from a box that is not staged. */
  template <bool ANYWHERE>
  CR_DEVICE void get_taps (int64_t x, int64_t y, CrSample *taps) const
  {
    if (!ANYWHERE || staged)
      return read_taps (x, y, taps);
    cr_read_taps (LAYOUT, FILTER, &pass, &tile.source, placement.border,
        cr_whole (x), cr_whole (y), taps);
    CR_UNROLL
    for (int i = 0; LAYOUT == CR_LAYOUT_1_IN_2 && i < TAPS * TAPS; i++)
      taps[i] = unpack (taps[i]);
  }

  /* For the filters, which unpack chroma as they pair its taps. */
  CR_DEVICE uint32_t pairing () const
  {
    return !PACKED_422 ? PAIR_BYTES : pass.layer.shift[0] ? 0x7351 : 0x6240;
  }

  /* From LAYOUT to TAP_LAYOUT. */
  CR_DEVICE CrSample unpack (CrSample sample) const
  {
    bool high = pass.layer.shift[0];
    uint32_t order =
        LAYOUT == CR_LAYOUT_1_IN_2 ? 0x4440 + high : 0x4420 + 0x11 * high;

    return PACKED_422 ? __byte_perm ((uint32_t) sample, 0, order) : sample;
  }
};
