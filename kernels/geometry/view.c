/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry/view.h"

static bool
lens_bends (const CrLens *lens)
{
  bool bends = lens->model == CR_LENS_FISHEYE;

  for (int i = 0; i < 9 && lens->model == CR_LENS_PINHOLE; i++) {
    bends |= (i < 8 && lens->distortion[i] != 0) ||
        lens->projection[i] != lens->camera[i] ||
        lens->rectification[i] != (i % 4 == 0);
  }
  return bends;
}

bool
cr_view_bends (const CrView *view)
{
  return cr_view_projects (view) || lens_bends (&view->lens) ||
      view->lens_k1 != 0 || view->lens_k2 != 0 ||
      cr_whole_quarters (view->mount_pitch) != 0 ||
      cr_whole_quarters (view->yaw) != 0 ||
      cr_whole_quarters (view->pitch) != 0 ||
      cr_whole_quarters (view->roll) != 0 || cr_view_has_corners (view);
}

bool
cr_view_projects (const CrView *view)
{
  return view->input_projection != CR_INPUT_FLAT ||
      view->output_projection != CR_OUTPUT_FLAT || view->output_fov != 0;
}

bool
cr_view_has_corners (const CrView *view)
{
  static const CrView plain = CR_VIEW_INIT;

  for (int i = 0; i < 4; i++) {
    if (view->corners[i].x != plain.corners[i].x ||
        view->corners[i].y != plain.corners[i].y)
      return true;
  }
  return false;
}

bool
cr_view_crops (const CrView *view)
{
  return view->crop_left || view->crop_right || view->crop_top ||
      view->crop_bottom;
}

bool
cr_view_scales (const CrView *view)
{
  return cr_view_projects (view) ||
      (view->canvas != CR_CANVAS_KEEP && view->canvas != CR_CANVAS_AUTO &&
          view->canvas != CR_CANVAS_EXPAND && view->canvas != CR_CANVAS_CROP);
}
