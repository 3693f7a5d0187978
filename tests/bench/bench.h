/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The benchmark: each row times cudarotate and its peers in turn, in one run.
 */
#pragma once

#include "config.h"

#include "gstcrformat.h"
#include "gstcrsettings.h"

#define MAX_CONTENDERS 50

typedef struct
{
  const gchar *name;
  void (*run) (gpointer data, gint frame);
  void (*finish) (gpointer data); /* optional: waits for the frames so far */
  gpointer data;
  GDestroyNotify free;
} Contender;

/* The first contender is cudarotate. One named "copy" is the speed limit. */
typedef struct
{
  gchar *name;
  gsize bytes; /* read and written for one frame */
  Contender contenders[MAX_CONTENDERS];
  gint n_contenders;
} Row;

/* What a row does to a frame. */
typedef struct
{
  const gchar *format;
  gint width, height;
  GstVideoOrientationMethod direction;
  gdouble angle;
  CrFilter filter;
  gboolean translucent;
  gboolean tensor;
  gint tensor_side; /* 0 for the upright size */
} Task;

/* A task, worked out. */
typedef struct
{
  Task task;
  GstVideoInfo in, out;
  CrAffine map;
  CrJob job; /* on tightly packed host images */
  GstBuffer *input; /* noise */
  guint8 *expected; /* from plain scalar C */
} Work;

/* report.c */
void report_start (const gchar *section);
void report_note (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
void report_figure (const gchar *name, gdouble value, const gchar *unit);
gboolean report_write_json (const gchar *path, GError **error);

/* Ignores a contender without a name, which is how a peer says "not here". */
void row_add (Row *row, Contender contender);

/* Times the row, prints it, and frees what it holds. */
void row_measure (Row *row);

/* work.c */
Work *work_new (Task task);
void work_free (Work *work);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Work, work_free)
Row work_row (const Work *work, const gchar *suffix);
gchar *work_properties (const Work *work);

/* Ends the run if an `exact` contender's output is not the expected one. For
 * others it notes a turn that is not lossless, or a picture that is not alike.
 */
void work_check (
    const Work *work, const gchar *name, const CrImage *output, gboolean exact);

CrImage image_at (const GstVideoInfo *info, guint8 *data);

/* Enough frames of this size to overflow every cache. */
gint ring_length (gsize frame_bytes);

/* elements.c: a chain of elements, fed from a ring of frames. */
typedef enum
{
  FEED_PAGEABLE,
  FEED_OFFERED_POOL,
  FEED_CUDA,
} Feed;

/* `exact` is as in work_check. */
Contender chain_contender (const gchar *name, const Work *work, Feed feed,
    gboolean exact, const gchar *chain, ...) G_GNUC_PRINTF (5, 6);

/* cpupeers.c */
Contender memcpy_contender (const Work *work);
Contender scalar_contender (const Work *work);
Contender libyuv_contender (const Work *work);
Contender ffmpeg_contender (const Work *work);

/* scalar.c */
void scalar_half_turn (const guint8 *in, guint8 *out, gint width, gint height);

/* main.c: NULL, with a note, if the library is missing. */
gpointer find_peer_symbol (const gchar *library, const gchar *name);

/* The sections. */
void bench_cpu (void);
void bench_system (void);
void bench_pipelines (void);
void bench_quality (const gchar *photo);
void bench_turns (void);
void bench_formats (void);
void bench_angles (void);
void bench_tensor (void);
void bench_source (void);
void bench_turn_sweep (void);
void bench_warp_sweep (void);

/* gpu.c: waits for all work in the context of a buffer in CUDA memory. */
void gpu_wait_for (GstBuffer *buffer);
