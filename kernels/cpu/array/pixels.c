/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Makes single pixels of an array, and stores runs of them. */
#include "cpu/array/parts.h"

CR_INLINE void
define_pixels (CrType type, const CrArrayPicture *picture, Run run)
{
  for (int x = run.x; x < run.end; x++)
    cr_array_pixel (type, picture, x, run.y);
}

void
cr_define_pixels (const CrArrayPicture *picture, Run run)
{
  CR_WITH_TYPE (picture->array->from.type, define_pixels, picture, run);
}

CR_INLINE void
convert (CrType type, CrType to, CrNormalization by, uint32_t *bits, int count)
{
  for (int i = 0; to == CR_FLOAT32 && i < count; i++)
    bits[i] = cr_array_convert (type, CR_FLOAT32, &by, bits[i]);
  for (int i = 0; to == CR_FLOAT16 && i < count; i++)
    bits[i] = cr_array_convert (type, CR_FLOAT16, &by, bits[i]);
}

CR_INLINE void
store_row (CrType type, uint8_t *restrict to, intptr_t stride,
    const uint32_t *bits, int count)
{
  for (intptr_t i = 0; i < count; i++)
    cr_store_bits (type, to + i * stride, bits[i]);
}

CR_INLINE void
store (CrType type, uint8_t *to, intptr_t across, intptr_t down,
    const uint32_t *bits, int width, int rows)
{
  const int bytes = cr_type_bytes (type);

  for (int y = 0; y < rows; y++, to += down, bits += width) {
    if (across == bytes && width == BLOCK_WIDTH)
      store_row (type, to, bytes, bits, BLOCK_WIDTH);
    else if (across == bytes)
      store_row (type, to, bytes, bits, width);
    else
      store_row (type, to, across, bits, width);
  }
}

void
cr_store_values (const CrArrayPicture *picture, int channel, Run run, int rows,
    uint32_t *bits)
{
  const CrArray *array = picture->array;
  const CrPlane *plane = &picture->dst->plane[channel];

  if (array->converts)
    CR_WITH_TYPE (array->from.type, convert, array->to.type,
        array->normalization[channel], bits, (run.end - run.x) * rows);
  CR_WITH_TYPE (array->to.type, store,
      plane->data + cr_array_target (picture, run.x, run.y),
      array->to.pixel_stride, plane->stride, bits, run.end - run.x, rows);
}
