/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "api/settings.h"

#define DEFAULT_BACKGROUND 0xff000000

void
cr_settings_init (CrSettings *settings, CrCanvas canvas)
{
  *settings = (CrSettings){
    .view = CR_VIEW_INIT, .antialias = true, .background = DEFAULT_BACKGROUND
  };
  settings->view.canvas = canvas;
}

double
cr_setting_get (const CrSetting *setting, const CrSettings *settings)
{
  const void *field = (const char *) settings + setting->offset;

  if (setting->type == CR_SETTING_DOUBLE)
    return *(const double *) field;
  if (setting->type == CR_SETTING_UINT32)
    return *(const uint32_t *) field;
  return *(const int *) field;
}

void
cr_setting_set (const CrSetting *setting, CrSettings *settings, double value)
{
  void *field = (char *) settings + setting->offset;

  if (setting->type == CR_SETTING_DOUBLE)
    *(double *) field = value;
  else if (setting->type == CR_SETTING_UINT32)
    *(uint32_t *) field = (uint32_t) value;
  else
    *(int *) field = (int) value;
}

unsigned
cr_settings_active_direction (const CrSettings *settings)
{
  if (settings->direction == CR_DIRECTION_CUSTOM)
    return CR_DIRECTION_IDENTITY;
  return settings->direction == CR_DIRECTION_AUTO ? settings->tagged
                                                  : settings->direction;
}

CrView
cr_settings_view (const CrSettings *settings)
{
  static const uint32_t orientations[] = {
    [CR_DIRECTION_90R] = CR_TRANSPOSE | CR_FLIP_Y,
    [CR_DIRECTION_180] = CR_FLIP_X | CR_FLIP_Y,
    [CR_DIRECTION_90L] = CR_TRANSPOSE | CR_FLIP_X,
    [CR_DIRECTION_HORIZ] = CR_FLIP_X,
    [CR_DIRECTION_VERT] = CR_FLIP_Y,
    [CR_DIRECTION_UL_LR] = CR_TRANSPOSE,
    [CR_DIRECTION_UR_LL] = CR_TRANSPOSE | CR_FLIP_X | CR_FLIP_Y,
  };
  CrView view = settings->view;

  view.orientation = cr_orientation_then (
      orientations[cr_settings_active_direction (settings)], settings->flip);
  return view;
}

CrView
cr_settings_view_for_caps (const CrSettings *settings)
{
  CrView view = cr_settings_view (settings);

  view.zoom = 1;
  view.pan_x = view.pan_y = 0;
  view.steadying.correction = (CrPose){ 0 };
  return view;
}

CrScene
cr_settings_scene (
    const CrSettings *settings, const CrEncoding *from, CrSize in)
{
  CrScene scene = { .from = *from,
    .in = in,
    .filter = settings->filter,
    .antialias = settings->antialias,
    .border = settings->border,
    .background = settings->background };

  if (settings->source_peak > 0)
    scene.from.peak = settings->source_peak;
  return scene;
}
