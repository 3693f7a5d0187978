/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a tile of the footprint mixer needs for one pass. One thread works it
 * out for the block. */
#pragma once

#include "../mix/footprint.h"
#include "slots.cuh"

/* One channel's way from a fine value to its slot. */
struct alignas (16) Sink
{
  int slot; /* its offset, or negative for none */
  int bias, drop, top;

  CR_DEVICE void store (int offset, int fine) const
  {
    int value = (fine + bias) >> drop;

    shared_at<uint16_t> (slot + offset) =
        (uint16_t) CR_MAX (CR_MIN (value, top), 0);
  }
};

/* What cr_place reads, close together. */
struct alignas (16) Placer
{
  CrLinear x, y; /* without a mesh, from the tile's corner */
  const uint8_t *nodes;
  int mesh_shift, node_columns;
  int sub_x, sub_y, site_x, site_y; /* of the grid */
  int left, top, layer_sub_x, layer_sub_y;

  /* Of a sample of the tile. */
  CR_DEVICE CrPlace at (int column, int row) const
  {
    const CrGrid grid = { 0, 0, sub_x, sub_y, site_x, site_y, false, {} };
    CrMesh mesh = {};
    CrPass pass;

    mesh.shift = mesh_shift;
    mesh.node_columns = node_columns;
    pass.x = x;
    pass.y = y;
    if (!mesh_shift)
      return cr_affine_place (&pass, column & 0xff, row & 0xff);
    pass.layer.sub_x = layer_sub_x;
    pass.layer.sub_y = layer_sub_y;
    return cr_mesh_place (&mesh, nodes, &grid, &pass, left + column, top + row);
  }
};

struct PassPlan
{
  Placer placer; /* if staged, it adds half a phase */
  Sink sinks[CR_MAX_CHANNELS];
  CrKernel kernels[2];
  Box tile, box;
  CrSource source;
  CrStage stage;
  int width_shift, height_shift, slot_pitch, sums;
  CrLayout layout;
  CrBorder border;
  int origin; /* where the first tap of position (0, 0) would be staged */
  uint8_t stretch[2];
  bool is_small; /* four taps each way at most, and the tile whole across */
  const uint8_t *tables;

  CR_DEVICE Stager stager (const CrPass &pass) const
  {
    return { layout, pass.layer, source, stage, border, box };
  }
};

static_assert (sizeof (PassPlan) <= CR_FOOTPRINT_PLAN_BYTES);

/* With one more sample each way, since positions are rounded to a phase. */
CR_DEVICE Box
find_box (const CrItem &item, const uint8_t *tables, const CrPass &pass,
    const CrKernel *kernels, Box tile)
{
  const int lead[2] = { kernels[0].taps / 2 - 1, kernels[1].taps / 2 - 1 },
            taps[2] = { kernels[0].taps + 1, kernels[1].taps + 1 };
  int first[2], size[2];
  CrRegion unused;

  if (item.mesh.shift)
    return bent_box (item.mesh, tables, item.grid[pass.grid], pass, tile, lead,
        taps, unused);
  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    const CrLinear *position = i ? &pass.y : &pass.x;
    int64_t corner = cr_linear_at (position, tile.left, tile.top);
    CrRange range = cr_linear_range (position, tile.width, tile.height);

    first[i] = cr_whole (corner + range.low) - lead[i];
    size[i] = cr_whole (corner + range.high) - lead[i] + taps[i] - first[i];
  }
  return { first[0], first[1], size[0], size[1] };
}

CR_DEVICE PassPlan
plan_pass (const CrFootprintArgs &args, const CrItem &item,
    const SlotTile &slots, int index)
{
  const CrPass &pass = item.pass[index];
  const CrGrid &grid = item.grid[pass.grid];
  PassPlan plan = {};
  bool may_narrow = false;

  plan.tile = slots.within (pass.grid);
  plan.width_shift = slots.width_shift (pass.grid);
  plan.height_shift = slots.height_shift (pass.grid);
  plan.slot_pitch = slots.offset (pass.grid, 0, 1);
  plan.sums = args.sums;
  plan.tables = args.tables;
  plan.layout = pass.layer.layout;
  plan.border = item.border;
  plan.placer = { pass.x, pass.y, args.tables + item.mesh.nodes,
    item.mesh.shift, item.mesh.node_columns, grid.sub_x, grid.sub_y,
    grid.site_x, grid.site_y, plan.tile.left, plan.tile.top, pass.layer.sub_x,
    pass.layer.sub_y };
  if (!item.mesh.shift) {
    plan.placer.x.origin =
        cr_linear_at (&pass.x, plan.tile.left, plan.tile.top);
    plan.placer.y.origin =
        cr_linear_at (&pass.y, plan.tile.left, plan.tile.top);
  }
  plan.source = cr_pass_source (&pass, &args.src);
  CR_UNROLL
  for (int c = 0; c < CR_MAX_CHANNELS; c++) {
    const CrRounding &rounding = pass.channel[c];

    plan.sinks[c] = {
      rounding.slot == CR_NO_SLOT ? -1 : args.writer.slot_offset[rounding.slot],
      rounding.bias, rounding.drop,
      cr_working_value (&rounding, (int) pass.layer.max[c] << CR_FINE_BITS)
    };
  }
  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    const CrFootprintAxis *axis = &item.axis[index][i].footprint;

    if (item.mesh.shift)
      plan.stretch[i] = cr_patch_of (
          &item.mesh, args.tables, &grid, plan.tile.left, plan.tile.top)
                            ->stretch[i];

    int number = cr_kernel_number (axis, plan.stretch[i]);

    may_narrow |= number > axis->outer;
    plan.kernels[i] = cr_kernel (axis, args.tables, number);
  }

  Box box = plan.box =
      find_box (item, args.tables, pass, plan.kernels, plan.tile);
  int least =
          cr_stage_pitch (pass.layer.layout, CR_MIN (box.width, CR_MAX_SIDE)),
      pitch = CR_MAX (least, args.pitch[index]);
  bool inside = box.left >= 0 && box.top >= 0 &&
      box.left + box.width <= pass.src_width &&
      box.top + box.height <= pass.src_height;

  /* Staged samples all take the same kernels. */
  if ((inside || !may_narrow) && least / 16 <= (int) blockDim.x &&
      args.room[index] + cr_footprint_box_bytes (pitch, box.height) <=
          args.room[index + 1]) {
    plan.stage = { args.room[index], pitch, ceil_log2 (least / 16) };
    plan.placer.x.origin += 0x80000000u >> plan.kernels[0].phase_bits;
    plan.placer.y.origin += 0x80000000u >> plan.kernels[1].phase_bits;
    plan.origin = (int) ((uint32_t) plan.stager (pass).origin () -
        (plan.kernels[1].taps / 2 - 1) * pitch -
        (plan.kernels[0].taps / 2 - 1) * cr_staged_bytes (pass.layer.layout));
  }
  plan.is_small =
      CR_MAX (plan.kernels[0].taps, plan.kernels[1].taps) <= CR_WEIGHT_RUN &&
      plan.tile.width == 1 << plan.width_shift;
  return plan;
}
