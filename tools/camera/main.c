/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <locale.h>
#include <stdlib.h>

#include "commands/commands.h"
#include "system/problem.h"

static Options options;

/* G_OPTION_ARG_STRING would refuse any text but ASCII in a service's locale. */
static const GOptionEntry source_entries[] = {
  { "device", 0, 0, G_OPTION_ARG_FILENAME, &options.device,
      "The camera's path or id (default: the one that was set up, or the "
      "first)",
      "CAMERA" },
  { "source", 0, 0, G_OPTION_ARG_FILENAME, &options.source,
      "A GStreamer pipeline in place of a camera; it has no saved settings",
      "PIPELINE" },
  G_OPTION_ENTRY_NULL,
};

static const GOptionEntry run_entries[] = {
  { "name", 0, 0, G_OPTION_ARG_FILENAME, &options.name,
      "What apps call the camera (default: Corrected camera)", "NAME" },
  { "size", 0, 0, G_OPTION_ARG_FILENAME, &options.size,
      "The output's size (default: the camera's)", "WxH" },
  { "loopback", 0, 0, G_OPTION_ARG_FILENAME, &options.loopback,
      "The v4l2loopback device to write to (default: the one that loopback "
      "made)",
      "PATH" },
  { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.assignments,
      NULL, "[PROPERTY=VALUE...]" },
  G_OPTION_ENTRY_NULL,
};

static const GOptionEntry level_entries[] = {
  { "save", 0, 0, G_OPTION_ARG_NONE, &options.save,
      "Also save the angle for this camera", NULL },
  G_OPTION_ENTRY_NULL,
};

static const GOptionEntry loopback_entries[] = {
  { "remove", 0, 0, G_OPTION_ARG_NONE, &options.remove,
      "Take the device away again", NULL },
  { "once", 0, 0, G_OPTION_ARG_NONE, &options.once,
      "Change nothing of what happens at boot", NULL },
  G_OPTION_ENTRY_NULL,
};

typedef struct
{
  const gchar *name, *summary;
  gboolean (*perform) (Source *source, const Options *options, GError **error);
  const GOptionEntry *entries[2];
} Command;

static const Command commands[] = {
  { "list", "Show the cameras, their best modes and their saved settings",
      command_list, { NULL } },
  { "setup", "Correct and publish a camera in a window", command_setup,
      { source_entries } },
  { "run", "Offer the corrected camera to every app", command_run,
      { source_entries, run_entries } },
  { "level", "Print the angle that makes the scene's verticals vertical",
      command_level, { source_entries, level_entries } },
  { "loopback", "Make the device that Zoom and browsers need (as root)",
      command_loopback, { loopback_entries } },
};

static gchar *
describe_commands (void)
{
  GString *text = g_string_new (
      "Correct a webcam once, and have it right in every app.\n\nCommands:");

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    g_string_append_printf (
        text, "\n  %-10s%s", commands[i].name, commands[i].summary);
  return g_string_free (text, FALSE);
}

/* What is left when the first argument is no command. */
static gboolean
answer_without_command (gint argc, gchar **argv, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new ("COMMAND");
  g_autofree gchar *summary = describe_commands ();
  gboolean wants_version = FALSE;
  const GOptionEntry entries[] = {
    { "version", 0, 0, G_OPTION_ARG_NONE, &wants_version, "Show the version",
        NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_set_summary (context, summary);
  g_option_context_set_description (
      context, "'cudarotate-camera COMMAND --help' shows a command's options.");
  g_option_context_add_main_entries (context, entries, NULL);
  g_option_context_set_ignore_unknown_options (context, TRUE);
  if (!g_option_context_parse (context, &argc, &argv, error))
    return FALSE;
  if (wants_version) {
    g_print ("cudarotate-camera " VERSION "\n");
    return TRUE;
  }
  if (argc > 1)
    tell ("'%s' is not a command.", argv[1]);
  return fail (error, PROBLEM_LASTING,
      "Usage: cudarotate-camera COMMAND [OPTION...]\n\n%s", summary);
}

static gboolean
parse_options (const Command *command, gint argc, gchar **argv, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autofree gchar *usage =
      g_strconcat ("cudarotate-camera ", command->name, NULL);

  g_set_prgname (usage);
  g_option_context_set_summary (context, command->summary);
  if (command->perform == command_run)
    g_option_context_set_description (context,
        "Properties, such as angle=-3, override the saved ones. "
        "'gst-inspect-1.0 cudarotate' lists them.");
  for (gsize i = 0; i < 2 && command->entries[i]; i++)
    g_option_context_add_main_entries (context, command->entries[i], NULL);
  if (!g_option_context_parse (context, &argc, &argv, error))
    return FALSE;
  g_set_prgname ("cudarotate-camera");

  if (argc > 1)
    return fail (error, PROBLEM_LASTING, "%s does not take '%s'.",
        command->name, argv[1]);
  if (options.device && options.source)
    return fail (
        error, PROBLEM_LASTING, "Give --device or --source, but not both.");
  if (options.name && !g_utf8_validate (options.name, -1, NULL))
    return fail (error, PROBLEM_LASTING, "--name must be in UTF-8.");
  return TRUE;
}

static gboolean
perform (const Command *command, GError **error)
{
  g_auto (Source) source = { options.source, options.device, NULL };
  g_autoptr (GstElement) rotate = NULL;

  /* Root, and the boot, should not scan GStreamer's plugins. */
  if (command->perform == command_loopback)
    return command_loopback (&source, &options, error);
  if (!gst_init_check (NULL, NULL, error))
    return FALSE;
  rotate = gst_element_factory_make ("cudarotate", NULL);
  if (!rotate)
    return fail (error, PROBLEM_LASTING,
        "GStreamer cannot find the cudarotate plugin. Install it, or name its "
        "folder in GST_PLUGIN_PATH.");
  gst_object_ref_sink (rotate);
  return command->perform (&source, &options, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  const Command *command = NULL;

  setlocale (LC_ALL, "");
  /* Otherwise GStreamer 1.22.0's v4l2src never closes a camera that streamed.
   */
  g_setenv ("GST_V4L2_FORCE_DRAIN", "1", TRUE);
  for (gsize i = 0; argc > 1 && i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (argv[1], commands[i].name))
      command = &commands[i];

  if (command ? parse_options (command, argc - 1, argv + 1, &error) &&
              perform (command, &error)
              : answer_without_command (argc, argv, &error))
    return EXIT_SUCCESS;
  tell ("%s", error->message);
  return EXIT_FAILURE;
}
