/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "cpu/simd/constants.h"

const Constants cr_constants = { PAIRS (1, 1), PAIRS (255, 255),
  PAIRS (CR_WHOLE, CR_WHOLE), PAIRS (0x8080, 0x8080), PAIRS (SIGN, 0) };
