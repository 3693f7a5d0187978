/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The ways in which the point mixer makes a strip, one for each CrPointMethod.
 * Each make () gives the next RUN working values of every channel, which may
 * still pass their sink's limit. */
#pragma once

#include "cuda/point/filters.cuh"
#include "reference/point.h"

template <class Reader_, int RUN_>
struct Runs
{
  using Reader = Reader_;
  /* Wide samples have enough under way in fewer. */
  static constexpr int CHANNELS = Reader::CHANNELS,
                       RUN = Reader::PARTS > 4 ? CR_MIN (RUN_, 2) : RUN_;

  const Reader &reader;
  const CrPass &pass;
  CrSink sinks[CHANNELS];
  Cursor cursor;
  int biases[CHANNELS];

  CR_DEVICE Runs (const Reader &reader, const CrPass &pass, const CrSink *sinks,
      Cursor cursor)
      : reader (reader), pass (pass), cursor (cursor)
  {
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      this->sinks[c] = hold_sink (sinks[c]);
      biases[c] = this->sinks[c].bias;
    }
  }
};

template <class Filter, int RUN_>
struct FilteredRuns : Runs<typename Filter::Reader, RUN_>
{
  using Base = Runs<typename Filter::Reader, RUN_>;
  using Base::Base;

  CR_DEVICE void make (int (&values)[Base::CHANNELS][Base::RUN])
  {
    CR_UNROLL
    for (int k = 0; k < Base::RUN; k++) {
      int sums[Base::CHANNELS];

      Filter::filter (
          this->reader, TapPlace (this->cursor.next ()), this->biases, sums);
      CR_UNROLL
      for (int c = 0; c < Base::CHANNELS; c++)
        values[c][k] = sums[c] >> this->sinks[c].drop;
    }
  }
};

/* Bilinear, for bytes that may have alpha. Once a run has met a tap that is not
 * opaque, the rest of the strip is weighed from the start. */
template <class Reader, int RUN>
struct WeighedRuns : Runs<Reader, RUN>
{
  using Base = Runs<Reader, RUN>;
  using Base::Base;
  using Base::CHANNELS;

  uint32_t common = ~0u;

  CR_DEVICE void make (int (&values)[CHANNELS][RUN])
  {
    const Reader &reader = this->reader;
    const Cursor first = this->cursor;
    auto make_with = [&] (auto filter) CR_INLINED {
      this->cursor = first;
      CR_UNROLL
      for (int k = 0; k < RUN; k++) {
        int sums[CHANNELS];

        filter (TapPlace (this->cursor.next ()), sums);
        CR_UNROLL
        for (int c = 0; c < CHANNELS; c++)
          values[c][k] = sums[c] >> this->sinks[c].drop;
      }
    };

    if (reader.is_opaque (common))
      make_with ([&] (TapPlace place, int *sums) CR_INLINED {
        common &= (uint32_t) Bilinear<Reader>::filter (
            reader, place, this->biases, sums);
      });
    if (!reader.is_opaque (common))
      make_with ([&] (TapPlace place, int *sums) CR_INLINED {
        Bilinear<Reader>::weigh (reader, place, this->biases, sums);
      });
  }
};

/* Each sample is the sum of several probes. */
template <class Filter, int RUN_>
struct ProbedRuns : Runs<typename Filter::Reader, RUN_>
{
  using Base = Runs<typename Filter::Reader, RUN_>;
  using Base::Base;
  using Base::CHANNELS;
  using Base::RUN;

  CR_DEVICE void make (int (&values)[CHANNELS][RUN])
  {
    const int zeros[CHANNELS] = {};
    const Position spread =
        Position::of (this->pass.spread[0], this->pass.spread[1]);
    Position offset = {};

    CR_UNROLL
    for (int i = 0; i < CHANNELS * RUN; i++)
      values[i / RUN][i % RUN] = this->biases[i / RUN];
    CR_NO_UNROLL
    do {
      CR_UNROLL
      for (int k = 0; k < RUN; k++) {
        int sums[CHANNELS];

        Filter::filter (this->reader,
            TapPlace (
                this->cursor.at.plus (offset).plus (this->cursor.step, k)),
            zeros, sums);
        CR_UNROLL
        for (int c = 0; c < CHANNELS; c++)
          values[c][k] += sums[c];
      }
      /* Counts through the probes, with x as the lower digit. */
      offset.x ^= spread.x;
      offset.y ^= offset.x ? 0 : spread.y;
    } while (offset.x | offset.y);
    this->cursor.at = this->cursor.at.plus (this->cursor.step, RUN);
    CR_UNROLL
    for (int i = 0; i < CHANNELS * RUN; i++)
      values[i / RUN][i % RUN] >>= this->sinks[i / RUN].drop;
  }
};
