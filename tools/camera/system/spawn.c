/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "system/spawn.h"

#include "system/problem.h"

gboolean
spawn (const gchar *const *command, gchar **output, GError **error)
{
  g_autofree gchar *complaint = NULL;
  gint status;

  return g_spawn_sync (NULL, (gchar **) command, NULL, G_SPAWN_SEARCH_PATH,
             NULL, NULL, output, &complaint, &status, error) &&
      (g_spawn_check_wait_status (status, NULL) ||
          fail (error, PROBLEM_LASTING, "%s", g_strchomp (complaint)));
}
