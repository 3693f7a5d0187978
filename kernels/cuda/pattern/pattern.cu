/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The test picture. Every block draws the triangles' random numbers afresh,
 * which costs less than a second launch, and keeps those that touch its tile.
 */
#include "core/pattern.h"
#include "cuda/common/words.cuh"
#include "cuda/pattern/args.h"

#include <curand_kernel.h>

namespace {

/* Each thread paints a patch of 4 by 4 pixels. */
constexpr int PATCH = 4;
constexpr int PATCHES_ACROSS = CR_PATTERN_TILE_WIDTH / PATCH;

static_assert (
    PATCHES_ACROSS * CR_PATTERN_TILE_HEIGHT / PATCH == CR_PATTERN_THREADS,
    "one patch a thread");

using Patch = Words<PATCH>[PATCH];

CR_DEVICE CrTriangle
make_triangle (const CrPattern &pattern, int index)
{
  curandStatePhilox4_32_10_t state;

  if (index >= pattern.count)
    return cr_marker_triangle (&pattern, index - pattern.count);

  curand_init (pattern.seed, index, 0, &state);

  uint4 a = curand4 (&state), b = curand4 (&state);
  const uint32_t numbers[CR_TRIANGLE_NUMBERS] = { a.x, a.y, a.z, a.w, b.x, b.y,
    b.z, b.w };

  return cr_random_triangle (&pattern, numbers);
}

CR_DEVICE void
draw (const CrTriangle &triangle, int x, int y, Patch &patch)
{
  int corner[3], per_x[3], per_y[3];

  CR_UNROLL
  for (int i = 0; i < 3; i++) {
    CrLinear side = cr_triangle_edge (&triangle, i);
    int64_t value = cr_linear_at (&side, x, y);

    /* Across a patch an edge changes by far less, so its sign is safe. */
    corner[i] = (int) CR_CLAMP (value, -(1 << 30), 1 << 30);
    per_x[i] = (int) side.per_x;
    per_y[i] = (int) side.per_y;
  }

  CR_UNROLL
  for (int k = 0; k < PATCH * PATCH; k++) {
    uint32_t &pixel = patch[k / PATCH].w[k % PATCH];
    int signs = 0;

    CR_UNROLL
    for (int i = 0; i < 3; i++)
      signs |= corner[i] + k % PATCH * per_x[i] + k / PATCH * per_y[i];
    if (signs >= 0)
      pixel = cr_paint (pixel, triangle.color);
  }
}

CR_DEVICE void
store_nv12 (const CrPatternArgs &args, int x, int y, const Patch &patch)
{
  CR_UNROLL
  for (int j = 0; j < PATCH; j++) {
    const uint32_t *upper = patch[j].w, *lower = patch[j | 1].w;
    uint32_t lumas = 0;

    if (y + j >= args.pattern.height)
      break;
    CR_UNROLL
    for (int i = 0; i < PATCH; i++)
      lumas |= (cr_color_convert (&args.pattern.to_yuv, upper[i]) & 0xff)
          << 8 * i;
    store_words (args.dst.plane[0], y + j, x, Words<1>{ { lumas } });
    if (j % 2 == 0)
      store_words (args.dst.plane[1], (y + j) / 2, x,
          Words<1>{ { cr_pattern_chroma (&args.pattern, upper[0], upper[1],
                          lower[0], lower[1]) |
              cr_pattern_chroma (
                  &args.pattern, upper[2], upper[3], lower[2], lower[3])
                  << 16 } });
  }
}

CR_DEVICE void
store_rgb (const CrPatternArgs &args, int x, int y, Patch &patch)
{
  CR_UNROLL
  for (int j = 0; j < PATCH; j++) {
    if (y + j >= args.pattern.height)
      break;
    CR_UNROLL
    for (uint32_t &pixel : patch[j].w)
      pixel |= 0xff000000;
    if (args.pattern.format == CR_PATTERN_RGBA)
      store_words (args.dst.plane[0], y + j, 4 * x, patch[j]);
    else
      store_words (args.dst.plane[0], y + j, 3 * x,
          rearrange<3> (patch[j], [] (int i) { return i / 3 * 4 + i % 3; }));
  }
}

} // namespace

CR_KERNEL (pattern, CrPatternArgs, CR_PATTERN_THREADS, 4)
{
  CrTriangle *triangles = (CrTriangle *) shared_memory ();
  int left = blockIdx.x * CR_PATTERN_TILE_WIDTH,
      top = blockIdx.y * CR_PATTERN_TILE_HEIGHT;
  int x = left + threadIdx.x % PATCHES_ACROSS * PATCH,
      y = top + threadIdx.x / PATCHES_ACROSS * PATCH;
  int total = cr_pattern_triangles (&args.pattern);
  Patch patch;

  CR_UNROLL
  for (int k = 0; k < PATCH * PATCH; k++)
    patch[k / PATCH].w[k % PATCH] = CR_PATTERN_BACKGROUND;

  for (int first = 0; first < total; first += CR_PATTERN_THREADS) {
    int batch = CR_MIN (total - first, CR_PATTERN_THREADS);

    if ((int) threadIdx.x < batch) {
      CrTriangle triangle = make_triangle (args.pattern, first + threadIdx.x);

      if (!cr_triangle_may_touch (&triangle, left, top, CR_PATTERN_TILE_WIDTH,
              CR_PATTERN_TILE_HEIGHT))
        triangle.color = 0;
      triangles[threadIdx.x] = triangle;
    }
    __syncthreads ();
    for (int i = 0; i < batch; i++) {
      if (triangles[i].color)
        draw (triangles[i], x, y, patch);
    }
    __syncthreads ();
  }

  wait_for_earlier_kernel ();
  let_next_kernel_start ();
  if (args.pattern.format == CR_PATTERN_NV12)
    store_nv12 (args, x, y, patch);
  else
    store_rgb (args, x, y, patch);
}
