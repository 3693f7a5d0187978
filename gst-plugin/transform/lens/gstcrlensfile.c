/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrlensfile.h"

#include <math.h>
#include <string.h>

#include "gstcrdocument.h"

#define refuse gst_cr_document_refuse

/* OpenCV's longest list of coefficients. */
#define MAX_NUMBERS 14

typedef struct
{
  const gchar *key;
  gint count;
  gdouble value[MAX_NUMBERS];
} Numbers;

/* Ignores case, as OpenCV's samples have differed in it. A null is absent. */
static JsonNode *
find (JsonNode *parent, const gchar *key)
{
  JsonObjectIter members;
  const gchar *name;
  JsonNode *node;

  if (!parent || !JSON_NODE_HOLDS_OBJECT (parent))
    return NULL;
  json_object_iter_init (&members, json_node_get_object (parent));
  while (json_object_iter_next (&members, &name, &node)) {
    if (g_ascii_strcasecmp (name, key) == 0 && !JSON_NODE_HOLDS_NULL (node))
      return node;
  }
  return NULL;
}

static gchar *
text_of (JsonNode *node)
{
  if (!JSON_NODE_HOLDS_VALUE (node))
    return g_strdup (JSON_NODE_HOLDS_NULL (node) ? "null" : "...");
  if (json_node_get_value_type (node) == G_TYPE_STRING)
    return g_strstrip (g_strdup (json_node_get_string (node)));
  return json_to_string (node, FALSE);
}

/* Takes a number, a list of them, or a list of rows. */
static gboolean
add_numbers (Numbers *numbers, JsonNode *node, gint depth, GError **error)
{
  g_autofree gchar *text = NULL;
  gchar *end;
  gdouble value;

  if (JSON_NODE_HOLDS_ARRAY (node) && depth < 2) {
    JsonArray *array = json_node_get_array (node);

    for (guint i = 0; i < json_array_get_length (array); i++) {
      if (!add_numbers (
              numbers, json_array_get_element (array, i), depth + 1, error))
        return FALSE;
    }
    return TRUE;
  }

  text = text_of (node);
  value = g_ascii_strtod (text, &end);
  if (end == text || *end || !isfinite (value))
    return refuse (error, "%s holds \"%s\", which is not a finite number",
        numbers->key, g_utf8_strlen (text, -1) > 40 ? "..." : text);
  if (numbers->count == MAX_NUMBERS)
    return refuse (error, "%s holds too many numbers", numbers->key);
  numbers->value[numbers->count++] = value;
  return TRUE;
}

/* `count` is how many there must be, or 0. */
static gboolean
read_numbers (JsonNode *parent, const gchar *key, gint count, Numbers *numbers,
    GError **error)
{
  JsonNode *node = find (parent, key), *data = find (node, "data");

  *numbers = (Numbers){ .key = key };
  if (!node)
    return refuse (error, "the key %s is missing", key);
  if (!data && JSON_NODE_HOLDS_OBJECT (node))
    return refuse (error, "the key data is missing from %s", key);
  if (!add_numbers (numbers, data ? data : node, 0, error))
    return FALSE;
  return !count || numbers->count == count ||
      refuse (error, "%s holds %d numbers, not %d", key, numbers->count, count);
}

static gboolean
to_side (const Numbers *numbers, gint index, gint *side, GError **error)
{
  gdouble value = numbers->value[index];

  if (value < 1 || value > 1e6 || value != floor (value))
    return refuse (error, "%s holds %g, which is not a size in pixels",
        numbers->key, value);
  *side = (gint) value;
  return TRUE;
}

static gboolean
read_side (JsonNode *parent, const gchar *key, gint *side, GError **error)
{
  Numbers numbers;

  return read_numbers (parent, key, 1, &numbers, error) &&
      to_side (&numbers, 0, side, error);
}

/* A fourth column is a stereo pair's baseline, which moves no pixel. */
static gboolean
read_camera (JsonNode *parent, const gchar *key, gint columns, gdouble m[9],
    GError **error)
{
  Numbers numbers;

  if (!read_numbers (parent, key, 3 * columns, &numbers, error))
    return FALSE;
  for (gint i = 0; i < 9; i++)
    m[i] = numbers.value[i / 3 * columns + i % 3];
  if (m[3] != 0 || m[6] != 0 || m[7] != 0 || m[8] != 1)
    return refuse (error,
        "%s does not have the rows (fx, 0, cx), (0, fy, cy) and (0, 0, 1)",
        key);
  if (fmin (m[0], m[4]) < 1e-3 || fmax (m[0], m[4]) > 1e9)
    return refuse (error,
        "%s has the focal lengths %g and %g, which no camera has", key, m[0],
        m[4]);
  return TRUE;
}

static gboolean
read_rectification (JsonNode *root, CrLens *lens, GError **error)
{
  const gdouble *m = lens->rectification;
  Numbers numbers;

  if (!read_numbers (root, "rectification_matrix", 9, &numbers, error))
    return FALSE;
  memcpy (lens->rectification, numbers.value, sizeof lens->rectification);
  return fabs (m[0] * (m[4] * m[8] - m[5] * m[7]) -
             m[1] * (m[3] * m[8] - m[5] * m[6]) +
             m[2] * (m[3] * m[7] - m[4] * m[6]) - 1) < 0.1 ||
      refuse (error, "rectification_matrix is not a rotation");
}

static gboolean
read_distortion (
    JsonNode *parent, const gchar *key, CrLens *lens, GError **error)
{
  gboolean fisheye = lens->model == CR_LENS_FISHEYE;
  gboolean known;
  Numbers k;

  if (!read_numbers (parent, key, 0, &k, error))
    return FALSE;
  /* OpenCV pads its rational model to 14 with zeros. */
  known = k.count == 4 || k.count == 5 || k.count == 8 || k.count == 12 ||
      k.count == 14;
  for (gint i = fisheye ? 4 : 8; i < k.count; i++)
    known &= k.value[i] == 0;
  if (!known)
    return refuse (error, "%s holds %d numbers, which is an unknown model: %s",
        key, k.count,
        fisheye ? "a fisheye has 4"
                : "a pinhole has 4, 5 or 8, without thin prism or tilt");
  memcpy (lens->distortion, k.value, sizeof lens->distortion);
  return TRUE;
}

static gboolean
read_flag (JsonNode *root, const gchar *key, gboolean *flag, GError **error)
{
  JsonNode *node = find (root, key);
  g_autofree gchar *text = node ? text_of (node) : g_strdup ("0");

  *flag = g_str_equal (text, "1") || g_ascii_strcasecmp (text, "true") == 0;
  return *flag || g_str_equal (text, "0") ||
      g_ascii_strcasecmp (text, "false") == 0 ||
      refuse (error, "%s is \"%s\", not 0 or 1", key, text);
}

/* Leaves the model as it is if the file names none. */
static gboolean
read_model (JsonNode *root, CrLens *lens, GError **error)
{
  static const struct
  {
    const gchar *name;
    CrLensModel model;
  } models[] = {
    { "plumb_bob", CR_LENS_PINHOLE },
    { "rational_polynomial", CR_LENS_PINHOLE },
    { "equidistant", CR_LENS_FISHEYE },
    { "opencv_standard", CR_LENS_PINHOLE },
    { "opencv_fisheye", CR_LENS_FISHEYE },
  };
  JsonNode *node = find (root, "distortion_model");
  g_autofree gchar *name = node ? text_of (node) : NULL;

  for (guint i = 0; name && i < G_N_ELEMENTS (models); i++) {
    if (g_ascii_strcasecmp (name, models[i].name) == 0) {
      lens->model = models[i].model;
      return TRUE;
    }
  }
  return !name ||
      refuse (error,
          "the distortion_model \"%s\" is unknown; the known ones are "
          "plumb_bob, rational_polynomial, equidistant, opencv_standard and "
          "opencv_fisheye",
          name);
}

/* ROS's files are those of OpenCV's samples, with more keys. */
static gboolean
read_opencv_or_ros (JsonNode *root, CrLens *lens, GError **error)
{
  gboolean fisheye;

  if (!read_flag (root, "fisheye_model", &fisheye, error))
    return FALSE;
  lens->model = fisheye ? CR_LENS_FISHEYE : CR_LENS_PINHOLE;
  return read_camera (root, "camera_matrix", 3, lens->camera, error) &&
      read_side (root, "image_width", &lens->width, error) &&
      read_side (root, "image_height", &lens->height, error) &&
      read_model (root, lens, error) &&
      read_distortion (root, "distortion_coefficients", lens, error) &&
      (!find (root, "rectification_matrix") ||
          read_rectification (root, lens, error)) &&
      (!find (root, "projection_matrix") ||
          read_camera (root, "projection_matrix", 4, lens->projection, error));
}

/* What OpenCV's interactive calibration program writes. */
static gboolean
read_interactive (JsonNode *root, CrLens *lens, GError **error)
{
  Numbers size;

  lens->model = CR_LENS_PINHOLE;
  return read_camera (root, "cameraMatrix", 3, lens->camera, error) &&
      read_numbers (root, "cameraResolution", 2, &size, error) &&
      to_side (&size, 0, &lens->width, error) &&
      to_side (&size, 1, &lens->height, error) &&
      read_distortion (root, "dist_coeffs", lens, error);
}

static gboolean
read_gyroflow (JsonNode *root, CrLens *lens, GError **error)
{
  JsonNode *size = find (root, "calib_dimension"),
           *digital = find (root, "digital_lens");
  g_autofree gchar *warp = digital ? text_of (digital) : g_strdup ("");
  const gchar *group;
  gboolean standard;

  if (*warp)
    return refuse (error, "the digital_lens \"%s\" is an unknown model", warp);
  if (!read_flag (root, "use_opencv_standard", &standard, error))
    return FALSE;
  group = standard ? "calib_params" : "fisheye_params";
  if (!size || !find (root, group))
    return refuse (
        error, "the key %s is missing", size ? group : "calib_dimension");

  lens->model = standard ? CR_LENS_PINHOLE : CR_LENS_FISHEYE;
  return read_side (size, "w", &lens->width, error) &&
      read_side (size, "h", &lens->height, error) &&
      read_model (root, lens, error) &&
      read_camera (
          find (root, group), "camera_matrix", 3, lens->camera, error) &&
      read_distortion (find (root, group), "distortion_coeffs", lens, error);
}

static gboolean
read_lens (JsonNode *root, CrLens *lens, GError **error)
{
  if (find (root, "calib_dimension") || find (root, "fisheye_params"))
    return read_gyroflow (root, lens, error);
  if (find (root, "cameraMatrix"))
    return read_interactive (root, lens, error);
  return read_opencv_or_ros (root, lens, error);
}

gboolean
gst_cr_lens_file_read (const gchar *path, CrLens *lens, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (JsonNode) root = gst_cr_document_load (path, &cause);
  CrLens found = { .rectification = { 1, 0, 0, 0, 1, 0, 0, 0, 1 } };

  if (!root || !read_lens (root, &found, &cause)) {
    g_autofree gchar *name = g_filename_display_name (path);

    g_set_error (error, GST_RESOURCE_ERROR,
        g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_NOT_FOUND)
            ? GST_RESOURCE_ERROR_NOT_FOUND
            : GST_RESOURCE_ERROR_SETTINGS,
        "Cannot use the lens file \"%s\": %s", name, cause->message);
    return FALSE;
  }
  if (found.projection[8] == 0)
    memcpy (found.projection, found.camera, sizeof found.camera);
  *lens = found;
  return TRUE;
}
