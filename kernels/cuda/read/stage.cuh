/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Brings what a tile needs of the source into shared memory, with the border
 * filled in round the picture. A thread keeps to one column of blocks. */
#pragma once

#include "cuda/read/locate.cuh"

/* A thread's blocks: one in every `row_step` rows from `row` on. */
struct BlockColumn
{
  int offset; /* in bytes from a staged row's start */
  int row, row_step, rows;
  uint32_t to;
  int pitch;

  CR_DEVICE BlockColumn (const PassPlan &plan, const CrStagedPass &room)
      : row (plan.by_blocks.divide ((int) threadIdx.x)),
        row_step (plan.by_blocks.divide ((int) blockDim.x)),
        rows (row < row_step ? plan.source.height : 0), pitch (room.pitch)
  {
    offset = 16 * ((int) threadIdx.x - row * plan.blocks);
    to = shared_address () + room.offset + row * pitch + offset;
  }

  /* Calls bring (row, where its block goes). */
  template <class Bring>
  CR_DEVICE void for_each (Bring bring) const
  {
    uint32_t address = to;

    CR_NO_UNROLL
    for (int y = row; y < rows; y += row_step, address += row_step * pitch)
      bring (y, shared_pointer (address));
  }
};

/* The same for a part of the source that needs a border, planar alpha, or has
 * no aligned blocks. */
struct BorderStager
{
  const CrPass &pass;
  const BlockSource rows;
  const CrBorder border;
  const Rect rect;
  const BlockColumn column;
  const int lead; /* bytes from the rectangle's left to this thread's block */

  CR_DEVICE int source_row (int row) const
  {
    return cr_border_index (border, rect.top + row, pass.src_height);
  }

  CR_DEVICE int source_column (int x) const
  {
    return cr_border_index (border, rect.left + x, pass.src_width);
  }

  /* Whether all that is needed of the block is the source's own. */
  CR_DEVICE bool is_in_source () const
  {
    const int bytes = rows.sample_bytes ();
    const int64_t start = (int64_t) rect.left * bytes;

    return start + CR_MAX (lead, 0) >= 0 &&
        start + CR_MIN (lead + 16, rect.width * bytes) <= rows.aligned_bytes ();
  }

  CR_DEVICE void copy_blocks () const
  {
    const int place = rect.left * rows.sample_bytes () + lead;

    column.for_each ([&] (int row, uint8_t *to) {
      if (rows.joins_alpha ())
        store_aligned (to, rows.read_with_alpha (place, source_row (row)));
      else
        copy_16_to_shared (
            to, address_of (rows.source.plane, place, source_row (row)));
    });
  }

  /* Every row takes its bytes from the same places, so those are found once. */
  CR_DEVICE void collect_bytes () const
  {
    const int bytes = rows.sample_bytes ();
    const Divisor by_bytes = Divisor::of (bytes);
    int places[16], place = 0;

    CR_UNROLL
    for (int i = 0; i < 16; i++) {
      const int at = CR_MAX (lead + i, 0), x = by_bytes.divide (at),
                within = at - x * bytes;

      place = i && within ? place + 1 : source_column (x) * bytes + within;
      places[i] = place;
    }
    column.for_each ([&] (int row, uint8_t *to) {
      const uint8_t *from = cr_row (&rows.source.plane, source_row (row));
      Words<4> block = {};

      CR_UNROLL
      for (int i = 0; i < 16; i++)
        block.w[i / 4] |= (uint32_t) __ldca (from + places[i]) << i % 4 * 8;
      store_aligned (to, block);
    });
  }

  CR_DEVICE void collect_with_alpha () const
  {
    column.for_each ([&] (int row, uint8_t *to) {
      const int y = source_row (row);
      Words<4> block = {};

      CR_UNROLL
      for (int i = 0; i < 8; i++)
        block.w[i / 2] |=
            (uint32_t) cr_read (CR_LAYOUT_BYTE_AND_ALPHA, &pass.layer,
                &rows.source, source_column (lead / 2 + i), y)
            << i % 2 * 16;
      store_aligned (to, block);
    });
  }
};

/* Out of line, as few tiles need it, and it takes many registers. */
static CR_DEVICE_CALL void
stage_with_border (const CrStagedArgs &args, const CrItem &item, int index)
{
  const PassPlan &plan = staged_plan ().pass[index];
  const CrPass &pass = item.pass[index];
  const BlockColumn column (plan, args.pass[index]);
  const BorderStager stager = { pass,
    { pass.layer, cr_pass_source (&pass, &args.src) }, item.border, plan.source,
    column, column.offset - (int) (plan.address % 16) };

  if (stager.is_in_source ())
    stager.copy_blocks ();
  else if (stager.rows.joins_alpha ())
    stager.collect_with_alpha ();
  else
    stager.collect_bytes ();
}

/* Stages all passes at once, and ends with a barrier. */
CR_DEVICE void
stage_tile (const CrStagedArgs &args, const CrItem &item)
{
  CR_NO_UNROLL
  for (int i = 0; i < args.n_passes; i++) {
    const PassPlan &plan = staged_plan ().pass[i];

    if (plan.first_block) {
      const BlockColumn column (plan, args.pass[i]);
      const int64_t down = cr_wide_product (column.row_step, plan.stride, 0);
      const uint8_t *from = plan.first_block +
          cr_wide_product (column.row, plan.stride, column.offset);

      column.for_each ([&] (int, uint8_t *to) {
        copy_16_to_shared (to, from);
        from += down;
      });
    } else if (plan.address) {
      stage_with_border (args, item, i);
    }
  }
  finish_copies ();
}
