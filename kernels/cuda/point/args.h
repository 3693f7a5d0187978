/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The argument of the point mixer. */
#pragma once

#include "cuda/read/args.h"

/* The samples that a thread has under way at once. */
#define CR_POINT_RUN 4

/* It holds the item, so a moving angle needs no upload. */
typedef struct
{
  CrStagedArgs staged;
  CrItem item;
} CrPointArgs;
