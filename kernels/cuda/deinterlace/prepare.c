/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of deinterlacing. */
#include "cuda/paths.h"

void
cr_bind_deinterlace (
    const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch)
{
  static const char *const kernels[] = { "deinterlace_1", "deinterlace_2",
    "deinterlace_4" };
  CrDeinterlaceArgs *args = &launch->args.deinterlace;
  const int bytes = job->deinterlace.word_bytes;

  launch->module = CR_MODULE_DEINTERLACE;
  launch->kernel = kernels[bytes / 2];
  launch->threads = CR_DEINTERLACE_THREADS;
  launch->grid_x = launch->grid_y = launch->shared_bytes = 0;
  args->how = job->deinterlace;
  for (int i = 0; i < CR_MAX_PLANES; i++)
    args->first_block_row[i] = INT32_MAX;

  /* All of it is due with the last band. */
  for (int i = 0; band.index == band.count - 1 && i < job->src.n_planes; i++) {
    const CrPlane *src = &job->src.plane[i];
    const unsigned across =
        CR_CEIL_DIV (src->row_bytes, bytes * CR_DEINTERLACE_THREADS);

    if (bytes == 2 && ((uintptr_t) src->data | (uintptr_t) src->stride) % 2)
      launch->kernel = "deinterlace_2_unaligned";
    args->plane[i] = cr_field_plane (job, i);
    args->first_block_row[i] = (int32_t) launch->grid_y;
    launch->grid_x = CR_MAX (launch->grid_x, across);
    /* A tile starts with a row of the first field, which may be row -1. */
    launch->grid_y += CR_CEIL_DIV (src->rows + 1, CR_DEINTERLACE_ROWS);
  }
}
