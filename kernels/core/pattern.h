/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of the test picture. docs/cudatrianglesrc.md defines it. */
#pragma once

#include "core/job.h"

#define CR_PATTERN_BACKGROUND 0x302018u
#define CR_MARKER_TRIANGLES 3

/* Corners lie on a grid of 1/16 pixel. */
#define CR_SUBPIXELS 16

/* Triangle i takes this many numbers from Philox subsequence i. */
#define CR_TRIANGLE_NUMBERS 8

/* Corners go clockwise. The colour's bytes are red, green, blue and opacity. */
typedef struct
{
  int32_t x[3], y[3];
  uint32_t color;
} CrTriangle;

/* The sine of phase / 2^32 turns, times 2^30, by its series to the 11th power.
 */
CR_INLINE int64_t
cr_sine (uint32_t phase)
{
  const int64_t quarter = 1 << 30;
  const int64_t terms[6] = { -3864, 172272, -5026995, 85569306, -693598668,
    1686629713 };
  int64_t x = (int32_t) phase, sum = 0;

  if (x > quarter || x < -quarter)
    x = (x > 0 ? 2 : -2) * quarter - x;
  CR_UNROLL
  for (int i = 0; i < 6; i++)
    sum = terms[i] + (sum * (x * x >> 30) >> 30);
  return sum * x >> 30;
}

/* `number` scaled from 0..2^32 to 0..range. */
CR_INLINE int32_t
cr_scale_random (uint32_t number, int32_t range)
{
  return (int32_t) ((uint64_t) number * (uint32_t) range >> 32);
}

/* From 1/16 to 1/4 of `side`. */
CR_INLINE int32_t
cr_random_radius (uint32_t number, int32_t side)
{
  return side / 16 + cr_scale_random (number, side * 3 / 16);
}

CR_INLINE CrTriangle
cr_random_triangle (const CrPattern *pattern, const uint32_t *numbers)
{
  int32_t x = cr_scale_random (numbers[0], pattern->width * CR_SUBPIXELS);
  int32_t y = cr_scale_random (numbers[1], pattern->height * CR_SUBPIXELS);
  int32_t radius_x = cr_random_radius (numbers[2], pattern->side_x);
  int32_t radius_y = cr_random_radius (numbers[2], pattern->side_y);
  /* Up to 2^11 phase steps a microsecond: nearly half a turn a second. */
  uint32_t velocity = (uint32_t) ((int32_t) numbers[4] >> 20);
  uint32_t phase = numbers[3] + velocity * (uint32_t) pattern->microseconds;
  CrTriangle triangle;

  CR_UNROLL
  for (int i = 0; i < 3; i++, phase += 0x55555555u) {
    triangle.x[i] = x +
        (int32_t) ((radius_x * cr_sine (phase + (1u << 30)) + (1 << 29)) >> 30);
    triangle.y[i] =
        y + (int32_t) ((radius_y * cr_sine (phase) + (1 << 29)) >> 30);
  }
  triangle.color = (numbers[5] & 0xffffff) | (64 + (numbers[6] >> 25)) << 24;
  return triangle;
}

/* An opaque white arrow whose head has only its right half. */
CR_INLINE CrTriangle
cr_marker_triangle (const CrPattern *pattern, int index)
{
  /* From the centre, in sixteenths of the short side. */
  const int32_t x[3] = { -1, index == 0 ? 4 : 1, index == 1 ? 1 : -1 };
  const int32_t y[3] = { index == 0 ? -6 : -1, index == 2 ? 6 : -1,
    index == 0 ? -1 : 6 };
  CrTriangle triangle;

  CR_UNROLL
  for (int i = 0; i < 3; i++) {
    triangle.x[i] =
        pattern->width * CR_SUBPIXELS / 2 + x[i] * pattern->side_x / 16;
    triangle.y[i] =
        pattern->height * CR_SUBPIXELS / 2 + y[i] * pattern->side_y / 16;
  }
  triangle.color = 0xffffffff;
  return triangle;
}

CR_INLINE int
cr_pattern_triangles (const CrPattern *pattern)
{
  return pattern->count + (pattern->marker ? CR_MARKER_TRIANGLES : 0);
}

/* Positive or zero at the centres of pixels on the inner side of an edge. */
CR_INLINE CrLinear
cr_triangle_edge (const CrTriangle *triangle, int edge)
{
  int next = edge == 2 ? 0 : edge + 1;
  int64_t dx = triangle->x[next] - triangle->x[edge],
          dy = triangle->y[next] - triangle->y[edge];
  CrLinear side = { dx * (CR_SUBPIXELS / 2 - triangle->y[edge]) -
        dy * (CR_SUBPIXELS / 2 - triangle->x[edge]),
    -dy * CR_SUBPIXELS, dx * CR_SUBPIXELS };

  /* Three corners on one point enclose nothing. */
  side.origin -= dx == 0 && dy == 0;
  return side;
}

/* False if the triangle covers no pixel of the rectangle. */
CR_INLINE bool
cr_triangle_may_touch (
    const CrTriangle *triangle, int x, int y, int width, int height)
{
  bool touches = true;

  CR_UNROLL
  for (int i = 0; i < 3; i++) {
    CrLinear side = cr_triangle_edge (triangle, i);

    touches &= cr_linear_at (&side, side.per_x > 0 ? x + width - 1 : x,
                   side.per_y > 0 ? y + height - 1 : y) >= 0;
  }
  return touches;
}

/* Opacity counts in 256ths, but 255 is fully opaque. */
CR_INLINE uint32_t
cr_paint (uint32_t under, uint32_t color)
{
  uint32_t opacity = color >> 24 == 255 ? 256 : color >> 24;
  uint32_t red_blue = (color & 0xff00ff) * opacity +
      (under & 0xff00ff) * (256 - opacity) + 0x800080;
  uint32_t green =
      (color & 0xff00) * opacity + (under & 0xff00) * (256 - opacity) + 0x8000;

  return ((red_blue & 0xff00ff00) | (green & 0xff0000)) >> 8;
}

/* The U and V of a block of four pixels, given row by row. */
CR_INLINE uint32_t
cr_pattern_chroma (
    const CrPattern *pattern, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
  uint32_t red_blue, green;

  b = pattern->cosited_x ? a : b;
  d = pattern->cosited_x ? c : d;
  c = pattern->cosited_y ? a : c;
  d = pattern->cosited_y ? b : d;
  red_blue = (a & 0xff00ff) + (b & 0xff00ff) + (c & 0xff00ff) + (d & 0xff00ff) +
      0x20002;
  green = (a & 0xff00) + (b & 0xff00) + (c & 0xff00) + (d & 0xff00) + 0x200;
  return cr_color_convert (&pattern->to_yuv,
             (red_blue >> 2 & 0xff00ff) | (green >> 2 & 0xff00)) >>
      8;
}
