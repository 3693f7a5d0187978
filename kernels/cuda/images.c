/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The compiled kernels, which the build turns into arrays. */
#include "launch.h"

#include "mirror_fatbin.h"
#include "pattern_fatbin.h"
#include "tensor_fatbin.h"
#include "transpose_fatbin.h"
#include "warp_fatbin.h"

const void *
cr_module_image (CrModule module)
{
  static const void *const images[CR_N_MODULES] = {
    [CR_MODULE_TRANSPOSE] = transpose_fatbin,
    [CR_MODULE_MIRROR] = mirror_fatbin,
    [CR_MODULE_WARP] = warp_fatbin,
    [CR_MODULE_TENSOR] = tensor_fatbin,
    [CR_MODULE_PATTERN] = pattern_fatbin,
  };

  return images[module];
}
