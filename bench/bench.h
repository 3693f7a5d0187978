/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The benchmark: each row times cudarotate and its peers in turn, in one run.
 */
#pragma once

#include "config.h"

#include "gstcrformat.h"
#include "gstcrengine.h"
#include "gstcrenums.h"

#define MAX_CONTENDERS 50

typedef struct
{
  const gchar *name;
  void (*run) (gpointer data, gint frame);
  void (*finish) (gpointer data); /* optional: waits for the frames so far */
  gpointer data;
  GDestroyNotify free;
} Contender;

/* The first contender is cudarotate. One named "copy" is the speed limit. Of
 * several with one name, the fastest counts. */
typedef struct
{
  gchar *name;
  gsize bytes; /* read and written for one frame */
  Contender contenders[MAX_CONTENDERS];
  gint n_contenders;
  gboolean lacks_first;
  gboolean brief; /* fewer and shorter passes, for sections with many rows */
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
  const gchar *settings; /* further properties, as in a launch line */
  const gchar *moving; /* a property that takes a new value on every frame */
  const gchar *to; /* the output's format, if it is another */
  gint to_width, to_height; /* 0 for the upright size */
  gboolean crops; /* it reads no more than it writes */
  const gchar *colorimetry, *to_colorimetry; /* NULL for BT.601 or sRGB */
  gboolean interlaced;
  gboolean to_gl; /* the output is textures */
  gint regions; /* boxes, each cut out to a float16 tensor */
  gboolean shakes; /* the frames do, and cudastabilize takes them */
} Task;

#define UHD .width = 3840, .height = 2160
#define FULL_HD .width = 1920, .height = 1080
#define QUARTER_TURN .direction = GST_VIDEO_ORIENTATION_90R

/* report.c */
void report_start (const gchar *section);
void report_note (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
void report_figure (const gchar *name, gdouble value, const gchar *unit);
/* The run goes on, but ends with a failing status. */
void report_failure (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
gboolean report_has_failures (void);

/* The geometric mean of the section's ratios to `peer`, and the worst five. */
void report_summary (const gchar *peer);

/* Only the rows whose names match the expression are measured. */
void report_choose_rows (GRegex *names);
gboolean report_wants (const gchar *row);
gboolean report_write_json (const gchar *path, GError **error);

/* Ignores a contender without a name, which is how a peer says "not here". */
void row_add (Row *row, Contender contender);

/* Times the row, prints it, and frees what it holds. */
void row_measure (Row *row);

/* Microseconds a frame, roughly and quickly. Frees the contender. */
gdouble contender_time (Contender contender);

/* peers/scalar.c */
void scalar_half_turn (const guint8 *in, guint8 *out, gint width, gint height);

/* main.c: NULL, with a note, if the library is missing. */
gpointer find_peer_symbol (const gchar *library, const gchar *name);

/* What the drawn sections start from. */
guint32 bench_seed (void);

/* The sections. */
void bench_drawn_stock (void);
void bench_drawn (void);
void bench_whole_jobs (void);
void bench_colour (void);
void bench_cpu_drawn (void);
void bench_cpu_colour (void);
void bench_cpu (void);
void bench_system (void);
void bench_pipelines (void);
void bench_quality (const gchar *photo);
void bench_turns (void);
void bench_formats (void);
void bench_angles (void);
void bench_gray (void);
void bench_tensor (void);
void bench_source (void);
void bench_turn_sweep (void);
void bench_tile_sweep (void);
void bench_convert (void);
void bench_pairs (void);
void bench_scale (void);
void bench_lens (void);
void bench_views (void);
void bench_models (void);
void bench_neighbours (void);
void bench_video_angles (void);
void bench_cliffs (void);
void bench_stabilize (void);
void bench_cpu_stabilize (void);
void bench_cpu_convert (void);
void bench_cpu_pairs (void);
void bench_cpu_scale (void);
void bench_cpu_lens (void);
void bench_cpu_views (void);
void bench_cpu_models (void);
void bench_cpu_angles (void);
void bench_cpu_cliffs (void);
void bench_player (void);
void bench_cpu_fields (void);
void bench_field_quality (void);

/* gpu.c: waits for all work in the context of a buffer in CUDA memory. */
void gpu_wait_for (GstBuffer *buffer);
