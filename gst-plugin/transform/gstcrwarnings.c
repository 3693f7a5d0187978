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
gst_cr_warnings_check_plan (GstCrWarnings *warnings,
    const GstCrPlanner *planner, const GstVideoInfo *in)
{
  GstVideoMultiviewMode views = GST_VIDEO_INFO_MULTIVIEW_MODE (in);

  if (planner->fields == GST_CR_FIELDS_LOST)
    gst_cr_warnings_post (warnings,
        "This turn or scaling mixes the two fields of interlaced video; put "
        "deinterlace before this element");
  if (views >= GST_VIDEO_MULTIVIEW_MODE_SIDE_BY_SIDE &&
      views <= GST_VIDEO_MULTIVIEW_MODE_CHECKERBOARD &&
      gst_cr_mapping_moves (&planner->mapping, in))
    gst_cr_warnings_post (warnings,
        "This frame packs two stereo views (multiview-mode), but is moved as "
        "one picture");
}

void
gst_cr_warnings_reset (GstCrWarnings *warnings)
{
  g_clear_pointer (&warnings->posted, g_slist_free);
}
