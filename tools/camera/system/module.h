/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Adds our device to the v4l2loopback kernel module, or takes it away, as root.
 * Other programs' devices and options stay as they are. */
#pragma once

#include "system/device.h"

/* Fails, with the remedy, unless the running kernel has the module. */
gboolean module_check (GError **error);

gboolean module_add_device (GError **error);
gboolean module_remove_device (const Device *device, GError **error);
