/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A job on plain channels of any type, at any strides, in a batch of any size.
 * Its images have a plane for each channel, and those all have one stride. */
#pragma once

#include "core/output.h"
#include "core/pass.h"

typedef enum
{
  CR_UINT8,
  CR_UINT16,
  CR_FLOAT16,
  CR_FLOAT32,
} CrType;

CR_CONSTANT int
cr_type_bytes (CrType type)
{
  return type == CR_UINT8 ? 1 : type == CR_FLOAT32 ? 4 : 2;
}

CR_CONSTANT bool
cr_type_is_float (CrType type)
{
  return type >= CR_FLOAT16;
}

/* Calls `function (type, ...)` with a constant type. */
#define CR_WITH_TYPE(type, function, ...) \
  ((type) == CR_FLOAT32          ? function (CR_FLOAT32, __VA_ARGS__) \
          : (type) == CR_FLOAT16 ? function (CR_FLOAT16, __VA_ARGS__) \
          : (type) == CR_UINT16  ? function (CR_UINT16, __VA_ARGS__) \
                                 : function (CR_UINT8, __VA_ARGS__))

/* One axis of the source. */
typedef struct
{
  CrLinear position; /* of a pixel's centre; with a mesh, only its origin */
  /* As a CrEdgePair, with the reach in 32.32 too. */
  CrLinear edge_offset;
  int64_t edge_reach;
  int32_t start, size; /* of the map's window */

  /* Of the filter; with a mesh, each patch has its own, up to `most_steps`. */
  float stretch, outer_stretch;
  int32_t most_steps;
  bool drops; /* taps outside the window, where others take the border */
} CrArrayAxis;

typedef struct __attribute__ ((aligned (16)))
{
  CrArrayAxis axis[2];
  CrFilter filter;
  CrBorder border;
  /* Nearest, or bilinear without stretch, wherever a mesh does not shrink. */
  bool is_plain;
  CrMesh mesh;
} CrArrayItem;

/* The input or the output. */
typedef struct
{
  CrType type;
  int32_t pixel_stride;
  int64_t item_stride;
} CrArraySide;

typedef struct
{
  CrArraySide from, to;
  int32_t width, height; /* of the output */
  int32_t channels, n_items;
  float background[CR_MAX_CHANNELS]; /* in the input's units; a NaN is CR_NAN_32
                                      */
  /* Otherwise the types are the same, and nothing is normalised. */
  bool converts;
  CrNormalization normalization[CR_MAX_CHANNELS];

  /* If every item is plain and affine, and no border repeats the picture: the
   * most that a place moves along each axis of the source, in 32.32, for a step
   * along both of the output's. Otherwise 0. */
  int64_t plain_step[2];

  /* Either the tables start with a CrArrayItem for each, or all are `common`.
   */
  bool items_differ;
  CrArrayItem common;
} CrArray;

CR_INLINE bool
cr_array_is_packed (
    const CrArray *array, const CrArraySide *side, const CrImage *image)
{
  const int bytes = cr_type_bytes (side->type);
  bool packed = side->pixel_stride == array->channels * bytes;

  for (int c = 1; c < array->channels; c++)
    packed &= image->plane[c].data == image->plane[c - 1].data + bytes;
  return packed;
}
