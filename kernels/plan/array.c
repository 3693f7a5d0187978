/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Plans an array's items. Each is planned as it would be alone. */
#include "plan/parts.h"

#include <stdlib.h>

#include "geometry/mesh/build_mesh.h"
#include "reference/sample.h"

/* Of a pair of edges that never shows, and of one that hides everything. */
#define ENDLESS_REACH ((int64_t) CR_NO_EDGES << CR_FRACTION_SHIFT)
#define NO_REACH (-CR_ONE)

/* Integers lie where they do in video, and so get its bytes. Floats use all of
 * the fraction, or a wide frame's last pixels would stray by 1e-4. */
static int64_t
to_fixed (CrType type, double value, double limit)
{
  const double fixed = CR_CLAMP (value, -limit, limit) * (double) CR_ONE;

  return cr_type_is_float (type) ? (int64_t) (fixed + copysign (0.5, fixed))
                                 : cr_to_fixed (value, limit);
}

/* `row` takes the output's continuous coordinates. */
static CrLinear
to_linear (CrType type, const double *row, double less, double gain)
{
  const double origin = row[0] / 2 + row[1] / 2 + row[2] - less;

  return (CrLinear){ to_fixed (type, origin * gain, CR_MAX_ORIGIN),
    to_fixed (type, row[0] * gain, CR_MAX_STEP),
    to_fixed (type, row[1] * gain, CR_MAX_STEP) };
}

static void
plan_edges (const CrMapTraits *traits, CrType type, CrArrayAxis *axes)
{
  CrGrid grid = { 0 };

  if (!cr_type_is_float (type))
    cr_plan_edges (traits, &grid);
  for (int i = 0; i < 2; i++) {
    CrEdgeLines lines;

    if (!cr_type_is_float (type)) {
      axes[i].edge_offset = grid.edges[i].offset;
      axes[i].edge_reach = (int64_t) grid.edges[i].reach << CR_FRACTION_SHIFT;
    } else if (cr_find_edges (traits, i, &lines)) {
      const double gain = 1 / cr_length (lines.row[0], lines.row[1]);

      axes[i].edge_offset = to_linear (type, lines.row, lines.size / 2, gain);
      axes[i].edge_reach =
          to_fixed (type, lines.size / 2 * gain + 0.5, CR_MAX_ORIGIN);
    } else {
      axes[i].edge_reach = ENDLESS_REACH;
    }
  }
}

static void
plan_stretch (const CrMapTraits *traits, CrMixer mixer, const CrTables *tables,
    CrArrayItem *item)
{
  const CrScene *scene = traits->scene;
  const bool stretches = scene->antialias && traits->map->shrinks;
  int most[2] = { 0, 0 };

  if (stretches && traits->map->bent)
    cr_limit_stretch (traits, tables, &item->mesh, most);
  for (int i = 0; i < 2; i++) {
    const double *row = &traits->affine.m[i ? 3 : 0];
    const double ratio = cr_length (row[0], row[1]);
    CrArrayAxis *axis = &item->axis[i];

    if (stretches && !traits->map->bent)
      axis->stretch = (float) CR_CLAMP (ratio, 1, axis->size);
    axis->outer_stretch = (float) cr_most_outer_stretch (traits);
    axis->most_steps = most[i];
    axis->drops = mixer == CR_MIXER_SCALE &&
        (scene->border == CR_BORDER_COLOR || !traits->outside[i]);
  }
}

static bool
plan_item (const CrScene *scene, const CrMap *map, CrType type,
    CrTables *tables, CrArrayItem *item)
{
  const CrConversion conversion = { .to = scene->to };
  const CrRect *window = &map->window;
  CrMapTraits traits;
  CrMixer mixer;

  *item = (CrArrayItem){
    .axis = { { .start = window->x, .size = window->width, .stretch = 1 },
        { .start = window->y, .size = window->height, .stretch = 1 } }
  };
  if (cr_map_is_empty (map)) {
    item->axis[0].edge_reach = NO_REACH;
    return true;
  }
  if (map->bent) {
    CrGrid grids[CR_MAX_GRIDS];

    cr_plan_grids (scene, &scene->to, grids);
    if (!cr_map_build_mesh (
            map, grids, scene->border == CR_BORDER_COLOR, tables, &item->mesh))
      return false;
  }

  traits = cr_map_traits (scene, &conversion, map);
  mixer = cr_choose_mixer (&traits, &item->mesh);
  item->filter = mixer == CR_MIXER_LATTICE ? CR_FILTER_NEAREST : scene->filter;
  item->border = cr_choose_border (&traits);
  item->is_plain = item->filter == CR_FILTER_NEAREST ||
      (item->filter == CR_FILTER_BILINEAR &&
          (mixer == CR_MIXER_POINT || map->bent));
  for (int i = 0; i < 2; i++) {
    CrLinear *position = &item->axis[i].position;

    *position = map->bent
        ? (CrLinear){ .origin = -CR_ONE / 2 }
        : to_linear (type, &traits.affine.m[i ? 3 : 0], 0.5, 1);
    if (item->filter == CR_FILTER_NEAREST)
      position->origin += CR_ONE / 2;
    else if (item->is_plain && !cr_type_is_float (type))
      position->origin += CR_HALF_FRACTION;
  }
  if (!map->bent)
    plan_edges (&traits, type, item->axis);
  if (mixer > CR_MIXER_LATTICE || !item->is_plain)
    plan_stretch (&traits, mixer, tables, item);
  return true;
}

/* Returns whether the item is one that CrArray.plain_step allows. */
static bool
note_steps (const CrArrayItem *item, int64_t *most)
{
  for (int i = 0; i < 2; i++) {
    const CrLinear *position = &item->axis[i].position;

    most[i] =
        CR_MAX (most[i], llabs (position->per_x) + llabs (position->per_y));
  }
  return item->is_plain && !item->mesh.shift && item->border <= CR_BORDER_CLAMP;
}

bool
cr_plan_array (const CrScene *scene, CrTables *tables, CrJob *job)
{
  CrArray *array = &job->array;
  CrScene gray = *scene;
  bool all_plain = true;

  gray.from = gray.to = (CrEncoding){ .format = cr_format_find ("GRAY8") };
  gray.tensor = NULL;
  job->kind = CR_JOB_ARRAY;
  job->tables = tables;
  tables->kept = 0;
  cr_tables_reset (tables);

  array->items_differ = scene->n_maps > 1;
  if (array->items_differ &&
      cr_tables_add (tables, scene->n_maps * sizeof (CrArrayItem)) < 0)
    return false;
  for (int i = 0; i < scene->n_maps; i++) {
    if (!plan_item (
            &gray, &scene->maps[i], array->from.type, tables, &array->common))
      return false;
    if (array->items_differ)
      CR_TABLE (CrArrayItem, tables->bytes, 0)[i] = array->common;
    all_plain &= note_steps (&array->common, array->plain_step);
  }
  if (!all_plain)
    array->plain_step[0] = array->plain_step[1] = 0;
  return true;
}
