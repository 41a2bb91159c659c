// What hooks note of a call's arguments: exact counts (fg_count_*), and the OpenGL state that those
// depend on (fg_track_*). calls.lua says which hook calls which.
#pragma once

#include "inject/context.h"

// One call with `draws` ranges of vertices, each drawn `instances` times. Without indices,
// `index_type` is 0.
void fg_count_draws(fg_context *context, GLenum mode, GLenum index_type, const GLsizei *counts,
                    GLsizei draws, GLsizei instances);
// One whose arguments do not say how much it draws.
void fg_count_hidden_draw(fg_context *context);
void fg_count_dispatch(fg_context *context);

void fg_count_upload(fg_context *context, int64_t bytes);
// `bytes` may be FG_UNKNOWN.
void fg_count_image(fg_context *context, const void *pixels, uint64_t bytes);
void fg_count_map(fg_context *context, int64_t length, GLbitfield access);
// `size_query` is the call that gives the parameters of `buffer`, a target or a name.
void fg_count_whole_map(fg_context *context, const char *size_query, GLuint buffer, GLenum access);

// Without padding. FG_UNKNOWN for a format or type that is not known here.
uint64_t fg_image_size(GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLenum type);

// The end of a draw in immediate mode.
void fg_track_end(fg_context *context);
void fg_track_push_group(fg_context *context, GLenum source, GLsizei length, const GLchar *name);
// Deleting a bound object unbinds it.
void fg_track_delete(GLuint *binding, GLsizei count, const GLuint *names);
void fg_track_capability(fg_context *context, GLenum capability, bool on);
void fg_track_new_list(fg_context *context, GLuint list, GLenum mode);
// What to tell a program that has asked whether the GPU's clock was disturbed.
bool fg_track_disjoint(fg_context *context, bool answer);
