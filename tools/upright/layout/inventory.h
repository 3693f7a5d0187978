/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Names each part of the input that the output lacks, known to us or not. */
#pragma once

#include "job.h"

/* `tags` has those that FFmpeg read from the input, which clip/tags.c follows.
 */
void inventory_note_lost (
    const Job *job, const Layout *output, const AVDictionary *tags);

/* Whether a PNG's chunk holds as well for other pixels, and nothing else writes
 * it. */
gboolean inventory_can_carry (const Part *chunk);
