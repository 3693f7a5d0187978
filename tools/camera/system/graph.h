/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The nodes in PipeWire that give video, kept up to date by the main loop. */
#pragma once

#include <gst/gst.h>

/* Only run's camera has this property. It is "idle" or "watched". */
#define OUTPUT_STATE_KEY "cudarotate.output"

typedef struct Graph Graph;
typedef struct GraphNode GraphNode;

/* NULL if there is no daemon. changed, which may be NULL, must not free it. */
Graph *graph_new (void (*changed) (gpointer data), gpointer data);
void graph_free (Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Graph, graph_free)

gboolean graph_has_lost_daemon (const Graph *graph);

/* A list of GraphNode, which is empty for a NULL graph. */
const GList *graph_get_nodes (const Graph *graph);

/* The first node that has this property, with this value unless that is NULL.
 */
GraphNode *graph_find (
    const Graph *graph, const gchar *key, const gchar *value);

const gchar *graph_node_get (const GraphNode *node, const gchar *key);

/* Asks the node for its formats, which does not make it stream. */
GstCaps *graph_node_query_caps (const GraphNode *node);
