/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An allocator of page-locked system memory. To other elements its blocks are
 * plain wrapped memory; kernels read and write them over the bus. */
#include "gstcrdebug.h"
#include "gstcrgpu-private.h"

G_DECLARE_FINAL_TYPE (GstCrPinnedAllocator, gst_cr_pinned_allocator, GST,
    CR_PINNED_ALLOCATOR, GstAllocator)

struct _GstCrPinnedAllocator
{
  GstAllocator parent;
  GstCudaContext *context;
};

G_DEFINE_FINAL_TYPE (
    GstCrPinnedAllocator, gst_cr_pinned_allocator, GST_TYPE_ALLOCATOR)

/* Marks a block with the context that it is pinned for. */
static G_DEFINE_QUARK (GstCrPinnedContext, pinned_context);

typedef struct
{
  GstCudaContext *context;
  void *data;
} Block;

static void
free_block (gpointer data)
{
  Block *block = data;

  if (gst_cuda_context_push (block->context)) {
    gst_cuda_result (CuMemFreeHost (block->data));
    gst_cuda_context_pop (NULL);
  }
  gst_object_unref (block->context);
  g_free (block);
}

static GstMemory *
gst_cr_pinned_allocator_alloc (
    GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  GstCudaContext *context = GST_CR_PINNED_ALLOCATOR (allocator)->context;
  gsize max_size = params->prefix + size + params->padding;
  gboolean pinned = FALSE;
  Block block = { context, NULL };
  GstMemory *memory;
  guint8 *data;

  /* Kernels may read to the end of a 16-byte block. */
  if (gst_cuda_context_push (context)) {
    pinned = gst_cuda_result (CuMemAllocHost (
        &block.data, GST_ROUND_UP_16 (max_size + params->align)));
    gst_cuda_context_pop (NULL);
  }
  /* Pageable memory serves upstream too, only slower. */
  if (!pinned)
    return gst_allocator_alloc (NULL, size, params);

  data = (guint8 *) block.data + (-(guintptr) block.data & params->align);
  memset (data, 0, params->prefix);
  memset (data + params->prefix + size, 0, params->padding);
  gst_object_ref (context);
  memory = gst_memory_new_wrapped (params->flags, data, max_size,
      params->prefix, size, g_memdup2 (&block, sizeof block), free_block);
  memory->align = params->align;
  gst_mini_object_set_qdata (
      GST_MINI_OBJECT (memory), pinned_context_quark (), context, NULL);
  return memory;
}

static void
gst_cr_pinned_allocator_finalize (GObject *object)
{
  gst_object_unref (GST_CR_PINNED_ALLOCATOR (object)->context);
  G_OBJECT_CLASS (gst_cr_pinned_allocator_parent_class)->finalize (object);
}

static void
gst_cr_pinned_allocator_class_init (GstCrPinnedAllocatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_cr_pinned_allocator_finalize;
  GST_ALLOCATOR_CLASS (klass)->alloc = gst_cr_pinned_allocator_alloc;
}

static void
gst_cr_pinned_allocator_init (GstCrPinnedAllocator *self)
{
  GST_ALLOCATOR (self)->mem_type = GST_ALLOCATOR_SYSMEM;
}

GstAllocator *
gst_cr_gpu_new_pinned_allocator (GstCrGpu *gpu)
{
  GstCrPinnedAllocator *allocator =
      g_object_new (gst_cr_pinned_allocator_get_type (), NULL);

  allocator->context = gst_object_ref (gpu->context);
  return gst_object_ref_sink (allocator);
}

gboolean
gst_cr_buffer_is_pinned (GstBuffer *buffer, GstCudaContext *context)
{
  GstMemory *memory = gst_cr_buffer_peek_sole_memory (buffer);

  if (memory && memory->parent)
    memory = memory->parent;
  return memory &&
      gst_mini_object_get_qdata (
          GST_MINI_OBJECT (memory), pinned_context_quark ()) == context;
}
