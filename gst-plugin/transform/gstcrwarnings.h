/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Warnings that a stream gets once. All of this is the streaming thread's. */
#pragma once

#include <gst/gst.h>

typedef struct
{
  GstElement *element;
  GSList *posted;
} GstCrWarnings;

/* `text` is a literal. */
void gst_cr_warnings_post (GstCrWarnings *warnings, const gchar *text);

void gst_cr_warnings_reset (GstCrWarnings *warnings);
