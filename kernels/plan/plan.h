/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Turns maps and formats into a job, all but its images. */
#pragma once

#include "geometry/map.h"
#include "core/job.h"

typedef enum
{
  CR_TENSOR_FLOAT32,
  CR_TENSOR_FLOAT16,
  CR_TENSOR_UINT8,
} CrTensorType;

typedef enum
{
  CR_TENSOR_NCHW,
  CR_TENSOR_NHWC,
} CrTensorLayout;

/* A float is (byte * scale - mean) / std, by output channel. */
typedef struct
{
  CrTensorType type;
  CrTensorLayout layout;
  bool bgr;
  double scale, mean[3], std[3];
  bool planes_apart; /* NCHW's are three planes of the image, not one */
  int batch; /* 1 or more; items beyond the scene's maps are zero */
} CrTensorFormat;

typedef struct
{
  CrEncoding from, to; /* `to` is unused for a tensor */
  const CrTensorFormat *tensor; /* NULL for a picture */
  CrSize in, out;
  const CrMap *maps; /* one, but for a batch */
  int n_maps;
  bool once; /* a tensor's next frame will have other maps */
  CrFilter filter;
  bool antialias;
  CrBorder border;
  uint32_t background; /* 0xAARRGGBB, in sRGB */
  bool premultiplied; /* colour is already weighted by alpha */
  /* 1 where a crop meta starts on the second luma pixel of a chroma sample. The
   * source image then starts with that chroma sample. */
  int phase_x, phase_y;

  /* For one field of an interlaced picture. Its 4:2:0 chroma lies so many rows
   * below the encoding's site, and the source's may have a row too few. */
  bool is_field, lacks_chroma_row;
  double from_chroma_drop, to_chroma_drop;
} CrScene;

/* The job points at `tables`. Returns false if memory has run out. */
bool cr_plan (const CrScene *scene, CrTables *tables, CrJob *job);

/* For an array, whose job has its sides, its size and its values already. The
 * scene's encodings are unused, and it has one map or one for each item. */
bool cr_plan_array (const CrScene *scene, CrTables *tables, CrJob *job);

/* Completes a job for the CPU, which reads the tables that a GPU may derive.
 * Returns false if memory has run out. */
bool cr_plan_tables (CrJob *job);

/* Of (value * scale - mean) / std. */
CrNormalization cr_normalization_new (double scale, double mean, double std);

/* Whether a map only orients its window. */
bool cr_map_is_turn (const CrMap *map, CrSize out);

/* One contiguous plane, without its address. */
CrImage cr_tensor_image (const CrTensorFormat *tensor, int width, int height);

/* Whether the output is the input. */
bool cr_job_is_copy (const CrJob *job);

/* A few words for a log. */
const char *cr_job_describe (const CrJob *job);
