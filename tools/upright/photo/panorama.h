/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A photo's 360° mark: Google's GPano tags in its XMP. */
#pragma once

#include "photo/exif.h"

/* Corrects the tags for the new picture, or removes them. */
void panorama_place (Exif *exif, const Job *job, const Placement *placement);

/* Marks the still of a clip that shows a whole sphere, for panorama_place. */
void panorama_add (Exif *exif, gint width, gint height);
