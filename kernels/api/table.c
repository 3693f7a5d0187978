/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The table of settings. A row here makes a property of the elements, a name
 * for cr_set and a keyword in Python. Names and enums' values are public. */
#include "api/settings.h"

#include <float.h>
#include <limits.h>

/* clang-format off */
const CrEnum cr_directions = { "Direction", (const CrEnumValue[]){
  { CR_DIRECTION_IDENTITY, "identity", "No change" },
  { CR_DIRECTION_90R, "90r", "A quarter turn clockwise" },
  { CR_DIRECTION_180, "180", "A half turn" },
  { CR_DIRECTION_90L, "90l", "A quarter turn counter-clockwise" },
  { CR_DIRECTION_HORIZ, "horiz", "Exchange left and right" },
  { CR_DIRECTION_VERT, "vert", "Exchange top and bottom" },
  { CR_DIRECTION_UL_LR, "ul-lr", "Mirror in the diagonal from the upper left" },
  { CR_DIRECTION_UR_LL, "ur-ll", "Mirror in the diagonal from the upper right" },
  { CR_DIRECTION_AUTO, "auto", "Follow the image-orientation tag" },
  { CR_DIRECTION_CUSTOM, "custom", "No change" },
  { 0 } } };

static const CrEnum methods = { "Method", (const CrEnumValue[]){
  { CR_DIRECTION_IDENTITY, "none", "No change" },
  { CR_DIRECTION_90R, "clockwise", "A quarter turn clockwise" },
  { CR_DIRECTION_180, "rotate-180", "A half turn" },
  { CR_DIRECTION_90L, "counterclockwise", "A quarter turn counter-clockwise" },
  { CR_DIRECTION_HORIZ, "horizontal-flip", "Exchange left and right" },
  { CR_DIRECTION_VERT, "vertical-flip", "Exchange top and bottom" },
  { CR_DIRECTION_UL_LR, "upper-left-diagonal", "Mirror in the diagonal from the upper left" },
  { CR_DIRECTION_UR_LL, "upper-right-diagonal", "Mirror in the diagonal from the upper right" },
  { CR_DIRECTION_AUTO, "automatic", "Follow the image-orientation tag" },
  { 0 } } };

static const CrEnum flips = { "Flip", (const CrEnumValue[]){
  { 0, "none", "No mirror" },
  { CR_FLIP_X, "horizontal", "Exchange left and right" },
  { CR_FLIP_Y, "vertical", "Exchange top and bottom" },
  { 0 } } };

static const CrEnum canvases = { "Canvas", (const CrEnumValue[]){
  { CR_CANVAS_KEEP, "keep", "The upright frame's size; corners are cut" },
  { CR_CANVAS_EXPAND, "expand", "Grow so that nothing is lost" },
  { CR_CANVAS_CROP, "crop", "Shrink until no background shows, without scaling" },
  { CR_CANVAS_FIT, "fit", "Scale the whole picture into the output, with bars" },
  { CR_CANVAS_FILL, "fill", "Scale until no background shows" },
  { CR_CANVAS_STRETCH, "stretch", "Scale to the output, giving up the shape" },
  { CR_CANVAS_CROP_FIT, "crop-fit", "What crop leaves, scaled into the output, with bars" },
  { CR_CANVAS_AUTO, "auto", "As keep if the output has that size, and otherwise as fit" },
  { 0 } } };

const CrEnum cr_filters = { "Interpolation", (const CrEnumValue[]){
  { CR_FILTER_BILINEAR, "bilinear", "Blend 2x2 pixels" },
  { CR_FILTER_NEAREST, "nearest", "Take the nearest pixel" },
  { CR_FILTER_BICUBIC, "bicubic", "Catmull-Rom over 4x4 pixels" },
  { CR_FILTER_LANCZOS, "lanczos", "Three lobes over 6x6 pixels" },
  { 0 } } };

static const CrEnum borders = { "Border", (const CrEnumValue[]){
  { CR_BORDER_COLOR, "color", "The background colour" },
  { CR_BORDER_CLAMP, "clamp", "The nearest edge pixel" },
  { CR_BORDER_MIRROR, "mirror", "The picture, reflected" },
  { CR_BORDER_WRAP, "wrap", "The picture, repeated" },
  { 0 } } };

static const CrEnum input_projections = { "InputProjection", (const CrEnumValue[]){
  { CR_INPUT_FLAT, "flat", "An ordinary picture, or one that lens-file describes" },
  { CR_INPUT_FISHEYE, "fisheye", "An equidistant, centred fisheye of input-fov degrees" },
  { CR_INPUT_EQUIRECT, "equirect", "A whole sphere, 360 by 180 degrees" },
  { 0 } } };

static const CrEnum output_projections = { "OutputProjection", (const CrEnumValue[]){
  { CR_OUTPUT_FLAT, "flat", "An ordinary picture, in which straight lines stay straight" },
  { CR_OUTPUT_CYLINDER, "cylinder", "A panorama, in which upright lines stay straight" },
  { CR_OUTPUT_EQUIRECT, "equirect", "Longitude across and latitude down" },
  { 0 } } };
/* clang-format on */

#define FIELD(field) offsetof (CrSettings, field)
#define ENUM(field, values) FIELD (field), CR_SETTING_ENUM, 0, 0, &values
#define NUMBER(field, type, min, max) \
  FIELD (field), CR_SETTING_##type, min, max, NULL
#define DOUBLE(field, min, max) NUMBER (field, DOUBLE, min, max)
#define PIXELS(field) NUMBER (field, INT, 0, INT_MAX)

const CrSetting cr_setting_table[] = {
  { "video-direction", "Video direction",
      "The lossless turn that makes the picture upright; auto follows the "
      "image-orientation tag, and custom is identity",
      ENUM (direction, cr_directions) },
  { "method", "Method", "videoflip's older name for video-direction",
      ENUM (direction, methods) },
  { "flip", "Flip", "Mirror of the upright picture, before angle turns it",
      ENUM (flip, flips) },
  { "angle", "Angle",
      "Clockwise turn of the upright picture, in degrees. With canvas=keep it "
      "cuts corners: for whole quarter turns use video-direction or "
      "canvas=expand",
      DOUBLE (view.angle, -DBL_MAX, DBL_MAX) },
  { "canvas", "Canvas",
      "How the turned picture is sized and placed in the output",
      ENUM (view.canvas, canvases) },
  { "interpolation", "Interpolation", "The filter for free angles and scaling",
      ENUM (filter, cr_filters) },
  { "antialias", "Antialias",
      "Stretch the filter over all that an output pixel covers when shrinking",
      NUMBER (antialias, BOOLEAN, 0, 1) },
  { "border", "Border", "What lies outside the source picture",
      ENUM (border, borders) },
  { "background", "Background",
      "The colour for border=color, as 0xAARRGGBB in sRGB",
      NUMBER (background, UINT32, 0, UINT32_MAX) },
  { "center-x", "Center X",
      "The pivot for canvas=keep, as a fraction of the upright width from the "
      "left",
      DOUBLE (view.center_x, 0, 1) },
  { "center-y", "Center Y",
      "The pivot for canvas=keep, as a fraction of the upright height from the "
      "top",
      DOUBLE (view.center_y, 0, 1) },
  { "crop-left", "Crop left", "Pixels cut from the upright picture's left",
      PIXELS (view.crop_left) },
  { "crop-right", "Crop right", "Pixels cut from the upright picture's right",
      PIXELS (view.crop_right) },
  { "crop-top", "Crop top", "Pixels cut from the upright picture's top",
      PIXELS (view.crop_top) },
  { "crop-bottom", "Crop bottom",
      "Pixels cut from the upright picture's bottom",
      PIXELS (view.crop_bottom) },
  { "zoom", "Zoom", "Magnification about the output's centre",
      DOUBLE (view.zoom, 0.1, 100) },
  { "pan-x", "Pan X",
      "Where the view lies in the room that zoom or canvas=fill leaves (-1 = "
      "left, 1 = right)",
      DOUBLE (view.pan_x, -1, 1) },
  { "pan-y", "Pan Y",
      "Where the view lies in the room that zoom or canvas=fill leaves (-1 = "
      "top, 1 = bottom)",
      DOUBLE (view.pan_y, -1, 1) },
  { "lens-k1", "Lens k1",
      "The lens's first radial term, with half the diagonal as the focal "
      "length; negative straightens a barrel",
      DOUBLE (view.lens_k1, -DBL_MAX, DBL_MAX) },
  { "lens-k2", "Lens k2", "The lens's second radial term",
      DOUBLE (view.lens_k2, -DBL_MAX, DBL_MAX) },
  { "yaw", "Yaw", "Turns the view to the right, in degrees",
      DOUBLE (view.yaw, -DBL_MAX, DBL_MAX) },
  { "pitch", "Pitch", "Turns the view up, in degrees",
      DOUBLE (view.pitch, -DBL_MAX, DBL_MAX) },
  { "roll", "Roll", "Turns the view clockwise about its own axis, in degrees",
      DOUBLE (view.roll, -DBL_MAX, DBL_MAX) },
  { "mount-pitch", "Mount pitch",
      "Degrees by which the camera itself looks up: -90 on a ceiling. yaw then "
      "turns about the room's vertical",
      DOUBLE (view.mount_pitch, -DBL_MAX, DBL_MAX) },
  { "input-projection", "Input projection", "How the input shows the world",
      ENUM (view.input_projection, input_projections) },
  { "input-fov", "Input field of view",
      "A fisheye's degrees across the frame's shorter side, up to 360",
      DOUBLE (view.input_fov, -DBL_MAX, DBL_MAX) },
  { "output-projection", "Output projection", "How the output shows the world",
      ENUM (view.output_projection, output_projections) },
  { "output-fov", "Output field of view",
      "Degrees across the output's width: under 180 if flat, else up to 360 (0 "
      "= the input's where both are flat, else 90 if flat, or 360)",
      DOUBLE (view.output_fov, -DBL_MAX, DBL_MAX) },
  { "source-peak", "Source peak",
      "The light of HDR input, in cd/m2, that becomes SDR's white; lower is "
      "brighter (0 = what the caps state, or else 1000)",
      DOUBLE (source_peak, 0, 10000) },
  { 0 },
};

_Static_assert(sizeof cr_setting_table <= CR_MAX_SETTINGS * sizeof (CrSetting),
    "each row needs a property's number");
