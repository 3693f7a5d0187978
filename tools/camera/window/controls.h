/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "window/preview.h"

/* The window's panel, which is bound to the correction's properties. Its
 * Level button activates the action "setup.level". */
GtkWidget *controls_new (Correction *correction, PreviewArea *preview);
