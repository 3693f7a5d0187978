/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs a block's threads as fibers, each from one barrier to the next. */
#include "emulation.hpp"

#include <cstdio>
#include <cstdlib>
#include <ucontext.h>

namespace {

constexpr unsigned MAX_THREADS = 512;
constexpr size_t STACK_BYTES = 256 << 10;

/* ucontext starts a fiber; these switch them without a system call. */
using Resume = void *[5];

struct Fiber
{
  Resume resume;
  bool started, finished, waited;
  alignas (16) char stack[STACK_BYTES];
};

Fiber fibers[MAX_THREADS];
Resume scheduler;
unsigned thread, n_threads;
uint3 block;
void (*kernel_body) (const void *args);
const void *kernel_args;
uint8_t *shared;
bool grid_waited;

void
require (bool holds, const char *fault)
{
  if (!holds) {
    (void) fprintf (stderr, "stand-in: %s\n", fault);
    abort ();
  }
}

__attribute__ ((noinline, no_sanitize ("address"))) void
jump (Resume to)
{
  __builtin_longjmp (to, 1);
}

__attribute__ ((noipa, no_sanitize ("address"))) void
switch_to (Resume from, Resume to, ucontext_t *start)
{
  if (__builtin_setjmp (from))
    return;
  if (start)
    setcontext (start);
  jump (to);
}

void
serve_threads ()
{
  for (;;) {
    fibers[thread].waited = false;
    kernel_body (kernel_args);
    fibers[thread].finished = true;
    __syncthreads ();
  }
}

void
run_to_barrier (Fiber &fiber)
{
  ucontext_t start;
  bool is_new = !fiber.started;

  if (is_new) {
    getcontext (&start);
    start.uc_stack = { fiber.stack, 0, sizeof fiber.stack };
    start.uc_link = nullptr;
    makecontext (&start, serve_threads, 0);
  }
  fiber.started = true;
  fiber.finished = false;
  switch_to (scheduler, fiber.resume, is_new ? &start : nullptr);
}

/* Blocks alternate the order of their threads, so that a missing barrier shows.
 */
void
run_block (bool backwards)
{
  unsigned finished = 0;

  while (finished == 0) {
    for (unsigned i = 0; i < n_threads; i++) {
      thread = backwards ? n_threads - 1 - i : i;
      run_to_barrier (fibers[thread]);
      finished += fibers[thread].finished;
    }
  }
  require (finished == n_threads, "some threads returned before a barrier");
}

} // namespace

const uint3
thread_index ()
{
  return { thread, 0, 0 };
}

const uint3
block_index ()
{
  return block;
}

const dim3
block_size ()
{
  return { n_threads };
}

uint8_t *
shared_memory ()
{
  return shared;
}

void
__syncthreads ()
{
  switch_to (fibers[thread].resume, scheduler, nullptr);
}

void
wait_for_earlier_kernel ()
{
  fibers[thread].waited = grid_waited = true;
}

void
assert_waited ()
{
  require (fibers[thread].waited, "a thread read a frame before its wait");
}

void
emulate_grid (void (*body) (const void *args), const void *args,
    unsigned grid_x, unsigned grid_y, unsigned threads, unsigned shared_bytes)
{
  kernel_body = body;
  kernel_args = args;
  n_threads = threads;
  grid_waited = false;
  /* Of the exact size, so that AddressSanitizer sees an overrun. */
  shared = new uint8_t[shared_bytes];

  for (block.y = 0; block.y < grid_y; block.y++) {
    for (block.x = 0; block.x < grid_x; block.x++) {
      memset (shared, 0x5a, shared_bytes);
      run_block ((block.x + block.y) % 2);
    }
  }
  delete[] shared;
  require (grid_waited, "a kernel never waited for the one before it");
}
