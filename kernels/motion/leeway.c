/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "motion/leeway.h"

/* The pixels at the content's edge blend with the background. */
#define EDGE_PIXELS 1.0

/* A turn leaves at least the rest of the leeway to the shift. */
#define MOST_FOR_TURN 0.8

CrLeeway
cr_leeway_new (const CrContent *content, double margin)
{
  const CrBounds *placed = &content->placed;

  return (CrLeeway){ { (placed->end.x - placed->start.x) * content->aspect / 2,
                         (placed->end.y - placed->start.y) / 2 },
    margin };
}

/* How far the shown part can move while it is level. */
static CrPoint
room_of (const CrLeeway *leeway)
{
  return (CrPoint){ CR_MAX (leeway->half.x * leeway->margin - EDGE_PIXELS, 0),
    CR_MAX (leeway->half.y * leeway->margin - EDGE_PIXELS, 0) };
}

/* No less than its corners move as it turns. */
static CrPoint
swing_of (const CrLeeway *leeway, double angle)
{
  const double share = (1 - leeway->margin) * fabs (angle);

  return (CrPoint){ leeway->half.y * share, leeway->half.x * share };
}

double
cr_leeway_used (const CrLeeway *leeway, CrPose correction)
{
  const CrPoint room = room_of (leeway),
                swing = swing_of (leeway, correction.angle);
  const double x = (fabs (correction.x) + swing.x) / (room.x + CR_NOISE),
               y = (fabs (correction.y) + swing.y) / (room.y + CR_NOISE);

  return CR_MAX (x, y);
}

CrPose
cr_leeway_limit (const CrLeeway *leeway, CrPose correction)
{
  const CrPoint room = room_of (leeway), rate = swing_of (leeway, 1);
  const double most = MOST_FOR_TURN * fmin (room.x / rate.x, room.y / rate.y);
  const double angle = CR_CLAMP (correction.angle, -most, most);
  const CrPoint swing = swing_of (leeway, angle),
                left = { room.x - swing.x, room.y - swing.y };

  return (CrPose){ CR_CLAMP (correction.x, -left.x, left.x),
    CR_CLAMP (correction.y, -left.y, left.y), angle };
}
