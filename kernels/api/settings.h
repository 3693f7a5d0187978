/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The settings that shape a frame, and the one table that describes them to the
 * elements, the library and Python. */
#pragma once

#include <stddef.h>

#include "plan/plan.h"

/* The values of GstVideoOrientationMethod. */
enum
{
  CR_DIRECTION_IDENTITY,
  CR_DIRECTION_90R,
  CR_DIRECTION_180,
  CR_DIRECTION_90L,
  CR_DIRECTION_HORIZ,
  CR_DIRECTION_VERT,
  CR_DIRECTION_UL_LR,
  CR_DIRECTION_UR_LL,
  CR_DIRECTION_AUTO,
  CR_DIRECTION_CUSTOM,
};

typedef struct
{
  unsigned direction;
  unsigned tagged; /* the direction that a stream's tags ask for */
  int upright_overlays; /* like that, only for the elements */
  unsigned flip;
  CrView view; /* but for its orientation, which follows from those three */
  CrFilter filter;
  int antialias;
  CrBorder border;
  uint32_t background;
  double source_peak;
} CrSettings;

typedef struct
{
  int value;
  const char *name, *meaning;
} CrEnumValue;

typedef struct
{
  const char *name; /* ends the name of its GType */
  const CrEnumValue *values; /* up to one without a name */
} CrEnum;

/* The first three are an int in their struct, or an enum. */
typedef enum
{
  CR_SETTING_ENUM,
  CR_SETTING_BOOLEAN,
  CR_SETTING_INT,
  CR_SETTING_UINT32,
  CR_SETTING_DOUBLE,
} CrSettingType;

/* One field of CrSettings. Its default is what cr_settings_init leaves there.
 */
typedef struct
{
  const char *name, *title, *meaning;
  size_t offset;
  CrSettingType type;
  double min, max;
  const CrEnum *values;
} CrSetting;

/* It ends with a row that has no name. */
extern const CrSetting cr_setting_table[];
#define CR_MAX_SETTINGS 64

extern const CrEnum cr_directions, cr_filters;

void cr_settings_init (CrSettings *settings, CrCanvas canvas);

/* A double holds any setting's value. `value` is within the setting's range. */
double cr_setting_get (const CrSetting *setting, const CrSettings *settings);
void cr_setting_set (
    const CrSetting *setting, CrSettings *settings, double value);

/* One of the eight orientations. */
unsigned cr_settings_active_direction (const CrSettings *settings);

CrView cr_settings_view (const CrSettings *settings);

/* The view that caps follow: without zoom and pan, which never change them. */
CrView cr_settings_view_for_caps (const CrSettings *settings);

/* A scene, but for its output and its maps. */
CrScene cr_settings_scene (
    const CrSettings *settings, const CrEncoding *from, CrSize in);
