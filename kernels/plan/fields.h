/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Jobs for interlaced pictures. Field 0 has a picture's first row. `top` is the
 * number of that row in its frame, which decides whose each row of 4:2:0 chroma
 * is. */
#pragma once

#include "plan/plan.h"

/* Fills the job but for its images, its method and its two offsets. */
void cr_plan_deinterlace (
    const CrFormat *format, int top, int second_field, CrJob *job);

typedef enum
{
  CR_ROWS_KEPT, /* each output row is a part of an input row of its parity */
  CR_ROWS_SWAPPED, /* or of the other parity */
  CR_ROWS_MIXED,
} CrRows;

CrRows cr_map_rows (const CrMap *map, CrSize out);

/* Whether the scene's job for whole frames takes each field of the output from
 * one of the input alone: the other if `swaps`, or else the same. */
bool cr_job_keeps_fields (
    const CrScene *scene, const CrJob *job, int top, bool swaps);

/* Every other row of each plane. */
typedef struct
{
  int first[CR_MAX_PLANES], rows[CR_MAX_PLANES];
} CrField;

CrImage cr_image_field (const CrImage *image, const CrField *field);

typedef struct
{
  CrField in, out;
  CrTables tables;
  CrJob job;
} CrFieldJob;

#define CR_MAX_FIELD_JOBS 3

/* Plans a scene whose map is not bent as jobs that resample each field apart,
 * and must run in order. Returns their number, or 0 if memory has run out. */
int cr_plan_fields (const CrScene *scene, int top, bool swaps,
    CrFieldJob jobs[CR_MAX_FIELD_JOBS]);
