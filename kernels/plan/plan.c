/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Chooses between a lossless turn and the four mixers. */
#include "parts.h"

#include <string.h>

static CrMove
choose_move (const CrFormat *format, const CrLayer *layer, uint32_t orientation)
{
  int bytes = cr_layout_bytes (layer->layout);

  if (cr_format_is_packed_422 (format))
    return CR_MOVE_PACKED_422;
  if ((orientation & CR_TRANSPOSE) && layer->sub_x != layer->sub_y)
    return bytes == 1 ? CR_MOVE_CHROMA_422_1 : CR_MOVE_CHROMA_422_2;
  return bytes == 8 ? CR_MOVE_8 : (CrMove) (CR_MOVE_1 + bytes - 1);
}

static CrCoding
choose_coding (const CrFormat *format)
{
  const CrLayer *luma = &format->layer[0];

  if (cr_format_is_packed_422 (format))
    return luma->shift[0] ? CR_CODING_CHROMA_FIRST : CR_CODING_LUMA_FIRST;
  if (cr_layout_is_bytewise (luma->layout))
    return CR_CODING_BYTES;
  return luma->big_endian ? CR_CODING_16_BE : CR_CODING_16_LE;
}

/* Returns false if the job is more than a lossless turn. */
static bool
plan_turn (const CrSurvey *survey, CrTurn *turn)
{
  const CrFormat *format = survey->scene->from.format;
  const CrRect *window = &survey->map->window;
  int phase[2];

  if (!survey->conversion->same || !cr_permutes (survey, &turn->orientation))
    return false;
  turn->coding = choose_coding (format);
  turn->src_width = window->width;
  turn->crops = window->width != survey->scene->in.width ||
      window->height != survey->scene->in.height;
  for (int i = 0; i < format->n_layers; i++) {
    const CrLayer *layer = &format->layer[i];

    turn->move[i] = choose_move (format, layer, turn->orientation);
    turn->part[layer->plane] = cr_window_part (survey, layer, phase);
  }
  /* Pairs cannot be split. */
  return !cr_format_is_packed_422 (format) || phase[0] == 0;
}

static bool
is_empty (const CrMap *map)
{
  return map->window.width <= 0 || map->window.height <= 0;
}

/* A batch has one mixer for all its items, so it takes one that fits any. */
static CrMixer
choose_mixer (const CrSurvey *survey, const CrMesh *mesh)
{
  const CrScene *scene = survey->scene;
  bool shrinks =
      mesh->shift ? mesh->stretch[0] || mesh->stretch[1] : survey->map->shrinks;
  CrMixer tabled = survey->parallel ? CR_MIXER_SCALE : CR_MIXER_FOOTPRINT;

  if (scene->tensor && scene->tensor->batch > 1)
    return tabled;
  /* A tensor's chroma follows its filter. */
  if (survey->one_to_one)
    return scene->tensor && scene->filter == CR_FILTER_BICUBIC &&
            scene->from.format->sub_x
        ? CR_MIXER_POINT
        : CR_MIXER_LATTICE;
  if (scene->filter == CR_FILTER_LANCZOS ||
      (scene->filter != CR_FILTER_NEAREST && scene->antialias && shrinks))
    return tabled;
  return CR_MIXER_POINT;
}

static CrItem *
item_at (CrTables *tables, const CrResample *resample, int index)
{
  return CR_TABLE (CrItem, tables->bytes, resample->items) + index;
}

/* Builds the meshes, which the mixer's choice depends on. */
static bool
start_items (const CrScene *scene, const CrConversion *conversion,
    CrTables *tables, CrResample *resample)
{
  resample->n_items = scene->tensor ? scene->tensor->batch : 1;
  resample->mixer = CR_MIXER_SCALE;
  resample->items = cr_tables_add (tables, resample->n_items * sizeof (CrItem));
  if (resample->items < 0)
    return false;

  for (int i = 0; i < resample->n_items; i++) {
    CrContent content = i >= scene->n_maps ? CR_CONTENT_ZEROS
        : is_empty (&scene->maps[i])       ? CR_CONTENT_BACKGROUND
                                           : CR_CONTENT_PICTURE;
    CrMesh mesh = { 0 };

    if (content == CR_CONTENT_PICTURE) {
      CrSurvey survey = cr_survey (scene, conversion, &scene->maps[i]);

      if (survey.map->bent &&
          !cr_map_build_mesh (survey.map, scene->out,
              scene->border == CR_BORDER_COLOR, tables, &mesh))
        return false;
      if (resample->mixer != CR_MIXER_FOOTPRINT)
        resample->mixer = choose_mixer (&survey, &mesh);
    }
    *item_at (tables, resample, i) =
        (CrItem){ .content = content, .mesh = mesh };
  }
  return true;
}

static bool
finish_item (const CrSurvey *survey, const CrResample *resample, int index,
    CrTables *tables)
{
  CrItem item = *item_at (tables, resample, index);

  cr_plan_passes (survey, resample, &item);
  if (resample->mixer == CR_MIXER_LATTICE)
    cr_plan_lattice (&item);
  if ((resample->mixer == CR_MIXER_SCALE &&
          !cr_plan_scale (survey, tables, &item)) ||
      (resample->mixer == CR_MIXER_FOOTPRINT &&
          !cr_plan_footprint (survey, tables, &item)))
    return false;
  *item_at (tables, resample, index) = item;
  return true;
}

bool
cr_plan (const CrScene *scene, CrTables *tables, CrJob *job)
{
  CrConversion conversion = cr_conversion_new (scene);
  CrResample *resample = &job->resample;
  CrSurvey survey;

  job->tables = tables;
  cr_tables_reset (tables);
  if (!scene->tensor && !is_empty (scene->maps)) {
    survey = cr_survey (scene, &conversion, scene->maps);
    job->kind = CR_JOB_TURN;
    if (plan_turn (&survey, &job->turn))
      return true;
  }

  job->kind = CR_JOB_RESAMPLE;
  if (!start_items (scene, &conversion, tables, resample))
    return false;
  resample->direct = conversion.same && resample->mixer <= CR_MIXER_LATTICE;
  if (resample->direct)
    resample->mixer = CR_MIXER_POINT;
  cr_plan_output (scene, &conversion, resample);

  for (int i = 0; i < resample->n_items; i++) {
    CrItem *item = item_at (tables, resample, i);

    cr_plan_grids (scene, &conversion.to, item->grid);
    if (item->content != CR_CONTENT_PICTURE)
      continue;
    survey = cr_survey (scene, &conversion, &scene->maps[i]);
    if (!finish_item (&survey, resample, i, tables))
      return false;
  }
  return true;
}

bool
cr_job_is_copy (const CrJob *job)
{
  return job->kind == CR_JOB_TURN && job->turn.orientation == 0 &&
      !job->turn.crops;
}

const char *
cr_job_describe (const CrJob *job)
{
  static const char *const mixers[] = {
    [CR_MIXER_POINT] = "a plain filter, then a conversion",
    [CR_MIXER_LATTICE] = "a conversion of pixels that map one to one",
    [CR_MIXER_SCALE] = "a tabled filter, down the columns and along the rows",
    [CR_MIXER_FOOTPRINT] = "a tabled filter over each sample's footprint",
  };

  if (job->kind == CR_JOB_PATTERN)
    return "a test pattern";
  if (job->kind == CR_JOB_TURN)
    return cr_job_is_copy (job) ? "a copy" : "a lossless turn or crop";
  return job->resample.direct ? "a plain filter, in one format"
                              : mixers[job->resample.mixer];
}
