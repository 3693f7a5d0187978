/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <glib.h>

/* Runs a program to its end. A failure's message is what the program has said.
 * output, which may be NULL, gets its standard output. */
gboolean spawn (const gchar *const *command, gchar **output, GError **error);
