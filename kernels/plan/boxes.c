/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Plans the boxes of a batch. It gives the numbers that passes.c and axes.c
 * would, in a third of the time: a tensor has one grid, and each axis of a map
 * that is parallel to them stands alone. */
#include "plan/parts.h"

#include <stdlib.h>

/* One axis of the source, as the layers of one subsampling have it. */
typedef struct
{
  int sub, size, phase, lead;
  double site, scale;
  CrScaleAxis widest;
} Line;

static Line
describe_line (const CrScene *scene, int subsampled, int axis)
{
  const CrEncoding *from = &scene->from;
  const int sub =
      subsampled * (axis ? from->format->sub_y : from->format->sub_x);

  return (Line){ .sub = sub,
    .size = axis ? scene->in.height : scene->in.width,
    .phase = axis ? scene->phase_y : scene->phase_x,
    .lead = axis || subsampled ? 0 : cr_luma_lead (scene),
    .site = cr_first_site (sub, axis ? from->cosited_y : from->cosited_x) / 2.0,
    .scale = sub ? 0.5 : 1 };
}

/* Returns whether the output shows what lies beyond the window. */
CR_INLINE bool
plan_axis (const CrScene *scene, const CrMap *map, bool transposed, int axis,
    Line (*lines)[2], CrBoxItem *box)
{
  const int start = axis ? map->window.y : map->window.x,
            length = axis ? map->window.height : map->window.width;
  const double *row = &map->affine.m[axis ? 3 : 0];
  const double step = row[0] + row[1], first = row[2] - start,
               last = first +
      step * (axis == transposed ? scene->out.width : scene->out.height);
  const bool outside =
      cr_leaves_window (CR_MIN (first, last), CR_MAX (first, last), length);
  const bool stretches =
      scene->antialias && map->shrinks && scene->filter != CR_FILTER_NEAREST;

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    Line *line = &lines[i][axis];
    int phase = line->phase;
    const int sample = cr_first_sample (
                  start, length, line->size, line->sub, &phase),
              size = cr_subsampled (length, line->sub);
    const CrBoxAxis planned = {
      .origin = cr_round_position (
          (step / 2 + first + (phase - line->site)) * line->scale,
          CR_MAX_BOX_ORIGIN),
      .size = size,
      .border = outside ? scene->border : CR_BORDER_COLOR,
      .step = cr_round_position (step * line->scale, CR_MAX_STEP),
      .start = sample + line->lead,
      .antialiases = stretches,
    };
    const CrScaleAxis scale = cr_box_scale_axis (&planned, 1);

    box->axis[i][axis] = planned;
    line->widest.step = CR_MAX (line->widest.step, llabs (scale.step));
    line->widest.stretch = CR_MAX (line->widest.stretch, scale.stretch);
    line->widest.size = CR_MAX (line->widest.size, size);
    if (outside)
      line->widest.border = scene->border;
  }
  return outside;
}

void
cr_plan_boxes (const CrScene *scene, const CrConversion *conversion,
    const CrItem *model, CrResample *resample, CrBoxItem *boxes)
{
  Line lines[2][2];

  for (int i = 0; i < 4; i++)
    lines[i / 2][i % 2] = describe_line (scene, i / 2, i % 2);

  for (int n = 0; n < scene->n_maps; n++) {
    const CrMap *map = &scene->maps[n];
    const int reach = cr_map_is_empty (map) ? 0 : CR_NO_EDGES;
    bool has_edges = map->framed;

    boxes[n].edges = (CrBoxEdges){ .reach = { reach, reach } };
    if (!reach)
      continue;
    has_edges |= plan_axis (scene, map, model->transposed, 0, lines, boxes + n);
    has_edges |= plan_axis (scene, map, model->transposed, 1, lines, boxes + n);
    if (has_edges) {
      CrMapTraits traits = cr_map_traits (scene, conversion, map);
      CrGrid grid = { 0 };

      cr_plan_edges (&traits, &grid);
      boxes[n].edges = cr_box_edges (&grid);
    }
  }

  for (int i = 0; i < 2 * model->n_passes; i++)
    resample->bound[i / 2][i % 2] = cr_bound_scale_axis (
        scene->filter, &lines[model->pass[i / 2].layer.sub_x][i % 2].widest);
}
