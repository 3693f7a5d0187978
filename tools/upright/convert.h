/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The whole job for one file. */
#pragma once

#include "job.h"

/* Tells on standard error why it failed, or what it could not carry over. The
 * output's name must have a FileType. */
gboolean convert (
    const Options *options, const gchar *input, const gchar *output);

/* Prints one line about a file, whose name may be any bytes. */
void tell (const gchar *path, const gchar *text);
