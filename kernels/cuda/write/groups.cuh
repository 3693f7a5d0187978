/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How the writer's stages share out a tile's slots, in groups of samples. */
#pragma once

#include "cuda/common/tile.cuh"

/* Calls make (address) for each of this thread's groups of CR_SLOT_GROUP. Add a
 * slot's offset to the address. It is quicker to take in samples beyond the
 * frame than to leave them out. */
template <class Make>
CR_DEVICE void
for_each_group (const CrSlotGrid &grid, Make make)
{
  const uint32_t end = shared_address () + grid.bytes;

  CR_NO_UNROLL
  for (uint32_t at = shared_address () + 16 * threadIdx.x +
           (threadIdx.x >> grid.groups_shift) *
               (CR_SLOT_PITCH - (16 << grid.groups_shift));
       at < end; at += grid.group_step)
    make (at);
}

template <int SAMPLES>
CR_DEVICE Words<SAMPLES / 2>
load_slot (uint32_t address)
{
  return load_shared<SAMPLES / 2> (shared_pointer (address));
}

template <int N>
CR_DEVICE void
store_slot (uint32_t address, const Words<N> &words)
{
  store_aligned (shared_pointer (address), words);
}

CR_DEVICE bool
has_component (unsigned set, int component)
{
  return set >> component & 1;
}
