/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "input/source.h"

typedef struct
{
  gchar *device, *source, *name, *size, *loopback;
  gboolean save, remove, once;
  GStrv assignments;
} Options;

gboolean command_list (Source *source, const Options *options, GError **error);
gboolean command_setup (Source *source, const Options *options, GError **error);
gboolean command_run (Source *source, const Options *options, GError **error);
gboolean command_level (Source *source, const Options *options, GError **error);
gboolean command_loopback (
    Source *source, const Options *options, GError **error);
