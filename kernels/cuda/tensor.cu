/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scale mixer from samples of whole bytes to three colours. Each plane has
 * its own team of threads, so that the loads of all are under way at once. A
 * batch's boxes come in the argument, and its tiles derive their own windows:
 * nothing is uploaded, and the host tables nothing. */
#include "cuda/colors.cuh"
#include "cuda/scale_bytes.cuh"

namespace {

/* Slots of working values lie at the start of shared memory, by input. */
struct InputSink
{
  static constexpr int START = 0;

  const CrTensorArgs &args;
  const CrTeam &team;

  template <int RUN, int CHANNELS>
  CR_DEVICE void store (
      int across, int down, const int (&sums)[RUN][CHANNELS]) const
  {
    const int per_across = args.transposed ? args.slot_pitch : 2,
              per_down = args.transposed ? 2 : args.slot_pitch;

    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      const int first = team.input[c] * args.slot_bytes + across * per_across +
          down * per_down;

      if (CHANNELS == 4 && team.input[c] < 0)
        continue;
      CR_UNROLL
      for (int k = 0; k < RUN; k++)
        shared_at<uint16_t> (first + k * per_down) =
            (uint16_t) working_byte (args.writer.rounding, sums[k][c]);
    }
  }
};

struct Tile
{
  const CrTensorArgs &args;
  int item, start[2], size[2]; /* along the output's x and y */

  CR_DEVICE explicit Tile (const CrTensorArgs &args)
      : args (args),
        item (divide (blockIdx.x, __fdividef (1, (float) args.columns)))
  {
    start[0] = ((int) blockIdx.x - item * args.columns) << args.shift[0];
    start[1] = (int) blockIdx.y << args.shift[1];
    size[0] = CR_MIN (args.writer.width - start[0], 1 << args.shift[0]);
    size[1] = CR_MIN (args.writer.height - start[1], 1 << args.shift[1]);
  }

  /* A pointer to either would make every load from the argument slow. */
  template <class Get>
  CR_DEVICE auto from_box (Get get) const
  {
    return item < CR_MAX_BOXES
        ? get (args.boxes[item])
        : get (CR_TABLE (const CrBoxItem, args.tables, args.all_boxes)[item]);
  }

  CR_DEVICE CrBoxEdges edges () const
  {
    if (item >= args.n_boxes)
      return {};
    return from_box ([] (const CrBoxItem &box) { return box.edges; });
  }

  CR_DEVICE CrBoxAxis box_axis (const CrTeam &team, int axis) const
  {
    return from_box (
        [&] (const CrBoxItem &box) { return box.axis[team.sub][axis]; });
  }

  /* Fills the slots, and ends with a barrier. */
  CR_DEVICE void mix () const
  {
    const int pass = ((int) threadIdx.x >= args.team[1].first_thread) +
        ((int) threadIdx.x >= args.team[2].first_thread);
    const CrTeam &team = args.team[pass];
    const int bytes = team.bytes;
    const uint8_t *corner = team.data + box_axis (team, 0).start * bytes +
        (uint32_t) (box_axis (team, 1).start * team.stride);
    ByteScaler scaler ({ args.tables, {}, {} }, corner, team.stride,
        team.columns, (int) threadIdx.x - team.first_thread, team.threads);
    int first[2];

    CR_UNROLL
    for (int i = 0; i < 2; i++) {
      const bool is_x = i == args.transposed;

      first[i] = is_x ? start[0] : start[1];
      scaler.shift[i] = args.shift[!is_x];
      scaler.windows.count[i] = is_x ? size[0] : size[1];
      scaler.windows.find (i, team.windows[i], first[i]);
    }
    if (args.derives) {
      scaler.windows.derive (
          args.filter,
          [&] (int axis) {
            const CrBoxAxis box = box_axis (team, axis);

            return CrScaleAxis{ box.origin, box.step, box.stretch, 0,
              (int32_t) box.size,
              box.border ? CR_BORDER_CLAMP : CR_BORDER_COLOR, 0 };
          },
          first, team.derived, team.weight_bytes, scaler.thread,
          scaler.threads);
      __syncthreads ();
    }

    scaler.start (bytes);
    wait_for_earlier_kernel ();
    with_bytes (bytes,
        [&] (auto n) { scaler.down<decltype (n)::value> (team.longest); });
    __syncthreads ();
    with_bytes (bytes, [&] (auto n) {
      scaler.across<decltype (n)::value> (InputSink{ args, team });
    });
    __syncthreads ();
  }
};

} // namespace

CR_KERNEL (tensor, CrTensorArgs, CR_MAX_THREADS, 4)
{
  const Tile tile (args);
  const CrBoxEdges edges = tile.edges ();
  const bool bare = !edges.reach[0] ||
      beyond_edges (edges, 0, tile.start[0], tile.size[0]) ||
      beyond_edges (edges, 1, tile.start[1], tile.size[1]);
  const int lanes_shift = args.shift[0] - 2;
  const int x = (threadIdx.x & ((1 << lanes_shift) - 1)) * CR_GROUP;

  if (bare)
    wait_for_earlier_kernel ();
  else
    tile.mix ();

  CR_NO_UNROLL
  for (int y = threadIdx.x >> lanes_shift; x < tile.size[0] && y < tile.size[1];
       y += blockDim.x >> lanes_shift) {
    ColorGroup group (args.writer, tile.start[0] + x, tile.start[1] + y);

    if (!bare) {
      int inputs[3][CR_GROUP];

      CR_UNROLL
      for (int i = 0; i < 3; i++)
        load_slot (shared_address () + i * args.slot_bytes +
                y * args.slot_pitch + 2 * x,
            inputs[i]);
      group.paint (edges, inputs);
    }
    group.store (tile.item, tile.item >= args.n_boxes);
  }
}
