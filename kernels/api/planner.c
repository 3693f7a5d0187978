/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Video takes the elements' kernels, and so does an array whose bytes are those
 * of a video format. Every other array, and any batch of arrays, is one
 * CR_JOB_ARRAY. */
#include "api/planner.h"

#include <stdlib.h>
#include <string.h>

/* The format that has an array's bytes and channels, or NULL. */
static const CrFormat *
as_video (const CrFrameKind *kind)
{
  static const char *const names[2][CR_MAX_CHANNELS + 1][CR_SCATTERED + 1] = {
    [CR_UINT8] = { [1] = { "GRAY8" },
        [3] = { "RGB", "BGR", "RGBP" },
        [4] = { "RGBA", "ABGR" } },
    [CR_UINT16] = { [1] = { "GRAY16_LE" }, [4] = { "RGBA64_LE" } },
  };
  const char *name = cr_type_is_float (kind->side.type)
      ? NULL
      : names[kind->side.type][kind->channels][kind->packing];

  return name ? cr_format_find (name) : kind->format;
}

static bool
is_tensor (const CrFrameKind *kind)
{
  return kind->channels == 3 && kind->side.type != CR_UINT16 &&
      (kind->packing == CR_PACKED || kind->packing == CR_PLANAR);
}

static bool
check_kinds (const CrFrameKind *in, const CrFrameKind *out, CrFailure *failure)
{
  if (in->count != out->count)
    return cr_refuse (failure, "out: it has %d frames, but the input has %d",
        out->count, in->count);
  if (in->format || out->format) {
    if (!as_video (in))
      return cr_refuse (failure,
          "in: only a uint8 array of 1, 3 or 4 channels, or a uint16 "
          "array of 1 or 4, becomes video, and only without gaps in its rows");
    return out->format || is_tensor (out) ||
        cr_refuse (failure,
            "out: an array from video has 3 channels of uint8, float16 or "
            "float32, without gaps in its rows");
  }
  if (in->channels != out->channels)
    return cr_refuse (failure, "out: it has %d channels, but the input has %d",
        out->channels, in->channels);
  return in->side.type == out->side.type || cr_type_is_float (out->side.type) ||
      cr_refuse (failure, "out: %s cannot become %s",
          cr_type_names[in->side.type], cr_type_names[out->side.type]);
}

static bool
is_between_arrays (const CrPlanner *planner)
{
  return !planner->in.format && !planner->out.format;
}

static bool
same_colorimetry (const CrColorimetry *first, const CrColorimetry *second)
{
  const CrEncoding *a = &first->encoding, *b = &second->encoding;

  return a->kr == b->kr && a->kb == b->kb && a->full_range == b->full_range &&
      a->cosited_x == b->cosited_x && a->cosited_y == b->cosited_y &&
      a->transfer == b->transfer && a->primaries == b->primaries &&
      first->premultiplied == second->premultiplied;
}

/* Takes note of the frames, and drops a plan that was for others. */
static bool
describe (CrPlanner *planner, const CrFramePair *frames, CrFailure *failure)
{
  const CrFrameKind *in = &frames->in.kind, *out = &frames->out.kind;
  CrColorimetry from = { 0 }, to = { 0 };

  if (!check_kinds (in, out, failure) ||
      ((in->format || out->format) &&
          !cr_colorimetry_read (frames->from, as_video (in), in->height, NULL,
              "in", &from, failure)) ||
      (out->format &&
          !cr_colorimetry_read (frames->to, out->format, out->height, &from,
              "out", &to, failure)))
    return false;

  planner->is_planned &= memcmp (&planner->in, in, sizeof *in) == 0 &&
      memcmp (&planner->out, out, sizeof *out) == 0 &&
      same_colorimetry (&planner->from, &from) &&
      same_colorimetry (&planner->to, &to);
  planner->in = *in;
  planner->out = *out;
  planner->from = from;
  planner->to = to;
  return true;
}

static bool
find_maps (CrPlanner *planner, const CrViews *views, CrFailure *failure)
{
  if (views->count > planner->map_room) {
    CrMap *maps = realloc (planner->maps, views->count * sizeof *maps);

    if (!maps)
      return cr_fail_for_memory (failure);
    planner->maps = maps;
    planner->map_room = views->count;
  }
  planner->scene.maps = planner->maps;
  planner->scene.n_maps = 1;
  planner->n_maps = views->count;
  return cr_views_map (views, planner->scene.out, planner->maps, failure);
}

static void
describe_tensor (CrPlanner *planner)
{
  const CrValues *values = &planner->values;
  const CrType type = planner->out.side.type;

  planner->tensor =
      (CrTensorFormat){ .type = type == CR_FLOAT32 ? CR_TENSOR_FLOAT32
            : type == CR_FLOAT16                   ? CR_TENSOR_FLOAT16
                                                   : CR_TENSOR_UINT8,
        .layout =
            planner->out.packing == CR_PLANAR ? CR_TENSOR_NCHW : CR_TENSOR_NHWC,
        .planes_apart = true,
        .bgr = values->bgr,
        .scale = values->scale,
        .batch = 1 };
  memcpy (planner->tensor.mean, values->mean, sizeof planner->tensor.mean);
  memcpy (planner->tensor.std, values->std, sizeof planner->tensor.std);
  planner->scene.tensor = &planner->tensor;
}

/* For one of two arrays. With alpha premultiplied, channels are filtered alike.
 */
static bool
plan_as_formats (CrPlanner *planner, const CrFormat *from, const CrFormat *to)
{
  CrScene *scene = &planner->scene;

  scene->from = (CrEncoding){ .format = from, .full_range = true };
  scene->to = (CrEncoding){ .format = to, .full_range = true };
  scene->premultiplied = true;
  if (!cr_plan (scene, &planner->tables, &planner->job))
    return false;
  for (int c = 0; c < planner->in.channels; c++)
    planner->job.resample.output.component[c].background =
        (int32_t) planner->values.background[c];
  return true;
}

/* The output's channel that an input's becomes. */
static int
output_channel (const CrPlanner *planner, int channel)
{
  return planner->values.bgr && channel < 3 ? 2 - channel : channel;
}

static bool
plan_array (CrPlanner *planner, bool converts)
{
  const CrValues *values = &planner->values;
  CrArray *array = &planner->job.array;

  *array = (CrArray){ .from = planner->in.side,
    .to = planner->out.side,
    .width = planner->out.width,
    .height = planner->out.height,
    .channels = planner->in.channels,
    .n_items = planner->in.count,
    .converts = converts };
  for (int c = 0; c < array->channels; c++) {
    const int to = output_channel (planner, c);

    array->background[c] = values->background[c];
    array->normalization[c] =
        cr_normalization_new (values->scale, values->mean[to], values->std[to]);
  }
  planner->scene.n_maps = planner->n_maps;
  return cr_plan_array (&planner->scene, &planner->tables, &planner->job);
}

/* A lossless turn moves whole pixels, whatever they hold. NULL if none can. */
static const CrFormat *
find_carrier (const CrPlanner *planner)
{
  const CrFrameKind *in = &planner->in;
  const int bytes = in->side.pixel_stride;

  if (in->packing != CR_PACKED || planner->out.packing != CR_PACKED ||
      !cr_map_is_turn (planner->maps, planner->scene.out) ||
      (bytes != 2 && bytes != 4 && bytes != 8))
    return NULL;
  return cr_format_find (bytes == 2 ? "GRAY16_LE"
          : bytes == 4              ? "RGBA"
                                    : "RGBA64_LE");
}

static bool
plan_between_arrays (CrPlanner *planner)
{
  const CrFrameKind *in = &planner->in, *out = &planner->out;
  const bool converts =
                 planner->values.normalizes || in->side.type != out->side.type,
             keeps = !converts && !planner->values.bgr;
  const CrFormat *from = in->count == 1 ? as_video (in) : NULL,
                 *carrier =
                     in->count == 1 && keeps ? find_carrier (planner) : NULL;

  if (from && keeps && as_video (out))
    return plan_as_formats (planner, from, as_video (out));
  if (from && is_tensor (out)) {
    describe_tensor (planner);
    return plan_as_formats (planner, from, NULL);
  }
  if (carrier) {
    memset (planner->values.background, 0, sizeof planner->values.background);
    return plan_as_formats (planner, carrier, carrier);
  }
  return plan_array (planner, converts);
}

static bool
plan (CrPlanner *planner, const CrOptions *options, CrFailure *failure)
{
  const CrFrameKind *in = &planner->in, *out = &planner->out;
  CrScene *scene = &planner->scene;
  CrViews views;

  if (!cr_views_init (&views, options, in, failure) ||
      !cr_values_read_normalization (
          options, in, out, &planner->values, failure))
    return false;
  *scene =
      cr_settings_scene (&views.settings, &planner->from.encoding, views.in);
  scene->out = (CrSize){ out->width, out->height, 1 };
  if (!find_maps (planner, &views, failure))
    return false;

  if (is_between_arrays (planner)) {
    planner->planned_item = 0;
    return cr_values_read_background (options, in, &planner->values, failure) &&
        (plan_between_arrays (planner) || cr_fail_for_memory (failure));
  }
  planner->planned_item = -1;
  scene->to = planner->to.encoding;
  scene->premultiplied = planner->from.premultiplied;
  if (!out->format)
    describe_tensor (planner);
  return cr_values_read_color (options, &scene->background, failure);
}

int
cr_planner_prepare (CrPlanner *planner, CrOptions *options,
    const CrFramePair *frames, CrFailure *failure)
{
  if (!describe (planner, frames, failure))
    return 0;
  if (cr_options_latch (options) || !planner->is_planned)
    planner->is_planned = plan (planner, options, failure);
  if (!planner->is_planned)
    return 0;
  return is_between_arrays (planner) ? 1 : planner->in.count;
}

bool
cr_planner_bind (CrPlanner *planner, const CrFramePair *frames, int index,
    CrFailure *failure)
{
  const int item = planner->n_maps > 1 ? index : 0;
  CrJob *job = &planner->job;
  CrImage source;

  if (item != planner->planned_item) {
    planner->scene.maps = &planner->maps[item];
    planner->planned_item =
        cr_plan (&planner->scene, &planner->tables, job) ? item : -1;
    if (planner->planned_item < 0)
      return cr_fail_for_memory (failure);
  }

  if (job->kind == CR_JOB_ARRAY) {
    job->src = frames->in.image;
    job->dst = frames->out.image;
    for (int c = 0; c < job->array.channels; c++)
      job->dst.plane[c] = frames->out.image.plane[output_channel (planner, c)];
    return true;
  }
  source = cr_frame_item (&frames->in, index);
  cr_job_set_source (job, &source);
  job->dst = cr_frame_item (&frames->out, index);
  return true;
}

void
cr_planner_free (CrPlanner *planner)
{
  cr_tables_free (&planner->tables);
  free (planner->maps);
}
