/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrdocument.h"

#include <string.h>
#include <yaml.h>

#define MAX_BYTES (1 << 20)

/* Deep nesting overflows json-glib's stack, and takes libyaml minutes. */
#define MAX_DEPTH 64
#define TOO_DEEP \
  "it is nested more than " G_STRINGIFY (MAX_DEPTH) " levels deep"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_event_t, yaml_event_delete)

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
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInfo) info = g_file_query_info (file,
      "standard::type,standard::size", G_FILE_QUERY_INFO_NONE, NULL, error);
  g_autofree gchar *bytes = NULL;
  gsize size, mark;

  if (!info)
    return NULL;
  if (g_file_info_get_file_type (info) != G_FILE_TYPE_REGULAR) {
    gst_cr_document_refuse (error, "it is not a regular file");
    return NULL;
  }
  if (g_file_info_get_size (info) > MAX_BYTES) {
    gst_cr_document_refuse (error,
        "it has %" G_GOFFSET_FORMAT " bytes, and the limit is 1 MiB",
        g_file_info_get_size (info));
    return NULL;
  }
  if (!g_file_get_contents (path, &bytes, &size, error))
    return NULL;

  if (g_str_has_prefix (bytes, "\xff\xfe") ||
      g_str_has_prefix (bytes, "\xfe\xff"))
    return g_convert (bytes, size, "UTF-8", "UTF-16", NULL, NULL, error);
  /* Only names and comments can be in another encoding, and neither is used. */
  mark = g_str_has_prefix (bytes, "\xef\xbb\xbf") ? 3 : 0;
  return g_utf8_make_valid (bytes + mark, size - mark);
}

typedef struct
{
  yaml_parser_t *parser;
  GHashTable *anchors;
  GError *error;
} YamlReader;

static JsonNode *read_yaml_node (YamlReader *reader, gint depth);

static JsonNode *
read_yaml_sequence (YamlReader *reader, gint depth)
{
  g_autoptr (JsonArray) array = json_array_new ();
  JsonNode *item;

  while ((item = read_yaml_node (reader, depth + 1)))
    json_array_add_element (array, item);
  return json_node_init_array (json_node_alloc (), array);
}

static JsonNode *
read_yaml_mapping (YamlReader *reader, gint depth)
{
  g_autoptr (JsonObject) object = json_object_new ();

  for (;;) {
    g_autoptr (JsonNode) key = read_yaml_node (reader, depth + 1);
    g_autoptr (JsonNode) value =
        key ? read_yaml_node (reader, depth + 1) : NULL;

    if (!value)
      return json_node_init_object (json_node_alloc (), object);
    if (JSON_NODE_HOLDS_VALUE (key))
      json_object_set_member (
          object, json_node_get_string (key), g_steal_pointer (&value));
  }
}

/* Returns NULL at the end of a collection or the file, and after an error. */
static JsonNode *
read_yaml_node (YamlReader *reader, gint depth)
{
  g_auto (yaml_event_t) event = { 0 };
  const yaml_char_t *anchor;
  JsonNode *node;

  if (!reader->error && depth > MAX_DEPTH)
    gst_cr_document_refuse (&reader->error, TOO_DEEP);
  if (reader->error)
    return NULL;
  if (!yaml_parser_parse (reader->parser, &event)) {
    if (reader->parser->error == YAML_READER_ERROR)
      gst_cr_document_refuse (&reader->error, "it is not YAML or JSON text: %s",
          reader->parser->problem);
    else
      gst_cr_document_refuse (&reader->error, "bad YAML in line %zu: %s",
          reader->parser->problem_mark.line + 1, reader->parser->problem);
    return NULL;
  }

  switch (event.type) {
    case YAML_STREAM_START_EVENT:
    case YAML_DOCUMENT_START_EVENT:
      return read_yaml_node (reader, depth);
    case YAML_ALIAS_EVENT:
      node = g_hash_table_lookup (reader->anchors, event.data.alias.anchor);
      return node ? json_node_copy (node) : json_node_new (JSON_NODE_NULL);
    case YAML_SCALAR_EVENT:
      anchor = event.data.scalar.anchor;
      node = json_node_init_string (
          json_node_alloc (), (const gchar *) event.data.scalar.value);
      break;
    case YAML_SEQUENCE_START_EVENT:
      anchor = event.data.sequence_start.anchor;
      node = read_yaml_sequence (reader, depth);
      break;
    case YAML_MAPPING_START_EVENT:
      anchor = event.data.mapping_start.anchor;
      node = read_yaml_mapping (reader, depth);
      break;
    default:
      return NULL;
  }
  if (anchor)
    g_hash_table_insert (reader->anchors, g_strdup ((const gchar *) anchor),
        json_node_ref (node));
  return node;
}

static JsonNode *
parse_yaml (const gchar *text, GError **error)
{
  g_auto (yaml_parser_t) parser = { 0 };
  g_autoptr (GHashTable) anchors = g_hash_table_new_full (
      g_str_hash, g_str_equal, g_free, (GDestroyNotify) json_node_unref);
  YamlReader reader = { &parser, anchors, NULL };
  g_autoptr (JsonNode) root = NULL;

  yaml_parser_initialize (&parser);
  yaml_parser_set_input_string (&parser, (const guchar *) text, strlen (text));
  root = read_yaml_node (&reader, 0);
  if (reader.error) {
    g_propagate_error (error, reader.error);
    return NULL;
  }
  if (!root)
    gst_cr_document_refuse (error, "it is empty");
  return g_steal_pointer (&root);
}

/* Blanks the comments that OpenCV writes and json-glib refuses. Returns FALSE
 * if the text is nested too deeply. */
static gboolean
prepare_json (gchar *json)
{
  gboolean quoted = FALSE;
  gint depth = 0;

  for (gchar *c = json; *c && depth <= MAX_DEPTH; c++) {
    if (*c == '\\' && c[1])
      c++;
    else if (*c == '"')
      quoted = !quoted;
    else if (!quoted && c[0] == '/' && c[1] == '/')
      memset (c, ' ', strcspn (c, "\r\n"));
    else if (!quoted)
      depth =
          MAX (depth + (*c == '[' || *c == '{') - (*c == ']' || *c == '}'), 0);
  }
  return depth <= MAX_DEPTH;
}

static JsonNode *
parse_json (gchar *text, GError **error)
{
  g_autoptr (JsonParser) parser = json_parser_new ();

  if (!prepare_json (text)) {
    gst_cr_document_refuse (error, TOO_DEEP);
    return NULL;
  }
  if (json_parser_load_from_data (parser, text, -1, error))
    return json_node_copy (json_parser_get_root (parser));
  /* JSON has no such numbers, but OpenCV and Python write them. */
  g_prefix_error (error, "%s: ",
      g_regex_match_simple ("[\\[,:]\\s*-?\\.?(nan|inf|infinity)\\s*[],}]",
          text, G_REGEX_CASELESS, 0)
          ? "it holds a number that is not finite"
          : "bad JSON");
  return NULL;
}

JsonNode *
gst_cr_document_load (const gchar *path, GError **error)
{
  g_autofree gchar *text = load_text (path, error);
  gchar *start, *directive;

  if (!text)
    return NULL;
  start = text + strspn (text, " \t\r\n");
  if (*start == '<') {
    gst_cr_document_refuse (error,
        "it is XML. Save it as YAML: OpenCV's FileStorage does so when the "
        "file's name ends in .yml");
    return NULL;
  }
  if (*start == '{' || *start == '/')
    return parse_json (text, error);
  directive = strstr (text, "%YAML");
  /* OpenCV before 5 starts with "%YAML:1.0", which is not YAML. */
  if (directive)
    *directive = '#';
  return parse_yaml (text, error);
}
