/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the output's container can hold. */
#pragma once

#include "source/source.h"

/* A muxer that has the file open. */
AVFormatContext *container_create (
    const FileType *type, const gchar *path, GError **error);
void container_free (AVFormatContext *muxer);

/* Whether it is .mp4 or .mov, and so can hide a track's start. */
gboolean container_is_iso (const FileType *type);

gboolean container_holds (
    const FileType *type, const AVCodecParameters *parameters);
gboolean container_holds_encoded (
    const FileType *type, const AVCodecContext *encoder);
/* Whether the output can hold the picture's packets as they are. */
gboolean container_takes_picture (const Source *source);
