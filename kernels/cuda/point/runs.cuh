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

/* Nearest, where a step leads to the next row of the source. */
template <class Reader, int RUN_>
struct PickedRuns : Runs<Reader, RUN_>
{
  using Base = Runs<Reader, RUN_>;
  using Base::Base;

  uint32_t address = this->reader.address (TapPlace (this->cursor.at));
  const uint32_t step =
      ((int32_t) this->cursor.step.y >> CR_POSITION_BITS) * this->reader.pitch;

  CR_DEVICE void make (int (&values)[Base::CHANNELS][Base::RUN])
  {
    CR_UNROLL
    for (int k = 0; k < Base::RUN; k++, address += step) {
      int fields[Base::CHANNELS];

      this->reader.read_fields (address, fields);
      CR_UNROLL
      for (int c = 0; c < Base::CHANNELS; c++) {
        const int drop = this->sinks[c].drop;

        /* Bytes lose no bits. */
        values[c][k] = Reader::HAS_BYTES
            ? fields[c] * (int) opaque ((1 << CR_FINE_BITS) >> drop)
            : (fields[c] * (int) opaque (this->reader.field_gain ()) +
                  this->biases[c]) >>
                drop;
      }
    }
  }
};

/* Bilinear, where two steps lead to the next row of the source, as for the
 * chroma of 4:2:0. Each row is then filtered across once, and three of them
 * give two samples. */
template <class Reader, int RUN_>
struct DoubledRuns : Runs<Reader, RUN_>
{
  using Base = Runs<Reader, RUN_>;
  using Base::CHANNELS;
  using Base::reader;

  uint32_t address, step, across;
  /* The first sample lies between the first two rows. The second lies as far
   * as the second row, and perhaps on towards the third. */
  Fraction first, second, beyond;
  int rows[CHANNELS][3] = {};

  CR_DEVICE DoubledRuns (const Reader &reader, const CrPass &pass,
      const CrSink *sinks, Cursor cursor)
      : Base (reader, pass, sinks, cursor)
  {
    const bool goes_up = (int32_t) cursor.step.y < 0;
    const int at = (int) (cursor.at.y >> 16),
              ahead = (goes_up ? -at : at) & (CR_WHOLE - 1);
    const TapPlace place (
        Position{ cursor.at.x, (uint32_t) (goes_up ? at + ahead : at) << 16 });

    step = goes_up ? -reader.pitch : reader.pitch;
    address = reader.address (place);
    across = place.weights_x ();
    first = fraction_of (ahead);
    second = fraction_of (CR_MIN (ahead + CR_WHOLE / 2, CR_WHOLE));
    beyond = fraction_of (CR_MAX (ahead - CR_WHOLE / 2, 0));
    add_row ();
    add_row ();
  }

  CR_DEVICE void add_row ()
  {
    int parts[Reader::PARTS] = {};

    CR_UNROLL
    for (int c = 0; Reader::HAS_BYTES && c < CHANNELS; c++)
      parts[c] = this->biases[c];
    reader.add_two (parts, across, address, 0);
    address += step;
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      rows[c][0] = rows[c][1];
      rows[c][1] = rows[c][2];
      rows[c][2] = reader.template channel<int> (parts, c);
    }
  }

  CR_DEVICE void make (int (&values)[CHANNELS][Base::RUN])
  {
    CR_UNROLL
    for (int k = 0; k < Base::RUN; k++) {
      if (k % 2 == 0)
        add_row ();
      CR_UNROLL
      for (int c = 0; c < CHANNELS; c++) {
        const int *own = rows[c];
        int sum = advance (own[0], own[0], own[1], k % 2 ? second : first);

        if (k % 2)
          sum = advance (sum, own[1], own[2], beyond);
        values[c][k] = (sum + (Reader::HAS_BYTES ? 0 : this->biases[c])) >>
            this->sinks[c].drop;
      }
    }
  }
};
