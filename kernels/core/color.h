/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a picture's codes mean, and how one encoding's become another's. */
#pragma once

#include "core/format.h"
#include "core/light.h"

/* In cd/m2, for HDR that states none. */
#define CR_DEFAULT_PEAK 1000

typedef struct
{
  const CrFormat *format;
  double kr, kb; /* the weights of red and blue in luma */
  bool full_range;
  /* Whether chroma lies on its first luma pixel, not between two. */
  bool cosited_x, cosited_y;
  CrTransfer transfer;
  CrPrimaries primaries;
  double peak; /* the cd/m2 of HDR that become SDR's white; 0 for the default */
} CrEncoding;

/* Three 8-bit values to three others, in 16.16 with the offset last. */
typedef struct
{
  int32_t m[3][4];
} CrColorMatrix;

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

#ifndef __cplusplus
/* The code of black, or of no colour. */
int cr_color_offset (const CrEncoding *encoding, int component);

/* How many codes of component `i` in `to` come from one code of component `j`
 * in `from`, counted from their offsets. Neither is alpha. */
double cr_color_gain (
    const CrEncoding *to, int i, const CrEncoding *from, int j);

/* Whether a picture needs other primaries or another transfer. */
bool cr_color_differs (const CrEncoding *to, const CrEncoding *from);

/* The four codes of 0xAARRGGBB, which is in sRGB. */
void cr_color_encode (
    const CrEncoding *encoding, uint32_t argb, bool premultiplied, int *codes);

/* From full-range R, G and B to an encoding of eight bits. */
CrColorMatrix cr_color_matrix_from_rgb (const CrEncoding *to);
#endif
