/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the kernels need from CUDA beyond plain C++. */
#pragma once

#include "cuda/common/args.h"

#define CR_DEVICE __device__ __forceinline__
/* For a large lambda. Out of line, it would reach the kernel's argument through
 * a pointer, and not as constants. */
#define CR_INLINED __attribute__ ((always_inline))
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

/* Of this thread's warp in its block. The shuffle shows nvcc that all of the
 * warp has the same, so that what follows from it takes no thread's registers.
 */
CR_DEVICE unsigned
warp_number ()
{
  return __shfl_sync (~0u, threadIdx.x / 32, 0);
}

/* Where it can, a kernel starts while the one before it in the stream still
 * runs, which saves some 2 µs. So a thread calls this before it touches a
 * frame, and after as much of its set-up as it can. __ldg might be moved ahead
 * of it, so loads use __ldca. */
CR_DEVICE void
wait_for_earlier_kernel ()
{
#if __CUDA_ARCH__ >= 10 * CR_EARLY_START_ARCHITECTURE
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/* Only after that wait, when all that is older than this kernel has ended. */
CR_DEVICE void
let_next_kernel_start ()
{
#if __CUDA_ARCH__ >= 10 * CR_EARLY_START_ARCHITECTURE
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/* Both addresses are aligned, and `to` is a shared_address () plus an offset.
 * The bytes arrive by finish_copies (). A branch in place of `is_wanted` would
 * cost more than the copy. */
CR_DEVICE void
copy_16_to_shared (uint32_t to, const uint8_t *from, bool is_wanted = true)
{
#if __CUDA_ARCH__ >= 800
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %2, 0;"
               "@p cp.async.cg.shared.global [%0], [%1], 16; }" ::"r"(to),
               "l"(from), "r"((int) is_wanted)
               : "memory");
#else
  if (is_wanted)
    *(uint4 *) shared_pointer (to) = __ldca ((const uint4 *) from);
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

/* The total over each 1 << shift neighbours. All of a block's threads call it.
 */
CR_DEVICE int64_t
sum_in_warp (int64_t value, int shift)
{
  CR_NO_UNROLL
  for (int i = 0; i < shift; i++)
    value += __shfl_xor_sync (~0u, (long long) value, 1 << i);
  return value;
}

#endif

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

/* Two values, each clamped to 16 bits, with the first lowest. */
CR_DEVICE uint32_t
saturate_halves (int low, int high)
{
  uint32_t word;

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 720
  asm("cvt.pack.sat.u16.s32 %0, %1, %2;" : "=r"(word) : "r"(high), "r"(low));
#else
  word =
      cr_clamp_to (low, 0xffff) | (uint32_t) cr_clamp_to (high, 0xffff) << 16;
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

template <class Byte>
CR_DEVICE Byte *
opaque (Byte *address)
{
#ifdef __CUDA_ARCH__
  asm("" : "+l"(address));
#endif
  return address;
}

/* The same for one that is stored to. nvcc must still know that it does not lie
 * in shared memory. */
CR_DEVICE uint8_t *
opaque_in_frame (uint8_t *address)
{
  address = opaque (address);
#ifdef __CUDA_ARCH__
  __builtin_assume (__isGlobal (address));
#endif
  return address;
}

/* A constant that nvcc holds in a register, where it would make a plain one
 * again at each use. */
CR_DEVICE uint32_t
per_thread_zero ()
{
  return threadIdx.y;
}

/* A fraction from 0 to 1 in 256ths, and the way from one sum to another. Sums
 * lie from 0 to 2 ^ 24, where a float's bits count as an integer's do. So the
 * GPU's float units serve, which are idle while its multipliers set the pace.
 */
#ifdef __CUDA_ARCH__
using Fraction = float;

/* Its 256ths are one of the bytes of a word, or with number 4 none. */
CR_DEVICE Fraction
fraction_in (uint32_t word, int byte)
{
  return __uint_as_float (__byte_perm (
             word, 0x47000000 + per_thread_zero (), 0x7650 + byte)) -
      32768;
}

/* from + (to - from) * fraction, rounded down. */
CR_DEVICE int
advance (int from, int to, Fraction fraction)
{
  return __float_as_int (__fmaf_rd (__int_as_float (to) - __int_as_float (from),
      fraction, __int_as_float (from)));
}
#else
using Fraction = int;

CR_DEVICE Fraction
fraction_in (uint32_t word, int byte)
{
  return (int) __byte_perm (word, 0, 0x4440 + byte);
}

CR_DEVICE int
advance (int from, int to, Fraction fraction)
{
  return from + (int) ((int64_t) (to - from) * fraction >> 8);
}
#endif

/* Divides numbers below 2 ^ 16 by one multiplication. */
struct Divisor
{
  uint32_t factor; /* 2 ^ 31 over the divisor, erring upwards */

  static CR_DEVICE Divisor of (int divisor)
  {
    return { (uint32_t) __fdividef (0x1.00001p31f, (float) divisor) + 1 };
  }

  CR_DEVICE int divide (int dividend) const
  {
    return (int) __umulhi (2 * dividend, factor);
  }
};

/* On all of a block's threads, as copy_16_to_shared does. */
CR_DEVICE void
copy_to_shared (int offset, const uint8_t *from, uint32_t bytes)
{
  CR_UNROLL_BY (2)
  for (uint32_t at = 16 * threadIdx.x; at < bytes; at += 16 * blockDim.x)
    copy_16_to_shared (shared_address () + offset + at, from + at);
}

template <class T>
CR_DEVICE T &
shared_at (int offset)
{
  return *(T *) (shared_memory () + offset);
}

/* What lies at a shared_address () plus an offset. */
template <class T>
CR_DEVICE T &
shared_ref (uint32_t address)
{
  return *(T *) shared_pointer (address);
}
