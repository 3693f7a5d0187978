/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* libyaml reads JSON too. Unlike a JSON parser, it takes the NaN and Infinity
 * that OpenCV and Python write. */
#include "gstcrdocument.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <yaml.h>

#define MAX_MEBIBYTES 16
/* libyaml's time grows with the square of the depth. */
#define MAX_DEPTH 64

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_event_t, yaml_event_delete)

/* YAML's aliases share nodes, so the document owns them all. */
struct GstCrDocument
{
  GPtrArray *nodes;
  GStringChunk *texts;
  GstCrNode *root;
};

gboolean
gst_cr_document_refuse (GError **error, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error,
      g_error_new_valist (
          GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS, format, arguments));
  va_end (arguments);
  return FALSE;
}

static gchar *
load_text (const gchar *path, GError **error)
{
  struct stat file;
  g_autofree gchar *bytes = NULL;
  gsize size, mark;

  if (stat (path, &file) != 0) {
    g_set_error_literal (error, G_FILE_ERROR, g_file_error_from_errno (errno),
        g_strerror (errno));
    return NULL;
  }
  if (!S_ISREG (file.st_mode)) {
    gst_cr_document_refuse (error, "it is not a regular file");
    return NULL;
  }
  if (file.st_size > MAX_MEBIBYTES << 20) {
    gst_cr_document_refuse (error,
        "it has %" G_GOFFSET_FORMAT " bytes, and the limit is %d MiB",
        (goffset) file.st_size, MAX_MEBIBYTES);
    return NULL;
  }
  if (!g_file_get_contents (path, &bytes, &size, error))
    return NULL;

  if (g_str_has_prefix (bytes, "\x1f\x8b")) {
    gst_cr_document_refuse (
        error, "it is compressed with gzip. Unpack it with gunzip");
    return NULL;
  }
  if (g_str_has_prefix (bytes, "\xff\xfe") ||
      g_str_has_prefix (bytes, "\xfe\xff"))
    return g_convert (bytes, size, "UTF-8", "UTF-16", NULL, NULL, error);
  /* Only names and comments can be in another encoding, and neither is used. */
  mark = g_str_has_prefix (bytes, "\xef\xbb\xbf") ? 3 : 0;
  return g_utf8_make_valid (bytes + mark, size - mark);
}

static GstCrNode *
add_node (GstCrDocument *document)
{
  GstCrNode *node = g_new0 (GstCrNode, 1);

  g_ptr_array_add (document->nodes, node);
  return node;
}

static const gchar *
add_text (GstCrDocument *document, const gchar *text)
{
  return g_strstrip (g_string_chunk_insert (document->texts, text));
}

typedef struct
{
  GstCrDocument *document;
  yaml_parser_t *parser;
  const gchar *language;
  GHashTable *anchors;
  GError *error;
} YamlReader;

static GstCrNode *read_yaml_node (YamlReader *reader, gint depth);

static void
read_yaml_children (
    YamlReader *reader, GstCrNode *parent, gboolean has_keys, gint depth)
{
  for (GstCrNode **end = &parent->children;; end = &(*end)->next) {
    const GstCrNode *key = has_keys ? read_yaml_node (reader, depth) : NULL;

    *end = key || !has_keys ? read_yaml_node (reader, depth) : NULL;
    if (!*end)
      return;
    (*end)->key = key ? key->text : NULL;
  }
}

static void
explain_yaml_error (YamlReader *reader)
{
  const yaml_parser_t *parser = reader->parser;

  if (parser->error == YAML_READER_ERROR)
    gst_cr_document_refuse (&reader->error,
        "it is not YAML, JSON or XML text: %s", parser->problem);
  else
    gst_cr_document_refuse (&reader->error, "bad %s in line %zu: %s",
        reader->language, parser->problem_mark.line + 1, parser->problem);
}

/* Returns NULL at the end of a collection or the file, and after an error. */
static GstCrNode *
read_yaml_node (YamlReader *reader, gint depth)
{
  g_auto (yaml_event_t) event = { 0 };
  const yaml_char_t *anchor = NULL;
  const GstCrNode *original;
  GstCrNode *node;

  if (!reader->error && depth > MAX_DEPTH)
    gst_cr_document_refuse (
        &reader->error, "it is nested more than %d levels deep", MAX_DEPTH);
  if (!reader->error && !yaml_parser_parse (reader->parser, &event))
    explain_yaml_error (reader);

  switch (event.type) {
    case YAML_STREAM_START_EVENT:
    case YAML_DOCUMENT_START_EVENT:
      return read_yaml_node (reader, depth);
    case YAML_ALIAS_EVENT:
      original = g_hash_table_lookup (reader->anchors, event.data.alias.anchor);
      node = add_node (reader->document);
      node->text = original ? original->text : "";
      node->children = original ? original->children : NULL;
      break;
    case YAML_SCALAR_EVENT:
      anchor = event.data.scalar.anchor;
      node = add_node (reader->document);
      node->text = g_strcmp0 ((const gchar *) event.data.scalar.tag,
                       "tag:yaml.org,2002:binary") == 0
          ? GST_CR_BASE64_PREFIX
          : add_text (
                reader->document, (const gchar *) event.data.scalar.value);
      break;
    case YAML_SEQUENCE_START_EVENT:
      anchor = event.data.sequence_start.anchor;
      node = add_node (reader->document);
      read_yaml_children (reader, node, FALSE, depth + 1);
      break;
    case YAML_MAPPING_START_EVENT:
      anchor = event.data.mapping_start.anchor;
      node = add_node (reader->document);
      read_yaml_children (reader, node, TRUE, depth + 1);
      break;
    default:
      return NULL;
  }
  if (anchor)
    g_hash_table_insert (
        reader->anchors, g_strdup ((const gchar *) anchor), node);
  return node;
}

/* Blanks what OpenCV writes and YAML forbids: its directive "%YAML:1.0", its
 * comments in JSON, and escapes such as \'. No text with an escape is used.
 * Also the no-break spaces of text from a web page. */
static void
blank_dialect (gchar *text, gboolean is_json)
{
  gchar *directive = is_json ? NULL : strstr (text, "%YAML");
  gboolean is_quoted = FALSE;

  if (directive)
    *directive = '#';
  for (gchar *c = text; *c; c++) {
    if (c[0] == '\\' && (c[1] == '\\' || c[1] == '"'))
      c++;
    else if (*c == '\\')
      *c = '_';
    else if (c[0] == '\xc2' && c[1] == '\xa0')
      c[0] = c[1] = ' ';
    else if (*c == '"')
      is_quoted = !is_quoted;
    else if (is_json && !is_quoted && c[0] == '/' && c[1] == '/')
      memset (c, ' ', strcspn (c, "\r\n"));
  }
}

static gboolean
parse_yaml (
    GstCrDocument *document, gchar *text, gboolean is_json, GError **error)
{
  g_auto (yaml_parser_t) parser = { 0 };
  g_autoptr (GHashTable) anchors =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  YamlReader reader = { document, &parser, is_json ? "JSON" : "YAML", anchors,
    NULL };

  blank_dialect (text, is_json);
  yaml_parser_initialize (&parser);
  yaml_parser_set_input_string (&parser, (const guchar *) text, strlen (text));
  document->root = read_yaml_node (&reader, 0);
  if (reader.error) {
    g_propagate_error (error, reader.error);
    return FALSE;
  }
  return document->root || gst_cr_document_refuse (error, "it is empty");
}

typedef struct
{
  GstCrDocument *document;
  GQueue open; /* the elements that have not ended, innermost first */
  GstCrNode **end; /* where the next element goes */
  GString *text;
} XmlReader;

static void
start_xml_element (GMarkupParseContext *context, const gchar *name,
    const gchar **attributes, const gchar **values, gpointer data,
    GError **error)
{
  XmlReader *reader = data;
  GstCrNode *node = add_node (reader->document);

  /* OpenCV calls the items of a list "_". */
  if (!g_str_equal (name, "_"))
    node->key = add_text (reader->document, name);
  *reader->end = node;
  reader->end = &node->children;
  g_queue_push_head (&reader->open, node);
  g_string_assign (reader->text,
      g_strv_contains (values, "binary") ? GST_CR_BASE64_PREFIX : "");
}

static void
add_xml_text (GMarkupParseContext *context, const gchar *text, gsize length,
    gpointer data, GError **error)
{
  g_string_append_len (((XmlReader *) data)->text, text, length);
}

static void
end_xml_element (GMarkupParseContext *context, const gchar *name, gpointer data,
    GError **error)
{
  XmlReader *reader = data;
  GstCrNode *node = g_queue_pop_head (&reader->open);

  if (!node->children)
    node->text = add_text (reader->document, reader->text->str);
  reader->end = &node->next;
}

static gboolean
parse_xml (GstCrDocument *document, const gchar *text, GError **error)
{
  static const GMarkupParser parser = { .start_element = start_xml_element,
    .end_element = end_xml_element,
    .text = add_xml_text };
  g_autoptr (GString) element_text = g_string_new (NULL);
  XmlReader reader = { document, G_QUEUE_INIT, &document->root, element_text };
  g_autoptr (GMarkupParseContext) context =
      g_markup_parse_context_new (&parser, 0, &reader, NULL);
  gboolean is_parsed =
      g_markup_parse_context_parse (context, text, -1, error) &&
      g_markup_parse_context_end_parse (context, error);

  g_queue_clear (&reader.open);
  g_prefix_error (error, "bad XML: ");
  return is_parsed &&
      (document->root || gst_cr_document_refuse (error, "it is empty"));
}

GstCrDocument *
gst_cr_document_load (const gchar *path, GError **error)
{
  g_autofree gchar *text = load_text (path, error);
  GstCrDocument *document;
  gchar first;

  if (!text)
    return NULL;
  document = g_new0 (GstCrDocument, 1);
  document->nodes = g_ptr_array_new_with_free_func (g_free);
  document->texts = g_string_chunk_new (4096);
  first = text[strspn (text, " \t\r\n")];
  if (first == '<'
          ? parse_xml (document, text, error)
          : parse_yaml (document, text, first == '{' || first == '/', error))
    return document;
  gst_cr_document_free (document);
  return NULL;
}

void
gst_cr_document_free (GstCrDocument *document)
{
  g_ptr_array_unref (document->nodes);
  g_string_chunk_free (document->texts);
  g_free (document);
}

const GstCrNode *
gst_cr_document_get_root (const GstCrDocument *document)
{
  return document->root;
}

static gboolean
is_same_key (const gchar *a, const gchar *b)
{
  for (;; a++, b++) {
    a += strspn (a, "_");
    b += strspn (b, "_");
    if (!*a || g_ascii_tolower (*a) != g_ascii_tolower (*b))
      return !*a && !*b;
  }
}

static gboolean
is_null (const GstCrNode *node)
{
  return node->text &&
      (!*node->text || g_str_equal (node->text, "~") ||
          g_ascii_strcasecmp (node->text, "null") == 0);
}

const GstCrNode *
gst_cr_node_find (const GstCrNode *parent, const gchar *keys)
{
  g_auto (GStrv) list = g_strsplit (keys, " ", -1);
  const GstCrNode *found = NULL;

  for (GStrv key = list; parent && *key && !found; key++) {
    /* Of two equal keys, the later counts. */
    for (const GstCrNode *node = parent->children; node; node = node->next) {
      if (node->key && is_same_key (node->key, *key) && !is_null (node))
        found = node;
    }
  }
  return found;
}
