/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "surfaces.h"

#include "cuda/gstcrdriver.h"

#define PITCH_ALIGNMENT 512

/* Returns a frame's size. */
static gsize
allocate (CrImage *image, gint length)
{
  gint pitch = GST_ROUND_UP_N (image->plane[0].row_bytes, PITCH_ALIGNMENT);
  gsize size = 0;
  CUdeviceptr base;

  for (gint i = 0; i < image->n_planes; i++)
    size += (gsize) pitch * image->plane[i].rows;
  CHECK (CuMemAlloc (&base, size * length));
  for (gint i = 0; i < image->n_planes; i++) {
    image->plane[i].data = (guint8 *) base;
    image->plane[i].stride = pitch;
    base += (gsize) pitch * image->plane[i].rows;
  }
  return size;
}

static CrImage
output_at (const Trial *trial, guint8 *data, gint tensor_bytes)
{
  if (trial->task.tensor)
    return (CrImage){ .n_planes = 1,
      .plane = { { data, tensor_bytes, tensor_bytes, 1 } } };
  return image_at (&trial->out, data);
}

Surfaces
surfaces_new (Task task, gint widening)
{
  Trial *trial = trial_get (task);
  Surfaces self = { .trial = trial, .length = trial_ring_length (trial) };
  CrImage host;
  GstMapInfo map;

  gpu_enter ();
  g_assert_true (gst_buffer_map (trial->input, &map, GST_MAP_READ));
  self.in = host = image_at (&trial->in, map.data);
  self.out = output_at (trial, map.data, (gint) trial->out.size * widening);
  self.in_bytes = allocate (&self.in, self.length);
  self.out_bytes = allocate (&self.out, self.length);
  for (gint frame = 0; frame < self.length; frame++) {
    for (gint i = 0; i < host.n_planes; i++) {
      CrPlane to = surfaces_plane (&self, FALSE, i, frame);
      CUDA_MEMCPY2D copy = gst_cr_plane_copy (&to, CU_MEMORYTYPE_DEVICE,
          frame ? &self.in.plane[i] : &host.plane[i],
          frame ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST);

      CHECK (CuMemcpy2D (&copy));
    }
  }
  gst_buffer_unmap (trial->input, &map);
  return self;
}

void
surfaces_clear (Surfaces *self)
{
  CHECK (CuMemFree ((CUdeviceptr) self->in.plane[0].data));
  CHECK (CuMemFree ((CUdeviceptr) self->out.plane[0].data));
  trial_unref (self->trial);
}

CrPlane
surfaces_plane (const Surfaces *self, gboolean output, gint index, gint frame)
{
  CrPlane plane = (output ? &self->out : &self->in)->plane[index];

  plane.data +=
      frame % self->length * (output ? self->out_bytes : self->in_bytes);
  return plane;
}

void
surfaces_check (const Surfaces *self, const gchar *name)
{
  gsize size =
      MAX (self->trial->out.size, (gsize) self->out.plane[0].row_bytes);
  guint8 *memory = g_malloc (size);
  g_autoptr (GstBuffer) output = gst_buffer_new_wrapped (memory, size);
  CrImage host = output_at (self->trial, memory, self->out.plane[0].row_bytes);

  for (gint i = 0; i < host.n_planes; i++) {
    CUDA_MEMCPY2D copy = gst_cr_plane_copy (&host.plane[i], CU_MEMORYTYPE_HOST,
        &self->out.plane[i], CU_MEMORYTYPE_DEVICE);

    CHECK (CuMemcpy2D (&copy));
  }
  trial_check (self->trial, name, output, FALSE);
}

typedef struct
{
  __typeof__ (&cuMemcpyDtoDAsync) call;
  CUdeviceptr memory;
  gsize size;
  gint length;
} Copy;

static void
run_copy (gpointer data, gint frame)
{
  const Copy *copy = data;
  CUdeviceptr from = copy->memory + frame % copy->length * copy->size;

  CHECK (copy->call (
      from + copy->length * copy->size, from, copy->size, gpu_stream));
}

static void
free_copy (gpointer data)
{
  CHECK (CuMemFree (((Copy *) data)->memory));
  g_free (data);
}

Contender
device_copy_contender (Task task)
{
  /* The driver is up to 3 us slower on a size that is no multiple of 4096. */
  Copy copy = { .call =
                    find_peer_symbol ("libcuda.so.1", "cuMemcpyDtoDAsync_v2"),
    .size = GST_ROUND_DOWN_N (task_bytes (task) / 2, (gsize) 4096),
    .length = ring_length (task_bytes (task)) };

  gpu_enter ();
  CHECK (CuMemAlloc (&copy.memory, 2 * copy.size * copy.length));
  return (Contender){ "copy", run_copy, gpu_finish,
    g_memdup2 (&copy, sizeof copy), free_copy };
}
