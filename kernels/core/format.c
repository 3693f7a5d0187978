/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The table of formats. Each row names components in memory order. */
#include "core/format.h"

#include <string.h>

enum
{
  R = 0,
  G,
  B,
  Y = 0,
  U,
  V,
  A = CR_ALPHA,
  X = CR_NO_COMPONENT,
};

enum
{
  LE,
  BE,
};

#define RGB CR_MODEL_RGB
#define YUV CR_MODEL_YUV

/* Subsampling, as two values. */
#define S444 0, 0
#define S422 1, 0
#define S420 1, 1

#define MAX(depth) ((1u << (depth)) - 1)

/* clang-format off */

/* Up to four channels of `depth` bits each, `step` bits apart from `first` on. */
#define LAYER(layout, plane, sub_x, sub_y, order, depth, first, step, ...) \
  { CR_LAYOUT_##layout, plane, sub_x, sub_y, order, { __VA_ARGS__ }, \
    { first, first + step, first + 2 * step, first + 3 * step }, \
    { MAX (depth), MAX (depth), MAX (depth), MAX (depth) }, 0, 0 }

#define PLANE(plane, sub_x, sub_y, depth, order, component) \
  { depth > 8 ? CR_LAYOUT_1_IN_2 : CR_LAYOUT_BYTES_1, plane, sub_x, sub_y, \
    order, { component, X, X, X }, { 0 }, { MAX (depth) }, 0, 0 }

#define PLANE_AND_ALPHA(plane, sub_x, sub_y, component) \
  { CR_LAYOUT_BYTE_AND_ALPHA, plane, sub_x, sub_y, LE, { component, A, X, X }, \
    { 0, 8 }, { 255, 255 }, 8, 255 }

#define GRAY(name, depth, order) \
  { name, CR_MODEL_GRAY, depth, 0, 0, 0, 1, { PLANE (0, 0, 0, depth, order, Y) } }

#define PACKED(name, layout, a, b, c, d) \
  { name, RGB, 8, 0, 0, 0, 1, { LAYER (layout, 0, 0, 0, LE, 8, 0, 8, a, b, c, d) } }

#define PACKED_ALPHA(name, model, layout, depth, alpha_depth, a, b, c, d) \
  { name, model, depth, alpha_depth, 0, 0, 1, \
    { { CR_LAYOUT_##layout, 0, 0, 0, LE, { a, b, c, d }, \
        { 0, depth, 2 * depth, 3 * depth }, \
        { MAX (depth), MAX (depth), MAX (depth), MAX (alpha_depth) }, \
        a == A ? 0 : 3 * depth, MAX (alpha_depth) } } }

#define PACKED_422(name, luma_shift, a, b) \
  { name, YUV, 8, 0, 1, 0, 2, \
    { LAYER (1_IN_2, 0, 0, 0, LE, 8, luma_shift, 0, Y, X, X, X), \
      LAYER (2_IN_4, 0, 1, 0, LE, 8, 8 - luma_shift, 16, a, b, X, X) } }

#define SEMI_PLANAR(name, sub, a, b) \
  { name, YUV, 8, 0, sub, 2, \
    { PLANE (0, 0, 0, 8, LE, Y), \
      { CR_LAYOUT_BYTES_2, 1, sub, LE, { a, b, X, X }, { 0, 8 }, { 255, 255 }, 0, 0 } } }

/* These keep their bits at the top of each word. */
#define DEEP_SEMI_PLANAR(name, depth) \
  { name, YUV, depth, 0, 1, 1, 2, \
    { LAYER (1_IN_2, 0, 0, 0, LE, depth, 16 - depth, 0, Y, X, X, X), \
      LAYER (2_IN_4, 1, 1, 1, LE, depth, 16 - depth, 16, U, V, X, X) } }

#define PLANAR_WITH(name, model, sub_x, sub_y, depth, order, a, b, c) \
  { name, model, depth, 0, sub_x, sub_y, 3, \
    { PLANE (0, 0, 0, depth, order, a), PLANE (1, sub_x, sub_y, depth, order, b), \
      PLANE (2, sub_x, sub_y, depth, order, c) } }
#define PLANAR(...) PLANAR_WITH (__VA_ARGS__)

#define PLANAR_ALPHA(name, model, sub, a, b, c) \
  { name, model, 8, 8, sub, sub, 4, \
    { PLANE_AND_ALPHA (0, 0, 0, a), PLANE_AND_ALPHA (1, sub, sub, b), \
      PLANE_AND_ALPHA (2, sub, sub, c), PLANE (3, 0, 0, 8, LE, A) } }

/* clang-format on */

static const CrFormat formats[] = {
  PACKED ("RGB", BYTES_3, R, G, B, X),
  PACKED ("BGR", BYTES_3, B, G, R, X),
  PACKED ("RGBx", BYTES_4, R, G, B, X),
  PACKED ("BGRx", BYTES_4, B, G, R, X),
  PACKED ("xRGB", BYTES_4, X, R, G, B),
  PACKED ("xBGR", BYTES_4, X, B, G, R),
  PACKED_ALPHA ("RGBA", RGB, BYTES_4, 8, 8, R, G, B, A),
  PACKED_ALPHA ("BGRA", RGB, BYTES_4, 8, 8, B, G, R, A),
  PACKED_ALPHA ("ARGB", RGB, BYTES_4, 8, 8, A, R, G, B),
  PACKED_ALPHA ("ABGR", RGB, BYTES_4, 8, 8, A, B, G, R),
  PACKED_ALPHA ("RGB10A2_LE", RGB, 4_IN_4, 10, 2, R, G, B, A),
  PACKED_ALPHA ("BGR10A2_LE", RGB, 4_IN_4, 10, 2, B, G, R, A),
  PACKED_ALPHA ("RGBA64_LE", RGB, 4_IN_8, 16, 16, R, G, B, A),
  PACKED_ALPHA ("ARGB64", RGB, 4_IN_8, 16, 16, A, R, G, B),
  PACKED_ALPHA ("AYUV", YUV, BYTES_4, 8, 8, A, Y, U, V),
  PACKED_ALPHA ("VUYA", YUV, BYTES_4, 8, 8, V, U, Y, A),
  PACKED_422 ("YUY2", 0, U, V),
  PACKED_422 ("YVYU", 0, V, U),
  PACKED_422 ("UYVY", 8, U, V),
  SEMI_PLANAR ("NV12", S420, U, V),
  SEMI_PLANAR ("NV21", S420, V, U),
  SEMI_PLANAR ("NV16", S422, U, V),
  SEMI_PLANAR ("NV24", S444, U, V),
  DEEP_SEMI_PLANAR ("P010_10LE", 10),
  DEEP_SEMI_PLANAR ("P012_LE", 12),
  DEEP_SEMI_PLANAR ("P016_LE", 16),
  PLANAR ("RGBP", RGB, S444, 8, LE, R, G, B),
  PLANAR ("BGRP", RGB, S444, 8, LE, B, G, R),
  PLANAR ("GBR", RGB, S444, 8, LE, G, B, R),
  PLANAR ("GBR_10LE", RGB, S444, 10, LE, G, B, R),
  PLANAR ("GBR_12LE", RGB, S444, 12, LE, G, B, R),
  PLANAR ("GBR_16LE", RGB, S444, 16, LE, G, B, R),
  PLANAR ("I420", YUV, S420, 8, LE, Y, U, V),
  PLANAR ("YV12", YUV, S420, 8, LE, Y, V, U),
  PLANAR ("I420_10LE", YUV, S420, 10, LE, Y, U, V),
  PLANAR ("I420_10BE", YUV, S420, 10, BE, Y, U, V),
  PLANAR ("I420_12LE", YUV, S420, 12, LE, Y, U, V),
  PLANAR ("I420_12BE", YUV, S420, 12, BE, Y, U, V),
  PLANAR ("Y42B", YUV, S422, 8, LE, Y, U, V),
  PLANAR ("I422_10LE", YUV, S422, 10, LE, Y, U, V),
  PLANAR ("I422_10BE", YUV, S422, 10, BE, Y, U, V),
  PLANAR ("I422_12LE", YUV, S422, 12, LE, Y, U, V),
  PLANAR ("I422_12BE", YUV, S422, 12, BE, Y, U, V),
  PLANAR ("Y444", YUV, S444, 8, LE, Y, U, V),
  PLANAR ("Y444_10LE", YUV, S444, 10, LE, Y, U, V),
  PLANAR ("Y444_10BE", YUV, S444, 10, BE, Y, U, V),
  PLANAR ("Y444_12LE", YUV, S444, 12, LE, Y, U, V),
  PLANAR ("Y444_12BE", YUV, S444, 12, BE, Y, U, V),
  PLANAR ("Y444_16LE", YUV, S444, 16, LE, Y, U, V),
  PLANAR ("Y444_16BE", YUV, S444, 16, BE, Y, U, V),
  PLANAR_ALPHA ("GBRA", RGB, 0, G, B, R),
  PLANAR_ALPHA ("A420", YUV, 1, Y, U, V),
  GRAY ("GRAY8", 8, LE),
  GRAY ("GRAY16_LE", 16, LE),
  GRAY ("GRAY16_BE", 16, BE),
};

const CrFormat *
cr_format_find (const char *name)
{
  for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
    if (strcmp (formats[i].name, name) == 0)
      return &formats[i];
  }
  return NULL;
}

CrImage
cr_format_image (const CrFormat *format, int width, int height)
{
  CrImage image = { .n_planes = format->layer[format->n_layers - 1].plane + 1 };

  /* In packed 4:2:2 chroma comes last, and so rounds a row up to whole pairs.
   */
  for (int i = 0; i < format->n_layers; i++) {
    const CrLayer *layer = &format->layer[i];

    image.plane[layer->plane] = (CrPlane){
      .row_bytes = CR_CEIL_DIV (width, 1 << layer->sub_x) *
          cr_layout_bytes (layer->layout),
      .rows = CR_CEIL_DIV (height, 1 << layer->sub_y),
    };
  }
  return image;
}
