/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrcapskind.h"

#include "gstcrformat.h"
#include "gstcrgpu.h"

GstCrMemory
gst_cr_caps_memory_at (const GstCaps *caps, guint index)
{
  const GstCapsFeatures *features = gst_caps_get_features (caps, index);

  if (gst_caps_features_contains (features, GST_CR_CUDA_FEATURE))
    return GST_CR_MEMORY_CUDA;
  return gst_caps_features_contains (features, GST_CR_GL_FEATURE)
      ? GST_CR_MEMORY_GL
      : GST_CR_MEMORY_SYSTEM;
}

GstCrMemory
gst_cr_caps_memory (const GstCaps *caps)
{
  return gst_cr_caps_memory_at (caps, 0);
}

gboolean
gst_cr_caps_are_cuda (const GstCaps *caps)
{
  return gst_cr_caps_memory (caps) == GST_CR_MEMORY_CUDA;
}

gboolean
gst_cr_caps_are_video (const GstCaps *caps)
{
  return gst_structure_has_name (
      gst_caps_get_structure (caps, 0), "video/x-raw");
}

GstCapsFeatures *
gst_cr_memory_new_features (GstCrMemory memory)
{
  return memory == GST_CR_MEMORY_SYSTEM
      ? NULL
      : gst_caps_features_new_single (memory == GST_CR_MEMORY_CUDA
                ? GST_CR_CUDA_FEATURE
                : GST_CR_GL_FEATURE);
}

gboolean
gst_cr_caps_name_feature (const GstCaps *caps, const gchar *feature)
{
  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    const GstCapsFeatures *features = gst_caps_get_features (caps, i);

    if (!gst_caps_features_is_any (features) &&
        gst_caps_features_contains (features, feature))
      return TRUE;
  }
  return FALSE;
}

static gboolean
is_usable (GstCapsFeatures *features, GstStructure *structure, gpointer unused)
{
  return !gst_caps_features_contains (features, GST_CR_CUDA_FEATURE) ||
      !gst_cr_gpu_find_obstacle ();
}

GstCaps *
gst_cr_caps_keep_usable (GstCaps *caps)
{
  caps = gst_caps_make_writable (caps);
  gst_caps_filter_and_map_in_place (caps, is_usable, NULL);
  return caps;
}

static GstCaps *
set_overlays (GstCaps *caps, gboolean has_overlays)
{
  GstCaps *changed = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    GstCapsFeatures *features =
        gst_caps_features_copy (gst_caps_get_features (caps, i));

    gst_caps_features_remove (features, GST_CR_OVERLAY_FEATURE);
    if (has_overlays)
      gst_caps_features_add (features, GST_CR_OVERLAY_FEATURE);
    changed = gst_caps_merge_structure_full (changed,
        gst_structure_copy (gst_caps_get_structure (caps, i)), features);
  }
  gst_caps_unref (caps);
  return changed;
}

GstCaps *
gst_cr_caps_with_overlays (GstCaps *caps)
{
  return set_overlays (caps, TRUE);
}

GstCaps *
gst_cr_caps_without_overlays (GstCaps *caps)
{
  return set_overlays (caps, FALSE);
}

GstCaps *
gst_cr_caps_allow_overlays (GstCaps *caps)
{
  return gst_caps_merge (caps, gst_cr_caps_with_overlays (gst_caps_ref (caps)));
}
