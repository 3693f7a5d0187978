/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What went wrong, for a program and for its user. */
#pragma once

#include <stdbool.h>

#include "cudarotate.h"

typedef struct
{
  CrStatus status;
  char text[512];
} CrFailure;

/* Returns false. `failure` may be NULL. */
bool cr_fail (CrFailure *failure, CrStatus status, const char *format, ...)
    __attribute__ ((format (printf, 3, 4)));

#define cr_refuse(failure, ...) \
  (cr_fail (failure, CR_ERROR_ARGUMENT, __VA_ARGS__), false)
#define cr_fail_for_memory(failure) \
  cr_fail (failure, CR_ERROR_MEMORY, "Out of memory")
