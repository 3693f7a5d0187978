/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Brings what a tile needs of the source into shared memory, with the border
 * filled in round the picture. */
#pragma once

#include "cuda/read/locate.cuh"

/* On all threads of the pass's team. */
CR_DEVICE void
copy_blocks (const CrRoom &room, const BlockCopy copy, int thread)
{
  const BlockColumn own (room, thread);

  if (!copy.column | !own.exists | (own.column >= copy.blocks))
    return;
  if ((unsigned) own.column - copy.first_own < copy.own)
    return own.copy (copy.column + 16u * own.column, copy.rows, room.offset);
  /* Opaque bytes are the quickest to mix, where no sample shows them. */
  CR_NO_UNROLL
  for (int row = own.first_row; row < copy.rows.count; row += own.row_step)
    store_aligned (shared_pointer (copy.to + 16 * own.column + row * own.pitch),
        Words<4>{ { ~0u, ~0u, ~0u, ~0u } });
}

/* How many samples beside the source a tile can show. */
CR_DEVICE int
seen_border (const CrStagedPass &staged, const PassPlan &plan, CrBorder border)
{
  return border == CR_BORDER_COLOR && !plan.is_bent ? staged.seen_border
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
repeat_sides (const CrStagedPass &staged, const PassPlan &plan, int width,
    CrBorder border)
{
  const Rect rect = plan.source;
  const int bytes = (int) (staged.steps & 0xffff),
            seen = seen_border (staged, plan, border);

  CR_NO_UNROLL
  for (int side = 0; side < 2; side++) {
    const int count = min (
                  side ? rect.left + rect.width - width : -rect.left, seen),
              step = side ? bytes : -bytes;

    CR_NO_UNROLL
    for (int row = (int) threadIdx.x; count > 0 && row < rect.height;
         row += blockDim.x) {
      const uint32_t from = plan.address + row * staged.room.pitch +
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
 * alpha, or that has no aligned blocks. A thread has one column of blocks, in
 * every few rows. */
struct BorderStager
{
  const CrLayer layer;
  const BlockSource rows;
  const CrBorder border;
  const Rect rect;
  const BlockCopy copy;
  const int pitch, skew, width, height; /* the last two of the source */
  const int thread, threads;

  const Divisor by_blocks = Divisor::of (copy.blocks);
  const int first_row = by_blocks.divide (thread),
            row_step = by_blocks.divide (threads),
            column = thread - first_row * copy.blocks;

  const bool clamps_rows = border <= CR_BORDER_CLAMP ||
      (rect.top >= 0 && rect.height <= height - rect.top);

  /* For each of those, put (where its block goes, what load (row of the source)
   * gave, whether the row exists). Several loads are under way at once. */
  template <int AT_ONCE, class Load, class Put>
  CR_DEVICE void for_each_row (Load load, Put put) const
  {
    CR_NO_UNROLL
    for (int row = first_row; row < copy.rows.count;
         row += AT_ONCE * row_step) {
      decltype (load (0)) loaded[AT_ONCE];
      int ys[AT_ONCE];

      CR_UNROLL
      for (int k = 0; k < AT_ONCE; k++)
        ys[k] = rect.top + min (row + k * row_step, copy.rows.count - 1);
      if (!clamps_rows) {
        CR_UNROLL
        for (int &y : ys)
          y = cr_border_index (border, y, height);
      }
      CR_UNROLL
      for (int k = 0; k < AT_ONCE; k++)
        loaded[k] = load (cr_clamp_to (ys[k], height - 1));
      CR_UNROLL
      for (int k = 0; k < AT_ONCE; k++)
        put (copy.to + 16 * column + (row + k * row_step) * pitch, loaded[k],
            row + k * row_step < copy.rows.count);
    }
  }

  static CR_DEVICE void store (uint32_t to, const Words<4> &block, bool exists)
  {
    if (exists)
      store_aligned (shared_pointer (to), block);
  }

  template <class Load>
  CR_DEVICE void for_each_row (Load load) const
  {
    for_each_row<1> (load, store);
  }

  /* A block whose samples the source has in the opposite order. */
  CR_DEVICE Words<4> reverse (const Words<4> &block) const
  {
    const int bytes = rows.sample_bytes ();
    const uint32_t order = bytes == 1 ? 0x0123
        : bytes == 2                  ? 0x1032
        : bytes == 4                  ? 0x3210
                                      : 0x7654;
    Words<4> reversed;

    CR_UNROLL
    for (int i = 0; i < 4; i++)
      reversed.w[i] = __byte_perm (block.w[3 - i], block.w[(3 - i) ^ 1], order);
    return reversed;
  }

  /* For a block whose samples the border leads into the source one by one. */
  CR_DEVICE void collect (int lead, Divisor by_bytes) const
  {
    const int bytes = rows.sample_bytes ();
    int places[16];

    CR_UNROLL
    for (int i = 0; i < 16; i++) {
      const int at = CR_MAX (lead + i, 0), x = by_bytes.divide (at);

      places[i] =
          (cr_border_index (border, rect.left + x, width) - x) * bytes + at;
    }
    for_each_row ([&] (int y) {
      const uint8_t *from = cr_row (&rows.source.plane, y);
      Words<4> block = {};

      if (rows.joins_alpha ()) {
        CR_UNROLL
        for (int i = 0; i < 16; i += 2)
          block.w[i / 4] |= (uint32_t) cr_read (CR_LAYOUT_BYTE_AND_ALPHA,
                                &layer, &rows.source, places[i] / 2, y)
              << i % 4 * 8;
      } else {
        CR_UNROLL
        for (int i = 0; i < 16; i++)
          block.w[i / 4] |= (uint32_t) __ldca (from + places[i]) << i % 4 * 8;
      }
      return block;
    });
  }

  /* It may leave out what lies more than `seen` samples beside the source. */
  CR_DEVICE void stage (int seen) const
  {
    const CrPlane plane = rows.source.plane;
    const int bytes = rows.sample_bytes (), lead = 16 * column - skew;
    const Divisor by_bytes = Divisor::of (bytes);
    /* The samples that the block has any bytes of. */
    const int x = by_bytes.divide (lead + 16 * bytes) - 16,
              count = by_bytes.divide (lead + 15) + 1 - x,
              first = cr_border_index (border, rect.left + x, width),
              last = cr_border_index (border, rect.left + x + count - 1, width);
    const bool is_reversed =
        border == CR_BORDER_MIRROR && first - last == count - 1 && bytes != 3;
    const int start = is_reversed ? last * bytes : (first - x) * bytes + lead;
    const bool is_run = is_reversed || last - first == count - 1,
               is_aligned =
                   start + 16 <= rows.aligned_bytes () && !rows.skew (start);
    auto orient = [&] (uint32_t to, const Words<4> &block, bool exists) {
      store (to, is_reversed ? reverse (block) : block, exists);
    };
    auto join = [&] (uint32_t to, const auto &samples, bool exists) {
      orient (to, samples.join (), exists);
    };

    if (first_row >= row_step)
      return;
    if (rect.left + x + count <= -seen || rect.left + x - width >= seen)
      for_each_row ([] (int) { return Words<4>{ { ~0u, ~0u, ~0u, ~0u } }; });
    else if (is_run && is_aligned && rows.joins_alpha () && layer.sub_x)
      for_each_row<4> (
          [&] (int y) {
            return SubsampledWithAlpha::load (rows.source, start / 2, y);
          },
          join);
    else if (is_run && is_aligned && rows.joins_alpha ())
      for_each_row<7> (
          [&] (int y) {
            return SamplesWithAlpha::load (rows.source, start / 2, y);
          },
          join);
    else if (is_run && is_aligned && !is_reversed)
      for_each_row<4> ([&] (int y) { return address_of (plane, start, y); },
          copy_16_to_shared);
    else if (is_run && is_aligned)
      for_each_row<7> (
          [&] (int y) {
            return words_of (load_in_column<uint4> (plane, start, y));
          },
          orient);
    else if (is_run && !rows.joins_alpha ())
      for_each_row<4> (
          [&] (int y) {
            return load_words<4, false> (
                cr_row (&plane, y), start, plane.row_bytes);
          },
          orient);
    else
      collect (lead, by_bytes);
  }
};

CR_DEVICE void
stage_with_border (const CrStagedArgs &args, const CrItem &item, int index)
{
  const CrStagedPass &staged = args.pass[index];
  const PassPlan &plan = staged_plan ().pass[index];
  const CrPass &pass = item.pass[index];
  const CrLayer layer = pass.layer;
  const BorderStager stager = { layer,
    { layer, cr_pass_source (&pass, &args.src) }, item.border, plan.source,
    plan.copy, staged.room.pitch, plan.skew, pass.src_width, pass.src_height,
    (int) threadIdx.x - staged.first_thread, staged.output.threads };

  stager.stage (plan.lacks_sides ? 0 : seen_border (staged, plan, item.border));
}

/* Stages all passes at once, and ends with a barrier. `index` is the first pass
 * of the thread's team. */
CR_DEVICE void
stage_tile (const CrStagedArgs &args, const CrItem &item, int index)
{
  const StagedTilePlan &plan = staged_plan ();
  const CrStagedPass &first = args.pass[index];

  CR_NO_UNROLL
  for (int i = index; i < index + first.team_passes; i++) {
    if (plan.needs.of[i] & NEEDS_BORDER_STAGER)
      stage_with_border (args, item, i);
    else
      copy_blocks (args.pass[i].room, plan.pass[i].copy,
          (int) threadIdx.x - first.first_thread);
  }
  finish_copies ();
  if (plan.needs.any (NEEDS_SIDES)) {
    CR_NO_UNROLL
    for (int i = 0; i < args.n_passes; i++) {
      if (plan.needs.of[i] & NEEDS_SIDES)
        repeat_sides (
            args.pass[i], plan.pass[i], item.pass[i].src_width, item.border);
    }
    __syncthreads ();
  }
}
