/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The paths of one instruction set. A job takes the first that accepts it. A
 * path stays only while the job takes a quarter longer without it. */
#include "cpu/paths.h"

#include "cpu/mix/subtile.h"

#ifdef CR_TURNS
static bool
is_transposition (const CrJob *job)
{
  return job->kind == CR_JOB_TURN && (job->turn.orientation & CR_TRANSPOSE);
}

static bool
keeps_rows (const CrJob *job)
{
  return job->kind == CR_JOB_TURN && !is_transposition (job);
}

static void
turn (const CrCpuPath *path, const CrJob *job, int band, int n_bands)
{
  cr_turn_planes (
      keeps_rows (job) ? cr_mirror : cr_transpose, job, band, n_bands);
}

static bool
is_array (const CrJob *job)
{
  return job->kind == CR_JOB_ARRAY;
}
#endif

static bool
has_mixer (const CrJob *job, CrMixer mixer)
{
  return job->kind == CR_JOB_RESAMPLE && job->resample.mixer == mixer;
}

static bool
is_lattice (const CrJob *job)
{
  return has_mixer (job, CR_MIXER_LATTICE);
}

static bool
is_scale (const CrJob *job)
{
  return has_mixer (job, CR_MIXER_SCALE);
}

static bool
is_point (const CrJob *job, CrFilter filter)
{
  return has_mixer (job, CR_MIXER_POINT) &&
      cr_job_model (job)->pass[0].filter == filter;
}

static bool
is_nearest (const CrJob *job)
{
  return is_point (job, CR_FILTER_NEAREST);
}

static bool
can_be_picked (const CrJob *job)
{
  return is_nearest (job) &&
      can_pick (cr_job_model (job), cr_job_model (job)->pass);
}

static bool
is_bilinear (const CrJob *job)
{
  return is_point (job, CR_FILTER_BILINEAR);
}

static bool
is_level (const CrJob *job)
{
  return is_bilinear (job) && cr_may_be_level (cr_job_model (job));
}

static bool
is_packed_bytes (const CrLayer *layer)
{
  return layer->layout == CR_LAYOUT_BYTES_3 ||
      layer->layout == CR_LAYOUT_BYTES_4;
}

/* Whether the filter's results are the output's bytes, in any order. */
static bool
is_straight (const CrJob *job)
{
  const CrOutput *output = &job->resample.output;
  bool same = is_bilinear (job) && output->store == CR_STORE_CODES &&
      output->color.kind == CR_COLOR_KEPT &&
      is_packed_bytes (&cr_job_model (job)->pass[0].layer) &&
      is_packed_bytes (&output->layer[0].layer);

  for (int i = 0; same && i < CR_N_COMPONENTS; i++)
    same = output->component[i].formula == CR_FORMULA_SAME ||
        (i == CR_ALPHA && output->component[i].formula == CR_FORMULA_CONSTANT);
  return same;
}

static bool
is_level_and_straight (const CrJob *job)
{
  return is_level (job) && is_straight (job);
}

static bool
is_convolution (const CrJob *job)
{
  return has_mixer (job, CR_MIXER_FOOTPRINT) ||
      is_point (job, CR_FILTER_BICUBIC);
}

static bool
convolves_bytes (const CrJob *job)
{
  return is_convolution (job) && !is_deep (&cr_job_model (job)->pass[0].layer);
}

#if BLOCKS == 4
void cr_walk_tiles_avx2 (
    const CrCpuPath *path, const CrJob *job, int band, int n_bands);
void cr_mix_subtiles_avx2 (const Pass *pass);
#endif

/* Higher tiles waste less on their taps and on part vectors, above all where
 * their height follows the source's rows. A subtile has TILE_ROWS at most. */
#define WALK(mixer, rows, transposed_rows) \
  .run = cr_walk_tiles, .mix = (mixer), \
  .tile_rows = { (rows), (transposed_rows) }
#define SUBTILES(shortcuts) \
  WALK (cr_mix_subtiles, TILE_ROWS, TILE_ROWS), .tries = (shortcuts)

const CrCpuPath CR_FOR_ISA (cr_paths)[] = {
#ifdef CR_TURNS
  { "transpose", is_transposition, .run = turn },
  { "mirror", keeps_rows, .run = turn },
  { "array", is_array, .run = cr_walk_array },
#endif
  { "deinterlace", cr_can_deinterlace, .run = cr_deinterlace },
  { "packed-422-turn", cr_is_packed_422_turn, .run = cr_turn_packed_422 },
  { "lattice", is_lattice, WALK (cr_mix_lattice, TILE_ROWS, 2 * TILE_ROWS) },
  { "scale", is_scale, WALK (cr_mix_scale, 2 * TILE_ROWS, MAX_TILE_ROWS) },
  { "pick", can_be_picked,
      WALK (cr_mix_by_picking, 2 * TILE_ROWS, MAX_TILE_ROWS) },
  { "nearest", is_nearest, SUBTILES (CR_TRY_JOIN) },
  { "level-straight", is_level_and_straight,
      SUBTILES (CR_TRY_LEVEL | CR_TRY_STRAIGHT) },
  { "level", is_level, SUBTILES (CR_TRY_LEVEL) },
#if BLOCKS == 4
  /* The samples of a vector share their kernels, and 32 of chroma would span
   * two patches of a mesh. So the rest of a convolution is AVX2's. */
  { "permute", convolves_bytes, cr_walk_tiles_avx2, cr_mix_subtiles_avx2,
      { TILE_ROWS, TILE_ROWS },
      CR_TRY_LEVEL | CR_TRY_PERMUTE | CR_TRY_SHORT | CR_TRY_JOIN },
#endif
  { "bilinear", is_bilinear, SUBTILES (CR_TRY_JOIN) },
#if CONVOLVES
  { "short", convolves_bytes,
      SUBTILES (CR_TRY_LEVEL | CR_TRY_SHORT | CR_TRY_JOIN) },
  { "convolve", is_convolution, SUBTILES (CR_TRY_JOIN) },
#endif
  { 0 },
};
