/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudatensor's side of negotiation, in NNStreamer's caps; see GstCrCapsRules.
 */
#pragma once

#include "gstcrcaps.h"
#include "gstcudatensorsettings.h"

GstCaps *gst_cuda_tensor_new_template_caps (GstPadDirection direction);

GstStructure *gst_cuda_tensor_map_structure (const CrView *view,
    GstPadDirection direction, const GstStructure *structure,
    GstCrFreedom freedom);

GstStructure *gst_cuda_tensor_choose_output (
    const GstCudaTensorSettings *settings, const GstCrCapsSearch *search,
    const GstStructure *allowed, gboolean natural);

gchar *gst_cuda_tensor_explain_refusal (const GstCudaTensorSettings *settings,
    const GstCrCapsSearch *search, const GstCaps *taken);

/* An item's size, from caps that were chosen with these settings. */
CrSize gst_cuda_tensor_size_from_caps (
    const GstCudaTensorSettings *settings, const GstCaps *caps);
