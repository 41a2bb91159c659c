// The driver's own functions that timing and altering draws need. They are looked up once, since
// they are called for every draw. A loader may give a function for any name, so go by the version.
#pragma once

#include "inject/context.h"

// clang-format off
#define FG_GL_FUNCTIONS(X) \
  X(ACTIVETEXTURE, ActiveTexture) X(BINDTEXTURE, BindTexture) X(DISABLE, Disable) \
  X(DISABLEI, Disablei) X(ENABLE, Enable) X(ENABLEI, Enablei) \
  X(GETACTIVEUNIFORMBLOCKIV, GetActiveUniformBlockiv) X(GETINTEGERI_V, GetIntegeri_v) \
  X(GETINTEGERV, GetIntegerv) X(GETPROGRAMPIPELINEIV, GetProgramPipelineiv) \
  X(GETPROGRAMRESOURCEIV, GetProgramResourceiv) X(GETUNIFORMDV, GetUniformdv) \
  X(GETUNIFORMFV, GetUniformfv) X(GETUNIFORMIV, GetUniformiv) X(GETUNIFORMUIV, GetUniformuiv) \
  X(ISENABLED, IsEnabled) X(ISENABLEDI, IsEnabledi) X(SCISSOR, Scissor) \
  X(SCISSORINDEXED, ScissorIndexed) X(SHADERSTORAGEBLOCKBINDING, ShaderStorageBlockBinding) \
  X(UNIFORMBLOCKBINDING, UniformBlockBinding) X(USEPROGRAM, UseProgram) \
  X(USEPROGRAMSTAGES, UseProgramStages)
// clang-format on

typedef struct fg_gl {
  fg_context *context;
#define FG_DECLARE(type, name) PFNGL##type##PROC name;
  FG_GL_FUNCTIONS(FG_DECLARE)
#undef FG_DECLARE
} fg_gl;

// For the current context.
void fg_gl_load(fg_gl *gl, fg_context *context);

static inline bool fg_gl_is_from(const fg_gl *gl, long desktop, long es) {
  return fg_context_is_from(gl->context, desktop, es);
}

static inline GLint fg_gl_integer(const fg_gl *gl, GLenum name) {
  GLint value = 0;
  gl->GetIntegerv(name, &value);
  return value;
}

// Makes names far from 1, since a compatibility context lets a program make up its own.
void fg_gl_make_names(PFNGLGENQUERIESPROC make, PFNGLDELETEQUERIESPROC delete_names, GLsizei count,
                      GLuint *names);
// One name for an object of a kind such as "Textures".
#define FG_GL_NEW_NAME(kind, name) \
  fg_gl_make_names(FG_GL(GENQUERIES, "glGen" kind), FG_GL(DELETEQUERIES, "glDelete" kind), 1, name)
