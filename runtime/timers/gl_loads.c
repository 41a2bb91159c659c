#include "timers/gl_loads.h"

#include <stdlib.h>

#include "base/array.h"
#include "timers/gl_api.h"
#include "timers/gl_timer.h"

enum {
  COMPUTE_SHADER = 0x91B9,
  DYNAMIC_COPY = 0x88EA,
  STORAGE_BARRIER_BIT = 0x2000,
  STORAGE_BUFFER = 0x90D2,
  STORAGE_BUFFER_BINDING = 0x90D3,
  STORAGE_BUFFER_START = 0x90D4,
  STORAGE_BUFFER_SIZE = 0x90D5,
};

#define DRAW_CALLS(X)                                                            \
  X(void, glGetIntegerv, (GLenum, GLint *))                                      \
  X(GLboolean, glIsEnabled, (GLenum))                                            \
  X(void, glEnable, (GLenum))                                                    \
  X(void, glDisable, (GLenum))                                                   \
  X(void, glViewport, (GLint, GLint, GLsizei, GLsizei))                          \
  X(GLuint, glCreateShader, (GLenum))                                            \
  X(void, glShaderSource, (GLuint, GLsizei, const char *const *, const GLint *)) \
  X(void, glCompileShader, (GLuint))                                             \
  X(void, glDeleteShader, (GLuint))                                              \
  X(GLuint, glCreateProgram, (void))                                             \
  X(void, glAttachShader, (GLuint, GLuint))                                      \
  X(void, glLinkProgram, (GLuint))                                               \
  X(void, glGetProgramiv, (GLuint, GLenum, GLint *))                             \
  X(void, glUseProgram, (GLuint))                                                \
  X(void, glDeleteProgram, (GLuint))                                             \
  X(GLint, glGetUniformLocation, (GLuint, const char *))                         \
  X(void, glUniform1i, (GLint, GLint))                                           \
  X(void, glGenVertexArrays, (GLsizei, GLuint *))                                \
  X(void, glBindVertexArray, (GLuint))                                           \
  X(void, glDeleteVertexArrays, (GLsizei, const GLuint *))                       \
  X(void, glGenRenderbuffers, (GLsizei, GLuint *))                               \
  X(void, glBindRenderbuffer, (GLenum, GLuint))                                  \
  X(void, glRenderbufferStorage, (GLenum, GLenum, GLsizei, GLsizei))             \
  X(void, glDeleteRenderbuffers, (GLsizei, const GLuint *))                      \
  X(void, glGenFramebuffers, (GLsizei, GLuint *))                                \
  X(void, glBindFramebuffer, (GLenum, GLuint))                                   \
  X(void, glFramebufferRenderbuffer, (GLenum, GLenum, GLenum, GLuint))           \
  X(GLenum, glCheckFramebufferStatus, (GLenum))                                  \
  X(void, glDeleteFramebuffers, (GLsizei, const GLuint *))                       \
  X(void, glBlendFuncSeparate, (GLenum, GLenum, GLenum, GLenum))                 \
  X(void, glColorMask, (GLboolean, GLboolean, GLboolean, GLboolean))             \
  X(void, glDrawArraysInstanced, (GLenum, GLint, GLsizei, GLsizei))

#define COMPUTE_CALLS(X)                                                   \
  X(void, glGetIntegeri_v, (GLenum, GLuint, GLint *))                      \
  X(void, glGetInteger64i_v, (GLenum, GLuint, int64_t *))                  \
  X(void, glGenBuffers, (GLsizei, GLuint *))                               \
  X(void, glBindBuffer, (GLenum, GLuint))                                  \
  X(void, glBindBufferBase, (GLenum, GLuint, GLuint))                      \
  X(void, glBindBufferRange, (GLenum, GLuint, GLuint, intptr_t, intptr_t)) \
  X(void, glBufferData, (GLenum, intptr_t, const void *, GLenum))          \
  X(void, glDeleteBuffers, (GLsizei, const GLuint *))                      \
  X(void, glMemoryBarrier, (GLbitfield))                                   \
  X(void, glDispatchCompute, (GLuint, GLuint, GLuint))

// Blending is on, or a tile-based GPU would shade only the last of the draws. Depth and stencil
// tests need no care: the target has neither.
static const struct {
  GLenum name;
  bool on;
} SWITCHES[] = {{GL_BLEND, true},
                {GL_CULL_FACE, false},
                {GL_SCISSOR_TEST, false},
                {GL_RASTERIZER_DISCARD, false}};
static const GLenum BLEND_FACTORS[] = {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA,
                                       GL_BLEND_DST_ALPHA};

// All of the context's state that draws and dispatches change.
typedef struct draw_state {
  GLint program, vertex_array, framebuffer, renderbuffer;
  GLint viewport[4], color_mask[4], blend[4];
  bool switches[FG_COUNT(SWITCHES)];
} draw_state;

typedef struct storage_state {
  GLint buffer;        // for editing
  GLint first;         // at binding point 0
  int64_t start, size; // of its range; 0 for the whole buffer
} storage_state;

typedef struct gl_loads {
  DRAW_CALLS(FG_GL_POINTER)
  COMPUTE_CALLS(FG_GL_POINTER)
  const char *glsl_header;
  bool has_compute;
  GLuint programs[FG_LOAD_KIND_COUNT];
  GLint loops_uniforms[FG_LOAD_KIND_COUNT];
  GLuint vertex_array, framebuffer, renderbuffer, buffer;
  draw_state saved_draw;
  storage_state saved_storage;
} gl_loads;

// Each step needs the last, and the result is used, so no compiler can skip the work.
#define WORK                                                           \
  "uniform int loops;\n"                                               \
  "float work(float x) {\n"                                            \
  "  for (int i = 0; i < loops; i++) x = fract(x * x * 3.7 + 0.13);\n" \
  "  return x;\n"                                                      \
  "}\n"

static const char VERTEX[] = "void main() {\n"
                             "  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
                             "  gl_Position = vec4(corner * 4.0 - 1.0, 0, 1);\n"
                             "}\n";
static const char FRAGMENT[] =
    WORK "out vec4 color;\n"
         "void main() { color = vec4(work((gl_FragCoord.x + gl_FragCoord.y) * 1e-3) * 0.1); }\n";

_Static_assert(FG_LOAD_GROUP_SIZE == 64, "as in the shader");
static const char COMPUTE[] =
    WORK "layout(local_size_x = 64) in;\n"
         "layout(std430, binding = 0) buffer Results { float results[]; };\n"
         "void main() {\n"
         "  results[gl_GlobalInvocationID.x] = work(float(gl_GlobalInvocationID.x) * 1e-4);\n"
         "}\n";

static void read_draw_state(const gl_loads *gl, draw_state *state) {
  gl->glGetIntegerv(GL_CURRENT_PROGRAM, &state->program);
  gl->glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &state->vertex_array);
  gl->glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &state->framebuffer);
  gl->glGetIntegerv(GL_RENDERBUFFER_BINDING, &state->renderbuffer);
  gl->glGetIntegerv(GL_VIEWPORT, state->viewport);
  gl->glGetIntegerv(GL_COLOR_WRITEMASK, state->color_mask);
  for (size_t i = 0; i < FG_COUNT(BLEND_FACTORS); i++)
    gl->glGetIntegerv(BLEND_FACTORS[i], &state->blend[i]);
  for (size_t i = 0; i < FG_COUNT(SWITCHES); i++)
    state->switches[i] = gl->glIsEnabled(SWITCHES[i].name);
}

static void apply_draw_state(const gl_loads *gl, const draw_state *state) {
  const GLint *view = state->viewport, *mask = state->color_mask, *blend = state->blend;
  gl->glUseProgram((GLuint)state->program);
  gl->glBindVertexArray((GLuint)state->vertex_array);
  gl->glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)state->framebuffer);
  gl->glBindRenderbuffer(GL_RENDERBUFFER, (GLuint)state->renderbuffer);
  gl->glViewport(view[0], view[1], view[2], view[3]);
  gl->glColorMask(mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
  gl->glBlendFuncSeparate((GLenum)blend[0], (GLenum)blend[1], (GLenum)blend[2], (GLenum)blend[3]);
  for (size_t i = 0; i < FG_COUNT(SWITCHES); i++) {
    if (state->switches[i])
      gl->glEnable(SWITCHES[i].name);
    else
      gl->glDisable(SWITCHES[i].name);
  }
}

static void read_storage_state(const gl_loads *gl, storage_state *state) {
  gl->glGetIntegerv(STORAGE_BUFFER_BINDING, &state->buffer);
  gl->glGetIntegeri_v(STORAGE_BUFFER_BINDING, 0, &state->first);
  gl->glGetInteger64i_v(STORAGE_BUFFER_START, 0, &state->start);
  gl->glGetInteger64i_v(STORAGE_BUFFER_SIZE, 0, &state->size);
}

static void apply_storage_state(const gl_loads *gl, const storage_state *state) {
  if (state->first && state->size > 0)
    gl->glBindBufferRange(STORAGE_BUFFER, 0, (GLuint)state->first, (intptr_t)state->start,
                          (intptr_t)state->size);
  else
    gl->glBindBufferBase(STORAGE_BUFFER, 0, (GLuint)state->first);
  gl->glBindBuffer(STORAGE_BUFFER, (GLuint)state->buffer);
}

static void attach(const gl_loads *gl, GLuint program, GLenum stage, const char *source) {
  GLuint shader = gl->glCreateShader(stage);
  gl->glShaderSource(shader, 2, (const char *[]){gl->glsl_header, source}, NULL);
  gl->glCompileShader(shader);
  gl->glAttachShader(program, shader);
  gl->glDeleteShader(shader);
}

static bool make_program(gl_loads *gl, fg_load_kind kind, fg_error *error) {
  GLuint program = gl->glCreateProgram();
  gl->programs[kind] = program;
  if (kind == FG_LOAD_COMPUTE) {
    attach(gl, program, COMPUTE_SHADER, COMPUTE);
  } else {
    attach(gl, program, GL_VERTEX_SHADER, VERTEX);
    attach(gl, program, GL_FRAGMENT_SHADER, FRAGMENT);
  }
  gl->glLinkProgram(program);
  GLint linked = 0;
  gl->glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (!linked) return fg_fail(error, FG_UNAVAILABLE, "the driver refused the timer check's shader");
  gl->loops_uniforms[kind] = gl->glGetUniformLocation(program, "loops");
  return true;
}

static bool set_up_draws(gl_loads *gl, fg_error *error) {
  if (!make_program(gl, FG_LOAD_DRAW, error)) return false;
  gl->glGenVertexArrays(1, &gl->vertex_array);
  gl->glGenFramebuffers(1, &gl->framebuffer);
  gl->glGenRenderbuffers(1, &gl->renderbuffer);
  draw_state own = {.vertex_array = (GLint)gl->vertex_array,
                    .framebuffer = (GLint)gl->framebuffer,
                    .renderbuffer = (GLint)gl->renderbuffer,
                    .viewport = {0, 0, FG_LOAD_WIDTH, FG_LOAD_HEIGHT},
                    .color_mask = {1, 1, 1, 1},
                    .blend = {GL_ONE, GL_ONE, GL_ONE, GL_ONE}};
  for (size_t i = 0; i < FG_COUNT(SWITCHES); i++)
    own.switches[i] = SWITCHES[i].on;
  apply_draw_state(gl, &own);
  gl->glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, FG_LOAD_WIDTH, FG_LOAD_HEIGHT);
  gl->glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                gl->renderbuffer);
  if (gl->glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    return fg_fail(error, FG_UNAVAILABLE, "the driver refused the timer check's %dx%d target",
                   FG_LOAD_WIDTH, FG_LOAD_HEIGHT);
  return true;
}

static bool set_up_compute(gl_loads *gl, fg_error *error) {
  if (!make_program(gl, FG_LOAD_COMPUTE, error)) return false;
  intptr_t bytes = (intptr_t)sizeof(float) * FG_LOAD_WIDTH * FG_LOAD_HEIGHT;
  gl->glGenBuffers(1, &gl->buffer);
  gl->glBindBufferBase(STORAGE_BUFFER, 0, gl->buffer);
  gl->glBufferData(STORAGE_BUFFER, bytes, NULL, DYNAMIC_COPY);
  return true;
}

static void issue(void *self, const fg_load *load) {
  const gl_loads *gl = self;
  gl->glUseProgram(gl->programs[load->kind]);
  gl->glUniform1i(gl->loops_uniforms[load->kind], load->loops);
  fg_load_extent extent = fg_load_extent_of(load);
  if (load->kind == FG_LOAD_DRAW) gl->glViewport(0, 0, extent.width, extent.height);
  for (int unit = 0; unit < load->units; unit++) {
    if (load->kind == FG_LOAD_DRAW) {
      gl->glDrawArraysInstanced(GL_TRIANGLES, 0, 3, extent.layers);
    } else {
      gl->glMemoryBarrier(STORAGE_BARRIER_BIT); // every dispatch writes the same buffer
      gl->glDispatchCompute(fg_load_groups(extent), (GLuint)extent.layers, 1);
    }
  }
}

static void destroy(void *self) {
  gl_loads *gl = self;
  apply_draw_state(gl, &gl->saved_draw);
  gl->glDeleteProgram(gl->programs[FG_LOAD_DRAW]);
  gl->glDeleteVertexArrays(1, &gl->vertex_array);
  gl->glDeleteFramebuffers(1, &gl->framebuffer);
  gl->glDeleteRenderbuffers(1, &gl->renderbuffer);
  if (gl->has_compute) {
    apply_storage_state(gl, &gl->saved_storage);
    gl->glDeleteProgram(gl->programs[FG_LOAD_COMPUTE]);
    gl->glDeleteBuffers(1, &gl->buffer);
  }
  free(gl);
}

// Decides from the context's version whether there is compute, and which GLSL to write.
static bool read_version(gl_loads *gl, fg_get_proc get_proc, fg_error *error) {
  fg_gl_version version = fg_gl_read_version(get_proc);
  if (version.number < (version.es ? 30 : 33))
    return fg_fail(error, FG_UNAVAILABLE, "the timer check needs OpenGL 3.3 or OpenGL ES 3");
  gl->has_compute = version.number >= (version.es ? 31 : 43);
  if (version.es)
    gl->glsl_header = gl->has_compute ? "#version 310 es\nprecision highp float;\n"
                                      : "#version 300 es\nprecision highp float;\n";
  else
    gl->glsl_header = gl->has_compute ? "#version 430\n" : "#version 330\n";
  return true;
}

static bool load_functions(gl_loads *gl, fg_get_proc get_proc, fg_error *error) {
#define ENTRY(result, name, parameters) {#name, &gl->name},
  const fg_symbol draw[] = {DRAW_CALLS(ENTRY)}, compute[] = {COMPUTE_CALLS(ENTRY)};
  if (!fg_symbols_load(get_proc, draw, FG_COUNT(draw), error)) return false;
  if (!read_version(gl, get_proc, error)) return false;
  return !gl->has_compute || fg_symbols_load(get_proc, compute, FG_COUNT(compute), error);
}

static bool save_state(gl_loads *gl, fg_gl_context_owner owner, fg_error *error) {
  read_draw_state(gl, &gl->saved_draw);
  if (gl->has_compute) read_storage_state(gl, &gl->saved_storage);

  // A program that was deleted while in use is gone once another is bound, so it cannot be put
  // back. An engine may still draw with it. In the runner it is left over from a closed scene.
  GLuint program = (GLuint)gl->saved_draw.program;
  GLint deleted = 0;
  if (program) gl->glGetProgramiv(program, GL_DELETE_STATUS, &deleted);
  if (deleted && owner == FG_GL_ENGINE_CONTEXT)
    return fg_fail(error, FG_UNAVAILABLE, "the timer check would destroy the program in use");
  if (deleted) gl->saved_draw.program = 0;
  return true;
}

bool fg_gl_loads_create(fg_loads *loads, fg_get_proc get_proc, fg_gl_context_owner owner,
                        fg_error *error) {
  gl_loads *gl = calloc(1, sizeof *gl);
  if (!gl) return fg_fail_memory(error);
  if (!load_functions(gl, get_proc, error) || !save_state(gl, owner, error)) {
    free(gl);
    return false;
  }
  if (!set_up_draws(gl, error) || (gl->has_compute && !set_up_compute(gl, error))) {
    destroy(gl);
    return false;
  }
  *loads = (fg_loads){
      .self = gl,
      .has_draws = true,
      .has_compute = gl->has_compute,
      .issue = issue,
      .destroy = destroy,
  };
  return true;
}
