/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* CV-CUDA's way from an NV12 frame's boxes to a batch: one call converts the
 * frame, and one scales, normalises and lays out all the boxes. The list of
 * boxes is made once, which spares it work that each real frame would need. */
#include "gpu.h"

#ifdef HAVE_CVCUDA

#include <cvcuda/OpAdvCvtColor.h>
#include <cvcuda/OpResizeCropConvertReformat.h>
#include <nvcv/ImageBatch.h>

typedef struct
{
  DeviceRing ring;
  NVCVOperatorHandle converter, scaler;
  __typeof__ (&cvcudaAdvCvtColorSubmit) convert;
  __typeof__ (&cvcudaResizeCropConvertReformatVarShapeSubmit) scale;
  CUdeviceptr rgb_memory;
  NVCVTensorHandle rgb, *frames, *batches;
  NVCVImageBatchHandle boxes;
} Boxes;

/* With packed rows unless `row_bytes` says otherwise. */
static NVCVTensorHandle
wrap (
    gpointer memory, NVCVTensorData data, gint64 value_bytes, gint64 row_bytes)
{
  gint64 *strides = data.buffer.strided.strides;
  NVCVTensorHandle tensor;

  data.rank = 4;
  data.bufferType = NVCV_TENSOR_BUFFER_STRIDED_CUDA;
  data.buffer.strided.basePtr = memory;
  strides[3] = value_bytes;
  strides[2] = strides[3] * data.shape[3];
  strides[1] = MAX (row_bytes, strides[2] * data.shape[2]);
  strides[0] = strides[1] * data.shape[1];
  CHECK (CVCUDA (nvcvTensorWrapDataConstruct) (&data, NULL, NULL, &tensor));
  return tensor;
}

static NVCVTensorHandle
wrap_batch (const Boxes *self, gint frame, gint value_bytes)
{
  const Task *task = &self->ring.trial->task;

  return wrap (device_ring_plane (&self->ring, TRUE, 0, frame).data,
      (NVCVTensorData){ .layout = { "NCHW", 4 },
          .dtype = value_bytes == 2 ? NVCV_DATA_TYPE_F16 : NVCV_DATA_TYPE_F32,
          .shape = { task->regions, 3, task->tensor_side, task->tensor_side } },
      value_bytes, 0);
}

static NVCVTensorHandle
wrap_bytes (
    gpointer memory, gint rows, gint width, gint channels, gint row_bytes)
{
  return wrap (memory,
      (NVCVTensorData){ .layout = { "NHWC", 4 },
          .dtype = NVCV_DATA_TYPE_U8,
          .shape = { 1, rows, width, channels } },
      1, row_bytes);
}

static void
list_boxes (Boxes *self)
{
  const Trial *trial = self->ring.trial;
  NVCVImageBatchVarShapeRequirements needs;

  CHECK (CVCUDA (nvcvImageBatchVarShapeCalcRequirements) (
      trial->task.regions, &needs));
  CHECK (CVCUDA (nvcvImageBatchVarShapeConstruct) (&needs, NULL, &self->boxes));
  for (gint i = 0; i < trial->task.regions; i++) {
    GstVideoRectangle box = trial_region (trial, i);
    NVCVImageData data = { NVCV_IMAGE_FORMAT_RGB8,
      NVCV_IMAGE_BUFFER_STRIDED_CUDA,
      .buffer.strided = { 1,
          { { box.w, box.h, 3 * trial->in.width,
              (NVCVByte *) self->rgb_memory +
                  3 * (box.y * trial->in.width + box.x) } } } };
    NVCVImageHandle image;

    CHECK (CVCUDA (nvcvImageWrapDataConstruct) (&data, NULL, NULL, &image));
    CHECK (CVCUDA (nvcvImageBatchVarShapePushImages) (self->boxes, &image, 1));
    CHECK (CVCUDA (nvcvImageDecRef) (image, NULL));
  }
}

static NVCVStatus
scale_into (const Boxes *self, NVCVTensorHandle batch)
{
  gint side = self->ring.trial->task.tensor_side;

  return self->scale (self->scaler, gpu_stream, self->boxes, batch,
      (NVCVSize2D){ side, side }, NVCV_INTERP_LINEAR, (int2){ 0, 0 },
      NVCV_CHANNEL_NO_OP, 1.0f / 255, 0, false);
}

static void
run_boxes (gpointer data, gint frame)
{
  const Boxes *self = data;

  frame %= self->ring.length;
  CHECK (self->convert (self->converter, gpu_stream, self->frames[frame],
      self->rgb, NVCV_COLOR_YUV2RGB_NV12, NVCV_COLOR_SPEC_BT601));
  CHECK (scale_into (self, self->batches[frame]));
}

static void
free_boxes (gpointer data)
{
  Boxes *self = data;

  for (gint i = 0; i < self->ring.length; i++) {
    CHECK (CVCUDA (nvcvTensorDecRef) (self->frames[i], NULL));
    CHECK (CVCUDA (nvcvTensorDecRef) (self->batches[i], NULL));
  }
  CHECK (CVCUDA (nvcvTensorDecRef) (self->rgb, NULL));
  CHECK (CVCUDA (nvcvImageBatchDecRef) (self->boxes, NULL));
  CVCUDA (nvcvOperatorDestroy) (self->converter);
  CVCUDA (nvcvOperatorDestroy) (self->scaler);
  CHECK (CuMemFree (self->rgb_memory));
  g_free (self->frames);
  g_free (self->batches);
  device_ring_free (self);
}

/* Older versions write no float16. */
static gboolean
writes_halves (const Boxes *self)
{
  NVCVTensorHandle batch = wrap_batch (self, 0, 2);
  NVCVStatus status = scale_into (self, batch);

  CHECK (CVCUDA (nvcvTensorDecRef) (batch, NULL));
  return status == NVCV_SUCCESS;
}

Contender
cvcuda_boxes_contender (Task task)
{
  gboolean halves;
  Boxes *self;

  if (!CVCUDA (cvcudaAdvCvtColorCreate))
    return (Contender){ 0 };
  self = g_new0 (Boxes, 1);
  self->ring = device_ring_new (task, 2);
  self->convert = CVCUDA (cvcudaAdvCvtColorSubmit);
  self->scale = CVCUDA (cvcudaResizeCropConvertReformatVarShapeSubmit);
  CHECK (CVCUDA (cvcudaAdvCvtColorCreate) (&self->converter));
  CHECK (CVCUDA (cvcudaResizeCropConvertReformatCreate) (&self->scaler));
  CHECK (CuMemAlloc (&self->rgb_memory, 3 * (gsize) task.width * task.height));
  self->rgb =
      wrap_bytes ((gpointer) self->rgb_memory, task.height, task.width, 3, 0);
  list_boxes (self);

  halves = writes_halves (self);
  if (halves)
    self->ring.out.plane[0].row_bytes /= 2;
  self->frames = g_new (NVCVTensorHandle, self->ring.length);
  self->batches = g_new (NVCVTensorHandle, self->ring.length);
  for (gint i = 0; i < self->ring.length; i++) {
    CrPlane luma = device_ring_plane (&self->ring, FALSE, 0, i);

    self->frames[i] =
        wrap_bytes (luma.data, task.height * 3 / 2, task.width, 1, luma.stride);
    self->batches[i] = wrap_batch (self, i, halves ? 2 : 4);
  }
  return device_ring_check (&self->ring,
      (Contender){ halves ? "CV-CUDA" : "CV-CUDA, to float32", run_boxes,
          gpu_finish, self, free_boxes },
      FALSE);
}

#else

Contender
cvcuda_boxes_contender (Task task)
{
  report_note ("CV-CUDA is left out: its headers were not found at build time");
  return (Contender){ 0 };
}

#endif
