/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Memory for the library's frames, on the target's device. */
#pragma once

#include "cudarotate.h"
#include "target.h"

/* Between these two, a CUDA target has a context of that GPU current. */
void memory_open (gint device_id);
void memory_close (void);

CrDevice memory_device (void);

/* A copy of the bytes. */
guint8 *memory_new (const void *bytes, gsize size);

/* Waits for all work on the device. */
void memory_read (const guint8 *memory, void *bytes, gsize size);
void memory_free (guint8 *memory);

/* The frame, were its block at `to` and not at `from`. */
CrFrame frame_moved (
    CrFrame frame, const guint8 *from, guint8 *to, CrDevice device);

/* Runs frames that lie in blocks on the host, on the target's device. */
void run_on_target (CrContext *context, const CrFrame *in, GByteArray *source,
    const CrFrame *out, GByteArray *result);

GByteArray *noise_new (gsize size);

#define assert_ok(context, call) \
  G_STMT_START \
  { \
    if ((call) != CR_OK) \
      g_error ("%s: %s", #call, cr_error (context)); \
  } \
  G_STMT_END
