/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Scratch memory that is kept across frames, and only ever grows. Make every
 * call with its context current. */
#pragma once

#include <stddef.h>

#include "cuda/driver/driver.h"

typedef enum
{
  CR_BLOCK_PINNED,
  CR_BLOCK_DEVICE,
} CrBlockKind;

typedef struct
{
  uint8_t *data;
  size_t size;
  CrBlockKind kind;
} CrBlock;

/* Growing waits for the work that is queued, and loses the contents. */
bool cr_block_reserve (
    CrBlock *block, CrBlockKind kind, size_t size, CrFailure *failure);

/* Reserves room for `image`, and gives it addresses and strides there. */
bool cr_block_lay_out (
    CrBlock *block, CrBlockKind kind, CrImage *image, CrFailure *failure);

/* The block is empty afterwards, even if this fails. */
bool cr_block_clear (CrBlock *block, CrFailure *failure);
