/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One file's conversion: what was asked for, and what there is to tell. */
#pragma once

#include "frames/av.h"
#include "frames/turn.h"
#include "layout/layout.h"
#include "partial.h"

typedef struct
{
  gint quality; /* 1 to 100, or 0 for the format's default */
  gint width, height; /* the most that the result may have, or 0 */
  gchar *decoder, *encoder;
  gboolean level, overwrite, sdr, stabilize, verbose;
  GPtrArray *properties; /* PROPERTY=VALUE, for cudarotate */
} Options;

typedef struct
{
  const gchar *extension;
  Kind kind;
  const gchar *muxer; /* NULL for a photo */
  enum AVCodecID codec; /* for a clip, the one to fall back on */
} FileType;

typedef struct
{
  const Options *options;
  const FileType *type; /* the output's */
  const gchar *path; /* the input's */
  Layout *input;
  Partial *output;

  GstElement *cudarotate;
  gboolean follows_marks; /* the user has given no video-direction */
  Turn direction; /* the one given, or the mark */
  Turn turn; /* all that cudarotate does to the picture */
  gboolean draws_sphere; /* see sphere_is_drawn */

  GHashTable *changes, *losses; /* sets of texts */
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

#define DAMAGED "it is cut short or damaged"
#define PLAYLIST "it is a playlist, which only names other files"
#define RAW_PHOTO "it is a raw photo, which must be developed first"

/* By the name's extension, in any case; NULL if it cannot be written. */
const FileType *file_type_of (const gchar *path);

/* Whether the picture's width becomes its height, any slant aside. */
gboolean job_swaps_axes (const Job *job);
/* The largest size of this shape within --size; FALSE if it fits as it is. */
gboolean job_shrink (const Job *job, gint *width, gint *height);

/* A clause on what is different in the output. */
void job_note (const Job *job, const gchar *format, ...) G_GNUC_PRINTF (2, 3);
/* The name of something that the output lacks. Those that start with the same
 * kind, as "tag title" or "box uuid", are told together. */
void job_lose (const Job *job, const gchar *format, ...) G_GNUC_PRINTF (2, 3);
/* One line for the changes and one for the losses, where there are any. */
void job_tell (const Job *job);

/* Prints one line about a file, whose name may be any bytes. */
void tell (const gchar *path, const gchar *text);

/* A cudarotate, or a cudastabilize, with the user's properties. Unless they say
 * otherwise, its video-direction is auto. */
GstElement *options_make_element (const Options *options, GError **error);
/* Whether the user has named this property. */
gboolean options_give (const Options *options, const gchar *property);
