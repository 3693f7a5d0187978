/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The work of measuring a frame's motion. A small grey thumbnail of it becomes
 * a pyramid, in which the landmarks of the frame before are found again. */
#pragma once

#include "core/image.h"

/* Whatever a frame's size, its thumbnail has about this many pixels and never
 * more. The width is a multiple of 16, and the height of 4. */
#define CR_THUMBNAIL_AREA (320 * 180)
#define CR_THUMBNAIL_MIN_SIDE 64
#define CR_THUMBNAIL_MAX_SIDE 896

/* The first level has the thumbnail's size, and each next one half its sides.
 * The edges of each are repeated, so that tracking need not test for them. */
#define CR_PYRAMID_LEVELS 3
#define CR_PYRAMID_PADDING 16

/* A landmark is a square of a level. They lie on a grid. */
#define CR_LANDMARK_SIDE 16
#define CR_LANDMARK_SPACING 20
#define CR_MAX_LANDMARKS \
  (CR_THUMBNAIL_AREA / (CR_LANDMARK_SPACING * CR_LANDMARK_SPACING))

/* A track's shift is in these parts of a thumbnail's pixel. */
#define CR_SHIFT_ONE 4096

/* What became of one landmark. */
typedef struct
{
  int32_t shift_x, shift_y;
  /* Sums of products, less their means: of the landmark's gradients, and of
   * what differs at its new place. */
  int32_t xx, xy, yy, misfit;
} CrTrack;

typedef struct
{
  int32_t width, height; /* of the thumbnail, whose rows have no padding */
  const uint8_t *thumbnail;
  uint16_t *pyramid;
  const uint16_t *previous; /* an earlier frame's pyramid */
  CrTrack *tracks;
} CrTracking;

/* The earlier frames whose landmarks can be found in a frame. Small errors add
 * up from one frame to the next, so a lock also keeps an anchor. */
enum
{
  CR_FROM_PREVIOUS,
  CR_FROM_ANCHOR,
  CR_N_EARLIER
};

#define CR_N_PYRAMIDS (1 + CR_N_EARLIER)
#define CR_NO_PYRAMID (-1)

/* Which of a back end's pyramids a frame fills, and which are those of the
 * earlier frames. */
typedef struct
{
  int own, earlier[CR_N_EARLIER];
} CrPyramidRoles;

typedef CrTrack CrTracks[CR_N_EARLIER][CR_MAX_LANDMARKS];

typedef struct
{
  int32_t width, height, stride;
  int32_t origin; /* where its pixel (0, 0) lies in the pyramid */
} CrLevel;

/* Of the levels before `level`, with their padding. */
CR_INLINE int
cr_pyramid_samples (const CrTracking *tracking, int level)
{
  int samples = 0;

  for (int i = 0; i < level; i++)
    samples += ((tracking->width >> i) + 2 * CR_PYRAMID_PADDING) *
        ((tracking->height >> i) + 2 * CR_PYRAMID_PADDING);
  return samples;
}

CR_INLINE CrLevel
cr_pyramid_level (const CrTracking *tracking, int level)
{
  const int stride = (tracking->width >> level) + 2 * CR_PYRAMID_PADDING;
  const CrLevel result = { tracking->width >> level, tracking->height >> level,
    stride,
    cr_pyramid_samples (tracking, level) + (stride + 1) * CR_PYRAMID_PADDING };

  return result;
}

CR_INLINE int
cr_landmark_count (const CrTracking *tracking)
{
  return (tracking->width / CR_LANDMARK_SPACING) *
      (tracking->height / CR_LANDMARK_SPACING);
}

/* Its centre, in the thumbnail. */
CR_INLINE void
cr_landmark_center (const CrTracking *tracking, int index, int *x, int *y)
{
  const int inset = 3 * CR_LANDMARK_SIDE / 4;
  const int columns = tracking->width / CR_LANDMARK_SPACING,
            rows = tracking->height / CR_LANDMARK_SPACING;

  *x = inset + index % columns * (tracking->width - 2 * inset) / (columns - 1);
  *y = inset + index / columns * (tracking->height - 2 * inset) / (rows - 1);
}
