/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "cpu/simd/lanes.h"

#define cr_constants CR_FOR_ISA (cr_constants)

/* GCC 12 builds a constant that it can see anew at each use, which costs the
 * tightest loops a fifth. It reads these from memory. */
typedef struct
{
  Halves one, low_byte, whole, byte_signs, low_signs;
} Constants;

extern const Constants cr_constants;
