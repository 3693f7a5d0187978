/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Chooses between a lossless turn and the four mixers. */
#include "plan/parts.h"

#include <string.h>

#include "geometry/mesh/build_mesh.h"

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
plan_turn (const CrMapTraits *traits, CrTurn *turn)
{
  const CrFormat *format = traits->scene->from.format;
  const CrRect *window = &traits->map->window;
  int phase[2];

  if (!traits->conversion->same || !cr_permutes (traits, &turn->orientation))
    return false;
  turn->coding = choose_coding (format);
  turn->src_width = window->width;
  turn->crops = window->width != traits->scene->in.width ||
      window->height != traits->scene->in.height;
  for (int i = 0; i < format->n_layers; i++) {
    const CrLayer *layer = &format->layer[i];

    turn->move[i] = choose_move (format, layer, turn->orientation);
    turn->part[layer->plane] = cr_window_part (traits, layer, phase);
  }
  /* Pairs cannot be split. */
  return !cr_format_is_packed_422 (format) || phase[0] == 0;
}

CrMixer
cr_choose_mixer (const CrMapTraits *traits, const CrMesh *mesh)
{
  const CrScene *scene = traits->scene;
  bool shrinks =
      mesh->shift ? mesh->stretch[0] || mesh->stretch[1] : traits->map->shrinks;

  /* A tensor's chroma follows its filter. A field's lies between the lattice's
   * quarters. */
  if (traits->one_to_one && !scene->is_field)
    return scene->tensor && scene->filter == CR_FILTER_BICUBIC &&
            scene->from.format->sub_x
        ? CR_MIXER_SCALE
        : CR_MIXER_LATTICE;
  if (scene->filter == CR_FILTER_LANCZOS ||
      (scene->filter != CR_FILTER_NEAREST && scene->antialias && shrinks))
    return traits->parallel ? CR_MIXER_SCALE : CR_MIXER_FOOTPRINT;
  if (scene->filter == CR_FILTER_BICUBIC && traits->parallel)
    return CR_MIXER_SCALE;
  return CR_MIXER_POINT;
}

static CrItem *
item_at (CrTables *tables, const CrResample *resample, int index)
{
  return CR_TABLE (CrItem, tables->bytes, resample->items) + index;
}

/* Adds items for `count` of the scene's maps from number `first` on. */
static bool
start_items (const CrScene *scene, const CrConversion *conversion, int first,
    int count, CrTables *tables, CrResample *resample)
{
  CrGrid grids[CR_MAX_GRIDS];

  cr_plan_grids (scene, &conversion->to, grids);
  resample->items = resample->model =
      cr_tables_add (tables, count * sizeof (CrItem));
  if (resample->items < 0)
    return false;

  for (int i = count - 1; i >= 0; i--) {
    const CrMap *map = i < scene->n_maps ? &scene->maps[first + i] : NULL;
    CrItemContent content = !map ? CR_CONTENT_ZEROS
        : cr_map_is_empty (map)  ? CR_CONTENT_BACKGROUND
                                 : CR_CONTENT_PICTURE;
    CrMesh mesh = { 0 };

    if (content == CR_CONTENT_PICTURE) {
      if (map->bent &&
          !cr_map_build_mesh (
              map, grids, scene->border == CR_BORDER_COLOR, tables, &mesh))
        return false;
      resample->model = resample->items + i * (int32_t) sizeof (CrItem);
    }
    *item_at (tables, resample, i) = (CrItem){
      .content = content, .mesh = mesh, .grid = { grids[0], grids[1] }
    };
  }
  return true;
}

static bool
finish_item (const CrMapTraits *traits, CrResample *resample, int index,
    CrTables *tables)
{
  CrItem *item = item_at (tables, resample, index);

  cr_plan_passes (traits, resample, item);
  if (resample->mixer == CR_MIXER_LATTICE)
    cr_plan_lattice (item);
  if (resample->mixer == CR_MIXER_SCALE)
    cr_plan_scale (traits, resample, item);
  if (resample->mixer == CR_MIXER_FOOTPRINT) {
    CrItem copy = *item;

    if (!cr_plan_footprint (traits, tables, &copy))
      return false;
    *item_at (tables, resample, index) = copy;
  }
  return true;
}

/* Returns the number of the first map with a picture, or -1. A batch has one
 * mixer for all its items, so this sets one that fits any. */
static int
choose_batch_mixer (const CrScene *scene, CrMixer *mixer)
{
  int first = -1;

  *mixer = CR_MIXER_SCALE;
  for (int i = scene->n_maps - 1; i >= 0; i--) {
    if (cr_map_is_empty (&scene->maps[i]))
      continue;
    if (!cr_map_is_parallel (&scene->maps[i]))
      *mixer = CR_MIXER_FOOTPRINT;
    first = i;
  }
  return first;
}

static bool
add_boxes (const CrScene *scene, const CrConversion *conversion, CrJob *job)
{
  CrResample *resample = &job->resample;

  resample->n_boxes = scene->n_maps;
  resample->boxes =
      cr_tables_add (job->tables, scene->n_maps * sizeof (CrBoxItem));
  if (resample->boxes < 0)
    return false;
  cr_plan_boxes (scene, conversion, cr_job_model (job), resample,
      CR_TABLE (CrBoxItem, job->tables->bytes, resample->boxes));

  resample->derives = true;
  for (int i = 0; i < 2 * cr_job_model (job)->n_passes; i++)
    resample->derives &= cr_scale_span (&resample->bound[i / 2][i % 2], 1) <=
        CR_MAX_DERIVED_TAPS;
  return true;
}

static bool
plan_resample (const CrScene *scene, CrConversion *conversion, CrJob *job)
{
  CrResample *resample = &job->resample;
  CrMixer mixer;
  const int batch = scene->tensor ? scene->tensor->batch : 1,
            picture = choose_batch_mixer (scene, &mixer);
  /* Tabling takes the host far longer than a GPU takes to use tables once. */
  const bool boxed =
      scene->tensor && scene->once && mixer == CR_MIXER_SCALE && picture >= 0;
  const int first = boxed ? picture : 0, count = boxed ? 1 : batch;

  *resample = (CrResample){ .mixer = mixer, .n_items = batch };
  if (!start_items (scene, conversion, first, count, job->tables, resample))
    return false;
  if (batch == 1 && picture >= 0) {
    CrMapTraits traits = cr_map_traits (scene, conversion, scene->maps);

    resample->mixer = cr_choose_mixer (&traits, &cr_job_model (job)->mesh);
  }
  cr_plan_output (scene, conversion, resample);

  for (int i = 0; i < count; i++) {
    if (item_at (job->tables, resample, i)->content == CR_CONTENT_PICTURE) {
      CrMapTraits traits =
          cr_map_traits (scene, conversion, &scene->maps[first + i]);

      if (!finish_item (&traits, resample, i, job->tables))
        return false;
    }
  }
  return !boxed || resample->mixer != CR_MIXER_SCALE ||
      add_boxes (scene, conversion, job);
}

bool
cr_plan (const CrScene *scene, CrTables *tables, CrJob *job)
{
  CrConversion conversion = cr_conversion_new (scene);

  job->tables = tables;
  if (!cr_plan_curves (scene, &conversion, tables))
    return false;
  if (!scene->tensor && !cr_map_is_empty (scene->maps)) {
    CrMapTraits traits = cr_map_traits (scene, &conversion, scene->maps);

    job->kind = CR_JOB_TURN;
    if (plan_turn (&traits, &job->turn))
      return true;
  }
  job->kind = CR_JOB_RESAMPLE;
  return plan_resample (scene, &conversion, job) &&
      (job->resample.derives || cr_plan_tables (job));
}

bool
cr_plan_tables (CrJob *job)
{
  CrResample *resample = &job->resample;
  CrTables *tables = job->tables;

  if (job->kind != CR_JOB_RESAMPLE || resample->mixer != CR_MIXER_SCALE ||
      resample->tabled)
    return true;
  if (resample->n_boxes)
    resample->items =
        cr_tables_add (tables, resample->n_items * sizeof (CrItem));
  if (resample->items < 0)
    return false;

  for (int i = 0; i < resample->n_items; i++) {
    CrItem item =
        resample->n_boxes ? *cr_job_model (job) : *cr_job_item (job, i);

    if (resample->n_boxes)
      cr_box_apply (i < resample->n_boxes
              ? CR_TABLE (const CrBoxItem, tables->bytes, resample->boxes) + i
              : NULL,
          &item);
    if (!cr_plan_windows (tables, &item))
      return false;
    *item_at (tables, resample, i) = item;
  }
  resample->tabled = true;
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
    [CR_MIXER_POINT] = "a plain filter at each sample's position",
    [CR_MIXER_LATTICE] = "a conversion of pixels that map one to one",
    [CR_MIXER_SCALE] = "a tabled filter, down the columns and along the rows",
    [CR_MIXER_FOOTPRINT] = "a tabled filter over each sample's footprint",
  };

  if (job->kind == CR_JOB_PATTERN)
    return "a test pattern";
  if (job->kind == CR_JOB_DEINTERLACE)
    return "deinterlacing";
  if (job->kind == CR_JOB_ARRAY)
    return "a filter over each channel of an array";
  if (job->kind == CR_JOB_TURN)
    return cr_job_is_copy (job) ? "a copy" : "a lossless turn or crop";
  return mixers[job->resample.mixer];
}
