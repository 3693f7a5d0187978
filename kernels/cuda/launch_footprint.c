/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of the footprint mixer, and the rule for its tile. */
#include "cuda/parts.h"

#include <stdlib.h>

#include "reference/footprint.h"

/* A tile is halved until its slots and boxes take no more than this, and until
 * each multiprocessor has this many. */
#define MAX_TILE_BYTES (32 * 1024)
#define BLOCKS_PER_MULTIPROCESSOR 3

/* A block's set-up is slow, so it may take this much if it has few samples, or
 * if light blocks, so many on each multiprocessor, then all run at once. */
#define MAX_LARGE_TILE_BYTES (44 * 1024)
#define FEW_SAMPLES 256
#define LARGE_BLOCKS_PER_MULTIPROCESSOR 5

/* Tiles of one block are planned together, which gains up to 10%. With fewer
 * blocks than this on a multiprocessor, the last ones leave it idle. */
#define BLOCKS_BEFORE_SHARING 12

#define THREADS 128

#define MAX_SLOT_BYTES (22 * 1024)

/* The boxes of fewer samples than this overlap too much to be worth staging. */
#define LEAST_STAGED_SAMPLES 64

/* An unstaged pass adds up at least this many samples at a time. */
#define SUMMED_SAMPLES 32

/* Starting on a strip costs as much as this many of its rows. */
#define STRIP_SET_UP_ROWS 24
#define MAX_SLICES 16

#define WARP (1 << CR_WARP_SHIFT)
#define BANKS 32

/* A pitch may grow by this much to avoid bank conflicts. */
#define MAX_PADDING 64

/* What it takes to stage a pass of any item. */
typedef struct
{
  int pitch, taps[2];
  int64_t rows;
} Room;

/* That of the finest mesh, or 0 if there is none. */
static int
mesh_shift (const CrJob *job)
{
  int least = 0;

  for (int n = 0; n < job->resample.n_items; n++) {
    int shift = cr_job_item (job, n)->mesh.shift;

    if (shift && (!least || shift < least))
      least = shift;
  }
  return least;
}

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
      CrRange range = cr_linear_range (cr_pass_position (pass, i),
          tiling.width >> grid->sub_x, tiling.height >> grid->sub_y);
      int patch = i ? item->mesh.patch_height >> pass->layer.sub_y
                    : item->mesh.patch_width >> pass->layer.sub_x;

      room.taps[i] = CR_MAX (room.taps[i], kernel.taps);
      sides[i] = kernel.taps +
          (item->mesh.shift ? 3 +
                      (patch * CR_MAX (tiling.width, tiling.height) >>
                          CR_PATCH_SHIFT)
                            : 1 + (range.high - range.low) / CR_ONE);
    }
    pitch = cr_footprint_pitch (pass->layer.layout, sides[0]);
    room.pitch = CR_MAX (room.pitch, pitch);
    room.rows = CR_MAX (room.rows, sides[1]);
  }
  return room;
}

static int64_t
room_bytes (Room room)
{
  return cr_footprint_box_bytes (room.pitch, room.rows);
}

/* How many turns one read of a warp takes. */
static int
count_conflicts (const CrPass *pass, const CrWalk *walk, int pitch)
{
  int bytes = cr_staged_bytes (pass->layer.layout), turns[BANKS] = { 0 },
      most = 0;
  uint32_t last[BANKS] = { 0 };

  for (int i = 0; i < WARP; i++) {
    int line = i >> walk->lanes_shift, lane = i - (line << walk->lanes_shift);
    int x = walk->goes_down ? line : lane, y = walk->goes_down ? lane : line;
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
pad_room (const CrPass *pass, const CrWalk *walk, Room room, int64_t limit)
{
  int fewest = count_conflicts (pass, walk, room.pitch);
  Room best = room;

  for (int end = room.pitch + MAX_PADDING; fewest > 1 && room.pitch < end;) {
    int turns;

    room.pitch += 16;
    turns = count_conflicts (pass, walk, room.pitch);
    if (turns < fewest && room_bytes (room) <= limit) {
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
  if (mesh_shift (job)) {
    tiling.width = CR_MIN (tiling.width, 1 << CR_PATCH_SHIFT);
    tiling.height = CR_MIN (tiling.height, 1 << CR_PATCH_SHIFT);
  }
  return tiling;
}

static int64_t
tile_bytes (const CrJob *job, CrTiling tiling)
{
  CrLaunch launch;
  int64_t bytes;

  cr_launch_prepare_writer (
      job, tiling, &launch, &launch.args.footprint.writer);
  bytes = launch.shared_bytes;
  for (int i = 0; i < cr_job_model (job)->n_passes; i++)
    bytes += room_bytes (find_room (job, i, tiling));
  return bytes;
}

/* Where the output's rows or columns nearly follow the source's rows, tiles
 * that are long that way have smaller boxes, which are read in longer runs. */
static bool
halve_tile (const CrItem *item, CrTiling *tiling)
{
  const CrLinear *y = &item->pass[0].y;
  int *across = item->transposed ? &tiling->width : &tiling->height;
  bool is_level = !item->mesh.shift &&
      4 * llabs (item->transposed ? y->per_y : y->per_x) <
          llabs (item->transposed ? y->per_x : y->per_y);

  if (!is_level || *across <= 16)
    return cr_tiling_halve (tiling, 8, 2);
  *across /= 2;
  return true;
}

CrTiling
cr_tiling_choose_footprint (
    const CrJob *job, int multiprocessors, bool over_bus)
{
  const Room first = find_room (job, 0, (CrTiling){ .width = 8, .height = 2 });
  const int taps = CR_MAX (first.taps[0], first.taps[1]);
  CrTiling tiling = limit_tile (job,
      (CrTiling){ .width = 64,
          .height = 64,
          .threads = THREADS,
          .over_bus = over_bus });
  bool fits, are_few, is_least;
  int64_t bytes, each;

  do {
    int samples = tiling.width * tiling.height;
    bool may_be_large;

    each = cr_tiling_count (job, tiling) / multiprocessors;
    /* Under a mesh, a tile of half the height needs as much room. */
    may_be_large = samples <= FEW_SAMPLES || mesh_shift (job) ||
        (each < LARGE_BLOCKS_PER_MULTIPROCESSOR && taps <= 2 * CR_WEIGHT_RUN);
    bytes = tile_bytes (job, tiling);
    fits = (taps <= CR_SHORT_TAPS || mesh_shift (job)) &&
        bytes <= (may_be_large ? MAX_LARGE_TILE_BYTES : MAX_TILE_BYTES);
    are_few = each < BLOCKS_PER_MULTIPROCESSOR;
    is_least = samples <= LEAST_STAGED_SAMPLES;
  } while ((is_least ? !fits && are_few : !fits || are_few) &&
      halve_tile (cr_job_model (job), &tiling));

  if (!fits && are_few)
    tiling.threads *= 2;
  /* Too little work to repay the set-up of more. */
  if (fits && (is_least || (mesh_shift (job) && bytes <= MAX_TILE_BYTES / 2)))
    tiling.threads /= 2;
  tiling.per_block = (int) (each / BLOCKS_BEFORE_SHARING);
  return tiling;
}

/* A warp's reads spread best over the banks if its samples lie along the
 * source's rows, so that is how its threads take their lines. Under a mesh they
 * cannot step down the tile, and take turns along it instead: two, as each
 * stride is slow to place, or four for Lanczos, whose many reads weigh more. */
static CrWalk
choose_walk (const CrJob *job, const CrWriter *writer, int threads, int grid,
    bool in_twos)
{
  const CrItem *item = cr_job_model (job);
  const int cell_shift = mesh_shift (job),
            width_shift = writer->width_shift - item->grid[grid].sub_x,
            height_shift = writer->height_shift - item->grid[grid].sub_y,
            tile_shift = width_shift + height_shift;
  CrWalk walk = { .pitch = writer->slot_pitch[grid],
    .goes_down = !cell_shift && !item->transposed };
  const int unit = walk.goes_down ? walk.pitch : 2,
            turns_shift = item->pass[0].filter == CR_FILTER_LANCZOS ? 2 : 1;
  int stride_shift = CR_MAX (tile_shift - cr_ceil_log2 (threads), in_twos);

  walk.lines_shift = walk.goes_down ? width_shift : height_shift;
  walk.lanes_shift = CR_MAX (CR_WARP_SHIFT - walk.lines_shift,
      cell_shift && !item->transposed ? turns_shift : 0);
  walk.span_shift =
      CR_MIN (tile_shift - walk.lines_shift, walk.lanes_shift + stride_shift);
  if (cell_shift)
    walk.span_shift =
        CR_MIN (walk.span_shift, cell_shift - item->grid[grid].sub_x);
  walk.lanes_shift = CR_CLAMP (walk.span_shift - in_twos, 0, walk.lanes_shift);
  walk.strides = 1 << (tile_shift + walk.lanes_shift - walk.span_shift);
  walk.step = unit << walk.lanes_shift;
  walk.length = unit << walk.span_shift;
  return walk;
}

/* As many as let a block's threads finish soonest. */
static int
choose_slices (int strips, int rows, int threads)
{
  int best = 1, least = INT32_MAX;

  for (int slices = 1;
       slices <= CR_MIN (rows / STRIP_SET_UP_ROWS + 1, MAX_SLICES); slices++) {
    int cost = CR_CEIL_DIV (strips * slices, threads) *
        (rows / slices + STRIP_SET_UP_ROWS);

    if (cost < least) {
      least = cost;
      best = slices;
    }
  }
  return best;
}

static void
prepare_pass (const CrJob *job, int index, CrTiling tiling, Room room,
    CrFootprintArgs *args)
{
  const CrPass *pass = &cr_job_model (job)->pass[index];
  const CrGrid *grid = &args->grid[pass->grid];
  CrFootprintPass *common = &args->pass[index];

  *common = (CrFootprintPass){ .layer = pass->layer, .grid = pass->grid };
  for (int c = 0; c < CR_MAX_CHANNELS; c++) {
    const CrRounding *rounding = &pass->channel[c];

    common->sinks[c] = (CrSink){ rounding->slot == CR_NO_SLOT
          ? -1
          : args->writer.slot_offset[rounding->slot],
      rounding->bias, rounding->drop,
      cr_working_value (rounding, (int) pass->layer.max[c] << CR_FINE_BITS) };
  }
  common->walk = choose_walk (job, &args->writer, tiling.threads, pass->grid,
      mesh_shift (job) || CR_MAX (room.taps[0], room.taps[1]) <= CR_WEIGHT_RUN);
  common->slices = choose_slices (
      CR_MIN (tiling.width * tiling.height >> (grid->sub_x + grid->sub_y),
          tiling.threads) *
          cr_count_strips (pass->layer.layout, room.taps[0]),
      room.taps[1], tiling.threads);
}

static void
reserve_rooms (const CrJob *job, CrTiling tiling, Room *rooms, CrLaunch *launch)
{
  CrFootprintArgs *args = &launch->args.footprint;
  const int n = args->n_passes, samples = tiling.width * tiling.height;
  const int64_t available = CR_MAX_SHARED_BYTES - launch->shared_bytes;
  int64_t least = (int64_t) SUMMED_SAMPLES * CR_FOOTPRINT_SUMS_BYTES,
          needed = 0, spare;
  bool stages = samples >= tiling.threads;

  for (int i = 0; i < n; i++)
    needed += CR_MAX (room_bytes (rooms[i]), least);
  spare = available - needed;
  /* Unless all passes fit, the cache has better use for the memory. But most
   * boxes of a mesh may be far smaller than its largest. */
  for (int i = 0; !mesh_shift (job) && i < n; i++)
    stages &= spare >= 0 &&
        CR_MAX (rooms[i].taps[0], rooms[i].taps[1]) <= CR_SHORT_TAPS;

  for (int i = 0; i < n; i++) {
    CrFootprintPass *common = &args->pass[i];
    int64_t bytes = room_bytes (rooms[i]);

    if (!stages) {
      bytes = CR_MIN (available / n - 16,
          (int64_t) CR_MIN (samples >> common->grid, tiling.threads) *
              CR_FOOTPRINT_SUMS_BYTES);
    } else if (spare < 0) {
      bytes = least + bytes * CR_MAX (available / 2 - least * n, 0) / needed;
    } else if (!mesh_shift (job)) {
      rooms[i] = pad_room (&cr_job_model (job)->pass[i], &common->walk,
          rooms[i], bytes + CR_MIN (spare, bytes / 3));
      spare -= room_bytes (rooms[i]) - bytes;
      bytes = room_bytes (rooms[i]);
      common->pitch = rooms[i].pitch;
    }
    common->may_stage = stages;
    common->room_bytes = (int32_t) (stages ? CR_MAX (bytes, least) : bytes);
    common->room = cr_launch_reserve (launch, common->room_bytes);
  }
}

void
cr_launch_prepare_footprint (
    const CrJob *job, CrTiling tiling, const uint8_t *tables, CrLaunch *launch)
{
  CrFootprintArgs *args = &launch->args.footprint;
  const CrItem *first = cr_job_model (job);
  Room rooms[CR_MAX_PASSES] = { 0 };

  tiling = limit_tile (job, tiling);
  tiling.per_block = CR_CLAMP (tiling.per_block, 1, CR_MAX_FOOTPRINT_TILES);
  launch->module = CR_MODULE_FOOTPRINT;
  launch->kernel = "footprint";
  args->src = job->src;
  args->grid[0] = first->grid[0];
  args->grid[1] = first->grid[1];
  args->tables = tables;
  args->items = job->resample.items;
  args->n_passes = first->n_passes;
  do
    cr_launch_prepare_writer (job, tiling, launch, &args->writer);
  while (
      launch->shared_bytes > MAX_SLOT_BYTES && cr_tiling_halve (&tiling, 8, 2));
  args->rows = (int32_t) launch->grid_y;
  args->row_step = CR_CEIL_DIV (args->rows, tiling.per_block);
  launch->grid_y = args->row_step;
  args->tiles = cr_launch_reserve (
      launch, (int64_t) tiling.per_block * CR_FOOTPRINT_TILE_BYTES);
  args->plans = cr_launch_reserve (launch,
      (int64_t) tiling.per_block * args->n_passes * CR_FOOTPRINT_PLAN_BYTES);
  cr_launch_prepare_plain_writer (job, &args->writer, &args->plain);
  for (int i = 0; i < args->n_passes; i++) {
    rooms[i] = find_room (job, i, tiling);
    prepare_pass (job, i, tiling, rooms[i], args);
  }
  reserve_rooms (job, tiling, rooms, launch);
}
