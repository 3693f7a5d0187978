/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of an array: a block for each tile of each item. */
#include "cuda/paths.h"

#include <stdlib.h>

#define KERNELS(type) \
  { \
    { "array_" type, "arrays_" type }, \
    { \
      "staged_array_" type, "staged_arrays_" type \
    } \
  }

/* A warp's loads cost by the rows of the source that they touch. So it is wide
 * where output rows follow those, and else as narrow as a sector of stores. */
static int
choose_warp_shift (const CrArray *array)
{
  const CrLinear *y = &array->common.axis[1].position;
  const bool is_level = !array->items_differ && llabs (y->per_x) < CR_ONE / 8;

  return is_level ? 4 : 3;
}

/* Returns the shared memory that a block needs, or 0 if it cannot stage. */
static int
plan_stage (const CrJob *job, CrArrayStage *stage)
{
  const CrArray *array = &job->array;
  const bool packed = cr_array_is_packed (array, &array->from, &job->src);
  int span[2], chunks, bytes;

  if (!array->plain_step[0] ||
      (!packed && array->from.pixel_stride != cr_type_bytes (array->from.type)))
    return 0;
  for (int i = 0; i < 2; i++)
    span[i] = (int) (array->plain_step[i] * (CR_ARRAY_TILE - 1) >> 32) + 3;
  if (CR_MAX (span[0], span[1]) > CR_MAX_STAGED_ARRAY_SIDE)
    return 0;
  chunks = (span[0] * array->from.pixel_stride + 30) / 16;

  stage->n_planes = packed ? 1 : array->channels;
  /* An odd number of chunks spreads a column over the banks. */
  stage->pitch = 16 * (chunks | 1) + (job->src.plane[0].stride & 15);
  stage->plane_bytes = CR_CEIL_DIV (span[1] * stage->pitch + 15, 16) * 16;
  bytes = CR_ARRAY_PLAN_BYTES + stage->n_planes * stage->plane_bytes;
  return bytes <= CR_MAX_SHARED_BYTES ? bytes : 0;
}

void
cr_bind_array (
    const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch)
{
  static const char *const kernels[][2][2] = {
    [CR_UINT8] = KERNELS ("uint8"),
    [CR_UINT16] = KERNELS ("uint16"),
    [CR_FLOAT16] = KERNELS ("float16"),
    [CR_FLOAT32] = KERNELS ("float32"),
  };
  const CrArray *array = &job->array;
  const int columns = CR_CEIL_DIV (array->width, CR_ARRAY_TILE);
  CrArrayArgs *args = &launch->args.array;

  *args = (CrArrayArgs){ *array, job->src, job->dst, tables, columns,
    .warp_shift = choose_warp_shift (array) };
  launch->shared_bytes = plan_stage (job, &args->stage);
  launch->module = CR_MODULE_ARRAY;
  launch->kernel =
      kernels[array->from.type][launch->shared_bytes > 0][array->items_differ];
  launch->threads =
      launch->shared_bytes ? CR_STAGED_ARRAY_THREADS : CR_ARRAY_THREADS;
  launch->grid_x = columns * CR_CEIL_DIV (array->height, CR_ARRAY_TILE);
  launch->grid_y = array->n_items;
}
