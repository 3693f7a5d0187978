/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Many files into one folder. */
#pragma once

#include "job.h"

/* Works on one file for each core, goes on after a failure, and returns whether
 * there was none. */
gboolean batch_convert (
    const Options *options, const GPtrArray *inputs, const gchar *folder);
