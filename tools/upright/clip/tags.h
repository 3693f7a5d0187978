/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A clip's tags and chapters. */
#pragma once

#include "job.h"

/* All but those that describe the input's own coding. */
AVDictionary *tags_select (const AVDictionary *tags);

/* Whether its loss is worth a note: it says something, and is no repeat. */
gboolean tags_matter (const AVDictionary *tags, const AVDictionaryEntry *tag);

/* Its name among the losses. */
gchar *tags_name (const gchar *key);

/* Gives the muxer the file's tags and chapters, the latter moved back by
 * `origin`. */
void tags_copy (const Job *job, const AVFormatContext *input, gint64 origin,
    AVFormatContext *muxer);

/* Notes what the muxer was given and the file that it wrote does not have. */
void tags_note_lost (const Job *job, const AVFormatContext *input,
    const AVFormatContext *muxer, const AVFormatContext *written);
