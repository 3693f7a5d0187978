/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An array, one pixel at a time and straight from its definition. */
#include "cpu/variants.h"

#include "reference/array.h"

void
cr_array_scalar (const CrJob *job, int band, int n_bands)
{
  const CrArray *array = &job->array;

  for (int i = 0; i < array->n_items; i++) {
    const CrArrayPicture picture = cr_job_array_picture (job, i);

    for (int y = array->height * band / n_bands;
         y < array->height * (band + 1) / n_bands; y++) {
      for (int x = 0; x < array->width; x++)
        cr_array_pixel (array->from.type, &picture, x, y);
    }
  }
}
