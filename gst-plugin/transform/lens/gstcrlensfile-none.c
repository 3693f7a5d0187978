/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* For a build without libyaml. */
#include "gstcrlensfile.h"

gboolean
gst_cr_lens_file_read (const gchar *path, CrLens *lens, GError **error)
{
  g_autofree gchar *name = g_filename_display_name (path);

  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
      "Cannot use the lens file \"%s\": this build reads none. Install "
      "libyaml, "
      "and build with -Dlens-files=enabled",
      name);
  return FALSE;
}
