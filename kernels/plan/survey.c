/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The questions that the planner asks of a map. */
#include "parts.h"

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
  }
  return (CrAffine){ { at[1].x - at[0].x, at[2].x - at[0].x, 0,
      at[1].y - at[0].y, at[2].y - at[0].y, 0 } };
}

static bool
shows_outside (const CrAffine *affine, CrSize out, int axis, int size)
{
  for (int corner = 0; corner < 4; corner++) {
    CrPoint point = cr_affine_apply (
        affine, corner & 1 ? out.width : 0, corner & 2 ? out.height : 0);
    double position = axis ? point.y : point.x;

    if (position < -CR_MAP_NOISE || position > size + CR_MAP_NOISE)
      return true;
  }
  return false;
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

CrSurvey
cr_survey (
    const CrScene *scene, const CrConversion *conversion, const CrMap *map)
{
  const CrEncoding *from = &scene->from, *to = &conversion->to;
  CrSurvey survey = { scene, conversion, map, map->affine, { true, true },
    false, false,
    same_subsampling (from->format, to->format) &&
        is_cosited (from, 0) == is_cosited (to, 0) &&
        is_cosited (from, 1) == is_cosited (to, 1) };
  double *m = survey.affine.m;

  if (map->bent) {
    survey.affine = tangent (map, scene->out);
    return survey;
  }
  m[2] -= map->window.x;
  m[5] -= map->window.y;
  survey.outside[0] =
      shows_outside (&survey.affine, scene->out, 0, map->window.width);
  survey.outside[1] =
      shows_outside (&survey.affine, scene->out, 1, map->window.height);
  survey.one_to_one = cr_affine_is_one_to_one (&survey.affine);
  survey.parallel = (m[1] == 0 && m[3] == 0) || (m[0] == 0 && m[4] == 0);
  return survey;
}

bool
cr_permutes (const CrSurvey *survey, uint32_t *orientation)
{
  const CrMap *map = survey->map;
  CrSize window = { map->window.width, map->window.height, 1 },
         out = survey->scene->out;

  if (map->framed &&
      (fmax (map->frame_start.x, map->frame_start.y) > CR_MAP_NOISE ||
          fmax (out.width - map->frame_end.x, out.height - map->frame_end.y) >
              CR_MAP_NOISE))
    return false;
  return !map->bent &&
      cr_affine_is_orientation (&survey->affine, window, out, orientation) &&
      survey->keeps_chroma;
}

/* The first of the samples that serve `length` pixels from `start` on. */
static int
first_sample (int start, int length, int size, int sub, int *phase)
{
  int first = CR_MIN ((*phase * sub + start) >> sub,
      CR_CEIL_DIV (size, 1 << sub) - CR_CEIL_DIV (length, 1 << sub));

  *phase = *phase * sub + start - (first << sub);
  return first;
}

CrPart
cr_window_part (const CrSurvey *survey, const CrLayer *layer, int *phase)
{
  const CrScene *scene = survey->scene;
  const CrRect *window = &survey->map->window;
  int bytes = cr_layout_bytes (layer->layout), left, top;

  phase[0] = scene->phase_x;
  phase[1] = scene->phase_y;
  left = first_sample (
      window->x, window->width, scene->in.width, layer->sub_x, &phase[0]);
  top = first_sample (
      window->y, window->height, scene->in.height, layer->sub_y, &phase[1]);
  /* Such an image starts with a whole pair. */
  if (cr_format_is_packed_422 (scene->from.format) && !layer->sub_x)
    left += scene->phase_x;
  return (CrPart){ left * bytes, top,
    CR_CEIL_DIV (window->width, 1 << layer->sub_x) * bytes,
    CR_CEIL_DIV (window->height, 1 << layer->sub_y) };
}

bool
cr_subsamples (const CrGrid *grid, const CrLayer *layer)
{
  return grid->sub_x > layer->sub_x || grid->sub_y > layer->sub_y;
}

double
cr_pass_step (const CrPass *pass, int axis)
{
  const CrLinear *position = axis ? &pass->y : &pass->x;

  return hypot ((double) position->per_x, (double) position->per_y) / CR_ONE;
}
