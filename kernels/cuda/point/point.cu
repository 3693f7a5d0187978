/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The point mixer with nearest and bilinear. A job that maps pixels one to one
 * has both: it picks luma, and may filter chroma. */
#include "cuda/point/mixer.cuh"

template <CrFilter FILTER>
static CR_DEVICE_CALL void
mix_sparse (const CrPointArgs &args, int index)
{
  with_layout (args.item.pass[index].layer.layout, [&] (auto layout) {
    mix_by_definition<FILTER> (args, index, decltype (layout)::value);
  });
}

CR_KERNEL (point, CrPointArgs, CR_MAX_THREADS, 4)
{
  make_point_tile (args, [&] (const Tile &tile, int index, bool is_staged) {
    const bool is_nearest = args.item.pass[index].filter == CR_FILTER_NEAREST;

    if (is_staged && is_nearest)
      mix_staged<Nearest, CR_POINT_RUN> (args, tile, index);
    else if (is_staged)
      mix_staged<Bilinear, CR_POINT_RUN> (args, tile, index);
    else if (is_nearest)
      mix_sparse<CR_FILTER_NEAREST> (args, index);
    else
      mix_sparse<CR_FILTER_BILINEAR> (args, index);
  });
}
