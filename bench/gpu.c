/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gpu.h"

#include "cuda/gstcrgpu-private.h"

#define PITCH_ALIGNMENT 512

/* Holds three 8K RGBA frames. */
#define ARENA_BYTES ((gsize) 512 << 20)

CUstream gpu_stream;

static CUdeviceptr input_arena, output_arena;

static void
gpu_enter (void)
{
  static CUcontext context;

  if (context)
    return;
  /* The peers would switch to the primary context anyway. */
  CHECK (((__typeof__ (&cuDevicePrimaryCtxRetain)) find_peer_symbol (
      "libcuda.so.1", "cuDevicePrimaryCtxRetain")) (&context, 0));
  CHECK (CuCtxPushCurrent (context));
  CHECK (CuStreamCreate (&gpu_stream, CU_STREAM_DEFAULT));
  CHECK (CuMemAlloc (&input_arena, ARENA_BYTES));
  CHECK (CuMemAlloc (&output_arena, ARENA_BYTES));
}

gint
gpu_attribute (CUdevice_attribute attribute)
{
  gint value;

  CHECK (CuDeviceGetAttribute (&value, attribute, 0));
  return value;
}

void
gpu_finish (gpointer unused)
{
  CHECK (CuStreamSynchronize (gpu_stream));
}

void
gpu_wait_for (GstBuffer *buffer)
{
  GstCudaMemory *memory = gst_cr_buffer_peek_cuda (buffer);

  if (memory && gst_cuda_context_push (memory->context)) {
    CHECK (CuStreamSynchronize (
        gst_cr_stream_handle (gst_cr_memory_stream (memory))));
    gst_cuda_context_pop (NULL);
  }
}

/* Returns the frame's size. */
static gsize
lay_out (CrImage *image, CUdeviceptr base, gint alignment)
{
  gint pitch = GST_ROUND_UP_N (
      MAX (image->plane[0].row_bytes, image->plane[1].row_bytes), alignment);
  gsize size = 0;

  for (gint i = 0; i < image->n_planes; i++) {
    image->plane[i].data = (guint8 *) base + size;
    image->plane[i].stride = pitch;
    size += (gsize) pitch * image->plane[i].rows;
  }
  return size;
}

static void
copy_plane (const CrPlane *to, CUmemorytype to_type, const CrPlane *from,
    CUmemorytype from_type)
{
  CUDA_MEMCPY2D copy = cr_plane_copy (to, to_type, from, from_type);

  CHECK (CuMemcpy2D (&copy));
}

CUdeviceptr
gpu_upload (gconstpointer bytes, gsize size)
{
  CrPlane host = { (guint8 *) bytes, (gint) size, (gint) size, 1 },
          device = host;
  CUdeviceptr memory;

  CHECK (CuMemAlloc (&memory, size));
  device.data = (guint8 *) memory;
  copy_plane (&device, CU_MEMORYTYPE_DEVICE, &host, CU_MEMORYTYPE_HOST);
  return memory;
}

static CrImage
image_at (const GstVideoInfo *info, guint8 *data)
{
  CrImage image = gst_cr_format_image (info);

  for (gint i = 0; i < image.n_planes; i++) {
    image.plane[i].data = data + info->offset[i];
    image.plane[i].stride = info->stride[i];
  }
  return image;
}

static CrImage
output_at (const Trial *trial, guint8 *data, gint tensor_bytes)
{
  if (trial->task.tensor)
    return (CrImage){ .n_planes = 1,
      .plane = { { data, tensor_bytes, tensor_bytes, 1 } } };
  return image_at (&trial->out, data);
}

CrPlane
device_ring_plane (
    const DeviceRing *ring, gboolean output, gint index, gint frame)
{
  CrPlane plane = (output ? &ring->out : &ring->in)->plane[index];

  plane.data += frame % ring->length * ring->slot_bytes;
  return plane;
}

static void
fill_ring (const DeviceRing *ring, const CrImage *host)
{
  static GstBuffer *filled_with;
  static gsize filled_slot;

  if (!gst_buffer_replace (&filled_with, ring->trial->input) &&
      filled_slot == ring->slot_bytes)
    return;
  filled_slot = ring->slot_bytes;
  for (gint frame = 0; frame < ring->length; frame++) {
    for (gint i = 0; i < host->n_planes; i++) {
      CrPlane plane = device_ring_plane (ring, FALSE, i, frame);

      copy_plane (&plane, CU_MEMORYTYPE_DEVICE,
          frame ? &ring->in.plane[i] : &host->plane[i],
          frame ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST);
    }
  }
}

DeviceRing
device_ring_new (Task task, gint widening)
{
  DeviceRing ring = { .trial = trial_get (task) };
  gsize in_bytes, out_bytes;
  GstMapInfo map;
  CrImage host;

  gpu_enter ();
  g_assert_true (gst_buffer_map (ring.trial->input, &map, GST_MAP_READ));
  ring.in = host = image_at (&ring.trial->in, map.data);
  ring.out =
      output_at (ring.trial, map.data, (gint) ring.trial->out.size * widening);
  in_bytes = lay_out (&ring.in, input_arena, PITCH_ALIGNMENT);
  out_bytes =
      lay_out (&ring.out, output_arena, task.tensor ? 4 : PITCH_ALIGNMENT);
  ring.slot_bytes = GST_ROUND_UP_N (MAX (in_bytes, out_bytes), PITCH_ALIGNMENT);
  g_assert (ring.slot_bytes > 0);
  ring.length = (gint) (ARENA_BYTES / ring.slot_bytes);
  fill_ring (&ring, &host);
  gst_buffer_unmap (ring.trial->input, &map);
  return ring;
}

void
device_ring_free (gpointer data)
{
  trial_unref (((DeviceRing *) data)->trial);
  g_free (data);
}

Contender
device_ring_check (const DeviceRing *ring, Contender contender, gboolean exact)
{
  gint row_bytes = ring->out.plane[0].row_bytes;
  gsize size = MAX (ring->trial->out.size, (gsize) row_bytes);
  guint8 *memory = g_malloc0 (size);
  g_autoptr (GstBuffer) output = gst_buffer_new_wrapped (memory, size);
  CrImage host = output_at (ring->trial, memory, row_bytes);

  for (gint i = 0; i < host.n_planes; i++)
    copy_plane (&ring->out.plane[i], CU_MEMORYTYPE_DEVICE, &host.plane[i],
        CU_MEMORYTYPE_HOST);
  contender.run (contender.data, 0);
  for (gint i = 0; i < host.n_planes; i++)
    copy_plane (&host.plane[i], CU_MEMORYTYPE_HOST, &ring->out.plane[i],
        CU_MEMORYTYPE_DEVICE);
  trial_check (ring->trial, contender.name, output, exact);
  return contender;
}

static void
run_copy (gpointer data, gint frame)
{
  static __typeof__ (&cuMemcpyDtoDAsync) copy;
  gsize size = GPOINTER_TO_SIZE (data),
        offset = frame % (ARENA_BYTES / size) * size;

  if (!copy)
    copy = find_peer_symbol ("libcuda.so.1", "cuMemcpyDtoDAsync_v2");
  CHECK (copy (output_arena + offset, input_arena + offset, size, gpu_stream));
}

Contender
copy_contender (Task task)
{
  /* The driver is up to 3 us slower on a size that is no multiple of 4096. */
  gsize size = GST_ROUND_DOWN_N (task_bytes (task) / 2, (gsize) 4096);

  gpu_enter ();
  return (
      Contender){ "copy", run_copy, gpu_finish, GSIZE_TO_POINTER (size), NULL };
}
