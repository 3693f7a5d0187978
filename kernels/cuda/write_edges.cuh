/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The writer's samples where the background shows. */
#pragma once

#include "reference/write.h"
#include "cuda/slots.cuh"

/* Inlined, its division would cost every kernel registers. */
static CR_DEVICE_CALL int
weigh_code (int code, int background, int coverage, int alpha, int behind)
{
  return cr_cover_code (code, background, coverage, true, alpha, behind);
}

/* For layer `index` of the output. */
struct EdgeMaker
{
  const SlotTile &tile;
  const CrWriter &writer;
  const int index;
  const CrOutputLayer &plan;

  /* One component's codes, from `offset` in the slots on. Each branch knows its
   * formula, so that the samples' steps overlap. */
  template <int N>
  CR_DEVICE void make_codes (int which, int offset, int (&codes)[N]) const
  {
    const int32_t *slots = writer.slot_offset + CR_SLOT (plan.grid, 0);
    CrComponent component = writer.output.component[which];
    int mixed[3][N];

    if (component.formula == CR_FORMULA_MIXED) {
      CR_UNROLL
      for (int j = 0; j < 3; j++)
        load_slot (shared_address () + slots[j] + offset, mixed[j]);
      return make_group<true> (codes, [&] (int k) {
        return cr_component_code (
            &component, 0, mixed[0][k], mixed[1][k], mixed[2][k]);
      });
    }
    load_slot (shared_address () + slots[which] + offset, codes);
    if (component.formula == CR_FORMULA_SAME)
      return;
    component.formula = CR_FORMULA_SCALED;
    make_group<true> (codes, [&] (int k) {
      return cr_component_code (&component, codes[k], 0, 0, 0);
    });
  }

  /* N samples of the tile, anywhere, as cr_output_code defines them. A frame
   * waits for its slowest tile, so they are made side by side. */
  template <int N>
  CR_DEVICE void make_carefully (
      int x, int y, const int (&coverage)[N], CrSample (&samples)[N]) const
  {
    const CrOutput &output = writer.output;
    const int offset = tile.offset (plan.grid, x, y),
              behind = output.component[CR_ALPHA].background;
    int alphas[N] = {};
    bool weighs = false;

    if (output.weighs) {
      make_codes (CR_ALPHA, offset, alphas);
      /* Equal alphas cancel. */
      CR_UNROLL
      for (int k = 0; k < N; k++)
        weighs |= (alphas[k] != behind) & (coverage[k] % CR_WHOLE != 0);
    }
    make_group<true> (samples, [&] (int) { return plan.padding; });
    CR_NO_UNROLL
    for (int i = 0; i < CR_N_COMPONENTS; i++) {
      const int shift = writer.shift[index][i],
                background = output.component[i].background;
      int codes[N];

      if (shift < 0)
        continue;
      make_codes (i, offset, codes);
      if (weighs && i != CR_ALPHA)
        make_group<true> (codes, [&] (int k) {
          return weigh_code (
              codes[k], background, coverage[k], alphas[k], behind);
        });
      else
        make_group<true> (codes, [&] (int k) {
          return CR_ROUND_FINE (CR_LERP (background, codes[k], coverage[k]));
        });
      CR_UNROLL
      for (int k = 0; k < N; k++)
        samples[k] |= (CrSample) (uint32_t) codes[k] << shift;
    }
  }

  /* Makes N samples with the background. Returns false, and leaves `samples`
   * alone, if they are wholly covered. */
  template <int N>
  CR_DEVICE bool make (const CrMesh &mesh, const uint8_t *tables,
      CrRegion region, int x, int y, CrSample (&samples)[N]) const
  {
    Box box = tile.on (plan.grid);
    int coverage[N] = {}, least = CR_WHOLE, most = 0;

    if (region != CR_REGION_OUTSIDE)
      find_coverage (mesh, tables, tile.grids[plan.grid], box.left + x,
          box.top + y, coverage);
    CR_UNROLL
    for (int k = 0; k < N; k++) {
      least = CR_MIN (least, coverage[k]);
      most = CR_MAX (most, coverage[k]);
    }
    if (least == CR_WHOLE)
      return false;

    if (most > 0)
      make_carefully (x, y, coverage, samples);
    else
      make_group<true> (samples, [&] (int) { return plan.background; });
    return true;
  }
};
