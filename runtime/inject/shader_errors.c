#include "inject/shader_errors.h"

#include <stdio.h>

#include "inject/debug_output.h"
#include "profiler/stream.h"

// Without KHR_parallel_shader_compile, a build is taken to have ended after this long.
static const uint64_t LONGEST_BUILD_NS = 2000000000;

void fg_shader_errors_attach(fg_context *context) {
  const fg_gl_version *version = &context->version;
  if (!version->number) return;
  context->tells_completion = fg_gl_has_extension(version, "GL_KHR_parallel_shader_compile") ||
                              fg_gl_has_extension(version, "GL_ARB_parallel_shader_compile");
  GLint profile = 0;
  if (!version->es && version->number >= 32)
    context->get_integers(GL_CONTEXT_PROFILE_MASK, &profile);
  context->needs_program =
      version->es ? version->number >= 20 : profile & GL_CONTEXT_CORE_PROFILE_BIT;
}

// Shaders and programs have calls of the same types.
static GLint ask(const fg_build *build, GLenum name) {
  PFNGLGETSHADERIVPROC get = (PFNGLGETSHADERIVPROC)fg_context_get_proc(
      build->is_program ? "glGetProgramiv" : "glGetShaderiv");
  GLint value = GL_TRUE;
  if (get) get(build->name, name, &value);
  return value;
}

// Any context that shares it may have deleted it, and to ask about it then would be an error.
static bool exists(const fg_build *build) {
  PFNGLISSHADERPROC is =
      (PFNGLISSHADERPROC)fg_context_get_proc(build->is_program ? "glIsProgram" : "glIsShader");
  return is && is(build->name);
}

static bool has_ended(const fg_context *context, const fg_build *build) {
  if (context->tells_completion) return ask(build, GL_COMPLETION_STATUS_KHR);
  return fg_now() > build->began + LONGEST_BUILD_NS;
}

static void count_if_failed(fg_context *context, const fg_build *build, bool is_late) {
  if (ask(build, build->is_program ? GL_LINK_STATUS : GL_COMPILE_STATUS)) return;
  PFNGLGETSHADERINFOLOGPROC get_log = (PFNGLGETSHADERINFOLOGPROC)fg_context_get_proc(
      build->is_program ? "glGetProgramInfoLog" : "glGetShaderInfoLog");
  char log[FG_STREAM_MAX_TEXT] = "", message[FG_STREAM_MAX_TEXT + 64];
  if (get_log) get_log(build->name, sizeof log, NULL, log);
  // With no log, the name may by now be that of a new object, which has not been built yet.
  if (is_late && !log[0]) return;
  snprintf(message, sizeof message, "%s: %s",
           build->is_program ? "a program does not link" : "a shader does not compile", log);
  fg_count_error(context, message, is_late);
}

// False if there is none of that name.
static bool take_build(fg_context *context, GLuint name, fg_build *taken) {
  for (size_t i = context->builds.count; i-- > 0;) {
    if (context->builds.items[i].name != name) continue;
    *taken = context->builds.items[i];
    context->builds.items[i] = context->builds.items[--context->builds.count];
    return true;
  }
  return false;
}

static bool can_ask(const fg_context *context) {
  return context->version.number >= 20 && !context->in_begin;
}

void fg_shader_track_build(fg_context *context, GLuint name, bool is_program) {
  if (is_program) fg_count_event(context, FG_COUNTER_SHADER_COMPILES);
  if (!can_ask(context) || !context->debug) return;
  fg_build build;
  take_build(context, name, &build);
  build = (fg_build){.name = name, .is_program = is_program, .began = fg_now()};
  // A threaded driver has not even begun it, and any question would wait for that.
  if (!context->debug->is_threaded && exists(&build) && has_ended(context, &build))
    count_if_failed(context, &build, false);
  else
    (void)FG_PUSH(context->builds, build);
}

void fg_shader_track_wait(fg_context *context, GLuint name) {
  fg_build build;
  if (can_ask(context) && take_build(context, name, &build) && exists(&build))
    count_if_failed(context, &build, false);
}

void fg_shader_poll_builds(fg_context *context) {
  for (size_t i = context->builds.count; i-- > 0 && can_ask(context);) {
    fg_build build = context->builds.items[i];
    bool is_there = exists(&build);
    if (is_there && !has_ended(context, &build)) continue;
    context->builds.items[i] = context->builds.items[--context->builds.count];
    if (is_there) count_if_failed(context, &build, true);
  }
}

void fg_shader_check_unbound_draw(fg_context *context) {
  GLint program = 0; // which a call that passed no hook may have set
  context->get_integers(GL_CURRENT_PROGRAM, &program);
  context->program_in_use = program != 0;
  if (!program) fg_count_error(context, "a draw has no shader program bound", false);
}
