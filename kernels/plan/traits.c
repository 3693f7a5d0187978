/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The questions that the planner asks of a map. */
#include "plan/parts.h"

#include <math.h>

/* The bent map's tangent at the output's middle, or the identity. */
static CrAffine
tangent (const CrMap *map, CrSize out)
{
  CrPoint at[3];

  for (int i = 0; i < 3; i++) {
    at[i] =
        (CrPoint){ out.width / 2.0 + (i == 1), out.height / 2.0 + (i == 2) };
    if (!cr_map_to_input (map, &at[i]))
      return (CrAffine){ { 1, 0, 0, 0, 1, 0 } };
    if (cr_map_reads_sphere (map))
      at[i].x = at[0].x + remainder (at[i].x - at[0].x, map->window.width);
  }
  return (CrAffine){ { at[1].x - at[0].x, at[2].x - at[0].x, 0,
      at[1].y - at[0].y, at[2].y - at[0].y, 0 } };
}

static CrAffine
to_window (const CrMap *map, CrAffine affine)
{
  affine.m[2] -= map->window.x;
  affine.m[5] -= map->window.y;
  return affine;
}

static bool
shows_outside (const CrMap *map, const CrAffine *affine, CrSize out, int axis)
{
  const double *row = &affine->m[axis ? 3 : 0];
  double across = row[0] * out.width, down = row[1] * out.height;

  return map->bent ||
      cr_leaves_window (CR_MIN (across, 0) + CR_MIN (down, 0) + row[2],
          CR_MAX (across, 0) + CR_MAX (down, 0) + row[2],
          axis ? map->window.height : map->window.width);
}

static bool
same_subsampling (const CrFormat *a, const CrFormat *b)
{
  return a->sub_x == b->sub_x && a->sub_y == b->sub_y;
}

static bool
is_cosited (const CrEncoding *encoding, int axis)
{
  return axis ? encoding->format->sub_y && encoding->cosited_y
              : encoding->format->sub_x && encoding->cosited_x;
}

CrMapTraits
cr_map_traits (
    const CrScene *scene, const CrConversion *conversion, const CrMap *map)
{
  const CrEncoding *from = &scene->from, *to = &conversion->to;
  const CrAffine affine =
      map->bent ? tangent (map, scene->out) : to_window (map, map->affine);
  const CrAffine rim =
      map->steadied ? to_window (map, map->unsteadied) : affine;

  return (CrMapTraits){ scene, conversion, map, affine,
    { shows_outside (map, &affine, scene->out, 0),
        shows_outside (map, &affine, scene->out, 1) },
    !map->bent && cr_affine_is_one_to_one (&affine), cr_map_is_parallel (map),
    !conversion->converts_color && !scene->lacks_chroma_row &&
        same_subsampling (from->format, to->format) &&
        is_cosited (from, 0) == is_cosited (to, 0) &&
        is_cosited (from, 1) == is_cosited (to, 1),
    rim,
    { shows_outside (map, &rim, scene->out, 0),
        shows_outside (map, &rim, scene->out, 1) } };
}

static bool
find_orientation (const CrMap *map, CrSize out, uint32_t *orientation)
{
  const CrSize window = { map->window.width, map->window.height, 1 };
  const CrAffine affine = to_window (map, map->affine);

  if (map->framed &&
      (fmax (map->frame_start.x, map->frame_start.y) > CR_MAP_NOISE ||
          fmax (out.width - map->frame_end.x, out.height - map->frame_end.y) >
              CR_MAP_NOISE))
    return false;
  return !map->bent &&
      cr_affine_is_orientation (&affine, window, out, orientation);
}

bool
cr_map_is_turn (const CrMap *map, CrSize out)
{
  uint32_t orientation;

  return !cr_map_is_empty (map) && find_orientation (map, out, &orientation);
}

bool
cr_permutes (const CrMapTraits *traits, uint32_t *orientation)
{
  if (traits->map->steadied && (traits->shows_rim[0] || traits->shows_rim[1]))
    return false;
  return find_orientation (traits->map, traits->scene->out, orientation) &&
      traits->keeps_chroma;
}

CrPart
cr_window_part (const CrMapTraits *traits, const CrLayer *layer, int *phase)
{
  const CrScene *scene = traits->scene;
  const CrRect *window = &traits->map->window;
  int bytes = cr_layout_bytes (layer->layout), left, top;

  phase[0] = scene->phase_x;
  phase[1] = scene->phase_y;
  left = cr_first_sample (
      window->x, window->width, scene->in.width, layer->sub_x, &phase[0]);
  top = cr_first_sample (
      window->y, window->height, scene->in.height, layer->sub_y, &phase[1]);
  if (!layer->sub_x)
    left += cr_luma_lead (scene);
  return (CrPart){ left * bytes, top,
    cr_subsampled (window->width, layer->sub_x) * bytes,
    cr_subsampled (window->height, layer->sub_y) };
}
