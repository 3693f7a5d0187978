/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "window/viewer.h"

#include <adwaita.h>

#include "input/capture.h"

#define RETRY_MS 1000

struct Viewer
{
  const Source *source;
  LocateFunc locate;
  gpointer data;
  GtkWidget *overlay;
  PreviewArea *preview;
  AdwStatusPage *notice;
  Capture *capture;
  GstSample *frame;
  guint retry;
};

/* NULL for the problem takes the notice away. */
static void
show_notice (Viewer *self, const gchar *title, const GError *problem)
{
  g_autofree gchar *markup =
      problem ? g_markup_escape_text (problem->message, -1) : NULL;

  gtk_widget_set_visible (GTK_WIDGET (self->notice), problem != NULL);
  adw_status_page_set_title (self->notice, title);
  adw_status_page_set_description (self->notice, markup);
}

static void
show_frame (GstSample *frame, gpointer data)
{
  Viewer *self = data;
  g_autoptr (GError) error = NULL;

  gst_mini_object_replace (
      (GstMiniObject **) &self->frame, GST_MINI_OBJECT (frame));
  preview_area_show (self->preview, frame, &error);
  show_notice (self, "Cannot Correct the Picture", error);
}

static void
close_source (Viewer *self)
{
  g_clear_handle_id (&self->retry, g_source_remove);
  g_clear_pointer (&self->frame, gst_sample_unref);
  preview_area_show (self->preview, NULL, NULL);
  g_clear_pointer (&self->capture, capture_free);
}

static gboolean open_source (gpointer data);

static void
try_again_later (const GError *reason, gpointer data)
{
  Viewer *self = data;

  show_notice (self,
      self->source->camera || self->source->description
          ? "No Picture"
          : "Waiting for a Camera",
      reason);
  close_source (self);
  self->retry = g_timeout_add (RETRY_MS, open_source, self);
}

static gboolean
open_source (gpointer data)
{
  static const CaptureEvents events = { show_frame, try_again_later };
  Viewer *self = data;
  g_autoptr (GError) error = NULL;

  self->retry = 0;
  if (self->locate (self->data, &error))
    self->capture =
        capture_new (self->source, CAPTURE_BESIDE_RUN, &events, self, &error);
  if (!self->capture)
    try_again_later (error, self);
  return G_SOURCE_REMOVE;
}

void
viewer_restart (Viewer *self)
{
  close_source (self);
  open_source (self);
}

void
viewer_follow_run (Viewer *self, const Graph *graph)
{
  g_autofree gchar *name = NULL;

  if (!self->capture || !self->source->camera)
    return;
  name = source_get_shared_name (self->source);
  if (capture_is_borrowed (self->capture) !=
      (graph_find (graph, "node.name", name) != NULL))
    viewer_restart (self);
}

GstSample *
viewer_get_frame (const Viewer *self)
{
  return self->frame;
}

gboolean
viewer_check_correction (Viewer *self, GError **error)
{
  return preview_area_show (self->preview, self->frame, error);
}

GtkWidget *
viewer_get_widget (const Viewer *self)
{
  return self->overlay;
}

PreviewArea *
viewer_get_preview (const Viewer *self)
{
  return self->preview;
}

Viewer *
viewer_new (const Source *source, Correction *correction, LocateFunc locate,
    gpointer data)
{
  Viewer *self = g_new (Viewer, 1);

  *self = (Viewer){ .source = source,
    .locate = locate,
    .data = data,
    .overlay = gtk_overlay_new (),
    .preview = PREVIEW_AREA (preview_area_new (correction)),
    .notice = g_object_new (ADW_TYPE_STATUS_PAGE, "icon-name",
        "camera-disabled-symbolic", "visible", FALSE, NULL) };
  gtk_widget_add_css_class (GTK_WIDGET (self->notice), "view");
  gtk_overlay_set_child (
      GTK_OVERLAY (self->overlay), GTK_WIDGET (self->preview));
  gtk_overlay_add_overlay (
      GTK_OVERLAY (self->overlay), GTK_WIDGET (self->notice));
  return self;
}

void
viewer_free (Viewer *self)
{
  close_source (self);
  g_free (self);
}
