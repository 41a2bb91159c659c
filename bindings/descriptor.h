// Descriptors as Lua objects, for the bindings that make or take them.
#pragma once

#include "host.h"

// Pushes a closed descriptor object. Store a descriptor through the result, and the object owns it.
int *fgl_new_descriptor(lua_State *L);

// The descriptor of the object at `index`, which is FG_CLOSED once it has been closed.
int *fgl_descriptor(lua_State *L, int index);
