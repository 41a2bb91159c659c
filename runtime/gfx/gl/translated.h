// Shaders that OpenGL cannot take as they are. They are linked as for Vulkan, so that they have the
// same uniforms there and here, and then turned into GLSL.
#pragma once

#include "gfx/gl/device.h"

// Compiles, links and reflects.
bool fg_gl_build_translated(fg_gl_device *device, GLuint program, const fg_shader_desc *desc,
                            fg_reflection *reflection);

// What it needs of shader.c and replay.c.
bool fg_gl_build_program(const GladGLContext *gl, GLuint program, const fg_shader_desc *desc,
                         fg_error *error);
void fg_gl_set_uniform(fg_gl_device *device, const fg_uniform_command *command);
