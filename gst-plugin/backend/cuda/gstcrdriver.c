/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrdriver.h"

#include <gmodule.h>

GstCrDriver gst_cr_driver;

/* cuda.h renames some functions to their current version. */
#define FIND(name) \
  found &= g_module_symbol ( \
      module, G_STRINGIFY (name), (gpointer *) &gst_cr_driver.name);

gboolean
gst_cr_driver_load (void)
{
  GModule *module =
      g_module_open ("libcuda.so.1", G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  gboolean found = TRUE;

  if (!module)
    return FALSE;
  GST_CR_DRIVER_FUNCTIONS (FIND)
  return found;
}
