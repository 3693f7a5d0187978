/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrwarnings.h"

#include "gstcrdebug.h"

void
gst_cr_warnings_post (GstCrWarnings *warnings, const gchar *text)
{
  if (g_slist_find (warnings->posted, text))
    return;
  warnings->posted = g_slist_prepend (warnings->posted, (gpointer) text);
  GST_ELEMENT_WARNING (warnings->element, STREAM, FORMAT, ("%s", text), (NULL));
}

void
gst_cr_warnings_reset (GstCrWarnings *warnings)
{
  g_clear_pointer (&warnings->posted, g_slist_free);
}
