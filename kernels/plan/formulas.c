/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Plans the writer: each component's formula, and where its code is stored. */
#include "plan/parts.h"

#include <math.h>

#include "reference/sample.h"

/* A full-scale code is this many bits long before its formula's last shift,
 * which leaves room for a matrix to overshoot. */
#define SUM_BITS 29

#define WORKING_BITS 16

static bool
is_deep_tensor (const CrScene *scene)
{
  return scene->tensor && scene->tensor->type != CR_TENSOR_UINT8 &&
      scene->from.format->depth > 8;
}

static CrEncoding
tensor_encoding (const CrTensorFormat *tensor)
{
  static const char *const names[2][2] = { { "RGBP", "BGRP" },
    { "RGB", "BGR" } };

  return (CrEncoding){ .full_range = true,
    .format = cr_format_find (names[tensor->layout][tensor->bgr]) };
}

CrImage
cr_tensor_image (const CrTensorFormat *tensor, int width, int height)
{
  static const int value_bytes[] = {
    [CR_TENSOR_FLOAT32] = 4, [CR_TENSOR_FLOAT16] = 2, [CR_TENSOR_UINT8] = 1
  };
  int planes = tensor->layout == CR_TENSOR_NCHW ? 3 : 1;
  int row_bytes = width * value_bytes[tensor->type] * 3 / planes;

  return (CrImage){
    { { NULL, row_bytes, row_bytes, height * planes * tensor->batch } }, 1
  };
}

CrConversion
cr_conversion_new (const CrScene *scene)
{
  const CrEncoding *from = &scene->from;
  CrConversion conversion = {
    .to = scene->tensor ? tensor_encoding (scene->tensor) : scene->to
  };
  const CrEncoding *to = &conversion.to;

  conversion.converts_color = cr_color_differs (to, from);
  conversion.working = conversion.converts_color
      ? (CrEncoding){ .format = cr_format_find ("RGBA64_LE"),
          .full_range = true }
      : *from;
  conversion.same = !scene->tensor && !conversion.converts_color &&
      to->format == from->format && to->full_range == from->full_range &&
      (to->format->model != CR_MODEL_YUV ||
          (to->kr == from->kr && to->kb == from->kb));
  return conversion;
}

static int
count_colors (const CrFormat *format)
{
  return format->model == CR_MODEL_GRAY ? 1 : 3;
}

/* A component in real numbers: gains on the source's codes, less their offsets.
 */
typedef struct
{
  double gain[CR_N_COMPONENTS];
  int offset, max;
} Recipe;

static int
working_offset (const CrConversion *conversion, int component)
{
  return component == CR_ALPHA
      ? 0
      : cr_color_offset (&conversion->working, component);
}

static int
source_depth (const CrScene *scene, int component)
{
  const CrFormat *format = scene->from.format;

  return component == CR_ALPHA ? format->alpha_depth : format->depth;
}

static Recipe
find_recipe (
    const CrScene *scene, const CrConversion *conversion, int component)
{
  const CrEncoding *to = &conversion->to;
  /* Floats from deep input count in 256ths of a byte. */
  int unit = is_deep_tensor (scene) ? 256 : 1;
  Recipe recipe = { 0 };

  if (component == CR_ALPHA) {
    int depth = source_depth (scene, CR_ALPHA);

    recipe.max = (1 << to->format->alpha_depth) - 1;
    if (depth)
      recipe.gain[CR_ALPHA] = (double) recipe.max / ((1 << depth) - 1);
    else
      recipe.offset = recipe.max;
  } else if (component < count_colors (to->format)) {
    recipe.max = ((1 << to->format->depth) - 1) * unit;
    recipe.offset = cr_color_offset (to, component);
    for (int j = 0; j < 3; j++)
      recipe.gain[j] =
          unit * cr_color_gain (to, component, &conversion->working, j);
  }
  return recipe;
}

static unsigned
inputs_of (const Recipe *recipe)
{
  unsigned inputs = 0;

  for (int j = 0; j < CR_N_COMPONENTS; j++)
    inputs |= (unsigned) (recipe->gain[j] != 0) << j;
  return inputs;
}

/* Whether the code is the source's own, shifted left by `bits`. */
static bool
is_shift (const CrConversion *conversion, const Recipe *recipe, int component,
    int *bits)
{
  bool is_power = frexp (recipe->gain[component], bits) == 0.5;

  --*bits;
  return is_power && inputs_of (recipe) == 1u << component &&
      recipe->offset == ldexp (working_offset (conversion, component), *bits);
}

static CrComponent
fix_recipe (
    const CrConversion *conversion, const Recipe *recipe, int index, int shift)
{
  unsigned inputs = inputs_of (recipe);
  CrComponent component = { .formula = !inputs ? CR_FORMULA_CONSTANT
        : inputs == 1u << index                ? CR_FORMULA_SCALED
                                               : CR_FORMULA_MIXED,
    .offset = (2 * recipe->offset + 1) << (shift - 1),
    .shift = shift,
    .max = recipe->max };

  for (int j = 0; j < CR_N_COMPONENTS; j++) {
    int extra = conversion->converts_color && j != CR_ALPHA
        ? 0
        : conversion->extra_bits[j];
    int32_t weight = (int32_t) lround (ldexp (recipe->gain[j], shift - extra));

    if (weight == 0)
      continue;
    component.weights[component.formula == CR_FORMULA_MIXED ? j : 0] = weight;
    component.offset -= weight * (working_offset (conversion, j) << extra);
  }
  return component;
}

/* Whether luma and chroma come from the same samples of the source. Mixing
 * those once, for each pixel, then serves both grids. */
static bool
subsamples_pixels (const CrFormat *from, const CrFormat *to)
{
  return to->sub_x &&
      (from->model == CR_MODEL_RGB ||
          (from->model == CR_MODEL_YUV && from->n_layers == 1));
}

static void
plan_components (
    const CrScene *scene, CrConversion *conversion, CrOutput *output)
{
  const CrFormat *format = conversion->to.format;
  unsigned *reads = conversion->reads;
  Recipe recipes[CR_N_COMPONENTS];
  unsigned shared = 0;

  for (int i = 0; i < CR_N_COMPONENTS; i++) {
    recipes[i] = find_recipe (scene, conversion, i);
    shared |= inputs_of (&recipes[i]) & ~(1u << i);
    reads[format->sub_x && (i == 1 || i == 2)] |= inputs_of (&recipes[i]);
    conversion->extra_bits[i] =
        CR_MIN (WORKING_BITS - source_depth (scene, i), CR_FINE_BITS);
    conversion->limit[i] = (1 << WORKING_BITS) - 1;
  }
  if (conversion->weighs)
    reads[output->n_grids - 1] |= 1u << CR_ALPHA;
  if (subsamples_pixels (conversion->working.format, format)) {
    output->subsampled = reads[1];
    shared |= reads[1] & ~(1u << CR_ALPHA);
    reads[0] |= reads[1];
    reads[1] = 0;
  }
  if (conversion->converts_color) {
    output->color = cr_plan_color (scene, conversion);
    shared |= (1u << CR_ALPHA) - 1;
    reads[0] &= 1u << CR_ALPHA;
    reads[0] |= (1u << count_colors (scene->from.format)) - 1;
  }

  for (int i = 0; i < CR_N_COMPONENTS; i++) {
    CrComponent *component = &output->component[i];
    int bits;

    /* Then the mixer rounds straight to the code. */
    if (!(shared >> i & 1) && is_shift (conversion, &recipes[i], i, &bits)) {
      *component = (CrComponent){
        .formula = CR_FORMULA_SAME, .weights = { 1 }, .max = recipes[i].max
      };
      conversion->extra_bits[i] = bits;
      conversion->limit[i] = recipes[i].max;
    } else {
      /* Two bits of alpha have a working value of only ten. */
      int room = i == CR_ALPHA ? 1 : 0;

      *component = fix_recipe (conversion, &recipes[i], i,
          SUM_BITS + room - (32 - __builtin_clz (recipes[i].max | 1)));
    }
  }
}

static void
plan_layer (const CrScene *scene, const CrLayer *layer, CrOutputLayer *plan)
{
  *plan = (CrOutputLayer){ .layer = *layer, .grid = layer->sub_x };
  if (scene->tensor && !scene->tensor->planes_apart) {
    plan->first_row = layer->plane * scene->out.height;
    plan->layer.plane = 0;
  }
  /* Planar alpha is joined to a colour only where it is read. */
  if (layer->layout == CR_LAYOUT_BYTE_AND_ALPHA) {
    plan->layer.layout = CR_LAYOUT_BYTES_1;
    plan->layer.component[1] = CR_NO_COMPONENT;
  }
  for (int c = 0; c < cr_layout_channels (layer->layout); c++) {
    if (layer->component[c] == CR_NO_COMPONENT)
      plan->padding |= cr_pack (layer->layout, layer, layer->max[c], c);
  }
}

CrNormalization
cr_normalization_new (double scale, double mean, double std)
{
  const double gain = scale / std;

  return (CrNormalization){ (float) gain, (float) (gain - (float) gain),
    (float) (-mean / std) };
}

static void
plan_floats (const CrScene *scene, CrOutput *output)
{
  const CrTensorFormat *tensor = scene->tensor;

  output->store =
      tensor->type == CR_TENSOR_FLOAT32 ? CR_STORE_FLOAT32 : CR_STORE_FLOAT16;
  for (int c = 0; c < 3; c++)
    output->normalization[tensor->bgr ? 2 - c : c] = cr_normalization_new (
        tensor->scale / (is_deep_tensor (scene) ? 256 : 1), tensor->mean[c],
        tensor->std[c]);
}

void
cr_plan_output (
    const CrScene *scene, CrConversion *conversion, CrResample *resample)
{
  const CrFormat *format = conversion->to.format;
  CrOutput *output = &resample->output;
  bool has_alpha = scene->from.format->alpha_depth,
       straight = format->alpha_depth && !scene->premultiplied;
  int background[CR_N_COMPONENTS];

  /* Where pixels map one to one, nothing can leave a fringe. */
  conversion->weighs =
      straight && has_alpha && resample->mixer != CR_MIXER_LATTICE;
  *output = (CrOutput){ .packed_422 = cr_format_is_packed_422 (format),
    .weighs = conversion->weighs || (straight && !has_alpha),
    .n_grids = 1 + format->sub_x,
    .n_layers = format->n_layers,
    .item_rows = scene->out.height * format->n_layers };

  plan_components (scene, conversion, output);
  cr_color_encode (&conversion->to, scene->background,
      format->alpha_depth && scene->premultiplied, background);
  for (int i = 0; i < CR_N_COMPONENTS; i++)
    output->component[i].background =
        background[i] * (is_deep_tensor (scene) ? 256 : 1);
  for (int i = 0; i < format->n_layers; i++)
    plan_layer (scene, &format->layer[i], &output->layer[i]);
  if (scene->tensor && scene->tensor->type != CR_TENSOR_UINT8)
    plan_floats (scene, output);
}
