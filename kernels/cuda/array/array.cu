/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels for arrays: for each type, staged or not, and for items that are
 * alike or that differ. */
#include "cuda/array/direct.cuh"
#include "cuda/array/staged.cuh"

#define KERNEL_PAIR(one, many, make, threads, blocks) \
  CR_KERNEL (one, CrArrayArgs, threads, blocks) \
  { \
    make (args, &args.array.common); \
  } \
  CR_KERNEL (many, CrArrayArgs, threads, blocks) \
  { \
    make (args, CR_TABLE (const CrArrayItem, args.tables, 0) + blockIdx.y); \
  }

#define KERNELS(name, type) \
  KERNEL_PAIR (array_##name, arrays_##name, direct::make_run<type>, \
      CR_ARRAY_THREADS, 4) \
  KERNEL_PAIR (staged_array_##name, staged_arrays_##name, \
      staged::make_tile<type>, CR_STAGED_ARRAY_THREADS, 7)

KERNELS (uint8, CR_UINT8)
KERNELS (uint16, CR_UINT16)
KERNELS (float16, CR_FLOAT16)
KERNELS (float32, CR_FLOAT32)
