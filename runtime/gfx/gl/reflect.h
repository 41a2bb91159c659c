// Asks the driver what a linked program takes.
#pragma once

#include "gfx/gl/device.h"

// It also gives each sampler, image and block its unit, and leaves the program in use.
bool fg_gl_reflect(const GladGLContext *gl, GLuint program, fg_reflection *reflection);
