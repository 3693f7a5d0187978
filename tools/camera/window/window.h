/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "input/source.h"

/* Shows the window until it is closed. It waits for a camera that is away, and
 * tells of every problem itself. */
void window_run (Source *source);
