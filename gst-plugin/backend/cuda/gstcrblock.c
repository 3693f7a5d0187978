/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrblock.h"

#include "gstcrdebug.h"

#define ROW_ALIGNMENT 256

gboolean
gst_cr_block_reserve (
    GstCrBlock *block, GstCrBlockKind kind, gsize size, GError **error)
{
  gboolean pinned = kind == GST_CR_BLOCK_PINNED;
  CUdeviceptr device = 0;
  void *host = NULL;

  if (size <= block->size)
    return TRUE;
  if (block->data &&
      !gst_cr_cuda_check (
          CuStreamSynchronize (NULL), "finish a frame on the GPU", error))
    return FALSE;
  gst_cr_block_clear (block);
  if (!gst_cr_cuda_check (
          pinned ? CuMemAllocHost (&host, size) : CuMemAlloc (&device, size),
          pinned ? "allocate pinned staging memory"
                 : "allocate staging memory on the GPU",
          error))
    return FALSE;
  *block = (GstCrBlock){ pinned ? host : (guint8 *) device, size, kind };
  return TRUE;
}

gboolean
gst_cr_block_lay_out (
    GstCrBlock *block, GstCrBlockKind kind, CrImage *image, GError **error)
{
  gsize offsets[CR_MAX_PLANES], size = 0;

  for (gint i = 0; i < image->n_planes; i++) {
    image->plane[i].stride =
        GST_ROUND_UP_N (image->plane[i].row_bytes, ROW_ALIGNMENT);
    offsets[i] = size;
    size += (gsize) image->plane[i].stride * image->plane[i].rows;
  }
  if (!gst_cr_block_reserve (block, kind, size, error))
    return FALSE;
  for (gint i = 0; i < image->n_planes; i++)
    image->plane[i].data = block->data + offsets[i];
  return TRUE;
}

void
gst_cr_block_clear (GstCrBlock *block)
{
  if (block->data)
    gst_cuda_result (block->kind == GST_CR_BLOCK_PINNED
            ? CuMemFreeHost (block->data)
            : CuMemFree ((CUdeviceptr) block->data));
  *block = (GstCrBlock){ 0 };
}
