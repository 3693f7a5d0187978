/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Rings of frames in device memory, and the contenders that work on them. */
#pragma once

#include "cuda/driver/kernels.h"
#include "cuda/gstcrdriver.h"
#include "trial.h"

#define CHECK(call) g_assert_cmpint (call, ==, 0)
#define CVCUDA(name) \
  ((__typeof__ (&name)) find_peer_symbol ("libcvcuda.so.0", #name))

/* Frames are pitched as libgstcuda's pools pitch them. All rings lie in the
 * same memory, so those of one row must have the same input. */
typedef struct
{
  Trial *trial;
  CrImage in, out; /* the first frame; a tensor is one row */
  gsize slot_bytes;
  gint length;
} DeviceRing;

extern CUstream gpu_stream;

gint gpu_attribute (CUdevice_attribute attribute);
void gpu_finish (gpointer unused);
CUdeviceptr gpu_upload (gconstpointer bytes, gsize size);

/* `widening` is how many times larger a peer's tensor may be than ours. It
 * enters a context, which stays current. */
DeviceRing device_ring_new (Task task, gint widening);

/* Frees a contender's data that starts with its ring. */
void device_ring_free (gpointer data);

CrPlane device_ring_plane (
    const DeviceRing *ring, gboolean output, gint plane, gint frame);

/* Runs one frame into a spoiled output for trial_check. Returns `contender`. */
Contender device_ring_check (
    const DeviceRing *ring, Contender contender, gboolean exact);

/* Moves as many bytes as the task. */
Contender copy_contender (Task task);

/* kernel.c: our kernels, with `tiling` or, if that is NULL, the rule's. */
Contender kernel_contender (
    const gchar *name, Task task, const CrTiling *tiling);

/* The same, each started only once the one before it has ended. */
Contender late_start_contender (Task task);
CrMap task_map (const Trial *trial);

/* peers/gpupeers.c: turns and angles. */
Contender npp_turn_contender (Task task);
Contender cvcuda_turn_contender (Task task);

/* peers/npp.c: a shrink, with no turn; a lens; or corners. */
Contender npp_resample_contender (Task task);

/* peers/cvcuda.c */
Contender cvcuda_boxes_contender (Task task);
