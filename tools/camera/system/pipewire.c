/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "system/pipewire.h"

#include <glib-unix.h>
#include <pipewire/pipewire.h>

#include "system/problem.h"

#define ANSWER_TIMEOUT_MS 2000

struct PipeWire
{
  struct pw_loop *loop;
  struct pw_context *context;
  struct pw_core *core;
  struct spa_hook listener;
  guint watch;
  void (*lost) (gpointer data);
  gpointer data;
  gboolean has_answered;
};

static gboolean
dispatch (gint fd, GIOCondition condition, gpointer data)
{
  PipeWire *self = data;

  pw_loop_iterate (self->loop, 0);
  return G_SOURCE_CONTINUE;
}

static void
note_answer (void *data, uint32_t id, int sequence)
{
  ((PipeWire *) data)->has_answered = TRUE;
}

static void
note_error (void *data, uint32_t id, int sequence, int code, const char *text)
{
  PipeWire *self = data;

  if (id != PW_ID_CORE || code != -EPIPE)
    return;
  self->has_answered = TRUE;
  if (self->lost)
    self->lost (self->data);
}

PipeWire *
pipewire_connect (void (*lost) (gpointer data), gpointer data, GError **error)
{
  static const struct pw_core_events events = { PW_VERSION_CORE_EVENTS,
    .done = note_answer, .error = note_error };
  PipeWire *self = g_new0 (PipeWire, 1);

  pw_init (NULL, NULL);
  self->lost = lost;
  self->data = data;
  self->loop = pw_loop_new (NULL);
  self->context = self->loop ? pw_context_new (self->loop, NULL, 0) : NULL;
  self->core =
      self->context ? pw_context_connect (self->context, NULL, 0) : NULL;
  if (!self->core) {
    fail (error, PROBLEM_LASTING,
        "Cannot reach PipeWire. Install pipewire and wireplumber, and start "
        "them with 'systemctl --user start pipewire wireplumber'.");
    pipewire_free (self);
    return NULL;
  }
  pw_core_add_listener (self->core, &self->listener, &events, self);
  pw_loop_enter (self->loop);
  self->watch =
      g_unix_fd_add (pw_loop_get_fd (self->loop), G_IO_IN, dispatch, self);
  return self;
}

void
pipewire_free (PipeWire *self)
{
  if (self->core) {
    g_source_remove (self->watch);
    spa_hook_remove (&self->listener);
    pw_core_disconnect (self->core);
    pw_loop_leave (self->loop);
  }
  g_clear_pointer (&self->context, pw_context_destroy);
  g_clear_pointer (&self->loop, pw_loop_destroy);
  g_free (self);
}

struct pw_core *
pipewire_get_core (const PipeWire *self)
{
  return self->core;
}

void
pipewire_wait (PipeWire *self)
{
  self->has_answered = FALSE;
  pw_core_sync (self->core, PW_ID_CORE, 0);
  while (!self->has_answered)
    if (pw_loop_iterate (self->loop, ANSWER_TIMEOUT_MS) <= 0)
      break;
}
