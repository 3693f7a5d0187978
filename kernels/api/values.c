/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "api/values.h"

#include <float.h>

#include "reference/values.h"

#define MAX_FLOAT16 65504

static const int argb_shifts[] = { 16, 8, 0, 24 };

static double
greatest (CrType type)
{
  static const double values[] = { 255, 65535, MAX_FLOAT16, FLT_MAX };

  return values[type];
}

static bool
is_code (double number, double most)
{
  return number >= 0 && number <= most && number == rint (number);
}

static bool
check_channels (
    const CrOptions *options, int option, int channels, CrFailure *failure)
{
  const int count = options->count[option];

  return count <= 1 || count == channels ||
      cr_refuse (failure, "%s has %d numbers, for %d channel%s",
          cr_option_name (option), count, channels, channels > 1 ? "s" : "");
}

bool
cr_values_read_color (
    const CrOptions *options, uint32_t *argb, CrFailure *failure)
{
  const int count = options->count[CR_OPTION_BACKGROUND];
  const double *numbers = options->numbers[CR_OPTION_BACKGROUND];

  for (int c = 0; c < count; c++) {
    if (count == 2 || !is_code (numbers[c], count == 1 ? UINT32_MAX : 255))
      return cr_refuse (failure,
          "background for video is 0xAARRGGBB, or the bytes of R, G, B and "
          "perhaps A");
    if (count == 1)
      *argb = (uint32_t) numbers[0];
    else
      *argb = (*argb & ~(0xffu << argb_shifts[c])) |
          (uint32_t) numbers[c] << argb_shifts[c];
  }
  return true;
}

bool
cr_values_read_background (const CrOptions *options, const CrFrameKind *in,
    CrValues *values, CrFailure *failure)
{
  const CrType type = in->side.type;
  const double first = cr_option (options, CR_OPTION_BACKGROUND, 0, 0);
  const bool is_color = options->count[CR_OPTION_BACKGROUND] == 1 &&
      type == CR_UINT8 && in->channels >= 3 && first > 255 &&
      is_code (first, UINT32_MAX);

  if (!check_channels (options, CR_OPTION_BACKGROUND, in->channels, failure))
    return false;
  for (int c = 0; c < in->channels; c++) {
    const double number = is_color
        ? (uint32_t) first >> argb_shifts[c] & 0xff
        : cr_option (options, CR_OPTION_BACKGROUND, c, 0);

    if (cr_type_is_float (type)
            ? isfinite (number) && fabs (number) > greatest (type)
            : !is_code (number, greatest (type)))
      return cr_refuse (failure, "background has %.10g, which %s cannot hold",
          number, cr_type_names[type]);
    values->background[c] =
        isnan (number) ? cr_float_of (CR_NAN_32) : (float) number;
  }
  return true;
}

static bool
check_range (const CrValues *values, double most_in, const CrFrameKind *out,
    CrFailure *failure)
{
  for (int c = 0; c < out->channels; c++) {
    if (values->std[c] == 0)
      return cr_refuse (
          failure, "std must not be 0, since values are divided by it");
    if (!((fabs (most_in * values->scale) + fabs (values->mean[c])) /
                fabs (values->std[c]) <=
            greatest (out->side.type)))
      return cr_refuse (failure,
          "scale, mean and std give values beyond %s in channel %d",
          cr_type_names[out->side.type], c);
  }
  return true;
}

bool
cr_values_read_normalization (const CrOptions *options, const CrFrameKind *in,
    const CrFrameKind *out, CrValues *values, CrFailure *failure)
{
  const bool to_floats = !out->format && cr_type_is_float (out->side.type);
  /* Video of any depth counts in bytes. */
  const double most_in = in->format      ? 255
      : cr_type_is_float (in->side.type) ? 1
                                         : greatest (in->side.type);

  values->normalizes = false;
  for (int i = CR_OPTION_SCALE; i <= CR_OPTION_STD; i++) {
    if (options->count[i] && !to_floats)
      return cr_refuse (
          failure, "%s needs an output of floats", cr_option_name (i));
    if (!check_channels (options, i, out->channels, failure))
      return false;
    values->normalizes |= options->count[i] > 0;
  }
  values->bgr = cr_option (options, CR_OPTION_CHANNEL_ORDER, 0, 0) != 0;
  if (values->bgr && out->channels < 3)
    return cr_refuse (failure,
        "channel-order needs an array of 3 or 4 channels as the output");

  values->scale =
      cr_option (options, CR_OPTION_SCALE, 0, to_floats ? 1 / most_in : 1);
  for (int c = 0; c < out->channels; c++) {
    values->mean[c] = cr_option (options, CR_OPTION_MEAN, c, 0);
    values->std[c] = cr_option (options, CR_OPTION_STD, c, 1);
  }
  return !to_floats || check_range (values, most_in, out, failure);
}
