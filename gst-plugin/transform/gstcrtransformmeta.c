/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrtransformmeta.h"

#include "gstcrvalues.h"

#define META_NAME "CudaRotateTransform"

GType
gst_cr_transform_meta_api_get_type (void)
{
  static const gchar *no_tags[] = { NULL };
  static gsize type;

  if (g_once_init_enter (&type))
    g_once_init_leave (&type,
        gst_meta_register_custom (META_NAME, no_tags, NULL, NULL, NULL)->api);
  return type;
}

static GstCustomMeta *
add_meta (GstBuffer *buffer)
{
  return gst_buffer_add_custom_meta (
      gst_cr_transform_meta_remove (buffer), META_NAME);
}

static GValue
new_matrix (const GstCrMapping *mapping)
{
  CrAffine matrix = gst_cr_mapping_matrix (mapping);
  GValue value = G_VALUE_INIT;

  gst_cr_array_append (gst_value_array_init (&value, G_N_ELEMENTS (matrix.m)),
      matrix.m, G_N_ELEMENTS (matrix.m));
  return value;
}

static gboolean
has_matrix (GstBuffer *buffer, const GstCrMapping *mapping)
{
  GstMeta *meta =
      gst_buffer_get_meta (buffer, gst_cr_transform_meta_api_get_type ());
  GstStructure *fields =
      meta ? gst_custom_meta_get_structure ((GstCustomMeta *) meta) : NULL;
  const GValue *array = fields && gst_structure_n_fields (fields) == 1
      ? gst_structure_get_value (fields, "matrix")
      : NULL;
  CrAffine wanted = gst_cr_mapping_matrix (mapping);

  if (!array || !GST_VALUE_HOLDS_ARRAY (array) ||
      gst_value_array_get_size (array) != G_N_ELEMENTS (wanted.m))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (wanted.m); i++) {
    const GValue *number = gst_value_array_get_value (array, i);

    if (!G_VALUE_HOLDS_DOUBLE (number) ||
        g_value_get_double (number) != wanted.m[i])
      return FALSE;
  }
  return TRUE;
}

void
gst_cr_transform_meta_set (GstBuffer *buffer, const GstCrMapping *mapping)
{
  GstCustomMeta *meta;
  GValue matrix;

  if (mapping->map.bent) {
    add_meta (buffer);
    return;
  }
  if (has_matrix (buffer, mapping))
    return;
  meta = add_meta (buffer);
  matrix = new_matrix (mapping);
  gst_structure_take_value (
      gst_custom_meta_get_structure (meta), "matrix", &matrix);
  /* It stays on a pool's buffer: making it takes a tenth of a frame's host
   * time. */
  GST_META_FLAG_SET (meta, GST_META_FLAG_POOLED);
}

static void
set_ids (GstStructure *fields, const gint *ids, guint count)
{
  GValue array = G_VALUE_INIT;

  gst_value_array_init (&array, count);
  for (guint i = 0; i < count; i++) {
    GValue id = G_VALUE_INIT;

    g_value_set_int (g_value_init (&id, G_TYPE_INT), ids[i]);
    gst_value_array_append_and_take_value (&array, &id);
  }
  gst_structure_take_value (fields, "ids", &array);
}

void
gst_cr_transform_meta_set_batch (GstBuffer *buffer, CrPoint origin,
    const CrMap *maps, const gint *ids, guint count)
{
  GstStructure *fields = gst_custom_meta_get_structure (add_meta (buffer));
  GValue matrices = G_VALUE_INIT;

  gst_structure_set (fields, "count", G_TYPE_INT, (gint) count, NULL);
  set_ids (fields, ids, count);
  for (guint i = 0; i < count; i++) {
    if (maps[i].bent)
      return;
  }

  gst_value_array_init (&matrices, count);
  for (guint i = 0; i < count; i++) {
    GValue matrix =
        new_matrix (&(GstCrMapping){ .map = maps[i], .origin = origin });

    gst_value_array_append_and_take_value (&matrices, &matrix);
  }
  gst_structure_take_value (fields, "matrices", &matrices);
}

GstBuffer *
gst_cr_transform_meta_remove (GstBuffer *buffer)
{
  GType api = gst_cr_transform_meta_api_get_type ();
  GstMeta *meta;

  if (!gst_buffer_get_meta (buffer, api))
    return buffer;
  buffer = gst_buffer_make_writable (buffer);
  while ((meta = gst_buffer_get_meta (buffer, api))) {
    GST_META_FLAG_UNSET (meta, GST_META_FLAG_LOCKED);
    gst_buffer_remove_meta (buffer, meta);
  }
  return buffer;
}
