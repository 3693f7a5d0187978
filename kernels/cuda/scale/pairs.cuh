/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The way across takes a window's taps two at a time, as the columns lie in
 * pairs. That halves its loads from shared memory. */
#pragma once

#include "cuda/scale/columns.cuh"
#include "cuda/scale/locate.cuh"

/* A kind of pair adds two neighbouring columns, times their weights, to a sum
 * in two halves, of which the second counts 256 times. `first` and `second` are
 * their addresses, of which a joined pair needs only the first. */
struct BytePair
{
  static CR_DEVICE void add (
      int (&sum)[2], uint32_t weights, uint32_t first, uint32_t)
  {
    add_byte_pairs (sum, weights, shared_ref<uint32_t> (first));
  }
};

/* In unsigned arithmetic, since a column without weight may hold anything. */
CR_DEVICE void
add_products (int &sum, uint32_t weights, uint32_t first, uint32_t second)
{
  sum =
      (int) (sum + (int16_t) weights * first + ((int) weights >> 16) * second);
}

struct SplitPair
{
  static CR_DEVICE void add (
      int (&sum)[2], uint32_t weights, uint32_t first, uint32_t second)
  {
    add_products (sum[0], weights, shared_ref<uint16_t> (first),
        shared_ref<uint16_t> (second));
  }
};

struct IntPair
{
  static CR_DEVICE void add (
      int (&sum)[2], uint32_t weights, uint32_t first, uint32_t)
  {
    const Words<2> columns = load_shared<2> (shared_pointer (first));

    add_products (sum[0], weights, columns.w[0], columns.w[1]);
  }
};

/* Two taps, with the byte of a row at which their columns start. */
struct TapPair
{
  uint32_t weights, at;
};

/* A window's taps, in the pairs that its columns lie in. If it starts with the
 * second of a pair, each weight moves up by one place. */
struct PairedTaps
{
  const uint32_t *weights;
  int count, n_pairs;
  uint32_t at; /* as the next TapPair has it */
  uint32_t halves; /* picks its weights from the word `before` and its own */
  uint32_t before;

  static CR_DEVICE PairedTaps of (
      const ScalePlan &plan, CrWindow window, int channel)
  {
    const CrScalePass &pass = plan.pass;
    const int place = window.first * pass.sample_bytes - plan.first_place,
              odd = cr_joins_pairs (&pass) ? place & pass.sample_bytes : 0;

    return { plan.weights<uint32_t> (window), window.count,
      (window.count + (odd ? 2 : 1)) >> 1,
      (uint32_t) ((place - odd) * pass.growth + pass.channel_offset +
          channel * pass.channel_bytes),
      odd ? 0x5432u : 0x7654u, 0 };
  }

  /* Call it with one number after another. */
  CR_DEVICE TapPair next (const CrScalePass &pass, int number)
  {
    const uint32_t own =
        number == 0 || 2 * number < count ? weights[number] : 0;
    const TapPair pair = { __byte_perm (before, own, halves), at };

    before = own;
    at += pass.pair_bytes;
    return pair;
  }
};
