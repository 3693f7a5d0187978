/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The whole job for one file. */
#pragma once

#include "job.h"

/* Tells on standard error why it failed, or what it changed and could not carry
 * over. The output's name must have a FileType. Any thread may call this. */
gboolean convert (
    const Options *options, const gchar *input, const gchar *output);
