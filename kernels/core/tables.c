/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "core/tables.h"

#include <stdatomic.h>
#include <stdlib.h>

void
cr_tables_reset (CrTables *tables)
{
  static atomic_uint_fast64_t resets;

  tables->size = tables->kept;
  tables->serial = atomic_fetch_add (&resets, 1) + 1;
}

void
cr_tables_free (CrTables *tables)
{
  free (tables->bytes);
  *tables = (CrTables){ 0 };
}

int32_t
cr_tables_add (CrTables *tables, size_t size)
{
  size_t offset = tables->size, end = offset + CR_CEIL_DIV (size, 16) * 16;

  if (end > INT32_MAX)
    return -1;
  if (end > tables->capacity) {
    /* A little to spare, for a zoom whose tables grow from frame to frame. */
    size_t capacity = end + end / 8;
    uint8_t *bytes = realloc (tables->bytes, capacity);

    if (!bytes)
      return -1;
    tables->bytes = bytes;
    tables->capacity = capacity;
  }
  tables->size = end;
  return (int32_t) offset;
}
