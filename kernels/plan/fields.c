/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "plan/fields.h"

#include "plan/parts.h"

/* A layer's first row of one field. */
static int
first_row (const CrLayer *layer, int top, int field)
{
  return (field + top + (top >> layer->sub_y)) & 1;
}

void
cr_plan_deinterlace (
    const CrFormat *format, int top, int second_field, CrJob *job)
{
  CrDeinterlace *how = &job->deinterlace;
  const CrLayer *first = &format->layer[0];

  job->kind = CR_JOB_DEINTERLACE;
  *how = (CrDeinterlace){ .big_endian = first->big_endian,
    .word_bytes = format->depth > 8 ? 2 : 1,
    .chroma_parity = cr_format_is_packed_422 (format) ? !first->shift[0] : -1 };
  if (first->layout == CR_LAYOUT_4_IN_4)
    how->word_bytes = 4;
  for (int c = 0; c < CR_MAX_CHANNELS; c++) {
    how->shift[c] = first->shift[c];
    how->max[c] = first->max[c];
  }
  /* Luma comes last, as it sets the step of packed 4:2:2. */
  for (int i = format->n_layers - 1; i >= 0; i--) {
    const CrLayer *layer = &format->layer[i];

    how->step[layer->plane] = cr_layout_bytes (layer->layout);
    how->second_parity[layer->plane] = first_row (layer, top, second_field);
  }
}

/* Whether the output shows nothing but the window. */
static bool
stays_within (const CrMap *map, CrSize out)
{
  const CrBounds shown = cr_affine_bounds (
      &map->affine, (CrBounds){ { 0, 0 }, { out.width, out.height } });
  const CrRect *window = &map->window;

  return !cr_leaves_window (shown.start.x - window->x, shown.end.x - window->x,
             window->width) &&
      !cr_leaves_window (
          shown.start.y - window->y, shown.end.y - window->y, window->height);
}

CrRows
cr_map_rows (const CrMap *map, CrSize out)
{
  if (map->bent || !cr_affine_is_one_to_one (&map->affine) ||
      map->affine.m[0] == 0 || !stays_within (map, out))
    return CR_ROWS_MIXED;
  return (int) floor (cr_affine_apply (&map->affine, 0, 0.5).y) % 2
      ? CR_ROWS_SWAPPED
      : CR_ROWS_KEPT;
}

/* Whether a row of 4:2:0 chroma is made of, or goes into, several others. */
static bool
resamples_chroma_rows (const CrScene *scene, const CrJob *job)
{
  const CrItem *item = cr_job_model (job);
  bool resamples = job->resample.output.subsampled && scene->to.format->sub_y;

  for (int i = 0; i < item->n_passes; i++) {
    const CrPass *pass = &item->pass[i];

    resamples |= pass->layer.sub_y != item->grid[pass->grid].sub_y ||
        (pass->layer.sub_y &&
            (scene->from.cosited_y != scene->to.cosited_y ||
                pass->layer.alpha_max));
  }
  return resamples;
}

bool
cr_job_keeps_fields (
    const CrScene *scene, const CrJob *job, int top, bool swaps)
{
  const CrMap *map = scene->maps;
  const bool is_level = (top + map->window.y) % 4 == 0 && map->affine.m[4] > 0,
             is_whole = top % 4 == 0 && scene->out.height == scene->in.height;

  if (cr_map_rows (map, scene->out) != (swaps ? CR_ROWS_SWAPPED : CR_ROWS_KEPT))
    return false;
  if (job->kind == CR_JOB_RESAMPLE && resamples_chroma_rows (scene, job))
    return false;
  /* Rows of chroma alternate between the fields too, at half the rate. */
  return !scene->from.format->sub_y || is_level || is_whole;
}

CrImage
cr_image_field (const CrImage *image, const CrField *field)
{
  CrImage part = *image;

  for (int i = 0; i < image->n_planes; i++) {
    CrPlane *plane = &part.plane[i];

    plane->data = cr_row (plane, field->first[i]);
    plane->rows = field->rows[i];
    if (plane->rows > 1)
      plane->stride *= 2;
  }
  return part;
}

/* A plane with no row of the field lends its first. */
static CrField
find_field (const CrFormat *format, int height, int top, int field)
{
  const int pixels = (height + 1 - field) / 2;
  CrField rows = { 0 };

  for (int i = 0; i < format->n_layers; i++) {
    const CrLayer *layer = &format->layer[i];
    const int all = cr_subsampled (height, layer->sub_y),
              first = CR_MIN (first_row (layer, top, field), all - 1);

    rows.first[layer->plane] = first;
    rows.rows[layer->plane] = CR_MIN ((all + 1 - first) / 2,
        cr_subsampled (CR_MAX (pixels, 1), layer->sub_y));
  }
  return rows;
}

/* How many of a field's rows its 4:2:0 chroma lies below where a progressive
 * picture would have it. */
static double
chroma_drop (const CrEncoding *encoding, int top, int field)
{
  const int parity = (top + field) & 1,
            first = first_row (&(CrLayer){ .sub_y = 1 }, top, field);
  /* A crop may start the field's luma and its chroma at different heights. */
  const int skew = 2 * ((top / 2 + first) / 2) - (top + field) / 2;

  return skew + parity / 2.0 - (encoding->cosited_y ? 0 : 0.25);
}

/* The first row of a field whose middle lies below `y` of the picture. */
static double
field_row_below (double y, int field)
{
  return ceil ((y - field - 0.5) / 2 - CR_MAP_NOISE);
}

/* For the output's rows from `first` on, in steps of two. */
static CrMap
map_field (const CrScene *scene, int from, int first)
{
  const CrMap *frame = scene->maps;
  const CrRect *window = &frame->window;
  const CrAffine to_frame = { { 1, 0, 0, 0, 2, first - 0.5 } },
                 to_field = { { 1, 0, 0, 0, 0.5, (0.5 - from) / 2 } },
                 inverse = cr_affine_invert (&frame->affine);
  const int last = (scene->in.height - 1 - from) / 2,
            start = (int) fmin (field_row_below (window->y, from), last),
            end = (int) field_row_below (window->y + window->height, from);
  CrMap map = *frame;

  map.affine =
      cr_affine_then (cr_affine_then (to_frame, frame->affine), to_field);
  if (cr_map_is_empty (frame))
    return map;
  map.window.y = start;
  map.window.height = CR_MAX (end - start, 1);

  /* A field's own edges lie half a row beside the picture's. */
  if (!frame->framed && cr_map_is_parallel (frame)) {
    const CrBounds shown =
        cr_affine_bounds (&inverse, cr_bounds_of_rect (*window));

    map.framed = true;
    map.frame_start = shown.start;
    map.frame_end = shown.end;
  }
  if (map.framed) {
    map.frame_start.y = field_row_below (map.frame_start.y, first);
    map.frame_end.y = field_row_below (map.frame_end.y, first);
  }
  return map;
}

/* `field->out` has the rows to make, which are those of the output's field
 * `to`.
 */
static bool
plan_field (const CrScene *frame, int top, int from, int to, CrFieldJob *field)
{
  const CrFormat *format = frame->from.format;
  const CrMap map = map_field (frame, from, field->out.first[0]);
  CrScene scene = *frame;

  field->in = find_field (format, frame->in.height, top, from);
  scene.maps = &map;
  scene.in.height = field->in.rows[0];
  scene.out.height = field->out.rows[0];
  scene.phase_y = 0;
  scene.is_field = true;
  scene.from_chroma_drop = chroma_drop (&frame->from, top, from);
  scene.to_chroma_drop = chroma_drop (&frame->to, 0, to);
  scene.lacks_chroma_row =
      format->sub_y && field->in.rows[1] < cr_subsampled (scene.in.height, 1);
  if (stays_within (frame->maps, frame->out))
    scene.border = CR_BORDER_CLAMP;
  if (cr_map_rows (frame->maps, frame->out) != CR_ROWS_MIXED)
    scene.filter = CR_FILTER_BILINEAR;

  field->job.src = cr_format_image (format, scene.in.width, scene.in.height);
  field->job.dst =
      cr_format_image (scene.to.format, scene.out.width, scene.out.height);
  return cr_plan (&scene, &field->tables, &field->job);
}

/* In 4:2:0 of a height such as 486, the last row has no chroma of its own. It
 * becomes a job that spoils a row of chroma, which a later job makes anew. */
static CrField
split_off_last_row (CrField *field, int n_planes)
{
  const int rows = field->rows[0];
  CrField last = *field;

  for (int i = 0; i < n_planes; i++) {
    last.first[i] += 2 * (field->rows[i] - 1);
    last.rows[i] = 1;
    field->rows[i] = CR_MIN (field->rows[i], rows - 1);
  }
  return last;
}

int
cr_plan_fields (const CrScene *scene, int top, bool swaps,
    CrFieldJob jobs[CR_MAX_FIELD_JOBS])
{
  const CrFormat *format = scene->to.format;
  const int height = scene->out.height;
  int count = 0;

  for (int to = height > 1; to >= 0; to--) {
    const int from = scene->in.height > 1 && to != swaps;
    CrField parts[2] = { [1] = find_field (format, height, 0, to) };

    if (to && format->sub_y && height % 4 == 2)
      parts[0] = split_off_last_row (&parts[1], format->n_layers);
    for (int i = 0; i < 2; i++) {
      if (parts[i].rows[0] == 0)
        continue;
      jobs[count].out = parts[i];
      if (!plan_field (scene, top, from, to, &jobs[count++]))
        return 0;
    }
  }
  return count;
}
