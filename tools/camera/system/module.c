/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From version 0.13 on, a control device adds and removes devices. Before that
 * they are made only as the module loads, so it is loaded again. Nothing goes
 * in /etc/modprobe.d, where the last file's list of devices would win. */
#include "system/module.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system/problem.h"
#include "system/spawn.h"

#define MODULE "v4l2loopback"
#define MODULE_FOLDER "/sys/module/" MODULE
#define CONTROL_DEVICE "/dev/" MODULE

/* Above the numbers that cameras get, and below 64, where Firefox stops. */
#define FIRST_NUMBER 50
#define MOST_DEVICES_AT_LOAD 8

/* OBS gets its device by loading the module, which it cannot once we have. So
 * we make one for it too, which no app lists until it is written to. */
#define SPARE_NAME "Spare virtual camera"

/* udev opens each new device for a moment, and run needs one to let go. */
#define BUSY_TRIES 20
#define BUSY_PAUSE_US (G_USEC_PER_SEC / 5)

/* The control device's interface, which has no installed header. Every version
 * knows these numbers. */
#define CONTROL_ADD 0x4C80
#define CONTROL_REMOVE 0x4C81

typedef struct
{
  gint32 number, capture_number;
  gchar label[32];
  guint32 size_limits[4];
  gint32 max_buffers, max_openers, debug, announces_all_caps;
} ControlRequest;

/* The module's parameters that have one value for each device. */
typedef struct
{
  GString *numbers, *labels, *exclusive_caps;
  gint count;
} Lineup;

static gint
get_number (const Device *device)
{
  return atoi (device->path + strlen ("/dev/video"));
}

static gint
find_free_number (gint first)
{
  for (gint number = first;; number++) {
    g_autofree gchar *path = g_strdup_printf ("/dev/video%d", number);

    if (!g_file_test (path, G_FILE_TEST_EXISTS))
      return number;
  }
}

static gint
compare_buses (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(Device *const *) a)->bus, (*(Device *const *) b)->bus);
}

/* The module's devices but ours, in its own order, which their bus tells. */
static GPtrArray *
find_other_devices (void)
{
  GPtrArray *devices = device_probe_all (NULL);

  for (guint i = devices->len; i-- > 0;) {
    const Device *device = devices->pdata[i];

    if (!device->is_loopback || device_is_our_loopback (device))
      g_ptr_array_remove_index (devices, i);
  }
  g_ptr_array_sort (devices, compare_buses);
  return devices;
}

/* NULL if the module is not loaded. */
static gchar *
read_parameter (const gchar *name)
{
  g_autofree gchar *path =
      g_build_filename (MODULE_FOLDER, "parameters", name, NULL);
  gchar *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL) ? g_strchomp (text)
                                                       : NULL;
}

static void
line_up (Lineup *lineup, gint number, const gchar *label, gboolean is_exclusive)
{
  const gchar *comma = lineup->count++ ? "," : "";

  g_string_append_printf (lineup->numbers, "%s%d", comma, number);
  g_string_append_printf (lineup->labels, "%s%s", comma, label);
  g_string_append_printf (lineup->exclusive_caps, "%s%d", comma, is_exclusive);
}

static gboolean
has_exclusive_caps (const Device *device)
{
  g_autofree gchar *flags = read_parameter ("exclusive_caps");
  const gchar *dash = strrchr (device->bus, '-');
  gsize place = dash ? 2 * atoi (dash + 1) : 0;

  /* The flags read as in "Y,N,N". */
  return flags && place < strlen (flags) && flags[place] == 'Y';
}

/* The modprobe command that makes these devices again as they are now, with or
 * without ours. */
static GStrv
describe_load (const GPtrArray *others, gboolean has_ours)
{
  static const gchar *const shared[] = { "max_buffers", "max_openers",
    "max_width", "max_height", "debug" };
  g_autoptr (GString) numbers = g_string_new ("video_nr=");
  g_autoptr (GString) labels = g_string_new ("card_label=\"");
  g_autoptr (GString) exclusive_caps = g_string_new ("exclusive_caps=");
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();
  Lineup lineup = { numbers, labels, exclusive_caps, 0 };
  g_autofree gchar *count = NULL;

  for (guint i = 0; i < others->len; i++) {
    const Device *device = others->pdata[i];

    line_up (&lineup, get_number (device), device->card,
        has_exclusive_caps (device));
  }
  /* Browsers skip a device that also takes output. */
  if (has_ours)
    line_up (&lineup, find_free_number (FIRST_NUMBER), OUTPUT_NAME, TRUE);
  count = g_strdup_printf ("devices=%d", lineup.count);
  g_string_append_c (labels, '"');
  g_strv_builder_add_many (command, "modprobe", MODULE, count, numbers->str,
      labels->str, exclusive_caps->str, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (shared); i++) {
    g_autofree gchar *value = read_parameter (shared[i]),
                     *option = g_strconcat (shared[i], "=", value, NULL);

    if (value)
      g_strv_builder_add (command, option);
  }
  return g_strv_builder_end (command);
}

static gboolean
is_loaded (void)
{
  return g_file_test (MODULE_FOLDER, G_FILE_TEST_EXISTS);
}

static gboolean
unload (GError **error)
{
  for (gint i = 0; i < BUSY_TRIES && is_loaded (); i++)
    if (!spawn ((const gchar *[]){ "rmmod", MODULE, NULL }, NULL, NULL))
      g_usleep (BUSY_PAUSE_US);
  return !is_loaded () ||
      fail (error, PROBLEM_PASSING, "A program has a loopback device open.");
}

static gboolean
load_again (gboolean has_ours, GError **error)
{
  g_autoptr (GPtrArray) others = find_other_devices ();
  g_auto (GStrv) command = describe_load (others, has_ours);

  if (others->len + has_ours > MOST_DEVICES_AT_LOAD)
    return fail (error, PROBLEM_LASTING,
        MODULE " already has the %d devices that it can make.",
        MOST_DEVICES_AT_LOAD);
  return unload (error) && spawn ((const gchar *const *) command, NULL, error);
}

static gboolean
load_with_spare (GError **error)
{
  gint spare = find_free_number (FIRST_NUMBER);
  g_autofree gchar *numbers =
      g_strdup_printf ("video_nr=%d,%d", spare, find_free_number (spare + 1));
  const gchar *labels = "card_label=\"" SPARE_NAME "," OUTPUT_NAME "\"";

  return spawn ((const gchar *[]){ "modprobe", MODULE, numbers, labels,
                    "exclusive_caps=1,1", NULL },
      NULL, error);
}

static gboolean
control (gulong request, gulong argument, GError **error)
{
  gint fd = open (CONTROL_DEVICE, O_RDWR | O_CLOEXEC), result = -1,
       code = errno;

  for (gint i = 0; fd >= 0 && i < BUSY_TRIES; i++) {
    result = ioctl (fd, request, argument);
    code = errno;
    if (result >= 0 || code != EBUSY)
      break;
    g_usleep (BUSY_PAUSE_US);
  }
  if (fd >= 0)
    close (fd);
  if (result < 0 && code == EBUSY)
    return fail (error, PROBLEM_PASSING, "A program has the device open.");
  return result >= 0 ||
      fail (error, PROBLEM_LASTING, CONTROL_DEVICE " refuses: %s.",
          g_strerror (code));
}

static gboolean
has_control_device (void)
{
  return g_file_test (CONTROL_DEVICE, G_FILE_TEST_EXISTS);
}

/* What modprobe would do, with the options that its files give. */
static gchar *
plan_load (GError **error)
{
  gchar *plan = NULL;

  if (spawn ((const gchar *[]){ "modprobe", "--show-depends", MODULE, NULL },
          &plan, NULL))
    return plan;
  g_free (plan);
  fail (error, PROBLEM_LASTING,
      "This kernel has no " MODULE " module. Install " MODULE
      "-dkms and the kernel's headers, and run this again.");
  return NULL;
}

gboolean
module_check (GError **error)
{
  g_autofree gchar *plan = plan_load (error);

  return plan != NULL;
}

gboolean
module_add_device (GError **error)
{
  g_autofree gchar *plan = plan_load (error);
  g_autoptr (Device) ours = NULL;
  ControlRequest request = {
    .label = OUTPUT_NAME, .max_buffers = -1, .max_openers = -1, .debug = -1
  };

  if (!plan)
    return FALSE;
  /* Without options it would make a dummy device, which apps would list. */
  if (!is_loaded () && !g_regex_match_simple (MODULE "[^\n]*=", plan, 0, 0))
    return load_with_spare (error);
  if (!spawn ((const gchar *[]){ "modprobe", MODULE, NULL }, NULL, error))
    return FALSE;
  ours = device_find_our_loopback ();
  if (ours)
    return TRUE;
  if (!has_control_device ())
    return load_again (TRUE, error);
  request.number = request.capture_number = find_free_number (FIRST_NUMBER);
  return control (CONTROL_ADD, (gulong) &request, error);
}

static gboolean
remove_device (const Device *device, GError **error)
{
  g_autoptr (GPtrArray) others = find_other_devices ();

  if (others->len == 0 ||
      (others->len == 1 &&
          g_str_equal (((Device *) others->pdata[0])->card, SPARE_NAME)))
    return unload (error);
  if (has_control_device ())
    return control (CONTROL_REMOVE, get_number (device), error);
  return load_again (FALSE, error);
}

gboolean
module_remove_device (const Device *device, GError **error)
{
  struct stat file;

  /* A device without permissions gets no new readers, and run lets go of it. */
  if (stat (device->path, &file) != 0 || chmod (device->path, 0) != 0)
    return device_fail_to_open (device->path, error);
  if (remove_device (device, error))
    return TRUE;
  chmod (device->path, file.st_mode & ALLPERMS);
  return FALSE;
}
