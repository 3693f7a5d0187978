/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An output in the making. Until it is committed, an earlier file of its name
 * is untouched, and neither a failure nor a signal leaves anything behind. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

/* How many there may be at a time. */
#define MAX_PARTIALS 16

typedef struct Partial Partial;

void partial_catch_signals (void);

/* If `output` is a link, its target is written. */
Partial *partial_new (const gchar *output, GError **error);
void partial_free (Partial *partial);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Partial, partial_free)

/* An absolute name under which to write it and read it back. */
const gchar *partial_path (const Partial *partial);
gboolean partial_write (Partial *partial, GBytes *bytes, GError **error);
/* `bytes` are those of the file at `path`. */
gboolean partial_copy (
    Partial *partial, const gchar *path, GBytes *bytes, GError **error);

/* Gives it the input's mode and modification time, and its name. */
gboolean partial_commit (
    Partial *partial, const struct stat *input, GError **error);

/* Goes on after short writes. */
gboolean write_all (int fd, const guint8 *data, gsize size);
