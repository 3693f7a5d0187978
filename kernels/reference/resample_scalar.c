/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Read, mix and write, one sample at a time and straight from the definitions
 * in reference/. It is the measure for the vector code and the GPU. */
#include "cpu/variants.h"

#include "reference/color.h"
#include "reference/edges.h"
#include "reference/footprint.h"
#include "reference/point.h"
#include "reference/scale.h"
#include "reference/subsample.h"
#include "reference/write.h"

typedef struct
{
  const CrJob *job;
  const CrItem *item;
  const uint8_t *tables;
  int first_row; /* of the item in the output */
} Picture;

#define WITH_FILTER(filter, function, layout, ...) \
  ((filter) == CR_FILTER_NEAREST \
          ? function (layout, CR_FILTER_NEAREST, __VA_ARGS__) \
          : (filter) == CR_FILTER_BILINEAR \
          ? function (layout, CR_FILTER_BILINEAR, __VA_ARGS__) \
          : function (layout, CR_FILTER_BICUBIC, __VA_ARGS__))

CR_INLINE void
mix_point (CrLayout layout, const CrPass *pass, const CrSource *source,
    CrBorder border, int64_t x, int64_t y, int *fine)
{
  WITH_FILTER (
      pass->filter, cr_point_mix, layout, pass, source, border, x, y, fine);
}

void
cr_mix_point_scalar (const CrPass *pass, const CrSource *source,
    CrBorder border, int64_t x, int64_t y, int *fine)
{
  CR_WITH_LAYOUT (
      pass->layer.layout, mix_point, pass, source, border, x, y, fine);
}

/* Sets the working values that one pass gives sample (x, y) of its grid. */
CR_INLINE void
mix (CrLayout layout, const Picture *picture, int index, int x, int y,
    int *values)
{
  const CrItem *item = picture->item;
  const CrPass *pass = &item->pass[index];
  const CrGrid *grid = &item->grid[pass->grid];
  const uint8_t *tables = picture->tables;
  CrSource source = cr_pass_source (pass, &picture->job->src);
  CrPlace place = cr_place (&item->mesh, tables, grid, pass, x, y);
  int fine[CR_MAX_CHANNELS];
  CrTaps taps[2];

  switch (picture->job->resample.mixer) {
    case CR_MIXER_SCALE:
      cr_scale_mix (layout, &pass->layer, &source, tables,
          cr_scale_window (item, tables, index, 0, x, y),
          cr_scale_window (item, tables, index, 1, x, y), fine);
      break;
    case CR_MIXER_FOOTPRINT:
      cr_footprint_taps (pass, item->axis[index], tables,
          cr_stretch_at (&item->mesh, tables, grid, x, y), place.x, place.y,
          taps);
      cr_footprint_mix (layout, pass, &source, item->border, taps, fine);
      break;
    default:
      cr_mix_point_scalar (pass, &source, item->border, place.x, place.y, fine);
  }

  for (int c = 0; c < cr_layout_channels (layout); c++) {
    if (pass->channel[c].slot != CR_NO_SLOT)
      values[pass->layer.component[c]] =
          cr_working_value (&pass->channel[c], fine[c]);
  }
}

static void
mix_sample (const Picture *picture, int grid, int x, int y, int *values)
{
  const CrItem *item = picture->item;
  const CrColorConversion *color = &picture->job->resample.output.color;

  for (int i = 0; i < item->n_passes; i++) {
    if (item->pass[i].grid == grid)
      CR_WITH_LAYOUT (item->pass[i].layer.layout, mix, picture, i, x, y, values)
  }
  if (color->kind != CR_COLOR_KEPT)
    cr_convert_color (color->kind, color,
        CR_TABLE (const CrColorCurves, picture->tables, color->curves),
        (const float[]){ cr_color_input (values[0]), cr_color_input (values[1]),
            cr_color_input (values[2]) },
        values);
}

static void
subsample (const Picture *picture, int x, int y, int *values)
{
  const CrGrid *pixels = &picture->item->grid[0], *chroma = pixels + 1;

  for (int tap = 0; tap < 9; tap++) {
    const int across = tap % 3 - 1, down = tap / 3 - 1,
              weight = cr_subsample_weight (chroma, 0, across) *
        cr_subsample_weight (chroma, 1, down);
    int pixel[CR_N_COMPONENTS] = { 0 };

    if (weight == 0)
      continue;
    mix_sample (picture, 0,
        cr_clamp_to ((x << chroma->sub_x) + across, pixels->width - 1),
        cr_clamp_to ((y << chroma->sub_y) + down, pixels->height - 1), pixel);
    for (int c = 0; c < CR_N_COMPONENTS; c++)
      values[c] += weight * pixel[c];
  }
  for (int c = 0; c < CR_N_COMPONENTS; c++)
    values[c] = cr_subsample_round (values[c]);
}

static uint8_t *
sample_address (
    const Picture *picture, const CrOutputLayer *layer, int x, int y)
{
  const CrJob *job = picture->job;

  return cr_row (&job->dst.plane[layer->layer.plane],
             picture->first_row + layer->first_row + y) +
      x * cr_output_sample_bytes (&job->resample.output, layer);
}

static void
store_sample (const Picture *picture, const CrOutputLayer *plan, int x, int y,
    CrSample sample)
{
  const CrLayer *layer = &plan->layer;
  uint8_t *to = sample_address (picture, plan, x, y);

  if (!picture->job->resample.output.packed_422) {
    memcpy (to, &sample, cr_layout_bytes (layer->layout));
    return;
  }
  for (int c = 0; c < cr_layout_channels (layer->layout); c++)
    to[layer->shift[c] / 8] = (uint8_t) (sample >> layer->shift[c]);
  /* At an odd width, the last luma also fills the pair's spare place. */
  if (plan->grid == 0 && x % 2 == 0 && x + 1 == picture->item->grid[0].width)
    to[2 + layer->shift[0] / 8] = (uint8_t) (sample >> layer->shift[0]);
}

static void
write_sample (const Picture *picture, const CrOutputLayer *plan, int x, int y,
    const int *values, int coverage)
{
  const CrOutput *output = &picture->job->resample.output;
  const CrLayer *layer = &plan->layer;
  int float_bytes = output->store == CR_STORE_FLOAT32 ? 4 : 2;
  CrSample sample = plan->padding;

  for (int c = 0; c < cr_layout_channels (layer->layout); c++) {
    int8_t component = layer->component[c];
    int code;
    uint32_t bits;

    if (component == CR_NO_COMPONENT)
      continue;
    code = cr_output_code (output, component, values, coverage);
    if (output->store == CR_STORE_CODES) {
      sample |= cr_pack (layer->layout, layer, code, c);
      continue;
    }
    bits = cr_float_bits (output, component, code);
    memcpy (sample_address (picture, plan, x, y) + c * float_bytes, &bits,
        float_bytes);
  }
  if (output->store == CR_STORE_CODES)
    store_sample (picture, plan, x, y, sample);
}

/* Makes one sample of each layer that lies on a grid. */
static void
make_sample (const Picture *picture, int grid, int x, int y)
{
  const CrResample *resample = &picture->job->resample;
  const CrItem *item = picture->item;
  int values[CR_N_COMPONENTS] = { 0 };
  int coverage = item->content == CR_CONTENT_PICTURE
      ? cr_coverage (&item->mesh, picture->tables, &item->grid[grid], x, y)
      : 0;

  if (coverage && grid && resample->output.subsampled)
    subsample (picture, x, y, values);
  else if (coverage)
    mix_sample (picture, grid, x, y, values);

  for (int i = 0; i < resample->output.n_layers; i++) {
    const CrOutputLayer *layer = &resample->output.layer[i];

    if (layer->grid != grid)
      continue;
    if (item->content == CR_CONTENT_ZEROS)
      memset (sample_address (picture, layer, x, y), 0,
          cr_output_sample_bytes (&resample->output, layer));
    else
      write_sample (picture, layer, x, y, values, coverage);
  }
}

void
cr_resample_scalar (const CrJob *job, int band, int n_bands)
{
  const CrOutput *output = &job->resample.output;

  for (int i = 0; i < job->resample.n_items; i++) {
    Picture picture = { job, cr_job_item (job, i), job->tables->bytes,
      i * output->item_rows };

    for (int grid = 0; grid < output->n_grids; grid++) {
      const CrGrid *size = &picture.item->grid[grid];

      for (int y = size->height * band / n_bands;
           y < size->height * (band + 1) / n_bands; y++) {
        for (int x = 0; x < size->width; x++)
          make_sample (&picture, grid, x, y);
      }
    }
  }
}
