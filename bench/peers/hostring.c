/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "hostring.h"

HostRing
host_ring_new (Task task)
{
  Trial *trial = trial_get (task);
  HostRing ring = { .trial = trial, .length = trial_ring_length (trial) };
  gsize output_bytes = ring.length * trial->out.size;

  ring.inputs = g_malloc_n (ring.length, trial->in.size);
  ring.outputs = memset (g_malloc (output_bytes), 1, output_bytes);
  for (gint i = 0; i < ring.length; i++) {
    guint8 *frame = ring.inputs + i * trial->in.size;

    gst_buffer_extract (trial->input, 0, frame, trial->in.size);
    if (task.shakes)
      trial_shake (trial, i, frame, trial->in.stride[0]);
  }
  return ring;
}

void
host_ring_clear (HostRing *ring)
{
  trial_unref (ring->trial);
  g_free (ring->inputs);
  g_free (ring->outputs);
}

static Planes
planes_at (const GstVideoInfo *info, guint8 *frames, gint index)
{
  Planes planes = { .stride = info->stride };

  for (gint i = 0; i < GST_VIDEO_MAX_PLANES; i++)
    planes.data[i] = frames + index * info->size + info->offset[i];
  return planes;
}

Planes
host_ring_input (HostRing *ring, gint frame)
{
  ring->last = frame % ring->length;
  return planes_at (&ring->trial->in, ring->inputs, ring->last);
}

Planes
host_ring_output (const HostRing *ring)
{
  return planes_at (&ring->trial->out, ring->outputs, ring->last);
}
