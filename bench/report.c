/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Timing, the table, and the JSON. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

#define PASSES 9
#define PASS_MICROSECONDS 5000
#define BRIEF_PASSES 5
#define BRIEF_MICROSECONDS 3000
#define QUICK_MICROSECONDS 500
#define N_WORST 5

typedef struct
{
  const gchar *row, *peer;
  gdouble ratio; /* the peer's time over ours */
} Score;

static const gchar *current_section;
static GArray *scores; /* of the current section */
static GString *json;
static GRegex *chosen_rows;
static gboolean failed;

void
report_start (const gchar *section)
{
  current_section = section;
  g_clear_pointer (&scores, g_array_unref);
  scores = g_array_new (FALSE, FALSE, sizeof (Score));
  g_print ("\n%-64s %9s %8s %6s   %s\n", section, "us/frame", "GB/s", "copy",
      "peer: its us/frame (its time over ours)");
}

void
report_note (const gchar *format, ...)
{
  g_autofree gchar *note = NULL;
  static GHashTable *said;
  va_list arguments;

  va_start (arguments, format);
  note = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  if (!said)
    said = g_hash_table_new (NULL, NULL);
  if (g_hash_table_add (said, (gpointer) g_intern_string (note)))
    g_print ("(%s)\n", note);
}

void
report_failure (const gchar *format, ...)
{
  g_autofree gchar *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_print ("FAILED: %s\n", text);
  failed = TRUE;
}

gboolean
report_has_failures (void)
{
  return failed;
}

void
report_choose_rows (GRegex *names)
{
  chosen_rows = names;
}

gboolean
report_wants (const gchar *row)
{
  return !chosen_rows || g_regex_match (chosen_rows, row, 0, NULL);
}

static void
begin_record (const gchar *name)
{
  json = json ? g_string_append (json, ",\n") : g_string_new (NULL);
  g_string_append_printf (
      json, "  {\"section\": \"%s\", \"name\": \"%s\"", current_section, name);
}

void
report_figure (const gchar *name, gdouble value, const gchar *unit)
{
  g_print ("%-64s %9.2f %s\n", name, value, unit);
  begin_record (name);
  g_string_append_printf (json, ", \"%s\": %.2f}", unit, value);
}

gboolean
report_write_json (const gchar *path, GError **error)
{
  g_autofree gchar *text =
      g_strdup_printf ("[\n%s\n]\n", json ? json->str : "");

  return g_file_set_contents (path, text, -1, error);
}

void
row_add (Row *row, Contender contender)
{
  g_assert (row->n_contenders < MAX_CONTENDERS);
  if (contender.name)
    row->contenders[row->n_contenders++] = contender;
  else if (row->n_contenders == 0)
    row->lacks_first = TRUE;
}

/* Microseconds a frame. `next` moves on through the contender's ring. */
static gdouble
time_pass (const Contender *contender, gint frames, gint *next)
{
  gint64 start = g_get_monotonic_time ();

  for (gint i = 0; i < frames; i++)
    contender->run (contender->data, (*next)++);
  if (contender->finish)
    contender->finish (contender->data);
  return (gdouble) (g_get_monotonic_time () - start) / frames;
}

static gint
frames_to_fill (const Contender *contender, gdouble microseconds, gint *next)
{
  gint frames = 1;

  time_pass (contender, 1, next);
  while (time_pass (contender, frames, next) * frames < microseconds)
    frames *= 2;
  return frames;
}

gdouble
contender_time (Contender contender)
{
  gint next = 0,
       frames = frames_to_fill (&contender, QUICK_MICROSECONDS, &next);
  gdouble first = time_pass (&contender, frames, &next),
          second = time_pass (&contender, frames, &next);

  contender.free (contender.data);
  return MIN (first, second);
}

static int
compare_times (const void *a, const void *b)
{
  return (*(const gdouble *) a > *(const gdouble *) b) -
      (*(const gdouble *) a < *(const gdouble *) b);
}

static void
time_row (const Row *row, gdouble *medians)
{
  gint frames[MAX_CONTENDERS], next[MAX_CONTENDERS] = { 0 };
  gint passes = row->brief ? BRIEF_PASSES : PASSES;
  gdouble times[MAX_CONTENDERS][PASSES];

  for (gint i = 0; i < row->n_contenders; i++)
    frames[i] = frames_to_fill (&row->contenders[i],
        row->brief ? BRIEF_MICROSECONDS : PASS_MICROSECONDS, &next[i]);
  for (gint pass = 0; pass < passes; pass++) {
    for (gint i = 0; i < row->n_contenders; i++)
      times[i][pass] = time_pass (&row->contenders[i], frames[i], &next[i]);
  }
  for (gint i = 0; i < row->n_contenders; i++) {
    qsort (times[i], passes, sizeof (gdouble), compare_times);
    medians[i] = times[i][passes / 2];
  }
}

static gboolean
has_faster_namesake (const Row *row, const gdouble *times, gint index)
{
  for (gint i = 1; i < row->n_contenders; i++) {
    if (g_str_equal (row->contenders[i].name, row->contenders[index].name) &&
        (times[i] < times[index] || (times[i] == times[index] && i < index)))
      return TRUE;
  }
  return FALSE;
}

static void
report_row (const Row *row)
{
  g_autoptr (GString) peers = g_string_new (NULL);
  g_autofree gchar *share = NULL;
  gdouble times[MAX_CONTENDERS] = { 0 }, bandwidth;

  time_row (row, times);
  bandwidth = (gdouble) row->bytes / times[0] / 1000;
  begin_record (row->name);
  g_string_append_printf (json,
      ", \"microseconds\": %.2f, \"gigabytes_per_second\": %.1f, \"peers\": {",
      times[0], bandwidth);

  for (gint i = 1, shown = 0; i < row->n_contenders; i++) {
    const gchar *name = row->contenders[i].name;
    Score score = { g_intern_string (row->name), g_intern_string (name),
      times[i] / times[0] };

    if (has_faster_namesake (row, times, i))
      continue;
    g_array_append_val (scores, score);
    g_string_append_printf (json,
        "%s\"%s\": {\"microseconds\": %.2f, \"ratio\": %.3f}",
        shown++ ? ", " : "", name, times[i], score.ratio);
    if (g_str_equal (name, "copy"))
      share = g_strdup_printf ("%.0f%%", 100 * score.ratio);
    else
      g_string_append_printf (
          peers, "  %s: %.1f (%.2f)", name, times[i], score.ratio);
  }
  g_string_append (json, "}}");
  g_print ("%-64s %9.1f %8.1f %6s %s\n", row->name, times[0], bandwidth,
      share ? share : "", peers->str);
}

void
row_measure (Row *row)
{
  if (row->lacks_first)
    report_failure ("%s did not run", row->name);
  else if (report_wants (row->name))
    report_row (row);
  for (gint i = 0; i < row->n_contenders; i++) {
    if (row->contenders[i].free)
      row->contenders[i].free (row->contenders[i].data);
  }
  g_free (row->name);
}

static gint
worst_first (gconstpointer a, gconstpointer b)
{
  return compare_times (
      &((const Score *) a)->ratio, &((const Score *) b)->ratio);
}

void
report_summary (const gchar *peer)
{
  g_autoptr (GString) worst = g_string_new (NULL);
  g_autofree gchar *name = NULL;
  gint count = 0, slower = 0;
  gdouble logarithms = 0;

  g_array_sort (scores, worst_first);
  for (guint i = 0; i < scores->len; i++) {
    const Score *score = &g_array_index (scores, Score, i);

    if (!g_str_equal (score->peer, peer))
      continue;
    logarithms += log (score->ratio);
    slower += score->ratio < 1;
    if (count++ < N_WORST)
      g_string_append_printf (worst, "  %.2f  %s\n", score->ratio, score->row);
  }
  if (count == 0)
    return;
  name = g_strdup_printf ("Beside %s, seed %u: %d of %d are slower", peer,
      bench_seed (), slower, count);
  report_figure (name, exp (logarithms / count), "geometric mean");
  g_print ("%s", worst->str);
}
