/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "cuda/parts.h"

/* Larger tiles give longer runs to memory, which gains up to 4% at 8K, but need
 * enough tiles to keep every multiprocessor busy: at 720p they lose up to 7%.
 * These are the KiB of frame for each multiprocessor from which a shape wins.
 */
#define MEDIUM_FROM_KIB 32
#define LARGE_FROM_KIB 56
#define HUGE_FROM_KIB 512

/* A direct kernel's threads make up to this many samples each, to spread the
 * cost of setting up a tile. Single bytes, and 4:2:2 on its way to 4:2:0, gain
 * from twice as many. */
#define MAX_SAMPLES_PER_THREAD 16
#define MIN_SAMPLES_PER_THREAD 4

/* But fewer where that would leave a multiprocessor under this many threads. */
#define THREADS_PER_MULTIPROCESSOR 768

/* About this many on each multiprocessor start while the kernel before still
 * runs. They prefetch their boxes, which saves up to 1 µs a frame. */
#define EARLY_THREADS 896

/* A box beyond this leaves too few blocks on a multiprocessor to hide loads. */
#define MAX_BOX_BYTES (24 * 1024)

bool
cr_tiling_halve (CrTiling *tiling, int least_width, int least_height)
{
  bool wide = tiling->width > least_width, high = tiling->height > least_height;

  if (wide && (!high || tiling->width > tiling->height))
    tiling->width /= 2;
  else if (high)
    tiling->height /= 2;
  return wide || high;
}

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

/* Roughly, for the first pass. */
static int64_t
box_bytes (const CrPass *pass, CrTiling tiling)
{
  return (box_side (&pass->x, tiling) * cr_staged_bytes (pass->layer.layout) +
             32) *
      box_side (&pass->y, tiling);
}

/* Small blocks wait least at their barrier, which suits large samples. Bicubic
 * has the work to hide that, and a wider margin to share. */
static int
count_direct_threads (const CrJob *job)
{
  const CrItem *item = cr_job_item (job, 0);
  const CrPass *pass = item->pass;

  if (item->mesh.shift || !job->resample.direct ||
      cr_layout_bytes (pass->layer.layout) == 1 ||
      pass->layer.layout == CR_LAYOUT_BYTES_3)
    return 128;
  return pass->layer.layout == CR_LAYOUT_BYTES_4 &&
          pass->filter == CR_FILTER_BICUBIC
      ? 256
      : 64;
}

static CrTiling
choose_direct_tile (const CrJob *job, int multiprocessors, bool over_bus)
{
  const CrItem *item = cr_job_item (job, 0);
  int64_t samples = (int64_t) item->grid[0].width * item->grid[0].height;
  int bytes = cr_layout_bytes (item->pass[0].layer.layout),
      per_thread = MAX_SAMPLES_PER_THREAD;
  /* Square tiles have the smallest boxes. The bus wants rows of 128 bytes. */
  CrTiling tiling = {
    .width = over_bus && bytes < 4 ? 128 / (bytes == 2 ? 2 : 1) : 32,
    .threads = over_bus ? 128 : count_direct_threads (job),
    .over_bus = over_bus
  };

  if (bytes == 1 || !job->resample.direct)
    per_thread *= 2;
  if (cr_pass_is_sparse (item->pass))
    per_thread = MIN_SAMPLES_PER_THREAD;
  while (per_thread > MIN_SAMPLES_PER_THREAD &&
      samples / per_thread <
          (int64_t) multiprocessors * THREADS_PER_MULTIPROCESSOR)
    per_thread /= 2;

  if (!item->transposed && tiling.threads * per_thread >= 2048)
    tiling.width = CR_MAX (tiling.width, 64);
  /* A shrinking turn reads longer runs of the source in a tall tile. */
  if (item->transposed && !over_bus && box_side (&item->pass->y, tiling) > 56)
    tiling.width = 16;
  tiling.height = tiling.threads * per_thread / tiling.width;
  while (tiling.height > 4 && !cr_pass_is_sparse (item->pass) &&
      box_bytes (item->pass, tiling) >
          (tiling.threads > 128 ? MAX_BOX_BYTES * 5 / 3 : MAX_BOX_BYTES))
    tiling.height /= 2;
  if (!over_bus)
    tiling.early_blocks = multiprocessors * EARLY_THREADS / tiling.threads;
  return tiling;
}

static bool
is_too_large (const CrJob *job, CrTiling tiling, int multiprocessors)
{
  CrMixer mixer = job->resample.mixer;

  return cr_tiling_count (job, tiling) * tiling.threads <
      (int64_t) multiprocessors * THREADS_PER_MULTIPROCESSOR ||
      (mixer == CR_MIXER_POINT &&
          !cr_pass_is_sparse (cr_job_item (job, 0)->pass) &&
          box_bytes (cr_job_item (job, 0)->pass, tiling) > MAX_BOX_BYTES / 2) ||
      (mixer > CR_MIXER_LATTICE &&
          cr_tabled_scratch_bytes (job, tiling) > MAX_BOX_BYTES);
}

/* Starts from the mixer's best tile for a large frame, and halves it. */
static CrTiling
choose_slot_tile (const CrJob *job, int multiprocessors, bool over_bus)
{
  static const CrTiling largest[] = {
    [CR_MIXER_POINT] = { .width = 64, .height = 64, .threads = 128 },
    [CR_MIXER_LATTICE] = { .width = 64, .height = 64, .threads = 128 },
    [CR_MIXER_SCALE] = { .width = 64, .height = 32, .threads = 128 },
  };
  CrMixer mixer = job->resample.mixer;
  CrTiling tiling = largest[mixer];

  tiling.over_bus = over_bus;
  if (over_bus) {
    tiling.width *= 2;
    tiling.height /= 2;
  }
  while (is_too_large (job, tiling, multiprocessors)) {
    if (cr_tiling_halve (&tiling, 16, 8))
      continue;
    if (mixer <= CR_MIXER_LATTICE)
      break;
    /* Few samples, with many taps each: threads must share them. */
    tiling.threads = CR_DEEP_THREADS;
    if (!is_too_large (job, tiling, multiprocessors) ||
        !cr_tiling_halve (&tiling, 8, 2))
      break;
  }
  return tiling;
}

CrTiling
cr_tiling_choose (const CrJob *job, int multiprocessors, bool over_bus)
{
  CrTiling tiling = { .over_bus = over_bus };

  if (job->kind == CR_JOB_TURN)
    return (CrTiling){ .shape = choose_shape (job, multiprocessors, over_bus) };
  if (job->kind == CR_JOB_PATTERN)
    return (CrTiling){ .threads = CR_PATTERN_THREADS };
  if (cr_launch_is_direct (job))
    return choose_direct_tile (job, multiprocessors, over_bus);
  if (cr_tiling_choose_tensor (job, multiprocessors, &tiling) ||
      cr_tiling_choose_scale_bytes (job, multiprocessors, &tiling))
    return tiling;
  if (job->resample.mixer == CR_MIXER_FOOTPRINT)
    return cr_tiling_choose_footprint (job, multiprocessors, over_bus);
  return choose_slot_tile (job, multiprocessors, over_bus);
}
