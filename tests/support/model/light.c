/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Primaries and transfers, by BT.2100 and BT.2446 and the manual's rules. */
#include "model.h"

#include <math.h>

#define SDR_WHITE 203
#define HLG_PEAK 1000

#define PQ GST_VIDEO_TRANSFER_SMPTE2084
#define HLG GST_VIDEO_TRANSFER_ARIB_STD_B67

static const gdouble m1 = 0.1593017578125, m2 = 78.84375, c1 = 0.8359375,
                     c2 = 18.8515625, c3 = 18.6875;
static const gdouble a = 0.17883277, b = 0.28466892, c = 0.55991073;

/* From linear RGB to CIE XYZ, as published. */
typedef gdouble Matrix[3][3];

static const Matrix bt709 = { { 0.4123907993, 0.3575843394, 0.1804807884 },
  { 0.2126390059, 0.7151686788, 0.0721923154 },
  { 0.0193308187, 0.1191947798, 0.9505321522 } };
static const Matrix bt2020 = { { 0.6369580483, 0.1446169036, 0.1688809752 },
  { 0.2627002120, 0.6779980715, 0.0593017165 },
  { 0, 0.0280726930, 1.0609850577 } };
static const Matrix p3 = { { 0.4865709486, 0.2656676932, 0.1982172852 },
  { 0.2289745641, 0.6917385218, 0.0792869141 },
  { 0, 0.0451133819, 1.0439443689 } };
static const Matrix adobe = { { 0.5766690429, 0.1855582379, 0.1882286462 },
  { 0.2973449753, 0.6273635663, 0.0752914585 },
  { 0.0270313614, 0.0706888525, 0.9913375368 } };

static const Matrix *
to_xyz (const GstVideoInfo *info)
{
  switch (info->colorimetry.primaries) {
    case GST_VIDEO_COLOR_PRIMARIES_BT2020:
      return &bt2020;
    case GST_VIDEO_COLOR_PRIMARIES_SMPTERP431:
    case GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432:
      return &p3;
    case GST_VIDEO_COLOR_PRIMARIES_ADOBERGB:
      return &adobe;
    default:
      return &bt709;
  }
}

/* PQ, HLG, or 0 for SDR. */
static GstVideoTransferFunction
transfer_of (const GstVideoInfo *info)
{
  GstVideoTransferFunction transfer = info->colorimetry.transfer;

  return transfer == PQ || transfer == HLG ? transfer : 0;
}

gboolean
light_differs (const GstVideoInfo *from, const GstVideoInfo *to)
{
  return transfer_of (from) != transfer_of (to) ||
      (to_xyz (from) != to_xyz (to) && !GST_VIDEO_INFO_IS_GRAY (from) &&
          !GST_VIDEO_INFO_IS_GRAY (to));
}

static gdouble
dot (const gdouble *p, const gdouble *q)
{
  return p[0] * q[0] + p[1] * q[1] + p[2] * q[2];
}

/* With one column replaced, for Cramer's rule. */
static gdouble
determinant (const Matrix *matrix, gint column, const gdouble *replacement)
{
  gdouble sum = 0;

#define CELL(i, j) \
  ((j) == column ? replacement[(i) % 3] : (*matrix)[(i) % 3][j])
  for (gint i = 0; i < 3; i++)
    sum += CELL (i, 0) *
        (CELL (i + 1, 1) * CELL (i + 2, 2) - CELL (i + 2, 1) * CELL (i + 1, 2));
  return sum;
}

static void
to_nits (const GstVideoInfo *info, gdouble rgb[3])
{
  gdouble luminance;

  for (gint i = 0; i < 3; i++) {
    gdouble e = CLAMP (rgb[i], 0, 1), p = pow (e, 1 / m2);

    if (transfer_of (info) == PQ)
      rgb[i] = 10000 * pow (MAX (p - c1, 0) / (c2 - c3 * p), 1 / m1);
    else if (transfer_of (info) == HLG)
      rgb[i] = e <= 0.5 ? e * e / 3 : (exp ((e - c) / a) + b) / 12;
    else
      rgb[i] = SDR_WHITE * pow (e, 2.4);
  }
  luminance = dot ((*to_xyz (info))[1], rgb);
  for (gint i = 0; i < 3 && transfer_of (info) == HLG; i++)
    rgb[i] *= HLG_PEAK * pow (luminance, 0.2);
}

static gdouble
tone_curve (gdouble nits, gdouble peak)
{
  gdouble rho_hdr = 1 + 32 * pow (peak / 10000, 1 / 2.4),
          rho_sdr = 1 + 32 * pow (0.01, 1 / 2.4);
  gdouble p = log (1 + (rho_hdr - 1) * pow (MIN (nits / peak, 1), 1 / 2.4)) /
      log (rho_hdr);

  if (p <= 0.7399)
    p *= 1.077;
  else if (p < 0.9909)
    p = -1.151 * p * p + 2.7811 * p - 0.6302;
  else
    p = (p + 1) / 2;
  return (pow (rho_sdr, p) - 1) / (rho_sdr - 1);
}

static gdouble
pq_signal (gdouble nits)
{
  gdouble y = pow (MIN (nits / 10000, 1), m1);

  return pow ((c1 + c2 * y) / (1 + c3 * y), m2);
}

static gdouble
hlg_signal (gdouble nits, gdouble luminance)
{
  gdouble scene =
      nits > 0 ? nits / HLG_PEAK * pow (luminance / HLG_PEAK, -1 / 6.0) : 0;

  return scene <= 1 / 12.0 ? sqrt (3 * scene)
                           : a * log (12 * MIN (scene, 1) - b) + c;
}

void
convert_light (const GstVideoInfo *from, const GstVideoInfo *to, gdouble peak,
    gdouble rgb[3])
{
  gdouble xyz[3], most = 1e-30;

  if (isnan (rgb[0] + rgb[1] + rgb[2])) {
    rgb[0] = rgb[1] = rgb[2] = NAN;
    return;
  }
  to_nits (from, rgb);
  for (gint i = 0; i < 3 && transfer_of (to) == HLG; i++)
    rgb[i] = MIN (rgb[i], HLG_PEAK);
  for (gint i = 0; i < 3; i++)
    xyz[i] = dot ((*to_xyz (from))[i], rgb);
  for (gint i = 0; i < 3; i++) {
    gdouble own =
        determinant (to_xyz (to), i, xyz) / determinant (to_xyz (to), -1, xyz);

    rgb[i] = MAX (own, 0);
    most = MAX (most, own);
  }

  for (gint i = 0; i < 3; i++) {
    if (transfer_of (to) == PQ)
      rgb[i] = pq_signal (rgb[i]);
    else if (transfer_of (to) == HLG)
      rgb[i] = hlg_signal (rgb[i], xyz[1]);
    else if (transfer_of (from))
      rgb[i] =
          pow (rgb[i] / most, 1 / 2.4) * tone_curve (most, peak ? peak : 1000);
    else
      rgb[i] = pow (MIN (rgb[i] / SDR_WHITE, 1), 1 / 2.4);
  }
}
