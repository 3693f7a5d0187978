/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <gio/gio.h>
#include <glib-unix.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "input/capture.h"
#include "commands/commands.h"
#include "correction/corrector.h"
#include "input/discovery.h"
#include "system/device.h"
#include "system/hotplug.h"
#include "system/problem.h"
#include "properties.h"
#include "output/relay.h"
#include "correction/settings.h"

#define LONGEST_SIDE 8192
/* An editor may save in several steps. */
#define RELOAD_DELAY_MS 50

typedef struct
{
  Source *source;
  const Options *options;
  Mode input; /* all 0 until the source has been seen */
  Mode output;
  PipeWire *pipewire;
  Relay *relay;
  gchar *loopback; /* the path of the device that is written to */
  Hotplug *hotplug;
  GFileMonitor *monitors[2];
  guint reload;
  gboolean is_over, has_lost_pipewire;
} Run;

static gboolean
parse_size (const gchar *text, Mode *mode, GError **error)
{
  g_auto (GStrv) sides = g_strsplit_set (text, "xX", -1);
  guint64 width, height;

  if (g_strv_length (sides) != 2 ||
      !g_ascii_string_to_unsigned (
          sides[0], 10, 2, LONGEST_SIDE, &width, NULL) ||
      !g_ascii_string_to_unsigned (
          sides[1], 10, 2, LONGEST_SIDE, &height, NULL))
    return fail (error, PROBLEM_LASTING,
        "--size cannot be '%s': it takes two sides from 2 to %d, as in "
        "1280x720.",
        text, LONGEST_SIDE);
  mode->width = width;
  mode->height = height;
  return TRUE;
}

/* Some settings fail only on a frame, such as another camera's calibration. */
static gboolean
try_out (const Run *self, Correction *correction, GError **error)
{
  g_autoptr (GstCaps) input = mode_to_caps (&self->input, "GRAY8");
  g_autoptr (GstCaps) output = mode_to_caps (&self->output, "GRAY8");
  g_autoptr (GstSample) frame = plain_frame_new (input);
  g_autoptr (GstSample) result =
      correct_once (correction, output, frame, error);

  return result != NULL;
}

static gboolean
load_correction (Run *self, GError **error)
{
  g_autoptr (Correction) correction =
      source_read_correction (self->source, error);

  if (!correction)
    return FALSE;
  for (GStrv text = self->options->assignments; text && *text; text++)
    if (!tool_assign_property (correction, *text, error))
      return FALSE;
  if (self->input.width && !try_out (self, correction, error))
    return FALSE;
  relay_set_correction (self->relay, correction);
  return TRUE;
}

static gboolean
lend_frames (Run *self, GError **error)
{
  Lane *lane = relay_get_lane (self->relay, LANE_UNCORRECTED);
  g_autofree gchar *name = NULL;

  if (!self->pipewire || !self->source->camera)
    return TRUE;
  name = source_get_shared_name (self->source);
  return relay_attach (lane,
      node_new (self->pipewire, NODE_UNLISTED, name, &self->input, relay_demand,
          lane, error));
}

/* Whether we chose this camera, but the user has set up another, or prefers
 * another that is there. */
static gboolean
is_wrong_camera (const Source *source)
{
  g_autoptr (Settings) settings =
      source->camera && !source->device ? settings_read (NULL) : NULL;
  g_autofree gchar *id = settings ? settings_get_preferred_id (settings) : NULL;
  g_autoptr (Camera) preferred = NULL;

  if (!settings || settings_prefer_camera (settings, source->camera))
    return FALSE;
  preferred = id ? discover_by_id (id) : NULL;
  return preferred ||
      (settings_have_any_camera (settings) &&
          !settings_have_camera (settings, source->camera));
}

static void
forget_camera (Run *self)
{
  source_clear (self->source);
  self->input = (Mode){ 0 };
  if (self->relay)
    relay_attach (relay_get_lane (self->relay, LANE_UNCORRECTED), NULL);
}

/* While the camera that was set up is away, no other goes out in its place. */
static gboolean
find_source (Run *self, GError **error)
{
  if (is_wrong_camera (self->source))
    forget_camera (self);
  if (!source_locate (self->source, error))
    return FALSE;
  if (!is_wrong_camera (self->source))
    return TRUE;
  forget_camera (self);
  return fail (error, PROBLEM_PASSING,
      "No camera with saved settings is plugged in. Use another with "
      "'cudarotate-camera setup' or --device.");
}

static gboolean
locate (gpointer data, GError **error)
{
  Run *self = data;

  if (!find_source (self, error))
    return FALSE;
  if (self->input.width || !self->source->camera)
    return TRUE;
  /* It was away at the start. */
  if (capture_find_mode (self->source, &self->input, error) &&
      load_correction (self, error))
    return lend_frames (self, error);
  self->input = (Mode){ 0 };
  return FALSE;
}

static gboolean
reload (gpointer data)
{
  Run *self = data;
  g_autoptr (GError) error = NULL;

  self->reload = 0;
  if (is_wrong_camera (self->source)) {
    forget_camera (self);
    relay_restart (self->relay);
  } else if (!load_correction (self, &error)) {
    tell ("%s\nThe earlier settings stay in use.", error->message);
  }
  return G_SOURCE_REMOVE;
}

static void
reload_soon (Run *self)
{
  g_clear_handle_id (&self->reload, g_source_remove);
  self->reload = g_timeout_add (RELOAD_DELAY_MS, reload, self);
}

static void
watch_settings (Run *self)
{
  g_autofree gchar *path = settings_get_path (),
                   *folder = g_path_get_dirname (path),
                   *target = realpath (path, NULL);
  const gchar *paths[] = { path, target };

  /* GLib would poll for a folder that is missing. */
  g_mkdir_with_parents (folder, 0700);
  for (gsize i = 0; i < G_N_ELEMENTS (paths) && paths[i]; i++) {
    g_autoptr (GFile) file = g_file_new_for_path (paths[i]);

    self->monitors[i] = g_file_monitor_file (file, 0, NULL, NULL);
    if (!self->monitors[i])
      continue;
    g_file_monitor_set_rate_limit (self->monitors[i], RELOAD_DELAY_MS);
    g_signal_connect_swapped (
        self->monitors[i], "changed", G_CALLBACK (reload_soon), self);
  }
}

static gboolean
choose_modes (Run *self, GError **error)
{
  g_autoptr (GError) absence = NULL;

  if (find_source (self, &absence) &&
      capture_find_mode (self->source, &self->input, &absence)) {
    self->output = self->input;
  } else if (g_error_matches (absence, PROBLEM, PROBLEM_PASSING)) {
    tell ("%s\nApps get a placeholder until it is there.", absence->message);
    self->input = (Mode){ 0 };
    self->output = (Mode){ 1280, 720, 30, 1 };
  } else {
    g_propagate_error (error, g_steal_pointer (&absence));
    return FALSE;
  }
  return !self->options->size ||
      parse_size (self->options->size, &self->output, error);
}

static void
lose_pipewire (gpointer data)
{
  Run *self = data;

  self->is_over = self->has_lost_pipewire = TRUE;
}

static gboolean
feed_loopback (Run *self, const gchar *path, GError **error)
{
  Lane *lane = relay_get_lane (self->relay, LANE_LOOPBACK);

  if (!relay_attach (
          lane, loopback_new (path, &self->output, relay_demand, lane, error)))
    return FALSE;
  self->loopback = g_strdup (path);
  tell ("Apps that know only V4L2 find the picture at %s.", path);
  return TRUE;
}

/* 'loopback --remove' takes the permissions away first, to ask for the device.
 */
static gboolean
is_withdrawn (const gchar *path)
{
  struct stat file;

  return stat (path, &file) != 0 || !(file.st_mode & ACCESSPERMS);
}

static void
follow_our_loopback (gpointer data)
{
  Run *self = data;
  g_autoptr (Device) device = NULL;
  g_autoptr (GError) error = NULL;

  if (self->loopback && is_withdrawn (self->loopback)) {
    relay_attach (relay_get_lane (self->relay, LANE_LOOPBACK), NULL);
    g_clear_pointer (&self->loopback, g_free);
  }
  device = self->loopback ? NULL : device_find_our_loopback ();
  if (device && !is_withdrawn (device->path) &&
      !feed_loopback (self, device->path, &error))
    tell ("%s", error->message);
}

static gboolean
publish (Run *self, GError **error)
{
  const Options *options = self->options;
  const gchar *name = options->name ? options->name : OUTPUT_NAME;
  Lane *camera = relay_get_lane (self->relay, LANE_CAMERA);
  g_autoptr (GError) refusal = NULL;

  if (!*name)
    return fail (error, PROBLEM_LASTING, "--name cannot be empty.");
  if (options->loopback) {
    if (!feed_loopback (self, options->loopback, error))
      return FALSE;
  } else {
    self->hotplug = hotplug_new (follow_our_loopback, self);
    follow_our_loopback (self);
  }

  self->pipewire = pipewire_connect (lose_pipewire, self, &refusal);
  if (!self->pipewire && !self->loopback)
    return fail (error, PROBLEM_LASTING, "%s", refusal->message);
  if (!self->pipewire) {
    tell ("%s\nOnly %s gets the picture.", refusal->message, self->loopback);
    return TRUE;
  }
  if (!relay_attach (camera,
          node_new (self->pipewire, NODE_CAMERA, name, &self->output,
              relay_demand, camera, error)) ||
      (self->input.width && !lend_frames (self, error)))
    return FALSE;
  tell ("Apps can now choose '%s', at %dx%d.", name, self->output.width,
      self->output.height);
  return TRUE;
}

static gboolean
interrupt (gpointer data)
{
  ((Run *) data)->is_over = TRUE;
  return G_SOURCE_CONTINUE;
}

static gboolean
serve (Run *self, GError **error)
{
  guint sigint = g_unix_signal_add (SIGINT, interrupt, self),
        sigterm = g_unix_signal_add (SIGTERM, interrupt, self);

  while (!self->is_over)
    g_main_context_iteration (NULL, TRUE);
  g_source_remove (sigint);
  g_source_remove (sigterm);
  return !self->has_lost_pipewire ||
      fail (error, PROBLEM_LASTING,
          "PipeWire has stopped. Start it with 'systemctl --user start "
          "pipewire', and run this again.");
}

gboolean
command_run (Source *source, const Options *options, GError **error)
{
  Run self = { .source = source, .options = options };
  gboolean is_ok;

#ifdef M_MMAP_THRESHOLD
  /* Otherwise each call's new threads leave freed frames in another heap. */
  mallopt (M_MMAP_THRESHOLD, 256 * 1024);
#endif
  if (!choose_modes (&self, error))
    return FALSE;
  self.relay = relay_new (source, &self.output, locate, &self);
  if (!source->description)
    watch_settings (&self);
  is_ok = load_correction (&self, error) && publish (&self, error) &&
      serve (&self, error);

  g_clear_object (&self.monitors[0]);
  g_clear_object (&self.monitors[1]);
  g_clear_handle_id (&self.reload, g_source_remove);
  g_clear_pointer (&self.hotplug, hotplug_free);
  g_free (self.loopback);
  relay_free (self.relay);
  g_clear_pointer (&self.pipewire, pipewire_free);
  return is_ok;
}
