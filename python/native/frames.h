/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Between the shapes of arrays and the library's frames. */
#pragma once

#include "arrays.h"

#include "cudarotate.h"

/* How an image's axes are read. */
typedef struct
{
  const CrFormat *format; /* NULL for plain channels */
  bool has_items, has_channels, channels_first;
} Layout;

/* Returns false, with no exception, for another name than the four. */
bool layout_read (const char *name, Layout *layout);

/* Sets all but the colorimetry, and takes an axis that the image can do without
 * out of `layout`. */
bool frame_from_image (const Image *image, Layout *layout, CrFrame *frame);

/* A tuple with the shape of each array that holds a frame of that size. Planes
 * are stacked in one array if they can be, unless they are to be `apart`. */
PyObject *frame_shapes (const CrFrame *frame, const Layout *layout, bool apart);

CrType format_type (const CrFormat *format);
