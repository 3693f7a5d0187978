/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The boxes of an .mp4 or .mov that FFmpeg's muxer does not write. */
#pragma once

#include "job.h"

/* The longest place that boxes_amend() keeps whole. */
#define MAX_PLACE_LENGTH 23

/* Gives the finished output the input's XMP, and its place, if it has one, in
 * the only box that Android reads. With `loses_sphere`, XMP that tells of one
 * is left out. */
gboolean boxes_amend (
    const Job *job, const gchar *place, gboolean loses_sphere, GError **error);
