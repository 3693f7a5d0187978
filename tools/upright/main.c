/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudarotate-upright: turns photos and clips as their orientation marks ask. */
#include "batch.h"
#include "convert.h"
#include "photo/exif.h"
#include "partial.h"

#include <locale.h>

#define EXIT_USAGE 2
#define EXTENSIONS ".mp4, .m4v, .mov, .mkv, .webm, .jpg, .jpeg, .png or .webp"

static Options options;
static gchar *folder;
static GStrv words;
static gboolean wants_version;

static gboolean
read_quality (
    const gchar *name, const gchar *text, gpointer data, GError **error)
{
  guint64 quality;

  if (!g_ascii_string_to_unsigned (text, 10, 1, 100, &quality, NULL))
    return FAIL (error,
        "--quality cannot be '%s': it takes a whole number from 1 to 100",
        text);
  options.quality = (gint) quality;
  return TRUE;
}

static gboolean
read_size (const gchar *name, const gchar *text, gpointer data, GError **error)
{
  g_auto (GStrv) sides = g_strsplit_set (text, "xX", -1);
  guint64 width, height;

  if (g_strv_length (sides) != 2 ||
      !g_ascii_string_to_unsigned (sides[0], 10, 2, G_MAXINT, &width, NULL) ||
      !g_ascii_string_to_unsigned (sides[1], 10, 2, G_MAXINT, &height, NULL))
    return FAIL (error,
        "--size cannot be '%s': it takes a width and a height from 2 up, as in "
        "1920x1080",
        text);
  options.width = (gint) width;
  options.height = (gint) height;
  return TRUE;
}

static const GOptionEntry entries[] = {
  { "output-dir", 'd', 0, G_OPTION_ARG_FILENAME, &folder,
      "Write each INPUT into DIR, under its own name", "DIR" },
  { "overwrite", 0, 0, G_OPTION_ARG_NONE, &options.overwrite,
      "Let --output-dir replace files that are there already", NULL },
  { "size", 0, 0, G_OPTION_ARG_CALLBACK, read_size,
      "Shrink the result to fit this size", "WxH" },
  { "level", 0, 0, G_OPTION_ARG_NONE, &options.level,
      "Find the angle that makes upright edges upright", NULL },
  { "stabilize", 0, 0, G_OPTION_ARG_NONE, &options.stabilize,
      "Take the shake out of a clip, with cudastabilize's properties", NULL },
  { "sdr", 0, 0, G_OPTION_ARG_NONE, &options.sdr, "Tone-map an HDR clip",
      NULL },
  { "quality", 'q', 0, G_OPTION_ARG_CALLBACK, read_quality,
      "From 1 to 100 (default: 95 for photos, 80 for clips)", "N" },
  { "encoder", 0, 0, G_OPTION_ARG_STRING, &options.encoder,
      "FFmpeg's encoder for clips, such as libx264 or hevc_nvenc", "NAME" },
  { "decoder", 0, 0, G_OPTION_ARG_STRING, &options.decoder,
      "GStreamer's decoder for H.264 or HEVC, in place of NVDEC", "NAME" },
  { "verbose", 'v', 0, G_OPTION_ARG_NONE, &options.verbose,
      "Name the way taken: a copy, or the decoder, back end and encoder",
      NULL },
  { "version", 0, 0, G_OPTION_ARG_NONE, &wants_version, "Print the version",
      NULL },
  { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words, NULL, NULL },
  { NULL },
};

static gboolean
read_options (gchar **argv, GError **error)
{
  g_auto (GStrv) arguments = g_strdupv (argv);
  g_autoptr (GOptionContext) context =
      g_option_context_new ("INPUT OUTPUT [PROPERTY=VALUE...]");

  g_option_context_set_summary (context,
      "  cudarotate-upright --output-dir DIR INPUT... [PROPERTY=VALUE...]\n\n"
      "Turns a photo or clip as its orientation mark asks. OUTPUT ends "
      "in\n" EXTENSIONS ".");
  g_option_context_set_description (context,
      "Properties are cudarotate's, as in angle=-3 canvas=fill; "
      "video-direction=90r\nreplaces the file's own mark. Whatever cannot be "
      "carried over is named on\nstandard error. After a failure, an earlier "
      "OUTPUT is untouched.\n");
  g_option_context_add_main_entries (context, entries, NULL);
  return g_option_context_parse_strv (context, &arguments, error);
}

/* With --output-dir, a word with '=' is a property unless it names a file. */
static gboolean
sort_words (GPtrArray *files, GError **error)
{
  for (guint i = 0; words && words[i]; i++) {
    const gchar *word = words[i];
    gboolean is_file = folder ? word[strcspn (word, "=/")] != '=' ||
            g_file_test (word, G_FILE_TEST_EXISTS)
                              : i < 2;

    g_ptr_array_add (is_file ? files : options.properties, words[i]);
  }
  if (files->len < (folder ? 1 : 2))
    return FAIL (error,
        "Usage: cudarotate-upright INPUT OUTPUT [PROPERTY=VALUE...]; --help "
        "tells more");
  if (!folder && !file_type_of (files->pdata[1]))
    return FAIL (error, "The output '%s' must end in " EXTENSIONS,
        (gchar *) files->pdata[1]);
  return TRUE;
}

static gboolean
check_options (GError **error)
{
  g_autoptr (GstElement) trial = options_make_element (&options, error);
  g_autoptr (GstElementFactory) decoder =
      options.decoder ? gst_element_factory_find (options.decoder) : NULL;
  const AVCodec *encoder = avcodec_find_encoder_by_name (options.encoder);

  if (!trial)
    return FALSE;
  if (options.level && options_give (&options, "angle"))
    return FAIL (error, "--level finds the angle, so give only one of them");
  if (options.decoder &&
      !(decoder &&
          gst_element_factory_list_is_type (
              decoder, GST_ELEMENT_FACTORY_TYPE_DECODER)))
    return FAIL (error, "GStreamer has no decoder '%s'", options.decoder);
  if (options.encoder && !(encoder && encoder->type == AVMEDIA_TYPE_VIDEO))
    return FAIL (error, "FFmpeg has no video encoder '%s'", options.encoder);
  return TRUE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new (),
                        properties = g_ptr_array_new ();
  g_autoptr (GError) error = NULL;
  gboolean done;

  /* Not the numbers: encoders read their settings with a decimal point. */
  (void) setlocale (LC_CTYPE, "");
  options.properties = properties;
  if (read_options (argv, &error) && wants_version) {
    g_print ("cudarotate-upright " VERSION "\n");
    return EXIT_SUCCESS;
  }
  if (!error && sort_words (files, &error)) {
    log_set_up (options.verbose);
    exif_set_up ();
    gst_init (NULL, NULL);
    check_options (&error);
  }
  if (error) {
    tell ("cudarotate-upright", error->message);
    return EXIT_USAGE;
  }
  partial_catch_signals ();
  done = folder ? batch_convert (&options, files, folder)
                : convert (&options, files->pdata[0], files->pdata[1]);
  return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
