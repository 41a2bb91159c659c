// The timer check's known work for OpenGL 3.3 and OpenGL ES 3, in the caller's context. It loads
// its own pointers, so its calls pass no wrapper, and it has a private target and buffer.
#pragma once

#include "base/symbols.h"
#include "profiler/timer_check.h"

// The runner may lose a program that was deleted while in use. An engine may not.
typedef enum fg_gl_context_owner { FG_GL_RUNNER_CONTEXT, FG_GL_ENGINE_CONTEXT } fg_gl_context_owner;

// Fills `loads` for the current context, with compute from OpenGL 4.3 or ES 3.1. They hold its
// drawing state until they are destroyed, and then put it back as it was. After a failure there is
// nothing to destroy.
bool fg_gl_loads_create(fg_loads *loads, fg_get_proc get_proc, fg_gl_context_owner owner,
                        fg_error *error);
