/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What tests of the elements' behaviour put in and read out. */
#pragma once

#include "rig.h"

/* Sets the caps "video/x-raw," `fields`, and returns a frame of zeros for them.
 */
GstBuffer *rig_start (Rig *rig, const gchar *fields);

/* The same, through the element. Asserts that the output has `expected`. */
GstBuffer *rig_check_caps (
    Rig *rig, const gchar *fields, const gchar *expected);

/* Asserts that the element refuses such frames, with one error like `pattern`.
 */
void rig_check_refusal (Rig *rig, const gchar *fields, const gchar *pattern);

void add_crop (GstBuffer *buffer, GstVideoRectangle rectangle);
void add_region (GstBuffer *buffer, gint id, GstVideoRectangle box);

/* The fields of CudaRotateTransform, or NULL. */
const GstStructure *transform_fields (GstBuffer *buffer);
void assert_matrix (const GValue *matrix, const gdouble *expected);

/* Emits map-to-input or map-to-output; FALSE if the answer is empty. */
gboolean emit_point (Rig *rig, const gchar *signal, gdouble *x, gdouble *y);
