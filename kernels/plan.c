/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "plan.h"

#include <math.h>

#include "sample.h"

/* Bounds one sample's work. Beyond this shrink factor, probes leave gaps. */
#define MAX_PROBES 32

/* Only absurd pixel shapes reach these; they keep positions within 31 bits. */
#define MAX_STEP 32768.0
#define MAX_ORIGIN 536870912.0
#define MAX_REACH 2097152.0

#define NOISE 1e-6

static CrMove
choose_move (const CrFormat *format, const CrLayer *layer, uint32_t orientation)
{
  int bytes = cr_layout_bytes (layer->layout);

  if (format->packed_422)
    return CR_MOVE_PACKED_422;
  if ((orientation & CR_TRANSPOSE) && layer->sub_x != layer->sub_y)
    return bytes == 1 ? CR_MOVE_CHROMA_422_1 : CR_MOVE_CHROMA_422_2;
  return bytes == 8 ? CR_MOVE_8 : (CrMove) (CR_MOVE_1 + bytes - 1);
}

static CrCoding
choose_coding (const CrFormat *format)
{
  const CrLayer *luma = &format->layer[0];

  if (format->packed_422)
    return luma->shift[0] ? CR_CODING_CHROMA_FIRST : CR_CODING_LUMA_FIRST;
  if (cr_layout_is_bytewise (luma->layout))
    return CR_CODING_BYTES;
  return luma->big_endian ? CR_CODING_16_BE : CR_CODING_16_LE;
}

static void
plan_turn (const CrScene *scene, uint32_t orientation, CrTurn *turn)
{
  const CrFormat *format = &scene->format;

  turn->orientation = orientation;
  turn->coding = choose_coding (format);
  turn->src_width = scene->in.width;
  for (int i = 0; i < format->n_layers; i++)
    turn->move[i] = choose_move (format, &format->layer[i], orientation);
}

static int64_t
to_fixed (double value, double limit)
{
  return llround (CR_CLAMP (value, -limit, limit) * (double) CR_ONE);
}

static CrLinear
to_linear (double origin, double per_x, double per_y)
{
  return (CrLinear){ to_fixed (origin, MAX_ORIGIN), to_fixed (per_x, MAX_STEP),
    to_fixed (per_y, MAX_STEP) };
}

/* Where a layer's first sample lies along one axis of the frame. */
static double
first_site (int sub, bool cosited)
{
  return sub && !cosited ? 1 : 0.5;
}

/* The map from output sample numbers to source sample numbers. */
static CrAffine
layer_map (
    const CrScene *scene, const CrLayer *from, const CrLayer *to, bool sited)
{
  bool cosited_x = sited && scene->cosited_x,
       cosited_y = sited && scene->cosited_y;
  const double *m = scene->map.m;
  double from_x = 1 << from->sub_x, from_y = 1 << from->sub_y;
  double to_x = 1 << to->sub_x, to_y = 1 << to->sub_y;
  CrPoint first = cr_affine_apply (&scene->map,
      first_site (to->sub_x, cosited_x), first_site (to->sub_y, cosited_y));

  first.x += scene->phase_x * from->sub_x - first_site (from->sub_x, cosited_x);
  first.y += scene->phase_y * from->sub_y - first_site (from->sub_y, cosited_y);
  return (
      CrAffine){ { m[0] * to_x / from_x, m[1] * to_y / from_x, first.x / from_x,
      m[3] * to_x / from_y, m[4] * to_y / from_y, first.y / from_y } };
}

static int
count_probes (double step_x, double step_y)
{
  double shrink = hypot (step_x, step_y) - NOISE;

  return shrink > 2 ? (int) fmin (ceil (shrink), MAX_PROBES) : 1;
}

static CrLinear
spread_probes (const CrLinear *position, int across, int down)
{
  CrLinear probe = { 0, position->per_x / across, position->per_y / down };

  probe.origin = -cr_linear_at (&probe, across - 1, down - 1) / 2;
  return probe;
}

/* Whether the output reaches beyond the source along one of the source's axes.
 */
static bool
shows_outside (const CrScene *scene, int axis)
{
  for (int corner = 0; corner < 4; corner++) {
    CrPoint point = cr_affine_apply (&scene->map,
        corner & 1 ? scene->out.width : 0, corner & 2 ? scene->out.height : 0);
    double position = axis ? point.y : point.x;

    if (position < -NOISE ||
        position > (axis ? scene->in.height : scene->in.width) + NOISE)
      return true;
  }
  return false;
}

/* Chroma is judged at the middle of the pixels that it serves, wherever it is
 * sited, so that it fades where luma does. */
static CrEdgePair
plan_edges (const CrScene *scene, const CrLayer *to, int axis, bool shown)
{
  const double *row = &scene->map.m[axis ? 3 : 0];
  double per_x = row[0] * (1 << to->sub_x), per_y = row[1] * (1 << to->sub_y);
  double half = (axis ? scene->in.height : scene->in.width) / 2.0,
         shrink = hypot (per_x, per_y);
  double first = ((per_x + per_y) / 2 + row[2] - half) / shrink;
  CrEdgePair edges = { to_linear (CR_CLAMP (first, -MAX_REACH, MAX_REACH),
                           per_x / shrink, per_y / shrink),
    (int32_t) lround (fmin (half / shrink + 0.5, MAX_REACH) * CR_WHOLE) };

  if (scene->border != CR_BORDER_COLOR || !shown)
    return (CrEdgePair){ .reach = (int32_t) MAX_REACH * CR_WHOLE };
  edges.offset.origin += CR_HALF_FRACTION;
  return edges;
}

/* Returns whether the layer's samples map one to one. */
static bool
plan_layer (const CrScene *scene, int index, bool subsampled_output,
    const bool outside[2], CrWarpLayer *plan)
{
  const CrLayer *from = &scene->format.layer[index];
  const CrLayer *to = subsampled_output ? from : &scene->format.layer[0];
  CrAffine map = layer_map (scene, from, to, false);
  /* Then the siting is ignored, to give the bytes of the lossless turn. */
  bool one_to_one = cr_affine_is_one_to_one (&map);
  bool averages = scene->filter != CR_FILTER_NEAREST;

  if (!one_to_one)
    map = layer_map (scene, from, to, true);

  *plan = (CrWarpLayer){
    .layer = *from,
    .src_offset =
        scene->format.packed_422 && index == 0 ? 2 * scene->phase_x : 0,
    .src_width = CR_CEIL_DIV (scene->in.width, 1 << from->sub_x),
    .src_height = CR_CEIL_DIV (scene->in.height, 1 << from->sub_y),
    .dst_width = CR_CEIL_DIV (scene->out.width, 1 << to->sub_x),
    .dst_height = CR_CEIL_DIV (scene->out.height, 1 << to->sub_y),
    .x = to_linear (map.m[2], map.m[0], map.m[1]),
    .y = to_linear (map.m[5], map.m[3], map.m[4]),
    .probes_across = averages ? count_probes (map.m[0], map.m[3]) : 1,
    .probes_down = averages ? count_probes (map.m[1], map.m[4]) : 1,
    .edges = { plan_edges (scene, to, 0, outside[0]),
        plan_edges (scene, to, 1, outside[1]) },
    .background = scene->background[index],
  };
  plan->probe_x =
      spread_probes (&plan->x, plan->probes_across, plan->probes_down);
  plan->probe_y =
      spread_probes (&plan->y, plan->probes_across, plan->probes_down);
  return one_to_one;
}

static void
plan_warp (const CrScene *scene, bool subsampled_output, CrWarp *warp)
{
  const bool outside[2] = { shows_outside (scene, 0),
    shows_outside (scene, 1) };
  bool one_to_one = true, shrinks = false;

  warp->packed_422 = scene->format.packed_422;
  warp->n_layers = scene->format.n_layers;
  warp->border = outside[0] || outside[1] ? scene->border : CR_BORDER_CLAMP;

  for (int i = 0; i < warp->n_layers; i++) {
    one_to_one &=
        plan_layer (scene, i, subsampled_output, outside, &warp->layer[i]);
    shrinks |= cr_warp_layer_probes (&warp->layer[i]) > 1;
  }

  /* Averaging many probes hides what a cubic would add to each. */
  warp->filter = one_to_one ? CR_FILTER_NEAREST
      : shrinks             ? CR_FILTER_BILINEAR
                            : scene->filter;
  for (int i = 0; i < warp->n_layers; i++) {
    warp->layer[i].x.origin += cr_filter_bias (warp->filter);
    warp->layer[i].y.origin += cr_filter_bias (warp->filter);
  }
}

void
cr_plan_picture (const CrScene *scene, CrJob *job)
{
  bool splits_pairs = scene->format.packed_422 && scene->phase_x;
  uint32_t orientation;

  if (cr_affine_is_orientation (
          &scene->map, scene->in, scene->out, &orientation) &&
      !splits_pairs) {
    job->kind = CR_JOB_TURN;
    plan_turn (scene, orientation, &job->turn);
  } else {
    job->kind = CR_JOB_WARP;
    plan_warp (scene, true, &job->warp);
  }
}

void
cr_plan_tensor (const CrScene *scene, CrJob *job)
{
  job->kind = CR_JOB_TENSOR;
  plan_warp (scene, false, &job->warp);
  /* A tensor has no alpha, so the colour under it counts in full. */
  job->warp.layer[0].layer.alpha_max = 0;
}

void
cr_tensor_normalize (
    CrTensor *tensor, int channel, double scale, double mean, double std)
{
  tensor->gain[channel] = (float) (scale / std);
  tensor->gain_rest[channel] = (float) (scale / std - tensor->gain[channel]);
  tensor->bias[channel] = (float) (-mean / std);
}
