/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Applies one correction to frames, in the caller's thread and with no queue.
 */
#pragma once

#include "correction/correction.h"

typedef struct Corrector Corrector;

/* It takes a copy of the correction. Every result fits the output caps. */
Corrector *corrector_new (Correction *correction, GstCaps *output);
void corrector_free (Corrector *corrector);

/* A sample's info may hold its stream's GST_TAG_IMAGE_ORIENTATION. */
GstSample *corrector_apply (
    Corrector *corrector, GstSample *frame, GError **error);

/* The same for a single frame. */
GstSample *correct_once (
    Correction *correction, GstCaps *output, GstSample *frame, GError **error);

/* A plain grey frame; the caps give the format and size. */
GstSample *plain_frame_new (GstCaps *caps);
