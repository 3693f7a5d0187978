/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where a pass's channels lie, and extents of its source with their border. */
#include "cpu/read/unpack.h"

#include <stdlib.h>

/* Offsets within a raster then fit 32 bits. */
#define MAX_RASTER_STRIDE (1 << 22)

static void
prepare_unpacking (int bytes, Channel *channel)
{
  memset (channel->unpack, NO_BYTE, sizeof channel->unpack);
  for (int i = 0; i < 16; i++) {
    int sample = i / 2, byte = i % 2 ? channel->high : channel->low;
    int block = sample * blocks_of_eight (bytes) / 8;

    if (byte != NO_BYTE)
      channel->unpack[block][i] =
          (uint8_t) (sample * bytes + byte - block_start (bytes, block));
  }
}

/* The layer's channel that holds a component, or -1. */
static int
find_channel (const CrLayer *layer, int component)
{
  for (int c = 0; c < cr_layout_channels (layer->layout); c++) {
    if (layer->component[c] == component)
      return c;
  }
  return -1;
}

static void
add_channel (Pass *pass, int c, Slot *slots)
{
  const CrLayer *layer = &pass->plan.layer;
  const CrRounding rounding = pass->plan.channel[c];
  const bool kept = rounding.slot != CR_NO_SLOT;
  const int shift = (int) cr_channel_shift (layer->layout, layer, c),
            max = (int) cr_channel_max (layer->layout, layer, c),
            low = pass->bytes == 2 && pass->deep ? 0 : shift / 8;
  Channel *channel = &pass->channel[pass->n_channels];

  if (cr_layer_has_alpha (layer->layout, layer) &&
      layer->component[c] == CR_ALPHA)
    pass->alpha = pass->n_channels;
  else if (!kept)
    return;

  *channel = (Channel){ .index = c,
    .low = low + layer->big_endian,
    .high = max > 255 ? low + !layer->big_endian : NO_BYTE,
    .shift = shift - 8 * low,
    .max = max,
    .rounding = kept ? rounding : (CrRounding){ 0 },
    .slot = slots ? &slots[kept ? rounding.slot : CR_N_SLOTS] : NULL };
  prepare_unpacking (pass->bytes, channel);
  pass->n_channels++;
}

void
cr_prepare_pass (
    const CrJob *job, int index, const Tile *tile, Slot *slots, Pass *pass)
{
  const CrItem *item = tile->item;
  const CrLayer *layer = &item->pass[index].layer,
                *output = &job->resample.output.layer[0].layer;
  const int bytes = cr_layout_bytes (layer->layout);

  *pass = (Pass){ .plan = item->pass[index],
    .axes = item->axis[index],
    .mixer = job->resample.mixer,
    .tile = tile,
    .source = cr_pass_source (&item->pass[index], &job->src),
    .bytes = bytes + (layer->layout == CR_LAYOUT_BYTE_AND_ALPHA),
    .plane_bytes = bytes,
    .deep = is_deep (layer),
    .n_planes = 1,
    .alpha = -1,
    .looks_ahead = true };
  pass->planes[0] = pass->source.plane;
  for (int i = index + 1; i < item->n_passes; i++)
    pass->looks_ahead &= item->pass[i].layer.plane != layer->plane;

  for (int i = 0; i < CR_N_COMPONENTS; i++) {
    const bool ordered =
        i != CR_ALPHA && cr_layout_channels (output->layout) >= 3;
    const int c = find_channel (layer, ordered ? color_at (output, i) : i);

    if (c >= 0)
      add_channel (pass, c, slots);
  }
}

static bool
is_whole_plane (const CrLayer *layer)
{
  return layer->layout ==
      (is_deep (layer) ? CR_LAYOUT_1_IN_2 : CR_LAYOUT_BYTES_1) &&
      layer->component[0] != CR_ALPHA;
}

/* Joining copies the whole source, which does not pay if most is skipped. */
static bool
reads_most_samples (const Pass *pass)
{
  const CrLinear *x = &pass->plan.x;

  return pass->mixer == CR_MIXER_FOOTPRINT ||
      llabs (x->per_x) + llabs (x->per_y) <= 2 * CR_ONE;
}

bool
cr_join_pass (Pass *pass, const Pass *next)
{
  Channel *channel = &pass->channel[pass->n_channels];

  if (!is_whole_plane (&pass->plan.layer) ||
      !is_whole_plane (&next->plan.layer) || pass->tile != next->tile ||
      pass->plan.layer.sub_x != next->plan.layer.sub_x ||
      !reads_most_samples (pass))
    return false;
  *channel = next->channel[0];
  channel->index = pass->n_planes;
  channel->low += pass->n_planes * pass->plane_bytes;
  if (pass->deep)
    channel->high += pass->n_planes * pass->plane_bytes;
  pass->planes[pass->n_planes++] = next->planes[0];
  pass->n_channels++;
  pass->bytes *= 2;
  for (int c = 0; c < pass->n_channels; c++)
    prepare_unpacking (pass->bytes, &pass->channel[c]);
  return true;
}

/* Puts the planes' samples side by side, for a run within the source. Of three
 * planes, the last also fills a fourth place. */
CR_INLINE void
join_planes (int bytes, bool deep, const Pass *pass, int x, int y, int count,
    uint8_t *to)
{
  const int size = deep ? 2 : 1, n = bytes / size;
  const uint8_t *from[CR_MAX_CHANNELS];

  CR_UNROLL
  for (int c = 0; c < n; c++)
    from[c] = cr_row (&pass->planes[CR_MIN (c, 2)], y) + x * size;
  for (int i = 0; count < LANES && i < count; i++) {
    CR_UNROLL
    for (int c = 0; c < n; c++)
      memcpy (to + i * bytes + c * size, from[c] + i * size, size);
  }
  for (int next = 0; count >= LANES && next < count; next += LANES) {
    const intptr_t i = CR_MIN (next, count - LANES);
    Halves values[CR_MAX_CHANNELS];

    CR_UNROLL
    for (int c = 0; c < n; c++)
      values[c] = deep ? load (from[c] + 2 * i) : load_bytes (from[c] + i);
    store_samples (n, deep, to + i * bytes, values);
  }
}

/* Puts each sample's alpha beside it, for a run within the source. */
static void
join_alpha (const Pass *pass, int x, int y, int count, uint8_t *to)
{
  const CrLayer *layer = &pass->plan.layer;
  const CrPlane *alpha = &pass->source.alpha;
  const uint8_t *color = cr_row (&pass->source.plane, y) + x;
  const uint8_t *upper = cr_row (alpha, y << layer->sub_y);
  const uint8_t *lower = cr_row (
      alpha, CR_MIN ((y << layer->sub_y) + layer->sub_y, alpha->rows - 1));
  int whole = CR_MIN (count, (alpha->row_bytes >> layer->sub_x) - x), i = 0;

  for (; whole >= LANES && i < whole; i += LANES) {
    Halves mean;

    i = CR_MIN (i, whole - LANES);
    if (layer->sub_x) {
      Halves a = load (upper + 2 * (x + i)), b = load (lower + 2 * (x + i));

      mean = ((a & 255) + (a >> 8) + (b & 255) + (b >> 8) + 2) >> 2;
    } else {
      mean = load_bytes (upper + x + i);
    }
    store (to + 2 * i, load_bytes (color + i) | mean << 8);
  }
  for (; i < count; i++) {
    to[2 * i] = color[i];
    to[2 * i + 1] = (uint8_t) cr_planar_alpha (alpha, layer, x + i, y);
  }
}

/* A run that stands still or goes backwards. */
CR_INLINE void
step_through (int bytes, const uint8_t *from, CrBorderRun run, uint8_t *to)
{
  const int in_block = 16 / bytes;
  int i = 0;

  if (FAST_PICK && run.count > in_block) {
    const U8x16 index = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14,
      15 };
    const U8x16 order = index % (uint8_t) bytes +
        (run.step ? (uint8_t) (16 - bytes) -
                    index / (uint8_t) bytes * (uint8_t) bytes
                  : (U8x16){ 0 });
    const Bytes pattern = (Bytes) repeat (16, &order);
    uint8_t first[16] = { 0 };

    memcpy (first, from, bytes);
    for (; i + in_block < run.count; i += in_block) {
      const uint8_t *at = run.step ? from - (i - 1) * bytes - 16 : first;

      store_16 (to + i * bytes, block_of (pick (repeat (16, at), pattern), 0));
    }
  }
  for (; i < run.count; i++)
    memcpy (to + i * bytes, from + (intptr_t) i * run.step * bytes, bytes);
}

/* Rows are too short for a call to pay. */
CR_INLINE void
copy_bytes (const uint8_t *from, int count, uint8_t *to)
{
  if (count < VECTOR_BYTES) {
    memcpy (to, from, count);
    return;
  }
  for (int i = 0; i < count - VECTOR_BYTES; i += VECTOR_BYTES)
    store (to + i, load (from + i));
  store (to + count - VECTOR_BYTES, load (from + count - VECTOR_BYTES));
}

/* Copies a run out of each row of an extent. */
CR_INLINE void
copy_run (int bytes, bool deep, const Pass *pass, CrBorderRun run, Area extent,
    uint8_t *to)
{
  const CrBorder border = pass->tile->item->border;
  const CrPlane plane = pass->source.plane;
  const int height = pass->plan.src_height;
  const bool joins = bytes != pass->plane_bytes;

  for (int j = 0; j < extent.height; j++, to += extent.width * bytes) {
    const int y = cr_border_row (border, extent.y + j, height),
              before = run.step < 0 ? run.count - 1 : 0;
    uint8_t joined[MAX_SAMPLE_BYTES * MAX_RASTER_WIDTH];
    const uint8_t *from = joins ? joined + bytes * before
                                : cr_row (&plane, y) + run.first * bytes;

    if (bytes % (deep ? 4 : 2) == 0 && pass->n_planes > 1)
      join_planes (bytes, deep, pass, run.first - before, y,
          run.step ? run.count : 1, run.step > 0 ? to : joined);
    else if (bytes == 2 && joins)
      join_alpha (pass, run.first - before, y, run.step ? run.count : 1,
          run.step > 0 ? to : joined);
    if (run.step <= 0)
      step_through (bytes, from, run, to);
    else if (!joins)
      copy_bytes (from, run.count * bytes, to);
  }
}

static int
pole_shift (const Pass *pass, int y)
{
  return cr_pole_shift (
      pass->tile->item->border, y, pass->plan.src_width, pass->plan.src_height);
}

/* For rows that all have the same pole_shift. */
static void
copy_rows (const Pass *pass, Area extent, uint8_t *to)
{
  const int left = extent.x + pole_shift (pass, extent.y);

  for (int x = 0; x < extent.width;) {
    CrBorderRun run = cr_border_run (pass->tile->item->border, left + x,
        extent.width - x, pass->plan.src_width);

    WITH_SAMPLES (pass, copy_run, pass, run, extent, to + x * pass->bytes);
    x += run.count;
  }
}

Raster
cr_read_extent (const Pass *pass, Area extent, Copy *copy)
{
  const int width = pass->plan.src_width, height = pass->plan.src_height;
  const CrPlane *plane = &pass->source.plane;
  const CrBorder border = pass->tile->item->border;
  const intptr_t stride = extent.width * pass->bytes;
  const int first = extent.x + pole_shift (pass, extent.y);
  const int left = cr_border_index (border, first, width),
            top = cr_border_row (border, extent.y, height);
  const int across = cr_border_index (border, first + extent.width - 1, width) -
      left,
            down =
                cr_border_row (border, extent.y + extent.height - 1, height) -
      top;

  /* An extent within one repeat of the picture needs no copy either. */
  if (across == extent.width - 1 &&
      (down == extent.height - 1 ||
          (down == 1 - extent.height && border == CR_BORDER_MIRROR)) &&
      pass->bytes == pass->plane_bytes && plane->stride < MAX_RASTER_STRIDE &&
      plane->stride > -MAX_RASTER_STRIDE)
    return (Raster){ cr_row (plane, top) + left * pass->bytes,
      down < 0 ? -plane->stride : plane->stride };

  for (int y = 0, rows; y < extent.height; y += rows) {
    rows = extent.height - y;
    if (border == CR_BORDER_SPHERE)
      rows = CR_MIN (rows,
          height - cr_border_index (CR_BORDER_WRAP, extent.y + y, height));
    copy_rows (pass, (Area){ extent.x, extent.y + y, extent.width, rows },
        copy->bytes + y * stride);
  }
  return (Raster){ copy->bytes, stride };
}
