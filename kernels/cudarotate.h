/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* libcudarotate turns, straightens, crops, scales and converts a frame in one
 * pass, on a CUDA GPU or on the CPU, with the same bits on both.
 *
 *   CrContext *context = cr_new ();
 *   cr_set (context, "video-direction", "90r");
 *   cr_output_size (context, &in, &out.width, &out.height);
 *   if (cr_run (context, &in, &out, stream) != CR_OK)
 *     puts (cr_error (context));
 *
 * One thread at a time may use a context; contexts share nothing. No function
 * aborts or prints. Build with `pkg-config --cflags --libs cudarotate`. */
#ifndef CUDAROTATE_H
#define CUDAROTATE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CR_API __attribute__ ((visibility ("default")))

typedef enum
{
  CR_OK,
  CR_ERROR_ARGUMENT,
  CR_ERROR_MEMORY,
  CR_ERROR_NO_GPU, /* no driver, or none that can run this build's kernels */
  CR_ERROR_CUDA,
} CrStatus;

typedef enum
{
  CR_DEVICE_HOST,
  CR_DEVICE_CUDA, /* the pointers tell which GPU */
} CrDevice;

/* Start with zeros. A frame is video, or an array of plain channels. */
typedef struct
{
  /* For video, GStreamer's name, such as "NV12", "P010_10LE" or "RGBA".
   * For an array, "uint8", "uint16", "float16" or "float32". */
  const char *format;

  /* For video, any of these words, between spaces:
   *
   *   bt601 bt709 bt2020 bt2100-pq bt2100-hlg sRGB    GStreamer's names
   *   p3 adobe-rgb                                    other primaries
   *   full limited                                    the range
   *   center left top top-left                        where chroma lies
   *   premultiplied                                   colour is weighted by
   * alpha
   *
   * What an input leaves out is as in GStreamer: YUV is limited, and bt601 with
   * centred chroma up to 576 rows, else bt709 with chroma on the left. What an
   * output leaves out follows the input, but HDR and wide gamuts become bt709
   * where the format changes to one of 8 bits. */
  const char *colorimetry;

  int width, height; /* 1 to 16384 */
  CrDevice device;

  /* Each plane's first row, and the bytes from one row to the next, which may
   * be negative. An array has either a pointer for each channel, or data[0]
   * alone if a pixel's channels follow each other. It uses only stride[0]. */
  void *data[4];
  ptrdiff_t stride[4];

  /* For an array: 1 to 4, where 0 means 1. All are filtered alike. */
  int channels;
  /* For an array: the bytes from one pixel to the next, or 0 for no gaps. */
  ptrdiff_t pixel_stride;

  /* For a batch: its frames, and the bytes from each plane to the same plane of
   * the next. 0 means one frame. */
  int count;
  ptrdiff_t item_stride[4];
} CrFrame;

typedef struct CrContext CrContext;

/* Returns NULL if memory has run out. */
CR_API CrContext *cr_new (void);

/* Waits for the work that still needs the context. Call it before destroying a
 * CUDA context that it has run in. */
CR_API void cr_free (CrContext *context);

/* Settings are the properties of the cudarotate element, such as
 * "video-direction", "angle", "canvas", "zoom", "interpolation", "border" and
 * "corners". These are the library's own:
 *
 *   background          for an array: a value, or one for each channel
 *   scale, mean, std    floats become (value * scale - mean) / std; scale is 1
 *                       from floats, and else takes the greatest code to 1
 *   channel-order       rgb or bgr, which exchanges the first and third channel
 *   lens-matrix         OpenCV's 3x3 camera matrix, or fx, fy, cx and cy
 *   lens-distortion     OpenCV's coefficients: 4, 5 or 8, and 4 for a fisheye
 *   lens-model          pinhole or fisheye
 *   lens-size           the calibration's width and height, if not the input's
 *   lens-rectification  a 3x3 rotation
 *   lens-new-matrix     the corrected picture's camera matrix
 *
 * `value` is a name, a number, or several between commas. NULL restores the
 * default. For a batch, a geometric setting may have a value for each frame. A
 * setting that is refused keeps its value. */
CR_API CrStatus cr_set (
    CrContext *context, const char *name, const char *value);
CR_API CrStatus cr_set_number (
    CrContext *context, const char *name, double value);
CR_API CrStatus cr_set_numbers (
    CrContext *context, const char *name, const double *values, size_t count);

/* Restores every default. */
CR_API void cr_reset (CrContext *context);

/* The size that the settings give `in`, which needs no pointers. Any other size
 * will do too, unless canvas is keep, expand or crop. */
CR_API CrStatus cr_output_size (
    CrContext *context, const CrFrame *in, int *width, int *height);

/* Gives a frame with a format and a size the pointers and strides of one block
 * without gaps, and returns the block's bytes, or 0 for a bad frame. `memory`
 * may be NULL, to learn that first. An array's pixels hold their channels. */
CR_API size_t cr_frame_fill (CrFrame *frame, void *memory);

/* Makes `out` from `in`. Both are on one device, and do not overlap. Any video
 * becomes any other, or an array of three channels of R, G and B; an array
 * keeps its channels, and its type unless it becomes floats.
 *
 * On the host it returns when it is done. On a GPU it queues one launch on
 * `stream`, a CUstream or cudaStream_t, and does not wait; a batch of video has
 * a launch for each frame. Nothing is allocated while the settings, formats and
 * sizes stay the same. A GPU reads `in` in aligned blocks of 16 bytes, so
 * compute-sanitizer wants its allocation to end on one. */
CR_API CrStatus cr_run (
    CrContext *context, const CrFrame *in, const CrFrame *out, void *stream);

/* A sentence on the latest failure, valid until the next call. */
CR_API const char *cr_error (const CrContext *context);

#ifdef __cplusplus
}
#endif

#endif
