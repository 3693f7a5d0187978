/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The point mixer with bicubic. Its sixteen taps keep a thread busy, so it
 * makes one sample at a time. */
#include "cuda/point/mixer.cuh"

CR_KERNEL (bicubic, CrPointArgs, CR_MAX_THREADS, 4)
{
  make_point_tile (
      args,
      [&] (int index) CR_INLINED {
        with_reader (
            args.staged.pass[index].reader, [&] (auto type) CR_INLINED {
              using Reader = typename decltype (type)::type;
              using Filter = Bicubic<Reader>;

              mix_strips<std::conditional_t<Reader::MAY_BE_CHROMA,
                  ProbedRuns<Filter, 1>, FilteredRuns<Filter, 1>>> (
                  args, index);
            });
      },
      [&] (int index)
          CR_INLINED { mix_by_definition<CR_FILTER_BICUBIC> (args, index); });
}
