/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Brings what a tile needs of the source into shared memory, with the border
 * filled in round the picture. */
#pragma once

#include "cuda/read/locate.cuh"

/* Calls bring (row, offset in it, where it goes) for each of a thread's blocks.
 */
template <int AT_ONCE = 1, class Bring>
CR_DEVICE void
for_each_block (const BlockCopy &copy, int pitch, Bring bring)
{
  int row = copy.by_blocks.divide ((int) threadIdx.x);
  const int offset = 16 * ((int) threadIdx.x - row * copy.blocks);

  if (row >= copy.row_step)
    return;
  CR_UNROLL_BY (AT_ONCE)
  for (; row < copy.rows; row += copy.row_step)
    bring (row, offset, shared_pointer (copy.to + offset + row * pitch));
}

/* For a part of the source that needs a border or planar alpha, or that has no
 * aligned blocks. Columns of blocks are counted from the first staged one. */
struct BorderStager
{
  const CrLayer layer;
  const BlockSource rows;
  const CrBorder border;
  const Rect rect;
  const BlockCopy copy;
  const int pitch, skew, width, height; /* the last two of the source */

  CR_DEVICE int source_row (int row) const
  {
    return cr_border_index (border, rect.top + row, height);
  }

  /* The column with a source's sample in it, rounded up or down. */
  CR_DEVICE int column_of (int64_t sample, bool rounds_up) const
  {
    const int64_t x = sample - rect.left;

    if (x <= 0 || x >= rect.width)
      return x <= 0 ? 0 : copy.blocks;
    return (skew + (int) x * rows.sample_bytes () + 15 * rounds_up) / 16;
  }

  /* Columns from `first` to before `end` are the source's own. The rest get
   * opaque bytes, for those that no sample shows. */
  CR_DEVICE void copy_own (
      int first, int end, int first_seen, int end_seen) const
  {
    const int start =
        (int) ((uint32_t) rect.left * rows.sample_bytes ()) - skew;
    const CrPlane plane = rows.source.plane;
    const int column = (int) threadIdx.x -
        copy.by_blocks.divide ((int) threadIdx.x) * copy.blocks;

    if (column < first_seen || column >= end_seen) {
      for_each_block (copy, pitch, [] (int, int, uint8_t *to) {
        store_aligned (to, Words<4>{ { ~0u, ~0u, ~0u, ~0u } });
      });
    } else if (column < first || column >= end) {
      return;
    } else if (rows.joins_alpha ()) {
      for_each_block<2> (copy, pitch, [&] (int row, int offset, uint8_t *to) {
        store_aligned (
            to, rows.read_with_alpha (start + offset, source_row (row)));
      });
    } else if (rows.aligned_bytes ()) {
      for_each_block (copy, pitch, [&] (int row, int offset, uint8_t *to) {
        copy_16_to_shared (
            to, address_of (plane, start + offset, source_row (row)));
      });
    } else {
      for_each_block (copy, pitch, [&] (int row, int offset, uint8_t *to) {
        store_aligned (to,
            load_words<4, false> (cr_row (&plane, source_row (row)),
                start + offset, plane.row_bytes));
      });
    }
  }

  /* One block, with each of its samples led into the source by the border. */
  CR_DEVICE Words<4> collect (int column, int row) const
  {
    const int y = source_row (row), lead = 16 * column - skew,
              bytes = rows.sample_bytes ();
    const uint8_t *from = cr_row (&rows.source.plane, y);
    Words<4> block = {};

    if (rows.joins_alpha ()) {
      CR_UNROLL
      for (int i = 0; i < 8; i++)
        block.w[i / 2] |=
            (uint32_t) cr_read (CR_LAYOUT_BYTE_AND_ALPHA, &layer, &rows.source,
                cr_border_index (border, rect.left + lead / 2 + i, width), y)
            << i % 2 * 16;
      return block;
    }

    const Divisor by_bytes = Divisor::of (bytes);
    auto collect_with = [&] (CrBorder own) {
      int places[16];

      CR_UNROLL
      for (int i = 0; i < 16; i++) {
        const int at = CR_MAX (lead + i, 0), x = by_bytes.divide (at);

        places[i] =
            (cr_border_index (own, rect.left + x, width) - x) * bytes + at;
      }
      CR_UNROLL
      for (int i = 0; i < 16; i++)
        block.w[i / 4] |= (uint32_t) __ldca (from + places[i]) << i % 4 * 8;
    };

    if (border <= CR_BORDER_CLAMP)
      collect_with (CR_BORDER_CLAMP);
    else
      collect_with (border);
    return block;
  }

  /* No sample shows what lies more than `seen` samples beside the source. */
  CR_DEVICE void stage (int64_t seen) const
  {
    const int own_width =
        rows.joins_alpha () ? rows.aligned_bytes () / 2 : width;
    const int first_seen = column_of (-seen, false),
              end_seen = column_of (width + seen, true),
              first = column_of (0, true),
              end = CR_MAX (column_of (own_width, false), first);
    const int on_left = first - first_seen, others = on_left + end_seen - end;

    copy_own (first, end, first_seen, end_seen);
    CR_NO_UNROLL
    for (int i = (int) threadIdx.x; i < others * copy.rows; i += blockDim.x) {
      const int row = Divisor::of (others).divide (i), n = i - row * others,
                column = n < on_left ? first_seen + n : end + n - on_left;

      store_aligned (shared_pointer (copy.to + row * pitch + 16 * column),
          collect (column, row));
    }
  }
};

/* Out of line, as few tiles need it, and it takes many registers. */
static CR_DEVICE_CALL void
stage_with_border (const CrStagedArgs &args, const CrItem &item, int index)
{
  const PassPlan &plan = staged_plan ().pass[index];
  const CrPass &pass = item.pass[index];
  const CrLayer layer = pass.layer;
  const BorderStager stager = { layer,
    { layer, cr_pass_source (&pass, &args.src) }, item.border, plan.source,
    plan.copy, args.pass[index].pitch, plan.skew, pass.src_width,
    pass.src_height };

  stager.stage (item.border == CR_BORDER_COLOR && !plan.is_bent
          ? args.pass[index].seen_border
          : INT32_MAX);
}

/* Stages all passes at once, and ends with a barrier. */
CR_DEVICE void
stage_tile (const CrStagedArgs &args, const CrItem &item)
{
  int index = 0;

  CR_NO_UNROLL
  do {
    const BlockCopy copy = staged_plan ().pass[index].copy;

    if (copy.first)
      for_each_block (
          copy, args.pass[index].pitch, [&] (int row, int offset, uint8_t *to) {
            copy_16_to_shared (to,
                copy.first + offset + cr_wide_product (row, copy.stride, 0));
          });
    else if (copy.rows)
      stage_with_border (args, item, index);
  } while (++index < args.n_passes);
  finish_copies ();
}

/* mix_staged (pass) mixes a pass with all its planes, and mix_unstaged (pass) a
 * single one. Ends with a barrier.
 *
 * In loops as plain as these, nvcc sees that all threads take the same pass,
 * and keeps its constants out of their registers. */
template <class MixStaged, class MixUnstaged>
CR_DEVICE void
mix_passes (
    const CrStagedArgs &args, MixStaged mix_staged, MixUnstaged mix_unstaged)
{
  CR_NO_UNROLL
  for (int i = 0; i < args.n_passes; i += args.pass[i].planes) {
    if (staged_plan ().pass[i].address)
      mix_staged (i);
  }
  CR_NO_UNROLL
  for (int i = 0; i < args.n_passes; i++) {
    if (!staged_plan ().pass[i].address)
      mix_unstaged (i);
  }
  __syncthreads ();
}
