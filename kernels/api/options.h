/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a caller of the library has set: a list of numbers for each row of the
 * table of settings, and for each of the library's own. */
#pragma once

#include "api/settings.h"
#include "core/failure.h"

typedef enum
{
  CR_OPTION_CORNERS,
  CR_OPTION_BACKGROUND,
  CR_OPTION_SCALE,
  CR_OPTION_MEAN,
  CR_OPTION_STD,
  CR_OPTION_CHANNEL_ORDER,
  CR_OPTION_LENS_MODEL,
  CR_OPTION_LENS_MATRIX,
  CR_OPTION_LENS_DISTORTION,
  CR_OPTION_LENS_SIZE,
  CR_OPTION_LENS_RECTIFICATION,
  CR_OPTION_LENS_NEW_MATRIX,
  CR_OPTION_N_THREADS,
  CR_N_OWN_OPTIONS /* the table's rows follow */
} CrOption;

#define CR_N_OPTIONS (CR_N_OWN_OPTIONS + CR_MAX_SETTINGS)

/* A grid has no more rows of blocks. */
#define CR_MAX_BATCH 65535

/* Starts as zeros. A list keeps its numbers when it is unset, so that setting
 * them again neither allocates nor counts as a change. */
typedef struct
{
  int count[CR_N_OPTIONS]; /* 0 for the default */
  double *numbers[CR_N_OPTIONS];
  int room[CR_N_OPTIONS];

  int latched_count[CR_N_OPTIONS];
  bool numbers_changed;
} CrOptions;

void cr_options_reset (CrOptions *options);
void cr_options_free (CrOptions *options);

/* In a name, _ stands for -. No numbers, or no text, is the default. */
bool cr_options_set_numbers (CrOptions *options, const char *name,
    const double *numbers, size_t count, CrFailure *failure);
bool cr_options_set_text (
    CrOptions *options, const char *name, const char *text, CrFailure *failure);

/* Returns whether anything differs from the call before. */
bool cr_options_latch (CrOptions *options);

/* Number `index` of a list, or its only one. */
static inline double
cr_option (const CrOptions *options, int option, int index, double otherwise)
{
  const int count = options->count[option];

  return count ? options->numbers[option][count > 1 ? index : 0] : otherwise;
}

/* NULL after the last. */
const char *cr_option_name (int option);

/* Whether an option has a value for each item. */
bool cr_options_vary (const CrOptions *options, int option);

/* Whether an option only moves the content about in the output. */
bool cr_option_only_places (int option);

/* Fails unless each option has one value, or one for each of `n_items`. */
bool cr_options_check_items (
    const CrOptions *options, int n_items, CrFailure *failure);

/* Writes one item's value, if there is one, and CrSettings has a field for it.
 */
void cr_options_apply (
    const CrOptions *options, int option, int item, CrSettings *settings);

bool cr_options_lens (
    const CrOptions *options, CrSize in, CrLens *lens, CrFailure *failure);
