/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Streams a source's frames, decoded, to the main loop. */
#pragma once

#include "input/mode.h"
#include "input/source.h"

/* Below drawing and input, which frames that never pause would starve. */
#define CAPTURE_PRIORITY G_PRIORITY_DEFAULT_IDLE

typedef struct Capture Capture;

/* Either function may free the capture. Nothing follows an end. */
typedef struct
{
  void (*frame) (GstSample *frame, gpointer data);
  void (*end) (const GError *reason, gpointer data);
} CaptureEvents;

typedef enum
{
  CAPTURE_DIRECTLY,
  /* Only one program can stream a camera, so borrow from a running run. */
  CAPTURE_BESIDE_RUN,
} CaptureRoute;

/* The source must have been located. */
Capture *capture_new (const Source *source, CaptureRoute route,
    const CaptureEvents *events, gpointer data, GError **error);
void capture_free (Capture *capture);

/* Whether its frames come from run. */
gboolean capture_is_borrowed (const Capture *capture);

/* Returns the latest frame, this long after the first has come. */
GstSample *capture_one (const Source *source, CaptureRoute route,
    guint milliseconds, GError **error);

/* The size and rate that a capture will have. No camera streams for this. */
gboolean capture_find_mode (const Source *source, Mode *mode, GError **error);
