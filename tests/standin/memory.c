/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Device and pinned blocks. Each starts as noise and ends at a guard page. */
#define _DEFAULT_SOURCE
#include "driver.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define ROUND_UP(n, to) (((n) + (to) -1) / (to) * (to))

typedef struct
{
  char *pages;
  size_t size;
  char *start, *end; /* of what was asked for */
  gboolean on_device;
  CUcontext context;
  CUdevice device;
} Block;

static GList *blocks;

void
expose_device_memory (gboolean exposed)
{
  for (GList *link = blocks; link; link = link->next) {
    Block *block = link->data;

    if (block->on_device)
      mprotect (block->pages, block->size,
          exposed ? PROT_READ | PROT_WRITE : PROT_NONE);
  }
}

static Block *
find_block (const char *address)
{
  for (GList *link = blocks; link; link = link->next) {
    Block *block = link->data;

    if (address >= block->pages && address < block->pages + block->size)
      return block;
  }
  return NULL;
}

gboolean
may_copy (const char *start, size_t bytes, gboolean on_device)
{
  LOCKED;
  const Block *block = find_block (start);

  if (!block)
    return !on_device;
  return (on_device || !block->on_device) && start >= block->start &&
      start + bytes <= block->end;
}

static CUresult
allocate (void **address, size_t bytes, gboolean on_device)
{
  size_t page = getpagesize ();
  Block block = { .size = ROUND_UP (bytes, page),
    .on_device = on_device,
    .context = current_context () };
  LOCKED;

  if (!block.context)
    return CUDA_ERROR_INVALID_CONTEXT;
  if (!admit (STANDIN_ALLOCATE))
    return CUDA_ERROR_OUT_OF_MEMORY;

  block.device = current_device ();
  block.pages = (char *) mmap (NULL, block.size + 2 * page, PROT_NONE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) +
      page;
  mprotect (block.pages, block.size, PROT_READ | PROT_WRITE);
  memset (block.pages, 0xa5, block.size);
  if (on_device)
    mprotect (block.pages, block.size, PROT_NONE);

  block.start = block.pages + block.size - ROUND_UP (bytes, 256);
  block.end = block.start + bytes;
  blocks = g_list_prepend (blocks, g_memdup2 (&block, sizeof block));
  count_objects (1, (long) block.size);
  *address = block.start;
  return CUDA_SUCCESS;
}

static CUresult
release (const char *address, gboolean on_device)
{
  size_t page = getpagesize ();
  Block *block;
  LOCKED;

  drain ();
  block = find_block (address);
  if (!block || address != block->start || block->on_device != on_device ||
      block->context != current_context ())
    return CUDA_ERROR_INVALID_VALUE;
  munmap (block->pages - page, block->size + 2 * page);
  count_objects (-1, -(long) block->size);
  blocks = g_list_remove (blocks, block);
  g_free (block);
  return CUDA_SUCCESS;
}

CUresult
cuMemAlloc (CUdeviceptr *address, size_t bytes)
{
  void *data = NULL;
  CUresult result = allocate (&data, bytes, TRUE);

  *address = (CUdeviceptr) data;
  return result;
}

CUresult
cuMemAllocPitch (CUdeviceptr *address, size_t *pitch, size_t row_bytes,
    size_t rows, unsigned element)
{
  *pitch = ROUND_UP (row_bytes, 512);
  return cuMemAlloc (address, *pitch * rows);
}

CUresult
cuMemAllocHost (void **address, size_t bytes)
{
  return allocate (address, bytes, FALSE);
}

CUresult
cuMemFree (CUdeviceptr address)
{
  return release ((char *) address, TRUE);
}

CUresult
cuMemFreeHost (void *address)
{
  return release (address, FALSE);
}

/* The second device stands for one whose memory comes from a pool, and so
 * belongs to no context. */
CUresult
cuPointerGetAttributes (unsigned count, CUpointer_attribute *attributes,
    void **answers, CUdeviceptr address)
{
  LOCKED;
  const Block *found = find_block ((char *) address),
              block = found ? *found : (Block){ 0 };

  for (unsigned i = 0; i < count; i++) {
    if (attributes[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
      *(unsigned *) answers[i] = !found ? 0
          : block.on_device             ? CU_MEMORYTYPE_DEVICE
                                        : CU_MEMORYTYPE_HOST;
    else if (attributes[i] == CU_POINTER_ATTRIBUTE_CONTEXT)
      *(CUcontext *) answers[i] = block.device == 0 ? block.context : NULL;
    else if (attributes[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
      *(int *) answers[i] = block.device;
    else
      return CUDA_ERROR_NOT_SUPPORTED;
  }
  return CUDA_SUCCESS;
}
