/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Gives a context the keyword arguments of a call. */
#pragma once

#include "arrays.h"

#include "cudarotate.h"

/* A context, and room for the numbers of one setting. */
typedef struct Caller
{
  CrContext *context;
  double *numbers;
  size_t count, room;
  struct Caller *next;
} Caller;

/* The settings that describe a frame. Each is NULL unless it is given. */
typedef struct
{
  const char *colorimetry, *output_colorimetry, *type;
  bool normalizes, orders_channels;
} FrameSettings;

bool settings_apply (Caller *caller, PyObject *settings, FrameSettings *frames);

/* Raises the context's error, in Python's names, unless `status` is CR_OK. */
bool check_status (const Caller *caller, CrStatus status);

/* None gives NULL. */
bool read_text (PyObject *object, const char *name, const char **text);
