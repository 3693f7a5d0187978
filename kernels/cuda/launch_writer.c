/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The writer's part of a launch: its formulas, its slots and the grid. */
#include "cuda/parts.h"

/* Restates a component in a more general formula, with the same results. */
static void
generalize (CrComponent *component, int index, CrFormula formula)
{
  if (component->formula == formula)
    return;
  if (formula == CR_FORMULA_MIXED && index > 0 && index < CR_ALPHA) {
    component->weights[index] = component->weights[0];
    component->weights[0] = 0;
  }
  component->formula = formula;
}

static void
prepare_layer (CrWriter *writer, int index)
{
  CrOutput *output = &writer->output;
  CrOutputLayer *plan = &output->layer[index];
  CrLayer *layer = &plan->layer;
  CrFormula formula = CR_FORMULA_SAME;

  for (int i = 0; i < CR_N_COMPONENTS; i++)
    writer->shift[index][i] = -1;
  if (output->store != CR_STORE_CODES)
    plan->padding = 0;
  plan->background = plan->padding;

  for (int c = 0; c < cr_layout_channels (layer->layout); c++) {
    int which = layer->component[c];
    const CrComponent *component;

    if (output->store != CR_STORE_CODES)
      layer->shift[c] = 16 * c;
    if (which == CR_NO_COMPONENT)
      continue;
    component = &output->component[which];
    plan->background |= (CrSample) component->background << layer->shift[c];
    writer->shift[index][which] = (int8_t) layer->shift[c];
    if (which != CR_ALPHA || layer->plane == CR_ALPHA_PLANE)
      formula = CR_MAX (formula, component->formula);
  }

  formula = formula == CR_FORMULA_CONSTANT ? CR_FORMULA_SCALED : formula;
  writer->formula[index] = formula;
  writer->colors[index] = CR_MIN (cr_layout_channels (layer->layout), 3);
  for (int which = 0; which < CR_N_COMPONENTS; which++) {
    if (writer->shift[index][which] >= 0 &&
        (which != CR_ALPHA || layer->plane == CR_ALPHA_PLANE))
      generalize (&output->component[which], which, formula);
  }
}

static unsigned
filled_slots (const CrJob *job)
{
  const CrItem *item = cr_job_model (job);
  unsigned slots = 0;

  for (int i = 0; i < item->n_passes; i++) {
    for (int c = 0; c < CR_MAX_CHANNELS; c++) {
      if (item->pass[i].channel[c].slot != CR_NO_SLOT)
        slots |= 1u << item->pass[i].channel[c].slot;
    }
  }
  return slots;
}

void
cr_launch_prepare_writer (
    const CrJob *job, CrTiling tiling, CrLaunch *launch, CrWriter *writer)
{
  const CrGrid *grids = cr_job_item (job, 0)->grid;
  unsigned slots = filled_slots (job);

  writer->output = job->resample.output;
  writer->dst = job->dst;
  writer->filled_slots = slots;
  writer->width_shift = cr_ceil_log2 (tiling.width);
  writer->height_shift = cr_ceil_log2 (tiling.height);
  writer->columns = CR_CEIL_DIV (grids[0].width, tiling.width);
  for (int i = 0; i < writer->output.n_layers; i++)
    prepare_layer (writer, i);

  launch->threads = tiling.threads;
  launch->grid_x = writer->columns * job->resample.n_items;
  launch->grid_y = CR_CEIL_DIV (grids[0].height, tiling.height);
  launch->shared_bytes = 0;

  /* A slot that no pass fills has a weight of 0, so any memory will do for it.
   */
  for (int slot = 0; slot < CR_N_SLOTS; slot++) {
    const CrGrid *grid = &grids[slot / CR_N_COMPONENTS];
    int pitch = cr_slot_pitch (tiling.width >> grid->sub_x);

    writer->slot_pitch[slot / CR_N_COMPONENTS] = pitch;
    writer->slot_offset[slot] = slot == 0 || (slots >> slot & 1)
        ? cr_launch_reserve (launch, pitch * (tiling.height >> grid->sub_y))
        : 0;
  }
}

/* Returns false unless the layer is plain. */
static bool
prepare_plain_plane (
    const CrWriter *writer, const CrGrid *grids, int index, CrPlainPlane *plain)
{
  const CrOutputLayer *plan = &writer->output.layer[index];
  const CrLayer *layer = &plan->layer;
  const int bytes = cr_layout_bytes (layer->layout);

  *plain = (CrPlainPlane){ .grid = plan->grid, .bytes = bytes };
  if (bytes == 3 || layer->layout >= CR_LAYOUT_4_IN_4 || layer->big_endian ||
      plan->first_row || grids[plan->grid].width % CR_GROUP ||
      !cr_plane_is_aligned (&writer->dst.plane[layer->plane], CR_GROUP * bytes))
    return false;

  for (int i = 0; i < 4; i += bytes)
    plain->background |= (uint32_t) plan->background << 8 * i;
  for (int i = 0; i < 2; i++)
    plain->padding[i] = (uint16_t) (plan->padding >> 16 * i) * 0x10001u;
  for (int c = 0; c < CR_N_COMPONENTS; c++) {
    int shift = (int) writer->shift[index][c];

    if (shift >= 0) {
      plain->slot[shift / 8] = writer->slot_offset[CR_SLOT (plan->grid, c)];
      plain->gain[shift / 8] = 1u << shift % 16;
    }
  }
  return true;
}

void
cr_launch_prepare_plain_writer (
    const CrJob *job, const CrWriter *writer, CrPlainWriter *plain)
{
  const CrOutput *output = &writer->output;
  bool is_plain = output->store == CR_STORE_CODES && job->resample.n_items == 1;

  plain->keeps_values = true;
  for (int i = 0; i < output->n_layers; i++) {
    const CrOutputLayer *layer = &output->layer[i];

    for (int c = 0; c < CR_N_COMPONENTS; c++)
      plain->keeps_values &= writer->shift[i][c] < 0 ||
          (output->component[c].formula == CR_FORMULA_SAME &&
              writer->filled_slots >> CR_SLOT (layer->grid, c) & 1);
    is_plain = is_plain && (layer->layer.plane == i || output->packed_422) &&
        prepare_plain_plane (
            writer, cr_job_item (job, 0)->grid, i, &plain->plane[i]);
  }
  plain->n_planes = !is_plain ? 0 : output->packed_422 ? 1 : output->n_layers;
  if (is_plain && output->packed_422) {
    plain->plane[1].background |= plain->plane[0].background;
    plain->plane[1].luma_gain = 1u << writer->shift[0][0];
    plain->plane[0] = plain->plane[1];
  }
}
