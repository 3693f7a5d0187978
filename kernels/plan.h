/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Turns a map and a format into a job, all but its images. */
#pragma once

#include "geometry/map.h"

typedef struct
{
  CrFormat format;
  CrSize in, out;
  CrAffine map; /* output to input */
  CrFilter filter;
  CrBorder border;
  CrSample background[CR_MAX_PLANES]; /* for each layer */
  /* Whether chroma lies on its first luma pixel, not between two. */
  bool cosited_x, cosited_y;
  /* 1 where a crop starts on the second luma pixel of a chroma sample. The
   * source image then starts with that chroma sample. */
  int phase_x, phase_y;
} CrScene;

/* A lossless turn where there is one, otherwise a warp. */
void cr_plan_picture (const CrScene *scene, CrJob *job);

/* Fills job->warp, with every layer at the output's full resolution. */
void cr_plan_tensor (const CrScene *scene, CrJob *job);

/* Sets one channel to give (byte * scale - mean) / std. */
void cr_tensor_normalize (
    CrTensor *tensor, int channel, double scale, double mean, double std);
