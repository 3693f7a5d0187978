/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "cuda/driver/block.h"

#define ROW_ALIGNMENT 256

bool
cr_block_reserve (
    CrBlock *block, CrBlockKind kind, size_t size, CrFailure *failure)
{
  const bool pinned = kind == CR_BLOCK_PINNED;
  CUdeviceptr device = 0;
  void *host = NULL;

  if (size <= block->size)
    return true;
  if (block->data &&
      !cr_cuda_check (
          cr_driver.cuCtxSynchronize (), "finish a frame on the GPU", failure))
    return false;
  if (!cr_block_clear (block, failure) ||
      !cr_cuda_check (pinned ? cr_driver.cuMemAllocHost (&host, size)
                             : cr_driver.cuMemAlloc (&device, size),
          pinned ? "allocate pinned staging memory"
                 : "allocate staging memory on the GPU",
          failure))
    return false;
  *block = (CrBlock){ pinned ? host : (uint8_t *) device, size, kind };
  return true;
}

bool
cr_block_lay_out (
    CrBlock *block, CrBlockKind kind, CrImage *image, CrFailure *failure)
{
  size_t offsets[CR_MAX_PLANES], size = 0;

  for (int i = 0; i < image->n_planes; i++) {
    image->plane[i].stride =
        CR_CEIL_DIV (image->plane[i].row_bytes, ROW_ALIGNMENT) * ROW_ALIGNMENT;
    offsets[i] = size;
    size += (size_t) image->plane[i].stride * image->plane[i].rows;
  }
  if (!cr_block_reserve (block, kind, size, failure))
    return false;
  for (int i = 0; i < image->n_planes; i++)
    image->plane[i].data = block->data + offsets[i];
  return true;
}

bool
cr_block_clear (CrBlock *block, CrFailure *failure)
{
  const CrBlock old = *block;

  *block = (CrBlock){ 0 };
  return !old.data ||
      cr_cuda_check (old.kind == CR_BLOCK_PINNED
              ? cr_driver.cuMemFreeHost (old.data)
              : cr_driver.cuMemFree ((CUdeviceptr) old.data),
          "free staging memory", failure);
}
