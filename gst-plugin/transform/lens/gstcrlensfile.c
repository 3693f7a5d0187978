/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrlensfile.h"

#include <math.h>
#include <string.h>

#include "gstcrdocument.h"

#define find gst_cr_node_find
#define refuse gst_cr_document_refuse

/* What OpenCV's programs, ROS, Kalibr, Gyroflow and people's scripts call each
 * part. Where none is there, the message names the first. */
#define CAMERA_KEYS "camera_matrix k mtx intrinsic_matrix intrinsics"
#define DISTORTION_KEYS \
  "distortion_coefficients distortion_coeffs dist_coeffs dist_coeff " \
  "dist_coefs dist d distortion"
#define WIDTH_KEYS "image_width img_width width w"
#define HEIGHT_KEYS "image_height img_height height h"
#define SIZE_KEYS "image_size img_size camera_resolution resolution dim"

/* OpenCV's longest list of coefficients. */
#define MAX_NUMBERS 14
#define BLANKS " \t\r\n"
/* The most of a file's text that a message quotes. */
#define LONGEST_QUOTE 40

typedef struct
{
  const gchar *key;
  gint count;
  gdouble value[MAX_NUMBERS];
} Numbers;

static const gchar *
quotable (const gchar *text)
{
  return text && strlen (text) <= LONGEST_QUOTE ? text : "...";
}

/* XML parts a list's numbers with blanks. */
static gboolean
add_words (Numbers *numbers, const gchar *text, GError **error)
{
  if (g_str_has_prefix (text, GST_CR_BASE64_PREFIX))
    return refuse (error,
        "%s is stored in base64. Save the file without OpenCV's BASE64 flag",
        numbers->key);
  do {
    g_autofree gchar *word = g_strndup (text, strcspn (text, BLANKS));
    gchar *end;
    gdouble value = g_ascii_strtod (word, &end);

    if (end == word || *end || !isfinite (value))
      return refuse (error, "%s holds \"%s\", which is not a finite number",
          numbers->key, quotable (word));
    if (numbers->count == MAX_NUMBERS)
      return refuse (error, "%s holds too many numbers", numbers->key);
    numbers->value[numbers->count++] = value;
    text += strlen (word);
    text += strspn (text, BLANKS);
  } while (*text);
  return TRUE;
}

/* Takes a number, a list of them, or a list of rows. */
static gboolean
add_numbers (
    Numbers *numbers, const GstCrNode *node, gint depth, GError **error)
{
  if (node->text)
    return add_words (numbers, node->text, error);
  for (const GstCrNode *item = node->children; item; item = item->next) {
    if (item->key)
      return refuse (error, "the key data is missing from %s", numbers->key);
    if (!item->text && (depth > 0 || !item->children))
      return refuse (error, "%s holds a list that is no row", numbers->key);
    if (!add_numbers (numbers, item, depth + 1, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
has_count (const Numbers *numbers, gint count, GError **error)
{
  return numbers->count == count ||
      refuse (error, "%s holds %d numbers, not %d", numbers->key,
          numbers->count, count);
}

static gboolean
read_numbers (const GstCrNode *parent, const gchar *keys, Numbers *numbers,
    GError **error)
{
  const GstCrNode *node = find (parent, keys), *data = find (node, "data");

  *numbers = (Numbers){ .key = node ? node->key : NULL };
  if (!node)
    return refuse (
        error, "the key %.*s is missing", (gint) strcspn (keys, " "), keys);
  return add_numbers (numbers, data ? data : node, 0, error);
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
read_side (
    const GstCrNode *parent, const gchar *keys, gint *side, GError **error)
{
  Numbers numbers;

  return read_numbers (parent, keys, &numbers, error) &&
      has_count (&numbers, 1, error) && to_side (&numbers, 0, side, error);
}

/* Two keys for the sides, or one for both. */
static gboolean
read_size (const GstCrNode *parent, CrLens *lens, GError **error)
{
  const GstCrNode *both = find (parent, SIZE_KEYS);
  Numbers size;

  if (!both || find (parent, WIDTH_KEYS))
    return read_side (parent, WIDTH_KEYS, &lens->width, error) &&
        read_side (parent, HEIGHT_KEYS, &lens->height, error);
  if (find (both, WIDTH_KEYS))
    return read_size (both, lens, error);
  return read_numbers (parent, SIZE_KEYS, &size, error) &&
      has_count (&size, 2, error) && to_side (&size, 0, &lens->width, error) &&
      to_side (&size, 1, &lens->height, error);
}

/* A fourth column is a stereo pair's baseline, which moves no pixel. */
static gboolean
read_camera (const GstCrNode *parent, const gchar *keys, gint columns,
    gdouble m[9], GError **error)
{
  Numbers numbers;
  const gdouble *v = numbers.value;

  if (!read_numbers (parent, keys, &numbers, error))
    return FALSE;
  /* Kalibr lists only fx, fy, cx and cy. */
  if (numbers.count == 4 && columns == 3)
    numbers =
        (Numbers){ numbers.key, 9, { v[0], 0, v[2], 0, v[1], v[3], 0, 0, 1 } };
  if (!has_count (&numbers, 3 * columns, error))
    return FALSE;
  for (gint i = 0; i < 9; i++)
    m[i] = v[i / 3 * columns + i % 3];
  if (!cr_is_camera_matrix (m))
    return refuse (error,
        "%s does not have the rows (fx, 0, cx), (0, fy, cy) and (0, 0, 1)",
        numbers.key);
  return TRUE;
}

static gboolean
check_focal_lengths (const gchar *name, const gdouble m[9], GError **error)
{
  return cr_has_focal_lengths (m) ||
      refuse (error,
          "the %s matrix has the focal lengths %g and %g, which no camera has",
          name, m[0], m[4]);
}

static gboolean
read_rectification (
    const GstCrNode *root, const gchar *key, CrLens *lens, GError **error)
{
  Numbers numbers;

  if (!read_numbers (root, key, &numbers, error) ||
      !has_count (&numbers, 9, error))
    return FALSE;
  memcpy (lens->rectification, numbers.value, sizeof lens->rectification);
  return cr_is_rotation (lens->rectification) ||
      refuse (error, "%s is not a rotation", numbers.key);
}

static gboolean
read_distortion (const GstCrNode *parent, CrLens *lens, GError **error)
{
  gboolean fisheye = lens->model == CR_LENS_FISHEYE;
  gboolean known;
  Numbers k;

  if (!read_numbers (parent, DISTORTION_KEYS, &k, error))
    return FALSE;
  /* OpenCV pads its rational model to 14 with zeros. */
  known = k.count == 0 || k.count == 4 || k.count == 5 || k.count == 8 ||
      k.count == 12 || k.count == 14;
  for (gint i = fisheye ? 4 : 8; i < k.count; i++)
    known &= k.value[i] == 0;
  if (!known)
    return refuse (error, "%s holds %d numbers, which is an unknown model: %s",
        k.key, k.count,
        fisheye ? "a fisheye has 4"
                : "a pinhole has 4, 5 or 8, without thin prism or tilt");
  memcpy (lens->distortion, k.value, sizeof lens->distortion);
  return TRUE;
}

/* Whether the node's text is one of these, which | parts. */
static gboolean
is_one_of (const GstCrNode *node, const gchar *words)
{
  g_autofree gchar *pattern = g_strdup_printf ("^(%s)$", words);

  return node &&
      g_regex_match_simple (
          pattern, quotable (node->text), G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static gboolean
read_flag (
    const GstCrNode *root, const gchar *keys, gboolean *flag, GError **error)
{
  const GstCrNode *node = find (root, keys);

  *flag = is_one_of (node, "1|true|yes");
  return !node || *flag || is_one_of (node, "0|false|no") ||
      refuse (
          error, "%s is \"%s\", not 0 or 1", node->key, quotable (node->text));
}

#define PINHOLE_NAMES \
  "pinhole|plumb_bob|rational_polynomial|(pinhole-)?radtan|radial-tangential|" \
  "brown.conrady|opencv|opencv_standard|standard|none"
#define FISHEYE_NAMES \
  "(opencv.)?fisheye|equidistant|(pinhole-)?equi|kannala.?brandt4?|kb4"
#define FOREIGN_NAMES \
  "omni.*|mei|e?ucm.*|ds|ds-none|double.sphere|(pinhole-)?fov|scaramuzza|" \
  ".*_fisheye"

static gboolean
refuse_model (const GstCrNode *node, GError **error)
{
  return refuse (error,
      "the %s \"%s\" is unknown; the known ones are a pinhole (plumb_bob, "
      "rational_polynomial, radtan) and a fisheye (equidistant)",
      node->key, quotable (node->text));
}

/* Leaves the model as it is if the file names none. */
static gboolean
read_distortion_model (const GstCrNode *root, CrLens *lens, GError **error)
{
  const GstCrNode *name = find (root, "distortion_model");

  if (is_one_of (name, PINHOLE_NAMES))
    lens->model = CR_LENS_PINHOLE;
  else if (is_one_of (name, FISHEYE_NAMES))
    lens->model = CR_LENS_FISHEYE;
  else if (name)
    return refuse_model (name, error);
  return TRUE;
}

static gboolean
read_model (const GstCrNode *root, CrLens *lens, GError **error)
{
  /* These may as well hold a product's name, which is no reason to refuse. */
  static const gchar *const loose_keys[] = { "model", "camera_model",
    "lens_model", "model_type", "camera_type", "lens_type", "type" };
  gboolean fisheye;

  if (!read_flag (root, "fisheye_model fisheye is_fisheye use_fisheye",
          &fisheye, error))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (loose_keys); i++) {
    const GstCrNode *name = find (root, loose_keys[i]);

    if (is_one_of (name, FISHEYE_NAMES))
      fisheye = TRUE;
    else if (is_one_of (name, FOREIGN_NAMES))
      return refuse_model (name, error);
  }
  lens->model = fisheye ? CR_LENS_FISHEYE : CR_LENS_PINHOLE;
  return read_distortion_model (root, lens, error);
}

/* Outside ROS's CameraInfo, which also has p, r is some other rotation. */
static gboolean
read_ros_matrices (const GstCrNode *root, CrLens *lens, GError **error)
{
  gboolean is_camera_info = find (root, "k") && find (root, "p");
  const gchar *rectification = is_camera_info ? "r" : "rectification_matrix",
              *projection = is_camera_info ? "p" : "projection_matrix";

  return (!find (root, rectification) ||
             read_rectification (root, rectification, lens, error)) &&
      (!find (root, projection) ||
          read_camera (root, projection, 4, lens->projection, error));
}

static gboolean
read_calibration (const GstCrNode *root, CrLens *lens, GError **error)
{
  return read_model (root, lens, error) &&
      read_camera (root, CAMERA_KEYS, 3, lens->camera, error) &&
      read_size (root, lens, error) && read_distortion (root, lens, error) &&
      read_ros_matrices (root, lens, error);
}

/* Gyroflow takes a factor that is absent or 0 as 1. */
static gboolean
read_factor (
    const GstCrNode *root, const gchar *key, gdouble *factor, GError **error)
{
  Numbers numbers = { key, 1, { 0 } };

  if (find (root, key) && !read_numbers (root, key, &numbers, error))
    return FALSE;
  *factor = numbers.value[0] > 0.01 ? numbers.value[0] : 1;
  return has_count (&numbers, 1, error);
}

/* Gyroflow calibrates on frames that it has stretched. This takes one axis back
 * to the camera's own frames, given that axis's row of the camera matrix. */
static void
unstretch (gdouble stretch, gint *side, gdouble row[3])
{
  gint own_side = MAX (1, (gint) round (*side / stretch));
  gdouble scale = (gdouble) own_side / *side;

  for (gint i = 0; i < 3; i++)
    row[i] *= scale;
  *side = own_side;
}

/* What Gyroflow makes of a profile's stored numbers before it uses them. */
static gboolean
adjust_as_gyroflow (const GstCrNode *root, CrLens *lens, GError **error)
{
  const gdouble *k = lens->distortion;
  gdouble *m = lens->camera, crop, across, down;
  gboolean asymmetrical;

  if (!read_flag (root, "asymmetrical", &asymmetrical, error) ||
      !read_factor (root, "crop", &crop, error) ||
      !read_factor (root, "input_horizontal_stretch", &across, error) ||
      !read_factor (root, "input_vertical_stretch", &down, error))
    return FALSE;
  if (!asymmetrical) {
    m[2] = lens->width / 2.0;
    m[5] = lens->height / 2.0;
  }
  /* Its calibrator can end on negative focal lengths. A fisheye is
   * symmetric, so they give the same picture. */
  if (lens->model == CR_LENS_FISHEYE) {
    m[0] = fabs (m[0]);
    m[4] = fabs (m[4]);
  }
  m[0] /= crop;
  m[4] /= crop;
  unstretch (across, &lens->width, &m[0]);
  unstretch (down, &lens->height, &m[3]);
  lens->squeeze = across == down ? 0 : across / down;
  /* There, a fisheye without coefficients bends nothing. */
  if (k[0] == 0 && k[1] == 0 && k[2] == 0 && k[3] == 0)
    lens->model = CR_LENS_PINHOLE;
  return TRUE;
}

static gboolean
read_gyroflow (const GstCrNode *root, CrLens *lens, GError **error)
{
  const GstCrNode *size = find (root, "calib_dimension"),
                  *digital = find (root, "digital_lens");
  const gchar *group;
  gboolean standard;

  if (digital)
    return refuse (error, "the digital_lens \"%s\" is an unknown model",
        quotable (digital->text));
  if (!read_flag (root, "use_opencv_standard", &standard, error))
    return FALSE;
  group = standard ? "calib_params" : "fisheye_params";
  if (!size || !find (root, group))
    return refuse (
        error, "the key %s is missing", size ? group : "calib_dimension");

  lens->model = standard ? CR_LENS_PINHOLE : CR_LENS_FISHEYE;
  return read_side (size, "w", &lens->width, error) &&
      read_side (size, "h", &lens->height, error) &&
      read_distortion_model (root, lens, error) &&
      read_camera (find (root, group), CAMERA_KEYS, 3, lens->camera, error) &&
      read_distortion (find (root, group), lens, error) &&
      adjust_as_gyroflow (root, lens, error);
}

static gboolean
read_lens (const GstCrNode *root, CrLens *lens, GError **error)
{
  const GstCrNode *first_of_chain = find (root, "cam0");

  if (first_of_chain && !find (root, CAMERA_KEYS))
    root = first_of_chain;
  if (find (root, "calib_dimension fisheye_params")
          ? !read_gyroflow (root, lens, error)
          : !read_calibration (root, lens, error))
    return FALSE;
  if (lens->projection[8] == 0)
    memcpy (lens->projection, lens->camera, sizeof lens->camera);
  return check_focal_lengths ("camera", lens->camera, error) &&
      check_focal_lengths ("projection", lens->projection, error);
}

gboolean
gst_cr_lens_file_read (const gchar *path, CrLens *lens, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GstCrDocument) document = gst_cr_document_load (path, &cause);
  CrLens found = { .rectification = { 1, 0, 0, 0, 1, 0, 0, 0, 1 } };

  if (!document ||
      !read_lens (gst_cr_document_get_root (document), &found, &cause)) {
    g_autofree gchar *name = g_filename_display_name (path);

    g_set_error (error, GST_RESOURCE_ERROR,
        g_error_matches (cause, G_FILE_ERROR, G_FILE_ERROR_NOENT)
            ? GST_RESOURCE_ERROR_NOT_FOUND
            : GST_RESOURCE_ERROR_SETTINGS,
        "Cannot use the lens file \"%s\": %s", name, cause->message);
    return FALSE;
  }
  *lens = found;
  return TRUE;
}
