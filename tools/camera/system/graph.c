/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "system/graph.h"

#include <pipewire/pipewire.h>

#include "system/offers.h"
#include "system/pipewire.h"

struct Graph
{
  PipeWire *pipewire;
  struct pw_registry *registry;
  struct spa_hook listener;
  GList *nodes;
  void (*changed) (gpointer data);
  gpointer data;
  gboolean has_lost_daemon;
};

struct GraphNode
{
  Graph *graph;
  guint32 id, port_id;
  struct pw_node *proxy;
  struct spa_hook listener;
  struct pw_properties *properties;
};

static void
report_change (const Graph *self)
{
  if (self->changed)
    self->changed (self->data);
}

/* The registry tells only a few properties, and never a change of one. */
static void
take_properties (void *data, const struct pw_node_info *info)
{
  GraphNode *node = data;

  if (info->change_mask & PW_NODE_CHANGE_MASK_PROPS &&
      pw_properties_update (node->properties, info->props))
    report_change (node->graph);
}

static void
add_node (Graph *self, guint32 id, const struct spa_dict *properties)
{
  static const struct pw_node_events events = { PW_VERSION_NODE_EVENTS,
    .info = take_properties };
  const gchar *kind = spa_dict_lookup (properties, PW_KEY_MEDIA_CLASS);
  GraphNode *node;

  if (!spa_streq (kind, "Video/Source") &&
      !spa_streq (kind, "Stream/Output/Video"))
    return;
  node = g_new (GraphNode, 1);
  *node = (GraphNode){ .graph = self,
    .id = id,
    .proxy = pw_registry_bind (
        self->registry, id, PW_TYPE_INTERFACE_Node, PW_VERSION_NODE, 0),
    .properties = pw_properties_new (NULL, NULL) };
  pw_node_add_listener (node->proxy, &node->listener, &events, node);
  self->nodes = g_list_append (self->nodes, node);
}

static void
free_node (gpointer data)
{
  GraphNode *node = data;

  spa_hook_remove (&node->listener);
  pw_proxy_destroy ((struct pw_proxy *) node->proxy);
  pw_properties_free (node->properties);
  g_free (node);
}

static GraphNode *
find_by_id (const Graph *self, guint32 id)
{
  for (const GList *item = self->nodes; item; item = item->next)
    if (((GraphNode *) item->data)->id == id)
      return item->data;
  return NULL;
}

static void
add_port (Graph *self, guint32 id, const struct spa_dict *properties)
{
  guint32 node_id;
  GraphNode *node =
      spa_atou32 (spa_dict_lookup (properties, PW_KEY_NODE_ID), &node_id, 10)
      ? find_by_id (self, node_id)
      : NULL;

  if (node &&
      spa_streq (spa_dict_lookup (properties, PW_KEY_PORT_DIRECTION), "out"))
    node->port_id = id;
}

static void
add_global (void *data, uint32_t id, uint32_t permissions, const char *type,
    uint32_t version, const struct spa_dict *properties)
{
  if (properties && spa_streq (type, PW_TYPE_INTERFACE_Node))
    add_node (data, id, properties);
  if (properties && spa_streq (type, PW_TYPE_INTERFACE_Port))
    add_port (data, id, properties);
}

static void
remove_global (void *data, uint32_t id)
{
  Graph *self = data;
  GraphNode *node = find_by_id (self, id);

  if (!node)
    return;
  self->nodes = g_list_remove (self->nodes, node);
  free_node (node);
  report_change (self);
}

static void
lose_daemon (gpointer data)
{
  Graph *self = data;

  self->has_lost_daemon = TRUE;
  report_change (self);
}

Graph *
graph_new (void (*changed) (gpointer data), gpointer data)
{
  static const struct pw_registry_events events = { PW_VERSION_REGISTRY_EVENTS,
    .global = add_global, .global_remove = remove_global };
  Graph *self = g_new0 (Graph, 1);

  self->pipewire = pipewire_connect (lose_daemon, self, NULL);
  if (!self->pipewire) {
    g_free (self);
    return NULL;
  }
  self->registry = pw_core_get_registry (
      pipewire_get_core (self->pipewire), PW_VERSION_REGISTRY, 0);
  pw_registry_add_listener (self->registry, &self->listener, &events, self);
  /* First come the nodes, and then their properties. */
  pipewire_wait (self->pipewire);
  pipewire_wait (self->pipewire);
  self->changed = changed;
  self->data = data;
  return self;
}

void
graph_free (Graph *self)
{
  g_list_free_full (self->nodes, free_node);
  spa_hook_remove (&self->listener);
  pw_proxy_destroy ((struct pw_proxy *) self->registry);
  pipewire_free (self->pipewire);
  g_free (self);
}

gboolean
graph_has_lost_daemon (const Graph *self)
{
  return self->has_lost_daemon;
}

const GList *
graph_get_nodes (const Graph *self)
{
  return self ? self->nodes : NULL;
}

const gchar *
graph_node_get (const GraphNode *node, const gchar *key)
{
  return pw_properties_get (node->properties, key);
}

GraphNode *
graph_find (const Graph *self, const gchar *key, const gchar *value)
{
  for (const GList *item = graph_get_nodes (self); item; item = item->next) {
    const gchar *found = graph_node_get (item->data, key);

    if (found && (!value || g_str_equal (found, value)))
      return item->data;
  }
  return NULL;
}

static void
take_offer (void *data, int sequence, uint32_t id, uint32_t index,
    uint32_t next, const struct spa_pod *offer)
{
  if (id == SPA_PARAM_EnumFormat && offer)
    offers_append_to_caps (offer, data);
}

GstCaps *
graph_node_query_caps (const GraphNode *node)
{
  static const struct pw_port_events events = { PW_VERSION_PORT_EVENTS,
    .param = take_offer };
  GstCaps *caps = gst_caps_new_empty ();
  struct spa_hook listener = { 0 };
  struct pw_port *port;

  if (!node->port_id)
    return caps;
  port = pw_registry_bind (node->graph->registry, node->port_id,
      PW_TYPE_INTERFACE_Port, PW_VERSION_PORT, 0);
  pw_port_add_listener (port, &listener, &events, caps);
  pw_port_enum_params (port, 0, SPA_PARAM_EnumFormat, 0, G_MAXUINT32, NULL);
  pipewire_wait (node->graph->pipewire);
  spa_hook_remove (&listener);
  pw_proxy_destroy ((struct pw_proxy *) port);
  return caps;
}
