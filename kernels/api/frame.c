/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "api/frame.h"

#include <stdlib.h>
#include <string.h>

#include "api/options.h"

const char *const cr_type_names[] = { "uint8", "uint16", "float16", "float32" };

static bool
read_format (const CrFrame *frame, const char *which, CrFrameKind *kind,
    CrFailure *failure)
{
  if (!frame->format)
    return cr_refuse (failure, "%s: the format is NULL", which);
  for (CrType type = CR_UINT8; type <= CR_FLOAT32; type++) {
    if (strcmp (frame->format, cr_type_names[type]) == 0) {
      kind->side.type = type;
      kind->channels = frame->channels ? frame->channels : 1;
      return (kind->channels >= 1 && kind->channels <= CR_MAX_CHANNELS) ||
          cr_refuse (failure, "%s: an array has 1 to 4 channels, not %d", which,
              frame->channels);
    }
  }
  kind->format = cr_format_find (frame->format);
  return kind->format ||
      cr_refuse (
          failure, "%s: the format \"%.60s\" is unknown", which, frame->format);
}

bool
cr_frame_check_size (const CrFrame *frame, const char *which,
    CrCheckedFrame *checked, CrFailure *failure)
{
  CrFrameKind *kind = &checked->kind;

  if (!frame)
    return cr_refuse (failure, "%s: the frame is NULL", which);
  *checked = (CrCheckedFrame){ .kind = { .width = frame->width,
                                   .height = frame->height,
                                   .count = frame->count ? frame->count : 1 } };
  if (!read_format (frame, which, kind, failure))
    return false;
  if (CR_MIN (kind->width, kind->height) < 1 ||
      CR_MAX (kind->width, kind->height) > CR_MAX_SIDE)
    return cr_refuse (failure,
        "%s: the size is %dx%d, but each side must be 1 to %d pixels", which,
        kind->width, kind->height, CR_MAX_SIDE);
  if (kind->count < 1 || kind->count > CR_MAX_BATCH)
    return cr_refuse (failure, "%s: a batch has 1 to %d frames, not %d", which,
        CR_MAX_BATCH, kind->count);

  if (kind->format)
    checked->image = cr_format_image (kind->format, kind->width, kind->height);
  for (int c = 0; c < kind->channels; c++)
    checked->image.plane[checked->image.n_planes++] =
        (CrPlane){ .row_bytes = kind->width * cr_type_bytes (kind->side.type),
          .rows = kind->height };
  return true;
}

/* Leaves room for a row's and a pixel's to be added in 32 bits. */
#define MAX_STRIDE (1 << 29)
#define MAX_ITEM_STRIDE ((int64_t) 1 << 44)

static bool
is_within (int64_t stride, int64_t most)
{
  return stride >= -most && stride <= most;
}

static CrPacking
find_packing (const CrCheckedFrame *frame)
{
  const CrPlane *planes = frame->image.plane;
  const int bytes = cr_type_bytes (frame->kind.side.type),
            pixel_stride = frame->kind.side.pixel_stride;
  bool forwards = pixel_stride == frame->kind.channels * bytes,
       backwards = forwards;

  for (int c = 1; c < frame->kind.channels; c++) {
    const intptr_t step =
        (intptr_t) planes[c].data - (intptr_t) planes[c - 1].data;

    forwards &= step == bytes;
    backwards &= step == -bytes;
  }
  /* The kernels for video take no rows that overlap. */
  if (abs (planes[0].stride) < (int64_t) frame->kind.width * pixel_stride)
    return CR_SCATTERED;
  return forwards             ? CR_PACKED
      : backwards             ? CR_PACKED_BACKWARDS
      : pixel_stride == bytes ? CR_PLANAR
                              : CR_SCATTERED;
}

static bool
check_array (const CrFrame *frame, const char *which, CrCheckedFrame *checked,
    CrFailure *failure)
{
  CrArraySide *side = &checked->kind.side;
  const int bytes = cr_type_bytes (side->type);
  uintptr_t bits;

  if (!is_within (frame->pixel_stride, MAX_STRIDE))
    return cr_refuse (failure, "%s: the pixel stride of %td is too large",
        which, frame->pixel_stride);
  side->pixel_stride = frame->pixel_stride ? (int32_t) frame->pixel_stride
      : frame->data[1]                     ? bytes
                                           : bytes * checked->kind.channels;
  side->item_stride = checked->item_stride[0];
  checked->kind.packing = find_packing (checked);

  bits = side->pixel_stride | side->item_stride | frame->stride[0];
  for (int c = 0; c < checked->kind.channels; c++)
    bits |= (uintptr_t) checked->image.plane[c].data;
  return frame->device == CR_DEVICE_HOST || bits % bytes == 0 ||
      cr_refuse (failure,
          "%s: on a GPU, the pointers and strides of %s must be multiples of "
          "%d",
          which, frame->format, bytes);
}

bool
cr_frame_check (const CrFrame *frame, const char *which,
    CrCheckedFrame *checked, CrFailure *failure)
{
  const CrFrameKind *kind = &checked->kind;

  if (!cr_frame_check_size (frame, which, checked, failure))
    return false;
  if (frame->device != CR_DEVICE_HOST && frame->device != CR_DEVICE_CUDA)
    return cr_refuse (
        failure, "%s: the device %d is unknown", which, frame->device);

  for (int i = 0; i < checked->image.n_planes; i++) {
    const int own = kind->format ? i : 0;
    CrPlane *plane = &checked->image.plane[i];

    plane->data = kind->format || frame->data[1] || !frame->data[0]
        ? frame->data[i]
        : (uint8_t *) frame->data[0] + i * cr_type_bytes (kind->side.type);
    plane->stride = (int32_t) frame->stride[own];
    checked->item_stride[i] = kind->count > 1 ? frame->item_stride[own] : 0;
    if (!plane->data)
      return cr_refuse (failure, "%s: data[%d] is NULL", which, i);
    if (!is_within (frame->stride[own], MAX_STRIDE) ||
        !is_within (checked->item_stride[i], MAX_ITEM_STRIDE))
      return cr_refuse (
          failure, "%s: a stride of plane %d is too large", which, i);
    if (kind->format && abs (plane->stride) < plane->row_bytes)
      return cr_refuse (failure,
          "%s: plane %d has a stride of %d, but rows of %d bytes", which, i,
          plane->stride, plane->row_bytes);
  }
  return kind->format || check_array (frame, which, checked, failure);
}

/* One plane's bytes: runs of `length`, repeated along three axes. */
typedef struct
{
  int64_t start, length;
  int64_t stride[3], count[3];
} Region;

static Region
find_region (const CrCheckedFrame *frame, int index)
{
  const CrFrameKind *kind = &frame->kind;
  const CrPlane *plane = &frame->image.plane[index];
  Region region = { (intptr_t) plane->data,
    kind->format ? plane->row_bytes : cr_type_bytes (kind->side.type),
    { kind->side.pixel_stride, plane->stride, frame->item_stride[index] },
    { kind->format ? 1 : kind->width, plane->rows, kind->count } };

  for (int i = 0; i < 3; i++) {
    region.start += CR_MIN (region.stride[i], 0) * (region.count[i] - 1);
    region.stride[i] = llabs (region.stride[i]);
  }
  return region;
}

/* From the first byte to the last, leaving out axes that step by whole periods.
 * A period of 0 leaves out none. */
static int64_t
span (const Region *region, int64_t period)
{
  int64_t bytes = region->length;

  for (int i = 0; i < 3; i++) {
    if (!period || region->stride[i] % period)
      bytes += region->stride[i] * (region->count[i] - 1);
  }
  return bytes;
}

/* Parts of one array, such as its halves or its channels, interleave. */
static bool
are_apart (const Region *a, const Region *b)
{
  if (a->start + span (a, 0) <= b->start || b->start + span (b, 0) <= a->start)
    return true;
  for (int i = 0; i < 3; i++) {
    const int64_t period = a->stride[i];
    int64_t ahead;

    if (!period)
      continue;
    ahead = ((b->start - a->start) % period + period) % period;
    if (span (a, period) <= ahead && ahead + span (b, period) <= period)
      return true;
  }
  return false;
}

/* Whether an axis's step is too short to get past those with shorter ones. */
static bool
overlaps_itself (const Region *region)
{
  for (int i = 0; i < 3; i++) {
    int64_t within = region->length;

    for (int j = 0; j < 3; j++) {
      if (j != i && region->stride[j] <= region->stride[i])
        within += region->stride[j] * (region->count[j] - 1);
    }
    if (region->count[i] > 1 && region->stride[i] < within)
      return true;
  }
  return false;
}

bool
cr_frames_check_overlap (
    const CrCheckedFrame *in, const CrCheckedFrame *out, CrFailure *failure)
{
  for (int i = 0; i < out->image.n_planes; i++) {
    const Region written = find_region (out, i);

    if (overlaps_itself (&written) ||
        (i > 0 && out->image.plane[i].data == out->image.plane[i - 1].data))
      return cr_refuse (failure, "out: its strides make pixels share memory");
    for (int j = 0; j < in->image.n_planes; j++) {
      const Region read = find_region (in, j);

      if (!are_apart (&written, &read))
        return cr_refuse (failure, "out: it shares memory with the input");
    }
  }
  return true;
}

CrImage
cr_frame_item (const CrCheckedFrame *frame, int index)
{
  const CrFrameKind *kind = &frame->kind;
  CrImage image = frame->image;

  for (int i = 0; index > 0 && i < image.n_planes; i++)
    image.plane[i].data += index * frame->item_stride[i];
  if (!kind->format && kind->packing <= CR_PACKED_BACKWARDS) {
    image.plane[0] =
        image.plane[kind->packing == CR_PACKED ? 0 : kind->channels - 1];
    image.plane[0].row_bytes *= kind->channels;
    image.n_planes = 1;
  }
  return image;
}

size_t
cr_frame_fill (CrFrame *frame, void *memory)
{
  CrCheckedFrame checked;
  size_t bytes = 0;
  CrImage image;

  if (!cr_frame_check_size (frame, "", &checked, NULL))
    return 0;
  image = cr_frame_item (&checked, 0);
  frame->pixel_stride = 0;
  for (int i = 0; i < CR_MAX_PLANES; i++) {
    const CrPlane plane = i < image.n_planes ? image.plane[i] : (CrPlane){ 0 };

    frame->data[i] = memory && plane.rows ? (uint8_t *) memory + bytes : NULL;
    frame->stride[i] = plane.row_bytes;
    frame->item_stride[i] = (ptrdiff_t) cr_image_bytes (&image);
    bytes += (size_t) plane.row_bytes * plane.rows;
  }
  return bytes * checked.kind.count;
}
