/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Follows one thread of the point mixer down one pass's tile. */
#pragma once

#include "../mix/point.h"
#include "filter.cuh"
#include "stage.cuh"

CR_DEVICE int
tile_value (const CrTileLinear &linear, int column, int row)
{
  return linear.origin + column * linear.per_x + row * linear.per_y;
}

/* A tile's box in the source, whatever its layout. */
struct TileBox
{
  const CrPlacement &placement;
  const CrPointPass &tile;
  Box box;
  bool staged;
  CrRegion region; /* set under a mesh only */

  CR_DEVICE
  TileBox (const CrPlacement &placement, const CrPointPass &tile, int column,
      int row)
      : placement (placement),
        tile (tile), box{ tile_value (tile.left, column, row) >>
              CR_BOX_FRACTION_BITS,
          tile_value (tile.top, column, row) >> CR_BOX_FRACTION_BITS,
          tile.box_width, tile.box_height },
        staged (tile.stage.pitch), region (CR_REGION_EDGE)
  {
    if (placement.mesh.shift) {
      int taps = cr_box_taps (tile.pass.filter);

      box = bent_box (placement.mesh, placement.tables,
          placement.grid[tile.pass.grid], tile.pass,
          { column * tile.width, row * tile.height, tile.width, tile.height },
          { 0, 0 }, { taps, taps }, region);
      staged = staged && box.width <= tile.box_width &&
          box.height <= tile.box_height;
    }
  }

  CR_DEVICE Stager stager (CrLayout layout) const
  {
    return { layout, tile.pass.layer, tile.source, tile.stage, placement.border,
      box };
  }
};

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
  /* Of the taps that read_taps gives. */
  static constexpr CrLayout TAP_LAYOUT =
      PACKED_422 ? unpacked (LAYOUT) : LAYOUT;

  const CrPass &pass;
  const int origin;
  CrPlace place = {};

  CR_DEVICE
  Sampler (const CrPlacement &placement, const CrPointPass &tile, int column,
      int row)
      : TileBox (placement, tile, column, row), pass (tile.pass),
        origin (TileBox::stager (LAYOUT).origin ())
  {
  }

  CR_DEVICE Stager stager () const
  {
    return TileBox::stager (LAYOUT);
  }

  CR_DEVICE void move_to (uint16_t x, uint16_t y)
  {
    place = cr_place (&placement.mesh, placement.tables,
        &placement.grid[pass.grid], &pass, x, y);
  }

  /* To (x, y), which is one row step further down. */
  CR_DEVICE void move_down (int x, int y)
  {
    if (placement.mesh.shift) {
      move_to (x, y);
    } else {
      place.x += tile.step_x;
      place.y += tile.step_y;
    }
  }

  /* The staged taps at a position. */
  CR_DEVICE void read_taps (int64_t x, int64_t y, CrSample *taps) const
  {
    int pitch = tile.stage.pitch;
    int first = (int) ((uint32_t) origin + (uint32_t) cr_whole (y) * pitch +
        (uint32_t) cr_whole (x) * BYTES);

    if constexpr (PACKED_422 && LAYOUT == CR_LAYOUT_1_IN_2) {
      first += pass.layer.shift[0] / 8;
      CR_UNROLL
      for (int i = 0; i < TAPS * TAPS; i++)
        taps[i] = shared_at<uint8_t> (first + i / TAPS * pitch + i % TAPS * 2);
    } else {
      CR_UNROLL
      for (int j = 0; j < TAPS; j++)
        read_staged<LAYOUT, TAPS> (first + j * pitch, taps + j * TAPS);
      CR_UNROLL
      for (int i = 0; PACKED_422 && i < TAPS * TAPS; i++)
        taps[i] = unpack (taps[i]);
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
    for (int i = 0; i < TAPS * TAPS; i++)
      taps[i] = unpack (taps[i]);
  }

  /* Between LAYOUT and TAP_LAYOUT. */
  CR_DEVICE CrSample unpack (CrSample sample) const
  {
    bool high = pass.layer.shift[0];
    uint32_t order =
        LAYOUT == CR_LAYOUT_1_IN_2 ? 0x4440 + high : 0x4420 + 0x11 * high;

    return PACKED_422 ? __byte_perm ((uint32_t) sample, 0, order) : sample;
  }

  /* Each byte goes to both of its possible places. */
  CR_DEVICE CrSample repack (CrSample sample) const
  {
    return PACKED_422 ? __byte_perm ((uint32_t) sample, 0,
                            LAYOUT == CR_LAYOUT_1_IN_2 ? 0x0000 : 0x1100)
                      : sample;
  }
};
