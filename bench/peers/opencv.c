/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* OpenCV as a peer. Its Python package is far faster than the libraries that
 * distributions ship, so opencv.py runs it, a pass at a time, over pipes. */
#include "trial.h"

#include <gio/gio.h>

typedef struct
{
  Trial *trial;
  GSubprocess *process;
  gint32 asked;
} OpenCV;

static const gchar *command;

void
opencv_set_command (const gchar *text)
{
  command = text;
}

static void
send_bytes (OpenCV *self, gconstpointer data, gsize size)
{
  g_autoptr (GError) error = NULL;

  g_output_stream_write_all (g_subprocess_get_stdin_pipe (self->process), data,
      size, NULL, NULL, &error);
  g_assert_no_error (error);
}

static void
receive_bytes (OpenCV *self, gpointer data, gsize size)
{
  gsize received = 0;

  g_input_stream_read_all (g_subprocess_get_stdout_pipe (self->process), data,
      size, &received, NULL, NULL);
  if (received != size)
    g_error ("%s ended early", command);
}

static void
ask_for_frame (gpointer data, gint frame)
{
  ((OpenCV *) data)->asked++;
}

static void
run_pass (gpointer data)
{
  OpenCV *self = data;
  guint8 done;

  send_bytes (self, &self->asked, sizeof self->asked);
  receive_bytes (self, &done, 1);
  self->asked = 0;
}

static void
free_opencv (gpointer data)
{
  OpenCV *self = data;
  gsize size = self->trial->out.size;
  gpointer pixels = g_malloc (size);
  g_autoptr (GstBuffer) output = gst_buffer_new_wrapped (pixels, size);

  g_output_stream_close (
      g_subprocess_get_stdin_pipe (self->process), NULL, NULL);
  receive_bytes (self, pixels, size);
  trial_check (self->trial, "OpenCV", output, FALSE);
  g_subprocess_wait (self->process, NULL, NULL);
  g_object_unref (self->process);
  trial_unref (self->trial);
  g_free (self);
}

static GSubprocess *
spawn (const Trial *trial, GError **error)
{
  const Task *task = &trial->task;
  g_autofree gchar *job = task->tensor
      ? g_strdup_printf ("tensor %d", task->tensor_side)
      : task->angle != 0 ? g_strdup_printf ("turn %g", task->angle)
                         : g_strdup_printf ("lens %g %g", LENS_K1, LENS_K2);
  g_autofree gchar *line = g_strdup_printf ("%s %s %d %d %d %s", command,
      task->format, task->width, task->height, trial_ring_length (trial), job);
  g_auto (GStrv) words = NULL;

  return g_shell_parse_argv (line, NULL, &words, error)
      ? g_subprocess_newv ((const gchar *const *) words,
            G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE,
            error)
      : NULL;
}

Contender
opencv_contender (Task task)
{
  g_autoptr (Trial) trial = trial_get (task);
  g_autoptr (GError) error = NULL;
  GSubprocess *process = command ? spawn (trial, &error) : NULL;
  GstMapInfo map;
  OpenCV *self;

  if (!process) {
    report_note ("OpenCV is left out: %s",
        error ? error->message : "give its command with --opencv");
    return (Contender){ 0 };
  }
  self = g_new0 (OpenCV, 1);
  self->trial = g_steal_pointer (&trial);
  self->process = process;
  g_assert_true (gst_buffer_map (self->trial->input, &map, GST_MAP_READ));
  send_bytes (self, map.data, map.size);
  gst_buffer_unmap (self->trial->input, &map);
  return (Contender){ "OpenCV", ask_for_frame, run_pass, self, free_opencv };
}
