/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Views of a sphere in float64, written from the manual. */
#pragma once

#include "../picture.h"

/* The properties of a view, by their nicks, and the output's size. */
typedef struct
{
  const gchar *input, *output;
  gdouble input_fov, output_fov, mount_pitch, yaw, pitch, roll;
  gint width, height;
} Look;

#define LOOK(...) \
  ((Look){ .input = "equirect", \
      .output = "flat", \
      .input_fov = 180, \
      .width = 240, \
      .height = 136, \
      __VA_ARGS__ })

/* A direction from the camera, of length 1. */
typedef struct
{
  gdouble x, y, z;
} Direction;

/* Any output projection, field of view and turn. */
Look random_look (const gchar *input);

/* As they would stand in a launch line. */
gchar *look_properties (const Look *look);

/* What a point of the output shows. FALSE if it lies past a pole. */
gboolean look_direction (
    const Look *look, gdouble x, gdouble y, Direction *direction);

/* Where an input has a direction, and the other way round. */
void look_locate (const Look *look, const GstVideoInfo *in, Direction direction,
    gdouble *x, gdouble *y);
Direction look_source (
    const Look *look, const GstVideoInfo *in, gdouble x, gdouble y);
