/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Scratch memory that is kept across frames, and only ever grows. Make
 * every call with its context pushed. */
#pragma once

#include "gstcrcompat.h"
#include "core/job.h"

typedef enum
{
  GST_CR_BLOCK_PINNED,
  GST_CR_BLOCK_DEVICE,
} GstCrBlockKind;

typedef struct
{
  guint8 *data;
  gsize size;
  GstCrBlockKind kind;
} GstCrBlock;

/* Growing waits for the work that is queued, and loses the contents. */
gboolean gst_cr_block_reserve (
    GstCrBlock *block, GstCrBlockKind kind, gsize size, GError **error);

/* Reserves room for `image`, and gives it addresses and strides there. */
gboolean gst_cr_block_lay_out (
    GstCrBlock *block, GstCrBlockKind kind, CrImage *image, GError **error);

void gst_cr_block_clear (GstCrBlock *block);
