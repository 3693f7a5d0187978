/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "commands/commands.h"
#include "correction/levelling.h"
#include "correction/settings.h"
#include "input/capture.h"
#include "system/problem.h"

/* A camera's first frames are dark, until it has found its exposure. */
#define SETTLING_MS 400

gboolean
command_level (Source *source, const Options *options, GError **error)
{
  g_autoptr (Correction) correction = NULL;
  g_autoptr (GstSample) frame = NULL;
  gchar text[G_ASCII_DTOSTR_BUF_SIZE];

  if (options->save && source->description)
    return fail (error, PROBLEM_LASTING,
        "--save needs a camera: a --source has no saved settings.");
  if (source_locate (source, error))
    correction = source_read_correction (source, error);
  if (correction)
    frame = capture_one (source, CAPTURE_BESIDE_RUN, SETTLING_MS, error);
  if (!frame || !level_correction (correction, frame, error))
    return FALSE;

  if (options->save &&
      !settings_save (source->camera, correction, FALSE, error))
    return FALSE;
  g_print ("%s\n",
      g_ascii_formatd (text, sizeof text, "%.2f",
          correction_get_number (correction, "angle")));
  return TRUE;
}
