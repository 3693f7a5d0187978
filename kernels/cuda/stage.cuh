/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The reader: brings a box of source samples into shared memory as they are,
 * with the border filled in round the picture. */
#pragma once

#include "cuda/box.cuh"
#include "cuda/words.cuh"

/* Eight samples from `x` on, each with the mean alpha of its pixels. */
template <bool SUBSAMPLED>
CR_DEVICE Words<4>
read_with_alpha (const CrSource &source, int x, int y)
{
  const CrPlane &alpha = source.alpha;
  uint2 colors = __ldca ((const uint2 *) address_of (source.plane, x, y));
  Words<4> joined;

  if (!SUBSAMPLED) {
    uint2 own = __ldca ((const uint2 *) address_of (alpha, x, y));

    return rearrange<4> (Words<4>{ { colors.x, colors.y, own.x, own.y } },
        [] (int i) { return i % 2 * 8 + i / 2; });
  }

  Words<4> upper = words_of (
               __ldca ((const uint4 *) address_of (alpha, 2 * x, 2 * y))),
           lower = words_of (__ldca ((const uint4 *) address_of (
               alpha, 2 * x, CR_MIN (2 * y + 1, alpha.rows - 1))));

  CR_UNROLL
  for (int i = 0; i < 4; i++) {
    uint32_t sums = 0x00020002 + (upper.w[i] & 0x00ff00ff) +
        (lower.w[i] & 0x00ff00ff) + __byte_perm (upper.w[i], 0, 0x4341) +
        __byte_perm (lower.w[i], 0, 0x4341);

    joined.w[i] = __byte_perm (
        i < 2 ? colors.x : colors.y, sums << 6, i % 2 ? 0x7352 : 0x7150);
  }
  return joined;
}

/* Copies a thread's blocks of a column, in the `rows` from its first on. */
template <int AT_ONCE = 1>
CR_DEVICE void
copy_column (const CrStage &stage, uint8_t *to, const uint8_t *from, int stride,
    int rows)
{
  const int step = blockDim.x >> stage.copiers_shift;
  const int64_t down = cr_wide_product (step, stride, 0);

  CR_NO_UNROLL
  for (; rows > 0; rows -= AT_ONCE * step, from += AT_ONCE * down,
       to += AT_ONCE * step * stage.pitch) {
    CR_UNROLL
    for (int k = 0; k < AT_ONCE; k++) {
      if (k * step < rows)
        copy_16_to_shared (to + k * step * stage.pitch, from + k * down);
    }
  }
}

/* Asks for most of a box of bytes, which lies within its plane. */
CR_DEVICE void
prefetch_box (const CrPlane &plane, Box box)
{
  constexpr int LINE = 128;

  CR_NO_UNROLL
  for (int row = threadIdx.x; row < box.height; row += blockDim.x) {
    CR_NO_UNROLL
    for (int at = box.left; at < box.left + box.width; at += LINE)
      prefetch_line (address_of (plane, at, box.top + row));
  }
}

/* One box on its way into shared memory. Call copy, finish_copies, and fill; if
 * any fill returns true, a barrier must follow. */
struct Stager
{
  const CrLayout layout;
  const CrLayer &layer;
  const CrSource &source;
  const CrStage &stage;
  const CrBorder border;
  const Box box;
  const int seen_border = INT32_MAX; /* columns beyond these are left out */

  CR_DEVICE int width () const
  {
    return source.plane.row_bytes / cr_layout_bytes (layout);
  }

  CR_DEVICE int bytes_in_blocks () const
  {
    return cr_bytes_in_blocks (layout, &layer, &source);
  }

  /* Whether a mirrored or wrapped border consists of the picture's own blocks.
   */
  CR_DEVICE bool repeats_blocks () const
  {
    const CrPlane &plane = source.plane;
    const int bytes = cr_layout_bytes (layout);

    return border > CR_BORDER_CLAMP && !joins_alpha () && bytes != 3 &&
        bytes != 8 && is_aligned (plane, 16) && plane.row_bytes % 16 == 0;
  }

  /* Then a staged sample has twice the bytes of its plane's. */
  CR_DEVICE bool joins_alpha () const
  {
    return layout == CR_LAYOUT_BYTE_AND_ALPHA;
  }

  CR_DEVICE int skew () const
  {
    return bytes_in_blocks () ? block_skew () : 0;
  }

  CR_DEVICE int block_skew () const
  {
    return (((uint32_t) (uintptr_t) source.plane.data +
                box.left * cr_layout_bytes (layout))
               << joins_alpha ()) %
        16;
  }

  /* Where source sample (0, 0) would lie in shared memory. */
  template <bool INNER = false>
  CR_DEVICE int origin () const
  {
    return (int) (stage.offset + (INNER ? block_skew () : skew ()) -
        (uint32_t) box.top * stage.pitch -
        (uint32_t) box.left * cr_staged_bytes (layout));
  }

  /* A thread's rows of one column of blocks, which `read (y)` changes on their
   * way. AT_ONCE of them are in flight. */
  template <int AT_ONCE, class Read>
  CR_DEVICE void bring (uint8_t *to, int row, int step, Read read) const
  {
    CR_NO_UNROLL
    for (; row < box.height; row += AT_ONCE * step) {
      Words<4> blocks[AT_ONCE];
      int rows[AT_ONCE];

      find_rows (row, step, rows);
      make_group<true> (blocks, [&] (int k) { return read (rows[k]); });
      CR_UNROLL
      for (int k = 0; k < AT_ONCE; k++, to += step * stage.pitch) {
        if (row + k * step < box.height)
          store_aligned (to, blocks[k]);
      }
    }
  }

  CR_DEVICE Words<4> read_backwards (int at, int y) const
  {
    const int bytes = cr_layout_bytes (layout);
    const uint32_t order = bytes == 1 ? 0x0123 : bytes == 2 ? 0x1032 : 0x3210;
    uint4 block = __ldca ((const uint4 *) address_of (source.plane, at, y));

    return { { __byte_perm (block.w, 0, order), __byte_perm (block.z, 0, order),
        __byte_perm (block.y, 0, order), __byte_perm (block.x, 0, order) } };
  }

  /* The source's rows for every `step`th of the box from `row` on. */
  template <int N>
  CR_DEVICE void find_rows (int row, int step, int (&rows)[N]) const
  {
    make_group<true> (rows, [&] (int k) { return box.top + row + k * step; });
    if (rows[0] < 0 || rows[N - 1] >= source.plane.rows)
      make_group<false> (rows, [&] (int k) {
        return cr_border_index (
            border, box.top + row + k * step, source.plane.rows);
      });
  }

  /* Only for a box within the picture. */
  CR_DEVICE void prefetch () const
  {
    const int bytes = cr_layout_bytes (layout);

    prefetch_box (source.plane,
        { box.left * bytes, box.top, box.width * bytes, box.height });
    if (joins_alpha () && !layer.sub_x)
      prefetch_box (source.alpha, box);
  }

  /* INNER promises a box within the picture that blocks bring whole. */
  template <bool INNER = false, int AT_ONCE = 1>
  CR_DEVICE void copy () const
  {
    const CrPlane &plane = source.plane;
    const int bytes = cr_layout_bytes (layout);
    int start = box.left * bytes, end = start + box.width * bytes;
    int column = (threadIdx.x & ((1 << stage.copiers_shift) - 1)) * 16,
        at = start + ((column - block_skew ()) >> joins_alpha ());
    int row = threadIdx.x >> stage.copiers_shift,
        step = blockDim.x >> stage.copiers_shift;
    uint8_t *to = shared_memory () + stage.offset + row * stage.pitch + column;

    if (at >= end)
      return;
    if (!INNER && repeats_blocks ()) {
      at = cr_border_index (border, at, plane.row_bytes);
      /* A mirror leads from a block's first byte to another's last. */
      if (at % 16)
        return bring<4> (
            to, row, step, [&] (int y) { return read_backwards (at - 15, y); });
    } else if (!INNER &&
        (!bytes_in_blocks () || at <= -16 >> joins_alpha () ||
            at >= plane.row_bytes)) {
      return;
    }

    if (joins_alpha () && layer.sub_x) {
      bring<2> (to, row, step,
          [&] (int y) { return read_with_alpha<true> (source, at, y); });
    } else if (joins_alpha ()) {
      bring<4> (to, row, step,
          [&] (int y) { return read_with_alpha<false> (source, at, y); });
    } else if (INNER || (box.top >= 0 && box.top + box.height <= plane.rows)) {
      copy_column<AT_ONCE> (stage, to, address_of (plane, at, box.top + row),
          plane.stride, box.height - row);
    } else {
      CR_NO_UNROLL
      for (; row < box.height; row += step, to += step * stage.pitch)
        copy_16_to_shared (to,
            address_of (plane, at,
                cr_border_index (border, box.top + row, plane.rows)));
    }
  }

  template <int BYTES>
  static CR_DEVICE void put (int to, CrSample sample)
  {
    constexpr int STEP = BYTES % 2 ? 1 : CR_MIN (BYTES, 4);

    CR_UNROLL
    for (int k = 0; k < BYTES; k += STEP) {
      if (STEP == 1)
        shared_at<uint8_t> (to + k) = (uint8_t) (sample >> 8 * k);
      else if (STEP == 2)
        shared_at<uint16_t> (to) = (uint16_t) sample;
      else
        shared_at<uint32_t> (to + k) = (uint32_t) (sample >> 8 * k);
    }
  }

  /* A thread's rows of one column, from another that is staged already. */
  template <int BYTES>
  CR_DEVICE void repeat_column (int to, int from, int row, int step) const
  {
    constexpr int STEP = BYTES % 2 ? 1 : CR_MIN (BYTES, 4);

    CR_NO_UNROLL
    for (int at = row * stage.pitch; at < box.height * stage.pitch;
         at += step * stage.pitch) {
      CR_UNROLL
      for (int k = at; k < at + BYTES; k += STEP)
        put<STEP> (to + k,
            STEP == 1       ? shared_at<uint8_t> (from + k)
                : STEP == 2 ? shared_at<uint16_t> (from + k)
                            : shared_at<uint32_t> (from + k));
    }
  }

  /* The same from the source's column x, with several loads in flight. */
  template <int BYTES>
  CR_DEVICE void fetch_column (int to, int x, int row, int step) const
  {
    constexpr int AT_ONCE = BYTES < 3 ? 4 : 2;

    CR_NO_UNROLL
    for (; row < box.height; row += AT_ONCE * step) {
      CrSample samples[AT_ONCE];
      int rows[AT_ONCE] = {};

      find_rows (row, step, rows);
      make_group<true> (samples, [&] (int k) {
        return BYTES == 2 && layout == CR_LAYOUT_BYTE_AND_ALPHA
            ? cr_read (CR_LAYOUT_BYTE_AND_ALPHA, &layer, &source, x, rows[k])
            : cr_load (cr_row (&source.plane, rows[k]) + x * BYTES, BYTES);
      });
      CR_UNROLL
      for (int k = 0; k < AT_ONCE; k++) {
        if (row + k * step < box.height)
          put<BYTES> (to + (row + k * step) * stage.pitch, samples[k]);
      }
    }
  }

  /* Makes all columns of the box but `first` to `end`, which blocks brought. */
  template <int BYTES>
  CR_DEVICE void gather (int first, int end) const
  {
    int skipped =
        CR_CLAMP (-box.left - CR_MIN (seen_border, -box.left), 0, box.width);
    int shown = width () - box.left +
        CR_MIN (seen_border, box.left + box.width - width ());
    int missing = shown - (end - first), start = stage.offset + skew ();
    int shift = CR_MIN (ceil_log2 (CR_MAX (missing - skipped, 1)), 5),
        row = threadIdx.x >> shift, step = blockDim.x >> shift;

    CR_NO_UNROLL
    for (int n = skipped + (threadIdx.x & ((1 << shift) - 1)); n < missing;
         n += 1 << shift) {
      int i = n < first ? n : n + end - first;
      int x = cr_border_index (border, box.left + i, width ());

      if (x - box.left >= first && x - box.left < end)
        repeat_column<BYTES> (
            start + i * BYTES, start + (x - box.left) * BYTES, row, step);
      else
        fetch_column<BYTES> (start + i * BYTES, x, row, step);
    }
  }

  CR_DEVICE bool needs_filling () const
  {
    return (box.left < 0 ||
               (box.left + box.width) * cr_layout_bytes (layout) >
                   bytes_in_blocks ()) &&
        !repeats_blocks ();
  }

  /* Makes the samples that no block has brought. */
  CR_DEVICE bool fill () const
  {
    if (!needs_filling ())
      return false;

    int first = CR_CLAMP (-box.left, 0, box.width);
    int end =
        CR_CLAMP (bytes_in_blocks () / cr_layout_bytes (layout) - box.left,
            first, box.width);

    switch (cr_staged_bytes (layout)) {
      case 1:
        gather<1> (first, end);
        break;
      case 2:
        gather<2> (first, end);
        break;
      case 3:
        gather<3> (first, end);
        break;
      case 4:
        gather<4> (first, end);
        break;
      default:
        gather<8> (first, end);
    }
    return true;
  }
};

/* Stages `count` boxes at once, with a barrier behind them. find (i, use) calls
 * `use` with the Stager of box i, if that is staged. */
template <class Find>
CR_DEVICE void
stage_all (int count, Find find)
{
  bool filled = false;

  CR_NO_UNROLL
  for (int i = 0; i < count; i++)
    find (i, [&] (const Stager &stager) {
      stager.copy ();
      filled |= stager.needs_filling ();
    });
  finish_copies ();
  if (!filled)
    return;
  CR_NO_UNROLL
  for (int i = 0; i < count; i++)
    find (i, [] (const Stager &stager) { stager.fill (); });
  __syncthreads ();
}
