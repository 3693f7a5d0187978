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
new_matrix (CrAffine matrix)
{
  GValue value = G_VALUE_INIT;

  gst_cr_array_append (gst_value_array_init (&value, G_N_ELEMENTS (matrix.m)),
      matrix.m, G_N_ELEMENTS (matrix.m));
  return value;
}

/* A meta stays on a pool's buffer, and its numbers are overwritten: making it
 * would take a tenth of a frame's host time, and half of a batch's. */
static GstStructure *
add_pooled_meta (GstBuffer *buffer)
{
  GstCustomMeta *meta = add_meta (buffer);

  GST_META_FLAG_SET (meta, GST_META_FLAG_POOLED);
  return gst_custom_meta_get_structure (meta);
}

/* NULL unless there is a meta with that many fields. */
static GstStructure *
find_fields (GstBuffer *buffer, gint n_fields)
{
  GstMeta *meta =
      gst_buffer_get_meta (buffer, gst_cr_transform_meta_api_get_type ());
  GstStructure *fields =
      meta ? gst_custom_meta_get_structure ((GstCustomMeta *) meta) : NULL;

  return fields && gst_structure_n_fields (fields) == n_fields ? fields : NULL;
}

static gboolean
is_array_of (const GValue *array, guint length)
{
  return array && G_VALUE_TYPE (array) == GST_TYPE_ARRAY &&
      gst_value_array_get_size (array) == length;
}

/* NULL if the element has another type. */
static GValue *
element_of (const GValue *array, guint index, GType type)
{
  GValue *element = (GValue *) gst_value_array_get_value (array, index);

  return G_VALUE_TYPE (element) == type ? element : NULL;
}

static gboolean
overwrite_matrix (const GValue *array, CrAffine matrix)
{
  if (!is_array_of (array, G_N_ELEMENTS (matrix.m)))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (matrix.m); i++) {
    GValue *number = element_of (array, i, G_TYPE_DOUBLE);

    if (!number)
      return FALSE;
    g_value_set_double (number, matrix.m[i]);
  }
  return TRUE;
}

void
gst_cr_transform_meta_set (GstBuffer *buffer, const GstCrMapping *mapping)
{
  CrAffine matrix = gst_cr_mapping_matrix (mapping);
  GstStructure *fields = find_fields (buffer, 1);

  if (!gst_cr_mapping_is_affine (mapping)) {
    add_meta (buffer);
  } else if (!fields ||
      !overwrite_matrix (gst_structure_get_value (fields, "matrix"), matrix)) {
    GValue value = new_matrix (matrix);

    gst_structure_take_value (add_pooled_meta (buffer), "matrix", &value);
  }
}

static gboolean
overwrite_batch (GstStructure *fields, CrPoint origin, const CrMap *maps,
    const gint *ids, guint count)
{
  const GValue *id_array = gst_structure_get_value (fields, "ids"),
               *matrices = gst_structure_get_value (fields, "matrices");
  gint stated;

  if (!gst_structure_get_int (fields, "count", &stated) ||
      stated != (gint) count || !is_array_of (id_array, count) ||
      !is_array_of (matrices, count))
    return FALSE;
  for (guint i = 0; i < count; i++) {
    GValue *id = element_of (id_array, i, G_TYPE_INT);

    if (!id || maps[i].bent ||
        !overwrite_matrix (gst_value_array_get_value (matrices, i),
            gst_cr_map_matrix (&maps[i], origin)))
      return FALSE;
    g_value_set_int (id, ids[i]);
  }
  return TRUE;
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
  GstStructure *fields = find_fields (buffer, 3);
  GValue matrices = G_VALUE_INIT;

  if (fields && overwrite_batch (fields, origin, maps, ids, count))
    return;
  fields = add_pooled_meta (buffer);
  gst_structure_set (fields, "count", G_TYPE_INT, (gint) count, NULL);
  set_ids (fields, ids, count);
  for (guint i = 0; i < count; i++) {
    if (maps[i].bent)
      return;
  }

  gst_value_array_init (&matrices, count);
  for (guint i = 0; i < count; i++) {
    GValue matrix = new_matrix (gst_cr_map_matrix (&maps[i], origin));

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
