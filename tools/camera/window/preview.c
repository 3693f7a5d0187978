/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "window/preview.h"

#include <gst/video/video.h>
#include <math.h>

#include "correction/corners.h"
#include "correction/corrector.h"
#include "input/mode.h"

/* In the widget's pixels. The margin leaves room for the corners' handles. */
#define HANDLE_RADIUS 11
#define MARGIN (HANDLE_RADIUS + 3)
#define GRID_PITCH 60
#define GUIDING_US (2 * G_TIME_SPAN_SECOND)
#define TALLEST_PICTURE 720

struct _PreviewArea
{
  GtkDrawingArea parent;
  Correction *correction;
  gboolean shows_grid, edits_corners;
  gdouble angle;
  gint64 guides_until; /* the grid also shows while the angle is being set */
  Corrector *corrector;
  GstSample *picture;
  graphene_rect_t place; /* of the picture, as last drawn */
  gint corner;
  Spot dragged; /* how far the drag had come at its last step */
};

enum
{
  PROP_SHOWS_GRID = 1,
  PROP_EDITS_CORNERS,
};

G_DEFINE_TYPE (PreviewArea, preview_area, GTK_TYPE_DRAWING_AREA)

static void
forget_corrector (PreviewArea *self)
{
  g_clear_pointer (&self->corrector, corrector_free);
}

static void
guide (PreviewArea *self)
{
  gdouble angle = correction_get_number (self->correction, "angle");

  if (self->picture && angle != self->angle)
    self->guides_until = g_get_monotonic_time () + GUIDING_US;
  self->angle = angle;
}

/* The picture has the camera's shape, as run's has. Corners are fractions of
 * the frame that they act on, so to edit them it is that frame. */
static Corrector *
make_corrector (const PreviewArea *self, const Mode *camera)
{
  g_autoptr (Correction) shown = correction_copy (self->correction);
  gint height = MIN (camera->height, TALLEST_PICTURE);
  Mode size = { .width = MAX (1, camera->width * height / camera->height),
    .height = height };
  g_autoptr (GstCaps) caps =
      mode_to_caps (&size, G_BYTE_ORDER == G_LITTLE_ENDIAN ? "BGRx" : "xRGB");

  /* Each step of a slider makes a new corrector, and a GPU is slow to start. */
  gst_util_set_object_arg (G_OBJECT (shown), "backend", "cpu");
  if (self->edits_corners) {
    correction_reset (shown,
        "corners crop-left crop-right crop-top crop-bottom angle zoom pan-x "
        "pan-y");
    gst_util_set_object_arg (G_OBJECT (shown), "canvas", "keep");
    gst_structure_remove_field (gst_caps_get_structure (caps, 0), "width");
  }
  return corrector_new (shown, caps);
}

gboolean
preview_area_show (PreviewArea *self, GstSample *frame, GError **error)
{
  Mode camera;

  g_clear_pointer (&self->picture, gst_sample_unref);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (!frame) {
    forget_corrector (self);
    return TRUE;
  }
  if (!self->corrector && mode_from_caps (&camera, gst_sample_get_caps (frame)))
    self->corrector = make_corrector (self, &camera);
  self->picture = corrector_apply (self->corrector, frame, error);
  return self->picture != NULL;
}

static gboolean
draw_picture (PreviewArea *self, cairo_t *cairo, gint width, gint height)
{
  cairo_surface_t *surface;
  GstVideoFrame frame;
  GstVideoInfo info;
  gdouble scale;

  if (!self->picture ||
      !gst_video_info_from_caps (&info, gst_sample_get_caps (self->picture)) ||
      !gst_video_frame_map (
          &frame, &info, gst_sample_get_buffer (self->picture), GST_MAP_READ))
    return FALSE;
  scale = MIN ((width - 2.0 * MARGIN) / info.width,
      (height - 2.0 * MARGIN) / info.height);
  graphene_rect_init (&self->place, (width - scale * info.width) / 2,
      (height - scale * info.height) / 2, scale * info.width,
      scale * info.height);

  surface =
      cairo_image_surface_create_for_data (frame.data[0], CAIRO_FORMAT_RGB24,
          info.width, info.height, GST_VIDEO_FRAME_PLANE_STRIDE (&frame, 0));
  cairo_save (cairo);
  cairo_translate (cairo, self->place.origin.x, self->place.origin.y);
  cairo_scale (cairo, scale, scale);
  cairo_set_source_surface (cairo, surface, 0, 0);
  cairo_pattern_set_filter (cairo_get_source (cairo), CAIRO_FILTER_BILINEAR);
  cairo_paint (cairo);
  cairo_restore (cairo);
  /* GTK draws later, from a copy that this makes cairo take. */
  cairo_surface_finish (surface);
  cairo_surface_destroy (surface);
  gst_video_frame_unmap (&frame);
  return TRUE;
}

/* Light on dark, to show on any picture. */
static void
stroke (cairo_t *cairo, gdouble opacity)
{
  cairo_set_source_rgba (cairo, 0, 0, 0, opacity / 2);
  cairo_set_line_width (cairo, 3);
  cairo_stroke_preserve (cairo);
  cairo_set_source_rgba (cairo, 1, 1, 1, opacity);
  cairo_set_line_width (cairo, 1);
  cairo_stroke (cairo);
}

static void
draw_grid (const graphene_rect_t *place, cairo_t *cairo)
{
  gint columns = place->size.width / 2 / GRID_PITCH,
       rows = place->size.height / 2 / GRID_PITCH;
  graphene_point_t centre;

  graphene_rect_get_center (place, &centre);
  for (gint i = -columns; i <= columns; i++) {
    cairo_move_to (
        cairo, floorf (centre.x) + 0.5 + i * GRID_PITCH, place->origin.y);
    cairo_rel_line_to (cairo, 0, place->size.height);
  }
  for (gint i = -rows; i <= rows; i++) {
    cairo_move_to (
        cairo, place->origin.x, floorf (centre.y) + 0.5 + i * GRID_PITCH);
    cairo_rel_line_to (cairo, place->size.width, 0);
  }
  stroke (cairo, 0.4);
}

static void
place_handles (const PreviewArea *self, Spot handles[N_CORNERS])
{
  corners_get (self->correction, handles);
  for (Spot *handle = handles; handle < handles + N_CORNERS; handle++) {
    handle->x = self->place.origin.x + handle->x * self->place.size.width;
    handle->y = self->place.origin.y + handle->y * self->place.size.height;
  }
}

static void
draw_corners (const PreviewArea *self, cairo_t *cairo)
{
  Spot handles[N_CORNERS];

  place_handles (self, handles);
  for (gint i = 0; i < N_CORNERS; i++)
    cairo_line_to (cairo, handles[i].x, handles[i].y);
  cairo_close_path (cairo);
  stroke (cairo, 1);

  cairo_set_font_size (cairo, 14);
  for (gint i = 0; i < N_CORNERS; i++) {
    const gchar label[] = { '1' + i, '\0' };

    cairo_new_path (cairo);
    cairo_arc (cairo, handles[i].x, handles[i].y, HANDLE_RADIUS, 0, 2 * G_PI);
    cairo_set_source_rgb (
        cairo, 1, i == self->corner ? 0.8 : 1, i == self->corner ? 0.1 : 1);
    cairo_fill_preserve (cairo);
    stroke (cairo, 1);
    cairo_set_source_rgb (cairo, 0, 0, 0);
    cairo_move_to (cairo, handles[i].x - 4.5, handles[i].y + 5);
    cairo_show_text (cairo, label);
  }
}

static void
draw (GtkDrawingArea *area, cairo_t *cairo, gint width, gint height,
    gpointer data)
{
  PreviewArea *self = PREVIEW_AREA (area);

  cairo_set_source_rgb (cairo, 0.16, 0.16, 0.16);
  cairo_paint (cairo);
  if (gtk_widget_has_visible_focus (GTK_WIDGET (self))) {
    cairo_rectangle (cairo, 1.5, 1.5, width - 3, height - 3);
    stroke (cairo, 1);
  }
  if (!draw_picture (self, cairo, width, height))
    return;
  if (self->edits_corners)
    draw_corners (self, cairo);
  else if (self->shows_grid || g_get_monotonic_time () < self->guides_until)
    draw_grid (&self->place, cairo);
}

static void
pan (PreviewArea *self, Spot by)
{
  gdouble x, y;

  g_object_get (self->correction, "pan-x", &x, "pan-y", &y, NULL);
  g_object_set (self->correction, "pan-x", CLAMP (x + by.x, -1, 1), "pan-y",
      CLAMP (y + by.y, -1, 1), NULL);
}

static void
begin_drag (PreviewArea *self, gdouble x, gdouble y)
{
  Spot handles[N_CORNERS];

  gtk_widget_grab_focus (GTK_WIDGET (self));
  self->dragged = (Spot){ 0, 0 };
  place_handles (self, handles);
  for (gint i = 0; i < N_CORNERS; i++)
    if (hypot (handles[i].x - x, handles[i].y - y) <
        hypot (handles[self->corner].x - x, handles[self->corner].y - y))
      self->corner = i;
}

static void
continue_drag (PreviewArea *self, gdouble x, gdouble y)
{
  Spot step = { (x - self->dragged.x) / self->place.size.width,
    (y - self->dragged.y) / self->place.size.height };
  gdouble zoom, gain;

  if (!self->picture)
    return;
  self->dragged = (Spot){ x, y };
  if (self->edits_corners) {
    corners_move (self->correction, self->corner, step);
    return;
  }
  /* The picture follows the pointer across the room that the zoom leaves. */
  g_object_get (self->correction, "zoom", &zoom, NULL);
  gain = -2 / MAX (zoom - 1, 0.5);
  pan (self, (Spot){ gain * step.x, gain * step.y });
}

static gboolean
press_key (PreviewArea *self, guint key, guint code, GdkModifierType modifiers)
{
  Spot way = { (key == GDK_KEY_Right) - (key == GDK_KEY_Left),
    (key == GDK_KEY_Down) - (key == GDK_KEY_Up) };
  gint digit = g_unichar_digit_value (gdk_keyval_to_unicode (key));
  gdouble step = modifiers & GDK_SHIFT_MASK ? 0.001 : 0.01;

  if (self->edits_corners && digit >= 1 && digit <= N_CORNERS)
    self->corner = digit - 1;
  else if (way.x == 0 && way.y == 0)
    return GDK_EVENT_PROPAGATE;
  else if (self->edits_corners)
    corners_move (
        self->correction, self->corner, (Spot){ step * way.x, step * way.y });
  else
    pan (self, (Spot){ 5 * step * way.x, 5 * step * way.y });
  return GDK_EVENT_STOP;
}

static gboolean *
find_flag (GObject *object, guint id)
{
  PreviewArea *self = PREVIEW_AREA (object);

  return id == PROP_SHOWS_GRID ? &self->shows_grid : &self->edits_corners;
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean (value, *find_flag (object, id));
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  *find_flag (object, id) = g_value_get_boolean (value);
  forget_corrector (PREVIEW_AREA (object));
  if (id == PROP_EDITS_CORNERS && g_value_get_boolean (value))
    gtk_widget_grab_focus (GTK_WIDGET (object));
}

static void
finalize (GObject *object)
{
  PreviewArea *self = PREVIEW_AREA (object);

  forget_corrector (self);
  g_clear_pointer (&self->picture, gst_sample_unref);
  correction_free (self->correction);
  G_OBJECT_CLASS (preview_area_parent_class)->finalize (object);
}

static void
preview_area_class_init (PreviewAreaClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = get_property;
  object_class->set_property = set_property;
  object_class->finalize = finalize;
  g_object_class_install_property (object_class, PROP_SHOWS_GRID,
      g_param_spec_boolean ("shows-grid", NULL, NULL, FALSE,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (object_class, PROP_EDITS_CORNERS,
      g_param_spec_boolean ("edits-corners", NULL, NULL, FALSE,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
}

static void
preview_area_init (PreviewArea *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();

  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (press_key), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (begin_drag), self);
  g_signal_connect_swapped (
      drag, "drag-update", G_CALLBACK (continue_drag), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self), draw, NULL, NULL);
  gtk_accessible_update_property (
      GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, "Preview", -1);
}

GtkWidget *
preview_area_new (Correction *correction)
{
  PreviewArea *self =
      g_object_new (PREVIEW_TYPE_AREA, "focusable", TRUE, "hexpand", TRUE,
          "vexpand", TRUE, "content-width", 320, "content-height", 240, NULL);

  self->correction = gst_object_ref (correction);
  g_signal_connect_object (correction, "notify", G_CALLBACK (forget_corrector),
      self, G_CONNECT_SWAPPED);
  g_signal_connect_object (
      correction, "notify::angle", G_CALLBACK (guide), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
