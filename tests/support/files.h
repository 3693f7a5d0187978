/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Files that tests give to the elements. */
#pragma once

#include <glib/gstdio.h>

/* Returns its path. `name` is a template, as for g_file_open_tmp. */
gchar *write_temporary_file (const gchar *name, const gchar *text);

/* If this build does not, it skips the test. */
gboolean reads_lens_files (void);
