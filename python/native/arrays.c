/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "arrays.h"

/* What a capsule named "dltensor" points at, as DLPack lays it out. */
typedef struct
{
  uint8_t *data;
  int32_t device_type, device_id;
  int32_t n_axes;
  uint8_t type_code, type_bits;
  uint16_t type_lanes;
  int64_t *shape, *strides; /* in values, or NULL for no gaps */
  uint64_t byte_offset;
} DLTensor;

enum
{
  DL_CPU = 1,
  DL_CUDA = 2,
  DL_CUDA_HOST = 3,
  DL_CUDA_MANAGED = 13,
};

enum
{
  DL_UINT = 1,
  DL_FLOAT = 2,
};

static bool
refuse_type (const char *name)
{
  return fail (
      TypeError, "%s must hold uint8, uint16, float16 or float32", name);
}

static bool
set_axes (Array *array, const char *name, int n_axes)
{
  array->n_axes = n_axes;
  return (n_axes >= 2 && n_axes <= MAX_AXES) ||
      fail (ValueError, "%s must have 2 to 4 dimensions, not %d", name, n_axes);
}

static bool
read_dlpack (Array *array, const char *name, const DLTensor *tensor)
{
  const int bits = tensor->type_lanes == 1 ? tensor->type_bits : 0;
  Py_ssize_t packed = bits / 8;

  if (tensor->type_code == DL_UINT && (bits == 8 || bits == 16))
    array->type = bits == 8 ? CR_UINT8 : CR_UINT16;
  else if (tensor->type_code == DL_FLOAT && (bits == 16 || bits == 32))
    array->type = bits == 16 ? CR_FLOAT16 : CR_FLOAT32;
  else
    return refuse_type (name);

  array->on_gpu =
      tensor->device_type == DL_CUDA || tensor->device_type == DL_CUDA_MANAGED;
  if (!array->on_gpu && tensor->device_type != DL_CPU &&
      tensor->device_type != DL_CUDA_HOST)
    return fail (ValueError, "%s must be on the host or on a CUDA GPU", name);
  if (!set_axes (array, name, tensor->n_axes))
    return false;

  array->data = tensor->data + tensor->byte_offset;
  for (int i = array->n_axes - 1; i >= 0; i--) {
    array->shape[i] = tensor->shape[i];
    array->strides[i] =
        tensor->strides ? tensor->strides[i] * (bits / 8) : packed;
    packed *= tensor->shape[i];
  }
  return true;
}

static bool
read_buffer (Array *array, const char *name, PyObject *object, bool writable)
{
  static const char codes[] = "BHef"; /* by CrType */
  const Py_buffer *buffer = &array->buffer;
  const char *code;

  if (PyObject_GetBuffer (object, &array->buffer, PyBUF_RECORDS_RO) < 0)
    return fail (TypeError,
        "%s must be an array with DLPack or the buffer protocol, not %s", name,
        Py_TYPE (object)->tp_name);
  if (writable && buffer->readonly)
    return fail (ValueError, "%s is read-only", name);

  code = buffer->format ? buffer->format + strspn (buffer->format, "@=<") : "B";
  if (strlen (code) != 1 || !strchr (codes, *code))
    return refuse_type (name);
  if (!set_axes (array, name, buffer->ndim))
    return false;

  array->type = (CrType) (strchr (codes, *code) - codes);
  array->data = buffer->buf;
  memcpy (array->shape, buffer->shape, buffer->ndim * sizeof (Py_ssize_t));
  if (buffer->strides)
    memcpy (
        array->strides, buffer->strides, buffer->ndim * sizeof (Py_ssize_t));
  else
    PyBuffer_FillContiguousStrides (buffer->ndim, array->shape, array->strides,
        (int) buffer->itemsize, 'C');
  return true;
}

static bool
borrow (Array *array, const char *name, PyObject *object, bool writable)
{
  array->on_gpu = false;
  array->buffer.obj = NULL;
  if (PyCapsule_IsValid (object, "dltensor")
          ? !read_dlpack (
                array, name, PyCapsule_GetPointer (object, "dltensor"))
          : !read_buffer (array, name, object, writable))
    return false;

  for (int i = 0; i < array->n_axes; i++) {
    if (array->shape[i] < 1 || array->shape[i] > INT32_MAX / 8)
      return fail (
          ValueError, "%s has a dimension of %zd", name, array->shape[i]);
  }
  return true;
}

bool
image_borrow (Image *image, PyObject *object, bool writable)
{
  const Array *first = image->arrays;
  Py_ssize_t count;

  image->is_tuple = PyTuple_Check (object);
  count = image->is_tuple ? PyTuple_GET_SIZE (object) : 1;
  if (count < 1 || count > CR_MAX_PLANES)
    return fail (TypeError, "%s must be an array, or a tuple of 1 to 4 planes",
        image->name);

  for (int i = 0; i < count; i++) {
    Array *array = &image->arrays[image->count++];

    if (!borrow (array, image->name,
            image->is_tuple ? PyTuple_GET_ITEM (object, i) : object, writable))
      return false;
    if (array->on_gpu != first->on_gpu || array->type != first->type)
      return fail (ValueError, "%s has planes of different types or devices",
          image->name);
  }
  return true;
}

void
image_release (Image *image)
{
  for (int i = 0; i < image->count; i++)
    PyBuffer_Release (&image->arrays[i].buffer);
}
