/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The driver's failures and libgstcuda's contexts, in GStreamer's terms. */
#pragma once

#include "gstcrcompat.h"
#include "cuda/driver/driver.h"

/* Returns FALSE. Kernels that cannot be loaded give a GST_LIBRARY_ERROR. */
gboolean gst_cr_set_error (GError **error, const CrFailure *failure);

/* Logs a failure that no caller could act on. */
void gst_cr_log_failure (const CrFailure *failure);

/* Sets `error` if `result` is a failure. `doing` completes "Could not ...". */
gboolean gst_cr_cuda_check (
    CUresult result, const gchar *doing, GError **error);

/* Pop it with gst_cuda_context_pop. */
gboolean gst_cr_context_push (GstCudaContext *context, GError **error);
