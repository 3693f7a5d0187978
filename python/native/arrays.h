/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Borrows the memory of arrays, through DLPack or the buffer protocol. Like the
 * other files here, it returns false with an exception set. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "core/array.h"

#define MAX_AXES 4

typedef struct
{
  uint8_t *data;
  CrType type;
  bool on_gpu;
  int n_axes;
  Py_ssize_t shape[MAX_AXES], strides[MAX_AXES]; /* in bytes */
  Py_buffer buffer; /* without an object for DLPack */
} Array;

/* The argument `name`: one array, or a tuple of planes. */
typedef struct
{
  const char *name;
  bool is_tuple;
  int count;
  Array arrays[CR_MAX_PLANES];
} Image;

/* `image` has only its name. Release it even after a failure. */
bool image_borrow (Image *image, PyObject *object, bool writable);
void image_release (Image *image);

#define fail(type, ...) (PyErr_Format (PyExc_##type, __VA_ARGS__), false)
