/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The point mixer with bicubic. Its sixteen taps keep a thread busy, so it
 * makes one sample at a time. */
#include "cuda/point/mixer.cuh"

static CR_DEVICE_CALL void
mix_sparse (const CrPointArgs &args, int index)
{
  mix_by_definition<CR_FILTER_BICUBIC> (
      args, index, args.item.pass[index].layer.layout);
}

CR_KERNEL (bicubic, CrPointArgs, CR_MAX_THREADS, 4)
{
  make_point_tile (args, [&] (const Tile &tile, int index, bool is_staged) {
    if (is_staged)
      mix_staged<Bicubic, 1> (args, tile, index);
    else
      mix_sparse (args, index);
  });
}
