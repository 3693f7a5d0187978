/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How a pixel format lays out its samples. */
#pragma once

#include "core/image.h"

#define CR_MAX_CHANNELS 4

/* Components are numbered R, G, B or Y, U, V, and then alpha. */
#define CR_ALPHA 3
#define CR_N_COMPONENTS 4
#define CR_NO_COMPONENT (-1)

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

/* Samples that are resampled together. A plane is one layer, except that packed
 * 4:2:2 holds two: luma and chroma. Channels are in memory order. */
typedef struct
{
  CrLayout layout;
  int32_t plane;
  int32_t sub_x, sub_y; /* log2 of the subsampling */
  bool big_endian;
  int8_t component[CR_MAX_CHANNELS]; /* CR_NO_COMPONENT for padding */
  uint32_t shift[CR_MAX_CHANNELS];
  uint32_t max[CR_MAX_CHANNELS];
  uint32_t alpha_shift, alpha_max; /* alpha_max is 0 without alpha */
} CrLayer;

typedef enum
{
  CR_MODEL_RGB,
  CR_MODEL_YUV,
  CR_MODEL_GRAY,
} CrModel;

typedef struct
{
  const char *name; /* GStreamer's */
  CrModel model;
  int32_t depth, alpha_depth; /* alpha_depth is 0 without alpha */
  int32_t sub_x, sub_y; /* of chroma */
  int32_t n_layers;
  CrLayer layer[CR_MAX_PLANES];
} CrFormat;

#ifndef __cplusplus
/* NULL for a name that is not in the table. */
const CrFormat *cr_format_find (const char *name);

/* The planes' sizes, without addresses. */
CrImage cr_format_image (const CrFormat *format, int width, int height);
#endif

CR_INLINE bool
cr_format_is_packed_422 (const CrFormat *format)
{
  return format->n_layers == 2 && format->layer[1].plane == 0;
}

/* Formats with planar alpha keep it last. */
#define CR_ALPHA_PLANE 3

/* These two hold a digit for each layout, the first lowest. A kernel would jump
 * through a table for a switch. */
CR_CONSTANT int
cr_layout_bytes (CrLayout layout)
{
  return (int) (0x844214321 >> 4 * layout & 15);
}

CR_CONSTANT int
cr_layout_channels (CrLayout layout)
{
  return (int) (0x442124321 >> 4 * layout & 15);
}

CR_INLINE bool
cr_layout_is_bytewise (CrLayout layout)
{
  return layout <= CR_LAYOUT_BYTE_AND_ALPHA;
}

CR_CONSTANT bool
cr_layout_may_have_alpha (CrLayout layout)
{
  return layout == CR_LAYOUT_BYTE_AND_ALPHA || cr_layout_channels (layout) == 4;
}

CR_INLINE bool
cr_layer_has_alpha (CrLayout layout, const CrLayer *layer)
{
  return cr_layout_may_have_alpha (layout) && layer->alpha_max != 0;
}

/* Calls `function (layout, ...)` with a constant layout. */
#define CR_LAYOUT_CASE(layout, function, ...) \
  case layout: \
    function (layout, __VA_ARGS__); \
    break;
#define CR_WITH_LAYOUT(layout, ...) \
  switch (layout) { \
    CR_LAYOUT_CASE (CR_LAYOUT_BYTES_1, __VA_ARGS__) \
    CR_LAYOUT_CASE (CR_LAYOUT_BYTES_2, __VA_ARGS__) \
    CR_LAYOUT_CASE (CR_LAYOUT_BYTES_3, __VA_ARGS__) \
    CR_LAYOUT_CASE (CR_LAYOUT_BYTES_4, __VA_ARGS__) \
    CR_LAYOUT_CASE (CR_LAYOUT_BYTE_AND_ALPHA, __VA_ARGS__) \
    CR_LAYOUT_CASE (CR_LAYOUT_1_IN_2, __VA_ARGS__) \
    CR_LAYOUT_CASE (CR_LAYOUT_2_IN_4, __VA_ARGS__) \
    CR_LAYOUT_CASE (CR_LAYOUT_4_IN_4, __VA_ARGS__) \
    CR_LAYOUT_CASE (CR_LAYOUT_4_IN_8, __VA_ARGS__) \
  }
