/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A bent map's values at the nodes of a mesh, three rows at a time. */
#pragma once

#include <stdlib.h>

#include "core/mesh.h"
#include "geometry/map.h"

/* Each array also has the entries -1 and `columns`. Positions are clamped far
 * outside any frame, and all values are finite. */
typedef struct
{
  float *x, *y, *visibility;
} CrNodeRow;

typedef struct
{
  const CrBend *bend;
  CrHomography to_ray; /* from the output */
  int shift, columns;
  int row; /* the number of `here` */
  CrNodeRow above, here, below;
  float *memory;
} CrNodeRows;

/* Nodes stay within this many pixels of the input's centre, so that the
 * difference of two fits 32 bits. */
#define CR_NODE_REACH 16000

/* Small enough that its square is a finite float. */
#define CR_FAR 1e15f

/* This also turns a NaN into a number. */
CR_INLINE float
bounded (double value)
{
  float low = (float) value > -CR_FAR ? (float) value : -CR_FAR;

  return low < CR_FAR ? low : CR_FAR;
}

CR_INLINE int32_t
cr_fixed_position (float position, int side)
{
  const float center = (float) side / 2,
              low = CR_MAX (position, center - CR_NODE_REACH);

  return (int32_t) (CR_MIN (low, center + CR_NODE_REACH) * 65536);
}

static inline CrHomography
cr_output_to_ray (const CrMap *map)
{
  return cr_homography_then (
      cr_homography_of_affine (map->affine), map->bend.to_ray);
}

/* Entry i of a row, from `first` to before `end`, has the ray origin + i *
 * step. */
typedef struct
{
  CrRay origin, step;
  int first, end;
} RayRun;

CR_INLINE void
project_run (const CrBend bend, const RayRun run, CrOutputProjection projection,
    CrOptics optics, float *restrict x, float *restrict y,
    float *restrict visibility)
{
  for (int i = run.first; i < run.end; i++) {
    CrRay ray = { run.origin.x + i * run.step.x, run.origin.y + i * run.step.y,
      run.origin.z + i * run.step.z };
    CrImagePoint seen = cr_bend_project (&bend, ray, projection, optics, true);

    x[i] = bounded (seen.x);
    y[i] = bounded (seen.y);
    visibility[i] = bounded (seen.visibility);
  }
}

/* Each projection and kind of optics has a loop of its own, to be vector code.
 */
CR_INLINE void
project_with_optics (const CrBend *bend, RayRun run,
    CrOutputProjection projection, CrNodeRow row)
{
#define CASE(optics) \
  case optics: \
    project_run ( \
        *bend, run, projection, optics, row.x, row.y, row.visibility); \
    break

  switch (bend->optics) {
    CASE (CR_OPTICS_PINHOLE);
    CASE (CR_OPTICS_FISHEYE);
    CASE (CR_OPTICS_STACKED_PINHOLE);
    CASE (CR_OPTICS_STACKED_FISHEYE);
    CASE (CR_OPTICS_SPHERE);
  }
#undef CASE
}

/* Fills a row from entry `first` to before `end`. Entry i is for the output
 * point i * `step` to the right of `origin`. */
static void
cr_project_row (const CrBend *bend, const CrHomography *to_ray, CrPoint origin,
    int step, int first, int end, CrNodeRow row)
{
  const RayRun run = { cr_homography_apply (
                           to_ray, (CrRay){ origin.x, origin.y, 1 }),
    cr_homography_apply (to_ray, (CrRay){ step, 0, 0 }), first, end };

  if (bend->projection == CR_OUTPUT_FLAT)
    project_with_optics (bend, run, CR_OUTPUT_FLAT, row);
  else if (bend->projection == CR_OUTPUT_CYLINDER)
    project_with_optics (bend, run, CR_OUTPUT_CYLINDER, row);
  else
    project_with_optics (bend, run, CR_OUTPUT_EQUIRECT, row);
}

static inline void
cr_node_rows_advance (CrNodeRows *rows)
{
  const int cell = 1 << rows->shift;
  CrNodeRow row = rows->above;

  rows->above = rows->here;
  rows->here = rows->below;
  rows->below = row;
  rows->row++;
  cr_project_row (rows->bend, &rows->to_ray,
      (CrPoint){ 0, (rows->row + 1) * cell }, cell, -1, rows->columns + 1, row);
}

/* `here` starts one row before the first. Returns false for lack of memory. */
static inline bool
cr_node_rows_open (CrNodeRows *rows, const CrMap *map, int shift, int columns)
{
  CrNodeRow *three[3] = { &rows->above, &rows->here, &rows->below };
  size_t length = columns + 2;

  *rows = (CrNodeRows){
    .bend = &map->bend,
    .to_ray = cr_output_to_ray (map),
    .shift = shift,
    .columns = columns,
    .row = -3,
    .memory = malloc (9 * length * sizeof (float)),
  };
  if (!rows->memory)
    return false;
  for (int i = 0; i < 3; i++) {
    float *first = rows->memory + 3 * length * i + 1;

    *three[i] = (CrNodeRow){ first, first + length, first + 2 * length };
  }
  cr_node_rows_advance (rows);
  cr_node_rows_advance (rows);
  return true;
}

static inline void
cr_node_rows_close (CrNodeRows *rows)
{
  free (rows->memory);
}
