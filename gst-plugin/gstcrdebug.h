/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The plugin's one debug category. */
#pragma once

#include <gst/gst.h>

GST_DEBUG_CATEGORY_EXTERN (gst_cr_debug);
#define GST_CAT_DEFAULT gst_cr_debug

/* Logs a choice when it differs from the one before, which `*last` holds.
 * `choice` is a literal, so a frame pays for one comparison. */
#define GST_CR_LOG_CHOICE(element, last, topic, choice) \
  G_STMT_START \
  { \
    const gchar *chosen = (choice); \
    if (G_UNLIKELY (*(last) != chosen)) { \
      *(last) = chosen; \
      GST_DEBUG_OBJECT (element, topic ": %s", chosen); \
    } \
  } \
  G_STMT_END
