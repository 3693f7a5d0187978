/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The content that a canvas places in the output: the picture after every step
 * up to the crop. */
#pragma once

#include <stddef.h>

#include "geometry/bend.h"

/* All rectangles lie in the corrected frame, which is the input unless `bent`.
 */
typedef struct
{
  double aspect;
  CrRect kept; /* what a crop or a region leaves; never empty */
  bool cropped;
  bool empty; /* nothing shows, and `kept` is only a stand-in */

  /* These follow from the view alone, and are the same for every region. */
  bool valid, bends;
  CrBounds limit; /* what a region is clipped to */
  CrBend bend;

  bool bent; /* the view bends, and something shows */

  /* A bent picture is no rectangle, so two stand for it. The canvas fits
   * `placed` to the output. `inner` holds no background if `solid`, and is
   * searched for only where the canvas or a pan needs it. A view that projects
   * counts as a plain frame, whatever it shows. */
  CrBounds placed, inner;
  bool solid;
} CrContent;

/* `frame` is the corrected frame's size. */
CrContent cr_content_new (const CrView *view, CrSize in, CrSize frame);

/* Narrows the content to one region of the input, in place of the frame or an
 * earlier region.
 */
void cr_content_narrow (
    CrContent *content, const CrView *view, CrSize in, CrRect region);
