/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames as plain numbers. They are read with GstVideo's unpackers, which share
 * nothing with the plugin's own description of the formats. */
#pragma once

#include <gst/video/video.h>

typedef struct
{
  GstVideoInfo info;
  gint n_components;
  gint width[4], height[4];
  gdouble *values[4];
  gdouble *slack[4]; /* codes that a sample may be off, beyond a tolerance */
} Picture;

#define AT(picture, c, x, y) \
  ((picture)->values[c][(gsize) (y) * (picture)->width[c] + (x)])

#define SLACK(picture, c, x, y) \
  ((picture)->slack[c][(gsize) (y) * (picture)->width[c] + (x)])

/* Loops over every sample, as c, x and y. */
#define FOR_EACH_SAMPLE(picture) \
  for (gint c = 0; c < (picture)->n_components; c++) \
    for (gint y = 0; y < (picture)->height[c]; y++) \
      for (gint x = 0; x < (picture)->width[c]; x++)

Picture *picture_new (const GstVideoInfo *info);
Picture *picture_read (GstBuffer *buffer, const GstVideoInfo *info);
void picture_free (Picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Picture, picture_free)

/* Random samples; alpha is opaque unless `translucent`. */
Picture *picture_new_noise (const GstVideoInfo *info, gboolean translucent);
Picture *picture_new_seeded_noise (
    const GstVideoInfo *info, gboolean translucent, guint32 seed);
Picture *picture_new_solid (
    const GstVideoInfo *info, const gdouble *components);

/* Less the pixels at the left, right, top and bottom. */
Picture *picture_cut (const Picture *picture, const gint crop[4]);

void picture_write (const Picture *picture, GstBuffer *buffer);
GstBuffer *picture_to_buffer (const Picture *picture);

gdouble picture_max (const Picture *picture, gint component);

/* Samples of `expected` that are NaN are not compared, but counted. The
 * tolerance is in 255ths of a component's range, and at least one code. */
void assert_pictures_near (
    const Picture *actual, const Picture *expected, gdouble tolerance);
#define assert_pictures_equal(actual, expected) \
  assert_pictures_near (actual, expected, 0)

GstVideoInfo video_info (GstVideoFormat format, gint width, gint height);

/* The formats in one structure of cudarotate's sink template, ending in 0. */
const GstVideoFormat *template_formats (gboolean cuda_memory);
GstVideoFormat random_format (gboolean cuda_memory);
