/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The 360° mark, which stays only while the result is a whole sphere. */
#pragma once

#include "job.h"

#define SPHERE_MARK "the 360° mark"
#define SPHERE_POSE "the 360° mark's pose"

/* Whether cudarotate draws all of an equirectangular picture. It must then be
 * twice as wide as high, or there would be bars. */
gboolean sphere_is_drawn (const Job *job);

/* Whether a sphere is still one in a result of this size. `is_plain` tells that
 * it is equirectangular, whole and for one eye, as only that can be turned. */
gboolean sphere_stays (
    const Job *job, gboolean is_plain, gint width, gint height);

/* Whether the track is marked as such a sphere. */
gboolean sphere_is_plain (const AVStream *video);

/* Gives `output` the mark of `video`, if a sphere stays one. Returns whether it
 * does. */
gboolean sphere_mark_track (
    const Job *job, const AVStream *video, AVStream *output);

/* Whether an XMP packet has the mark. */
gboolean sphere_is_in_xmp (Span xmp);
