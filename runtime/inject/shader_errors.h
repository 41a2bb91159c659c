// Errors about shaders for which OpenGL raises none: compiles and links that fail, and draws with
// no program. Asking for a status waits for the compiler, so it is asked only once that has ended.
#pragma once

#include "inject/context.h"

// For a context that is current for the first time.
void fg_shader_errors_attach(fg_context *context);

// After a compile, or with `is_program` a link.
void fg_shader_track_build(fg_context *context, GLuint name, bool is_program);
// The program has waited for that build, by asking for its status or by using it.
void fg_shader_track_wait(fg_context *context, GLuint name);
// After a swap, and before a release: looks at the builds that have ended since.
void fg_shader_poll_builds(fg_context *context);

void fg_shader_check_unbound_draw(fg_context *context);

static inline void fg_shader_check_draw(fg_context *context) {
  if (context->needs_program && !context->program_in_use && !context->pipeline_in_use)
    fg_shader_check_unbound_draw(context);
}
