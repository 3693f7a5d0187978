/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "config.h"

#include "files.h"

gchar *
write_temporary_file (const gchar *name, const gchar *text)
{
  gchar *path;

  g_close (g_file_open_tmp (name, &path, NULL), NULL);
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  return path;
}

gboolean
reads_lens_files (void)
{
#ifndef HAVE_LENS_FILES
  g_test_skip ("this build reads no lens files");
#endif
  return !g_test_failed ();
}
