/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "config.h"

#include "memory.h"

CrDevice
memory_device (void)
{
  return target == ON_CPU ? CR_DEVICE_HOST : CR_DEVICE_CUDA;
}

#ifdef HAVE_CUDA
#include "cuda/driver/driver.h"

#define CUDA(call) g_assert_cmpint (cr_driver.call, ==, CUDA_SUCCESS)

static CUdevice device;

static void
copy (void *to, CUmemorytype to_type, const void *from, CUmemorytype from_type,
    gsize size)
{
  const CrPlane a = { to, (gint) size, (gint) size, 1 },
                b = { (guint8 *) from, (gint) size, (gint) size, 1 };
  const CUDA_MEMCPY2D rows = cr_plane_copy (&a, to_type, &b, from_type);

  CUDA (cuCtxSynchronize ());
  CUDA (cuMemcpy2DAsync (&rows, NULL));
  CUDA (cuCtxSynchronize ());
}
#endif

void
memory_open (gint device_id)
{
#ifdef HAVE_CUDA
  CUcontext context;

  if (target != ON_CPU) {
    g_assert_null (cr_driver_find_obstacle ());
    device = device_id;
    CUDA (cuDevicePrimaryCtxRetain (&context, device));
    CUDA (cuCtxPushCurrent (context));
  }
#endif
}

void
memory_close (void)
{
#ifdef HAVE_CUDA
  if (target != ON_CPU) {
    CUDA (cuCtxPopCurrent (NULL));
    CUDA (cuDevicePrimaryCtxRelease (device));
  }
#endif
}

guint8 *
memory_new (const void *bytes, gsize size)
{
#ifdef HAVE_CUDA
  CUdeviceptr memory;

  if (target != ON_CPU) {
    /* Kernels may read the rest of an aligned block of 16 bytes. */
    CUDA (cuMemAlloc (&memory, GST_ROUND_UP_16 (size)));
    copy (
        (void *) memory, CU_MEMORYTYPE_DEVICE, bytes, CU_MEMORYTYPE_HOST, size);
    return (guint8 *) memory;
  }
#endif
  return g_memdup2 (bytes, size);
}

void
memory_read (const guint8 *memory, void *bytes, gsize size)
{
#ifdef HAVE_CUDA
  if (target != ON_CPU) {
    copy (bytes, CU_MEMORYTYPE_HOST, memory, CU_MEMORYTYPE_DEVICE, size);
    return;
  }
#endif
  memcpy (bytes, memory, size);
}

void
memory_free (guint8 *memory)
{
#ifdef HAVE_CUDA
  if (target != ON_CPU) {
    CUDA (cuMemFree ((CUdeviceptr) memory));
    return;
  }
#endif
  g_free (memory);
}

CrFrame
frame_moved (CrFrame frame, const guint8 *from, guint8 *to, CrDevice to_device)
{
  frame.device = to_device;
  for (gsize i = 0; i < G_N_ELEMENTS (frame.data); i++) {
    if (frame.data[i])
      frame.data[i] = to + ((guint8 *) frame.data[i] - from);
  }
  return frame;
}

void
run_on_target (CrContext *context, const CrFrame *in, GByteArray *source,
    const CrFrame *out, GByteArray *result)
{
  guint8 *from = memory_new (source->data, source->len),
         *to = memory_new (result->data, result->len);
  const CrFrame moved_in =
                    frame_moved (*in, source->data, from, memory_device ()),
                moved_out =
                    frame_moved (*out, result->data, to, memory_device ());

  assert_ok (context, cr_run (context, &moved_in, &moved_out, NULL));
  memory_read (to, result->data, result->len);
  memory_free (from);
  memory_free (to);
}

GByteArray *
noise_new (gsize size)
{
  guint8 *bytes = g_malloc (size);
  guint32 state = g_test_rand_int ();

  for (gsize i = 0; i < size; i++) {
    state = state * 1664525 + 1013904223;
    bytes[i] = state >> 24;
  }
  return g_byte_array_new_take (bytes, size);
}
