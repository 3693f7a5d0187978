/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Plans the stage that converts primaries and transfer: its matrices, and its
 * curves. */
#include "plan/parts.h"

#include <float.h>

#include "reference/color.h"

/* No change of primaries multiplies light by more. */
#define GAMUT_HEADROOM 2

/* All that the curves depend on. */
typedef struct
{
  CrTransfer from, to;
  double peak;
} Transfers;

/* What a job's tables begin with, and keep from one plan to the next. */
typedef struct
{
  CrColorCurves curves;
  Transfers transfers;
} KeptCurves;

static Transfers
find_transfers (const CrEncoding *from, const CrEncoding *to)
{
  double peak = from->peak > 0 ? from->peak : CR_DEFAULT_PEAK;

  return (Transfers){ from->transfer, to->transfer,
    CR_CLAMP (peak, 1, cr_transfer_nits (CR_TRANSFER_PQ)) };
}

static bool
maps_tones (const Transfers *transfers)
{
  return transfers->from != CR_TRANSFER_SDR && transfers->to == CR_TRANSFER_SDR;
}

/* The cd/m2 of a light of 1, above which the stage clips. Where the last curve
 * has a corner, its root is a power of two, so that a segment ends there. */
static double
light_unit (const Transfers *transfers)
{
  double unit = cr_transfer_nits (transfers->to), octave = exp2 (CR_SDR_GAMMA);

  if (!maps_tones (transfers))
    return transfers->to == CR_TRANSFER_HLG ? unit * octave : unit;
  unit = transfers->peak;
  while (unit < GAMUT_HEADROOM * cr_transfer_nits (transfers->from))
    unit *= octave;
  return unit;
}

/* The power of luminance that multiplies the roots of light. */
static double
boost_power (const Transfers *transfers)
{
  double power = transfers->from == CR_TRANSFER_HLG ? 1 + CR_HLG_BOOST : 1;

  if (transfers->to == CR_TRANSFER_HLG)
    power /= 1 + CR_HLG_BOOST;
  return (power - 1) / CR_SDR_GAMMA;
}

static double
light_at (const Transfers *transfers, double signal)
{
  double nits = cr_transfer_nits (transfers->from) *
      cr_transfer_to_light (transfers->from, signal);

  if (transfers->to == CR_TRANSFER_HLG)
    nits = fmin (nits, cr_transfer_nits (CR_TRANSFER_HLG));
  return nits / light_unit (transfers);
}

static double
last_at (const Transfers *transfers, double root)
{
  double nits = light_unit (transfers) * pow (root, CR_SDR_GAMMA);

  if (transfers->to != CR_TRANSFER_SDR)
    return cr_transfer_to_signal (
        transfers->to, fmin (nits / cr_transfer_nits (transfers->to), 1));
  if (!maps_tones (transfers))
    return 65535;
  /* The gain at black is its limit. */
  if (root == 0)
    return last_at (transfers, 1e-9);
  return 65535 * cr_tone_curve (nits, transfers->peak) / root;
}

static CrSegment
chord (double (*curve) (const Transfers *, double), const Transfers *transfers,
    double start, double end)
{
  double first = curve (transfers, start);
  float slope = (float) ((curve (transfers, end) - first) / (end - start));

  return (CrSegment){ slope, (float) (first - slope * start) };
}

static double
last_segment_start (int index)
{
  return index ? cr_float_of ((CR_LAST_FIRST + index)
                     << (CR_MANTISSA_BITS - CR_LAST_BITS))
               : 0;
}

static void
fill_powers (double power, float *powers)
{
  for (int i = 0; i < CR_EXPONENTS; i++) {
    int octaves = CR_EXPONENTS - 1 - CR_MAX (i, CR_LEAST_EXPONENT);

    powers[i] = (float) exp2 (-power * (octaves & ~7)) *
        (float) exp2 (-power * (octaves & 7));
  }
}

static void
fill_curves (const Transfers *transfers, CrColorCurves *curves)
{
  const double step = 1.0 / (CR_LIGHT_SEGMENTS - 1);

  for (int i = 0; i < CR_LIGHT_SEGMENTS; i++)
    curves->light[i] = chord (light_at, transfers, fmax ((i - 0.5) * step, 0),
        fmin ((i + 0.5) * step, 1));
  fill_powers (1 / CR_SDR_GAMMA, curves->root);
  fill_powers (boost_power (transfers), curves->boost);
  for (int i = 0; i < CR_LAST_SEGMENTS; i++)
    curves->last[i] = chord (
        last_at, transfers, last_segment_start (i), last_segment_start (i + 1));
}

bool
cr_plan_curves (
    const CrScene *scene, const CrConversion *conversion, CrTables *tables)
{
  const Transfers transfers = find_transfers (&scene->from, &conversion->to);
  KeptCurves *kept = (KeptCurves *) tables->bytes;

  if (!conversion->converts_color || !tables->kept ||
      kept->transfers.from != transfers.from ||
      kept->transfers.to != transfers.to ||
      kept->transfers.peak != transfers.peak)
    tables->kept = 0;
  cr_tables_reset (tables);
  if (!conversion->converts_color || tables->kept)
    return true;

  if (cr_tables_add (tables, sizeof *kept) < 0)
    return false;
  tables->kept = tables->size;
  kept = (KeptCurves *) tables->bytes;
  kept->transfers = transfers;
  fill_curves (&transfers, &kept->curves);
  return true;
}

static void
plan_to_rgb (
    const CrEncoding *from, const CrEncoding *rgb, int primary, float *weights)
{
  double offset = 0, codes = 1 << from->format->depth;
  float black[3];

  for (int j = 0; j < 3; j++) {
    black[j] = (float) (1 + cr_color_offset (from, j) / codes);
    weights[j] =
        (float) (cr_color_gain (rgb, primary, from, j) * codes / 65535);
    offset -= (double) weights[j] * black[j];
  }
  weights[3] = (float) offset;
  /* The root would magnify what rounding leaves of black. */
  while (cr_weigh_three (weights, black, weights[3]) > 0)
    weights[3] -= 4 * FLT_EPSILON;
}

/* The parabola through m ^ power at 1, 1.45 and 2. */
static void
plan_boost (double power, float *terms)
{
  const double middle = 1.45;
  double first = (pow (middle, power) - 1) / (middle - 1),
         bend = (exp2 (power) - 1 - first) / (2 - middle);

  terms[0] = (float) bend;
  terms[1] = (float) (first - bend * (1 + middle));
  terms[2] = (float) (1 - first + bend * middle);
}

CrColorConversion
cr_plan_color (const CrScene *scene, const CrConversion *conversion)
{
  const CrEncoding *from = &scene->from, *to = &conversion->to;
  const Transfers transfers = find_transfers (from, to);
  const CrLightMatrix gamut = cr_gamut_matrix (to->primaries, from->primaries);
  CrColorConversion color = { .kind = to->transfer != CR_TRANSFER_SDR
        ? CR_COLOR_TO_HDR
        : from->transfer == CR_TRANSFER_HLG ? CR_COLOR_HLG_TO_SDR
                                            : CR_COLOR_TO_SDR,
    .curves = offsetof (KeptCurves, curves) };

  for (int i = 0; i < 3; i++) {
    plan_to_rgb (from, &conversion->working, i, color.to_rgb[i]);
    for (int j = 0; j < 3; j++)
      color.gamut[i][j] = (float) gamut.m[i][j];
    color.luminance[i] = (float) (cr_primary_luminance (from->primaries, i) *
        light_unit (&transfers) / cr_transfer_nits (CR_TRANSFER_HLG));
  }
  plan_boost (boost_power (&transfers), color.boost);
  return color;
}
