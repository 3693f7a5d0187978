/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The writer's part of a launch: its formulas, its slots and the grid. */
#include "parts.h"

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
  unsigned slots = 0;

  /* Every picture of a batch fills the same ones. */
  for (int n = 0; !slots && n < job->resample.n_items; n++) {
    const CrItem *item = cr_job_item (job, n);

    for (int i = 0; i < item->n_passes; i++) {
      for (int c = 0; c < CR_MAX_CHANNELS; c++) {
        if (item->pass[i].channel[c].slot != CR_NO_SLOT)
          slots |= 1u << item->pass[i].channel[c].slot;
      }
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
   * An odd number of groups spreads a column over the banks. */
  for (int slot = 0; slot < CR_N_SLOTS; slot++) {
    const CrGrid *grid = &grids[slot / CR_N_COMPONENTS];
    int pitch = ((tiling.width >> grid->sub_x) / CR_GROUP | 1) * CR_GROUP * 2;

    writer->slot_pitch[slot / CR_N_COMPONENTS] = pitch;
    writer->slot_offset[slot] = slot == 0 || (slots >> slot & 1)
        ? cr_launch_reserve (launch, pitch * (tiling.height >> grid->sub_y))
        : 0;
  }
}

bool
cr_tiling_halve (CrTiling *tiling, int least_width, int least_height)
{
  bool wide = tiling->width > least_width, high = tiling->height > least_height;

  if (wide && (!high || tiling->width > tiling->height))
    tiling->width /= 2;
  else if (high)
    tiling->height /= 2;
  return wide || high;
}
