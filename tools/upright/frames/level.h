/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* --level */
#pragma once

#include "source/source.h"

/* Gives the job's cudarotate the angle that levels the first picture. One that
 * does not tell gets a note. */
gboolean level_set_angle (const Source *source, GError **error);
