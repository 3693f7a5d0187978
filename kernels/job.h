/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One frame's work, as plain data. Every back end takes the same CrJob and
 * gives the same bytes. A job is valid by construction, so running one cannot
 * fail. */
#pragma once

#include "format.h"

#define CR_MAX_SIDE 16384

/* Any address and any stride, negative too. The GPU may read, but never
 * write, the rest of an aligned 16-byte block that holds part of a row. */
typedef struct
{
  uint8_t *data;
  int32_t stride;
  int32_t row_bytes;
  int32_t rows;
} CrPlane;

typedef struct
{
  CrPlane plane[CR_MAX_PLANES];
  int32_t n_planes;
} CrImage;

/* An orientation finds the source of an output pixel: exchange x and y if
 * transposed, then count from the far side of each flipped source axis. */
enum
{
  CR_FLIP_X = 1,
  CR_FLIP_Y = 2,
  CR_TRANSPOSE = 4,
};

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
} CrTurn;

typedef enum
{
  CR_FILTER_BILINEAR,
  CR_FILTER_NEAREST,
  CR_FILTER_BICUBIC,
} CrFilter;

typedef enum
{
  CR_BORDER_COLOR,
  CR_BORDER_CLAMP,
  CR_BORDER_MIRROR,
  CR_BORDER_WRAP,
} CrBorder;

/* origin + x * per_x + y * per_y, in 32.32 fixed point. It is exact, so the
 * result does not depend on how a back end cuts the frame into tiles. */
typedef struct
{
  int64_t origin, per_x, per_y;
} CrLinear;

#define CR_ONE ((int64_t) 1 << 32)

/* Two opposite edges of the picture. `offset` is an output sample's distance
 * from the line between them, in output samples. At `reach`, in 256ths, no part
 * of the sample is covered any more. */
typedef struct
{
  CrLinear offset;
  int32_t reach;
} CrEdgePair;

typedef struct
{
  CrLayer layer;
  int32_t src_offset; /* bytes from a row's start to its first sample */
  int32_t src_width, src_height, dst_width, dst_height;
  /* From an output sample to the filter's first tap and its fraction. */
  CrLinear x, y;
  /* A shrinking warp averages a grid of probes. The origins of probe_x and
   * probe_y lead from the sample's position to the first of them. */
  int32_t probes_across, probes_down;
  CrLinear probe_x, probe_y;
  CrEdgePair edges[2];
  CrSample background;
} CrWarpLayer;

typedef struct
{
  CrFilter filter;
  CrBorder border;
  bool packed_422;
  int32_t n_layers;
  CrWarpLayer layer[CR_MAX_PLANES];
} CrWarp;

/* Three 8-bit values to three others, in 16.16 with the offset last. */
typedef struct
{
  int32_t m[3][4];
} CrColorMatrix;

/* Follows a warp of one RGB layer, or of a luma and a chroma layer. */
typedef struct
{
  uint32_t shift[3]; /* RGB: where each output channel lies in a sample */
  CrColorMatrix matrix; /* YUV: to the output channels */
  uint32_t background; /* one byte for each output channel */
  /* byte * (gain + gain_rest) + bias; the rest makes byte / 255 exact. */
  float gain[3], gain_rest[3], bias[3];
} CrTensor;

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
  CrPatternFormat format;
  CrColorMatrix to_yuv;
  bool cosited_x, cosited_y;
  const int *cancelled; /* or NULL; once it is set, the CPU stops drawing */
} CrPattern;

typedef enum
{
  CR_JOB_TURN,
  CR_JOB_WARP,
  CR_JOB_TENSOR,
  CR_JOB_PATTERN,
} CrJobKind;

typedef struct
{
  CrJobKind kind;
  CrImage src, dst;
  CrTurn turn;
  CrWarp warp; /* for tensors too */
  CrTensor tensor;
  CrPattern pattern;
} CrJob;

CR_INLINE uint8_t *
cr_row (const CrPlane *plane, int y)
{
  return plane->data + (int64_t) y * plane->stride;
}

CR_INLINE uint64_t
cr_image_bytes (const CrImage *image)
{
  uint64_t bytes = 0;

  for (int i = 0; i < image->n_planes; i++)
    bytes += (uint64_t) image->plane[i].row_bytes * image->plane[i].rows;
  return bytes;
}

/* The larger image, which is what a job's cost follows. */
CR_INLINE uint64_t
cr_job_bytes (const CrJob *job)
{
  return CR_MAX (cr_image_bytes (&job->src), cr_image_bytes (&job->dst));
}

CR_INLINE int64_t
cr_linear_at (const CrLinear *linear, int x, int y)
{
  return linear->origin + x * linear->per_x + y * linear->per_y;
}

/* The first byte of `abc` is the first input; the result is packed alike. */
CR_INLINE uint32_t
cr_color_convert (const CrColorMatrix *matrix, uint32_t abc)
{
  int a = abc & 0xff, b = abc >> 8 & 0xff, c = abc >> 16 & 0xff;
  uint32_t result = 0;

  CR_UNROLL
  for (int i = 0; i < 3; i++) {
    const int32_t *m = matrix->m[i];
    int value = (m[0] * a + m[1] * b + m[2] * c + m[3]) >> 16;

    result |= (uint32_t) CR_CLAMP (value, 0, 255) << 8 * i;
  }
  return result;
}
