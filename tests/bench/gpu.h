/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Rings of frames in device memory, and the contenders that work on them. */
#pragma once

#include "bench.h"
#include "cuda/gstcrkernels.h"

#define CHECK(call) g_assert_cmpint (call, ==, 0)

/* Frames are pitched as libgstcuda's pools pitch them. */
typedef struct
{
  const Work *work;
  CrJob job; /* on the first frame */
  gsize slot_bytes;
  gint length;
} DeviceRing;

extern CUstream gpu_stream;

/* Enters a context, which stays current. */
void gpu_enter (void);
gint gpu_attribute (CUdevice_attribute attribute);

DeviceRing device_ring_new (const Work *work);
CrPlane device_ring_plane (
    const DeviceRing *ring, gboolean output, gint plane, gint frame);

/* Runs one frame into a spoiled output for work_check. Returns `contender`. */
Contender device_ring_check (
    const DeviceRing *ring, Contender contender, gboolean exact);

void gpu_finish (gpointer unused);

/* Our kernels, with `tiling` or, if that is NULL, the one that the rule picks.
 */
Contender kernel_contender (
    const DeviceRing *ring, const gchar *name, const CrTiling *tiling);

/* The same, each started only once the one before it has ended. */
Contender late_start_contender (const DeviceRing *ring);
Contender copy_contender (const DeviceRing *ring);

/* gpupeers.c */
Contender npp_contender (const DeviceRing *ring);
Contender cvcuda_contender (const DeviceRing *ring);
