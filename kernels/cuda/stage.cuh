/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The reader: brings a box of source samples into shared memory as they are,
 * with the border filled in round the picture, and reads taps from there. */
#pragma once

#include "words.cuh"

struct Box
{
  int left, top, width, height;
};

/* The box of a rectangle of a grid under a mesh, whose filter takes `taps` from
 * `lead` before each position on. `region` is set from the same patches. */
CR_DEVICE Box
bent_box (const CrMesh &mesh, const uint8_t *tables, const CrGrid &grid,
    const CrPass &pass, Box tile, const int (&lead)[2], const int (&taps)[2],
    CrRegion &region)
{
  /* Interpolation strays a little from the nodes' own range. */
  constexpr int64_t STRAY = CR_ONE / 64;
  int right = CR_MIN (tile.left + tile.width, grid.width) - 1,
      bottom = CR_MIN (tile.top + tile.height, grid.height) - 1;
  int columns = (right << grid.sub_x >> CR_PATCH_SHIFT) -
      (tile.left << grid.sub_x >> CR_PATCH_SHIFT),
      rows = (bottom << grid.sub_y >> CR_PATCH_SHIFT) -
      (tile.top << grid.sub_y >> CR_PATCH_SHIFT);
  const CrPatch *row = cr_patch_of (&mesh, tables, &grid, tile.left, tile.top);
  int low[2] = { INT32_MAX, INT32_MAX }, high[2] = { INT32_MIN, INT32_MIN },
      regions = 0, size[2];

  CR_NO_UNROLL
  for (int j = 0; j <= rows; j++, row += mesh.patch_columns) {
    CR_NO_UNROLL
    for (int i = 0; i <= columns; i++) {
      CrPatch patch = row[i];

      low[0] = CR_MIN (low[0], patch.left);
      low[1] = CR_MIN (low[1], patch.top);
      high[0] = CR_MAX (high[0], patch.right);
      high[1] = CR_MAX (high[1], patch.bottom);
      regions |= 1 << patch.region;
    }
  }
  region = regions == 1 << CR_REGION_INSIDE ? CR_REGION_INSIDE
      : regions == 1 << CR_REGION_OUTSIDE   ? CR_REGION_OUTSIDE
                                            : CR_REGION_EDGE;

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    int sub = i ? pass.layer.sub_y : pass.layer.sub_x;
    int64_t origin = i ? pass.y.origin : pass.x.origin;

    low[i] = cr_whole (origin + low[i] * (CR_ONE >> sub) - STRAY) - lead[i];
    size[i] = cr_whole (origin + (high[i] + 1) * (CR_ONE >> sub) + STRAY +
                  pass.spread[i]) -
        lead[i] + taps[i] - low[i];
  }
  return { low[0], low[1], size[0], size[1] };
}

/* cr_coverage for N samples side by side, within one cell of any mesh. */
template <int N>
CR_DEVICE void
find_coverage (const CrMesh &mesh, const uint8_t *tables, const CrGrid &grid,
    uint16_t x, uint16_t y, int (&coverage)[N])
{
  if (mesh.shift) {
    CrMarginRun run = cr_margin_run (&mesh, tables, &grid, x, y);

    CR_UNROLL
    for (int k = 0; k < N; k++)
      coverage[k] = cr_margin_coverage (&mesh, &grid, &run, k);
    return;
  }

  const CrLinear &first = grid.edges[0].offset, &second = grid.edges[1].offset;
  int64_t a = cr_linear_at (&first, x, y), b = cr_linear_at (&second, x, y);

  CR_UNROLL
  for (int k = 0; k < N; k++, a += first.per_x, b += second.per_x)
    coverage[k] = cr_affine_coverage (&grid, a, b);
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

  CR_DEVICE int width () const
  {
    return source.plane.row_bytes / cr_layout_bytes (layout);
  }

  /* Whether rows can be copied in aligned blocks. */
  CR_DEVICE bool copies_blocks () const
  {
    int bytes = cr_layout_bytes (layout);

    return layout != CR_LAYOUT_BYTE_AND_ALPHA &&
        source.plane.stride % 16 == 0 &&
        (bytes == 3 || ((uintptr_t) source.plane.data & (bytes - 1)) == 0);
  }

  CR_DEVICE int skew () const
  {
    return copies_blocks () ? ((uint32_t) (uintptr_t) source.plane.data +
                                  box.left * cr_layout_bytes (layout)) %
            16
                            : 0;
  }

  /* Where source sample (0, 0) would lie in shared memory. */
  CR_DEVICE int origin () const
  {
    return (int) (stage.offset + skew () - (uint32_t) box.top * stage.pitch -
        (uint32_t) box.left * cr_staged_bytes (layout));
  }

  CR_DEVICE void copy () const
  {
    const CrPlane &plane = source.plane;
    int bytes = cr_layout_bytes (layout), start = box.left * bytes;
    int column = (threadIdx.x & ((1 << stage.copiers_shift) - 1)) * 16,
        at = start - skew () + column;
    int row = threadIdx.x >> stage.copiers_shift,
        step = blockDim.x >> stage.copiers_shift;
    uint8_t *to = shared_memory () + stage.offset + row * stage.pitch + column;

    if (!copies_blocks () || at <= -16 ||
        at >= CR_MIN (start + box.width * bytes, plane.row_bytes))
      return;
    if (box.top >= 0 && box.top + box.height <= plane.rows) {
      const uint8_t *from = cr_row (&plane, box.top + row) + at;

      CR_NO_UNROLL
      for (; row < box.height; row += step) {
        copy_16_to_shared (to, from);
        from += (int64_t) step * plane.stride;
        to += step * stage.pitch;
      }
      return;
    }
    CR_NO_UNROLL
    for (; row < box.height; row += step, to += step * stage.pitch)
      copy_16_to_shared (to,
          cr_row (&plane, cr_border_index (border, box.top + row, plane.rows)) +
              at);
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
      int rows[AT_ONCE];

      make_group<false> (rows, [&] (int k) {
        return cr_border_index (
            border, box.top + row + k * step, source.plane.rows);
      });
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
    int missing = box.width - (end - first), start = stage.offset + skew ();
    int shift = CR_MIN (ceil_log2 (missing), 5), row = threadIdx.x >> shift,
        step = blockDim.x >> shift;

    CR_NO_UNROLL
    for (int n = threadIdx.x & ((1 << shift) - 1); n < missing;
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
    return !copies_blocks () || box.left < 0 ||
        (box.left + box.width) * cr_layout_bytes (layout) >
        source.plane.row_bytes;
  }

  /* Makes the samples that no block has brought. */
  CR_DEVICE bool fill () const
  {
    if (!needs_filling ())
      return false;

    int first =
        copies_blocks () ? CR_CLAMP (-box.left, 0, box.width) : box.width;
    int end = CR_CLAMP (width () - box.left, first, box.width);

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

/* N staged samples in a row. Three-byte ones have an arbitrary fourth byte. */
template <CrLayout LAYOUT, int N>
CR_DEVICE void
read_staged (int offset, CrSample *taps)
{
  constexpr int BYTES = cr_staged_bytes (LAYOUT);
  const uint8_t *first = shared_memory () + offset;

  if constexpr (LAYOUT == CR_LAYOUT_BYTES_3) {
    auto run = skip_bytes (load_shared_words<CR_CEIL_DIV (3 * N, 4) + 1> (
                               shared_memory () + (offset & ~3)),
        offset);

    CR_UNROLL
    for (int i = 0; i < N; i++)
      taps[i] = pick_bytes (run, 3 * i, 3 * i + 1, 3 * i + 2,
          CR_MIN (3 * i + 3, 4 * CR_CEIL_DIV (3 * N, 4) - 1));
  } else {
    CR_UNROLL
    for (int i = 0; i < N; i++)
      taps[i] = BYTES == 1 ? first[i]
          : BYTES == 2     ? ((const uint16_t *) first)[i]
          : BYTES == 4     ? ((const uint32_t *) first)[i]
                           : ((const uint64_t *) first)[i];
  }
}
