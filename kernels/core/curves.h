/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The data of the stage that converts primaries and transfer, which
 * reference/color.h defines. */
#pragma once

#include "core/portable.h"

typedef enum
{
  CR_COLOR_KEPT,
  CR_COLOR_TO_SDR, /* from PQ, or from SDR with other primaries */
  CR_COLOR_HLG_TO_SDR,
  CR_COLOR_TO_HDR,
} CrColorKind;

typedef struct
{
  CrColorKind kind;
  int32_t curves; /* offset of the CrColorCurves in the tables */
  /* To R'G'B' from 0 to 1, from 1 + working value / 65536; the offset is last.
   */
  float to_rgb[3][4];
  float gamut[3][3];
  /* HLG's boost is a power of luminance: the weights of the source's red, green
   * and blue, and a polynomial in the mantissa, with its highest term first. */
  float luminance[3], boost[3];
} CrColorConversion;

/* One straight piece of a curve. It is read in one load. */
typedef struct __attribute__ ((aligned (8)))
{
  float slope, intercept;
} CrSegment;

/* Next to the edge of a gamut, an error of 1e-5 in light is a level of 255. */
#define CR_LIGHT_SEGMENTS 1024

/* The biased exponents of floats from 0 to 1. Lesser ones than the least have
 * its entries, so that the rest fit a few vectors. */
#define CR_EXPONENTS 128
#define CR_LEAST_EXPONENT 64

/* The last curve has segments for the floats up to 1, by their exponent and the
 * first bits of their mantissa. Its first segment reaches down to 0. */
#define CR_LAST_OCTAVES 11
#define CR_LAST_BITS 5
#define CR_LAST_SEGMENTS (CR_LAST_OCTAVES << CR_LAST_BITS)

/* Under 12 KiB, and a multiple of 16 bytes. */
typedef struct
{
  /* From signal to light. Segment i has its middle at i / (the count - 1). */
  CrSegment light[CR_LIGHT_SEGMENTS];
  /* What a float's exponent contributes to each of the two powers. For short
   * vectors, entry i from the least on is exactly entry i | 7 times entry i |
   * 120. */
  float root[CR_EXPONENTS], boost[CR_EXPONENTS];
  /* From a root of light: to SDR the tone curve's gain, to HDR the signal. */
  CrSegment last[CR_LAST_SEGMENTS];
} CrColorCurves;
