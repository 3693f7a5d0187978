/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What went wrong, for a program and for its user. */
#pragma once

#include <stdbool.h>

typedef enum
{
  CR_OK,
  CR_ERROR_ARGUMENT,
  CR_ERROR_MEMORY,
  CR_ERROR_NO_GPU, /* no driver, or none that can run the kernels */
  CR_ERROR_CUDA,
} CrStatus;

typedef struct
{
  CrStatus status;
  char text[512];
} CrFailure;

/* Returns false. `failure` may be NULL. */
bool cr_fail (CrFailure *failure, CrStatus status, const char *format, ...)
    __attribute__ ((format (printf, 3, 4)));
