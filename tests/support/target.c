/* SPDX-License-Identifier: LGPL-2.1-or-later */
#define _GNU_SOURCE
#include "target.h"

#include <dlfcn.h>

#include <gmodule.h>

#include "gstcrgpu.h"

typedef struct
{
  const gchar *path;
  Target targets;
  GTestFunc run;
} Test;

GST_PLUGIN_STATIC_DECLARE (cudarotate);

Target target;

static Test tests[1024];
static guint n_tests;
static GstContext *shared_context;
static gdouble comparisons, unknown_shares;
G_LOCK_DEFINE_STATIC (comparisons);

void
add_test (const gchar *path, Target targets, GTestFunc test)
{
  g_assert (n_tests < G_N_ELEMENTS (tests));
  tests[n_tests++] = (Test){ path, targets, test };
}

void
share_context (GstElement *element)
{
  if (target == ON_GPU && !shared_context) {
    g_autoptr (GstElement) maker =
        gst_object_ref_sink (gst_element_factory_make ("cudarotate", NULL));

    gst_util_set_object_arg (G_OBJECT (maker), "backend", "cuda");
    gst_element_set_state (maker, GST_STATE_PAUSED);
    shared_context = gst_element_get_context (maker, "gst.cuda.context");
    gst_element_set_state (maker, GST_STATE_NULL);
  }
  if (shared_context && element)
    gst_element_set_context (element, shared_context);
}

void
set_properties (GstElement *element, const gchar *properties)
{
  g_auto (GStrv) words = g_strsplit_set (properties, " =", -1);

  for (gint i = 0; words[i]; i += 2)
    gst_util_set_object_arg (G_OBJECT (element), words[i], words[i + 1]);
}

const gchar *
target_backend (void)
{
  return target == ON_CPU ? "cpu" : "cuda";
}

gint
rounds (gint quick)
{
  const gchar *effort = g_getenv ("CUDAROTATE_TEST_EFFORT");

  return MAX ((gint) (quick * (effort ? g_ascii_strtod (effort, NULL) : 1)), 1);
}

void
count_comparison (gdouble share_unknown)
{
  G_LOCK (comparisons);
  comparisons++;
  unknown_shares += share_unknown;
  G_UNLOCK (comparisons);
}

static void
check_comparisons (void)
{
  if (unknown_shares > 0) {
    g_test_message (
        "%.0f pictures had no expected value in %.1f%% of their samples",
        comparisons, 100 * unknown_shares / comparisons);
    g_assert_cmpfloat (unknown_shares / comparisons, <=, 0.2);
  }
  comparisons = unknown_shares = 0;
}

static gpointer
find_in_standin (const gchar *name)
{
  static GModule *driver;
  gpointer symbol;

  if (!driver)
    driver = g_module_open ("libcuda.so.1", 0);
  g_assert_true (driver && g_module_symbol (driver, name, &symbol));
  return symbol;
}

StandinCounts
driver_counts (void)
{
  if (target != ON_STANDIN)
    return (StandinCounts){ 0 };
  return ((StandinCounts (*) (void)) find_in_standin ("standin_counts")) ();
}

/* One of GStreamer's own threads may hold a pipeline a moment longer. */
void
assert_driver_objects (long expected)
{
  for (gint tries = 0;
       tries < 5000 && driver_counts ().live_objects != expected; tries++)
    g_usleep (1000);
  g_assert_cmpint (driver_counts ().live_objects, ==, expected);
}

void
driver_fail (StandinCall call, long passes, long failures)
{
  ((void (*) (StandinCall, long, long)) find_in_standin ("standin_fail")) (
      call, passes, failures);
}

static void
run_test (gconstpointer data)
{
  const Test *test = data;
  StandinCounts before = driver_counts ();

  if (target == ON_GPU && gst_cr_gpu_find_obstacle ()) {
    g_test_skip (gst_cr_gpu_find_obstacle ());
    return;
  }
  /* Else a test could pass as run on a GPU that is not there. */
  g_assert_true (
      target == ON_STANDIN || !dlsym (RTLD_DEFAULT, "standin_counts"));
  share_context (NULL);
  test->run ();
  check_comparisons ();
  assert_driver_objects (before.live_objects);
}

int
main (int argc, char **argv)
{
  const gchar *name = g_getenv ("CUDAROTATE_TEST_TARGET");
  int result;

  target = g_strcmp0 (name, "gpu") == 0  ? ON_GPU
      : g_strcmp0 (name, "standin") == 0 ? ON_STANDIN
                                         : ON_CPU;
  if (target == ON_CPU)
    g_setenv ("CUDA_VISIBLE_DEVICES", "", TRUE);

  gst_init (NULL, NULL);
  /* The plugin scanner could not load a build with a sanitizer. */
  GST_PLUGIN_STATIC_REGISTER (cudarotate);
  /* It makes contexts as it loads, which no test should count. */
  if (target == ON_STANDIN)
    gst_object_unref (gst_plugin_load_by_name ("nvcodec"));
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < n_tests; i++) {
    if (tests[i].targets & target)
      g_test_add_data_func (tests[i].path, &tests[i], run_test);
  }
  result = g_test_run ();
  g_clear_pointer (&shared_context, gst_context_unref);
  /* This is when the leaks tracer reports. */
  gst_deinit ();
  return result;
}
