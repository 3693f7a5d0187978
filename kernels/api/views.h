/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From the options to each item's view, the output's size and the maps. */
#pragma once

#include "api/frame.h"
#include "api/options.h"

typedef struct
{
  const CrOptions *options;
  CrSettings settings; /* the first item's */
  CrSize in;
  int count; /* 1 if all items are alike */
  int n_varying, varying[CR_N_OPTIONS]; /* the options that set them apart */
} CrViews;

bool cr_views_init (CrViews *views, const CrOptions *options,
    const CrFrameKind *in, CrFailure *failure);

/* `even` rounds a computed size for a subsampled format. */
bool cr_views_size (
    const CrViews *views, bool even, CrSize *size, CrFailure *failure);

/* Fills `count` maps. */
bool cr_views_map (
    const CrViews *views, CrSize out, CrMap *maps, CrFailure *failure);
