/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The stand-in driver must refuse what would overrun a block on a GPU. */
#include "cuda/driver/block.h"
#include "cuda/gstcrdriver.h"
#include "support/device.h"

/* Five rows of 40 bytes, 100 apart. A guard page is not so exact. */
#define EXTENT 440

static CUresult
copy_rows (const CrBlock *to, const CrBlock *from)
{
  static const CUmemorytype types[] = {
    [CR_BLOCK_PINNED] = CU_MEMORYTYPE_HOST,
    [CR_BLOCK_DEVICE] = CU_MEMORYTYPE_DEVICE,
  };
  CUDA_MEMCPY2D copy = cr_plane_copy (
      &(CrPlane){ to->data + to->size - EXTENT, 100, 40, 5 }, types[to->kind],
      &(CrPlane){ from->data + from->size - EXTENT, 100, 40, 5 },
      types[from->kind]);

  return CuMemcpy2D (&copy);
}

TEST (bounds, a_copy_may_not_leave_its_block, ON_STANDIN)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_RGBA, 16, 16);
  g_autoptr (Producer) owner = producer_new (&info, 0, NULL);
  CrBlock blocks[2] = { 0 };

  g_assert_true (gst_cuda_context_push (producer_context (owner)));
  g_assert_true (cr_block_reserve (&blocks[0], CR_BLOCK_PINNED, 1000, NULL));
  g_assert_true (cr_block_reserve (&blocks[1], CR_BLOCK_DEVICE, 1000, NULL));
  for (gint i = 0; i < 2; i++) {
    CrBlock overrun = blocks[i], *other = &blocks[!i];

    overrun.size++;
    g_assert_cmpint (copy_rows (&blocks[i], other), ==, CUDA_SUCCESS);
    g_assert_cmpint (copy_rows (&overrun, other), ==, CUDA_ERROR_INVALID_VALUE);
    g_assert_cmpint (copy_rows (other, &overrun), ==, CUDA_ERROR_INVALID_VALUE);
  }
  g_assert_true (cr_block_clear (&blocks[0], NULL));
  g_assert_true (cr_block_clear (&blocks[1], NULL));
  gst_cuda_context_pop (NULL);
}
