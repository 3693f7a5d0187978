/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The writing half of a job: from working values to the output's bytes. */
#pragma once

#include "core/curves.h"
#include "core/format.h"

typedef enum
{
  CR_FORMULA_SAME, /* SCALED with a weight of 1, and nothing to clamp */
  CR_FORMULA_CONSTANT, /* offset >> shift */
  CR_FORMULA_SCALED, /* with weights[0] on its own working value */
  CR_FORMULA_MIXED, /* with one weight on each of the grid's first three */
} CrFormula;

/* One component's code: clamp ((weights . values + offset) >> shift, 0, max).
 * The sum stays within 32 bits. */
typedef struct
{
  CrFormula formula;
  int32_t weights[3], offset, shift, max;
  int32_t background;
} CrComponent;

typedef enum
{
  CR_STORE_CODES,
  CR_STORE_FLOAT32,
  CR_STORE_FLOAT16,
} CrStore;

/* code * (gain + gain_rest) + bias; the rest makes byte / 255 exact. */
typedef struct
{
  float gain, gain_rest, bias;
} CrNormalization;

typedef struct
{
  /* For floats, the layout only counts the channels. */
  CrLayer layer;
  int32_t grid;
  int32_t first_row; /* a tensor's planes lie one below the other */
  CrSample padding; /* the bits of a channel that holds no component */
} CrOutputLayer;

typedef struct
{
  CrStore store;
  bool packed_422;
  /* Whether each grid has alpha to weigh its colour against the background. */
  bool weighs;
  /* A bit for each component that reaches the chroma grid by subsampling the
   * pixels' working values. If any does, no pass is on the chroma grid. */
  uint32_t subsampled;
  int32_t n_grids, n_layers;
  int32_t item_rows; /* from one item of a batch to the next */
  CrOutputLayer layer[CR_MAX_PLANES];
  CrComponent component[CR_N_COMPONENTS];
  CrNormalization normalization[3]; /* by component */
  /* Unless its kind is CR_COLOR_KEPT, every pass is on the pixels' grid, and
   * the formulas read the R'G'B' that this makes there. */
  CrColorConversion color;
} CrOutput;

/* The bytes of one sample of a layer. */
CR_INLINE int
cr_output_sample_bytes (const CrOutput *output, const CrOutputLayer *layer)
{
  if (output->store == CR_STORE_CODES)
    return cr_layout_bytes (layer->layer.layout);
  return cr_layout_channels (layer->layer.layout) *
      (output->store == CR_STORE_FLOAT32 ? 4 : 2);
}
