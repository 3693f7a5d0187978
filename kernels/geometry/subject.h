/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a canvas has to place: the picture after every step up to the crop. */
#pragma once

#include <stddef.h>

#include "geometry/bend.h"

/* Boxes lie in the corrected frame, which is the input unless `bent`. */
typedef struct
{
  double aspect;
  CrRect kept; /* what a crop or a region leaves; never empty */
  bool cropped;
  bool empty; /* nothing shows, and `kept` is only a stand-in */

  /* The view's own, whatever the region. */
  bool valid, bends;
  CrBox limit; /* of a region */
  CrBend bend;

  bool bent;

  /* A bent picture is no rectangle, so these stand for it: the one that its
   * canvas works with, and one without background. The second is found only for
   * a canvas or a pan that needs it, and is `solid` if so. */
  CrBox placed, inner;
  bool solid;
} CrSubject;

CrSubject cr_subject_new (const CrView *view, CrSize in);

/* Makes it the subject of one region, in place of the frame or another region.
 */
void cr_subject_narrow (
    CrSubject *subject, const CrView *view, CrSize in, CrRect region);
