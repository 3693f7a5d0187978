/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gpu.h"

#include "cuda/gstcrdriver.h"
#include "cuda/gstcrgpu-private.h"

#define PITCH_ALIGNMENT 512

/* Holds three 8K RGBA frames. */
#define ARENA_BYTES ((gsize) 512 << 20)
#define TABLE_BYTES (4 << 20)

CUstream gpu_stream;

static GstCrKernels kernels;
static CUdeviceptr input_arena, output_arena, table_arena;

void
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
  CHECK (CuMemAlloc (&table_arena, TABLE_BYTES));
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
  CUDA_MEMCPY2D copy = gst_cr_plane_copy (to, to_type, from, from_type);

  CHECK (CuMemcpy2D (&copy));
}

CrPlane
device_ring_plane (
    const DeviceRing *ring, gboolean output, gint index, gint frame)
{
  CrPlane plane = (output ? &ring->job.dst : &ring->job.src)->plane[index];

  plane.data += frame % ring->length * ring->slot_bytes;
  return plane;
}

DeviceRing
device_ring_new (const Work *work)
{
  DeviceRing ring = { .work = work, .job = work->job };
  gsize in_bytes, out_bytes;

  gpu_enter ();
  in_bytes = lay_out (&ring.job.src, input_arena, PITCH_ALIGNMENT);
  out_bytes = lay_out (
      &ring.job.dst, output_arena, work->task.tensor ? 4 : PITCH_ALIGNMENT);
  ring.slot_bytes = GST_ROUND_UP_N (MAX (in_bytes, out_bytes), PITCH_ALIGNMENT);
  ring.length = (gint) (ARENA_BYTES / ring.slot_bytes);

  if (cr_launch_needs_tables (&work->job)) {
    gint size = (gint) work->tables.size;

    copy_plane (&(CrPlane){ (guint8 *) table_arena, size, size, 1 },
        CU_MEMORYTYPE_DEVICE, &(CrPlane){ work->tables.bytes, size, size, 1 },
        CU_MEMORYTYPE_HOST);
  }
  for (gint frame = 0; frame < ring.length; frame++) {
    for (gint i = 0; i < ring.job.src.n_planes; i++) {
      CrPlane plane = device_ring_plane (&ring, FALSE, i, frame);

      copy_plane (&plane, CU_MEMORYTYPE_DEVICE,
          frame ? &ring.job.src.plane[i] : &work->job.src.plane[i],
          frame ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST);
    }
  }
  return ring;
}

Contender
device_ring_check (const DeviceRing *ring, Contender contender, gboolean exact)
{
  CrImage host = ring->job.dst;
  g_autofree guint8 *memory = g_malloc0 (ring->slot_bytes);

  lay_out (&host, (CUdeviceptr) memory, 1);
  for (gint i = 0; i < host.n_planes; i++)
    copy_plane (&ring->job.dst.plane[i], CU_MEMORYTYPE_DEVICE, &host.plane[i],
        CU_MEMORYTYPE_HOST);
  contender.run (contender.data, 0);
  for (gint i = 0; i < host.n_planes; i++)
    copy_plane (&host.plane[i], CU_MEMORYTYPE_HOST, &ring->job.dst.plane[i],
        CU_MEMORYTYPE_DEVICE);
  work_check (ring->work, contender.name, &host, exact);
  return contender;
}

typedef struct
{
  const DeviceRing *ring;
  CrJob job;
  CrTiling tiling;
  gboolean starts_late;
} Kernel;

static void
run_kernel (gpointer data, gint frame)
{
  Kernel *kernel = data;
  GError *error = NULL;
  CrLaunch launch;

  for (gint i = 0; i < CR_MAX_PLANES; i++) {
    kernel->job.src.plane[i] =
        device_ring_plane (kernel->ring, FALSE, i, frame);
    kernel->job.dst.plane[i] = device_ring_plane (kernel->ring, TRUE, i, frame);
  }
  cr_launch_prepare (
      &kernel->job, kernel->tiling, (const guint8 *) table_arena, &launch);
  launch.may_start_early = !kernel->starts_late;
  gst_cr_kernels_launch (&kernels, &launch, gpu_stream, &error);
  g_assert_no_error (error);
}

Contender
kernel_contender (
    const DeviceRing *ring, const gchar *name, const CrTiling *tiling)
{
  Kernel kernel = { .ring = ring,
    .job = ring->job,
    .tiling = tiling
        ? *tiling
        : cr_tiling_choose (&ring->job,
              gpu_attribute (CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
              FALSE) };
  Contender contender = { name, run_kernel, gpu_finish,
    g_memdup2 (&kernel, sizeof kernel), g_free };

  return device_ring_check (ring, contender, TRUE);
}

Contender
late_start_contender (const DeviceRing *ring)
{
  Contender contender = kernel_contender (ring, "late start", NULL);

  ((Kernel *) contender.data)->starts_late = TRUE;
  return contender;
}

static void
run_copy (gpointer data, gint frame)
{
  static __typeof__ (&cuMemcpyDtoDAsync) copy;
  const DeviceRing *ring = data;

  if (!copy)
    copy = find_peer_symbol ("libcuda.so.1", "cuMemcpyDtoDAsync_v2");
  /* A tensor is larger than its frame, so this moves the mean of the two. The
   * driver is up to 3 us slower on a size that is no multiple of 4096. */
  CHECK (copy ((CUdeviceptr) device_ring_plane (ring, TRUE, 0, frame).data,
      (CUdeviceptr) device_ring_plane (ring, FALSE, 0, frame).data,
      GST_ROUND_DOWN_N (
          (cr_image_bytes (&ring->job.src) + cr_image_bytes (&ring->job.dst)) /
              2,
          (gsize) 4096),
      gpu_stream));
}

Contender
copy_contender (const DeviceRing *ring)
{
  return (Contender){ "copy", run_copy, gpu_finish, (gpointer) ring, NULL };
}
