// Follows shaders, programs and program pipelines, to know which a pass uses. object_calls.lua says
// which hook calls which.
#pragma once

#include "inject/context.h"

// Both kinds of object come from one pool of names.
void fg_create_code(fg_context *context, GLenum kind, GLuint name);
void fg_delete_code(fg_context *context, GLuint name);

// `lengths` may be NULL. It also takes a program that glCreateShaderProgramv has made.
void fg_set_source(fg_context *context, GLuint name, GLsizei count, const GLchar *const *texts,
                   const GLint *lengths);
void fg_set_shader_binary(fg_context *context, GLsizei count, const GLuint *names,
                          const void *binary, GLsizei length);
// Puts `to` in place of `from` among a program's shaders. Either may be 0.
void fg_replace_shader(fg_context *context, GLuint program, GLuint from, GLuint to);
void fg_link_program(fg_context *context, GLuint program, bool from_binary);

void fg_use_program(fg_context *context, GLuint program);
void fg_use_stages(fg_context *context, GLuint pipeline, GLbitfield stages, GLuint program);

// The descriptions of the shaders that a draw, or a dispatch, would now run. The rest are 0.
void fg_current_shaders(fg_context *context, bool of_dispatch, uint32_t shaders[FG_STAGES]);
