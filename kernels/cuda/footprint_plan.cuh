/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a tile of the footprint mixer needs for one pass. One thread works it
 * out for the block, while its neighbours plan the other passes and tiles. */
#pragma once

#include "reference/footprint.h"
#include "reference/window.h"
#include "cuda/footprint_args.h"
#include "cuda/slots.cuh"

/* `address` is the sample's in a slot at the start of shared memory. */
CR_DEVICE void
store_fine (const CrSink &sink, uint32_t address, int fine)
{
  int value = (fine + sink.bias) >> sink.drop;

  *(uint16_t *) shared_pointer (address + sink.slot) =
      (uint16_t) CR_MAX (CR_MIN (value, sink.top), 0);
}

/* Where a tile's samples lie in the source. */
struct alignas (16) Placer
{
  CrLinear x, y; /* without a mesh, from the tile's corner */
  const CrNode *nodes;
  int node_columns, left, top;
  uint8_t mesh_shift, layer_sub[2], sub[2], site[2];

  CR_DEVICE CrPlace at (int column, int row) const
  {
    CrMesh mesh = {};
    CrGrid grid = { 0, 0, sub[0], sub[1], site[0], site[1], false, {} };
    CrPass pass;

    pass.x = x;
    pass.y = y;
    if (!mesh_shift)
      return cr_affine_place (&pass, column & 0xff, row & 0xff);
    mesh.shift = mesh_shift;
    mesh.node_columns = node_columns;
    pass.layer.sub_x = layer_sub[0];
    pass.layer.sub_y = layer_sub[1];
    return cr_mesh_place (
        &mesh, (const uint8_t *) nodes, &grid, &pass, left + column, top + row);
  }
};

/* The kernel that a whole tile takes along one axis. Its weights stay in the
 * tables: the cache serves them as fast as shared memory would. */
struct alignas (16) TileKernel
{
  const uint8_t *weights;
  int phase_bits, run_bytes;

  /* SIDE is as in StagedTaps::sum. */
  template <int SIDE>
  CR_DEVICE const int16_t *at (int64_t first_tap) const
  {
    const uint32_t bytes = SIDE ? cr_weight_bytes (SIDE) : run_bytes;
    auto phase =
        (uint32_t) ((uint64_t) (uint32_t) first_tap << (phase_bits & 31) >> 32);

    return (const int16_t *) (weights + (uint64_t) opaque (phase) * bytes);
  }
};

/* The aligned blocks of a staged box that lies within the source. */
struct alignas (16) Blocks
{
  const uint8_t *first; /* NULL for any other box */
  int stride, row_bytes;
};

struct PassPlan
{
  CrFootprintPass common; /* a copy, for functions without the argument */
  Placer placer; /* if staged, of the first taps */
  TileKernel kernels[2];
  Blocks blocks;
  Box box;
  CrStage stage;
  uint32_t origin; /* the address at which sample (0, 0) would be staged */
  int taps[2], side; /* see StagedTaps::sum */
  int columns, rows; /* of the tile, less what lies beyond the output */
  CrSource source;
  CrBorder border;
  uint8_t stretch[2];

  CR_DEVICE Stager stager (const CrLayer &layer) const
  {
    return { layer.layout, layer, source, stage, border, box };
  }

  template <CrLayout LAYOUT>
  CR_DEVICE uint32_t first_tap (const CrPlace &place) const
  {
    return origin + (uint32_t) (place.y >> 32) * stage.pitch +
        (uint32_t) (place.x >> 32) * cr_staged_bytes (LAYOUT);
  }
};

static_assert (sizeof (PassPlan) <= CR_FOOTPRINT_PLAN_BYTES);

/* In shared memory. */
CR_DEVICE int
plan_offset (const CrFootprintArgs &args, int tile, int index)
{
  return args.plans + (tile * args.n_passes + index) * CR_FOOTPRINT_PLAN_BYTES;
}

/* A part of a patch has its extremes at the corners of its cells, but for the
 * rounding of their slopes. */
CR_DEVICE void
bound_cells (const Placer &placer, Box tile, CrRange *ranges)
{
  int across = CR_MIN (1 << (placer.mesh_shift - placer.sub[0]), tile.width),
      down = CR_MIN (1 << (placer.mesh_shift - placer.sub[1]), tile.height);

  ranges[0] = ranges[1] = { INT64_MAX, INT64_MIN };
  CR_NO_UNROLL
  for (int j = 0; (j / 2) * down < tile.height; j++) {
    CR_NO_UNROLL
    for (int column = 0; column < tile.width; column += across) {
      CrPlace place = placer.at (column, (j + 1) / 2 * down - j % 2);

      CR_UNROLL
      for (int i = 0; i < 2; i++) {
        int64_t first = i ? place.y : place.x,
                last = first + (across - 1) * (i ? place.step_y : place.step_x);

        ranges[i].low = CR_MIN (ranges[i].low, CR_MIN (first, last));
        ranges[i].high = CR_MAX (ranges[i].high, CR_MAX (first, last));
      }
    }
  }
}

/* The taps of a whole tile, even where that reaches beyond the output. */
CR_DEVICE Box
find_box (const Placer &placer, const CrPatch &patch, const CrKernel *kernels,
    Box tile)
{
  int64_t stray = placer.mesh_shift ? CR_ONE / 64 : 0;
  CrRange ranges[2];
  int first[2], size[2];

  if (!placer.mesh_shift) {
    CR_UNROLL
    for (int i = 0; i < 2; i++) {
      const CrLinear *position = i ? &placer.y : &placer.x;

      ranges[i] = cr_linear_range (position, tile.width, tile.height);
      ranges[i].low += position->origin;
      ranges[i].high += position->origin;
    }
  } else if (CR_MAX (tile.width << placer.sub[0],
                 tile.height << placer.sub[1]) < 1 << CR_PATCH_SHIFT) {
    bound_cells (placer, tile, ranges);
  } else {
    int64_t unit_x = CR_ONE >> placer.layer_sub[0],
            unit_y = CR_ONE >> placer.layer_sub[1];

    ranges[0] = { placer.x.origin + patch.left * unit_x,
      placer.x.origin + (patch.right + 1) * unit_x };
    ranges[1] = { placer.y.origin + patch.top * unit_y,
      placer.y.origin + (patch.bottom + 1) * unit_y };
  }

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    int64_t offset = cr_kernel_offset (&kernels[i]);

    first[i] = cr_whole (ranges[i].low + offset - stray);
    size[i] =
        cr_whole (ranges[i].high + offset + stray) + kernels[i].taps - first[i];
  }
  return { first[0], first[1], size[0], size[1] };
}

CR_DEVICE int
find_side (const CrKernel *kernels, const CrWalk &walk)
{
  int least = CR_MIN (kernels[0].taps, kernels[1].taps),
      most = CR_MAX (kernels[0].taps, kernels[1].taps);

  /* The loops for one run make two samples at a time. */
  if (most <= CR_WEIGHT_RUN)
    return walk.step < walk.length ? CR_MAX (most, 3) : 0;
  return least > CR_WEIGHT_RUN && most <= 2 * CR_WEIGHT_RUN ? 2 * CR_WEIGHT_RUN
                                                            : 0;
}

CR_DEVICE void
plan_pass (const CrFootprintArgs &args, const CrItem &item,
    const SlotTile &slots, int index, PassPlan &plan)
{
  const CrFootprintPass &common = args.pass[index];
  const CrGrid &grid = args.grid[common.grid];
  const CrPass &pass = item.pass[index];
  Box tile = slots.on (common.grid);
  CrPatch patch = {};
  CrKernel kernels[2];
  bool may_narrow = false;

  plan.common = common;
  plan.columns = CR_MIN (tile.width, grid.width - tile.left);
  plan.rows = CR_MIN (tile.height, grid.height - tile.top);
  plan.border = item.border;
  plan.source = cr_pass_source (&pass, &args.src);

  Placer placer = { pass.x, pass.y,
    CR_TABLE (const CrNode, args.tables, item.mesh.nodes),
    item.mesh.node_columns, tile.left, tile.top, (uint8_t) item.mesh.shift,
    { (uint8_t) common.layer.sub_x, (uint8_t) common.layer.sub_y },
    { (uint8_t) grid.sub_x, (uint8_t) grid.sub_y },
    { (uint8_t) grid.site_x, (uint8_t) grid.site_y } };
  if (item.mesh.shift) {
    patch = *cr_patch_of (&item.mesh, args.tables, &grid, tile.left, tile.top);
  } else {
    placer.x.origin = cr_linear_at (&pass.x, tile.left, tile.top);
    placer.y.origin = cr_linear_at (&pass.y, tile.left, tile.top);
  }
  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    const CrFootprintAxis *axis = &item.axis[index][i].footprint;
    int number = cr_kernel_number (axis, plan.stretch[i] = patch.stretch[i]);

    may_narrow |= number > axis->outer;
    kernels[i] = cr_kernel (axis, args.tables, number);
    plan.kernels[i] = { args.tables + kernels[i].weights, kernels[i].phase_bits,
      kernels[i].run_bytes };
    plan.taps[i] = kernels[i].taps;
  }

  Box box = plan.box = find_box (placer, patch, kernels, tile);
  int least = cr_footprint_pitch (common.layer.layout, box.width),
      pitch = CR_MAX (least, common.pitch);
  bool inside = box.left >= 0 && box.top >= 0 &&
      box.left + box.width <= pass.src_width &&
      box.top + box.height <= pass.src_height;

  plan.stage = {};
  plan.blocks.first = nullptr;
  /* Staged samples all take the same kernels, which are short. */
  if (common.may_stage && (inside || !may_narrow) &&
      CR_MAX (kernels[0].taps, kernels[1].taps) <= CR_SHORT_TAPS &&
      least / 16 <= (int) blockDim.x &&
      cr_footprint_box_bytes (pitch, box.height) <= common.room_bytes) {
    plan.stage = { common.room, pitch, ceil_log2 (least / 16) };
    placer.x.origin += cr_kernel_offset (&kernels[0]);
    placer.y.origin += cr_kernel_offset (&kernels[1]);

    const Stager stager = plan.stager (common.layer);
    const int bytes = cr_layout_bytes (common.layer.layout);

    plan.side = find_side (kernels, common.walk);
    plan.origin = shared_address () + stager.origin ();
    if (inside && !stager.joins_alpha () && stager.bytes_in_blocks ())
      plan.blocks = { cr_row (&plan.source.plane, box.top) + box.left * bytes -
            stager.skew (),
        plan.source.plane.stride, box.width * bytes + stager.skew () };
  }
  plan.placer = placer;
}
