/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A time as a luma code, in milliseconds that wrap, to measure a frame's age.
 */
#pragma once

#include <time.h>

#define STAMP_PERIOD 220

static inline long
microseconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static inline int
stamp_for (long time)
{
  return 16 + time / 1000 % STAMP_PERIOD;
}
