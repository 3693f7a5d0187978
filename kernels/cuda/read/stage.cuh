/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Brings what a tile needs of the source into shared memory, with the border
 * filled in round the picture. */
#pragma once

#include "cuda/read/locate.cuh"

/* One team of threads does this for each pass. */
CR_DEVICE void
copy_blocks (const CrStagedPass &room, const BlockCopy copy, int thread)
{
  constexpr int AT_ONCE = 3;
  const int row_step = (int) opaque (room.row_step),
            pitch = (int) opaque (room.pitch);
  int row = thread * room.blocks_inverse >> CR_INVERSE_BITS;
  const uint32_t column = thread - row * room.blocks;
  const uint8_t *from = opaque (copy.column + 16 * column);
  const uint32_t to = copy.to + 16 * column;

  if (!copy.column | (row >= row_step) | (column >= copy.blocks))
    return;
  /* Opaque bytes are the quickest to mix, where no sample shows them. */
  if (column - copy.first_own >= copy.own) {
    CR_NO_UNROLL
    for (; row < copy.rows; row += row_step)
      store_aligned (shared_pointer (to + row * pitch),
          Words<4>{ { ~0u, ~0u, ~0u, ~0u } });
    return;
  }
  CR_NO_UNROLL
  do {
    CR_UNROLL
    for (int k = 0; k < AT_ONCE; k++, row += row_step)
      copy_16_to_shared (to + row * pitch,
          rows_below (
              from, cr_clamp_to (copy.top + row, copy.last_row), copy.stride),
          row < copy.rows);
  } while (row < copy.rows);
}

/* How many samples beside the source a tile can show. */
CR_DEVICE int
seen_border (const CrStagedPass &room, const PassPlan &plan, CrBorder border)
{
  return border == CR_BORDER_COLOR && !plan.is_bent ? room.seen_border
                                                    : INT32_MAX;
}

/* Copies the sample at `from` to `count` more, `step` bytes apart. Each row
 * starts at another, or all would meet in one bank. */
template <class Unit, int UNITS>
CR_DEVICE void
repeat_sample (uint32_t from, int step, int count, int row)
{
  Unit units[UNITS];
  int n = row % 32 < count ? row % 32 : 0;

  CR_UNROLL
  for (int i = 0; i < UNITS; i++)
    units[i] = shared_ref<Unit> (from + i * sizeof (Unit));
  CR_NO_UNROLL
  for (int done = 0; done < count; done++) {
    n = n == count ? 1 : n + 1;
    CR_UNROLL
    for (int i = 0; i < UNITS; i++)
      shared_ref<Unit> (from + n * step + i * sizeof (Unit)) = units[i];
  }
}

/* Repeats the source's first and last column, once they are staged. */
CR_DEVICE void
repeat_sides (
    const CrStagedPass &room, const PassPlan &plan, int width, CrBorder border)
{
  const Rect rect = plan.source;
  const int bytes = (int) (room.steps & 0xffff),
            seen = seen_border (room, plan, border);

  CR_NO_UNROLL
  for (int side = 0; side < 2; side++) {
    const int count = min (
                  side ? rect.left + rect.width - width : -rect.left, seen),
              step = side ? bytes : -bytes;

    CR_NO_UNROLL
    for (int row = (int) threadIdx.x; count > 0 && row < rect.height;
         row += blockDim.x) {
      const uint32_t from = plan.address + row * room.pitch +
          (side * (width - 1) - rect.left) * bytes;

      if (bytes == 1)
        repeat_sample<uint8_t, 1> (from, step, count, row);
      else if (bytes == 2)
        repeat_sample<uint16_t, 1> (from, step, count, row);
      else if (bytes == 3)
        repeat_sample<uint8_t, 3> (from, step, count, row);
      else if (bytes == 4)
        repeat_sample<uint32_t, 1> (from, step, count, row);
      else
        repeat_sample<uint32_t, 2> (from, step, count, row);
    }
  }
}

/* For a part of the source that needs a mirrored or wrapped border or planar
 * alpha, or that has no aligned blocks. Columns of blocks are counted from the
 * first staged one. */
struct BorderStager
{
  const CrLayer layer;
  const BlockSource rows;
  const CrBorder border;
  const Rect rect;
  const BlockCopy copy;
  const int pitch, skew, width, height; /* the last two of the source */

  /* A thread has one column of blocks, in every few rows. */
  const Divisor by_blocks = Divisor::of (copy.blocks);
  const int first_row = by_blocks.divide ((int) threadIdx.x),
            own_column = (int) threadIdx.x - first_row * copy.blocks;

  /* Calls bring (row, offset in it, where it goes) for each of those. */
  template <int AT_ONCE = 1, class Bring>
  CR_DEVICE void for_each_block (Bring bring) const
  {
    const int row_step = by_blocks.divide ((int) blockDim.x);

    if (first_row >= row_step)
      return;
    CR_UNROLL_BY (AT_ONCE)
    for (int row = first_row; row < copy.rows; row += row_step)
      bring (row, 16 * own_column, copy.to + 16 * own_column + row * pitch);
  }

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

    if (own_column < first_seen || own_column >= end_seen) {
      for_each_block ([] (int, int, uint32_t to) {
        store_aligned (shared_pointer (to), Words<4>{ { ~0u, ~0u, ~0u, ~0u } });
      });
    } else if (own_column < first || own_column >= end) {
      return;
    } else if (rows.joins_alpha ()) {
      for_each_block<2> ([&] (int row, int offset, uint32_t to) {
        store_aligned (shared_pointer (to),
            rows.read_with_alpha (start + offset, source_row (row)));
      });
    } else if (rows.aligned_bytes ()) {
      for_each_block ([&] (int row, int offset, uint32_t to) {
        copy_16_to_shared (
            to, address_of (plane, start + offset, source_row (row)));
      });
    } else {
      for_each_block ([&] (int row, int offset, uint32_t to) {
        store_aligned (shared_pointer (to),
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

  stager.stage (seen_border (args.pass[index], plan, item.border));
}

/* Stages all passes at once, and ends with a barrier. */
CR_DEVICE void
stage_tile (const CrStagedArgs &args, const CrItem &item)
{
  const StagedTilePlan &plan = staged_plan ();

  CR_NO_UNROLL
  for (int i = (int) (threadIdx.x >> args.team_shift); i < args.n_passes;
       i += blockDim.x >> args.team_shift)
    copy_blocks (args.pass[i], plan.pass[i].copy,
        (int) threadIdx.x & ((1 << args.team_shift) - 1));
  if (plan.needs.any (NEEDS_BORDER_STAGER)) {
    CR_NO_UNROLL
    for (int i = 0; i < args.n_passes; i++) {
      if (plan.needs.of[i] == NEEDS_BORDER_STAGER)
        stage_with_border (args, item, i);
    }
  }
  finish_copies ();
  if (plan.needs.any (NEEDS_SIDES)) {
    CR_NO_UNROLL
    for (int i = 0; i < args.n_passes; i++) {
      if (plan.needs.of[i] == NEEDS_SIDES)
        repeat_sides (
            args.pass[i], plan.pass[i], item.pass[i].src_width, item.border);
    }
    __syncthreads ();
  }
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
  int index = 0;

  CR_NO_UNROLL
  do {
    if (staged_plan ().pass[index].address)
      mix_staged (index);
    __syncwarp ();
    index += args.pass[index].planes;
  } while (index < args.n_passes);
  if (staged_plan ().needs.any (NEEDS_UNSTAGED_MIXER)) {
    CR_NO_UNROLL
    for (int i = 0; i < args.n_passes; i++) {
      if (!staged_plan ().pass[i].address)
        mix_unstaged (i);
    }
  }
  __syncthreads ();
}
