/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "batch.h"

#include "convert.h"

#include <glib/gstdio.h>

/* The input's own, where that can be written. */
static const gchar *
choose_extension (const gchar *name)
{
  if (file_type_of (name))
    return strrchr (name, '.');
  if (av_match_ext (name, "heic,heif,hif,avif,jfif,jpe,mpo"))
    return ".jpg";
  return av_match_ext (name, "tif,tiff,bmp,jxl,ppm,pgm") ? ".png" : ".mp4";
}

/* NULL if there is no such file. */
static gchar *
identify (const gchar *path)
{
  GStatBuf file;

  if (g_stat (path, &file) != 0)
    return NULL;
  return g_strdup_printf ("/%" G_GUINT64_FORMAT "/%" G_GUINT64_FORMAT,
      (guint64) file.st_dev, (guint64) file.st_ino);
}

/* `taken` has the names given out so far, in one case since a card's file
 * system knows no other, and the identities of all inputs. Every input takes a
 * name, so that a second run gives the same names whatever fails. */
static gchar *
choose_output (const gchar *input, const gchar *folder, GHashTable *taken)
{
  g_autofree gchar *stem = g_path_get_basename (input), *own = identify (input);
  g_autofree gchar *extension = g_strdup (choose_extension (stem));
  gchar *dot = strrchr (stem, '.');

  if (dot && dot > stem)
    *dot = '\0';
  for (guint number = 1;; number++) {
    g_autofree gchar *name = number == 1
        ? g_strconcat (stem, extension, NULL)
        : g_strdup_printf ("%s-%u%s", stem, number, extension);
    g_autofree gchar *output = g_build_filename (folder, name, NULL);
    g_autofree gchar *shown = g_filename_display_name (name);
    g_autofree gchar *there = identify (output);

    /* An input in the way of its own output fails, later on. */
    if (there && g_strcmp0 (there, own) != 0 &&
        g_hash_table_contains (taken, there))
      continue;
    if (g_hash_table_add (taken, g_utf8_casefold (shown, -1)))
      return g_steal_pointer (&output);
  }
}

gboolean
batch_convert (
    const Options *options, const GPtrArray *inputs, const gchar *folder)
{
  g_autoptr (GHashTable) taken =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint failed = 0;

  if (g_mkdir_with_parents (folder, 0777) != 0) {
    tell (folder, g_strerror (errno));
    return FALSE;
  }
  for (guint i = 0; i < inputs->len; i++) {
    gchar *identity = identify (inputs->pdata[i]);

    if (identity)
      g_hash_table_add (taken, identity);
  }
  for (guint i = 0; i < inputs->len; i++) {
    const gchar *input = inputs->pdata[i];
    g_autofree gchar *output = choose_output (input, folder, taken);
    g_autofree gchar *from = g_filename_display_name (input),
                     *to = g_filename_display_name (output);

    g_printerr ("[%u/%u] %s -> %s\n", i + 1, inputs->len, from, to);
    if (!options->overwrite && g_lstat (output, &(GStatBuf){ 0 }) == 0) {
      tell (input, "failed: its output is there already; give --overwrite");
      failed++;
    } else {
      failed += !convert (options, input, output);
    }
  }
  g_printerr ("%u of %u written, %u failed\n", inputs->len - failed,
      inputs->len, failed);
  return failed == 0;
}
