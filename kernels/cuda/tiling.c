/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tiling.h"

#include "../edges.h"

/* Larger tiles give longer runs to memory, which gains up to 4% at 8K, but need
 * enough tiles to keep every multiprocessor busy: at 720p they lose up to 7%.
 * These are the KiB of frame for each multiprocessor from which a shape wins.
 */
#define MEDIUM_FROM_KIB 32
#define LARGE_FROM_KIB 56
#define HUGE_FROM_KIB 512

/* A warp's threads make up to this many samples each, to spread the cost of
 * setting up a tile: at 4K, 16 beats 8 by 3% (RGBA) to 24% (NV12). NV12, whose
 * chroma tiles are half as high, gains 7 to 11% more from twice as many. */
#define MAX_SAMPLES_PER_THREAD 16
#define MIN_SAMPLES_PER_THREAD 4

/* But fewer where that would leave a multiprocessor under this many threads. */
#define THREADS_PER_MULTIPROCESSOR 768

/* A box beyond this leaves too few blocks on a multiprocessor to hide loads. */
#define MAX_BOX_BYTES (24 * 1024)

static CrShape
choose_shape (const CrJob *job, int multiprocessors, bool over_bus)
{
  int64_t kib = (int64_t) cr_image_bytes (&job->dst) / 1024 / multiprocessors;

  /* The bus wants long runs: NV12 takes a quarter longer in small tiles. */
  if (over_bus)
    return CR_SHAPE_HUGE;
  /* Without a transpose, rows stay long runs in any tile. */
  if (!(job->turn.orientation & CR_TRANSPOSE) || kib < MEDIUM_FROM_KIB)
    return CR_SHAPE_SMALL;
  if (kib >= HUGE_FROM_KIB)
    return CR_SHAPE_HUGE;
  /* RGB takes three times the loads, and is up to 15% slower in large tiles. */
  return kib < LARGE_FROM_KIB || job->turn.move[0] == CR_MOVE_3
      ? CR_SHAPE_MEDIUM
      : CR_SHAPE_LARGE;
}

static int64_t
box_side (const CrLinear *position, CrTiling tiling)
{
  CrRange range = cr_linear_range (position, tiling.width, tiling.height);

  return (range.high - range.low) / CR_ONE + 1 + CR_MAX_TAPS;
}

/* Roughly, for the first layer. */
static int64_t
box_bytes (const CrWarpLayer *layer, CrTiling tiling)
{
  return (box_side (&layer->x, tiling) * cr_layout_bytes (layer->layer.layout) +
             32) *
      box_side (&layer->y, tiling);
}

static CrTiling
choose_warp_tile (const CrJob *job, int multiprocessors, bool over_bus)
{
  const CrWarpLayer *layer = &job->warp.layer[0];
  int64_t samples = (int64_t) layer->dst_width * layer->dst_height;
  int bytes = cr_layout_bytes (layer->layer.layout),
      per_thread = MAX_SAMPLES_PER_THREAD;
  bool is_tensor = job->kind == CR_JOB_TENSOR;
  /* Square tiles have the smallest boxes. The bus wants rows of 128 bytes. */
  CrTiling tiling = { .width = over_bus && !is_tensor && bytes < 4
        ? 128 / (bytes == 2 ? 2 : 1)
        : 32,
    .threads = 64,
    .over_bus = over_bus };

  if (!is_tensor && job->warp.n_layers == 2 && bytes == 1)
    per_thread *= 2;
  /* A tensor's stores dominate, and a shrinking sample is much work alone. */
  if (is_tensor && job->warp.n_layers == 1)
    per_thread = 8;
  if (cr_warp_layer_probes (layer) > 1)
    per_thread = is_tensor ? 1 : MIN_SAMPLES_PER_THREAD;
  while (per_thread > MIN_SAMPLES_PER_THREAD &&
      samples / per_thread <
          (int64_t) multiprocessors * THREADS_PER_MULTIPROCESSOR)
    per_thread /= 2;

  if (per_thread < MAX_SAMPLES_PER_THREAD || bytes == 3 || tiling.width > 32 ||
      is_tensor)
    tiling.threads = 128;
  if (per_thread == 1)
    tiling.width = 16;
  if (bytes == 3 && per_thread > 8)
    per_thread = 8;
  tiling.height = tiling.threads * per_thread / tiling.width;
  while (tiling.height > 4 && box_bytes (layer, tiling) > MAX_BOX_BYTES)
    tiling.height /= 2;
  return tiling;
}

CrTiling
cr_tiling_choose (const CrJob *job, int multiprocessors, bool over_bus)
{
  if (job->kind == CR_JOB_TURN)
    return (CrTiling){ .shape = choose_shape (job, multiprocessors, over_bus) };
  if (job->kind == CR_JOB_PATTERN)
    return (CrTiling){ .threads = CR_PATTERN_THREADS };
  return choose_warp_tile (job, multiprocessors, over_bus);
}
