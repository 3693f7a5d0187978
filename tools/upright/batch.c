/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "batch.h"

#include "convert.h"

#include <glib/gstdio.h>
#include <libavutil/cpu.h>
#include <malloc.h>

typedef struct
{
  const Options *options;
  const GPtrArray *inputs;
  GPtrArray *outputs;
  gint failed;
} Batch;

/* The input's own, where that can be written. */
static const gchar *
choose_extension (const gchar *name)
{
  if (file_type_of (name))
    return strrchr (name, '.');
  if (av_match_ext (name, "heic,heif,hif,avif,jfif,jpe,mpo"))
    return ".jpg";
  return av_match_ext (name, "apng,tif,tiff,bmp,dib,jxl,jp2,pbm,ppm,pgm,tga")
      ? ".png"
      : ".mp4";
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

static void
convert_one (gpointer number, gpointer data)
{
  Batch *batch = data;
  guint i = GPOINTER_TO_UINT (number) - 1;
  const gchar *input = batch->inputs->pdata[i],
              *output = batch->outputs->pdata[i];
  g_autofree gchar *from = g_filename_display_name (input),
                   *to = g_filename_display_name (output);
  gboolean is_in_the_way =
      !batch->options->overwrite && g_lstat (output, &(GStatBuf){ 0 }) == 0;

  g_printerr ("[%u/%u] %s -> %s\n", i + 1, batch->inputs->len, from, to);
  if (is_in_the_way)
    tell (input, "failed: its output is there already; give --overwrite");
  if (is_in_the_way || !convert (batch->options, input, output))
    g_atomic_int_inc (&batch->failed);
}

/* Otherwise each photo's memory goes back to the system, and faulting it in
 * again takes a sixth of a lossless turn. */
static void
keep_memory (void)
{
#ifdef M_TOP_PAD
  mallopt (M_MMAP_THRESHOLD, 32 << 20);
  mallopt (M_TOP_PAD, 64 << 20);
#endif
}

gboolean
batch_convert (
    const Options *options, const GPtrArray *inputs, const gchar *folder)
{
  g_autoptr (GHashTable) taken =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) outputs = g_ptr_array_new_with_free_func (g_free);
  Batch batch = { options, inputs, outputs, 0 };
  GThreadPool *workers;

  if (g_mkdir_with_parents (folder, 0777) != 0) {
    tell (folder, g_strerror (errno));
    return FALSE;
  }
  for (guint i = 0; i < inputs->len; i++) {
    gchar *identity = identify (inputs->pdata[i]);

    if (identity)
      g_hash_table_add (taken, identity);
  }
  for (guint i = 0; i < inputs->len; i++)
    g_ptr_array_add (outputs, choose_output (inputs->pdata[i], folder, taken));

  keep_memory ();
  workers = g_thread_pool_new (
      convert_one, &batch, MIN (av_cpu_count (), MAX_PARTIALS), FALSE, NULL);
  for (guint number = 1; number <= inputs->len; number++)
    g_thread_pool_push (workers, GUINT_TO_POINTER (number), NULL);
  g_thread_pool_free (workers, FALSE, TRUE);
  g_printerr ("%u of %u written, %d failed\n", inputs->len - batch.failed,
      inputs->len, batch.failed);
  return batch.failed == 0;
}
