/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A GFileMonitor would also wake up for every write to /dev/null. */
#include "system/hotplug.h"

#include <glib-unix.h>
#include <sys/inotify.h>

/* udev adds a device's links and permissions just after it has come. */
#define SETTLING_MS 300

struct Hotplug
{
  void (*changed) (gpointer data);
  gpointer data;
  gint notifier;
  guint watch, settling;
};

static gboolean
report (gpointer data)
{
  Hotplug *self = data;

  self->settling = 0;
  self->changed (self->data);
  return G_SOURCE_REMOVE;
}

static gboolean
read_events (gint fd, GIOCondition condition, gpointer data)
{
  Hotplug *self = data;
  _Alignas(struct inotify_event) gchar events[4096];
  gssize size = read (fd, events, sizeof events);

  for (gssize at = 0; at < size;) {
    const struct inotify_event *event = (gpointer) &events[at];

    if (event->len && g_str_has_prefix (event->name, "video") &&
        !self->settling)
      self->settling = g_timeout_add (SETTLING_MS, report, self);
    at += sizeof *event + event->len;
  }
  return G_SOURCE_CONTINUE;
}

Hotplug *
hotplug_new (void (*changed) (gpointer data), gpointer data)
{
  Hotplug *self = g_new (Hotplug, 1);

  *self = (Hotplug){ .changed = changed,
    .data = data,
    .notifier = inotify_init1 (IN_NONBLOCK | IN_CLOEXEC) };
  if (self->notifier >= 0) {
    inotify_add_watch (
        self->notifier, "/dev/", IN_CREATE | IN_DELETE | IN_ATTRIB);
    self->watch = g_unix_fd_add (self->notifier, G_IO_IN, read_events, self);
  }
  return self;
}

void
hotplug_free (Hotplug *self)
{
  g_clear_handle_id (&self->settling, g_source_remove);
  g_clear_handle_id (&self->watch, g_source_remove);
  if (self->notifier >= 0)
    close (self->notifier);
  g_free (self);
}
