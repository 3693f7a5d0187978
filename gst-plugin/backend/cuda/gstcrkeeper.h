/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Keeps input buffers from their producer until the GPU has read them. A thread
 * of its own lets them go, since the producer may be waiting for one of them
 * before it sends us another. */
#pragma once

#include "gstcrcompat.h"

/* Beyond either, the streaming thread waits: otherwise a producer that outruns
 * the GPU would grow its pool without end. */
#define GST_CR_MAX_KEPT_BUFFERS 8
#define GST_CR_MAX_KEPT_BYTES ((gsize) 128 << 20)

typedef struct _GstCrKeeper GstCrKeeper;

GstCrKeeper *gst_cr_keeper_new (GstCudaContext *context, GError **error);

/* Drains first. */
void gst_cr_keeper_free (GstCrKeeper *keeper);

/* `buffer` has one memory. It, and all before it, have been read once `stream`
 * has done the work that it has now. Calls no driver. */
void gst_cr_keeper_keep (
    GstCrKeeper *keeper, GstBuffer *buffer, GstCrStream *stream);

/* Blocks until every buffer has been let go. */
void gst_cr_keeper_drain (GstCrKeeper *keeper);
