/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* CudaRotateTransform, the custom meta that leads from an element's output back
 * to its input. */
#pragma once

#include "gstcrmapping.h"

/* The first call registers the meta. */
GType gst_cr_transform_meta_api_get_type (void);

/* These two need a writable buffer. A bent map leaves the meta without its
 * matrix. */
void gst_cr_transform_meta_set (GstBuffer *buffer, const GstCrMapping *mapping);

/* For a batch: one map and one id for each of `count` items, which is not 0. */
void gst_cr_transform_meta_set_batch (GstBuffer *buffer, CrPoint origin,
    const CrMap *maps, const gint *ids, guint count);

/* Takes `buffer`, and returns it without the meta; a copy if it is not
 * writable. */
GstBuffer *gst_cr_transform_meta_remove (GstBuffer *buffer);
