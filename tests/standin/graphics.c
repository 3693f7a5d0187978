/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* GL buffers that are shared with CUDA, for any OpenGL 4.5. While one is mapped
 * its bytes are in a device block, and GL sees none of the changes. */
#include "driver.h"

#include <cudaGL.h>
#include <dlfcn.h>

#define BUFFER_SIZE 0x8764

typedef struct
{
  Object object;
  GLuint buffer;
  GLint size;
  CUdeviceptr mapped;
} Resource;

static void *
find_in_gl (const char *name)
{
  return dlsym (dlopen ("libGL.so.1", RTLD_LAZY), name);
}

static void
exchange (const char *name, const Resource *resource)
{
  void (*copy) (GLuint, intptr_t, intptr_t, void *) = find_in_gl (name);
  LOCKED;

  drain ();
  expose_device_memory (TRUE);
  copy (resource->buffer, 0, resource->size, (void *) resource->mapped);
  expose_device_memory (FALSE);
}

CUresult
cuGLGetDevices (
    unsigned *count, CUdevice *devices, unsigned room, CUGLDeviceList list)
{
  if (!admit (STANDIN_GL))
    return CUDA_ERROR_INVALID_GRAPHICS_CONTEXT;
  *count = 1;
  *devices = 0;
  return CUDA_SUCCESS;
}

CUresult
cuGraphicsGLRegisterBuffer (
    CUgraphicsResource *registered, GLuint buffer, unsigned flags)
{
  void (*get) (GLuint, GLenum, GLint *) =
      find_in_gl ("glGetNamedBufferParameteriv");
  Resource *resource;
  GLint size = 0;

  /* It stays 0 on a thread without a GL context. */
  get (buffer, BUFFER_SIZE, &size);
  if (!is_current (NULL) || size == 0 || !admit (STANDIN_GL))
    return CUDA_ERROR_INVALID_GRAPHICS_CONTEXT;
  resource = new_object (sizeof *resource);
  resource->buffer = buffer;
  resource->size = size;
  *registered = (CUgraphicsResource) resource;
  return CUDA_SUCCESS;
}

CUresult
cuGraphicsUnregisterResource (CUgraphicsResource resource)
{
  if (!is_current (resource) || ((Resource *) resource)->mapped)
    return CUDA_ERROR_INVALID_HANDLE;
  free_object (resource);
  return CUDA_SUCCESS;
}

CUresult
cuGraphicsResourceSetMapFlags (CUgraphicsResource resource, unsigned flags)
{
  return CUDA_SUCCESS;
}

CUresult
cuGraphicsMapResources (
    unsigned count, CUgraphicsResource *resources, CUstream stream)
{
  Resource *resource = (Resource *) *resources;

  if (count != 1 || !is_current (resource) || resource->mapped ||
      !admit (STANDIN_GL) ||
      cuMemAlloc (&resource->mapped, resource->size) != CUDA_SUCCESS)
    return CUDA_ERROR_MAP_FAILED;
  exchange ("glGetNamedBufferSubData", resource);
  return CUDA_SUCCESS;
}

CUresult
cuGraphicsResourceGetMappedPointer (
    CUdeviceptr *address, size_t *size, CUgraphicsResource resource)
{
  *address = ((Resource *) resource)->mapped;
  *size = ((Resource *) resource)->size;
  return *address ? CUDA_SUCCESS : CUDA_ERROR_NOT_MAPPED;
}

CUresult
cuGraphicsUnmapResources (
    unsigned count, CUgraphicsResource *resources, CUstream stream)
{
  Resource *resource = (Resource *) *resources;
  CUresult result;

  if (count != 1 || !is_current (resource) || !resource->mapped)
    return CUDA_ERROR_NOT_MAPPED;
  exchange ("glNamedBufferSubData", resource);
  result = cuMemFree (resource->mapped);
  resource->mapped = 0;
  return result;
}
