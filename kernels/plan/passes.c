/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Decides which layers go onto which grids, and where their samples lie. */
#include "plan/parts.h"

#include <math.h>

#include "reference/sample.h"

#define MAX_REACH ((double) CR_NO_EDGES / CR_WHOLE)

static CrLinear
to_linear (double origin, double per_x, double per_y)
{
  return (CrLinear){ cr_to_fixed (origin, CR_MAX_ORIGIN),
    cr_to_fixed (per_x, CR_MAX_STEP), cr_to_fixed (per_y, CR_MAX_STEP) };
}

void
cr_plan_grids (const CrScene *scene, const CrEncoding *to, CrGrid *grids)
{
  for (int i = 0; i < CR_MAX_GRIDS; i++) {
    int sub_x = i * to->format->sub_x, sub_y = i * to->format->sub_y;

    grids[i] = (CrGrid){
      .width = CR_CEIL_DIV (scene->out.width, 1 << sub_x),
      .height = CR_CEIL_DIV (scene->out.height, 1 << sub_y),
      .sub_x = sub_x,
      .sub_y = sub_y,
      .site_x = cr_first_site (sub_x, to->cosited_x),
      .site_y = cr_first_site (sub_y, to->cosited_y),
    };
  }
}

/* Chroma is judged at the middle of the pixels that it serves, wherever it is
 * sited, so that it fades where luma does. */
static void
plan_edge_pair (
    const CrGrid *grid, const double *row, double size, CrEdgePair *edges)
{
  double per_x = row[0] * (1 << grid->sub_x),
         per_y = row[1] * (1 << grid->sub_y);
  double half = size / 2, shrink = cr_length (per_x, per_y);
  double first = ((per_x + per_y) / 2 + row[2] - half) / shrink;

  edges->offset = to_linear (
      CR_CLAMP (first, -MAX_REACH, MAX_REACH), per_x / shrink, per_y / shrink);
  edges->offset.origin += CR_HALF_FRACTION;
  edges->reach =
      (int32_t) (CR_MIN (half / shrink + 0.5, MAX_REACH) * CR_WHOLE + 0.5);
}

bool
cr_find_edges (const CrMapTraits *traits, int axis, CrEdgeLines *lines)
{
  const CrMap *map = traits->map;
  const CrSize *out = &traits->scene->out;
  CrBounds frame = map->framed ? (CrBounds){ map->frame_start, map->frame_end }
                               : (CrBounds){ 0 };
  double start = axis ? frame.start.y : frame.start.x,
         end = axis ? frame.end.y : frame.end.x;
  bool shown = map->framed ? start > CR_MAP_NOISE ||
          end < (axis ? out->height : out->width) - CR_MAP_NOISE
                           : traits->shows_rim[axis];
  const double *row = &traits->rim.m[axis ? 3 : 0];

  if (map->framed)
    *lines = (CrEdgeLines){ { !axis, axis, -start }, end - start };
  else
    *lines = (CrEdgeLines){ { row[0], row[1], row[2] },
      axis ? map->window.height : map->window.width };
  return shown && traits->scene->border == CR_BORDER_COLOR;
}

void
cr_plan_edges (const CrMapTraits *traits, CrGrid *grid)
{
  for (int axis = 0; axis < 2; axis++) {
    CrEdgeLines lines;

    if (cr_find_edges (traits, axis, &lines))
      plan_edge_pair (grid, lines.row, lines.size, &grid->edges[axis]);
    else
      grid->edges[axis].reach = CR_NO_EDGES;
  }
}

CrBorder
cr_choose_border (const CrMapTraits *traits)
{
  if (cr_map_reads_sphere (traits->map))
    return CR_BORDER_SPHERE;
  return traits->outside[0] || traits->outside[1] ? traits->scene->border
                                                  : CR_BORDER_CLAMP;
}

/* The map from a grid's sample numbers to a layer's. */
static CrAffine
layer_map (const CrMapTraits *traits, const CrLayer *from, const CrGrid *to,
    const int *phase, bool sited)
{
  const CrEncoding *encoding = &traits->scene->from;
  const double *m = traits->affine.m;
  double from_x = from->sub_x ? 0.5 : 1, from_y = from->sub_y ? 0.5 : 1;
  double to_x = 1 << to->sub_x, to_y = 1 << to->sub_y;
  double site_y = to->site_y + 2 * to->sub_y * traits->scene->to_chroma_drop;
  CrPoint first = cr_affine_apply (&traits->affine,
      (sited ? to->site_x : to_x) / 2, (sited ? site_y : to_y) / 2);

  /* A mesh's positions are added later. */
  if (traits->map->bent)
    first = (CrPoint){ 0, 0 };
  first.x += phase[0] -
      cr_first_site (from->sub_x, sited && encoding->cosited_x) / 2.0;
  first.y += phase[1] -
      cr_first_site (from->sub_y, sited && encoding->cosited_y) / 2.0;
  if (sited && from->sub_y)
    first.y -= traits->scene->from_chroma_drop;
  return (
      CrAffine){ { m[0] * to_x * from_x, m[1] * to_y * from_x, first.x * from_x,
      m[3] * to_x * from_y, m[4] * to_y * from_y, first.y * from_y } };
}

/* The map that a lossless turn gives a plane, whose size is rounded up. Where
 * 4:2:2 is transposed, it leads to the middle of two rows, and repeats columns.
 */
static CrAffine
permutation_map (const CrMapTraits *traits, const CrPass *pass,
    const CrGrid *grid, uint32_t orientation)
{
  CrAffine map = { { 0 } };

  for (int axis = 0; axis < 2; axis++) {
    bool along_y = axis != !!(orientation & CR_TRANSPOSE);
    double step = (double) (1 << (along_y ? grid->sub_y : grid->sub_x)) /
        (1 << (axis ? pass->layer.sub_y : pass->layer.sub_x));
    double size = step < 1 ? traits->map->window.width * step
        : axis             ? pass->src_height
                           : pass->src_width;
    bool flips = orientation & (axis ? CR_FLIP_Y : CR_FLIP_X);

    map.m[3 * axis + along_y] = flips ? -step : step;
    map.m[3 * axis + 2] = (flips ? size - step / 2 : step / 2) - 0.5;
  }
  return map;
}

/* Sets the pass's positions, without any filter's bias. Returns whether each of
 * its samples is one of the source's. */
static bool
place_samples (const CrMapTraits *traits, const CrResample *resample,
    const CrGrid *grid, const int *phase, CrPass *pass)
{
  const CrLayer *layer = &pass->layer;
  bool whole = traits->keeps_chroma && !traits->map->bent;
  bool averages = cr_subsamples (grid, layer) &&
      resample->mixer <= CR_MIXER_LATTICE && pass->filter != CR_FILTER_NEAREST;
  uint32_t orientation;
  CrAffine map;

  /* Then the siting is ignored, to give the bytes of the lossless turn. */
  if (whole) {
    map = layer_map (traits, layer, grid, phase, false);
    whole = cr_affine_is_one_to_one (&map);
  }
  if (resample->mixer == CR_MIXER_LATTICE && layer->sub_x &&
      layer->sub_x == grid->sub_x && cr_permutes (traits, &orientation)) {
    map = permutation_map (traits, pass, grid, orientation);
    whole = averages = true;
  } else if (!whole) {
    map = layer_map (traits, layer, grid, phase, true);
    whole = traits->one_to_one && !layer->sub_x && !grid->sub_x;
  }
  pass->x = to_linear (map.m[2], map.m[0], map.m[1]);
  pass->y = to_linear (map.m[5], map.m[3], map.m[4]);

  for (int axis = 0; averages && axis < 2; axis++) {
    double spread = fmin (cr_pass_step (pass, axis), 2) - 1;

    /* Less would hardly move a weight. */
    pass->spread[axis] =
        spread > 1.0 / 16 ? 2 * cr_to_fixed (spread / 2, 1) : 0;
    (axis ? &pass->y : &pass->x)->origin -= pass->spread[axis] / 2;
  }
  return whole;
}

static CrFilter
choose_filter (const CrMapTraits *traits, const CrResample *resample)
{
  const CrScene *scene = traits->scene;

  if (resample->mixer == CR_MIXER_LATTICE)
    return scene->tensor && scene->filter == CR_FILTER_NEAREST
        ? CR_FILTER_NEAREST
        : CR_FILTER_BILINEAR;
  return scene->filter;
}

/* Gives slots to the pass's channels that are among `wanted`, and returns those
 * that are left. */
static unsigned
assign_slots (const CrConversion *conversion, unsigned wanted, CrPass *pass)
{
  int probe_bits = !!pass->spread[0] + !!pass->spread[1];

  for (int c = 0; c < CR_MAX_CHANNELS; c++) {
    int component = pass->layer.component[c], drop;

    pass->channel[c].slot = CR_NO_SLOT;
    if (component == CR_NO_COMPONENT || !(wanted >> component & 1))
      continue;
    wanted &= ~(1u << component);
    drop = CR_FINE_BITS + probe_bits - conversion->extra_bits[component];
    pass->channel[c] = (CrRounding){ CR_SLOT (pass->grid, component),
      1 << drop >> 1, drop, conversion->limit[component] };
    /* As in a lossless turn, the mean of two rows of 4:2:2 is rounded down. */
    if (probe_bits && pass->filter == CR_FILTER_NEAREST)
      pass->channel[c].bias = 0;
  }
  return wanted;
}

static bool
holds_any (const CrLayer *layer, unsigned components)
{
  for (int c = 0; c < CR_MAX_CHANNELS; c++) {
    if (layer->component[c] != CR_NO_COMPONENT &&
        (components >> layer->component[c] & 1))
      return true;
  }
  return false;
}

/* The layer as it is read. */
static CrLayer
read_layer (const CrLayer *layer, bool weighs)
{
  CrLayer plain = *layer;

  if (weighs)
    return plain;
  plain.alpha_shift = plain.alpha_max = 0;
  if (plain.layout == CR_LAYOUT_BYTE_AND_ALPHA) {
    plain.layout = CR_LAYOUT_BYTES_1;
    plain.component[1] = CR_NO_COMPONENT;
  }
  return plain;
}

/* The row before it takes its place. */
static void
leave_out_last_row (const CrScene *scene, CrPass *pass, int *phase)
{
  if (pass->part.top + pass->part.rows < cr_subsampled (scene->in.height, 1))
    return;
  if (pass->part.rows > 1) {
    pass->src_height = --pass->part.rows;
  } else {
    pass->part.top--;
    *phase += 2;
  }
}

/* Returns whether each of the new pass's samples is one of the source's. */
static bool
add_pass (const CrMapTraits *traits, const CrResample *resample,
    const CrLayer *layer, int grid, CrItem *item)
{
  const CrRect *window = &traits->map->window;
  CrPass *pass = &item->pass[item->n_passes++];
  int phase[2];

  *pass = (CrPass){
    .layer = *layer,
    .part = cr_window_part (traits, layer, phase),
    .alpha_part = { window->x, window->y, window->width, window->height },
    .src_width = cr_subsampled (window->width, layer->sub_x),
    .src_height = cr_subsampled (window->height, layer->sub_y),
    .grid = grid,
    .filter = choose_filter (traits, resample),
  };
  if (layer->sub_y && traits->scene->lacks_chroma_row)
    leave_out_last_row (traits->scene, pass, &phase[1]);
  return place_samples (traits, resample, &item->grid[grid], phase, pass);
}

static void
add_grid_passes (const CrMapTraits *traits, const CrResample *resample,
    int grid, CrItem *item)
{
  const CrFormat *format = traits->scene->from.format;
  unsigned wanted = traits->conversion->reads[grid];

  for (int i = 0; i < format->n_layers; i++) {
    CrLayer layer = read_layer (&format->layer[i], traits->conversion->weighs);
    CrPass *pass = &item->pass[item->n_passes];

    /* Planar alpha comes with the first colour that is read. */
    if (!holds_any (&layer,
            layer.layout == CR_LAYOUT_BYTE_AND_ALPHA ? wanted & 7 : wanted))
      continue;
    if (add_pass (traits, resample, &layer, grid, item) &&
        resample->mixer == CR_MIXER_LATTICE)
      pass->filter = CR_FILTER_NEAREST;
    wanted = assign_slots (traits->conversion, wanted, pass);
  }
}

void
cr_plan_passes (
    const CrMapTraits *traits, const CrResample *resample, CrItem *item)
{
  const CrScene *scene = traits->scene;
  const double *m = traits->affine.m;

  item->border = cr_choose_border (traits);
  item->transposed = fabs (m[1] * m[3]) > fabs (m[0] * m[4]);
  for (int i = 0; i < resample->output.n_grids; i++) {
    CrGrid *grid = &item->grid[i];

    add_grid_passes (traits, resample, i, item);
    grid->hard_edges = scene->filter == CR_FILTER_NEAREST ||
        resample->mixer == CR_MIXER_LATTICE;
    if (!traits->map->bent)
      cr_plan_edges (traits, grid);
  }

  for (int i = 0; resample->mixer <= CR_MIXER_LATTICE && i < item->n_passes;
       i++) {
    item->pass[i].x.origin += cr_filter_bias (item->pass[i].filter);
    item->pass[i].y.origin += cr_filter_bias (item->pass[i].filter);
  }
}
