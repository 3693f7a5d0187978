/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernel's /dev/video* devices, of which only some are cameras. Nothing
 * here makes one stream, so a camera's light stays off. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* What apps call our output, in PipeWire and as a loopback device. */
#define OUTPUT_NAME "Corrected camera"

typedef struct
{
  gchar *path;
  dev_t number;
  gchar *card, *bus; /* as the driver gives them, so perhaps not UTF-8 */
  gboolean captures;
  gboolean
      needs_setup; /* a raw port of an image processor, as libcamera uses */
  gboolean is_loopback;
  gboolean is_claimed; /* by a run that writes to it */
  gboolean has_colour;
  guint64 most_pixels;
} Device;

Device *device_probe (const gchar *path, GError **error);
void device_free (Device *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Device, device_free)

/* All that open, by number. The error is set if a permission is lacking. */
GPtrArray *device_probe_all (GError **refusal);

/* The one that 'cudarotate-camera loopback' has made, or NULL. */
Device *device_find_our_loopback (void);
gboolean device_is_our_loopback (const Device *device);

/* Marks an open device as written to by us, until it is closed. FALSE if
 * another run has done so. */
gboolean device_claim (gint fd);

/* Says why open() of a video device has just failed, and returns FALSE. */
gboolean device_fail_to_open (const gchar *path, GError **error);
