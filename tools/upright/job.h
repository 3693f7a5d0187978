/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One file's conversion: what was asked for, and what there is to tell. */
#pragma once

#include "frames/av.h"

#include <gst/gst.h>

typedef struct
{
  gint quality; /* 1 to 100, or 0 for the format's default */
  gchar *decoder, *encoder;
  gboolean overwrite, verbose;
  GPtrArray *properties; /* PROPERTY=VALUE, for cudarotate */
} Options;

typedef struct
{
  const gchar *extension;
  const gchar *muxer; /* NULL for a photo */
  enum AVCodecID codec; /* for a clip, the one to fall back on */
} FileType;

typedef struct
{
  const Options *options;
  const FileType *type; /* the output's */
  GPtrArray *notes; /* what the output could not carry over */
} Job;

#define UPRIGHT_ERROR g_quark_from_static_string ("upright-error")

typedef enum
{
  UPRIGHT_ERROR_FAILED,
  UPRIGHT_ERROR_DECODER, /* another decoder may succeed */
} UprightError;

/* Both evaluate to FALSE. */
#define FAIL(error, ...) \
  (g_set_error (error, UPRIGHT_ERROR, UPRIGHT_ERROR_FAILED, __VA_ARGS__), FALSE)
#define FAIL_AV(error, status, what) \
  FAIL (error, "%s: %s", what, av_err2str (status))

/* By the name's extension, in any case; NULL if it cannot be written. */
const FileType *file_type_of (const gchar *path);

/* Each text is kept once. */
void job_note (const Job *job, const gchar *format, ...) G_GNUC_PRINTF (2, 3);

/* A cudarotate with the user's properties. Unless they say otherwise, its
 * video-direction is auto. */
GstElement *options_make_element (const Options *options, GError **error);
