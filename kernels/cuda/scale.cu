/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scale mixer's kernels for pictures. scale_bytes.cuh has the usual
 * layouts, and scale_columns.cuh and scale_rows.cuh have any. */
#include "core/box.h"
#include "cuda/scale_planes.cuh"
#include "cuda/scale_rows.cuh"
#include "cuda/scale_slots.cuh"
#include "cuda/write.cuh"

namespace {

CR_DEVICE const CrItem &
tabled_item (const CrTabledArgs &args, int index)
{
  return CR_TABLE (const CrItem, args.tables, args.items)[index];
}

CR_DEVICE const CrItem &
derive_item (const CrTabledArgs &args, int index)
{
  CrItem &item = shared_at<CrItem> (args.own_item);

  CR_NO_UNROLL
  for (unsigned i = threadIdx.x; i < sizeof item / 8; i += blockDim.x)
    ((uint2 *) &item)[i] = ((const uint2 *) &tabled_item (args, 0))[i];
  __syncthreads ();
  if (threadIdx.x == 0)
    cr_box_apply (index < args.n_boxes
            ? CR_TABLE (const CrBoxItem, args.tables, args.boxes) + index
            : nullptr,
        &item);
  __syncthreads ();
  return item;
}

CR_DEVICE TileWindows
find_windows (const CrTabledArgs &args, const CrItem &item,
    const SlotTile &slots, int index)
{
  const Box box = slots.within (item.pass[index].grid);
  TileWindows windows = { args.tables, {}, {} };
  int first[2];

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    first[i] = i == item.transposed ? box.left : box.top;
    windows.count[i] = i == item.transposed ? box.width : box.height;
    windows.find (i, item.axis[index][i].scale.windows, first[i]);
  }
  if (args.n_boxes) {
    windows.derive (
        item.pass[index].filter,
        [&] (int axis) { return item.axis[index][axis].scale; }, first,
        args.derived, args.weight_bytes, threadIdx.x, blockDim.x);
    __syncthreads ();
  }
  return windows;
}

/* `mix (tile, index)` fills the slots of one pass, and ends with a barrier. */
template <class Mix>
CR_DEVICE void
make_tile (const CrTabledArgs &args, const CrItem &item, int index, Mix mix)
{
  const SlotTile tile (args.writer, item.grid, index);
  CrRegion region = item.content == CR_CONTENT_PICTURE
      ? tile.region (item.mesh, args.tables)
      : CR_REGION_OUTSIDE;

  wait_for_earlier_kernel ();
  if (item.content == CR_CONTENT_ZEROS)
    return write_zero_tile (tile);
  CR_NO_UNROLL
  for (int i = 0; region != CR_REGION_OUTSIDE && i < item.n_passes; i++)
    mix (tile, i);
  write_tile (tile, item.mesh, args.tables, region);
}

CR_DEVICE void
scale_tile (const CrTabledArgs &args, bool words)
{
  const int index = item_number (args.writer);
  const CrItem &item =
      args.n_boxes ? derive_item (args, index) : tabled_item (args, index);

  make_tile (args, item, index, [&] (const SlotTile &slots, int i) {
    Scaler (args, item, slots, i, find_windows (args, item, slots, i), words)
        .mix ();
  });
}

} // namespace

CR_KERNEL (scale, CrTabledArgs, CR_DEEP_THREADS, 2)
{
  scale_tile (args, false);
}

/* Within `scale`, reading these in blocks would spill registers and slow the
 * other layouts by a fifth. */
CR_KERNEL (scale_words, CrTabledArgs, CR_DEEP_THREADS, 2)
{
  scale_tile (args, true);
}

CR_KERNEL (scale_bytes, CrTabledArgs, CR_MAX_THREADS, 4)
{
  const int index = item_number (args.writer);
  const CrItem &item = tabled_item (args, index);

  make_tile (args, item, index, [&] (const SlotTile &slots, int i) {
    scale_bytes_to_slots (args, item, slots, i);
  });
}

CR_KERNEL (scale_planes, CrScalePlanesArgs, CR_MAX_THREADS, 4)
{
  scale_plane_tile (args);
}
