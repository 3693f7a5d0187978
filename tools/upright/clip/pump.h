/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Takes a clip from its source to the output, for one thread at a time. */
#pragma once

#include "source/source.h"

/* Reads every packet, to see that the clip is whole. */
gboolean pump_nowhere (Source *source, GError **error);
/* Copies the picture's packets into another container. */
gboolean pump_packets (Source *source, GError **error);
/* Decodes, turns and encodes. `may_decode` allows a decoder of GStreamer's. */
gboolean pump_frames (Source *source, gboolean may_decode, GError **error);
