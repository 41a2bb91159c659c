// Opening an OpenGL context, its errors and its fences, and the backend's table.
#include "gfx/gl/device.h"

#include "gfx/gl/backend.h"
#include "timers/gl_loads.h"
#include "timers/gl_timer.h"

static void read_features(const GladGLContext *gl, bool *features) {
  features[FG_FEATURE_INDIRECT] = gl->VERSION_4_3;
  features[FG_FEATURE_INDIRECT_INSTANCE_ID] = features[FG_FEATURE_INDIRECT];
  features[FG_FEATURE_INDIRECT_COUNT] =
      gl->VERSION_4_6 || (gl->VERSION_4_3 && gl->ARB_indirect_parameters);
  features[FG_FEATURE_GEOMETRY] = true;
  features[FG_FEATURE_TESSELLATION] = gl->VERSION_4_0;
  features[FG_FEATURE_BC] = gl->VERSION_4_2 && gl->EXT_texture_compression_s3tc;
}

static void read_limits(fg_gl_device *device) {
  const GladGLContext *gl = &device->raw;
  fg_device_limits *limits = &device->base.limits;
  gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &limits->texture_size);
  gl->GetIntegerv(GL_MAX_3D_TEXTURE_SIZE, &limits->texture_3d_size);
  gl->GetIntegerv(GL_MAX_CUBE_MAP_TEXTURE_SIZE, &limits->cube_size);
  gl->GetIntegerv(GL_MAX_ARRAY_TEXTURE_LAYERS, &limits->layers);
  gl->GetIntegerv(GL_MAX_SAMPLES, &limits->samples);
  gl->GetIntegerv(GL_MAX_DRAW_BUFFERS, &limits->color_attachments);
  gl->GetIntegerv(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, &limits->texture_units);
  gl->GetIntegerv(GL_MAX_UNIFORM_BUFFER_BINDINGS, &limits->uniform_blocks);
  if (device->base.features[FG_FEATURE_TESSELLATION])
    gl->GetIntegerv(GL_MAX_PATCH_VERTICES, &limits->patch_size);
  limits->indirect_draws = INT32_MAX;
  if (!device->base.compute) return;
  gl->GetIntegerv(GL_MAX_IMAGE_UNITS, &limits->image_units);
  gl->GetIntegerv(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, &limits->storage_blocks);
  gl->GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &limits->storage_block_size);
  for (GLuint axis = 0; axis < 3; axis++)
    gl->GetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis, &limits->groups[axis]);
}

static void set_lasting_state(const GladGLContext *gl) {
  gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
  gl->PixelStorei(GL_PACK_ALIGNMENT, 1);
  gl->Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  gl->Enable(GL_PROGRAM_POINT_SIZE);
  gl->Enable(GL_FRAMEBUFFER_SRGB);
  gl->Disable(GL_DITHER);
}

static const char *text(const GladGLContext *gl, GLenum name) {
  const char *value = (const char *)gl->GetString(name);
  return value ? value : "unknown";
}

static fg_proc get_wrapped(void *self, const char *name) {
  const fg_gl_device *device = self;
  return fg_meter_wrap(device->base.meter, name, device->get_proc(name));
}

static void wrap_calls(fg_device *base) {
  fg_gl_device *device = (fg_gl_device *)base;
  gladLoadGLContextUserPtr(&device->gl, get_wrapped, device);
}

static bool open_device(fg_device *base, const fg_device_request *request, fg_error *error) {
  fg_get_proc get_proc = request->get_proc;
  fg_gl_device *device = (fg_gl_device *)base;
  const GladGLContext *gl = &device->raw;
  if (!gladLoadGLContext(&device->raw, get_proc))
    return fg_fail(error, FG_UNAVAILABLE, "the driver's OpenGL functions did not load");
  base->renderer = text(gl, GL_RENDERER);
  base->vendor = text(gl, GL_VENDOR);
  base->version = text(gl, GL_VERSION);
  if (!gl->VERSION_3_3)
    return fg_fail(error, FG_UNAVAILABLE, "OpenGL 3.3 is needed, and %s has %s", base->renderer,
                   base->version);
  device->get_proc = get_proc;
  wrap_calls(base);
  base->pipeline_statistics = gl->VERSION_4_6 || gl->ARB_pipeline_statistics_query;
  base->compute = gl->VERSION_4_3;
  read_features(gl, base->features);
  read_limits(device);
  set_lasting_state(gl);
  gl->GenVertexArrays(1, &device->empty_vertex_array);
  return fg_gl_timer_create(&base->timer, get_proc, error);
}

static void close_device(fg_device *base) {
  fg_gl_device *device = (fg_gl_device *)base;
  if (base->timer.destroy) base->timer.destroy(base->timer.self);
  if (device->empty_vertex_array) device->raw.DeleteVertexArrays(1, &device->empty_vertex_array);
}

static bool check(fg_device *base, fg_error *error) {
  const GladGLContext *gl = &((fg_gl_device *)base)->raw;
  GLenum problem = gl->GetError();
  if (problem == GL_CONTEXT_LOST ||
      (gl->GetGraphicsResetStatus && gl->GetGraphicsResetStatus() != GL_NO_ERROR))
    return fg_device_lose(base, error);
  if (problem == GL_NO_ERROR) return true;

  // A driver may hold one flag for each kind of error.
  for (int kinds = 8; kinds > 0 && gl->GetError() != GL_NO_ERROR; kinds--)
    continue;
  if (problem == GL_OUT_OF_MEMORY)
    return fg_fail(error, FG_NO_MEMORY, "the driver ran out of memory");
  return fg_fail(
      error, FG_INVALID,
      "the driver refused a command (OpenGL error 0x%04X); on Mesa, MESA_DEBUG=1 says why",
      problem);
}

static bool open_loads(fg_device *base, fg_loads *loads, fg_error *error) {
  return fg_gl_loads_create(loads, ((fg_gl_device *)base)->get_proc, FG_GL_RUNNER_CONTEXT, error);
}

static void wait_for_sync(fg_gl_device *device, const GladGLContext *gl, GLsync sync) {
  GLenum result;
  do
    result = gl->ClientWaitSync(sync, GL_SYNC_FLUSH_COMMANDS_BIT, 1000000000);
  while (result == GL_TIMEOUT_EXPIRED);
  if (result == GL_WAIT_FAILED) device->base.lost = true;
  gl->DeleteSync(sync);
}

void fg_gl_wait_idle(fg_gl_device *device, const GladGLContext *gl) {
  wait_for_sync(device, gl, gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
}

static fg_fence *submit(fg_device *base) {
  const GladGLContext *gl = &((fg_gl_device *)base)->raw;
  // In this order: on zink, a fence that directly follows a flush signals early.
  GLsync sync = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl->Flush();
  return (fg_fence *)sync;
}

static void wait_for_fence(fg_device *base, fg_fence *fence) {
  fg_gl_device *device = (fg_gl_device *)base;
  if (fence)
    wait_for_sync(device, &device->raw, (GLsync)fence);
  else
    fg_gl_wait_idle(device, &device->raw);
}

const fg_gfx_backend fg_gl_backend = {
    .device_size = sizeof(fg_gl_device),
    .resource_size = sizeof(fg_gl_object),
    .calls = &fg_gl_calls,
    .open = open_device,
    .close = close_device,
    .check = check,
    .open_loads = open_loads,
    .compile_shader = fg_gl_compile_shader,
    .replay = fg_gl_replay,
    .read = fg_gl_read,
    .destroy_resource = fg_gl_destroy_resource,
    .submit = submit,
    .wait = wait_for_fence,
    .present = fg_gl_present,
    .wrap_calls = wrap_calls,
    .read_uuid = fg_gl_read_uuid,
    .read_memory = fg_gl_read_memory,
};
