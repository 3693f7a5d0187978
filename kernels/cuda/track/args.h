/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The blocks of the tracking kernels, whose argument is a CrTracking. */
#pragma once

#include "reference/track.h"

#define CR_PYRAMID_THREADS 128
#define CR_TRACK_THREADS 64
#define CR_TRACK_COMPARISONS (CR_PYRAMID_LEVELS * CR_TRACK_MAX_STEPS)
