/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Stores a tile's codes as a tensor's floats. Without a fused multiplication
 * in vectors, bytes are looked up. */
#include "cpu/write/write.h"

#if defined(__FMA__) && defined(__F16C__)
#define FUSED true
#else
#define FUSED false
#endif

#define FLOAT_LANES (LANES / 2)

typedef long long HalfVector
    __attribute__ ((vector_size (VECTOR_BYTES / 2), aligned (1), may_alias));

/* A row's values, in the output's order. */
typedef struct
{
  int count, channels, value_bytes;
  const int8_t *components;
  const uint16_t *codes;
} Values;

/* The channels repeat every three vectors. */
typedef struct
{
  Floats gain[3], gain_rest[3], bias[3];
} Normalizations;

void
cr_prepare_floats (Writer *writer)
{
  for (int c = 0; !FUSED && c < 3; c++) {
    for (int code = 0; code < 256; code++)
      writer->floats[c][code] = cr_float_bits (&writer->output, c, code);
  }
}

static void
find_normalizations (const CrOutput *output, Values values, Normalizations *all)
{
  for (int i = 0; i < 3 * FLOAT_LANES; i++) {
    const CrNormalization *one =
        &output->normalization[values.components[i % values.channels]];

    all->gain[i / FLOAT_LANES][i % FLOAT_LANES] = one->gain;
    all->gain_rest[i / FLOAT_LANES][i % FLOAT_LANES] = one->gain_rest;
    all->bias[i / FLOAT_LANES][i % FLOAT_LANES] = one->bias;
  }
}

/* Returns how many values it stored. */
static int
store_vectors (const Normalizations *all, Values values, uint8_t *to)
{
  int done = 0;

#if FUSED
  for (int phase = 0; done + FLOAT_LANES <= values.count; done += FLOAT_LANES) {
    Floats floats = X86_CALL (cvtepi32_ps) (X86_CALL (cvtepu16_epi32) (
        *(const HalfVector *) (values.codes + done)));

    floats = X86_CALL (fmadd_ps) (floats, all->gain[phase],
        X86_CALL (fmadd_ps) (floats, all->gain_rest[phase], all->bias[phase]));
    if (values.value_bytes == 2)
      *(HalfVector *) (to + 2 * done) =
          X86_CALL (cvtps_ph) (floats, _MM_FROUND_TO_NEAREST_INT);
    else
      store (to + 4 * done, (Halves) floats);
    phase = phase == 2 ? 0 : phase + 1;
  }
#endif
  return done;
}

static void
store_rest (const Writer *writer, Values values, int done, uint8_t *to)
{
  for (int i = done, c = done % values.channels; i < values.count; i++) {
    const int component = (uint8_t) values.components[c],
              code = values.codes[i];
    const uint32_t bits = !FUSED && code < 256
        ? writer->floats[component][code]
        : cr_float_bits (&writer->output, component, code);

    if (values.value_bytes == 2)
      memcpy (to + 2 * i, &bits, 2);
    else
      memcpy (to + 4 * i, &bits, 4);
    c = c + 1 == values.channels ? 0 : c + 1;
  }
}

void
cr_store_floats (
    const Writer *writer, const CrOutputLayer *layer, const Tile *tile)
{
  const CrOutput *output = &writer->output;
  const Area area = tile->area;
  const int channels = cr_layout_channels (layer->layer.layout),
            bytes = cr_output_sample_bytes (output, layer);
  Values values = { area.width * channels, channels, bytes / channels,
    layer->layer.component, NULL };
  uint16_t interleaved[3 * TILE_WIDTH];
  Normalizations normalizations;

  find_normalizations (output, values, &normalizations);
  for (int y = 0; y < area.height; y++) {
    uint8_t *to = output_address (writer, layer, area.x, area.y + y);

    for (int c = 0; c < channels; c++) {
      const Codes *codes = &writer->codes[values.components[c]];
      const uint16_t *row = codes->data + y * codes->pitch;

      for (int x = 0; channels > 1 && x < area.width; x++)
        interleaved[3 * x + c] = row[x];
      values.codes = channels > 1 ? interleaved : row;
    }
    prefetch_output (
        &writer->prefetches[layer - output->layer], 0, y, area.width);
    store_rest (
        writer, values, store_vectors (&normalizations, values, to), to);
  }
}
