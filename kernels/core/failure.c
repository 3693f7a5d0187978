/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "core/failure.h"

#include <stdarg.h>
#include <stdio.h>

bool
cr_fail (CrFailure *failure, CrStatus status, const char *format, ...)
{
  va_list args;

  if (!failure)
    return false;
  failure->status = status;
  va_start (args, format);
  vsnprintf (failure->text, sizeof failure->text, format, args);
  va_end (args);
  return false;
}
