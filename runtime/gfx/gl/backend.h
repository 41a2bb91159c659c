// The OpenGL backend, for a core context of version 3.3 or later. This is the folder's one header
// for outsiders: the others need glad, which only this backend's library can include.
#pragma once

#include "gfx/device.h"

extern const fg_gfx_backend fg_gl_backend;
