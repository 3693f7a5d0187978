/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "core/light.h"

#include <math.h>

/* The constants of BT.2100, by its names. */
#define PQ_M1 (2610.0 / 16384)
#define PQ_M2 (2523.0 / 32)
#define PQ_C1 (3424.0 / 4096)
#define PQ_C2 (2413.0 / 128)
#define PQ_C3 (2392.0 / 128)
#define HLG_A 0.17883277
#define HLG_B (1 - 4 * HLG_A)
#define HLG_C (0.5 - HLG_A * log (4 * HLG_A))

double
cr_transfer_nits (CrTransfer transfer)
{
  static const double nits[] = {
    [CR_TRANSFER_SDR] = 203, [CR_TRANSFER_PQ] = 10000, [CR_TRANSFER_HLG] = 1000
  };

  return nits[transfer];
}

double
cr_transfer_to_light (CrTransfer transfer, double signal)
{
  if (transfer == CR_TRANSFER_PQ) {
    double root = pow (signal, 1 / PQ_M2);

    return pow (fmax (root - PQ_C1, 0) / (PQ_C2 - PQ_C3 * root), 1 / PQ_M1);
  }
  if (transfer == CR_TRANSFER_HLG)
    return signal <= 0.5 ? signal * signal / 3
                         : (exp ((signal - HLG_C) / HLG_A) + HLG_B) / 12;
  return pow (signal, CR_SDR_GAMMA);
}

double
cr_transfer_to_signal (CrTransfer transfer, double light)
{
  if (transfer == CR_TRANSFER_PQ) {
    double root = pow (light, PQ_M1);

    return pow ((PQ_C1 + PQ_C2 * root) / (1 + PQ_C3 * root), PQ_M2);
  }
  if (transfer == CR_TRANSFER_HLG)
    return light <= 1.0 / 12 ? sqrt (3 * light)
                             : HLG_A * log (12 * light - HLG_B) + HLG_C;
  return pow (light, 1 / CR_SDR_GAMMA);
}

/* BT.2446's rho, for a display of this peak. */
static double
contrast (double peak)
{
  return 1 + 32 * pow (peak / 10000, 1 / CR_SDR_GAMMA);
}

double
cr_tone_curve (double nits, double peak)
{
  double hdr = contrast (peak), sdr = contrast (100);
  double signal = pow (fmin (nits / peak, 1), 1 / CR_SDR_GAMMA);
  double seen = log1p ((hdr - 1) * signal) / log (hdr);
  double bent = seen <= 0.7399 ? 1.0770 * seen
      : seen < 0.9909          ? (-1.1510 * seen + 2.7811) * seen - 0.6302
                               : 0.5 * seen + 0.5;

  return (pow (sdr, bent) - 1) / (sdr - 1);
}

/* CIE x and y. */
static const double d65[2] = { 0.3127, 0.3290 };
static const double corners[][3][2] = {
  [CR_PRIMARIES_BT709] = { { 0.64, 0.33 }, { 0.30, 0.60 }, { 0.15, 0.06 } },
  [CR_PRIMARIES_BT2020] = { { 0.708, 0.292 }, { 0.170, 0.797 },
      { 0.131, 0.046 } },
  [CR_PRIMARIES_P3] = { { 0.68, 0.32 }, { 0.265, 0.69 }, { 0.15, 0.06 } },
  [CR_PRIMARIES_ADOBE_RGB] = { { 0.64, 0.33 }, { 0.21, 0.71 }, { 0.15, 0.06 } },
};

static double
area (const double *a, const double *b, const double *c)
{
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/* How much of one primary a chromaticity holds: its barycentric coordinate in
 * the gamut's triangle. */
static double
share (CrPrimaries primaries, int primary, const double *xy)
{
  const double *next = corners[primaries][(primary + 1) % 3],
               *last = corners[primaries][(primary + 2) % 3];

  return area (xy, next, last) / area (corners[primaries][primary], next, last);
}

double
cr_primary_luminance (CrPrimaries primaries, int primary)
{
  return share (primaries, primary, d65) * corners[primaries][primary][1] /
      d65[1];
}

CrLightMatrix
cr_gamut_matrix (CrPrimaries to, CrPrimaries from)
{
  CrLightMatrix matrix;

  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++)
      matrix.m[i][j] = share (to, i, corners[from][j]) * share (from, j, d65) /
          share (to, i, d65);
  }
  return matrix;
}

void
cr_signals_from_srgb (CrTransfer transfer, CrPrimaries primaries, double *rgb)
{
  double white =
      cr_transfer_nits (CR_TRANSFER_SDR) / cr_transfer_nits (transfer);
  double light[3] = { 0 }, luminance = 0, gain = 1;
  CrLightMatrix gamut;

  if (transfer == CR_TRANSFER_SDR && primaries == CR_PRIMARIES_BT709)
    return;
  gamut = cr_gamut_matrix (primaries, CR_PRIMARIES_BT709);
  for (int j = 0; j < 3; j++) {
    double own = white * cr_transfer_to_light (CR_TRANSFER_SDR, rgb[j]);

    luminance += cr_primary_luminance (CR_PRIMARIES_BT709, j) * own;
    for (int i = 0; i < 3; i++)
      light[i] += gamut.m[i][j] * own;
  }
  if (transfer == CR_TRANSFER_HLG && luminance > 0)
    gain = pow (luminance, 1 / (1 + CR_HLG_BOOST) - 1);
  for (int i = 0; i < 3; i++)
    rgb[i] = cr_transfer_to_signal (transfer, fmax (light[i] * gain, 0));
}
