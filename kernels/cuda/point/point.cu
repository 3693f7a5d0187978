/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The point mixer with nearest and bilinear. It also takes the jobs that the
 * lattice's bricks cannot make, which pick luma and may filter chroma. */
#include "cuda/point/mixer.cuh"

namespace {

constexpr int RUN = CR_POINT_RUN;

template <class Reader, int RUN>
using BilinearRuns =
    std::conditional_t<Reader::MAY_HAVE_ALPHA && Reader::HAS_BYTES,
        WeighedRuns<Reader, RUN>, FilteredRuns<Bilinear<Reader>, RUN>>;

template <class Reader>
CR_DEVICE void
mix_with (const CrPointArgs &args, int index)
{
  const int method = args.staged.pass[index].method;

  if (method == CR_POINT_BILINEAR)
    return mix_strips<BilinearRuns<Reader, RUN>> (args, index);
  if constexpr (Reader::MAY_BE_CHROMA) {
    if (method == CR_POINT_BILINEAR_PROBES)
      return mix_strips<ProbedRuns<Bilinear<Reader>, RUN>> (args, index);
    if (method == CR_POINT_NEAREST_PROBES)
      return mix_strips<ProbedRuns<Nearest<Reader>, RUN>> (args, index);
  }
  mix_strips<FilteredRuns<Nearest<Reader>, RUN>> (args, index);
}

CR_DEVICE void
mix_unstaged (const CrPointArgs &args, int index)
{
  const CrStagedPass &pass = args.staged.pass[index];

  if (pass.method == CR_POINT_BILINEAR && !pass.rows &&
      InFrame::reaches (staged_plan ().pass[index]))
    with_reader<InFrame> (pass.reader, [&] (auto type) CR_INLINED {
      using Reader = typename decltype (type)::type;

      /* Only staged planes are mixed as one, or joined to their alpha. */
      if constexpr (Reader::PLANES == 1 &&
          Reader::LAYOUT != CR_LAYOUT_BYTE_AND_ALPHA)
        mix_strips<BilinearRuns<Reader, 2>> (args, index);
    });
  else if (args.item.pass[index].filter == CR_FILTER_NEAREST)
    mix_by_definition<CR_FILTER_NEAREST> (args, index);
  else
    mix_by_definition<CR_FILTER_BILINEAR> (args, index);
}

} // namespace

CR_KERNEL (point, CrPointArgs, CR_MAX_THREADS, 4)
{
  make_point_tile (
      args,
      [&] (int index) CR_INLINED {
        with_reader (
            args.staged.pass[index].reader, [&] (auto type) CR_INLINED {
              mix_with<typename decltype (type)::type> (args, index);
            });
      },
      [&] (int index) CR_INLINED { mix_unstaged (args, index); });
}
