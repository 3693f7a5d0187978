/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Times a chain of elements between two bare pads. Like fakesink, the far pad
 * offers no pool and no meta. */
#include "trial.h"

#ifdef HAVE_GL
#include <gst/gl/gl.h>
#include <gst/gl/gstglfuncs.h>
#endif

#define REPLAYED_FRAMES 8

typedef struct
{
  Trial *trial;
  const gchar *name;
  gboolean exact;
  GstElement *pipeline, *moved;
  GstPad *feeder, *collector;
  GstCaps *memory; /* what the far pad takes */
  GstBufferPool *pool;
  gint length, next_output;
  /* Outputs are held for a whole round, so that they too fall out of the cache.
   */
  GstBuffer **inputs, **outputs;
} Chain;

#ifdef HAVE_GL
static void
wait_in_gl (GstGLContext *context, gpointer unused)
{
  context->gl_vtable->Finish ();
}
#endif

/* As a sink would, this brings any textures up to date. */
static void
use_textures (GstBuffer *buffer, gboolean waits)
{
#ifdef HAVE_GL
  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++) {
    GstMemory *memory = gst_buffer_peek_memory (buffer, i);
    GstMapInfo map;

    if (!gst_is_gl_memory (memory))
      return;
    if (gst_memory_map (memory, &map, GST_MAP_READ | GST_MAP_GL))
      gst_memory_unmap (memory, &map);
    if (waits)
      gst_gl_context_thread_add (
          GST_GL_BASE_MEMORY_CAST (memory)->context, wait_in_gl, NULL);
  }
#endif
}

static GstFlowReturn
collect (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  Chain *chain = gst_pad_get_element_private (pad);
  GstBuffer **slot = &chain->outputs[chain->next_output++ % chain->length];

  if (chain->trial->task.to_gl)
    use_textures (buffer, FALSE);
  gst_clear_buffer (slot);
  *slot = buffer;
  return GST_FLOW_OK;
}

static GstBuffer *
last_output (const Chain *chain)
{
  return chain->outputs[(chain->next_output - 1) % chain->length];
}

static gboolean
answer (GstPad *pad, GstObject *parent, GstQuery *query)
{
  Chain *chain = gst_pad_get_element_private (pad);
  g_autoptr (GstCaps) result = NULL;
  GstCaps *filter;

  if (GST_QUERY_TYPE (query) != GST_QUERY_CAPS)
    return gst_pad_query_default (pad, parent, query);
  gst_query_parse_caps (query, &filter);
  result = filter ? gst_caps_intersect_full (
                        filter, chain->memory, GST_CAPS_INTERSECT_FIRST)
                  : gst_caps_ref (chain->memory);
  gst_query_set_caps_result (query, result);
  return TRUE;
}

static gboolean
ignore_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  gst_event_unref (event);
  return TRUE;
}

static gboolean
try_push (Chain *chain, gint frame)
{
  if (chain->moved)
    g_object_set (
        chain->moved, chain->trial->task.moving, frame % 100 * 0.1, NULL);
  return gst_pad_push (chain->feeder,
             gst_buffer_ref (chain->inputs[frame % chain->length])) ==
      GST_FLOW_OK;
}

static void
push (gpointer data, gint frame)
{
  if (!try_push (data, frame))
    g_error ("a chain stopped taking frames");
}

static void
finish (gpointer data)
{
  use_textures (last_output (data), TRUE);
#ifdef HAVE_CUDA
  gpu_wait_for (last_output (data));
#endif
}

/* What cudastabilize puts out depends on all that it has seen. This starts it
 * afresh, and draws out the last of a few frames. */
static void
replay (Chain *chain)
{
  g_autoptr (GstQuery) drain = gst_query_new_drain ();

  gst_pad_push_event (chain->feeder, gst_event_new_stream_start ("replay"));
  for (gint i = 0; i < REPLAYED_FRAMES; i++)
    push (chain, i);
  gst_pad_peer_query (chain->feeder, drain);
}

static void
free_chain (gpointer data)
{
  Chain *chain = data;

  for (gint i = 0; i < chain->length; i++) {
    gst_clear_buffer (&chain->inputs[i]);
    gst_clear_buffer (&chain->outputs[i]);
  }
  gst_element_set_state (chain->pipeline, GST_STATE_NULL);
  gst_buffer_pool_set_active (chain->pool, FALSE);
  gst_object_unref (chain->pool);
  gst_clear_object (&chain->moved);
  gst_object_unref (chain->pipeline);
  gst_object_unref (chain->feeder);
  gst_object_unref (chain->collector);
  gst_caps_unref (chain->memory);
  trial_unref (chain->trial);
  g_free (chain->inputs);
  g_free (chain->outputs);
  g_free (chain);
}

static void
check_and_free_chain (gpointer data)
{
  Chain *chain = data;

  if (chain->trial->task.regions) {
    push (chain, 0);
    finish (chain);
  }
  if (chain->trial->task.shakes)
    replay (chain);
  if (!chain->moved)
    trial_check (chain->trial, chain->name, last_output (chain), chain->exact);
  free_chain (chain);
}

static GstPad *
new_pad (Chain *chain, GstPadDirection direction)
{
  GstPad *pad = gst_object_ref_sink (gst_pad_new (NULL, direction));
  g_autoptr (GstPad) peer =
      gst_bin_find_unlinked_pad (GST_BIN (chain->pipeline),
          direction == GST_PAD_SRC ? GST_PAD_SINK : GST_PAD_SRC);

  gst_pad_set_element_private (pad, chain);
  gst_pad_set_query_function (pad, answer);
  gst_pad_set_event_function (pad, ignore_event);
  if (direction == GST_PAD_SINK)
    gst_pad_set_chain_function (pad, collect);
  gst_pad_set_active (pad, TRUE);
  gst_pad_link_full (direction == GST_PAD_SRC ? pad : peer,
      direction == GST_PAD_SRC ? peer : pad, GST_PAD_LINK_CHECK_NOTHING);
  return pad;
}

static GstBufferPool *
find_pool (Chain *chain, GstCaps *caps, Feed feed)
{
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  GstBufferPool *pool = NULL;

  if (feed != FEED_PAGEABLE && feed != FEED_ONE &&
      gst_pad_peer_query (chain->feeder, query) &&
      gst_query_get_n_allocation_pools (query) > 0)
    gst_query_parse_nth_allocation_pool (query, 0, &pool, NULL, NULL, NULL);
  if (!pool) {
    GstStructure *config =
        gst_buffer_pool_get_config (pool = gst_video_buffer_pool_new ());

    gst_buffer_pool_config_set_params (
        config, caps, (guint) chain->trial->in.size, 0, 0);
    gst_buffer_pool_set_config (pool, config);
  }
  gst_buffer_pool_set_active (pool, TRUE);
  return pool;
}

static GstBuffer *
new_input (Chain *chain, gint frame)
{
  GstVideoFrame from, to;
  GstBuffer *buffer;

  if (gst_buffer_pool_acquire_buffer (chain->pool, &buffer, NULL) !=
          GST_FLOW_OK ||
      !gst_video_frame_map (
          &from, &chain->trial->in, chain->trial->input, GST_MAP_READ) ||
      !gst_video_frame_map (&to, &chain->trial->in, buffer, GST_MAP_WRITE))
    g_error ("could not fill the ring");
  gst_video_frame_copy (&to, &from);
  if (chain->trial->task.shakes)
    trial_shake (chain->trial, frame, to.data[0], to.info.stride[0]);
  gst_video_frame_unmap (&from);
  gst_video_frame_unmap (&to);
  trial_add_regions (chain->trial, buffer, frame);
  return buffer;
}

static gboolean
start (Chain *chain, Feed feed)
{
  gboolean cuda = feed == FEED_CUDA || feed == FEED_ONE_IN_CUDA;
  g_autoptr (GstCaps) caps = trial_input_caps (chain->trial, cuda);
  GstSegment segment;
  gint n_frames;

  chain->memory = trial_output_caps (chain->trial, cuda);
  chain->feeder = new_pad (chain, GST_PAD_SRC);
  chain->collector = new_pad (chain, GST_PAD_SINK);
  share_context (chain->pipeline);
  gst_element_set_state (chain->pipeline, GST_STATE_PLAYING);

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_pad_push_event (chain->feeder, gst_event_new_stream_start ("bench"));
  gst_pad_push_event (chain->feeder, gst_event_new_caps (caps));
  gst_pad_push_event (chain->feeder, gst_event_new_segment (&segment));
  chain->pool = find_pool (chain, caps, feed);

  for (gint i = 0; i < chain->length; i++)
    chain->inputs[i] = new_input (chain, i);
  /* This uploads a ring and fills its output pool. Deinterlacing needs a frame
   * to look back on. */
  n_frames =
      chain->length > 1 ? chain->length + 2 : 1 + chain->trial->task.interlaced;
  for (gint i = 0; i < n_frames; i++) {
    if (!try_push (chain, i))
      return FALSE;
  }
  if (chain->trial->task.shakes)
    replay (chain);
  return TRUE;
}

static Chain *
chain_new (const gchar *name, Task task, Feed feed, const gchar *line)
{
  g_autoptr (GError) error = NULL;
  GstElement *bin = gst_parse_bin_from_description_full (
      line, FALSE, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  Chain *chain;

  if (!bin) {
    report_note ("%s is left out: %s", name, error->message);
    return NULL;
  }
  chain = g_new0 (Chain, 1);
  chain->trial = trial_get (task);
  chain->name = name;
  chain->pipeline = gst_object_ref_sink (gst_pipeline_new (NULL));
  gst_bin_add (GST_BIN (chain->pipeline), bin);
  if (task.moving)
    chain->moved = gst_bin_get_by_name (GST_BIN (bin), "ours");
  chain->length = (feed == FEED_ONE || feed == FEED_ONE_IN_CUDA) && !task.shakes
      ? 1
      : trial_ring_length (chain->trial);
  chain->inputs = g_new0 (GstBuffer *, chain->length);
  chain->outputs = g_new0 (GstBuffer *, chain->length);
  if (!start (chain, feed)) {
    report_note ("%s is left out where it refuses the job", name);
    g_clear_pointer (&chain, free_chain);
  }
  return chain;
}

Contender
chain_contender (const gchar *name, Task task, Feed feed, const gchar *line)
{
  Chain *chain = chain_new (name, task, feed, line);

  return (Contender){ chain ? name : NULL, push, finish, chain,
    check_and_free_chain };
}

Contender
element_contender (const gchar *name, Task task, Feed feed, const gchar *more)
{
  g_autofree gchar *line = task_element (task, more);
  Contender contender = chain_contender (name, task, feed, line);

  if (contender.name)
    ((Chain *) contender.data)->exact = TRUE;
  if (feed == FEED_ONE || feed == FEED_ONE_IN_CUDA)
    contender.free = free_chain;
  return contender;
}

GstBuffer *
chain_last_output (Contender contender)
{
  return last_output (contender.data);
}
