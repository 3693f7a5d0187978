/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Included before a .cu file, this lets it compile as host C++. It covers the
 * part of CUDA that the kernels keep to. */
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include <cuda_runtime.h>

#include "standin.h"

#undef __forceinline__
#define __forceinline__ inline
#define QUALIFIERS static inline /* cuRAND's functions */

/* Functions, since cuRAND's headers declare two of these names as constants. */
const uint3 thread_index (), block_index ();
const dim3 block_size ();
#define threadIdx thread_index ()
#define blockIdx block_index ()
#define blockDim block_size ()

using std::max;
using std::min;

uint8_t *shared_memory ();
void __syncthreads ();
void wait_for_earlier_kernel ();
void assert_waited ();

inline void
let_next_kernel_start ()
{
  assert_waited ();
}

/* Runs `body` for every thread of a grid. */
void emulate_grid (void (*body) (const void *args), const void *args,
    unsigned grid_x, unsigned grid_y, unsigned threads, unsigned shared_bytes);

template <class Args, void (*KERNEL) (const Args &), unsigned MAX_THREADS>
void
emulate_kernel (const void *args, unsigned grid_x, unsigned grid_y,
    unsigned threads, unsigned shared_bytes)
{
  if (threads > MAX_THREADS)
    __builtin_trap ();
  emulate_grid (
      [] (const void *untyped) {
        KERNEL (*static_cast<const Args *> (untyped));
      },
      args, grid_x, grid_y, threads, shared_bytes);
}

#define CR_KERNEL(name, Args, threads, blocks) \
  static void name (const Args &args); \
  extern "C" const StandinKernel standin_##name = { sizeof (Args), \
    emulate_kernel<Args, name, threads> }; \
  static void name (const Args &args)

/* Not 0, as on a real GPU, so that an offset does not pass for an address. */
inline uint32_t
shared_address ()
{
  return 1024;
}

inline uint8_t *
shared_pointer (uint32_t address)
{
  return shared_memory () + (int32_t) (address - shared_address ());
}

inline unsigned
warp_number ()
{
  return threadIdx.x / 32;
}

template <class T>
T
__ldca (const T *address)
{
  assert_waited ();
  assert ((uintptr_t) address % sizeof (T) == 0);
  return *address;
}

inline uint32_t
__byte_perm (uint32_t low, uint32_t high, uint32_t selector)
{
  uint64_t bytes = low | (uint64_t) high << 32;
  uint32_t result = 0;

  for (int i = 0; i < 4; i++)
    result |= (uint32_t) (bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

inline uint32_t
__funnelshift_r (uint32_t low, uint32_t high, uint32_t shift)
{
  return (uint32_t) ((low | (uint64_t) high << 32) >> shift % 32);
}

inline uint32_t
__umulhi (uint32_t a, uint32_t b)
{
  return (uint32_t) ((uint64_t) a * b >> 32);
}

inline int
__clz (int value)
{
  return value ? __builtin_clz (value) : 32;
}

inline int
__popc (unsigned value)
{
  return __builtin_popcount (value);
}

/* Only one thread runs at a time. */
template <class T>
T
atomicAdd (T *address, T value)
{
  T before = *address;

  *address += value;
  return before;
}

inline void
atomicOr (unsigned *address, unsigned value)
{
  *address |= value;
}

inline void
atomicMin (int *address, int value)
{
  *address = std::min (*address, value);
}

inline void
atomicMax (int *address, int value)
{
  *address = std::max (*address, value);
}

inline uint32_t
__vminu2 (uint32_t a, uint32_t b)
{
  return std::min (a & 0xffff, b & 0xffff) | std::min (a >> 16, b >> 16) << 16;
}

inline float
__fdividef (float dividend, float divisor)
{
  return dividend / divisor;
}

inline void
copy_16_to_shared (uint32_t to, const uint8_t *from, bool is_wanted = true)
{
  assert (!is_wanted || to % 16 == 0);
  if (is_wanted)
    *reinterpret_cast<uint4 *> (shared_pointer (to)) =
        __ldca (reinterpret_cast<const uint4 *> (from));
}

/* The kernels use it only as a hint to nvcc. */
inline void
__syncwarp ()
{
}

inline void
finish_copies ()
{
  __syncthreads ();
}

inline bool
__syncthreads_and (bool holds)
{
  static thread_local bool values[1024];

  values[threadIdx.x] = holds;
  __syncthreads ();
  holds = std::find (values, values + blockDim.x, false) == values + blockDim.x;
  __syncthreads ();
  return holds;
}

inline int64_t
sum_in_warp (int64_t value, int shift)
{
  static thread_local int64_t values[1024];
  int64_t sum = 0;

  values[threadIdx.x] = value;
  __syncthreads ();
  for (unsigned i = 0; i < 1u << shift; i++)
    sum += values[threadIdx.x ^ i];
  __syncthreads ();
  return sum;
}
