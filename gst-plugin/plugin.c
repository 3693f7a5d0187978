/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "config.h"

#include "gstcrdebug.h"
#include "rotate/gstcudarotate.h"
#include "stabilize/gstcudastabilize.h"
#include "tensor/gstcudatensor.h"
#include "trianglesrc/gstcudatrianglesrc.h"

GST_DEBUG_CATEGORY (gst_cr_debug);

static gboolean
plugin_init (GstPlugin *plugin)
{
  GST_DEBUG_CATEGORY_INIT (gst_cr_debug, "cudarotate", 0,
      "cudarotate, cudastabilize, cudatensor and cudatrianglesrc");
  GST_INFO ("version " VERSION ", built with " EMBEDDED_CODE);

  return GST_ELEMENT_REGISTER (cudarotate, plugin) &&
      GST_ELEMENT_REGISTER (cudastabilize, plugin) &&
      GST_ELEMENT_REGISTER (cudatensor, plugin) &&
      GST_ELEMENT_REGISTER (cudatrianglesrc, plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, cudarotate,
    "Rotates and flips video on CUDA GPUs or the CPU (built with " EMBEDDED_CODE
    ")",
    plugin_init, VERSION, "LGPL", PACKAGE, "Unknown package origin")
