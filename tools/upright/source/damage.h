/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Whether a clip's packets are all that the file says that it holds. */
#pragma once

#include "source/source.h"

gboolean damage_check_index (Source *source, GError **error);
/* For each packet. It sets `has_gaps` where it cannot tell. */
gboolean damage_check_packet (
    Source *source, const AVPacket *packet, GError **error);
/* For the kinds of file that can end early and still look whole. */
gboolean damage_check_end (const Source *source, GError **error);
