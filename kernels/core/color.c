/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "core/color.h"

#include <math.h>

static bool
is_chroma (const CrEncoding *encoding, int component)
{
  return encoding->format->model != CR_MODEL_RGB && component > 0;
}

int
cr_color_offset (const CrEncoding *encoding, int component)
{
  int byte = is_chroma (encoding, component) ? 128
      : encoding->full_range                 ? 0
                                             : 16;

  return byte << (encoding->format->depth - 8);
}

/* The codes from black to white, or from one end of chroma to the other. */
static int
excursion (const CrEncoding *encoding, int component)
{
  int depth = encoding->format->depth;

  if (encoding->full_range)
    return (1 << depth) - 1;
  return (is_chroma (encoding, component) ? 224 : 219) << (depth - 8);
}

/* How many codes red, green or blue, from 0 to 1, add to one component. */
static double
from_primary (const CrEncoding *to, int component, int primary)
{
  const double luma[3] = { to->kr, 1 - to->kr - to->kb, to->kb };
  int codes = excursion (to, component), own = component == 1 ? 2 : 0;

  if (to->format->model == CR_MODEL_RGB)
    return component == primary ? codes : 0;
  if (component == 0)
    return codes * luma[primary];
  return codes * ((primary == own) - luma[primary]) / (2 * (1 - luma[own]));
}

/* The reverse, for a component over its whole excursion. */
static double
to_primary (const CrEncoding *from, int primary, int component)
{
  double kg = 1 - from->kr - from->kb, red = 2 * (1 - from->kr),
         blue = 2 * (1 - from->kb);
  const double weights[3][3] = { { 1, 0, red },
    { 1, -blue * from->kb / kg, -red * from->kr / kg }, { 1, blue, 0 } };

  if (from->format->model == CR_MODEL_RGB)
    return component == primary;
  return weights[primary][component];
}

/* Grey has no matrix of its own: it is luma as it stands. */
static bool
same_components (const CrEncoding *a, const CrEncoding *b)
{
  CrModel first = a->format->model, second = b->format->model;

  if (first == CR_MODEL_RGB || second == CR_MODEL_RGB)
    return first == second;
  return first == CR_MODEL_GRAY || second == CR_MODEL_GRAY ||
      (a->kr == b->kr && a->kb == b->kb);
}

double
cr_color_gain (const CrEncoding *to, int i, const CrEncoding *from, int j)
{
  double codes = 0;

  /* Luma alone is grey under any matrix. */
  if ((from->format->model == CR_MODEL_GRAY && j > 0) ||
      (from->format->model != CR_MODEL_RGB && j == 0 && is_chroma (to, i)))
    return 0;
  if (same_components (to, from))
    return i == j ? (double) excursion (to, i) / excursion (from, j) : 0;
  for (int primary = 0; primary < 3; primary++)
    codes += to_primary (from, primary, j) * from_primary (to, i, primary);
  return codes / excursion (from, j);
}

bool
cr_color_differs (const CrEncoding *to, const CrEncoding *from)
{
  return to->transfer != from->transfer ||
      (to->primaries != from->primaries && to->format->model != CR_MODEL_GRAY &&
          from->format->model != CR_MODEL_GRAY);
}

void
cr_color_encode (
    const CrEncoding *encoding, uint32_t argb, bool premultiplied, int *codes)
{
  const CrFormat *format = encoding->format;
  double alpha = (argb >> 24) / 255.0, rgb[3];

  for (int primary = 0; primary < 3; primary++)
    rgb[primary] = (argb >> (16 - 8 * primary) & 0xff) / 255.0;
  /* As for a picture, primaries mean nothing to SDR grey. */
  if (encoding->transfer != CR_TRANSFER_SDR || format->model != CR_MODEL_GRAY)
    cr_signals_from_srgb (encoding->transfer, encoding->primaries, rgb);

  for (int i = 0; i < 3; i++) {
    double value = cr_color_offset (encoding, i);

    for (int primary = 0; primary < 3; primary++)
      value += from_primary (encoding, i, primary) * rgb[primary] *
          (premultiplied ? alpha : 1);
    codes[i] = (int) lround (CR_CLAMP (value, 0, (1 << format->depth) - 1));
  }
  codes[CR_ALPHA] = (int) lround (alpha * ((1 << format->alpha_depth) - 1));
}

CrColorMatrix
cr_color_matrix_from_rgb (const CrEncoding *to)
{
  CrColorMatrix matrix;

  for (int component = 0; component < 3; component++) {
    for (int primary = 0; primary < 3; primary++)
      matrix.m[component][primary] = (int32_t) lround (
          from_primary (to, component, primary) / 255 * 65536);
    matrix.m[component][3] = cr_color_offset (to, component) * 65536 + 32768;
  }
  return matrix;
}
