/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "partial.h"

#include "job.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

struct Partial
{
  int fd;
  gboolean is_nameless;
  gchar *output, *path;
};

/* The name that the file has, or has for a moment, before it is the output. */
static gchar hidden_name[PATH_MAX];

static void
remove_and_die (int number)
{
  unlink (hidden_name);
  (void) raise (number);
}

void
partial_catch_signals (void)
{
  static const int fatal[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE,
    SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGABRT, SIGBUS, SIGSEGV };
  const struct sigaction action = { .sa_handler = remove_and_die,
    .sa_flags = SA_RESETHAND };
  struct sigaction before;

  for (guint i = 0; i < G_N_ELEMENTS (fatal); i++) {
    /* nohup's choice stands. */
    if (sigaction (fatal[i], NULL, &before) == 0 &&
        before.sa_handler != SIG_IGN)
      sigaction (fatal[i], &action, NULL);
  }
  /* A write past `ulimit -f` then fails as any other. */
  (void) signal (SIGXFSZ, SIG_IGN);
}

static gboolean
fail_to_write (const gchar *output, GError **error)
{
  return FAIL (error, "could not write %s: %s", output, g_strerror (errno));
}

Partial *
partial_new (const gchar *output, GError **error)
{
  g_autofree gchar *given = g_path_get_dirname (output),
                   *folder = realpath (given, NULL), *id = NULL;
  Partial *partial;

  if (!folder) {
    fail_to_write (output, error);
    return NULL;
  }
  if (g_file_test (output, G_FILE_TEST_EXISTS) &&
      !g_file_test (output, G_FILE_TEST_IS_REGULAR)) {
    (void) FAIL (error, "%s is there already, and is not a plain file", output);
    return NULL;
  }
  id = g_uuid_string_random ();
  g_snprintf (hidden_name, sizeof hidden_name, "%s/.%s.part", folder, id);

  /* A nameless file vanishes even on SIGKILL. FAT and NFS have none. */
  partial = g_new0 (Partial, 1);
  partial->output = g_strdup (output);
  partial->fd = g_file_test ("/proc/self/fd", G_FILE_TEST_IS_DIR)
      ? open (folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666)
      : -1;
  partial->is_nameless = partial->fd >= 0;
  if (!partial->is_nameless)
    partial->fd =
        open (hidden_name, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
  if (partial->fd < 0) {
    fail_to_write (output, error);
    partial_free (partial);
    return NULL;
  }
  partial->path = partial->is_nameless
      ? g_strdup_printf ("/proc/self/fd/%d", partial->fd)
      : g_strdup (hidden_name);
  return partial;
}

const gchar *
partial_path (const Partial *partial)
{
  return partial->path;
}

gboolean
partial_commit (Partial *partial, GError **error)
{
  GStatBuf earlier;

  /* A private output stays private, where the file system has modes. */
  if (g_stat (partial->output, &earlier) == 0)
    fchmod (partial->fd, earlier.st_mode & 0777);
  if (fsync (partial->fd) != 0 ||
      (partial->is_nameless &&
          linkat (AT_FDCWD, partial->path, AT_FDCWD, hidden_name,
              AT_SYMLINK_FOLLOW) != 0) ||
      g_rename (hidden_name, partial->output) != 0)
    return fail_to_write (partial->output, error);
  return TRUE;
}

void
partial_free (Partial *partial)
{
  if (partial->fd >= 0)
    close (partial->fd);
  unlink (hidden_name);
  g_free (partial->output);
  g_free (partial->path);
  g_free (partial);
}
