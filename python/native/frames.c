/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "frames.h"

#include "api/frame.h"

bool
layout_read (const char *name, Layout *layout)
{
  const char *axes = name + (*name == 'n');

  *layout = (Layout){ NULL, axes > name, true, strcmp (axes, "chw") == 0 };
  return layout->channels_first || strcmp (axes, "hwc") == 0;
}

CrType
format_type (const CrFormat *format)
{
  return format->depth > 8 && format->layer[0].layout != CR_LAYOUT_4_IN_4
      ? CR_UINT16
      : CR_UINT8;
}

/* The values in one sample of a plane. */
static int
count_values (const CrFormat *format, int plane)
{
  return cr_layout_bytes (format->layer[plane].layout) /
      cr_type_bytes (format_type (format));
}

static bool
has_equal_planes (const CrFormat *format)
{
  return format->n_layers > 2 && !format->sub_x;
}

static bool
read_channels (const Image *image, Layout *layout, CrFrame *frame)
{
  const Array *array = image->arrays;
  const int axes = array->n_axes - layout->has_items;
  int channel, row;

  if (image->is_tuple)
    return fail (TypeError,
        "%s can be a tuple of planes only with a video format", image->name);
  if (axes != 2 && axes != 3)
    return fail (ValueError,
        "%s has %d dimensions, which the layout %s%s does not have",
        image->name, array->n_axes, layout->has_items ? "n" : "",
        layout->channels_first ? "chw" : "hwc");

  layout->has_channels = axes == 3;
  row = layout->has_items + (layout->has_channels && layout->channels_first);
  channel = layout->channels_first ? row - 1 : row + 2;
  frame->format = cr_type_names[array->type];
  frame->channels = layout->has_channels ? (int) array->shape[channel] : 1;
  frame->height = (int) array->shape[row];
  frame->width = (int) array->shape[row + 1];
  frame->stride[0] = array->strides[row];
  frame->pixel_stride = array->strides[row + 1];
  if (frame->channels > CR_MAX_CHANNELS)
    return fail (ValueError,
        "%s has %d channels in this layout, but 1 to 4 are possible",
        image->name, frame->channels);
  if (frame->pixel_stride == 0 && frame->width > 1)
    return fail (
        ValueError, "%s is broadcast along its rows: make a copy", image->name);

  frame->data[0] = array->data;
  for (int c = 1; c < frame->channels; c++)
    frame->data[c] = array->data + c * array->strides[channel];
  return true;
}

/* The plane whose rows are axis `row` of an array. */
static bool
read_plane (const char *name, const Array *array, int row, CrPlane *plane)
{
  Py_ssize_t bytes = cr_type_bytes (array->type);

  for (int i = array->n_axes - 1; i > row; i--) {
    if (array->shape[i] > 1 && array->strides[i] != bytes)
      return fail (
          ValueError, "%s is video, so its rows must have no gaps", name);
    bytes *= array->shape[i];
    if (bytes > INT32_MAX)
      return fail (ValueError, "%s has rows that are too long", name);
  }
  if (llabs (array->strides[row]) > INT32_MAX)
    return fail (ValueError, "%s has rows that are too far apart", name);
  *plane = (CrPlane){ array->data,
    (int32_t) (array->shape[row] > 1 ? array->strides[row] : bytes),
    (int32_t) bytes, (int32_t) array->shape[row] };
  return true;
}

/* Cuts the planes from `all`, where they lie one below the other. */
static bool
unstack (const char *name, const CrFormat *format, CrPlane all, CrFrame *frame)
{
  const int64_t bytes = (int64_t) all.row_bytes * all.rows;
  CrImage image = cr_format_image (format, frame->width, 2);

  frame->height = (int) (2 * bytes / (int64_t) cr_image_bytes (&image));
  image = cr_format_image (format, frame->width, frame->height);
  if ((int64_t) cr_image_bytes (&image) != bytes ||
      (frame->width & format->sub_x) || (frame->height & format->sub_y))
    return fail (ValueError,
        "%s has %d rows of %d, which are not the planes of %s; an odd size "
        "needs a tuple of planes",
        name, all.rows, frame->width, format->name);

  for (int i = 0; i < image.n_planes; i++) {
    const bool is_as_wide = image.plane[i].row_bytes == all.row_bytes;

    if (!is_as_wide && all.stride != all.row_bytes)
      return fail (ValueError,
          "%s has gaps between its rows, so %s needs a tuple of planes", name,
          format->name);
    frame->data[i] = all.data;
    frame->stride[i] = is_as_wide ? all.stride : image.plane[i].row_bytes;
    all.data += frame->stride[i] * image.plane[i].rows;
  }
  return true;
}

static bool
read_planes (const Image *image, const Layout *layout, CrFrame *frame)
{
  const CrImage wanted =
      cr_format_image (layout->format, frame->width, frame->height);

  if (image->count != wanted.n_planes)
    return fail (ValueError, "%s has %d planes, but %s has %d", image->name,
        image->count, frame->format, wanted.n_planes);
  for (int i = 0; i < image->count; i++) {
    const Array *array = &image->arrays[i];
    const int values = count_values (layout->format, i),
              axes = array->n_axes - layout->has_items;
    CrPlane plane;

    if (!read_plane (image->name, array, layout->has_items, &plane))
      return false;
    if (plane.rows != wanted.plane[i].rows ||
        plane.row_bytes != wanted.plane[i].row_bytes || axes > 3 ||
        (axes == 3 && array->shape[array->n_axes - 1] != values) ||
        (layout->has_items && array->shape[0] != frame->count))
      return fail (ValueError,
          "%s: plane %d of %s has %d value%s in a sample, and at %dx%d needs "
          "%d rows of %d bytes",
          image->name, i, frame->format, values, values > 1 ? "s" : "",
          frame->width, frame->height, wanted.plane[i].rows,
          wanted.plane[i].row_bytes);
    frame->data[i] = plane.data;
    frame->stride[i] = plane.stride;
    frame->item_stride[i] = array->strides[0];
  }
  return true;
}

static bool
read_video (const Image *image, const Layout *layout, CrFrame *frame)
{
  const CrFormat *format = layout->format;
  const Array *array = image->arrays;
  const int n_planes = cr_format_image (format, 1, 1).n_planes,
            axes = array->n_axes - layout->has_items;
  const bool is_one = n_planes > 1 && !image->is_tuple,
             has_plane_axis = is_one && axes == 3 && has_equal_planes (format);
  CrPlane first;

  frame->format = format->name;
  if (array->type != format_type (format))
    return fail (TypeError, "%s must hold %s for %s", image->name,
        cr_type_names[format_type (format)], format->name);
  if (is_one &&
      (has_plane_axis ? array->shape[layout->has_items] != n_planes
                      : axes != 2 &&
                  (axes != 3 || array->shape[array->n_axes - 1] != 1)))
    return fail (ValueError, "%s does not have the shape of %s's %d planes",
        image->name, format->name, n_planes);
  if (!read_plane (
          image->name, array, layout->has_items + has_plane_axis, &first))
    return false;

  frame->width =
      CR_CEIL_DIV (first.row_bytes, cr_layout_bytes (format->layer[0].layout));
  frame->height = first.rows;
  if (frame->width > CR_MAX_SIDE)
    return fail (ValueError, "%s is wider than the limit of %d pixels",
        image->name, CR_MAX_SIDE);
  if (!is_one)
    return read_planes (image, layout, frame);
  if (!has_plane_axis)
    return unstack (image->name, format, first, frame);
  for (int i = 0; i < n_planes; i++) {
    frame->data[i] = first.data + i * array->strides[layout->has_items];
    frame->stride[i] = first.stride;
  }
  return true;
}

bool
frame_from_image (const Image *image, Layout *layout, CrFrame *frame)
{
  const Array *array = image->arrays;
  const CrFormat *format = layout->format;

  /* With video, the layout may be meant for the output. */
  if (format)
    layout->has_items &= array->n_axes > 2 +
            (count_values (format, 0) > 1 ||
                (has_equal_planes (format) && !image->is_tuple));
  *frame = (CrFrame){ .device = array->on_gpu ? CR_DEVICE_CUDA : CR_DEVICE_HOST,
    .count = layout->has_items ? (int) array->shape[0] : 1 };
  for (int i = 0; i < CR_MAX_PLANES; i++)
    frame->item_stride[i] = array->strides[0];
  return format ? read_video (image, layout, frame)
                : read_channels (image, layout, frame);
}

/* Leaves out the sides that are 0. */
static PyObject *
new_shape (int count, int planes, int rows, int columns, int values)
{
  const int sides[] = { count, planes, rows, columns, values };
  PyObject *shape = PyTuple_New (2 + !!count + !!planes + !!values);

  for (int i = 0, n = 0; shape && i < 5; i++) {
    PyObject *side = sides[i] ? PyLong_FromLong (sides[i]) : NULL;

    if (side)
      PyTuple_SET_ITEM (shape, n++, side);
    else if (sides[i])
      Py_CLEAR (shape);
  }
  return shape;
}

static PyObject *
new_plane_shapes (const CrFormat *format, const CrImage *image, int count)
{
  PyObject *shapes = PyTuple_New (image->n_planes);

  for (int i = 0; shapes && i < image->n_planes; i++) {
    const int values = count_values (format, i);
    PyObject *shape = new_shape (count, 0, image->plane[i].rows,
        image->plane[i].row_bytes / cr_layout_bytes (format->layer[i].layout),
        values > 1 ? values : 0);

    if (shape)
      PyTuple_SET_ITEM (shapes, i, shape);
    else
      Py_CLEAR (shapes);
  }
  return shapes;
}

PyObject *
frame_shapes (const CrFrame *frame, const Layout *layout, bool apart)
{
  const CrFormat *format = layout->format;
  const int count = layout->has_items ? frame->count : 0, width = frame->width,
            height = frame->height,
            channels = layout->has_channels ? frame->channels : 0;
  CrImage image;

  if (!format)
    return Py_BuildValue ("(N)",
        layout->channels_first ? new_shape (count, channels, height, width, 0)
                               : new_shape (count, 0, height, width, channels));
  image = cr_format_image (format, width, height);
  if (apart || image.n_planes == 1 || (width & format->sub_x) ||
      (height & format->sub_y))
    return new_plane_shapes (format, &image, count);
  return Py_BuildValue ("(N)",
      has_equal_planes (format)
          ? new_shape (count, image.n_planes, height, width, 0)
          : new_shape (count, 0,
                (int) (cr_image_bytes (&image) / image.plane[0].row_bytes),
                width, 0));
}
