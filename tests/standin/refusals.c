/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Symbols without which GStreamer's loaders give up, and that no test needs. */

#define NOT_SUPPORTED 801
#define REFUSE(name) \
  int name (void); \
  int name (void) \
  { \
    return NOT_SUPPORTED; \
  }

REFUSE (cuCtxDisablePeerAccess)
REFUSE (cuCtxEnablePeerAccess)
REFUSE (cuCtxGetLimit)
REFUSE (cuCtxSetLimit)
REFUSE (cuGetExportTable)
REFUSE (cuGLGetDevices)
REFUSE (cuGraphicsGLRegisterImage)
REFUSE (cuGraphicsSubResourceGetMappedArray)
REFUSE (cuIpcCloseMemHandle)
REFUSE (cuIpcGetEventHandle)
REFUSE (cuIpcGetMemHandle)
REFUSE (cuIpcOpenEventHandle)
REFUSE (cuIpcOpenMemHandle)
REFUSE (cuLaunchKernel)
REFUSE (cuMemcpyDtoD_v2)
REFUSE (cuMemcpyDtoDAsync_v2)
REFUSE (cuMemcpyDtoH_v2)
REFUSE (cuMemcpyDtoHAsync_v2)
REFUSE (cuMemcpyHtoD_v2)
REFUSE (cuMemcpyHtoDAsync_v2)
REFUSE (cuMemsetD2D8_v2)
REFUSE (cuMemsetD2D8Async)
REFUSE (cuMemsetD2D16_v2)
REFUSE (cuMemsetD2D16Async)
REFUSE (cuMemsetD2D32_v2)
REFUSE (cuMemsetD2D32Async)
REFUSE (cuTexObjectCreate)
REFUSE (cuTexObjectDestroy)

/* nvcodec registers cudaupload and cudadownload only if libnvcuvid loads. */
REFUSE (cuvidCreateDecoder)
REFUSE (cuvidCreateVideoParser)
REFUSE (cuvidCtxLock)
REFUSE (cuvidCtxLockCreate)
REFUSE (cuvidCtxLockDestroy)
REFUSE (cuvidCtxUnlock)
REFUSE (cuvidDecodePicture)
REFUSE (cuvidDestroyDecoder)
REFUSE (cuvidDestroyVideoParser)
REFUSE (cuvidGetDecoderCaps)
REFUSE (cuvidMapVideoFrame)
REFUSE (cuvidMapVideoFrame64)
REFUSE (cuvidParseVideoData)
REFUSE (cuvidUnmapVideoFrame)
REFUSE (cuvidUnmapVideoFrame64)
