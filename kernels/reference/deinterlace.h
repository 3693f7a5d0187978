/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The definition of a deinterlaced sample. The first field stays as it is. Each
 * sample of the second is guessed from the rows above and below, and the guess
 * may leave what was shown there only as far as the picture has moved. That is
 * yadif's idea, without its look at the next frame. */
#pragma once

#include "core/job.h"

/* An edge may run this many samples sideways from one row to the next. */
#define CR_MAX_SLANT 2
#define CR_FIELD_REACH (CR_MAX_SLANT + 1)
#define CR_FIELD_TAPS (2 * CR_FIELD_REACH + 1)

/* What lies about a sample of the second field. */
typedef struct
{
  /* The first field: a row up and a row down, then three rows. */
  uint32_t up[CR_FIELD_TAPS], down[CR_FIELD_TAPS], far_up, far_down;
  /* The second field: two rows up, here, and two rows down. */
  uint32_t second[3];
  /* The same places in the previous frame. */
  uint32_t old_up, old_down, old_second[3];
} CrFieldTaps;

/* One plane's share of the job. */
typedef struct
{
  CrPlane src, previous, dst, history;
  int32_t second_parity; /* of the rows of the second field */
  int32_t step; /* bytes to the same component of the next pixel */
} CrFieldPlane;

CR_INLINE CrFieldPlane
cr_field_plane (const CrJob *job, int index)
{
  const CrDeinterlace *how = &job->deinterlace;
  const CrPlane dst = job->dst.plane[index];
  CrFieldPlane plane = { job->src.plane[index], dst, dst, dst,
    how->second_parity[index], how->step[index] };

  plane.previous.data += how->previous;
  plane.history.data += how->history;
  if (how->method != CR_FIELDS_ADAPT)
    plane.previous = plane.src;
  return plane;
}

/* The nearest row of the same field that the plane has. */
CR_INLINE int
cr_field_row (int y, int rows)
{
  const int last = rows - 1 - ((rows - 1 - y) & 1);

  return CR_MAX (CR_MIN (CR_MAX (y, y & 1), last), 0);
}

/* Whether an edge can be followed at byte `x` without leaving the row. */
CR_INLINE bool
cr_field_has_room (const CrFieldPlane *plane, int x)
{
  return x >= CR_FIELD_REACH * plane->step &&
      x < plane->src.row_bytes - CR_FIELD_REACH * plane->step;
}

/* sum + |a - b|, which is one instruction on a GPU. */
CR_INLINE int
cr_add_distance (int sum, int a, int b)
{
#ifdef __CUDA_ARCH__
  return (int) __sad (a, b, sum);
#else
  return sum + __builtin_abs (a - b);
#endif
}

/* How badly the rows above and below agree along a slant. */
CR_INLINE int
cr_slant_cost (const int *up, const int *down, int slant)
{
  int cost = 0;

  CR_UNROLL
  for (int i = -1; i <= 1; i++)
    cost = cr_add_distance (cost, up[i + slant], down[i - slant]);
  return cost;
}

/* The mean along the slant that fits best, or else `upright`. A steeper slant
 * counts only if the gentler one on its side has won. */
CR_INLINE int
cr_follow_edge (const int *up, const int *down, int upright, bool may_slant)
{
  int least = may_slant ? cr_slant_cost (up, down, 0) - 1 : 0, guess = upright;

  CR_UNROLL
  for (int side = -1; side <= 1; side += 2) {
    bool wins = true;

    CR_UNROLL
    for (int steps = 1; steps <= CR_MAX_SLANT; steps++) {
      const int slant = side * steps, cost = cr_slant_cost (up, down, slant);

      wins &= cost < least;
      least = wins ? cost : least;
      guess = wins ? (up[slant] + down[-slant] + 1) >> 1 : guess;
    }
  }
  return guess;
}

/* By how much `middle[1]` is a tooth of a comb: it lies beyond both `up` and
 * `down`, and one of its neighbours in its own field does too. */
CR_INLINE int
cr_comb_depth (const int *middle, int up, int down)
{
  const int above = middle[0] - up, below = middle[2] - down;
  const int rise =
      CR_MIN (middle[1] - CR_MAX (up, down), CR_MAX (above, below));
  const int fall =
      CR_MIN (CR_MIN (up, down) - middle[1], -CR_MIN (above, below));

  return CR_MAX (rise, fall);
}

/* One component, which is `max << shift` of each tap. */
CR_INLINE int
cr_deinterlace_component (
    const CrFieldTaps *taps, int shift, int max, bool adapts, bool may_slant)
{
#define VALUE(tap) ((int) ((tap) >> shift) & max)
  int ups[CR_FIELD_TAPS], downs[CR_FIELD_TAPS], middle[3];
  const int *up = ups + CR_FIELD_REACH, *down = downs + CR_FIELD_REACH;
  int cubic, guess, motion, room;

  CR_UNROLL
  for (int i = 0; i < CR_FIELD_TAPS; i++) {
    ups[i] = VALUE (taps->up[i]);
    downs[i] = VALUE (taps->down[i]);
  }
  cubic =
      (9 * (*up + *down) - VALUE (taps->far_up) - VALUE (taps->far_down) + 8) >>
      4;
  guess = cr_follow_edge (up, down, CR_CLAMP (cubic, 0, max), may_slant);

  /* The first field's time lies midway between the two second fields'. */
  CR_UNROLL
  for (int i = 0; i < 3; i++)
    middle[i] =
        (VALUE (taps->second[i]) + VALUE (taps->old_second[i]) + 1) >> 1;
  motion = cr_add_distance (0, *up, VALUE (taps->old_up));
  motion = cr_add_distance (motion, *down, VALUE (taps->old_down));
  room =
      cr_add_distance (0, VALUE (taps->second[1]), VALUE (taps->old_second[1]));
  motion = (CR_MAX (motion, room) + 1) >> 1;
  room = cr_comb_depth (middle, *up, *down);
  room = motion ? CR_MAX (motion, room) : 0;
  room = adapts ? room : max;
  return CR_CLAMP (guess, middle[1] - room, middle[1] + room);
#undef VALUE
}

/* A word of `bytes` bytes, at byte `x` of its row. Bits that belong to no
 * component stay. */
CR_INLINE uint32_t
cr_deinterlace_word (
    int bytes, const CrDeinterlace *how, const CrFieldTaps *taps, int x)
{
  const bool adapts = how->method == CR_FIELDS_ADAPT;
  uint32_t word = taps->second[1];

  if (bytes == 1)
    return cr_deinterlace_component (
        taps, 0, 255, adapts, (x & 1) != how->chroma_parity);
  for (int c = 0; c < (bytes == 2 ? 1 : CR_MAX_CHANNELS); c++)
    word = (word & ~(how->max[c] << how->shift[c])) |
        (uint32_t) cr_deinterlace_component (
            taps, (int) how->shift[c], (int) how->max[c], adapts, true)
            << how->shift[c];
  return word;
}

/* Between a word as it is stored and its value, either way. */
CR_INLINE uint32_t
cr_field_order (int bytes, const CrDeinterlace *how, uint32_t word)
{
  return bytes == 2 && how->big_endian ? (word >> 8 | word << 8) & 0xffff
                                       : word;
}
