/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tiling.h"

CrTiling
cr_tiling_choose (const CrJob *job, int multiprocessors, bool over_bus)
{
  (void) multiprocessors;
  bool narrow = job->kind == CR_JOB_WARP &&
      cr_layout_bytes (job->warp.layer[0].layer.layout) <= 2;
  return (
      CrTiling){ CR_SHAPE_LARGE, narrow ? 64 : 32, narrow ? 64 : 32, 128, 0 };
}
