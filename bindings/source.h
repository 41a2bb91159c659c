#pragma once

#include "host.h"

// The gfx of the open source at `index`.
fg_gfx *fgl_source_gfx(lua_State *L, int index);

// Its methods in inspect.c, which native.meta.lua describes.
int fgl_source_shaders(lua_State *L);
int fgl_source_add_variant(lua_State *L);
int fgl_source_alter(lua_State *L);
int fgl_source_altered(lua_State *L);
int fgl_source_logged_calls(lua_State *L);
int fgl_source_overdraw(lua_State *L);

// And those in pipelines.c.
int fgl_source_log_pipelines(lua_State *L);
int fgl_source_pipelines(lua_State *L);
