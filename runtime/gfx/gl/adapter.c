// What OpenGL says about the adapter under a device: which it is, and how full.
#include "gfx/gl/device.h"

_Static_assert(FG_UUID_SIZE == GL_UUID_SIZE_EXT, "the driver writes this many bytes");

bool fg_gl_read_uuid(const fg_device *base, uint8_t uuid[FG_UUID_SIZE]) {
  const GladGLContext *gl = &((const fg_gl_device *)base)->raw;
  GLint adapters = 0;
  if (gl->EXT_memory_object) gl->GetIntegerv(GL_NUM_DEVICE_UUIDS_EXT, &adapters);
  if (adapters == 1) gl->GetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid);
  return adapters == 1;
}

static int64_t read_kibibytes(const GladGLContext *gl, GLenum name) {
  GLint values[4] = {-1}; // ATI's queries write four
  gl->GetIntegerv(name, values);
  return (int64_t)values[0] * 1024;
}

bool fg_gl_read_memory(const fg_device *base, fg_device_memory *memory) {
  const GladGLContext *gl = &((const fg_gl_device *)base)->raw;
  if (gl->NVX_gpu_memory_info) {
    *memory = (fg_device_memory){
        .extension = "GL_NVX_gpu_memory_info",
        .total = read_kibibytes(gl, GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX),
        .free = read_kibibytes(gl, GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX)};
    return memory->total > 0 && memory->free >= 0 && memory->free <= memory->total;
  }
  if (!gl->ATI_meminfo) return false;
  *memory = (fg_device_memory){.extension = "GL_ATI_meminfo",
                               .free = read_kibibytes(gl, GL_TEXTURE_FREE_MEMORY_ATI)};
  return memory->free >= 0;
}
