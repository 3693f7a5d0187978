/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "correction/settings.h"

#include <errno.h>
#include <stdlib.h>

#include "system/problem.h"
#include "properties.h"

#define HEADER_GROUP "cudarotate-camera"
#define PREFERENCE_KEY "camera"
#define FORMAT_VERSION 1
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct Settings
{
  gchar *path;
  GKeyFile *file;
};

gchar *
settings_get_path (void)
{
  return g_build_filename (
      g_get_user_config_dir (), "cudarotate", "camera.conf", NULL);
}

void
settings_free (Settings *self)
{
  g_free (self->path);
  g_key_file_unref (self->file);
  g_free (self);
}

/* People vary case and spaces, and write _ for -. */
static gboolean
is_same_name (const gchar *typed, const gchar *name)
{
  g_autofree gchar *a = g_strdup (typed), *b = g_strdup (name);

  return !g_ascii_strcasecmp (g_strdelimit (g_strstrip (a), "_", '-'),
      g_strdelimit (g_strstrip (b), "_", '-'));
}

/* The file's spelling of one of these names, which it frees; the last wins. */
static gchar *
find_name (GStrv names, const gchar *name)
{
  const gchar *found = NULL;
  gchar *result;

  for (GStrv typed = names; typed && *typed; typed++)
    if (is_same_name (*typed, name))
      found = *typed;
  result = g_strdup (found);
  g_strfreev (names);
  return result;
}

static gchar *
find_group (const Settings *self, const gchar *name)
{
  return find_name (g_key_file_get_groups (self->file, NULL), name);
}

static gchar *
find_key (const Settings *self, const gchar *group, const gchar *name)
{
  return find_name (g_key_file_get_keys (self->file, group, NULL, NULL), name);
}

static gboolean
has_group (const Settings *self, const gchar *name)
{
  g_autofree gchar *group = find_group (self, name);

  return group != NULL;
}

/* The id under which a camera's settings are, or will be. */
static const gchar *
choose_id (const Settings *self, const Camera *camera)
{
  return camera->other_id && has_group (self, camera->other_id) &&
          !has_group (self, camera->id)
      ? camera->other_id
      : camera->id;
}

static gchar *
replace (const gchar *text, const gchar *pattern, const gchar *replacement)
{
  g_autoptr (GRegex) regex =
      g_regex_new (pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);

  return g_regex_replace (regex, text, -1, 0, replacement, 0, NULL);
}

/* A value without its quotes, or the blanks and the comment after it. */
static gchar *
get_text (const Settings *self, const gchar *group, const gchar *key)
{
  g_autofree gchar *raw = g_key_file_get_value (self->file, group, key, NULL);

  return replace (
      raw, "^(?|\"(.*)\"|'(.*)'|(.*?))[ \t]*([ \t][#;].*)?$", "\\1");
}

static gboolean
check_header (const Settings *self, GError **error)
{
  g_autofree gchar *group = find_group (self, HEADER_GROUP);
  g_auto (GStrv) keys =
      group ? g_key_file_get_keys (self->file, group, NULL, NULL) : NULL;

  for (GStrv key = keys; key && *key; key++) {
    g_autofree gchar *text = get_text (self, group, *key);
    guint64 version;

    if (is_same_name (*key, PREFERENCE_KEY))
      continue;
    if (!is_same_name (*key, "version"))
      return fail (error, PROBLEM_LASTING,
          "%s belongs under a camera's id, not under [%s]", *key, group);
    if (!g_ascii_string_to_unsigned (text, 10, 1, G_MAXINT, &version, NULL))
      return fail (error, PROBLEM_LASTING, "version cannot be '%s': it is %d",
          text, FORMAT_VERSION);
    if (version > FORMAT_VERSION)
      return fail (error, PROBLEM_LASTING,
          "version is %s, which needs a newer cudarotate-camera", text);
  }
  return TRUE;
}

/* GKeyFile lacks some of what people expect of such a file: a byte-order mark,
 * any line end, a comment that starts with ; and one after a group's name. */
static gboolean
parse (Settings *self, const gchar *text, gsize length, GError **error)
{
  g_autofree gchar *decoded = NULL, *lines = NULL, *plain = NULL;

  if (g_str_has_prefix (text, "\xff\xfe") ||
      g_str_has_prefix (text, "\xfe\xff")) {
    decoded = g_convert (text, length, "UTF-8", "UTF-16", NULL, &length, error);
    text = decoded;
  }
  if (!text)
    return FALSE;
  if (strlen (text) != length)
    return fail (error, PROBLEM_LASTING, "it is not text; save it as UTF-8");
  if (g_str_has_prefix (text, BYTE_ORDER_MARK))
    text += strlen (BYTE_ORDER_MARK);
  lines = replace (text, "\r\n?", "\n");
  plain = replace (lines, "^[ \t]*(?|();|(\\[.*?\\])[ \t]*[#;])", "\\1\n#");
  return g_key_file_load_from_data (self->file, plain, strlen (plain),
             G_KEY_FILE_KEEP_COMMENTS | G_KEY_FILE_KEEP_TRANSLATIONS, error) &&
      check_header (self, error);
}

Settings *
settings_read (GError **error)
{
  Settings *self = g_new (Settings, 1);
  g_autofree gchar *text = NULL;
  gsize length = 0;

  *self = (Settings){ settings_get_path (), g_key_file_new () };
  if (!g_file_test (self->path, G_FILE_TEST_EXISTS) ||
      (g_file_get_contents (self->path, &text, &length, error) &&
          parse (self, text, length, error)))
    return self;
  if (text)
    g_prefix_error (error, "%s: ", self->path);
  settings_free (self);
  return NULL;
}

gboolean
settings_have_camera (const Settings *self, const Camera *camera)
{
  return has_group (self, choose_id (self, camera));
}

gchar *
settings_get_preferred_id (const Settings *self)
{
  g_autofree gchar *group = find_group (self, HEADER_GROUP),
                   *key = group ? find_key (self, group, PREFERENCE_KEY) : NULL;

  return key ? get_text (self, group, key) : NULL;
}

gboolean
settings_prefer_camera (const Settings *self, const Camera *camera)
{
  g_autofree gchar *id = settings_get_preferred_id (self);

  return id && camera_has_id (camera, id);
}

gboolean
settings_have_any_camera (const Settings *self)
{
  g_auto (GStrv) groups = g_key_file_get_groups (self->file, NULL);

  for (GStrv group = groups; *group; group++)
    if (!is_same_name (*group, HEADER_GROUP))
      return TRUE;
  return FALSE;
}

/* A service has no working folder that a path could be relative to. */
static gchar *
resolve_path (const Settings *self, const gchar *path)
{
  g_autofree gchar *folder = g_path_get_dirname (self->path);

  if (g_str_has_prefix (path, "~/"))
    return g_build_filename (g_get_home_dir (), path + 2, NULL);
  return g_canonicalize_filename (path, folder);
}

static gboolean
read_key (const Settings *self, const gchar *group, const gchar *key,
    Correction *correction, GError **error)
{
  g_autofree gchar *text = get_text (self, group, key), *path = NULL;

  if (is_same_name (key, "name"))
    return TRUE;
  if (is_same_name (key, "lens-file") && *text)
    path = resolve_path (self, text);
  return tool_set_property (correction, key, path ? path : text, error);
}

static gboolean
read_camera (const Settings *self, const gchar *id, Correction *correction,
    GError **error)
{
  g_auto (GStrv) groups = g_key_file_get_groups (self->file, NULL);

  for (GStrv group = groups; *group; group++) {
    g_auto (GStrv) keys = g_key_file_get_keys (self->file, *group, NULL, NULL);

    for (GStrv key = keys; *key && is_same_name (*group, id); key++)
      if (!read_key (self, *group, *key, correction, error))
        return FALSE;
  }
  return correction_check (correction, error);
}

Correction *
settings_get (const Settings *self, const Camera *camera, GError **error)
{
  const gchar *id = choose_id (self, camera);
  g_autoptr (Correction) correction =
      has_group (self, id) ? correction_new () : correction_new_initial ();

  if (read_camera (self, id, correction, error))
    return g_steal_pointer (&correction);
  g_prefix_error (error, "%s, under [%s]: ", self->path, id);
  return NULL;
}

/* Writes over the key as the file spells it, which keeps its comment. NULL for
 * the text removes the key. */
static void
write_key (
    Settings *self, const gchar *group, const gchar *name, const gchar *text)
{
  g_autofree gchar *spelling = find_group (self, group), *key = NULL;

  group = spelling ? spelling : group;
  key = find_key (self, group, name);
  if (text)
    g_key_file_set_value (self->file, group, key ? key : name, text);
  else if (key)
    g_key_file_remove_key (self->file, group, key, NULL);
}

/* Only what has changed is written, so the rest stays as it was typed. The
 * canvas always is, as its absence means another one than a new camera has. */
static gboolean
write_changes (Settings *self, const Camera *camera, Correction *correction,
    GError **error)
{
  const gchar *id = choose_id (self, camera);
  g_autoptr (Correction) saved = settings_get (self, camera, error);
  g_autoptr (GPtrArray) properties = correction_list_properties (correction);

  for (guint i = 0; saved && i < properties->len; i++) {
    const GParamSpec *property = properties->pdata[i];
    g_autofree gchar *text = correction_get_text (correction, property->name),
                     *quoted = g_strconcat ("\"", text, "\"", NULL);

    if (correction_agrees (correction, saved, property->name) &&
        !g_str_equal (property->name, "canvas"))
      continue;
    if (text && strpbrk (text, "\r\n"))
      return fail (error, PROBLEM_LASTING,
          "%s cannot be saved: it holds a line break.", property->name);
    write_key (self, id, property->name,
        text && property->value_type == G_TYPE_STRING ? quoted : text);
    /* Its older name might come later in the file, and win. */
    if (g_str_equal (property->name, "video-direction"))
      write_key (self, id, "method", NULL);
  }
  return saved != NULL;
}

static gboolean
write_file (const Settings *self, GError **error)
{
  /* A link into a folder of dotfiles stays a link. */
  g_autofree gchar *folder = g_path_get_dirname (self->path),
                   *target = realpath (self->path, NULL);

  if (g_mkdir_with_parents (folder, 0700) != 0)
    return fail (error, PROBLEM_LASTING, "Cannot make %s: %s.", folder,
        g_strerror (errno));
  return g_key_file_save_to_file (
      self->file, target ? target : self->path, error);
}

gboolean
settings_save (const Camera *camera, Correction *correction,
    gboolean is_preferred, GError **error)
{
  Settings *self = settings_read (error);
  gboolean is_saved;

  if (!self)
    return FALSE;
  write_key (self, HEADER_GROUP, "version", G_STRINGIFY (FORMAT_VERSION));
  if (is_preferred)
    write_key (self, HEADER_GROUP, PREFERENCE_KEY, camera->id);
  write_key (self, choose_id (self, camera), "name", camera->name);
  is_saved = write_changes (self, camera, correction, error) &&
      write_file (self, error);
  settings_free (self);
  return is_saved;
}
