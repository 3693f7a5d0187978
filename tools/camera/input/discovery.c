/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "input/discovery.h"

#include <glob.h>
#include <sys/stat.h>

#include "system/device.h"
#include "system/graph.h"
#include "system/problem.h"

typedef struct
{
  const Device *device;
  gchar *link; /* its name in /dev/v4l/by-id, or NULL */
  gboolean is_infrared;
} Sensor;

static gboolean
check_device (const Device *device, GError **error)
{
  if (device_is_our_loopback (device) || device->is_claimed)
    return fail (error, PROBLEM_LASTING,
        "%s is the corrected camera itself; 'cudarotate-camera list' shows the "
        "real ones.",
        device->path);
  if (device->needs_setup)
    return fail (error, PROBLEM_LASTING,
        "%s is only a part of a camera. Install PipeWire's libcamera plugin, "
        "and 'cudarotate-camera list' shows the whole.",
        device->path);
  /* After a replug, the number may be another kind of video device's. */
  return device->captures ||
      fail (error, PROBLEM_PASSING,
          "%s is not a camera; 'cudarotate-camera list' shows the cameras.",
          device->path);
}

static gboolean
leads_to (const gchar *path, dev_t number)
{
  struct stat target;

  return stat (path, &target) == 0 && target.st_rdev == number;
}

/* udev names a USB camera after its maker, model and serial number. */
static gchar *
find_link (const Device *device)
{
  gchar *name = NULL;
  glob_t links = { 0 };

  glob ("/dev/v4l/by-id/*", 0, NULL, &links);
  for (gsize i = 0; i < links.gl_pathc && !name; i++)
    if (leads_to (links.gl_pathv[i], device->number))
      name = g_path_get_basename (links.gl_pathv[i]);
  globfree (&links);
  return name;
}

static void
clear_sensor (gpointer data)
{
  g_free (((Sensor *) data)->link);
}

static GArray *
list_sensors (const GPtrArray *devices)
{
  GArray *sensors = g_array_new (FALSE, FALSE, sizeof (Sensor));

  g_array_set_clear_func (sensors, clear_sensor);
  for (guint i = 0; i < devices->len; i++) {
    const Device *device = devices->pdata[i];

    if (check_device (device, NULL)) {
      Sensor sensor = { device, find_link (device),
        !device->has_colour ||
            g_regex_match_simple ("(\\b|_)(IR|[Ii]nfrared)(\\b|_)",
                device->card, G_REGEX_RAW, 0) };

      g_array_append_val (sensors, sensor);
    }
  }
  return sensors;
}

static gboolean
is_better (const Sensor *sensor, const Sensor *than)
{
  if (sensor->is_infrared != than->is_infrared)
    return than->is_infrared;
  if (sensor->device->most_pixels != than->device->most_pixels)
    return sensor->device->most_pixels > than->device->most_pixels;
  return sensor < than;
}

static gboolean
are_one_device (const Sensor *a, const Sensor *b)
{
  return g_str_equal (a->device->bus, b->device->bus);
}

/* The interfaces of one USB device all claim its first name, and udev gives it
 * to whichever it saw last. A later name is one sensor's own. */
static const gchar *
find_claimed_link (const GArray *sensors, const Sensor *sensor)
{
  const gchar *first = NULL;

  for (guint i = 0; i < sensors->len; i++) {
    const Sensor *other = &g_array_index (sensors, Sensor, i);

    if (are_one_device (sensor, other) && other->link &&
        (!first || strcmp (other->link, first) < 0))
      first = other->link;
  }
  return sensor->link ? sensor->link : first;
}

static gchar *
number_id (const gchar *id, gint place)
{
  return place ? g_strdup_printf ("%s-sensor%d", id, place + 1) : g_strdup (id);
}

/* Of the sensors that share a name, the best one gets it, whichever has the
 * link today; the others get it with a number. */
static Camera *
make_camera (const GArray *sensors, const Sensor *sensor)
{
  const Device *device = sensor->device;
  const gchar *link = find_claimed_link (sensors, sensor);
  g_autofree gchar *card = g_strconcat (device->card, "-", device->bus, NULL);
  g_autofree gchar *link_id = NULL, *card_id = NULL;
  gint link_place = 0, card_place = 0;
  CameraKind kind = device->is_loopback ? CAMERA_LOOPBACK : CAMERA_V4L2;

  for (guint i = 0; i < sensors->len; i++) {
    const Sensor *other = &g_array_index (sensors, Sensor, i);

    if (are_one_device (sensor, other) && is_better (other, sensor)) {
      link_place += g_strcmp0 (find_claimed_link (sensors, other), link) == 0;
      card_place += g_str_equal (other->device->card, device->card);
    }
  }
  if (sensor->is_infrared || link_place)
    kind = CAMERA_AUXILIARY;
  link_id = link ? number_id (link, link_place) : NULL;
  card_id = number_id (card, card_place);
  return camera_new (kind, device->path, device->card, link ? link_id : card_id,
      link ? card_id : NULL);
}

static GPtrArray *
make_cameras (const GPtrArray *devices)
{
  g_autoptr (GArray) sensors = list_sensors (devices);
  GPtrArray *cameras =
      g_ptr_array_new_with_free_func ((GDestroyNotify) camera_free);

  for (guint i = 0; i < sensors->len; i++)
    g_ptr_array_add (
        cameras, make_camera (sensors, &g_array_index (sensors, Sensor, i)));
  return cameras;
}

/* libcamera offers USB cameras a second time, with the card as their nick. */
static gboolean
is_listed (const GPtrArray *cameras, const GraphNode *node)
{
  for (guint i = 0; i < cameras->len; i++) {
    const Camera *camera = cameras->pdata[i];
    g_autofree gchar *nick = g_strdelimit (g_strdup (camera->name), ":", ' ');

    if (camera->kind != CAMERA_PIPEWIRE &&
        g_strcmp0 (graph_node_get (node, "node.nick"), nick) == 0)
      return TRUE;
  }
  return FALSE;
}

/* The role is how the camera portal, too, tells a camera from a screen. */
static gboolean
is_foreign_camera (const GraphNode *node)
{
  const gchar *name = graph_node_get (node, "node.name");

  return g_strcmp0 (graph_node_get (node, "media.class"), "Video/Source") ==
      0 &&
      g_strcmp0 (graph_node_get (node, "media.role"), "Camera") == 0 && name &&
      !g_str_equal (name, OUTPUT_NAME) &&
      !graph_node_get (node, OUTPUT_STATE_KEY) &&
      !graph_node_get (node, "api.v4l2.path");
}

static void
add_nodes (GPtrArray *cameras)
{
  g_autoptr (Graph) graph = graph_new (NULL, NULL);

  for (const GList *item = graph_get_nodes (graph); item; item = item->next) {
    const gchar *name = graph_node_get (item->data, "node.name"),
                *description = graph_node_get (item->data, "node.description");

    if (is_foreign_camera (item->data) && !is_listed (cameras, item->data))
      g_ptr_array_add (cameras,
          camera_new (CAMERA_PIPEWIRE, name, description ? description : name,
              name, NULL));
  }
}

static gint
compare_kinds (gconstpointer a, gconstpointer b)
{
  return (gint) (*(Camera *const *) a)->kind -
      (gint) (*(Camera *const *) b)->kind;
}

GPtrArray *
discover_cameras (GError **error)
{
  g_autoptr (GError) refusal = NULL;
  g_autoptr (GPtrArray) devices = device_probe_all (&refusal);
  g_autoptr (GPtrArray) cameras = make_cameras (devices);

  add_nodes (cameras);
  g_ptr_array_sort (cameras, compare_kinds);
  if (cameras->len)
    return g_steal_pointer (&cameras);
  if (refusal) {
    g_propagate_error (error, g_steal_pointer (&refusal));
    return NULL;
  }
  for (guint i = 0; i < devices->len; i++)
    if (((Device *) devices->pdata[i])->needs_setup) {
      fail (error, PROBLEM_PASSING,
          "No camera is plugged in. A built-in one needs PipeWire's libcamera "
          "plugin, libspa-0.2-libcamera, or its maker's relay.");
      return NULL;
    }
  fail (error, PROBLEM_PASSING, "No camera is plugged in.");
  return NULL;
}

Camera *
discover_at_path (const gchar *path, GError **error)
{
  g_autoptr (Device) device = device_probe (path, error);
  g_autoptr (GPtrArray) devices = NULL;
  g_autoptr (GPtrArray) cameras = NULL;
  guint place = 0;

  if (!device || !check_device (device, error))
    return NULL;
  /* Its id depends on the sensors beside it, so it takes its place among them.
   */
  devices = device_probe_all (NULL);
  while (place < devices->len &&
      ((Device *) devices->pdata[place])->number != device->number)
    place++;
  if (place < devices->len)
    g_ptr_array_remove_index (devices, place);
  g_ptr_array_insert (devices, place, g_steal_pointer (&device));

  cameras = make_cameras (devices);
  for (place = 0;
       !g_str_equal (((Camera *) cameras->pdata[place])->path, path);)
    place++;
  return g_ptr_array_steal_index (cameras, place);
}

Camera *
discover_by_id (const gchar *id)
{
  g_autoptr (GPtrArray) cameras = discover_cameras (NULL);

  for (guint i = 0; cameras && i < cameras->len; i++)
    if (camera_has_id (cameras->pdata[i], id))
      return g_ptr_array_steal_index (cameras, i);
  return NULL;
}
