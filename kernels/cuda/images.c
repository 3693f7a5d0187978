/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The compiled kernels, which the build turns into arrays. */
#include "cuda/launch.h"

#include "array_fatbin.h"
#include "bicubic_fatbin.h"
#include "deinterlace_fatbin.h"
#include "footprint_fatbin.h"
#include "lattice_fatbin.h"
#include "mirror_fatbin.h"
#include "parallel_fatbin.h"
#include "pattern_fatbin.h"
#include "point_fatbin.h"
#include "scale_fatbin.h"
#include "track_fatbin.h"
#include "transpose_fatbin.h"

const void *
cr_module_image (CrModule module)
{
  static const void *const images[CR_N_MODULES] = {
    [CR_MODULE_ARRAY] = array_fatbin,
    [CR_MODULE_BICUBIC] = bicubic_fatbin,
    [CR_MODULE_DEINTERLACE] = deinterlace_fatbin,
    [CR_MODULE_FOOTPRINT] = footprint_fatbin,
    [CR_MODULE_LATTICE] = lattice_fatbin,
    [CR_MODULE_MIRROR] = mirror_fatbin,
    [CR_MODULE_PARALLEL] = parallel_fatbin,
    [CR_MODULE_PATTERN] = pattern_fatbin,
    [CR_MODULE_POINT] = point_fatbin,
    [CR_MODULE_SCALE] = scale_fatbin,
    [CR_MODULE_TRACK] = track_fatbin,
    [CR_MODULE_TRANSPOSE] = transpose_fatbin,
  };

  return images[module];
}
