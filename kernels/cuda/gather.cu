/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Plain bilinear along the axes. Where it shrinks, samples share no taps, so
 * staging gains nothing: a thread loads all of a run's straight from memory. */
#include "cuda/colors.cuh"
#include "cuda/filter.cuh"

namespace {

/* Two neighbours along one axis, as byte offsets. */
struct Pair
{
  uint32_t first, second;
  Fraction fraction;

  CR_DEVICE
  Pair (const CrGatherPass &pass, int axis, int64_t position)
      : first (CR_CLAMP (cr_whole (position), 0, pass.last[axis]) *
            pass.pitch[axis]),
        second (CR_CLAMP (cr_whole (position) + 1, 0, pass.last[axis]) *
            pass.pitch[axis]),
        fraction (Fraction::of (position))
  {
  }
};

/* The taps of N samples. Bilinear is exact, so its axes may be exchanged. */
template <int BYTES, int N>
struct Run
{
  static constexpr CrLayout LAYOUT = (CrLayout) (CR_LAYOUT_BYTES_1 + BYTES - 1);

  CrSample taps[N][4];
  Fraction across, along[N];

  CR_DEVICE Run (const CrGatherPass &pass, uint16_t line, uint16_t first)
  {
    const Pair lines (pass, 0, pass.origin[0] + line * pass.step[0]);
    const uint8_t *starts[2] = { pass.data + lines.first,
      pass.data + lines.second };
    int64_t position = pass.origin[1] + first * pass.step[1];

    across = lines.fraction;
    CR_UNROLL
    for (int k = 0; k < N; k++, position += pass.step[1]) {
      const Pair pair (pass, 1, position);

      along[k] = pair.fraction;
      CR_UNROLL
      for (int i = 0; i < 4; i++)
        taps[k][i] = __ldca ((const Unsigned<BYTES> *) (starts[i % 2] +
            (i < 2 ? pair.first : pair.second)));
    }
  }
};

template <int BYTES>
CR_DEVICE void
gather_plane (const CrGatherPlane &plane, bool transposed, int x, int run)
{
  constexpr int N = cr_gather_run (BYTES);
  const int y = run * N;
  CrSample samples[N];
  uint32_t differences = 0;

  if (x >= plane.size[0] || y >= plane.size[1])
    return;

  const Run<BYTES, N> source (plane.pass, x, y);

  CR_UNROLL
  for (int i = 0; BYTES == 4 && i < 4 * N; i++)
    differences |= source.taps[i / 4][i % 4] ^ source.taps[0][0];
  if (differences >> plane.alpha_shift & plane.alpha_max)
    make_group<true> (samples, [&] (int k) {
      return weighed_bilinear_bytes<4> (
          source.taps[k], source.across, source.along[k], plane.alpha_shift);
    });
  else
    make_group<true> (samples, [&] (int k) {
      return filter_channels<Run<BYTES, N>::LAYOUT, CR_FILTER_BILINEAR> (
          CrLayer{}, source.taps[k], source.across, source.along[k]);
    });

  if (transposed)
    return store_words (plane.dst, x, y * BYTES, pack<BYTES> (samples));

  uint8_t *to = cr_row (&plane.dst, y) + x * BYTES;

  CR_UNROLL
  for (int k = 0; k < N; k++, to += plane.dst.stride) {
    if (y + k < plane.size[1])
      *(Unsigned<BYTES> *) to = (Unsigned<BYTES>) samples[k];
  }
}

/* Sets the inputs from number FIRST on that a pass gives. */
template <int BYTES, int FIRST>
CR_DEVICE void
gather_inputs (
    const CrGatherColorsArgs &args, int x, int y, int (&inputs)[3][CR_GROUP])
{
  const Run<BYTES, CR_GROUP> source (args.pass[FIRST], y, x);

  CR_UNROLL
  for (int k = 0; k < CR_GROUP; k++) {
    int fine[CR_MAX_CHANNELS];

    filter_fine<Run<BYTES, CR_GROUP>::LAYOUT, CR_FILTER_BILINEAR> (
        CrLayer{}, source.taps[k], source.across, source.along[k], fine);
    CR_UNROLL
    for (int c = 0; c < CR_MIN (BYTES, 3); c++)
      inputs[FIRST + c][k] = cr_working_value (&args.writer.rounding,
          BYTES == 4 && args.skips_first ? fine[c + 1] : fine[c]);
  }
}

} // namespace

CR_KERNEL (gather_planes, CrGatherPlanesArgs, CR_GATHER_THREADS, 8)
{
  int row;
  const CrGatherPlane &plane =
      args.plane[find_plane (args.first_block_row, row)];
  const int shift = args.lanes_shift;
  const int x = (blockIdx.x << shift) + (threadIdx.x & ((1 << shift) - 1)),
            run = (row * CR_GATHER_THREADS + threadIdx.x) >> shift;

  wait_for_earlier_kernel ();
  if (plane.pass.bytes == 1)
    gather_plane<1> (plane, args.transposed, x, run);
  else if (plane.pass.bytes == 2)
    gather_plane<2> (plane, args.transposed, x, run);
  else
    gather_plane<4> (plane, args.transposed, x, run);
}

CR_KERNEL (gather_colors, CrGatherColorsArgs, CR_GATHER_THREADS, 8)
{
  const int shift = args.lanes_shift;
  const int x = CR_GROUP *
      ((blockIdx.x << shift) + (threadIdx.x & ((1 << shift) - 1))),
            y = (blockIdx.y * CR_GATHER_THREADS + threadIdx.x) >> shift;
  ColorGroup group (args.writer, x, y);

  wait_for_earlier_kernel ();
  if (x >= args.writer.width || y >= args.writer.height)
    return;
  if (!beyond_edges (args.edges, 0, x, CR_GROUP) &&
      !beyond_edges (args.edges, 1, y, 1)) {
    int inputs[3][CR_GROUP] = {};

    if (args.pass[0].bytes == 4) {
      gather_inputs<4, 0> (args, x, y, inputs);
    } else {
      gather_inputs<1, 0> (args, x, y, inputs);
      if (args.pass[1].bytes == 2) {
        gather_inputs<2, 1> (args, x, y, inputs);
      } else if (args.pass[1].bytes) {
        gather_inputs<1, 1> (args, x, y, inputs);
        gather_inputs<1, 2> (args, x, y, inputs);
      }
    }
    group.paint (args.edges, inputs);
  }
  group.store (0, false);
}
