/* SPDX-License-Identifier: LGPL-2.1-or-later */
#define _GNU_SOURCE
#include "api/options.h"

#include <float.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cpu/workers.h"

#define N_CORNER_NUMBERS 8

/* clang-format off */
static const CrEnum channel_orders = { .values = (const CrEnumValue[]){
  { false, "rgb", "" }, { true, "bgr", "" }, { 0 } } };

static const CrEnum lens_models = { .values = (const CrEnumValue[]){
  { CR_LENS_PINHOLE, "pinhole", "" }, { CR_LENS_FISHEYE, "fisheye", "" }, { 0 } } };

static const CrEnum booleans = { .values = (const CrEnumValue[]){
  { false, "false", "" }, { true, "true", "" }, { 0 } } };

#define FINITE(text)      { text, .type = CR_SETTING_DOUBLE, .min = -DBL_MAX, .max = DBL_MAX }
#define ANY(text)         { text, .type = CR_SETTING_DOUBLE, .min = -INFINITY, .max = INFINITY }
#define WHOLE(text, a, b) { text, .type = CR_SETTING_INT, .min = (a), .max = (b) }
#define NAMED(text, list) { text, .type = CR_SETTING_ENUM, .values = &(list) }

static const struct
{
  CrSetting setting;
  int least, most; /* numbers in one value */
} own[CR_N_OWN_OPTIONS] = {
  [CR_OPTION_CORNERS] =            { FINITE ("corners"), N_CORNER_NUMBERS, N_CORNER_NUMBERS },
  [CR_OPTION_BACKGROUND] =         { ANY ("background"), 1, CR_MAX_CHANNELS },
  [CR_OPTION_SCALE] =              { FINITE ("scale"), 1, 1 },
  [CR_OPTION_MEAN] =               { FINITE ("mean"), 1, CR_MAX_CHANNELS },
  [CR_OPTION_STD] =                { FINITE ("std"), 1, CR_MAX_CHANNELS },
  [CR_OPTION_CHANNEL_ORDER] =      { NAMED ("channel-order", channel_orders), 1, 1 },
  [CR_OPTION_LENS_MODEL] =         { NAMED ("lens-model", lens_models), 1, 1 },
  [CR_OPTION_LENS_MATRIX] =        { FINITE ("lens-matrix"), 4, 9 },
  [CR_OPTION_LENS_DISTORTION] =    { FINITE ("lens-distortion"), 4, 8 },
  [CR_OPTION_LENS_SIZE] =          { WHOLE ("lens-size", 1, 1 << 20), 2, 2 },
  [CR_OPTION_LENS_RECTIFICATION] = { FINITE ("lens-rectification"), 9, 9 },
  [CR_OPTION_LENS_NEW_MATRIX] =    { FINITE ("lens-new-matrix"), 4, 9 },
  [CR_OPTION_N_THREADS] =          { WHOLE ("n-threads", 0, CR_MAX_WORKERS), 1, 1 },
};
/* clang-format on */

/* The row after the last has no name. */
static const CrSetting *
row (int option)
{
  return option < CR_N_OWN_OPTIONS
      ? &own[option].setting
      : &cr_setting_table[option - CR_N_OWN_OPTIONS];
}

const char *
cr_option_name (int option)
{
  return row (option)->name;
}

/* The numbers in each item's value, or 0 if all items share a value. */
static int
item_length (int option)
{
  if (option < CR_N_OWN_OPTIONS)
    return option == CR_OPTION_CORNERS ? N_CORNER_NUMBERS : 0;
  return row (option)->offset < offsetof (CrSettings, view) + sizeof (CrView);
}

bool
cr_options_vary (const CrOptions *options, int option)
{
  return options->count[option] > 1 && item_length (option) &&
      options->count[option] > item_length (option);
}

static bool
is_named (const char *name, const char *given)
{
  for (; *name && *name == (*given == '_' ? '-' : *given); name++)
    given++;
  return !*name && !*given;
}

static bool
find (const char *name, int *option, CrFailure *failure)
{
  for (*option = 0; name && row (*option)->name; ++*option) {
    if (is_named (row (*option)->name, name))
      return true;
  }
  return cr_refuse (failure, "There is no setting %.60s", name ? name : "NULL");
}

static bool
refuse_name (const char *name, const CrEnum *names, const char *given,
    int length, CrFailure *failure)
{
  char list[256] = "";

  for (const CrEnumValue *value = names->values; value->name; value++)
    snprintf (list + strlen (list), sizeof list - strlen (list), "%s%s",
        *list ? value[1].name ? ", " : " or " : "", value->name);
  return cr_refuse (failure, "%s must be %s, not \"%.*s\"", name, list,
      CR_MIN (length, 60), given);
}

static bool
check_number (int option, const char *name, double number, CrFailure *failure)
{
  const CrSetting *setting = row (option);
  char text[32];

  if (setting->type == CR_SETTING_ENUM) {
    for (const CrEnumValue *value = setting->values->values; value->name;
         value++) {
      if (value->value == number)
        return true;
    }
    return refuse_name (name, setting->values, text,
        snprintf (text, sizeof text, "%g", number), failure);
  }
  if (isinf (setting->max))
    return true;
  if (!isfinite (number))
    return cr_refuse (failure, "%s must be finite, not %g", name, number);
  if (number < setting->min || number > setting->max)
    return cr_refuse (failure, "%s must be from %.10g to %.10g, not %.10g",
        name, setting->min, setting->max, number);
  return setting->type == CR_SETTING_DOUBLE || number == rint (number) ||
      cr_refuse (failure, "%s must be a whole number, not %.10g", name, number);
}

static bool
check_count (int option, const char *name, size_t count, CrFailure *failure)
{
  const bool is_own = option < CR_N_OWN_OPTIONS;
  const size_t length = item_length (option),
               least = is_own ? own[option].least : 1,
               most = is_own ? own[option].most : 1;

  if (length && count > length * CR_MAX_BATCH)
    return cr_refuse (
        failure, "%s has values for over %d frames", name, CR_MAX_BATCH);
  if (length ? count % length == 0 : count >= least && count <= most)
    return true;
  if (least < most)
    return cr_refuse (failure, "%s takes %zu to %zu numbers, not %zu", name,
        least, most, count);
  return cr_refuse (failure, "%s takes %zu value%s, not %zu", name, least,
      least > 1 ? "s" : "", count);
}

static bool
store (CrOptions *options, int option, const double *numbers, int count)
{
  const size_t bytes = count * sizeof *numbers;

  if (count > 0 && count > options->room[option]) {
    double *larger = realloc (options->numbers[option], bytes);

    if (!larger)
      return false;
    options->numbers[option] = memcpy (larger, numbers, bytes);
    options->room[option] = count;
    options->numbers_changed = true;
  } else if (count && memcmp (options->numbers[option], numbers, bytes) != 0) {
    memcpy (options->numbers[option], numbers, bytes);
    options->numbers_changed = true;
  }

  /* Two names may share a field. */
  for (int i = CR_N_OWN_OPTIONS; option >= CR_N_OWN_OPTIONS && row (i)->name;
       i++) {
    if (row (i)->offset == row (option)->offset)
      options->count[i] = 0;
  }
  options->count[option] = count;
  return true;
}

static bool
set (CrOptions *options, int option, const char *name, const double *numbers,
    size_t count, CrFailure *failure)
{
  if (count && !numbers)
    return cr_refuse (failure, "The numbers for %s are NULL", name);
  if (count && !check_count (option, name, count, failure))
    return false;
  for (size_t i = 0; i < count; i++) {
    if (!check_number (option, name, numbers[i], failure))
      return false;
  }
  return store (options, option, numbers, (int) count) ||
      cr_fail_for_memory (failure);
}

bool
cr_options_set_numbers (CrOptions *options, const char *name,
    const double *numbers, size_t count, CrFailure *failure)
{
  int option;

  return find (name, &option, failure) &&
      set (options, option, name, numbers, count, failure);
}

/* The caller's locale may write fractions with a comma. */
static bool
parse_number (const char *word, int length, double *number)
{
  const locale_t plain = newlocale (LC_ALL_MASK, "C", (locale_t) 0);
  char *end = NULL;

  if (plain) {
    *number = strtod_l (word, &end, plain);
    freelocale (plain);
  }
  return end == word + length;
}

static bool
parse_word (int option, const char *name, const char *word, int length,
    double *number, CrFailure *failure)
{
  const CrEnum *names = row (option)->type == CR_SETTING_BOOLEAN
      ? &booleans
      : row (option)->values;

  for (int i = 0; names && names->values[i].name; i++) {
    const CrEnumValue *value = &names->values[i];

    if (strncmp (value->name, word, length) == 0 && !value->name[length]) {
      *number = value->value;
      return true;
    }
  }
  if (length > 0 && parse_number (word, length, number))
    return true;
  return names ? refuse_name (name, names, word, length, failure)
               : cr_refuse (failure, "%s must be a number, not \"%.*s\"", name,
                     CR_MIN (length, 60), word);
}

/* GStreamer writes a list between angle brackets. */
#define BLANKS " <>"

static bool
parse (int option, const char *name, const char *text, double *numbers,
    size_t count, CrFailure *failure)
{
  for (size_t i = 0; i < count; i++) {
    const char *word = text + strspn (text, BLANKS);
    size_t length = strcspn (word, ",");

    text = word + length + 1;
    while (length > 0 && strchr (BLANKS, word[length - 1]))
      length--;
    if (!parse_word (option, name, word, (int) CR_MIN (length, 1024),
            &numbers[i], failure))
      return false;
  }
  return true;
}

bool
cr_options_set_text (
    CrOptions *options, const char *name, const char *text, CrFailure *failure)
{
  double few[16], *numbers = few;
  size_t count = text != NULL;
  int option;
  bool done;

  if (!find (name, &option, failure))
    return false;
  for (const char *at = text; at && *at; at++)
    count += *at == ',';
  if (count > sizeof few / sizeof *few &&
      !(numbers = calloc (count, sizeof *few)))
    return cr_fail_for_memory (failure);
  done = parse (option, name, text, numbers, count, failure) &&
      set (options, option, name, numbers, count, failure);
  if (numbers != few)
    free (numbers);
  return done;
}

void
cr_options_reset (CrOptions *options)
{
  memset (options->count, 0, sizeof options->count);
}

void
cr_options_free (CrOptions *options)
{
  for (int i = 0; i < CR_N_OPTIONS; i++)
    free (options->numbers[i]);
}

bool
cr_options_latch (CrOptions *options)
{
  const bool changed = options->numbers_changed ||
      memcmp (options->latched_count, options->count, sizeof options->count) !=
          0;

  if (changed)
    memcpy (options->latched_count, options->count, sizeof options->count);
  options->numbers_changed = false;
  return changed;
}

bool
cr_options_check_items (
    const CrOptions *options, int n_items, CrFailure *failure)
{
  for (int i = 0; row (i)->name; i++) {
    const int values = cr_options_vary (options, i)
        ? options->count[i] / item_length (i)
        : n_items;

    if (values != n_items)
      return cr_refuse (failure, "%s has %d values, for %d frame%s",
          row (i)->name, values, n_items, n_items > 1 ? "s" : "");
  }
  return true;
}

void
cr_options_apply (
    const CrOptions *options, int option, int item, CrSettings *settings)
{
  const int count = options->count[option];

  if (count && option >= CR_N_OWN_OPTIONS)
    cr_setting_set (
        row (option), settings, cr_option (options, option, item, 0));
  else if (count && option == CR_OPTION_CORNERS)
    memcpy (settings->view.corners,
        options->numbers[option] + item * N_CORNER_NUMBERS % count,
        sizeof settings->view.corners);
}

bool
cr_option_only_places (int option)
{
  const size_t field = row (option)->offset;

  return option >= CR_N_OWN_OPTIONS &&
      field >= offsetof (CrSettings, view.angle) &&
      field <= offsetof (CrSettings, view.pan_y) &&
      field != offsetof (CrSettings, view.canvas);
}

static bool
read_matrix (
    const CrOptions *options, int option, double m[9], CrFailure *failure)
{
  const double *v = options->numbers[option];
  const int count = options->count[option];

  if (count == 4)
    memcpy (m, (const double[]){ v[0], 0, v[2], 0, v[1], v[3], 0, 0, 1 },
        9 * sizeof *m);
  else if (count == 9)
    memcpy (m, v, 9 * sizeof *m);
  return ((count == 4 || count == 9) && cr_is_camera_matrix (m) &&
             cr_has_focal_lengths (m)) ||
      cr_refuse (failure,
          "%s needs fx, fy, cx and cy, or the rows (fx, 0, cx), (0, fy, cy) "
          "and "
          "(0, 0, 1), with positive focal lengths",
          row (option)->name);
}

bool
cr_options_lens (
    const CrOptions *options, CrSize in, CrLens *lens, CrFailure *failure)
{
  const int n_terms = options->count[CR_OPTION_LENS_DISTORTION];
  int given = 0;

  for (int i = CR_OPTION_LENS_MODEL; i <= CR_OPTION_LENS_NEW_MATRIX; i++)
    given |= options->count[i];
  if (!given)
    return true;

  *lens = (CrLens){
    .model = (CrLensModel) cr_option (
        options, CR_OPTION_LENS_MODEL, 0, CR_LENS_PINHOLE),
    .width = (int) cr_option (options, CR_OPTION_LENS_SIZE, 0, in.width),
    .height = (int) cr_option (options, CR_OPTION_LENS_SIZE, 1, in.height),
  };
  for (int i = 0; i < n_terms; i++)
    lens->distortion[i] = cr_option (options, CR_OPTION_LENS_DISTORTION, i, 0);
  for (int i = 0; i < 9; i++)
    lens->rectification[i] =
        cr_option (options, CR_OPTION_LENS_RECTIFICATION, i, i % 4 == 0);

  if (lens->model == CR_LENS_FISHEYE && n_terms > 4)
    return cr_refuse (failure,
        "lens-distortion takes 4 numbers for a fisheye, not %d", n_terms);
  if (!cr_is_rotation (lens->rectification))
    return cr_refuse (failure, "lens-rectification is not a rotation");
  return read_matrix (options, CR_OPTION_LENS_MATRIX, lens->camera, failure) &&
      read_matrix (options,
          options->count[CR_OPTION_LENS_NEW_MATRIX] ? CR_OPTION_LENS_NEW_MATRIX
                                                    : CR_OPTION_LENS_MATRIX,
          lens->projection, failure);
}
