/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One frame's work, as plain data. Every back end takes the same CrJob and
 * gives the same bytes. A job is valid by construction, so running one cannot
 * fail. */
#pragma once

#include "core/array.h"
#include "core/color.h"
#include "core/output.h"
#include "core/pass.h"
#include "core/tables.h"

/* What a lossless turn moves as one piece. */
typedef enum
{
  CR_MOVE_1,
  CR_MOVE_2,
  CR_MOVE_3,
  CR_MOVE_4,
  CR_MOVE_8,
  CR_MOVE_PACKED_422,
  /* Transposed 4:2:2 chroma: the mean of two source rows, rounded down, goes
   * to two output rows. */
  CR_MOVE_CHROMA_422_1,
  CR_MOVE_CHROMA_422_2,
} CrMove;

/* What the bytes of a 4:2:2 plane mean, since its chroma is averaged. */
typedef enum
{
  CR_CODING_BYTES,
  CR_CODING_16_LE,
  CR_CODING_16_BE,
  CR_CODING_LUMA_FIRST,
  CR_CODING_CHROMA_FIRST,
} CrCoding;

typedef struct
{
  uint32_t orientation;
  CrMove move[CR_MAX_PLANES];
  CrCoding coding;
  int32_t src_width;
  bool crops;
  CrPart part[CR_MAX_PLANES];
} CrTurn;

/* Every mixer is separable along the source's axes. reference/ defines each. */
typedef enum
{
  /* Nearest, bilinear or bicubic, at any position. */
  CR_MIXER_POINT,
  /* The same where pixels map one to one, so that only chroma is filtered. */
  CR_MIXER_LATTICE,
  /* Any filter at any stretch, where the map is parallel to the axes. */
  CR_MIXER_SCALE,
  /* Any filter at any stretch, under any map. */
  CR_MIXER_FOOTPRINT,
} CrMixer;

/* What no item's windows exceed, along one axis of one pass. */
typedef struct
{
  int64_t step, width; /* in 32.32 */
  int32_t size;
  bool folds; /* so the ends of a run of windows do not give its span */
} CrScaleBound;

/* The most source samples that `count` windows in a row can span. */
CR_INLINE int
cr_scale_span (const CrScaleBound *bound, int count)
{
  int64_t span = (bound->step * (count - 1) + bound->width + CR_ONE - 1) >> 32;

  return (int) CR_MIN (span, bound->size);
}

/* Longer windows would crowd a tile out of shared memory. */
#define CR_MAX_DERIVED_TAPS 256

/* Read, mix, write: all that is no lossless turn in one format. */
typedef struct
{
  CrMixer mixer;
  CrOutput output;
  int32_t n_items;
  int32_t items; /* offset of the CrItems in the tables */
  /* The offset of the first with a picture, if any has one. All pictures have
   * the same passes, but for their places and sizes. */
  int32_t model;

  /* For the scale mixer. A batch may be planned as a model and CrBoxItems, from
   * which a GPU `derives` each tile's item and windows. It has items and
   * windows only once it is `tabled`. */
  bool derives, tabled;
  int32_t boxes, n_boxes; /* offset in the tables; later items are zero */
  CrScaleBound bound[CR_MAX_PASSES][2];
} CrResample;

typedef enum
{
  CR_PATTERN_RGBA,
  CR_PATTERN_RGB,
  CR_PATTERN_NV12,
} CrPatternFormat;

typedef struct
{
  uint64_t microseconds;
  uint32_t seed;
  int32_t count;
  bool marker;
  int32_t width, height;
  int32_t side_x, side_y; /* the shorter side as shown, in subpixels each way */
  CrPatternFormat format;
  CrColorMatrix to_yuv;
  bool cosited_x, cosited_y;
  const int *cancelled; /* or NULL; once it is set, the CPU stops drawing */
} CrPattern;

typedef enum
{
  CR_FIELDS_WEAVE, /* both fields are of one moment */
  CR_FIELDS_INTERPOLATE, /* from the first field alone */
  CR_FIELDS_ADAPT, /* to what has moved since the previous frame */
} CrFieldMethod;

/* Makes a frame progressive, and copies it to be the next job's previous frame.
 * The output has aligned words. */
typedef struct
{
  CrFieldMethod method;
  /* Where the previous frame lies and where the copy goes, in bytes from the
   * output, whose layout they have. */
  int64_t previous, history;
  int32_t second_parity[CR_MAX_PLANES], step[CR_MAX_PLANES]; /* CrFieldPlane */

  /* A word has one component, or with four bytes four. */
  int32_t word_bytes;
  uint32_t shift[CR_MAX_CHANNELS], max[CR_MAX_CHANNELS];
  bool big_endian;
  /* Of the bytes of packed 4:2:2's chroma, which follow no slant. Else -1. */
  int32_t chroma_parity;
} CrDeinterlace;

typedef enum
{
  CR_JOB_TURN,
  CR_JOB_RESAMPLE,
  CR_JOB_PATTERN,
  CR_JOB_DEINTERLACE,
  CR_JOB_ARRAY,
} CrJobKind;

/* Only the images change from frame to frame; the rest is the plan, which caps
 * and settings fix. */
typedef struct
{
  CrJobKind kind;
  CrImage src, dst;
  CrTurn turn;
  CrResample resample;
  CrPattern pattern;
  CrDeinterlace deinterlace;
  CrArray array;
  CrTables *tables; /* for CR_JOB_RESAMPLE and CR_JOB_ARRAY */
} CrJob;

/* `frame` is the whole input. */
CR_INLINE void
cr_job_set_source (CrJob *job, const CrImage *frame)
{
  job->src = *frame;
  if (job->kind == CR_JOB_TURN && job->turn.crops) {
    for (int i = 0; i < frame->n_planes; i++)
      job->src.plane[i] = cr_plane_part (&frame->plane[i], &job->turn.part[i]);
  }
}

CR_INLINE const CrItem *
cr_job_item (const CrJob *job, int index)
{
  return CR_TABLE (const CrItem, job->tables->bytes, job->resample.items) +
      index;
}

CR_INLINE const CrItem *
cr_job_model (const CrJob *job)
{
  return CR_TABLE (const CrItem, job->tables->bytes, job->resample.model);
}

/* The larger image, which is what a job's cost follows. */
CR_INLINE uint64_t
cr_job_bytes (const CrJob *job)
{
  return CR_MAX (cr_image_bytes (&job->src), cr_image_bytes (&job->dst)) *
      (job->kind == CR_JOB_ARRAY ? job->array.n_items : 1);
}
