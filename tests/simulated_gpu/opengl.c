// The model as a libEGL.so.1 to preload, for desktop OpenGL. llvmpipe draws the pictures, in hidden
// time. Timestamps, fences and the renderer's name come from the model.
//
//   SIMULATED_GPU         the profile
//   SIMULATED_GPU_TRUTH   a file for the true times; see model.h
//   SIMULATED_GPU_RENDER  "0" draws nothing, which is far quicker. Every draw then counts as
//                         covering its viewport
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "forwarding_egl.h"
#include "hidden_time.h"
#include "model.h"
#include "shader_cost.h"

enum { MAX_QUERIES = 1 << 18, MAX_PROGRAMS = 1 << 14, MAX_FENCES = 64, MAX_STAGES = 8 };
enum { COPY_STEPS = 4 };                       // of a pixel that is cleared or copied
static const double MOST_RENDERED_LOOPS = 3e7; // in one draw; llvmpipe would take too long for more

typedef unsigned (*PFNEGLSWAPBUFFERSPROC)(void *display, void *surface);

#define HOOKED(X)                                            \
  X(glBeginQuery, PFNGLBEGINQUERYPROC)                       \
  X(glBlitFramebuffer, PFNGLBLITFRAMEBUFFERPROC)             \
  X(glClear, PFNGLCLEARPROC)                                 \
  X(glClearBufferfv, PFNGLCLEARBUFFERFVPROC)                 \
  X(glClientWaitSync, PFNGLCLIENTWAITSYNCPROC)               \
  X(glDispatchCompute, PFNGLDISPATCHCOMPUTEPROC)             \
  X(glDrawArrays, PFNGLDRAWARRAYSPROC)                       \
  X(glDrawArraysInstanced, PFNGLDRAWARRAYSINSTANCEDPROC)     \
  X(glDrawElements, PFNGLDRAWELEMENTSPROC)                   \
  X(glDrawElementsInstanced, PFNGLDRAWELEMENTSINSTANCEDPROC) \
  X(glFenceSync, PFNGLFENCESYNCPROC)                         \
  X(glFinish, PFNGLFINISHPROC)                               \
  X(glFlush, PFNGLFLUSHPROC)                                 \
  X(glGetBufferSubData, PFNGLGETBUFFERSUBDATAPROC)           \
  X(glGetQueryObjectui64v, PFNGLGETQUERYOBJECTUI64VPROC)     \
  X(glGetQueryObjectuiv, PFNGLGETQUERYOBJECTUIVPROC)         \
  X(glGetString, PFNGLGETSTRINGPROC)                         \
  X(glGetTexImage, PFNGLGETTEXIMAGEPROC)                     \
  X(glLinkProgram, PFNGLLINKPROGRAMPROC)                     \
  X(glMemoryBarrier, PFNGLMEMORYBARRIERPROC)                 \
  X(glQueryCounter, PFNGLQUERYCOUNTERPROC)                   \
  X(glReadPixels, PFNGLREADPIXELSPROC)                       \
  X(eglSwapBuffers, PFNEGLSWAPBUFFERSPROC)

#define USED(X)                                        \
  X(glDeleteQueries, PFNGLDELETEQUERIESPROC)           \
  X(glEndQuery, PFNGLENDQUERYPROC)                     \
  X(glGenQueries, PFNGLGENQUERIESPROC)                 \
  X(glGetAttachedShaders, PFNGLGETATTACHEDSHADERSPROC) \
  X(glGetIntegerv, PFNGLGETINTEGERVPROC)               \
  X(glGetProgramiv, PFNGLGETPROGRAMIVPROC)             \
  X(glGetQueryiv, PFNGLGETQUERYIVPROC)                 \
  X(glGetShaderiv, PFNGLGETSHADERIVPROC)               \
  X(glGetShaderSource, PFNGLGETSHADERSOURCEPROC)       \
  X(glGetUniformiv, PFNGLGETUNIFORMIVPROC)             \
  X(glGetUniformLocation, PFNGLGETUNIFORMLOCATIONPROC) \
  X(glIsEnabled, PFNGLISENABLEDPROC)

#define POINTER(name, type) type name;
static struct {
  HOOKED(POINTER)
  USED(POINTER)
} real;

static gpu_model gpu;
static bool renders;
static char renderer[64];
static GLint last_framebuffer;

static shader_cost programs[MAX_PROGRAMS];
// By id, modulo their number: the driver never gives an id twice, and each draw takes one.
static struct {
  GLuint id;
  gpu_stamp stamp;
} queries[MAX_QUERIES];
// The latest fences. An older one has long been signalled.
static struct {
  GLsync sync;
  double signalled;
} fences[MAX_FENCES];
static size_t fence_count;

void forwarding_set_up(void) {
  gpu_open(&gpu);
  const char *render = getenv("SIMULATED_GPU_RENDER");
  renders = !render || strcmp(render, "0") != 0;
  snprintf(renderer, sizeof renderer, "Simulated GPU (%s)", gpu.profile->name);
  setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
  setenv("GALLIUM_DRIVER", "llvmpipe", true);
  setenv("LP_NUM_THREADS", "0", true); // only the calling thread's time can be hidden
}

static shader_cost *cost_of(GLuint program) {
  if (program >= MAX_PROGRAMS) abort();
  return &programs[program];
}

static GLint get_integer(GLenum name) {
  GLint value = 0;
  real.glGetIntegerv(name, &value);
  return value;
}

const GLubyte *glGetString(GLenum name) {
  forwarding_load();
  const GLubyte *text = real.glGetString(name);
  if (text && name == GL_RENDERER) return (const GLubyte *)renderer;
  if (text && name == GL_VENDOR) return (const GLubyte *)"framegate's tests";
  return text;
}

void glLinkProgram(GLuint program) {
  real.glLinkProgram(program);
  GLuint shaders[MAX_STAGES];
  GLsizei count = 0;
  real.glGetAttachedShaders(program, MAX_STAGES, &count, shaders);
  for (GLsizei i = 0; i < count; i++) {
    GLint stage = 0, size = 0;
    real.glGetShaderiv(shaders[i], GL_SHADER_TYPE, &stage);
    if (stage != GL_FRAGMENT_SHADER && stage != GL_COMPUTE_SHADER) continue;
    real.glGetShaderiv(shaders[i], GL_SHADER_SOURCE_LENGTH, &size);
    char *source = calloc((size_t)size + 1, 1);
    if (!source) abort();
    real.glGetShaderSource(shaders[i], size, NULL, source);
    *cost_of(program) = shader_cost_of(source);
    free(source);
  }
}

// A command with the steps of the program in use.
static gpu_command shaded(gpu_command_kind kind) {
  GLuint program = (GLuint)get_integer(GL_CURRENT_PROGRAM);
  const shader_cost *cost = cost_of(program);
  GLint loops[16] = {0}; // room for a uniform of any type
  GLint location =
      cost->loops_uniform[0] ? real.glGetUniformLocation(program, cost->loops_uniform) : -1;
  if (location >= 0) real.glGetUniformiv(program, location, loops);
  return (gpu_command){kind, .steps = cost->steps, .loops = cost->loops + (int)fmax(loops[0], 0)};
}

static bool is_rendered(const gpu_command *work) {
  return renders && work->threads * work->loops <= MOST_RENDERED_LOOPS;
}

static double covered_pixels(void) {
  GLint view[4], box[4];
  real.glGetIntegerv(GL_VIEWPORT, view);
  real.glGetIntegerv(real.glIsEnabled(GL_SCISSOR_TEST) ? GL_SCISSOR_BOX : GL_VIEWPORT, box);
  return fmin(view[2], box[2]) * fmin(view[3], box[3]);
}

// Ends the hidden time in which llvmpipe was given this work, and gives it to the model.
static void end_work(gpu_command work) {
  GLint framebuffer = get_integer(GL_DRAW_FRAMEBUFFER_BINDING);
  if (renders) real.glFinish();
  hidden_time_end();
  if (work.kind == GPU_DRAW && framebuffer != last_framebuffer) {
    gpu_record(&gpu, (gpu_command){.kind = GPU_DRAIN});
    last_framebuffer = framebuffer;
  }
  gpu_record(&gpu, work);
}

// Returns an open query that counts fragments, or 0 if the program has one of its own open.
static GLuint begin_counting(void) {
  GLint samples = 0, any_samples = 0;
  real.glGetQueryiv(GL_SAMPLES_PASSED, GL_CURRENT_QUERY, &samples);
  real.glGetQueryiv(GL_ANY_SAMPLES_PASSED, GL_CURRENT_QUERY, &any_samples);
  if (samples || any_samples) return 0;
  GLuint query;
  real.glGenQueries(1, &query);
  real.glBeginQuery(GL_SAMPLES_PASSED, query);
  return query;
}

static double end_counting(GLuint query) {
  GLuint64 fragments = 0;
  real.glEndQuery(GL_SAMPLES_PASSED);
  real.glGetQueryObjectui64v(query, GL_QUERY_RESULT, &fragments);
  real.glDeleteQueries(1, &query);
  return (double)fragments;
}

// `index_type` is 0 for a draw without indices. A vertex costs as much as a fragment.
static void draw(GLenum mode, GLint first, GLsizei count, GLsizei instances, GLenum index_type,
                 const void *indices) {
  hidden_time_begin();
  gpu_command work = shaded(GPU_DRAW);
  work.threads = covered_pixels() * instances;
  if (is_rendered(&work)) {
    GLuint query = begin_counting();
    if (index_type)
      real.glDrawElementsInstanced(mode, count, index_type, indices, instances);
    else
      real.glDrawArraysInstanced(mode, first, count, instances);
    if (query) work.threads = end_counting(query);
  }
  work.threads += (double)count * instances;
  end_work(work);
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
  draw(mode, first, count, 1, 0, NULL);
}

void glDrawArraysInstanced(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
  draw(mode, first, count, instances, 0, NULL);
}

void glDrawElements(GLenum mode, GLsizei count, GLenum type, const void *indices) {
  draw(mode, 0, count, 1, type, indices);
}

void glDrawElementsInstanced(GLenum mode, GLsizei count, GLenum type, const void *indices,
                             GLsizei instances) {
  draw(mode, 0, count, instances, type, indices);
}

void glDispatchCompute(GLuint x, GLuint y, GLuint z) {
  hidden_time_begin();
  gpu_command work = shaded(GPU_DISPATCH);
  GLint size[3] = {0};
  real.glGetProgramiv((GLuint)get_integer(GL_CURRENT_PROGRAM), GL_COMPUTE_WORK_GROUP_SIZE, size);
  work.threads = (double)x * y * z * size[0] * size[1] * size[2];
  if (is_rendered(&work)) real.glDispatchCompute(x, y, z);
  end_work(work);
}

static void end_copy(void) {
  end_work((gpu_command){GPU_DRAW, .threads = covered_pixels(), .steps = COPY_STEPS});
}

void glClear(GLbitfield mask) {
  hidden_time_begin();
  if (renders) real.glClear(mask);
  end_copy();
}

void glClearBufferfv(GLenum buffer, GLint index, const GLfloat *value) {
  hidden_time_begin();
  if (renders) real.glClearBufferfv(buffer, index, value);
  end_copy();
}

void glBlitFramebuffer(GLint x0, GLint y0, GLint x1, GLint y1, GLint to_x0, GLint to_y0,
                       GLint to_x1, GLint to_y1, GLbitfield mask, GLenum filter) {
  hidden_time_begin();
  if (renders) real.glBlitFramebuffer(x0, y0, x1, y1, to_x0, to_y0, to_x1, to_y1, mask, filter);
  end_copy();
}

// llvmpipe has finished all that it was given, so it needs no barrier, flush or wait.
void glMemoryBarrier(GLbitfield barriers) {
  (void)barriers;
  gpu_record(&gpu, (gpu_command){.kind = GPU_DRAIN});
}

void glFlush(void) {
  gpu_submit(&gpu);
}

void glFinish(void) {
  gpu_wait_until(gpu_submit(&gpu));
}

// The CPU runs one frame ahead.
unsigned eglSwapBuffers(void *display, void *surface) {
  static double last_frame_ends;
  double ends = gpu_submit(&gpu);
  gpu_wait_until(last_frame_ends);
  last_frame_ends = ends;
  hidden_time_begin();
  unsigned swapped = real.eglSwapBuffers(display, surface);
  hidden_time_end();
  return swapped;
}

GLsync glFenceSync(GLenum condition, GLbitfield flags) {
  hidden_time_begin();
  GLsync sync = real.glFenceSync(condition, flags);
  hidden_time_end();
  size_t slot = fence_count++ % MAX_FENCES;
  fences[slot].sync = sync;
  fences[slot].signalled = gpu_submit(&gpu);
  return sync;
}

GLenum glClientWaitSync(GLsync sync, GLbitfield flags, GLuint64 timeout) {
  (void)flags; // the fence was submitted when it was made
  double signalled = 0, now = (double)fg_now();
  for (size_t slot = 0; slot < MAX_FENCES; slot++)
    if (fences[slot].sync == sync) signalled = fmax(signalled, fences[slot].signalled);
  if (signalled <= now) return GL_ALREADY_SIGNALED;
  gpu_wait_until(fmin(signalled, now + (double)timeout));
  return signalled <= now + (double)timeout ? GL_CONDITION_SATISFIED : GL_TIMEOUT_EXPIRED;
}

void glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                  void *pixels) {
  glFinish();
  real.glReadPixels(x, y, width, height, format, type, pixels);
}

void glGetTexImage(GLenum target, GLint level, GLenum format, GLenum type, void *pixels) {
  glFinish();
  real.glGetTexImage(target, level, format, type, pixels);
}

void glGetBufferSubData(GLenum target, GLintptr offset, GLsizeiptr size, void *data) {
  glFinish();
  real.glGetBufferSubData(target, offset, size, data);
}

static bool is_timestamp(GLuint id) {
  return queries[id % MAX_QUERIES].id == id;
}

void glBeginQuery(GLenum target, GLuint id) {
  if (is_timestamp(id)) queries[id % MAX_QUERIES].id = 0;
  real.glBeginQuery(target, id);
}

void glQueryCounter(GLuint id, GLenum target) {
  (void)target;
  queries[id % MAX_QUERIES].id = id;
  gpu_record(&gpu, (gpu_command){GPU_STAMP, .stamp = &queries[id % MAX_QUERIES].stamp});
}

static GLuint64 read_stamp(const gpu_stamp *stamp, GLenum name) {
  if (!stamp->submitted) gpu_submit(&gpu);
  if (name == GL_QUERY_RESULT_AVAILABLE) return gpu_stamp_is_ready(stamp);
  gpu_wait_until(stamp->written);
  return gpu_stamp_ticks(&gpu, stamp) * (GLuint64)gpu.profile->tick_ns;
}

void glGetQueryObjectuiv(GLuint id, GLenum name, GLuint *value) {
  if (is_timestamp(id))
    *value = (GLuint)fmin((double)read_stamp(&queries[id % MAX_QUERIES].stamp, name), UINT32_MAX);
  else
    real.glGetQueryObjectuiv(id, name, value);
}

void glGetQueryObjectui64v(GLuint id, GLenum name, GLuint64 *value) {
  if (is_timestamp(id))
    *value = read_stamp(&queries[id % MAX_QUERIES].stamp, name);
  else
    real.glGetQueryObjectui64v(id, name, value);
}

#define HOOK(name, type) {#name, &real.name, (GLADapiproc)(name)},
#define LOAD(name, type) {#name, &real.name, NULL},
const forwarding_hook FORWARDING_HOOKS[] = {HOOKED(HOOK) USED(LOAD){0}};
