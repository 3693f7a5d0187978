/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* libgstcuda, and what differs between its versions.
 *
 * Memory has had a stream since 1.24. A build for 1.22 sees none and works on
 * the NULL stream, which orders itself against all of upstream's streams, so
 * that build is also right on a newer runtime. */
#pragma once

#define GST_USE_UNSTABLE_API
#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudacontext.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>
#include <gst/cuda/gstcudautils.h>

#if GST_CHECK_VERSION(1, 24, 0)

#include <gst/cuda/gstcudastream.h>

#define GST_CR_HAVE_STREAMS TRUE
#define GST_CR_NEED_SYNC GST_CUDA_MEMORY_TRANSFER_NEED_SYNC

typedef GstCudaStream GstCrStream;

#define gst_cr_stream_new gst_cuda_stream_new
#define gst_cr_stream_handle gst_cuda_stream_get_handle
#define gst_cr_memory_stream gst_cuda_memory_get_stream
#define gst_cr_memory_is_pooled(memory) \
  GST_IS_CUDA_POOL_ALLOCATOR ((memory)->mem.allocator)
#define gst_cr_config_get_stream gst_buffer_pool_config_get_cuda_stream
#define gst_cr_config_set_stream gst_buffer_pool_config_set_cuda_stream

#else

#define GST_CR_HAVE_STREAMS FALSE
#define GST_CR_NEED_SYNC 0

typedef GstMiniObject GstCrStream;

#define gst_cr_stream_new(context) ((void) (context), (GstCrStream *) NULL)
#define gst_cr_stream_handle(stream) ((void) (stream), (CUstream) NULL)
#define gst_cr_memory_stream(memory) ((void) (memory), (GstCrStream *) NULL)
#define gst_cr_memory_is_pooled(memory) FALSE
#define gst_cr_config_get_stream(config) ((void) (config), (GstCrStream *) NULL)
#define gst_cr_config_set_stream(config, stream) ((void) (stream))

#endif

static inline void
gst_cr_stream_replace (GstCrStream **slot, GstCrStream *stream)
{
  gst_mini_object_replace ((GstMiniObject **) slot, (GstMiniObject *) stream);
}
