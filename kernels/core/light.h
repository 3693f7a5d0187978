/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What light a signal stands for, in real numbers. Only the planner asks. */
#pragma once

/* Every SDR transfer counts as a display's power of CR_SDR_GAMMA. */
typedef enum
{
  CR_TRANSFER_SDR,
  CR_TRANSFER_PQ,
  CR_TRANSFER_HLG,
} CrTransfer;

/* BT.601's, sRGB's and unknown ones count as BT.709's, as in every player. */
typedef enum
{
  CR_PRIMARIES_BT709,
  CR_PRIMARIES_BT2020,
  CR_PRIMARIES_P3,
  CR_PRIMARIES_ADOBE_RGB,
} CrPrimaries;

#define CR_SDR_GAMMA 2.4

/* HLG's reference display multiplies a scene by this power of its luminance. */
#define CR_HLG_BOOST 0.2

#ifndef __cplusplus
typedef struct
{
  double m[3][3];
} CrLightMatrix;

/* The cd/m2 of a signal of 1: for SDR its white within HDR, and for HLG on the
 * reference display. */
double cr_transfer_nits (CrTransfer transfer);

/* Signal and light both run from 0 to 1. HLG's light is the scene's. */
double cr_transfer_to_light (CrTransfer transfer, double signal);
double cr_transfer_to_signal (CrTransfer transfer, double light);

/* The SDR signal for a grey of `nits`, by the curve of BT.2446's method A. */
double cr_tone_curve (double nits, double peak);

/* The share of red, green or blue in white's luminance. */
double cr_primary_luminance (CrPrimaries primaries, int primary);

CrLightMatrix cr_gamut_matrix (CrPrimaries to, CrPrimaries from);

/* Replaces an sRGB colour by the signals that show the same. */
void cr_signals_from_srgb (
    CrTransfer transfer, CrPrimaries primaries, double *rgb);
#endif
