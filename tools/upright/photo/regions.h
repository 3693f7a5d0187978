/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Faces and subject areas in a photo's metadata. */
#pragma once

#include "photo/exif.h"

/* Moves each with the picture. One that no longer shows is named. */
void regions_move (Exif *exif, const Job *job, const Placement *placement);
