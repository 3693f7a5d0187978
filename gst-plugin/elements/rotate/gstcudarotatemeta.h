/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What becomes of a buffer's metas. docs/cudarotate.md gives the reasons. */
#pragma once

#include "gstcrmetamove.h"

/* Returns TRUE if the meta should be copied as it is; one that had to move is
 * on the output already. */
gboolean gst_cuda_rotate_carry_meta (const GstCrMetaMove *move, GstMeta *meta);
