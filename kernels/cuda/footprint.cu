/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The footprint mixer. A tile stages the boxes of all its passes at once. A box
 * too large for that is read unstaged. */
#include "cuda/footprint_staged.cuh"
#include "cuda/footprint_unstaged.cuh"
#include "cuda/write_plain.cuh"

namespace {

CR_DEVICE const CrItem &
find_item (const CrFootprintArgs &args, int number)
{
  return CR_TABLE (const CrItem, args.tables, args.items)[number];
}

CR_DEVICE int
find_row (const CrFootprintArgs &args, int tile)
{
  return (int) blockIdx.y + tile * args.row_step;
}

CR_DEVICE SlotTile
find_tile (const CrFootprintArgs &args, int item, int tile)
{
  return SlotTile (
      args.writer, find_item (args, item).grid, item, find_row (args, tile));
}

/* In shared memory, since the mixers leave no registers for it. */
struct alignas (16) TilePlan
{
  CrRegion region;
  int item;
  bool is_zeros;
};

static_assert (sizeof (TilePlan) == CR_FOOTPRINT_TILE_BYTES);

CR_DEVICE TilePlan &
plan_of_tile (const CrFootprintArgs &args, int tile)
{
  return shared_at<TilePlan> (args.tiles + tile * CR_FOOTPRINT_TILE_BYTES);
}

/* Stager::copy, with its set-up done in the plan. */
CR_DEVICE void
copy_blocks (const PassPlan &plan)
{
  const Blocks blocks = plan.blocks;
  const CrStage stage = plan.stage;
  const int column = (threadIdx.x & ((1 << stage.copiers_shift) - 1)) * 16,
            row = threadIdx.x >> stage.copiers_shift;

  if (column < blocks.row_bytes)
    copy_column (stage,
        shared_memory () + stage.offset + row * stage.pitch + column,
        blocks.first + column + cr_wide_product (row, blocks.stride, 0),
        blocks.stride, plan.box.height - row);
}

CR_DEVICE void
mix_tile (const CrFootprintArgs &args, int tile)
{
  const SlotTile slots = find_tile (args, plan_of_tile (args, tile).item, tile);
  const CrItem &item = find_item (args, slots.item);
  auto plan_of = [&] (int i) -> const PassPlan & {
    return shared_at<PassPlan> (plan_offset (args, tile, i));
  };
  bool has_others = false;

  CR_NO_UNROLL
  for (int i = 0; i < args.n_passes; i++) {
    if (plan_of (i).blocks.first)
      copy_blocks (plan_of (i));
    else
      has_others = true;
  }
  stage_all (has_others ? args.n_passes : 0, [&] (int i, auto use) {
    const PassPlan plan = plan_of (i);

    if (plan.stage.pitch && !plan.blocks.first)
      use (plan.stager (args.pass[i].layer));
  });
  CR_NO_UNROLL
  for (int i = 0; i < args.n_passes; i++) {
    if (plan_of (i).stage.pitch)
      mix_staged (plan_offset (args, tile, i));
    else
      UnstagedMixer{ args, item, i, plan_offset (args, tile, i) }.mix (slots);
  }
  __syncthreads ();
}

CR_DEVICE void
finish_tile (const CrFootprintArgs &args, int tile)
{
  const TilePlan &plan = plan_of_tile (args, tile);
  const SlotTile slots = find_tile (args, plan.item, tile);

  if (plan.is_zeros)
    write_zero_tile (slots);
  else
    write_tile_plainly (slots, args.grid, args.plain,
        find_item (args, slots.item).mesh, args.tables, plan.region);
}

/* A warp takes as long over many plans as over one. */
CR_DEVICE void
plan_tiles (const CrFootprintArgs &args)
{
  const int tile = threadIdx.x % CR_MAX_FOOTPRINT_TILES,
            pass = threadIdx.x / CR_MAX_FOOTPRINT_TILES;
  const int number = item_number (args.writer);
  const CrItem &item = find_item (args, number);
  const SlotTile slots = find_tile (args, number, tile);

  if (pass >= CR_MAX (args.n_passes, 1) || slots.row >= args.rows)
    return;

  const CrRegion region = item.content == CR_CONTENT_PICTURE
      ? slots.region (item.mesh, args.tables)
      : CR_REGION_OUTSIDE;
  const TilePlan plan = { region, number, item.content == CR_CONTENT_ZEROS };

  if (pass == 0)
    plan_of_tile (args, tile) = plan;
  if (region != CR_REGION_OUTSIDE)
    plan_pass (args, item, slots, pass,
        shared_at<PassPlan> (plan_offset (args, tile, pass)));
}

} // namespace

/* The bound leaves 80 registers; with 64, the deeper loops spill. */
CR_KERNEL (footprint, CrFootprintArgs, 3 * CR_MAX_THREADS, 1)
{
  plan_tiles (args);
  wait_for_earlier_kernel ();

  CR_NO_UNROLL
  for (int tile = 0; find_row (args, tile) < args.rows; tile++) {
    __syncthreads ();
    if (plan_of_tile (args, tile).region != CR_REGION_OUTSIDE)
      mix_tile (args, tile);
    finish_tile (args, tile);
  }
}
