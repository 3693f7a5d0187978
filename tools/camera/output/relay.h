/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Carries a source's frames to the outputs that are watched, and a placeholder
 * while the source gives none. With none watched, nothing is open or runs. */
#pragma once

#include "output/output.h"
#include "input/source.h"

typedef struct Relay Relay;

typedef enum
{
  LANE_CAMERA,
  LANE_LOOPBACK,
  LANE_UNCORRECTED, /* for setup and level */
  N_LANES
} LaneId;

typedef struct Lane Lane;

Relay *relay_new (
    const Source *source, const Mode *mode, LocateFunc locate, gpointer data);
void relay_free (Relay *relay);

/* It takes effect with the next frame. */
void relay_set_correction (Relay *relay, Correction *correction);

/* Lets go of the source, and locates it anew if it is watched. */
void relay_restart (Relay *relay);

/* An output is made with relay_demand and its lane as the data, and then given
 * to the lane, which frees the one before. Giving it NULL returns FALSE. */
Lane *relay_get_lane (Relay *relay, LaneId id);
void relay_demand (GstCaps *caps, gpointer lane);
gboolean relay_attach (Lane *lane, Output *output);
