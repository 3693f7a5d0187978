/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the kernels need from CUDA beyond plain C++. */
#pragma once

#include "cuda/args.h"

#define CR_DEVICE __device__ __forceinline__
#define CR_DEVICE_CALL __device__ __attribute__ ((noinline))

#ifdef __CUDACC__

#if __CUDA_ARCH__ >= 700
#define CR_ARGS const __grid_constant__
#else
#define CR_ARGS const
#endif

#if __CUDA_ARCH__ == 750
#define CR_RESIDENT_THREADS 1024
#elif (__CUDA_ARCH__ > 800 && __CUDA_ARCH__ < 900) || __CUDA_ARCH__ >= 1010
#define CR_RESIDENT_THREADS 1536
#else
#define CR_RESIDENT_THREADS 2048
#endif

/* `threads` and `blocks` a multiprocessor bound the registers. */
#define CR_KERNEL(name, Args, threads, blocks) \
  extern "C" __global__ void __launch_bounds__ ( \
      threads, CR_MIN (blocks, CR_RESIDENT_THREADS / (threads))) \
      name (CR_ARGS Args args)

CR_DEVICE uint8_t *
shared_memory ()
{
  extern __shared__ uint4 shared[];

  return (uint8_t *) shared;
}

/* Loops that hold the sum of this and an offset save an addition a load. */
CR_DEVICE uint32_t
shared_address ()
{
  return (uint32_t) __cvta_generic_to_shared (shared_memory ());
}

CR_DEVICE uint8_t *
shared_pointer (uint32_t address)
{
  return (uint8_t *) __cvta_shared_to_generic (address);
}

/* Where it can, a kernel starts while the one before it in the stream still
 * runs, which saves some 2 µs. So a thread calls this before it touches a
 * frame, and after as much of its set-up as it can. __ldg might be moved ahead
 * of it, so loads use __ldca. Only then may the next kernel start: all that is
 * older than this one has ended. */
CR_DEVICE void
wait_for_earlier_kernel ()
{
#if __CUDA_ARCH__ >= 10 * CR_EARLY_START_ARCHITECTURE
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/* Asks the second-level cache for a line, before wait_for_earlier_kernel ().
 * Every write goes through that cache, so the line cannot turn stale. */
CR_DEVICE void
prefetch_line (const uint8_t *address)
{
#if __CUDA_ARCH__ >= 10 * CR_EARLY_START_ARCHITECTURE
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

/* Both addresses are aligned. The bytes arrive by finish_copies (). */
CR_DEVICE void
copy_16_to_shared (uint8_t *to, const uint8_t *from)
{
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(
                   (uint32_t) __cvta_generic_to_shared (to)),
               "l"(from)
               : "memory");
#else
  *(uint4 *) to = __ldca ((const uint4 *) from);
#endif
}

CR_DEVICE void
finish_copies ()
{
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncthreads ();
}

#endif

constexpr int WARP = 1 << CR_WARP_SHIFT;

/* log2 of a positive value, rounded up. */
CR_DEVICE int
ceil_log2 (int value)
{
  return 32 - __clz (value - 1);
}

/* sum + two signed or unsigned 16-bit weights times the low or high two bytes.
 */
template <bool SIGNED, bool HIGH>
CR_DEVICE int
dot_2 (uint32_t weights, uint32_t bytes, int sum)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
  if (SIGNED && HIGH)
    asm("dp2a.hi.s32.u32 %0, %1, %2, %0;"
        : "+r"(sum)
        : "r"(weights), "r"(bytes));
  else if (SIGNED)
    asm("dp2a.lo.s32.u32 %0, %1, %2, %0;"
        : "+r"(sum)
        : "r"(weights), "r"(bytes));
  else
    sum = HIGH ? __dp2a_hi (weights, bytes, (uint32_t) sum)
               : __dp2a_lo (weights, bytes, (uint32_t) sum);
  return sum;
#else
  bytes >>= HIGH ? 16 : 0;
  return sum +
      (SIGNED ? (int16_t) weights : (uint16_t) weights) * (int) (bytes & 0xff) +
      (SIGNED ? (int16_t) (weights >> 16) : (uint16_t) (weights >> 16)) *
      (int) (bytes >> 8 & 0xff);
#endif
}

/* sum + two unsigned 16-bit values times the low two bytes. */
CR_DEVICE uint32_t
dot_halves (uint32_t halves, uint32_t bytes, uint32_t sum)
{
  return (uint32_t) dot_2<false, false> (halves, bytes, (int) sum);
}

/* Four values, each clamped to a byte, with the first lowest. */
CR_DEVICE uint32_t
saturate_bytes (const int (&values)[4])
{
  uint32_t word = 0;

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 720
  CR_UNROLL
  for (int i = 3; i > 0; i -= 2)
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;"
        : "+r"(word)
        : "r"(values[i]), "r"(values[i - 1]));
#else
  CR_UNROLL
  for (int i = 0; i < 4; i++)
    word |= (uint32_t) cr_clamp_to (values[i], 255) << 8 * i;
#endif
  return word;
}

/* Hides how a value came about, where nvcc would use that to choose more
 * instructions. */
CR_DEVICE uint32_t
opaque (uint32_t value)
{
#ifdef __CUDA_ARCH__
  asm("" : "+r"(value));
#endif
  return value;
}

template <class T>
CR_DEVICE T &
shared_at (int offset)
{
  return *(T *) (shared_memory () + offset);
}

/* Which plane this block works on; `row` becomes its tile row in that plane. */
CR_DEVICE int
find_plane (const int32_t (&first_block_row)[CR_MAX_PLANES], int &row)
{
  int block = blockIdx.y;
  int plane = (block >= first_block_row[1]) + (block >= first_block_row[2]) +
      (block >= first_block_row[3]);

  row = block - first_block_row[plane];
  return plane;
}
