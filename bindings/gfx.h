// The functions of fg.gfx that live outside gfx.c.
#pragma once

#include "resource.h"

// create.c
int fgl_buffer(lua_State *L);
int fgl_texture(lua_State *L);
int fgl_mesh(lua_State *L);
int fgl_target(lua_State *L);
extern const char *const fgl_primitive_names[];

// draw_state.c
void fgl_read_draw_state(const fgl_options *options, fg_draw_state *state);

// shader.c
int fgl_shader(lua_State *L);
int fgl_shader_uniforms(lua_State *L);
// Reads `shader`, and sets whatever `uniforms` gives it.
fg_handle fgl_use_shader(const fgl_options *options, fg_gfx *gfx);

// scope.c
int fgl_pass(lua_State *L);
int fgl_section(lua_State *L);
void fgl_define_scopes(lua_State *L);
// Raises if a script left a section open, at the line that opened it.
void fgl_check_scopes_closed(lua_State *L);
void fgl_forget_scopes(lua_State *L);

// Reads a native.Spirv, and pushes the memory that holds its words.
fg_spirv fgl_to_spirv(lua_State *L, int index);
