/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Peers on one CPU thread: memcpy, scalar C and libyuv. */
#include "hostring.h"

#ifdef HAVE_LIBYUV
#include <libyuv.h>
#endif

typedef struct Peer Peer;
typedef void (*PeerFunc) (const Peer *peer, Planes in, Planes out);

struct Peer
{
  HostRing ring;
  PeerFunc func;
  const gchar *name;
  gpointer turn, convert; /* libyuv's */
  guint8 *between; /* the frame between its two calls */
};

static void
run_peer (gpointer data, gint frame)
{
  Peer *peer = data;
  HostRing *ring = &peer->ring;
  Planes in = host_ring_input (ring, frame);

  peer->func (peer, in, host_ring_output (ring));
}

static void
free_peer (gpointer data)
{
  Peer *peer = data;
  HostRing *ring = &peer->ring;
  gsize size = ring->trial->out.size;
  g_autoptr (GstBuffer) output =
      gst_buffer_new_memdup (ring->outputs + ring->last * size, size);

  trial_check (ring->trial, peer->name, output, FALSE);
  host_ring_clear (ring);
  g_free (peer->between);
  g_free (peer);
}

static Contender
peer_contender (Peer peer, Task task)
{
  peer.ring = host_ring_new (task);
  return (Contender){ peer.name, run_peer, NULL, g_memdup2 (&peer, sizeof peer),
    free_peer };
}

/* The first half is read and the second written, a frame at a time. */
typedef struct
{
  gsize size, length;
  guint8 frames[];
} Copy;

static void
run_copy (gpointer data, gint frame)
{
  Copy *copy = data;
  guint8 *from = copy->frames + frame % copy->length * copy->size;

  memcpy (from + copy->length * copy->size, from, copy->size);
}

Contender
memcpy_contender (Task task)
{
  g_autoptr (Trial) trial = trial_get (task);
  gsize size = task_bytes (task) / 2, length = trial_ring_length (trial);
  Copy *copy = g_malloc (sizeof *copy + 2 * length * size);

  *copy = (Copy){ size, length };
  memset (copy->frames, 1, 2 * length * size);
  return (Contender){ "copy", run_copy, NULL, copy, g_free };
}

static void
turn_by_scalar (const Peer *peer, Planes in, Planes out)
{
  scalar_half_turn (
      in.data[0], out.data[0], in.stride[0], peer->ring.trial->in.height);
}

Contender
scalar_contender (Task task)
{
  return peer_contender (
      (Peer){ .name = "scalar C", .func = turn_by_scalar }, task);
}

#ifdef HAVE_LIBYUV

static void
turn_by_libyuv (const Peer *peer, Planes in, Planes out)
{
  const Trial *trial = peer->ring.trial;
  /* RotatePlane takes the same arguments. */
  __typeof__ (&ARGBRotate) turn = peer->turn;

  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (&trial->in); i++)
    turn (in.data[i], in.stride[i], out.data[i], out.stride[i],
        GST_VIDEO_INFO_COMP_WIDTH (&trial->in, i),
        GST_VIDEO_INFO_COMP_HEIGHT (&trial->in, i), 90 * trial->task.direction);
}

/* The faster order: it turns the smaller frame, which leaves I420. */
static void
nv12_to_rgba (const Peer *peer, Planes in, Planes out)
{
  const Trial *trial = peer->ring.trial;
  gint width = trial->out.width, height = trial->out.height;
  guint8 *y = peer->between, *u = y + width * height,
         *v = u + width * height / 4;
  __typeof__ (&NV12ToI420Rotate) turn = peer->turn;
  __typeof__ (&I420ToABGR) convert = peer->convert;

  turn (in.data[0], in.stride[0], in.data[1], in.stride[1], y, width, u,
      width / 2, v, width / 2, trial->in.width, trial->in.height,
      90 * trial->task.direction);
  convert (y, width, u, width / 2, v, width / 2, out.data[0], out.stride[0],
      width, height);
}

static void
rgba_to_nv12 (const Peer *peer, Planes in, Planes out)
{
  const Trial *trial = peer->ring.trial;
  gint width = trial->out.width;
  __typeof__ (&ARGBRotate) turn = peer->turn;
  __typeof__ (&ABGRToNV12) convert = peer->convert;

  turn (in.data[0], in.stride[0], peer->between, 4 * width, trial->in.width,
      trial->in.height, 90 * trial->task.direction);
  convert (peer->between, 4 * width, out.data[0], out.stride[0], out.data[1],
      out.stride[1], width, trial->out.height);
}

Contender
libyuv_contender (Task task)
{
  static const struct
  {
    const gchar *format, *to, *turn, *convert;
    PeerFunc func;
  } ways[] = {
    { "RGBA", NULL, "ARGBRotate", NULL, turn_by_libyuv },
    { "I420", NULL, "RotatePlane", NULL, turn_by_libyuv },
    { "NV12", "RGBA", "NV12ToI420Rotate", "I420ToABGR", nv12_to_rgba },
    { "RGBA", "NV12", "ARGBRotate", "ABGRToNV12", rgba_to_nv12 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (ways); i++) {
    Peer peer = { .name = "libyuv", .func = ways[i].func };

    if (task.angle != 0 || task.direction > GST_VIDEO_ORIENTATION_90L ||
        g_strcmp0 (task.format, ways[i].format) ||
        g_strcmp0 (task.to, ways[i].to))
      continue;
    peer.turn = find_peer_symbol ("libyuv.so.0", ways[i].turn);
    if (!peer.turn)
      break;
    if (task.to) {
      peer.convert = find_peer_symbol ("libyuv.so.0", ways[i].convert);
      peer.between = g_malloc_n (task.height, 4 * (gsize) task.width);
    }
    return peer_contender (peer, task);
  }
  return (Contender){ 0 };
}

#else

Contender
libyuv_contender (Task task)
{
  report_note ("libyuv is left out: it was not found at build time");
  return (Contender){ 0 };
}

#endif
