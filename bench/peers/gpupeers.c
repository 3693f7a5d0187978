/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* NVIDIA's libraries, each with its own call for the job where it has one. They
 * are loaded at run time, and take each plane in a call of its own. */
#include "gpu.h"

#ifdef HAVE_NPP
#include <nppi_data_exchange_and_initialization.h>

#include "nppcontext.h"
#endif
#ifdef HAVE_CVCUDA
#include <cvcuda/OpFlip.h>
#include <cvcuda/OpRotate.h>
#include <cvcuda/OpWarpAffine.h>
#endif

#if defined(HAVE_NPP) || defined(HAVE_CVCUDA)

typedef enum
{
  CALL_FLIP,
  CALL_ROTATE,
  CALL_TRANSPOSE,
  CALL_AFFINE,
} Call;

typedef struct
{
  gint bytes, in_width, in_height, out_width, out_height;
  gdouble forward[2][3]; /* source to output sample numbers */
  gpointer function;
  gpointer *tensors;
} PeerPlane;

typedef struct
{
  DeviceRing ring;
  Call call;
  gdouble degrees; /* counter-clockwise */
  PeerPlane plane[CR_MAX_PLANES];
  gpointer state;
} Peer;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Peer, device_ring_free)

static Peer *
peer_new (Task task)
{
  static const Call calls[] = { CALL_ROTATE, CALL_ROTATE, CALL_FLIP,
    CALL_ROTATE, CALL_FLIP, CALL_FLIP, CALL_TRANSPOSE, CALL_AFFINE };
  DeviceRing ring = device_ring_new (task, 1);
  const Trial *trial = ring.trial;
  CrMap map = task_map (trial);
  CrAffine forward = cr_affine_invert (&map.affine);
  Peer *peer = g_new0 (Peer, 1);

  *peer = (Peer){ .ring = ring,
    .call = calls[task.direction],
    .degrees = -task.angle - 90 * task.direction };
  for (gint i = 0; i < ring.in.n_planes; i++) {
    PeerPlane *plane = &peer->plane[i];

    *plane = (PeerPlane){ .bytes = GST_VIDEO_INFO_COMP_PSTRIDE (&trial->in, i),
      .in_width = GST_VIDEO_INFO_COMP_WIDTH (&trial->in, i),
      .in_height = GST_VIDEO_INFO_COMP_HEIGHT (&trial->in, i),
      .out_width = GST_VIDEO_INFO_COMP_WIDTH (&trial->out, i),
      .out_height = GST_VIDEO_INFO_COMP_HEIGHT (&trial->out, i) };
    for (gint axis = 0; axis < 2; axis++) {
      gdouble *row = plane->forward[axis];

      memcpy (row, &forward.m[3 * (gsize) axis], 2 * sizeof *row);
      row[2] = ((axis ? plane->out_height : plane->out_width) - 1 -
                   row[0] * (plane->in_width - 1) -
                   row[1] * (plane->in_height - 1)) /
          2;
    }
  }
  return peer;
}

#endif

#ifdef HAVE_NPP

/* A function's variants for other pixel types take the same arguments. */
#define NPP(name, plane, ...) \
  ((__typeof__ (&nppi##name##_8u_C1R_Ctx)) (plane)->function) (__VA_ARGS__)

static void
run_npp (gpointer data, gint frame)
{
  const Peer *peer = data;
  const Task *task = &peer->ring.trial->task;
  NppStreamContext context = *(NppStreamContext *) peer->state;
  gint filter = task->angle == 0          ? NPPI_INTER_NN
      : task->filter == CR_FILTER_BICUBIC ? NPPI_INTER_CUBIC
                                          : NPPI_INTER_LINEAR;

  for (gint i = 0; i < peer->ring.in.n_planes; i++) {
    const PeerPlane *plane = &peer->plane[i];
    CrPlane in = device_ring_plane (&peer->ring, FALSE, i, frame),
            out = device_ring_plane (&peer->ring, TRUE, i, frame);
    NppiSize size = { plane->in_width, plane->in_height };
    NppiRect from = { 0, 0, plane->in_width, plane->in_height },
             to = { 0, 0, plane->out_width, plane->out_height };

    if (peer->call == CALL_FLIP)
      CHECK (NPP (Mirror, plane, in.data, in.stride, out.data, out.stride, size,
          task->direction == GST_VIDEO_ORIENTATION_180 ? NPP_BOTH_AXIS
              : task->direction == GST_VIDEO_ORIENTATION_VERT
              ? NPP_HORIZONTAL_AXIS
              : NPP_VERTICAL_AXIS,
          context));
    else if (peer->call == CALL_TRANSPOSE)
      CHECK (NPP (Transpose, plane, in.data, in.stride, out.data, out.stride,
          size, context));
    else if (peer->call == CALL_ROTATE)
      CHECK (NPP (Rotate, plane, in.data, size, in.stride, from, out.data,
          out.stride, to, peer->degrees, plane->forward[0][2],
          plane->forward[1][2], filter, context));
    else
      CHECK (NPP (WarpAffine, plane, in.data, size, in.stride, from, out.data,
          out.stride, to, plane->forward, filter, context));
  }
}

Contender
npp_turn_contender (Task task)
{
  static const gchar *const names[] = { "Mirror", "Rotate", "Transpose",
    "WarpAffine" },
                            *const types[] = { "8u_C1", "16u_C1", "8u_C3",
                              "8u_C4" };
  static NppStreamContext context;
  g_autoptr (Peer) peer = peer_new (task);
  const DeviceRing *ring = &peer->ring;

  context = npp_stream_context ();
  peer->state = &context;

  for (gint i = 0; i < ring->in.n_planes; i++) {
    g_autofree gchar *name = g_strdup_printf (
        "nppi%s_%sR_Ctx", names[peer->call], types[peer->plane[i].bytes - 1]);
    g_autofree gchar *library = g_strdup_printf ("libnpp%s.so.%d",
        peer->call == CALL_TRANSPOSE ? "idei" : "ig", CUDA_VERSION / 1000);

    peer->plane[i].function = find_peer_symbol (library, name);
    /* It cannot filter two interleaved channels. */
    if (!peer->plane[i].function ||
        (peer->plane[i].bytes == 2 && task.angle != 0))
      return (Contender){ 0 };
  }
  return device_ring_check (ring,
      (Contender){ "NPP", run_npp, gpu_finish, g_steal_pointer (&peer),
          device_ring_free },
      FALSE);
}

#else

Contender
npp_turn_contender (Task task)
{
  report_note ("NPP is left out: its headers were not found at build time");
  return (Contender){ 0 };
}

#endif

#ifdef HAVE_CVCUDA

static NVCVStatus
submit (const Peer *peer, const PeerPlane *plane, gint frame)
{
  const Task *task = &peer->ring.trial->task;
  NVCVTensorHandle in = plane->tensors[2 * (gsize) frame],
                   out = plane->tensors[2 * frame + 1];
  NVCVInterpolationType filter = task->angle == 0 ? NVCV_INTERP_NEAREST
      : task->filter == CR_FILTER_BICUBIC         ? NVCV_INTERP_CUBIC
                                                  : NVCV_INTERP_LINEAR;
  NVCVAffineTransform forward;

  if (peer->call == CALL_FLIP)
    return ((__typeof__ (&cvcudaFlipSubmit)) plane->function) (peer->state,
        gpu_stream, in, out,
        task->direction == GST_VIDEO_ORIENTATION_180
            ? -1
            : task->direction == GST_VIDEO_ORIENTATION_HORIZ);
  if (peer->call == CALL_ROTATE)
    return ((__typeof__ (&cvcudaRotateSubmit)) plane->function) (peer->state,
        gpu_stream, in, out, peer->degrees,
        (double2){ plane->forward[0][2], plane->forward[1][2] }, filter);
  for (gint i = 0; i < 6; i++)
    forward[i] = (float) plane->forward[i / 3][i % 3];
  return ((__typeof__ (&cvcudaWarpAffineSubmit)) plane->function) (peer->state,
      gpu_stream, in, out, forward, filter, NVCV_BORDER_CONSTANT,
      (float4){ 0 });
}

static void
run_cvcuda (gpointer data, gint frame)
{
  const Peer *peer = data;

  for (gint i = 0; i < peer->ring.in.n_planes; i++)
    CHECK (submit (peer, &peer->plane[i], frame % peer->ring.length));
}

static NVCVTensorHandle
wrap (CrPlane plane, gint bytes)
{
  gint depth = bytes == 2 ? 2 : 1;
  NVCVTensorData data = { .dtype = bytes == 2 ? NVCV_DATA_TYPE_U16
                                              : NVCV_DATA_TYPE_U8,
    .layout = { "NHWC", 4 },
    .rank = 4,
    .shape = { 1, plane.rows, plane.row_bytes / bytes, bytes / depth },
    .bufferType = NVCV_TENSOR_BUFFER_STRIDED_CUDA,
    .buffer.strided = {
        { (gint64) plane.stride * plane.rows, plane.stride, bytes, depth },
        (NVCVByte *) plane.data } };
  NVCVTensorHandle tensor;

  CHECK (CVCUDA (nvcvTensorWrapDataConstruct) (&data, NULL, NULL, &tensor));
  return tensor;
}

static void
free_cvcuda (gpointer data)
{
  Peer *peer = data;

  for (gint i = 0; i < peer->ring.in.n_planes; i++) {
    for (gint k = 0; k < 2 * peer->ring.length; k++)
      CHECK (CVCUDA (nvcvTensorDecRef) (peer->plane[i].tensors[k], NULL));
    g_free (peer->plane[i].tensors);
  }
  CVCUDA (nvcvOperatorDestroy) (peer->state);
  device_ring_free (peer);
}

Contender
cvcuda_turn_contender (Task task)
{
  g_autoptr (Peer) peer = peer_new (task);
  const DeviceRing *ring = &peer->ring;
  gboolean flips = peer->call == CALL_FLIP, rotates = peer->call == CALL_ROTATE;

  if (!CVCUDA (cvcudaFlipCreate) ||
      (peer->plane[1].bytes == 2 && task.angle != 0))
    return (Contender){ 0 };
  CHECK ((flips     ? CVCUDA (cvcudaFlipCreate)
          : rotates ? CVCUDA (cvcudaRotateCreate)
                    : CVCUDA (cvcudaWarpAffineCreate)) (
      (NVCVOperatorHandle *) &peer->state, 1));

  for (gint i = 0; i < ring->in.n_planes; i++) {
    PeerPlane *plane = &peer->plane[i];

    plane->function = flips ? (gpointer) CVCUDA (cvcudaFlipSubmit)
        : rotates           ? (gpointer) CVCUDA (cvcudaRotateSubmit)
                            : (gpointer) CVCUDA (cvcudaWarpAffineSubmit);
    plane->tensors = g_new (gpointer, 2 * (gsize) ring->length);
    for (gint k = 0; k < 2 * ring->length; k++)
      plane->tensors[k] =
          wrap (device_ring_plane (ring, k % 2, i, k / 2), plane->bytes);
  }
  return device_ring_check (ring,
      (Contender){ "CV-CUDA", run_cvcuda, gpu_finish, g_steal_pointer (&peer),
          free_cvcuda },
      FALSE);
}

#else

Contender
cvcuda_turn_contender (Task task)
{
  report_note ("CV-CUDA is left out: its headers were not found at build time");
  return (Contender){ 0 };
}

#endif
