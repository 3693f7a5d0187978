/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An output in the making. Until it is committed, an earlier file of its name
 * is untouched, and neither a failure nor a signal leaves anything behind.
 * There is one at a time. */
#pragma once

#include <glib.h>

typedef struct Partial Partial;

void partial_catch_signals (void);

Partial *partial_new (const gchar *output, GError **error);
/* An absolute name under which to write it and read it back. */
const gchar *partial_path (const Partial *partial);
gboolean partial_commit (Partial *partial, GError **error);
void partial_free (Partial *partial);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Partial, partial_free)
