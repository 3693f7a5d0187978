/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads one block of the source in each of a sample's rows, straight from
 * memory, and sums down its columns. */
#pragma once

#include "cuda/read/columns.cuh"

/* A pass's source, as its blocks are read. */
struct alignas (16) DirectSource
{
  CrSource planes;
  CrBorder border;
  int width, height, channels;
  int bytes, skew, aligned_bytes; /* as BlockSource has them */
  bool joins_alpha;
  CrLayer layer;

  static CR_DEVICE DirectSource of (
      const CrPass &pass, const CrImage &image, CrBorder border)
  {
    const BlockSource rows = { pass.layer, cr_pass_source (&pass, &image) };

    return { rows.source, border, pass.src_width, pass.src_height,
      cr_layout_channels (pass.layer.layout), rows.sample_bytes (),
      rows.skew (0), rows.aligned_bytes (), rows.joins_alpha (), pass.layer };
  }

  CR_DEVICE bool holds (const CrTaps &rows) const
  {
    return rows.first >= 0 && rows.count <= height - rows.first;
  }
};

/* A block in a run of rows, and their weights. */
struct RowRun
{
  Words<4> blocks[CR_WEIGHT_RUN];
  uint2 weights;

  template <class Kind>
  CR_DEVICE void add_to (int (&sums)[Kind::SUMS], const Kind &kind) const
  {
    kind.add (sums, weights.x, blocks[0], blocks[1]);
    kind.add (sums, weights.y, blocks[2], blocks[3]);
  }
};

/* A block whose samples and alpha are not aligned loads. */
static CR_DEVICE_CALL Words<4>
collect_with_alpha (const DirectSource &source, int place, int y)
{
  Words<4> block = {};

  CR_UNROLL
  for (int i = 0; i < 8; i++)
    block.w[i / 2] |=
        (uint32_t) cr_read (CR_LAYOUT_BYTE_AND_ALPHA, &source.layer,
            &source.planes, cr_clamp_to (place / 2 + i, source.width - 1), y)
        << i % 2 * 16;
  return block;
}

/* Under any border, and at any address. Rows whose cr_pole_shift is not `turn`
 * lose their weights. */
static CR_DEVICE_CALL RowRun
read_any_rows (
    const DirectSource &source, int place, int top, int turn, uint2 weights)
{
  const CrPlane plane = source.planes.plane;
  const int height = source.height;
  uint32_t pairs[2] = { weights.x, weights.y };
  int rows[CR_WEIGHT_RUN];
  RowRun run;
  auto read_with = [&] (auto read) {
    CR_UNROLL
    for (int j = 0; j < CR_WEIGHT_RUN; j++)
      run.blocks[j] = read (rows[j]);
  };

  CR_UNROLL
  for (int j = 0; j < CR_WEIGHT_RUN; j++)
    rows[j] = cr_clamp_to (top + j, height - 1);
  if (source.border > CR_BORDER_CLAMP &&
      (turn || !source.holds ({ top, CR_WEIGHT_RUN, NULL }))) {
    CR_UNROLL
    for (int j = 0; j < CR_WEIGHT_RUN; j++) {
      rows[j] = cr_border_row (source.border, top + j, height);
      if (cr_pole_shift (source.border, top + j, source.width, height) != turn)
        pairs[j / 2] &= j % 2 ? 0x0000ffff : 0xffff0000;
    }
  }
  run.weights = { pairs[0], pairs[1] };

  if (!source.joins_alpha && source.aligned_bytes)
    read_with ([&] (int y) {
      return words_of (__ldca ((const uint4 *) address_of (plane, place, y)));
    });
  else if (!source.joins_alpha)
    read_with ([&] (int y) {
      return load_words<4, false> (cr_row (&plane, y), place, plane.row_bytes);
    });
  else if (source.aligned_bytes &&
      min (place + 16, 2 * source.width) <= source.aligned_bytes)
    read_with ([&] (int y) {
      return BlockSource{ source.layer, source.planes }.read_with_alpha (
          place, y);
    });
  else
    read_with ([&] (int y) { return collect_with_alpha (source, place, y); });
  return run;
}

/* Adds the block at a place in each of some rows. Their weights start a run. */
template <class Kind>
CR_DEVICE void
sum_down (const DirectSource &source, const Kind &kind, int place,
    const CrTaps &rows, int turn, int (&sums)[Kind::SUMS])
{
  const uint2 *weights = (const uint2 *) rows.weights;
  const int end = rows.first + rows.count;
  int y = rows.first;

  if (Kind::IS_USUAL && source.aligned_bytes && !source.joins_alpha &&
      (source.border <= CR_BORDER_CLAMP || (!turn && source.holds (rows)))) {
    const uint8_t *column = opaque (source.planes.plane.data + place);
    const int stride = source.planes.plane.stride,
              last = cr_clamp_to (end - 1, source.height - 1);
    auto read_run = [&] () {
      RowRun run;

      run.weights = __ldca (weights++);
      CR_UNROLL
      for (Words<4> &block : run.blocks)
        block = words_of (__ldca ((const uint4 *) rows_below (
            column, cr_clamp_to (y++, last), stride)));
      return run;
    };

    CR_NO_UNROLL
    /* NOLINTNEXTLINE: read_run advances y */
    while (y + CR_WEIGHT_RUN < end) {
      const RowRun upper = read_run (), lower = read_run ();

      upper.add_to (sums, kind);
      lower.add_to (sums, kind);
    }
    if (y < end)
      read_run ().add_to (sums, kind);
    return;
  }
  CR_NO_UNROLL
  for (; y < end; y += CR_WEIGHT_RUN)
    read_any_rows (source, place, y, turn, __ldca (weights++))
        .add_to (sums, kind);
}
