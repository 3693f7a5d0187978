/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One block of memory for what a job cannot hold by value: weights, meshes and
 * a batch's items. Parts refer to each other by offset, so a copy of the block
 * serves on the GPU. It only grows, so planning again allocates nothing. */
#pragma once

#include <stddef.h>

#include "core/portable.h"

typedef struct
{
  uint8_t *bytes;
  size_t size, capacity;
  size_t kept; /* the first bytes, which outlast a reset */
  uint64_t serial; /* differs whenever the bytes may */
} CrTables;

#define CR_TABLE(Type, bytes, offset) ((Type *) ((bytes) + (offset)))

#ifndef __cplusplus
/* Empties the tables but for what is `kept`, and keeps their memory. */
void cr_tables_reset (CrTables *tables);
void cr_tables_free (CrTables *tables);

/* Returns the offset, a multiple of 16, of `size` more bytes, or -1 if memory
 * has run out. It may move `bytes`. */
int32_t cr_tables_add (CrTables *tables, size_t size);
#endif
