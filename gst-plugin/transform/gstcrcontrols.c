/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrcontrols.h"

#include "gstcrenums.h"
#include "gstcrlensfile.h"
#include "gstcrvalues.h"

#define N_CORNER_NUMBERS 8

enum
{
  PROP_ACTIVE_DIRECTION = GST_CR_SETTINGS_N_PROPERTIES,
  PROP_LENS_FILE,
  PROP_CORNERS,
  PROP_OVERLAYS,
  N_PROPERTIES
};

G_STATIC_ASSERT (N_PROPERTIES == GST_CR_CONTROLS_N_PROPERTIES);

void
gst_cr_controls_install_properties (
    GObjectClass *klass, const CrSettings *defaults)
{
  gst_cr_settings_install_properties (klass, defaults);
  g_object_class_install_property (klass, PROP_ACTIVE_DIRECTION,
      g_param_spec_enum ("active-direction", "Active direction",
          "The turn in use; with video-direction=auto, the stream's",
          GST_TYPE_VIDEO_ORIENTATION_METHOD, GST_VIDEO_ORIENTATION_IDENTITY,
          G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (klass, PROP_LENS_FILE,
      g_param_spec_string ("lens-file", "Lens file",
          "A calibration in YAML or JSON, as OpenCV, ROS or Gyroflow write it",
          NULL, GST_CR_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_CORNERS,
      gst_param_spec_array ("corners", "Corners",
          "A quadrilateral to stretch over the frame: x and y of each corner, "
          "clockwise from the top left, as fractions of the frame (default "
          "<0,0,1,0,1,1,0,1>)",
          g_param_spec_double ("fraction", "Fraction", "A corner's x or y",
              -G_MAXDOUBLE, G_MAXDOUBLE, 0,
              G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS),
          GST_CR_PARAM_LIVE));
}

void
gst_cr_controls_install_overlays (GObjectClass *klass)
{
  g_object_class_install_property (klass, PROP_OVERLAYS,
      g_param_spec_enum ("overlays", "Overlays",
          "Whether subtitles and other overlays from upstream turn with the "
          "picture, or stay upright",
          gst_cr_overlays_get_type (), FALSE, GST_CR_PARAM_LIVE));
}

void
gst_cr_controls_init (
    GstCrControls *controls, GstElement *element, const CrSettings *defaults)
{
  static const gdouble whole[N_CORNER_NUMBERS] = { 0, 0, 1, 0, 1, 1, 0, 1 };

  *controls = (GstCrControls){
    .element = element, .settings = *defaults, .changed = TRUE
  };
  gst_cr_array_append (g_value_init (&controls->corners, GST_TYPE_ARRAY), whole,
      N_CORNER_NUMBERS);
}

void
gst_cr_controls_clear (GstCrControls *controls)
{
  g_free (controls->lens_file);
  g_value_unset (&controls->corners);
}

/* Returns the direction that end_change compares with. */
static GstVideoOrientationMethod
begin_change (GstCrControls *controls)
{
  GST_OBJECT_LOCK (controls->element);
  controls->changed = TRUE;
  return cr_settings_active_direction (&controls->settings);
}

static void
end_change (GstCrControls *controls, GstVideoOrientationMethod before)
{
  gboolean turned =
      cr_settings_active_direction (&controls->settings) != before;

  GST_OBJECT_UNLOCK (controls->element);
  if (turned)
    g_object_notify (G_OBJECT (controls->element), "active-direction");
}

static gboolean
load_lens (GstCrControls *controls, GError **error)
{
  g_autofree gchar *path = NULL;
  CrLens lens = { 0 };

  GST_OBJECT_LOCK (controls->element);
  path = g_strdup (controls->lens_file);
  GST_OBJECT_UNLOCK (controls->element);
  if (path && *path && !gst_cr_lens_file_read (path, &lens, error))
    return FALSE;

  GST_OBJECT_LOCK (controls->element);
  /* Another thread may have named another file meanwhile. */
  if (g_strcmp0 (path, controls->lens_file) == 0)
    controls->settings.view.lens = lens;
  controls->changed = TRUE;
  GST_OBJECT_UNLOCK (controls->element);
  return TRUE;
}

static gboolean
parse_corners (const GValue *array, CrPoint *result, GError **error)
{
  gdouble numbers[N_CORNER_NUMBERS];
  guint length = gst_cr_array_read (array, numbers, N_CORNER_NUMBERS);
  CrPoint corners[4];
  CrReason why;

  if (length != N_CORNER_NUMBERS) {
    g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
        "corners needs eight numbers, as in \"<0,0,1,0,1,1,0,1>\", but has %u",
        length);
    return FALSE;
  }
  for (gint i = 0; i < 4; i++)
    corners[i] = (CrPoint){ numbers[2 * i], numbers[2 * i + 1] };
  if (!cr_corners_check (corners, &why)) {
    g_set_error_literal (
        error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, why.text);
    return FALSE;
  }
  memcpy (result, corners, sizeof corners);
  return TRUE;
}

void
gst_cr_controls_set_property (
    GstCrControls *controls, guint id, const GValue *value)
{
  GstVideoOrientationMethod before = begin_change (controls);
  gboolean started = controls->started;
  g_autoptr (GError) error = NULL;

  if (id == PROP_LENS_FILE) {
    g_free (controls->lens_file);
    controls->lens_file = g_value_dup_string (value);
  } else if (id == PROP_CORNERS) {
    g_value_copy (value, &controls->corners);
    parse_corners (value, controls->settings.view.corners, &error);
  } else if (id == PROP_OVERLAYS) {
    controls->settings.upright_overlays = g_value_get_enum (value);
  } else {
    gst_cr_settings_set_property (&controls->settings, id, value);
  }
  end_change (controls, before);

  if (id == PROP_LENS_FILE)
    load_lens (controls, &error);
  if (error && started)
    gst_element_message_full (controls->element, GST_MESSAGE_WARNING,
        error->domain, error->code,
        g_strdup_printf ("The last good map stays: %s", error->message), NULL,
        __FILE__, GST_FUNCTION, __LINE__);
}

void
gst_cr_controls_get_property (GstCrControls *controls, guint id, GValue *value)
{
  GST_OBJECT_LOCK (controls->element);
  if (id == PROP_ACTIVE_DIRECTION)
    g_value_set_enum (
        value, cr_settings_active_direction (&controls->settings));
  else if (id == PROP_LENS_FILE)
    g_value_set_string (value, controls->lens_file);
  else if (id == PROP_CORNERS)
    g_value_copy (&controls->corners, value);
  else if (id == PROP_OVERLAYS)
    g_value_set_enum (value, controls->settings.upright_overlays);
  else
    gst_cr_settings_get_property (&controls->settings, id, value);
  GST_OBJECT_UNLOCK (controls->element);
}

gboolean
gst_cr_controls_start (GstCrControls *controls, GError **error)
{
  gboolean good;

  /* The file may have been written since it was named. */
  if (!load_lens (controls, error))
    return FALSE;
  GST_OBJECT_LOCK (controls->element);
  good = controls->started = parse_corners (
      &controls->corners, controls->settings.view.corners, error);
  GST_OBJECT_UNLOCK (controls->element);
  return good;
}

void
gst_cr_controls_stop (GstCrControls *controls)
{
  GstVideoOrientationMethod before = begin_change (controls);

  controls->started = FALSE;
  controls->settings.tagged = GST_VIDEO_ORIENTATION_IDENTITY;
  end_change (controls, before);
}

void
gst_cr_controls_set_tagged (
    GstCrControls *controls, GstVideoOrientationMethod tagged)
{
  GstVideoOrientationMethod before;

  /* Tags come often, and a change costs a new plan. */
  if (gst_cr_controls_peek (controls).tagged == tagged)
    return;
  before = begin_change (controls);
  controls->settings.tagged = tagged;
  end_change (controls, before);
}

CrSettings
gst_cr_controls_peek (GstCrControls *controls)
{
  CrSettings settings;

  GST_OBJECT_LOCK (controls->element);
  settings = controls->settings;
  GST_OBJECT_UNLOCK (controls->element);
  return settings;
}

gboolean
gst_cr_controls_latch (GstCrControls *controls, CrSettings *settings)
{
  gboolean changed;

  GST_OBJECT_LOCK (controls->element);
  changed = controls->changed;
  if (changed)
    *settings = controls->settings;
  controls->changed = FALSE;
  GST_OBJECT_UNLOCK (controls->element);
  return changed;
}

void
gst_cr_controls_touch (GstCrControls *controls)
{
  end_change (controls, begin_change (controls));
}
