/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where a run of the tests computes, which CUDAROTATE_TEST_TARGET names. */
#pragma once

#include <gst/gst.h>

#include "../standin/standin.h"

typedef enum
{
  ON_CPU = 1,
  ON_STANDIN = 2,
  ON_GPU = 4,
  ON_CUDA = ON_STANDIN | ON_GPU,
  ON_ALL = ON_CPU | ON_CUDA,
} Target;

extern Target target;

/* Registers a test for those targets. One for a real GPU is skipped where there
 * is none. */
void add_test (const gchar *path, Target targets, GTestFunc test);

#define TEST(suite, name, targets) \
  static void test_##name (void); \
  __attribute__ ((constructor)) static void register_##name (void) \
  { \
    add_test ("/" #suite "/" #name, targets, test_##name); \
  } \
  static void test_##name (void)

/* A real context takes half a second to make, so elements there share one. */
void share_context (GstElement *element);

/* As they would stand in a launch line, without quotes. */
void set_properties (GstElement *element, const gchar *properties);

/* "cpu" or "cuda". */
const gchar *target_backend (void);

/* How many random cases to try: `quick`, times CUDAROTATE_TEST_EFFORT. */
gint rounds (gint quick);

/* Notes what share of a picture had no expected value. A test fails if that is
 * more than a fifth, on average. */
void count_comparison (gdouble share_unknown);

#define random_int(low, high) g_test_rand_int_range (low, (high) + 1)
#define random_item(array) (array)[random_int (0, G_N_ELEMENTS (array) - 1)]

/* All zero on other targets than the stand-in. */
StandinCounts driver_counts (void);
void assert_driver_objects (long expected);
void driver_fail (StandinCall call, long passes, long failures);
