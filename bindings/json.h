#pragma once

#include "host.h"

// encode(table): one line, with sorted keys. A table is an array if it has a first element or is
// empty, unless its metatable has a name, as that of `json.object` does. Numbers that JSON lacks
// are errors, and broken UTF-8 becomes U+FFFD.
int fgl_json_encode(lua_State *L);
void fgl_define_json_writer(lua_State *L);
