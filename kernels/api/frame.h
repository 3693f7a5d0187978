/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A caller's frame, checked and in the kernels' terms. */
#pragma once

#include "core/array.h"
#include "core/failure.h"

/* How an array's channels lie. One channel without gaps is packed. */
typedef enum
{
  CR_PACKED,
  CR_PACKED_BACKWARDS,
  CR_PLANAR,
  CR_SCATTERED,
} CrPacking;

/* All of a frame that a plan depends on, but for its colorimetry. It has no
 * padding, so memcmp compares it. */
typedef struct
{
  const CrFormat *format; /* NULL for an array */
  int32_t width, height, count;

  /* For an array. */
  int32_t channels;
  CrPacking packing;
  int32_t unused;
  CrArraySide side;
} CrFrameKind;

typedef struct
{
  CrFrameKind kind;
  CrImage image; /* an array has a plane for each channel */
  int64_t item_stride[CR_MAX_PLANES];
} CrCheckedFrame;

/* By CrType. */
extern const char *const cr_type_names[];

/* `which` names the frame in a failure. The first reads no pointer or stride.
 */
bool cr_frame_check_size (const CrFrame *frame, const char *which,
    CrCheckedFrame *checked, CrFailure *failure);
bool cr_frame_check (const CrFrame *frame, const char *which,
    CrCheckedFrame *checked, CrFailure *failure);

/* Fails if writing `out` could change `in`, or another part of `out`. */
bool cr_frames_check_overlap (
    const CrCheckedFrame *in, const CrCheckedFrame *out, CrFailure *failure);

/* One item, where packed channels are one plane. */
CrImage cr_frame_item (const CrCheckedFrame *frame, int index);
