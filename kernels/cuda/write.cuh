/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The writer: from a tile's slots to any format or tensor. Its branches are the
 * same for a whole launch, or at least a whole tile. */
#pragma once

#include "cuda/write_edges.cuh"

/* Makes and stores one layer's samples. COLORS is how many of its channels are
 * not alpha, or 1 for a plane of alpha. */
struct LayerWriter
{
  const SlotTile &tile;
  const CrWriter &writer;
  const int index;
  const CrOutputLayer &plan;

  CR_DEVICE
  LayerWriter (const SlotTile &tile, int index)
      : tile (tile), writer (tile.writer), index (index),
        plan (writer.output.layer[index])
  {
  }

  CR_DEVICE int colors () const
  {
    return writer.colors[index];
  }

  CR_DEVICE EdgeMaker edges () const
  {
    return { tile, writer, index, plan };
  }

  /* The component of colour number `c`. */
  template <int COLORS>
  CR_DEVICE int component (int c) const
  {
    return COLORS == 3 ? c : COLORS == 2 ? 1 + c : plan.layer.component[0];
  }

  CR_DEVICE CrFormula formula () const
  {
    return writer.formula[index];
  }

  /* What a loop needs of one component, ready in registers. */
  struct Recipe
  {
    CrComponent component;
    int slot, shift;
    uint32_t place; /* 1 << shift */
  };

  template <int COLORS, CrFormula FORMULA, bool WIDE>
  struct Maker
  {
    Recipe colors[COLORS], alpha;
    int inputs[3], pitch;
    CrSample fill;
    bool reads_alpha;

    CR_DEVICE explicit Maker (const LayerWriter &layer)
        : alpha (layer.recipe (CR_ALPHA)),
          pitch (layer.writer.slot_pitch[layer.plan.grid]),
          fill (layer.plan.padding)
    {
      bool has_alpha = COLORS == 3 && alpha.shift >= 0;

      CR_UNROLL
      for (int c = 0; c < COLORS; c++) {
        colors[c] = layer.recipe (layer.component<COLORS> (c));
        colors[c].component.formula = FORMULA;
      }
      CR_UNROLL
      for (int j = 0; j < 3; j++)
        inputs[j] = layer.writer.slot_offset[CR_SLOT (layer.plan.grid, j)];
      reads_alpha = has_alpha && alpha.component.formula != CR_FORMULA_CONSTANT;
      if (has_alpha && !reads_alpha)
        fill |= (CrSample) alpha.component.max << alpha.shift;
      alpha.component.formula = CR_FORMULA_SCALED;
    }

    template <int N>
    CR_DEVICE void add (const Recipe &recipe, int offset,
        const int (&mixed)[3][N], CrSample (&samples)[N]) const
    {
      int own[N] = {};

      if (recipe.component.formula != CR_FORMULA_MIXED)
        load_slot (recipe.slot + offset, own);
      CR_UNROLL
      for (int k = 0; k < N; k++) {
        uint32_t code = cr_component_code (
            &recipe.component, own[k], mixed[0][k], mixed[1][k], mixed[2][k]);

        if (WIDE)
          samples[k] |= (CrSample) code << recipe.shift;
        else
          samples[k] = (uint32_t) samples[k] + code * recipe.place;
      }
    }

    /* N covered samples from (x, y) of the tile on. */
    template <int N>
    CR_DEVICE void make (int x, int y, CrSample (&samples)[N]) const
    {
      int offset = y * pitch + (int) opaque (shared_address () + 2 * x),
          mixed[3][N] = {};

      make_group<true> (samples, [&] (int) { return COLORS == 3 ? fill : 0; });
      CR_UNROLL
      for (int j = 0; FORMULA == CR_FORMULA_MIXED && j < 3; j++)
        load_slot (inputs[j] + offset, mixed[j]);
      CR_UNROLL
      for (const Recipe &recipe : colors)
        add (recipe, offset, mixed, samples);
      if (reads_alpha)
        add (alpha, offset, mixed, samples);
    }
  };

  CR_DEVICE Recipe recipe (int which) const
  {
    return { writer.output.component[which],
      writer.slot_offset[CR_SLOT (plan.grid, which)],
      writer.shift[index][which],
      opaque (1u << (writer.shift[index][which] & 31)) };
  }

  template <int COLORS, int N>
  CR_DEVICE void make_by_formula (int x, int y, CrSample (&samples)[N]) const
  {
    if (formula () == CR_FORMULA_SAME)
      Maker<COLORS, CR_FORMULA_SAME, false> (*this).make (x, y, samples);
    else if (formula () == CR_FORMULA_SCALED)
      Maker<COLORS, CR_FORMULA_SCALED, false> (*this).make (x, y, samples);
    else
      Maker<COLORS, CR_FORMULA_MIXED, false> (*this).make (x, y, samples);
  }

  /* The layer's plane, from the item's first row on. */
  CR_DEVICE CrPlane plane () const
  {
    CrPlane plane = writer.dst.plane[plan.layer.plane];

    plane.data =
        cr_row (&plane, tile.item * writer.output.item_rows + plan.first_row);
    return plane;
  }

  template <int COLORS>
  CR_DEVICE void store_normalized (const CrPlane &to, int x, int y,
      const CrSample (&samples)[CR_GROUP]) const
  {
    float values[COLORS * CR_GROUP];

    CR_UNROLL
    for (int i = 0; i < COLORS * CR_GROUP; i++)
      values[i] = cr_normalize (
          &writer.output.normalization[plan.layer.component[i % COLORS]],
          (int) (samples[i / COLORS] >> i % COLORS * 16 & 0xffff));

    CR_UNROLL
    for (int n = 0; n < 4 * COLORS; n += 4)
      store_floats (to, x * COLORS + n, y, writer.output.store, values + n);
  }

  /* Stores a group at (x, y) of the output. */
  template <int COLORS, bool WIDE>
  CR_DEVICE void store (const CrPlane &to, int x, int y,
      const CrSample (&samples)[CR_GROUP]) const
  {
    CrLayout layout = plan.layer.layout;

    if ((COLORS == 1 || WIDE) && writer.output.store != CR_STORE_CODES) {
      store_normalized<COLORS> (to, x, y, samples);
    } else if (WIDE) {
      const CrSample left[2] = { samples[0], samples[1] },
                     right[2] = { samples[2], samples[3] };

      store_words (to, y, 8 * x, pack<8> (left));
      store_words (to, y, 8 * x + 16, pack<8> (right));
    } else if (COLORS == 1 && layout == CR_LAYOUT_BYTES_1) {
      store_words (to, y, x, pack<1> (samples));
    } else if (COLORS == 1 || (COLORS == 2 && layout == CR_LAYOUT_BYTES_2)) {
      Words<2> words = pack<2> (samples);

      if (COLORS == 1 && plan.layer.big_endian)
        words = rearrange<2> (words, [] (int i) { return i ^ 1; });
      store_words (to, y, 2 * x, words);
    } else if (COLORS == 3 && layout == CR_LAYOUT_BYTES_3) {
      store_words (to, y, 3 * x, pack<3> (samples));
    } else {
      store_words (to, y, 4 * x, pack<4> (samples));
    }
  }

  CR_DEVICE bool is_wide () const
  {
    return plan.layer.layout == CR_LAYOUT_4_IN_8 ||
        (colors () == 3 && writer.output.store != CR_STORE_CODES);
  }

  /* Calls `visit` with the place in the tile and in the output of each group
   * that is this thread's. */
  template <class Visit>
  CR_DEVICE void walk (Visit visit) const
  {
    Box box = tile.within (plan.grid);
    int shift = tile.width_shift (plan.grid) - 2;
    int x = (threadIdx.x & ((1 << shift) - 1)) * CR_GROUP;

    CR_NO_UNROLL
    for (int y = threadIdx.x >> shift; x < box.width && y < box.height;
         y += blockDim.x >> shift)
      visit (x, y, box.left + x, box.top + y);
  }

  template <int COLORS, CrFormula FORMULA, bool WIDE>
  CR_DEVICE void write_covered () const
  {
    const Maker<COLORS, FORMULA, WIDE> maker (*this);
    CrPlane to = plane ();

    walk ([&] (int x, int y, int out_x, int out_y) {
      CrSample samples[CR_GROUP];

      maker.make (x, y, samples);
      store<COLORS, WIDE> (to, out_x, out_y, samples);
    });
  }

  template <int COLORS, bool WIDE = false>
  CR_DEVICE void write_covered () const
  {
    if (!WIDE && formula () == CR_FORMULA_SAME)
      write_covered<COLORS, CR_FORMULA_SAME, false> ();
    else if (formula () != CR_FORMULA_MIXED)
      write_covered<COLORS, CR_FORMULA_SCALED, WIDE> ();
    else
      write_covered<COLORS, CR_FORMULA_MIXED, WIDE> ();
  }

  /* A tile at an edge is first written as if it were covered. */
  CR_DEVICE void write (
      const CrMesh &mesh, const uint8_t *tables, CrRegion region) const
  {
    if (region != CR_REGION_OUTSIDE) {
      if (colors () == 1)
        write_covered<1> ();
      else if (colors () == 2)
        write_covered<2> ();
      else if (!is_wide ())
        write_covered<3> ();
      else
        write_covered<3, true> ();
    }
    if (region == CR_REGION_INSIDE)
      return;

    CrPlane to = plane ();

    walk ([&] (int x, int y, int out_x, int out_y) {
      CrSample samples[CR_GROUP] = {};

      if (!edges ().make (mesh, tables, region, x, y, samples))
        return;
      /* Or else every kind of store would be set up before the loop. */
      out_x = (int) opaque (out_x);
      if (colors () == 1)
        store<1, false> (to, out_x, out_y, samples);
      else if (colors () == 2)
        store<2, false> (to, out_x, out_y, samples);
      else if (!is_wide ())
        store<3, false> (to, out_x, out_y, samples);
      else
        store<3, true> (to, out_x, out_y, samples);
    });
  }

  CR_DEVICE void write_zeros () const
  {
    CrPlane to = plane ();
    int bytes = cr_output_sample_bytes (&writer.output, &plan);

    walk ([&] (int, int, int out_x, int out_y) {
      CR_NO_UNROLL
      for (int i = 0; i < bytes; i++)
        store_words (to, out_y, out_x * bytes + 4 * i, Words<1>{});
    });
  }
};

/* Both layers in one thread, so that it stores whole pairs. */
CR_DEVICE void
write_pairs (const SlotTile &tile, const CrMesh &mesh, const uint8_t *tables,
    CrRegion region)
{
  const LayerWriter luma (tile, 0), chroma (tile, 1);
  const int luma_shift = luma.plan.layer.shift[0];

  luma.walk ([&] (int x, int y, int out_x, int out_y) {
    CrSample lumas[CR_GROUP], chromas[CR_GROUP / 2];

    luma.make_by_formula<1> (x, y, lumas);
    chroma.make_by_formula<2> (x / 2, y, chromas);
    if (region != CR_REGION_INSIDE) {
      luma.edges ().make (mesh, tables, region, x, y, lumas);
      chroma.edges ().make (mesh, tables, region, x / 2, y, chromas);
    }
    for (CrSample &sample : lumas)
      sample = (uint32_t) sample >> luma_shift;
    for (CrSample &sample : chromas)
      sample = __byte_perm ((uint32_t) sample, 0, luma_shift ? 0x20 : 0x31);
    store_pairs (tile.writer.dst.plane[0], out_x, out_y,
        tile.grids[0].width - out_x, luma_shift, lumas, chromas);
  });
}

CR_DEVICE void
write_zero_tile (const SlotTile &tile)
{
  CR_NO_UNROLL
  for (int i = 0; i < tile.writer.output.n_layers; i++)
    LayerWriter (tile, i).write_zeros ();
}

/* The slots must be complete, and a barrier behind them. */
CR_DEVICE void
write_tile (const SlotTile &tile, const CrMesh &mesh, const uint8_t *tables,
    CrRegion region)
{
  if (tile.writer.output.packed_422)
    return write_pairs (tile, mesh, tables, region);
  CR_NO_UNROLL
  for (int i = 0; i < tile.writer.output.n_layers; i++)
    LayerWriter (tile, i).write (mesh, tables, region);
}
