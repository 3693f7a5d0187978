/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* NPP's resize, remap and perspective warp, for formats of one plane. */
#include "gpu.h"

#ifdef HAVE_NPP

#include <math.h>

#include "nppcontext.h"

typedef struct
{
  DeviceRing ring;
  gpointer function;
  NppStreamContext context;
  CUdeviceptr maps; /* a lens: x for each pixel, then y */
  gdouble homography[3][3];
} Npp;

static gpointer
find_in_npp (const gchar *name)
{
  g_autofree gchar *library =
      g_strdup_printf ("libnppig.so.%d", CUDA_VERSION / 1000);

  return find_peer_symbol (library, name);
}

/* A function's variants for other pixel types take the same arguments. */
#define NPP(name, ...) \
  CHECK (((__typeof__ (&nppi##name##_8u_C1R_Ctx)) npp->function) ( \
      __VA_ARGS__, npp->context))

static void
run_npp (gpointer data, gint frame)
{
  const Npp *npp = data;
  const Trial *trial = npp->ring.trial;
  CrPlane in = device_ring_plane (&npp->ring, FALSE, 0, frame),
          out = device_ring_plane (&npp->ring, TRUE, 0, frame);
  NppiSize size = { trial->in.width, trial->in.height },
           out_size = { trial->out.width, trial->out.height };
  NppiRect from = { 0, 0, size.width, size.height },
           to = { 0, 0, out_size.width, out_size.height };
  const gfloat *maps = (const gfloat *) npp->maps;

  if (trial->task.to_width)
    NPP (Resize, in.data, in.stride, size, from, out.data, out.stride, out_size,
        to,
        task_has (trial->task, "lanczos") ? NPPI_INTER_LANCZOS
                                          : NPPI_INTER_SUPER);
  else if (maps)
    NPP (Remap, in.data, size, in.stride, from, maps, 4 * size.width,
        maps + size.width * size.height, 4 * size.width, out.data, out.stride,
        out_size, NPPI_INTER_LINEAR);
  else
    NPP (WarpPerspectiveBack, in.data, size, in.stride, from, out.data,
        out.stride, to, npp->homography, NPPI_INTER_LINEAR);
}

static void
free_npp (gpointer data)
{
  Npp *npp = data;

  if (npp->maps)
    CHECK (CuMemFree (npp->maps));
  device_ring_free (npp);
}

static CUdeviceptr
upload_lens_maps (gint width, gint height)
{
  gsize size = 2 * sizeof (gfloat) * width * height;
  g_autofree gfloat *xs = g_malloc (size);
  gfloat *ys = xs + width * height;
  gdouble focal = hypot (width, height) / 2;

  for (gint y = 0; y < height; y++) {
    for (gint x = 0; x < width; x++) {
      gdouble right = x - (width - 1) / 2.0, down = y - (height - 1) / 2.0,
              square = (right * right + down * down) / (focal * focal),
              growth = (LENS_K1 + LENS_K2 * square) * square;

      xs[y * width + x] = x + right * growth;
      ys[y * width + x] = y + down * growth;
    }
  }
  return gpu_upload (xs, size);
}

static void
find_homography (gint width, gint height, gdouble homography[3][3])
{
  static const gdouble fractions[] = { CORNERS };
  __typeof__ (&nppiGetPerspectiveTransform) solve =
      find_in_npp ("nppiGetPerspectiveTransform");
  gdouble corners[4][2];

  for (gint i = 0; i < 8; i++)
    corners[i / 2][i % 2] = fractions[i] * (i % 2 ? height : width) - 0.5;
  CHECK (solve ((NppiRect){ 0, 0, width, height }, corners, homography));
}

Contender
npp_resample_contender (Task task)
{
  gboolean lens = task_has (task, WITH_LENS);
  g_autofree gchar *symbol = g_strdup_printf ("nppi%s_8u_C%dR_Ctx",
      task.to_width ? "Resize"
          : lens    ? "Remap"
                    : "WarpPerspectiveBack",
      g_str_equal (task.format, "GRAY8") ? 1 : 4);
  const gchar *name = task.direction ? "NPP, not turning" : "NPP";
  Npp npp = { .function = find_in_npp (symbol) };

  if (!npp.function)
    return (Contender){ 0 };
  if (task.direction) {
    gint width = task.to_height;

    task.direction = GST_VIDEO_ORIENTATION_IDENTITY;
    task.to_height = task.to_width;
    task.to_width = width;
  }
  npp.ring = device_ring_new (task, 1);
  npp.context = npp_stream_context ();
  if (lens)
    npp.maps = upload_lens_maps (task.width, task.height);
  else if (!task.to_width)
    find_homography (task.width, task.height, npp.homography);
  return device_ring_check (&npp.ring,
      (Contender){
          name, run_npp, gpu_finish, g_memdup2 (&npp, sizeof npp), free_npp },
      FALSE);
}

#else

Contender
npp_resample_contender (Task task)
{
  report_note ("NPP is left out: its headers were not found at build time");
  return (Contender){ 0 };
}

#endif
