/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "trial.h"

#include <gmodule.h>

GST_PLUGIN_STATIC_DECLARE (cudarotate);

static gchar *json_path, *photo, *rows, *opencv;
static gint seed;

guint32
bench_seed (void)
{
  if (seed == 0)
    seed = g_random_int_range (1, 1000000);
  return seed;
}

gpointer
find_peer_symbol (const gchar *library, const gchar *name)
{
  GModule *module =
      g_module_open (library, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  gpointer symbol = NULL;

  if (!module || !g_module_symbol (module, name, &symbol))
    report_note ("%s is left out: it is not installed", library);
  return symbol;
}

static void
bench_photo (void)
{
  if (photo)
    bench_quality (photo);
  else
    report_note ("name a photo with --photo");
}

static const struct
{
  const gchar *name;
  void (*run) (void);
  gboolean needs_gpu;
} sections[] = {
#ifdef HAVE_CUDA
  { "drawn-stock", bench_drawn_stock, TRUE },
  { "drawn", bench_drawn, TRUE },
  { "whole-jobs", bench_whole_jobs, TRUE },
  { "colour", bench_colour, TRUE },
  { "turns", bench_turns, TRUE },
  { "formats", bench_formats, TRUE },
  { "angles", bench_angles, TRUE },
  { "gray", bench_gray, TRUE },
  { "tensor", bench_tensor, TRUE },
  { "source", bench_source, TRUE },
  { "pipelines", bench_pipelines, TRUE },
  { "system", bench_system, TRUE },
  { "turn-sweep", bench_turn_sweep, TRUE },
  { "tile-sweep", bench_tile_sweep, TRUE },
  { "convert", bench_convert, TRUE },
  { "pairs", bench_pairs, TRUE },
  { "scale", bench_scale, TRUE },
  { "lens", bench_lens, TRUE },
  { "views", bench_views, TRUE },
  { "player", bench_player, TRUE },
  { "models", bench_models, TRUE },
  { "neighbours", bench_neighbours, TRUE },
  { "video-angles", bench_video_angles, TRUE },
  { "stabilize", bench_stabilize, TRUE },
  { "cliffs", bench_cliffs, TRUE },
#endif
  { "cpu-drawn", bench_cpu_drawn, FALSE },
  { "cpu-colour", bench_cpu_colour, FALSE },
  { "cpu", bench_cpu, FALSE },
  { "cpu-convert", bench_cpu_convert, FALSE },
  { "cpu-pairs", bench_cpu_pairs, FALSE },
  { "cpu-scale", bench_cpu_scale, FALSE },
  { "cpu-lens", bench_cpu_lens, FALSE },
  { "cpu-views", bench_cpu_views, FALSE },
  { "cpu-fields", bench_cpu_fields, FALSE },
  { "cpu-models", bench_cpu_models, FALSE },
  { "cpu-angles", bench_cpu_angles, FALSE },
  { "cpu-stabilize", bench_cpu_stabilize, FALSE },
  { "cpu-cliffs", bench_cpu_cliffs, FALSE },
  { "field-quality", bench_field_quality, FALSE },
  { "quality", bench_photo, FALSE },
};

static gboolean
parse_options (gint *argc, gchar ***argv, GError **error)
{
  static const GOptionEntry options[] = {
    { "json", 0, 0, G_OPTION_ARG_FILENAME, &json_path,
        "Also write the figures here", "FILE" },
    { "photo", 0, 0, G_OPTION_ARG_FILENAME, &photo,
        "The picture for the quality section", "FILE" },
    { "rows", 0, 0, G_OPTION_ARG_STRING, &rows,
        "Measure only the rows whose names match", "REGEX" },
    { "seed", 0, 0, G_OPTION_ARG_INT, &seed,
        "Draw the jobs of an earlier run; by default they are new", "NUMBER" },
    { "opencv", 0, 0, G_OPTION_ARG_FILENAME, &opencv,
        "The command that runs opencv.py", "COMMAND" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new ("[SECTION...]");
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) names = NULL;
  g_autofree gchar *list = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    g_strv_builder_add (builder, sections[i].name);
  names = g_strv_builder_end (builder);
  list = g_strjoinv (" ", names);
  g_option_context_set_summary (context, list);
  g_option_context_add_main_entries (context, options, NULL);
  if (!g_option_context_parse (context, argc, argv, error))
    return FALSE;

  for (gint i = 1; i < *argc; i++) {
    if (!g_strv_contains ((const gchar *const *) names, (*argv)[i])) {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
          "No section %s; there are: %s", (*argv)[i], list);
      return FALSE;
    }
  }
  opencv_set_command (opencv);
  if (rows)
    report_choose_rows (g_regex_new (rows, 0, 0, error));
  return *error == NULL;
}

static void
run_sections (const gchar *const *chosen)
{
  for (guint i = 0; i < G_N_ELEMENTS (sections); i++) {
    if (*chosen && !g_strv_contains (chosen, sections[i].name))
      continue;
    if (sections[i].needs_gpu && gst_cr_gpu_find_obstacle ()) {
      report_note (
          "the GPU sections are left out: %s", gst_cr_gpu_find_obstacle ());
      continue;
    }
    if (sections[i].needs_gpu)
      open_shared_context ();
    report_start (sections[i].name);
    sections[i].run ();
  }
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (parse_options (&argc, &argv, &error)) {
    gst_init (NULL, NULL);
    GST_PLUGIN_STATIC_REGISTER (cudarotate);
    run_sections ((const gchar *const *) argv + 1);
    if (json_path)
      report_write_json (json_path, &error);
  }
  if (error)
    g_printerr ("%s\n", error->message);
  return error || report_has_failures ();
}
