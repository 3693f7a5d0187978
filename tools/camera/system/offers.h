/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* PipeWire's offers of a video format, as GStreamer's caps. pipewiresrc does
 * not tell them before it streams. */
#pragma once

#include <gst/gst.h>

struct spa_pod;

/* Appends a structure for each size. An offer that is not raw video in system
 * memory, MJPEG or H.264 adds none. */
void offers_append_to_caps (const struct spa_pod *offer, GstCaps *caps);
