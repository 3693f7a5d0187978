/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How a pixel format lays out its samples. */
#pragma once

#include "portable.h"

#define CR_MAX_PLANES 4
#define CR_MAX_CHANNELS 4

/* Code is specialised by layout, never by format. */
typedef enum
{
  /* One to four channels of one byte each, in memory order. */
  CR_LAYOUT_BYTES_1,
  CR_LAYOUT_BYTES_2,
  CR_LAYOUT_BYTES_3,
  CR_LAYOUT_BYTES_4,
  /* One byte, joined when it is read by a second from the alpha plane. */
  CR_LAYOUT_BYTE_AND_ALPHA,
  /* N bit fields in M bytes, placed by CrLayer.shift and .max. */
  CR_LAYOUT_1_IN_2,
  CR_LAYOUT_2_IN_4,
  CR_LAYOUT_4_IN_4,
  CR_LAYOUT_4_IN_8,
} CrLayout;

/* The bytes of one sample as a little-endian number. */
typedef uint64_t CrSample;

/* A grid of samples that are resampled together. A plane is one layer, except
 * that packed 4:2:2 holds two: luma and chroma. */
typedef struct
{
  CrLayout layout;
  int32_t plane;
  int32_t sub_x, sub_y; /* log2 of the subsampling */
  bool big_endian;
  uint32_t shift[CR_MAX_CHANNELS];
  uint32_t max[CR_MAX_CHANNELS];
  uint32_t alpha_shift, alpha_max; /* alpha_max is 0 without alpha */
} CrLayer;

typedef struct
{
  int32_t n_layers;
  CrLayer layer[CR_MAX_PLANES];
  bool packed_422;
} CrFormat;

/* Formats with planar alpha keep it last. */
#define CR_ALPHA_PLANE 3

CR_CONSTANT int
cr_layout_bytes (CrLayout layout)
{
  switch (layout) {
    case CR_LAYOUT_BYTES_1:
    case CR_LAYOUT_BYTE_AND_ALPHA:
      return 1;
    case CR_LAYOUT_BYTES_2:
    case CR_LAYOUT_1_IN_2:
      return 2;
    case CR_LAYOUT_BYTES_3:
      return 3;
    case CR_LAYOUT_4_IN_8:
      return 8;
    default:
      return 4;
  }
}

CR_CONSTANT int
cr_layout_channels (CrLayout layout)
{
  switch (layout) {
    case CR_LAYOUT_BYTES_1:
    case CR_LAYOUT_1_IN_2:
      return 1;
    case CR_LAYOUT_BYTES_2:
    case CR_LAYOUT_BYTE_AND_ALPHA:
    case CR_LAYOUT_2_IN_4:
      return 2;
    case CR_LAYOUT_BYTES_3:
      return 3;
    default:
      return 4;
  }
}

CR_INLINE bool
cr_layout_is_bytewise (CrLayout layout)
{
  return layout <= CR_LAYOUT_BYTE_AND_ALPHA;
}

CR_INLINE bool
cr_layout_may_have_alpha (CrLayout layout)
{
  return layout == CR_LAYOUT_BYTE_AND_ALPHA || cr_layout_channels (layout) == 4;
}

CR_INLINE bool
cr_layer_has_alpha (CrLayout layout, const CrLayer *layer)
{
  return cr_layout_may_have_alpha (layout) && layer->alpha_max != 0;
}
