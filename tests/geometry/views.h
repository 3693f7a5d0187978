/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Views and lenses to try. */
#pragma once

#include <glib.h>

#include "geometry/map.h"

#define HD ((CrSize){ 1920, 1080, 1 })
#define UHD ((CrSize){ 3840, 2160, 1 })

#define assert_point(point, at_x, at_y, tolerance) \
  G_STMT_START \
  { \
    CrPoint actual = (point); \
    g_assert_cmpfloat_with_epsilon (actual.x, at_x, tolerance); \
    g_assert_cmpfloat_with_epsilon (actual.y, at_y, tolerance); \
  } \
  G_STMT_END

/* Calibrations of 16:9 cameras. */
typedef enum
{
  LENS_NONE,
  LENS_BARREL,
  LENS_RATIONAL,
  LENS_RECTIFIED,
  LENS_ACTION,
  LENS_CIRCULAR,
  N_LENSES,
} LensKind;

CrLens make_lens (LensKind kind);

gdouble draw (gdouble low, gdouble high);

/* Any orientation and lens, and often each other step before the crop. */
CrView draw_bent_view (void);

/* Draws a crop and an angle, and often leaves them be. */
void draw_crop_and_angle (CrView *view, CrSize in);

/* The natural size, or any other if the canvas scales. */
CrSize draw_output (const CrView *view, CrSize in);

/* The point must have an image. */
CrPoint to_input (const CrMap *map, gdouble x, gdouble y);
CrPoint to_output (const CrMap *map, gdouble x, gdouble y);

/* Whether a point of the output shows the input, give or take input pixels. */
gboolean shows_input (const CrMap *map, CrPoint point, gdouble slack);

void add_framing_tests (void);
void add_bent_tests (void);
void add_mesh_tests (void);
void add_files_tests (void);
