/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The textbook loop, built with -O2 -fno-tree-vectorize. */
#include "bench.h"

void
scalar_half_turn (const guint8 *in, guint8 *out, gint width, gint height)
{
  for (gint y = 0; y < height; y++) {
    for (gint x = 0; x < width; x++)
      out[y * width + x] = in[(height - 1 - y) * width + (width - 1 - x)];
  }
}
