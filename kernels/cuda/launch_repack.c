/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Decides whether the repack kernel can take a job of the lattice mixer, and
 * restates the job for it. Each step returns false if it cannot. */
#include "cuda/parts.h"

#include <stddef.h>

typedef struct
{
  const CrJob *job;
  const CrItem *item;
  const CrOutput *output;
  CrRepackArgs *args;
  const CrPass *color; /* the first pass that is filtered, if any is */
  int channel[CR_N_COMPONENTS]; /* where the kernel has each; -1 if nowhere */
} Repack;

static bool
is_rgb (const Repack *repack)
{
  return repack->args->reader >= CR_READ_BYTES_4;
}

static bool
makes_420 (const Repack *repack)
{
  return repack->args->writer >= CR_WRITE_SEMI_PLANAR_420;
}

static bool
add_source (Repack *repack, int index, const CrPass *pass, int alignment)
{
  CrPlane plane = cr_pass_source (pass, &repack->job->src).plane;

  repack->args->src[index] = plane;
  return cr_plane_is_aligned (&plane, alignment);
}

static bool
choose_rgb_reader (Repack *repack)
{
  const CrPass *pass = repack->item->pass;
  bool has_four = pass->layer.layout == CR_LAYOUT_BYTES_4;

  repack->args->reader = has_four ? CR_READ_BYTES_4 : CR_READ_BYTES_3;
  for (int c = 0; c < 3 + has_four; c++) {
    if (pass->layer.component[c] != CR_NO_COMPONENT)
      repack->channel[pass->layer.component[c]] = c;
  }
  return add_source (repack, 0, pass, has_four ? 16 : 4);
}

static bool
choose_reader (Repack *repack)
{
  const CrPass *luma = repack->item->pass, *chroma = luma + 1;
  const CrLayer *layer = &chroma->layer;
  CrRepackArgs *args = repack->args;
  int n_passes = repack->item->n_passes;

  repack->color = n_passes > 1 ? chroma : NULL;
  if (luma->layer.layout == CR_LAYOUT_BYTES_3 ||
      luma->layer.layout == CR_LAYOUT_BYTES_4)
    return choose_rgb_reader (repack);
  if (n_passes != 2 + (layer->layout == CR_LAYOUT_BYTES_1) || !layer->sub_x ||
      (!layer->sub_y && layer->plane != 0) || layer->max[0] >= 1 << 12)
    return false;

  repack->channel[0] = 0;
  repack->channel[layer->component[0]] = 1;
  repack->channel[3 - layer->component[0]] = 2;
  args->field_shift = layer->shift[0];
  args->field_mask = 0x10001 * layer->max[0];
  args->luma_mask = layer->max[0] << layer->shift[0];
  args->luma_order = luma->layer.shift[0] ? 0x7531 : 0x6420;

  if (layer->layout == CR_LAYOUT_BYTES_1) {
    args->reader = CR_READ_PLANAR_420;
    return add_source (repack, 0, luma, 4) &&
        add_source (repack, 1, chroma, 2) &&
        add_source (repack, 2, chroma + 1, 2);
  }
  if (layer->layout == CR_LAYOUT_BYTES_2) {
    args->reader = CR_READ_SEMI_PLANAR_420;
    return add_source (repack, 0, luma, 4) && add_source (repack, 1, chroma, 4);
  }
  args->reader = layer->sub_y ? CR_READ_DEEP_420 : CR_READ_PACKED_422;
  return layer->layout == CR_LAYOUT_2_IN_4 && add_source (repack, 0, luma, 8) &&
      add_source (repack, 1, chroma, 8) &&
      (layer->sub_y || args->src[0].data == args->src[1].data);
}

static bool
choose_writer (Repack *repack)
{
  const CrOutput *output = repack->output;
  const CrLayer *first = &output->layer[0].layer,
                *last = &output->layer[output->n_layers - 1].layer;
  CrRepackArgs *args = repack->args;

  for (int i = 0; i < CR_MIN (output->n_layers, 3); i++) {
    const CrOutputLayer *plan = &output->layer[i];

    args->dst[i] = repack->job->dst.plane[plan->layer.plane];
    args->dst[i].data = cr_row (&args->dst[i], plan->first_row);
    args->normalization[i] =
        output->normalization[CR_CLAMP (plan->layer.component[0], 0, 2)];
  }
  args->store = output->store;

  if (first->layout == CR_LAYOUT_BYTES_4)
    args->writer = CR_WRITE_BYTES_4;
  else if (first->layout == CR_LAYOUT_BYTES_3 &&
      output->store == CR_STORE_CODES)
    args->writer = CR_WRITE_BYTES_3;
  else if (first->layout != CR_LAYOUT_BYTES_1 || last->sub_x != last->sub_y)
    return false;
  else if (output->n_layers == 3)
    args->writer = last->sub_x ? CR_WRITE_PLANAR_420 : CR_WRITE_PLANES;
  else if (output->n_layers == 2 && last->sub_x)
    args->writer = CR_WRITE_SEMI_PLANAR_420;
  else
    return false;
  return output->component[0].max == 255;
}

/* Restates one axis of a pass in the source's order. Sample s of the output's
 * grid then has a window that starts one before its own source sample. */
static bool
find_weights (
    const Repack *repack, const CrPass *pass, int axis, uint32_t weights[2][4])
{
  const CrItem *item = repack->item;
  const CrLatticeAxis *lattice = &item->axis[pass - item->pass][axis].lattice;
  const CrGrid *grid = &item->grid[pass->grid];
  int length = axis == item->transposed ? grid->width : grid->height;
  int stride = lattice->stride < 0 ? -lattice->stride : lattice->stride;

  for (int s = 0; s < 2; s++) {
    int i = lattice->stride < 0 ? length - 1 - s : s;
    int first =
        lattice->first[i % 2] + i / 2 * lattice->stride - (s * stride / 2 - 1);

    for (int t = 0; t < 3; t++) {
      if (!lattice->weights[i % 2][t])
        continue;
      if (first + t < 0 || first + t >= (stride == 4 ? 4 : 3))
        return false;
      weights[s][first + t] = lattice->weights[i % 2][t];
    }
  }
  return true;
}

static bool
is_copied (const Repack *repack, const CrPass *pass)
{
  for (int axis = 0; axis < 2; axis++) {
    uint32_t weights[2][4] = { { 0 } };

    if (!find_weights (repack, pass, axis, weights) || weights[0][1] != 4 ||
        weights[1][1] != 4)
      return false;
  }
  return true;
}

/* Tiles are whole in the output, so in the source they may count from the end.
 */
static bool
place_tiles (Repack *repack)
{
  const CrItem *item = repack->item;
  CrRepackArgs *args = repack->args;

  args->transposed = item->transposed;
  args->rows = item->grid[0].height;
  for (int axis = 0; axis < 2; axis++) {
    int size = axis ? item->pass->src_height : item->pass->src_width;
    bool backwards = item->axis[0][axis].lattice.stride < 0;

    if (size % 4 || item->grid[0].edges[axis].reach != CR_NO_EDGES ||
        size != (axis == item->transposed ? item->grid[0].width : args->rows))
      return false;
    args->size[axis] = size;
    args->first[axis] = backwards ? size - CR_REPACK_SIDE : 0;
    args->per_tile[axis] = backwards ? -CR_REPACK_SIDE : CR_REPACK_SIDE;
    args->backwards[axis != item->transposed] = backwards;
  }
  return is_copied (repack, item->pass);
}

/* The first rounding of a pass that is used; all its colours have the same. */
static const CrRounding *
rounding_of (const CrPass *pass)
{
  const CrRounding *rounding = pass->channel;

  while (rounding->slot == CR_NO_SLOT ||
      rounding->slot % CR_N_COMPONENTS == CR_ALPHA)
    rounding++;
  return rounding;
}

/* The filter gives sixteenths, which are scaled up or else rounded. */
static bool
prepare_filter (Repack *repack)
{
  const CrPass *pass = repack->color;
  const CrRounding *rounding = rounding_of (pass);
  CrRepackArgs *args = repack->args;
  int exact = 4 + !!pass->spread[0] + !!pass->spread[1];

  if (!find_weights (repack, pass, 0, args->weights[0]) ||
      !find_weights (repack, pass, 1, args->weights[1]))
    return false;
  args->drop = CR_MAX (rounding->drop - exact, 0);
  args->bias = 0x10001 * (rounding->bias >> exact);
  for (int i = 0; i < 8; i++)
    args->weights[1][i / 4][i % 4] <<= CR_MAX (exact - rounding->drop, 0);
  return true;
}

static bool
all_have (const CrOutput *output, CrFormula formula)
{
  return output->component[0].formula == formula &&
      output->component[1].formula == formula &&
      output->component[2].formula == formula;
}

static bool
prepare_matrix (Repack *repack)
{
  const CrComponent *components = repack->output->component;
  CrRepackArgs *args = repack->args;

  if (!all_have (repack->output, CR_FORMULA_MIXED))
    return false;
  args->shift = components->shift;
  for (int i = 0; i < 3; i++) {
    args->offset[i] = components[i].offset;
    for (int j = 0; j < 3; j++)
      args->matrix[i][repack->channel[j]] = components[i].weights[j];
    if (!is_rgb (repack) && args->reader != CR_READ_DEEP_420)
      args->matrix[i][0] *= 1
          << (CR_FINE_BITS - rounding_of (repack->item->pass)->drop);
  }
  return true;
}

/* Which byte of a pixel's word is to hold a component, or -1. */
static int
byte_of (const CrOutput *output, int component)
{
  for (int i = 0; i < output->n_layers; i++) {
    const CrLayer *layer = &output->layer[i].layer;

    for (int c = 0; c < cr_layout_channels (layer->layout); c++) {
      if (layer->component[c] == component)
        return i + c;
    }
  }
  return -1;
}

static bool
prepare_pixels (Repack *repack)
{
  CrRepackArgs *args = repack->args;

  /* Byte 4 of a permutation is all ones. */
  args->fill = ~0u;
  args->order = 0x4444;
  for (int i = 0; i < CR_N_COMPONENTS; i++) {
    int byte = byte_of (repack->output, i);

    if (byte < 0 || repack->channel[i] < 0)
      continue;
    args->order ^= (4u ^ (unsigned) repack->channel[i]) << 4 * byte;
    if (i != CR_ALPHA) {
      args->place[i] = 1u << 8 * byte;
      args->fill ^= 255u << 8 * byte;
    }
  }
  if (is_rgb (repack))
    return all_have (repack->output, CR_FORMULA_SAME);
  return prepare_filter (repack) && prepare_matrix (repack);
}

static bool
prepare_420 (Repack *repack)
{
  CrRepackArgs *args = repack->args;
  const int32_t *luma = args->matrix[0];
  int first = repack->output->layer[1].layer.component[0];

  args->order = 0x3210;
  if ((is_rgb (repack) ? first : repack->channel[first]) != 1) {
    CrPlane second = args->dst[1];

    args->order = 0x2301;
    if (args->writer == CR_WRITE_PLANAR_420) {
      args->dst[1] = args->dst[2];
      args->dst[2] = second;
    }
  }
  if (!is_rgb (repack))
    return all_have (repack->output, CR_FORMULA_SAME) &&
        (args->reader == CR_READ_PACKED_422
                ? prepare_filter (repack)
                : is_copied (repack, repack->color));

  if (!prepare_matrix (repack) || !prepare_filter (repack))
    return false;
  args->offset[0] >>= CR_FINE_BITS;
  for (int i = 0; i < 4; i++)
    args->luma_weights[i / 2] |= (uint32_t) luma[i] << i % 2 * 16;
  /* Luma is then never negative, and needs only an upper bound. */
  return args->offset[0] >= 0 && (luma[0] | luma[1] | luma[2] | luma[3]) >= 0;
}

bool
cr_launch_prepare_repack (const CrJob *job, CrLaunch *launch)
{
  Repack repack = { job, cr_job_item (job, 0), &job->resample.output,
    &launch->args.repack, NULL, { -1, -1, -1, -1 } };
  const CrGrid *grid = repack.item->grid;

  launch->args.repack = (CrRepackArgs){ 0 };
  if (!place_tiles (&repack) || !choose_reader (&repack) ||
      !choose_writer (&repack) ||
      !(makes_420 (&repack) ? prepare_420 (&repack) : prepare_pixels (&repack)))
    return false;

  launch->module = CR_MODULE_REPACK;
  launch->kernel = "repack";
  launch->threads = CR_REPACK_THREADS;
  launch->shared_bytes = makes_420 (&repack)
      ? CR_REPACK_SIDE * 3 / 2 * CR_REPACK_BYTE_PITCH
      : CR_REPACK_SIDE * CR_REPACK_PIXEL_PITCH;
  launch->grid_x = CR_CEIL_DIV (grid->width, CR_REPACK_SIDE);
  launch->grid_y = CR_CEIL_DIV (grid->height, CR_REPACK_SIDE);
  return true;
}
