/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of the footprint mixer, and the rule for its tile. */
#include "parts.h"

#include "../mix/footprint.h"

/* A tile is halved until its slots and boxes take no more than this, and until
 * each multiprocessor has this many threads. */
#define MAX_TILE_BYTES (40 * 1024)
#define THREADS_PER_MULTIPROCESSOR 768

#define MAX_SLOT_BYTES (28 * 1024)

#define WARP 32
#define BANKS 32

/* A pitch may grow by this much to avoid bank conflicts. */
#define MAX_PADDING 48

/* What it takes to stage a pass of any item. */
typedef struct
{
  int pitch, taps;
  int64_t rows;
} Room;

static Room
find_room (const CrJob *job, int index, CrTiling tiling)
{
  Room room = { 0 };

  for (int n = 0; n < job->resample.n_items; n++) {
    const CrItem *item = cr_job_item (job, n);
    const CrPass *pass = &item->pass[index];
    int64_t sides[2];
    int pitch;

    if (index >= item->n_passes)
      continue;
    for (int i = 0; i < 2; i++) {
      const CrGrid *grid = &item->grid[pass->grid];
      const CrFootprintAxis *axis = &item->axis[index][i].footprint;
      CrKernel kernel = cr_kernel (
          axis, job->tables->bytes, cr_kernel_number (axis, axis->most));
      CrRange range = cr_linear_range (i ? &pass->y : &pass->x,
          tiling.width >> grid->sub_x, tiling.height >> grid->sub_y);
      int patch = i ? item->mesh.patch_height >> pass->layer.sub_y
                    : item->mesh.patch_width >> pass->layer.sub_x;

      room.taps = CR_MAX (room.taps, kernel.taps);
      sides[i] = kernel.taps + 3 +
          (item->mesh.shift ? patch : (range.high - range.low) / CR_ONE);
    }
    pitch = cr_stage_pitch (
        pass->layer.layout, (int) CR_MIN (sides[0], CR_MAX_SIDE));
    room.pitch = CR_MAX (room.pitch, pitch);
    room.rows = CR_MAX (room.rows, sides[1]);
  }
  return room;
}

static int64_t
room_bytes (Room room)
{
  return room.pitch ? cr_footprint_box_bytes (room.pitch, room.rows) : 0;
}

/* How many turns a warp's read takes, with `lanes` threads along a row. */
static int
count_conflicts (const CrPass *pass, int lanes, int pitch)
{
  int bytes = cr_staged_bytes (pass->layer.layout), turns[BANKS] = { 0 },
      most = 0;
  uint32_t last[BANKS] = { 0 };

  for (int i = 0; i < WARP; i++) {
    int x = i & (lanes - 1), y = i / lanes;
    uint32_t word =
                 ((uint32_t) cr_whole (cr_linear_at (&pass->y, x, y)) * pitch +
                     (uint32_t) cr_whole (cr_linear_at (&pass->x, x, y)) *
                         bytes) /
        4,
             bank = word % BANKS;

    turns[bank] += !turns[bank] || last[bank] != word;
    last[bank] = word;
    most = CR_MAX (most, turns[bank]);
  }
  return most;
}

/* At some slopes, each step to the next row undoes the steps along the last,
 * and a whole warp reads from a few banks. A longer pitch breaks the pattern.
 */
static Room
pad_room (
    const CrItem *item, int index, CrTiling tiling, Room room, int64_t limit)
{
  const CrPass *pass = &item->pass[index];
  int lanes = (tiling.width >> item->grid[pass->grid].sub_x) /
      (room.taps <= CR_WEIGHT_RUN ? CR_GROUP : 1),
      fewest = WARP + 1;
  Room best = room;

  for (int end = room.pitch + MAX_PADDING;
       fewest > 1 && room.pitch <= end && room_bytes (room) <= limit;
       room.pitch += 16) {
    int turns = count_conflicts (pass, lanes, room.pitch);

    if (turns < fewest) {
      fewest = turns;
      best = room;
    }
  }
  return best;
}

/* A tile lies within one patch of any mesh. */
static CrTiling
limit_tile (const CrJob *job, CrTiling tiling)
{
  for (int n = 0; n < job->resample.n_items; n++) {
    if (cr_job_item (job, n)->mesh.shift) {
      tiling.width = CR_MIN (tiling.width, 1 << CR_PATCH_SHIFT);
      tiling.height = CR_MIN (tiling.height, 1 << CR_PATCH_SHIFT);
    }
  }
  return tiling;
}

static int64_t
count_threads (const CrJob *job, CrTiling tiling)
{
  const CrGrid *grid = cr_job_item (job, 0)->grid;

  return (int64_t) CR_CEIL_DIV (grid->width, tiling.width) *
      CR_CEIL_DIV (grid->height, tiling.height) * job->resample.n_items *
      tiling.threads;
}

static int64_t
tile_bytes (const CrJob *job, CrTiling tiling)
{
  CrLaunch launch;
  int64_t bytes;

  cr_launch_prepare_writer (
      job, tiling, &launch, &launch.args.footprint.writer);
  bytes = launch.shared_bytes;
  for (int i = 0; i < CR_MAX_PASSES; i++)
    bytes += room_bytes (find_room (job, i, tiling));
  return bytes;
}

CrTiling
cr_tiling_choose_footprint (
    const CrJob *job, int multiprocessors, bool over_bus)
{
  int64_t wanted = (int64_t) multiprocessors * THREADS_PER_MULTIPROCESSOR;
  CrTiling tiling = limit_tile (job,
      (CrTiling){ .width = 64,
          .height = 64,
          .threads = CR_MAX_THREADS,
          .over_bus = over_bus });

  /* A patch has too few samples to repay the set-up of more threads. */
  if (tiling.width < 64 && tile_bytes (job, tiling) <= MAX_TILE_BYTES / 2)
    tiling.threads /= 2;
  while (count_threads (job, tiling) < wanted ||
      tile_bytes (job, tiling) > MAX_TILE_BYTES) {
    if (!cr_tiling_halve (&tiling, 8, 2))
      break;
  }
  if (count_threads (job, tiling) < wanted / 2 &&
      find_room (job, 0, tiling).taps > 8 * CR_WEIGHT_RUN)
    tiling.threads = 2 * CR_MAX_THREADS;
  return tiling;
}

void
cr_launch_prepare_footprint (
    const CrJob *job, CrTiling tiling, const uint8_t *tables, CrLaunch *launch)
{
  CrFootprintArgs *args = &launch->args.footprint;
  const CrItem *first = cr_job_item (job, 0);
  Room rooms[CR_MAX_PASSES];
  int64_t spare = CR_MAX_SHARED_BYTES;

  tiling = limit_tile (job, tiling);
  launch->module = CR_MODULE_FOOTPRINT;
  launch->kernel = "footprint";
  args->src = job->src;
  args->tables = tables;
  args->items = job->resample.items;
  do
    cr_launch_prepare_writer (job, tiling, launch, &args->writer);
  while (
      launch->shared_bytes > MAX_SLOT_BYTES && cr_tiling_halve (&tiling, 8, 2));
  args->region = cr_launch_reserve (launch, sizeof (CrRegion));
  args->plans = cr_launch_reserve (
      launch, (int64_t) CR_MAX_PASSES * CR_FOOTPRINT_PLAN_BYTES);
  args->sums = cr_launch_reserve (launch,
      (int64_t) (tiling.width * tiling.height / 4 < tiling.threads
              ? CR_MIN (tiling.width * tiling.height, tiling.threads / 2)
              : 0) *
          CR_MAX_CHANNELS * (int) sizeof (int64_t));

  for (int i = 0; i < CR_MAX_PASSES; i++) {
    rooms[i] = find_room (job, i, tiling);
    spare -= room_bytes (rooms[i]);
  }
  spare -= launch->shared_bytes;

  /* Unless all passes fit, the cache has better use for the memory. */
  for (int i = 0; i < CR_MAX_PASSES; i++) {
    Room room = spare < 0 ? (Room){ 0 } : rooms[i];

    if (room.pitch && i < first->n_passes) {
      spare += room_bytes (room);
      room = pad_room (first, i, tiling, room, spare);
      spare -= room_bytes (room);
    }
    args->pitch[i] = room.pitch;
    args->room[i] = cr_launch_reserve (launch, room_bytes (room));
  }
  args->room[CR_MAX_PASSES] = (int32_t) launch->shared_bytes;
}
