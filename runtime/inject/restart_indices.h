// Knows which index buffers hold no restart index, so that strips drawn from them have an exact
// count of triangles although primitive restart is on. Qt turns it on for good, and never uses it.
//
// A buffer counts only if it was made while restart was on, and has been written by nothing but
// glBufferData and its kin as an index buffer. restart_calls.lua says which hook calls what.
#pragma once

#include "inject/context.h"

// Until then, the hooks have nothing to follow.
extern atomic_bool fg_has_restart_free_buffers;

void fg_restart_note_new(fg_context *context, GLsizei count, const GLuint *buffers);
// These two are about the bound index buffer.
void fg_restart_note_data(fg_context *context, int64_t offset, int64_t size, const void *data);
void fg_restart_note_unseen_write(fg_context *context);
// They may be written in ways that pass no hook.
void fg_restart_note_exposed(fg_context *context, GLsizei count, const GLuint *buffers);

// For a draw with indices of this type, while restart is on.
bool fg_restart_is_possible(fg_context *context, GLenum type);
