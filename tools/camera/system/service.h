/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The user's systemd service, which is 'cudarotate-camera run'. */
#pragma once

#include <glib.h>

/* Whether it starts at every login. FALSE too if systemd does not answer. */
gboolean service_is_enabled (void);

/* Starts it, now and at every login; or stops it, now and for good. */
gboolean service_set_enabled (gboolean is_enabled, GError **error);
