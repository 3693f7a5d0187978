/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The encoders that are known, and their settings. */
#pragma once

#include "source/source.h"

/* The AVCodecs to try, best first: the input's family, then the file type's. */
GPtrArray *codecs_list (const Source *source, const AVFrame *turned);

/* Whether the input's own codec goes on, and can hold interlaced frames. */
gboolean codecs_keep_fields (const Source *source);

/* The pixel format that loses least of `turned` and that players take. */
enum AVPixelFormat codecs_choose_format (
    const Source *source, const AVCodec *codec, const AVFrame *turned);

/* Sets the quality, the speed and any HDR10 data. */
void codecs_configure (
    const Source *source, AVCodecContext *context, const AVFrame *model);
