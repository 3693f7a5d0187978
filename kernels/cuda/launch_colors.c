/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The part of a launch for the writer in colors.cuh. */
#include "cuda/parts.h"

static bool
writes_colors (const CrOutput *output)
{
  if (output->n_grids > 1 || output->weighs ||
      output->n_layers * cr_layout_channels (output->layer[0].layer.layout) !=
          3)
    return false;
  /* Planes lie one below the other only in a tensor. */
  for (int i = 0; i < 3; i++) {
    if (output->component[i].max != 255 ||
        output->layer[i % output->n_layers].layer.plane != 0)
      return false;
  }
  return true;
}

/* Returns how many there are. */
static int
list_inputs (const CrItem *item, const CrRounding **inputs)
{
  int count = 0;

  for (int i = 0; i < item->n_passes; i++) {
    for (int c = 0; c < CR_MAX_CHANNELS; c++) {
      if (item->pass[i].channel[c].slot != CR_NO_SLOT)
        inputs[count++] = &item->pass[i].channel[c];
    }
  }
  return count;
}

bool
cr_launch_makes_colors (const CrJob *job)
{
  const CrRounding *inputs[CR_N_SLOTS];
  int count;

  if (job->resample.direct || !writes_colors (&job->resample.output))
    return false;
  count = list_inputs (cr_job_model (job), inputs);
  for (int i = 1; i < count; i++) {
    if (inputs[i]->bias != inputs[0]->bias ||
        inputs[i]->drop != inputs[0]->drop ||
        inputs[i]->limit != inputs[0]->limit)
      return false;
  }
  return count == 1 || count == 3;
}

void
cr_launch_prepare_colors (const CrJob *job, CrColorWriter *writer)
{
  const CrOutput *output = &job->resample.output;
  const CrItem *item = cr_job_model (job);
  const CrRounding *inputs[CR_N_SLOTS] = { item->pass[0].channel };
  const int count = list_inputs (item, inputs);

  *writer = (CrColorWriter){ .dst = job->dst.plane[0],
    .width = item->grid[0].width,
    .height = item->grid[0].height,
    .item_rows = output->item_rows,
    .store = output->store,
    .interleaved = output->n_layers == 1,
    .hard_edges = item->grid[0].hard_edges,
    .rounding = *inputs[0] };

  for (int c = 0; c < 3; c++) {
    const CrOutputLayer *layer = &output->layer[writer->interleaved ? 0 : c];
    const int8_t which = layer->layer.component[writer->interleaved ? c : 0];
    const CrComponent *component = &output->component[which];

    writer->first_row[c] = layer->first_row;
    writer->offset[c] = component->offset;
    writer->shift[c] = component->shift;
    writer->background[c] = component->background;
    writer->normalization[c] = output->normalization[which];
    for (int i = 0; i < count; i++) {
      if (component->formula == CR_FORMULA_MIXED)
        writer->matrix[c][i] = component->weights[inputs[i]->slot];
      else if (inputs[i]->slot == which)
        writer->matrix[c][i] = component->weights[0];
    }
  }
}
