/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Brings GL textures within a kernel's reach without leaving the device: they
 * are copied from or to a GL buffer that is registered with CUDA. A GL memory's
 * own buffer would not do, as GStreamer asks for that in system memory.
 *
 * gl/ implements this; a build without libgstgl has gstcrinterop-none.c. */
#pragma once

#include "gstcrcompat.h"
#include "gstcrframe.h"

/* For one pad. */
typedef struct _GstCrInterop GstCrInterop;

GstCrInterop *gst_cr_interop_new (GstElement *element, GstPadDirection pad);
void gst_cr_interop_free (GstCrInterop *interop);

/* Gives the frame's image device addresses, for work on `stream`. Returns FALSE
 * if the frame has no textures, or they cannot be shared; the log says why. */
gboolean gst_cr_interop_map (GstCrInterop *interop, GstCudaContext *context,
    CUstream stream, GstCrFrame *frame);

/* Follows a map that succeeded. An output's textures get their pixels now. */
gboolean gst_cr_interop_unmap (GstCrInterop *interop, GError **error);
