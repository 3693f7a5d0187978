/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Keeps input buffers from their producer until the GPU has read them. A thread
 * of its own lets them go, since the producer may be waiting for one of them
 * before it sends us another. */
#pragma once

#include "gstcrcompat.h"

/* Beyond either limit, the streaming thread waits: otherwise a producer that
 * outruns the GPU would grow its pool without end. */
#define GST_CR_MAX_KEPT_BUFFERS 8
#define GST_CR_MAX_KEPT_BYTES ((gsize) 128 << 20)

typedef struct _GstCrKeeper GstCrKeeper;

GstCrKeeper *gst_cr_keeper_new (GstCudaContext *context, GError **error);

/* Drains first. */
void gst_cr_keeper_free (GstCrKeeper *keeper);

/* Keeps `buffer`, which has one memory, until `stream` has done the work that
 * is now queued on it. That work must come after the reading of every earlier
 * buffer. Makes no call to the driver. */
void gst_cr_keeper_keep (
    GstCrKeeper *keeper, GstBuffer *buffer, GstCrStream *stream);

/* Blocks until every buffer has been let go. */
void gst_cr_keeper_drain (GstCrKeeper *keeper);
