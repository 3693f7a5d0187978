/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "partial.h"

#include "job.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

#define MAX_LINKS 40

struct Partial
{
  gint is_taken;
  int fd;
  gboolean is_nameless;
  gchar *output, *path;
  /* The name that it has, or has for a moment, before it is the output. */
  gchar hidden_name[PATH_MAX];
};

/* Static, for the signal handler. */
static Partial partials[MAX_PARTIALS];

static void
remove_and_die (int number)
{
  for (guint i = 0; i < MAX_PARTIALS; i++)
    unlink (partials[i].hidden_name);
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
fail_to_write (const Partial *partial, GError **error)
{
  return FAIL (
      error, "could not write %s: %s", partial->output, g_strerror (errno));
}

/* Unlike realpath(), this takes a link whose target is yet to be made. */
static gchar *
follow_links (const gchar *start)
{
  gchar *path = g_strdup (start);

  for (guint i = 0; i < MAX_LINKS; i++) {
    g_autofree gchar *target = g_file_read_link (path, NULL),
                     *folder = g_path_get_dirname (path);

    if (!target)
      break;
    g_free (path);
    path = g_build_filename (
        g_path_is_absolute (target) ? "" : folder, target, NULL);
  }
  return path;
}

static gboolean
create (Partial *partial, GError **error)
{
  g_autofree gchar *given = g_path_get_dirname (partial->output),
                   *id = g_uuid_string_random (),
                   *folder = realpath (given, NULL);
  GStatBuf earlier = { .st_mode = S_IFREG | S_IWUSR };

  if (!folder)
    return fail_to_write (partial, error);
  g_lstat (partial->output, &earlier);
  if (!S_ISREG (earlier.st_mode) || !(earlier.st_mode & 0222))
    return FAIL (error, "%s is there already, and is %s", partial->output,
        S_ISREG (earlier.st_mode) ? "read-only" : "not a plain file");
  g_snprintf (partial->hidden_name, PATH_MAX, "%s/.%s.part", folder, id);

  /* A nameless file vanishes even on SIGKILL. FAT and NFS have none. */
  partial->fd = open (folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  partial->is_nameless = partial->fd >= 0;
  if (!partial->is_nameless)
    partial->fd = open (
        partial->hidden_name, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
  if (partial->fd < 0)
    return fail_to_write (partial, error);
  partial->path = g_strdup_printf ("/proc/self/fd/%d", partial->fd);
  return TRUE;
}

Partial *
partial_new (const gchar *output, GError **error)
{
  Partial *partial = partials;

  while (!g_atomic_int_compare_and_exchange (&partial->is_taken, FALSE, TRUE))
    partial = &partials[(partial - partials + 1) % MAX_PARTIALS];
  partial->fd = -1;
  partial->output = follow_links (output);
  if (!create (partial, error))
    g_clear_pointer (&partial, partial_free);
  return partial;
}

const gchar *
partial_path (const Partial *partial)
{
  return partial->path;
}

gboolean
write_all (int fd, const guint8 *data, gsize size)
{
  for (gssize count; size > 0; data += count, size -= count) {
    count = write (fd, data, size);
    if (count < 0)
      return FALSE;
  }
  return TRUE;
}

gboolean
partial_write (Partial *partial, GBytes *bytes, GError **error)
{
  Span all = span_of (bytes);

  return write_all (partial->fd, all.data, all.size) ||
      fail_to_write (partial, error);
}

/* Within one file system the kernel copies, or shares the blocks. */
gboolean
partial_copy (
    Partial *partial, const gchar *path, GBytes *bytes, GError **error)
{
  int input = open (path, O_RDONLY | O_CLOEXEC);
  Span rest = span_of (bytes);
  gssize count;

  while ((count = copy_file_range (
              input, NULL, partial->fd, NULL, rest.size, 0)) > 0)
    rest = span_after (rest, count);
  close (input);
  return write_all (partial->fd, rest.data, rest.size) ||
      fail_to_write (partial, error);
}

gboolean
partial_commit (Partial *partial, const struct stat *input, GError **error)
{
  const struct timespec times[] = { { .tv_nsec = UTIME_OMIT }, input->st_mtim };
  gboolean replaces = g_file_test (partial->output, G_FILE_TEST_EXISTS);

  /* Not every file system has these. */
  fchmod (partial->fd, input->st_mode & 0777);
  futimens (partial->fd, times);
  /* Only a file that is replaced could be lost to a power cut. Closing a
   * duplicate makes NFS report a full disk. */
  if ((replaces ? fsync (partial->fd) : close (dup (partial->fd))) != 0 ||
      (partial->is_nameless &&
          linkat (AT_FDCWD, partial->path, AT_FDCWD, partial->hidden_name,
              AT_SYMLINK_FOLLOW) != 0) ||
      g_rename (partial->hidden_name, partial->output) != 0)
    return fail_to_write (partial, error);
  return TRUE;
}

void
partial_free (Partial *partial)
{
  if (partial->fd >= 0)
    close (partial->fd);
  unlink (partial->hidden_name);
  g_clear_pointer (&partial->output, g_free);
  g_clear_pointer (&partial->path, g_free);
  g_atomic_int_set (&partial->is_taken, FALSE);
}
