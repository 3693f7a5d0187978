/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* For a build without OpenGL, where no frame has textures. */
#include "gstcrinterop.h"

GstCrInterop *
gst_cr_interop_new (GstElement *element, GstPadDirection pad)
{
  return NULL;
}

void
gst_cr_interop_free (GstCrInterop *interop)
{
}

gboolean
gst_cr_interop_map (GstCrInterop *interop, GstCudaContext *context,
    CUstream stream, GstCrFrame *frame)
{
  return FALSE;
}

gboolean
gst_cr_interop_unmap (GstCrInterop *interop, GError **error)
{
  g_return_val_if_reached (FALSE);
}
