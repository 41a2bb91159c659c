// The driver calls behind targets and passes.
#pragma once

#include "gfx/gl/device.h"

// These two leave another framebuffer bound.
void fg_gl_framebuffer_create(fg_gl_device *device, fg_target *target);
void fg_gl_framebuffer_resolve(fg_gl_device *device, const fg_target *target);

void fg_gl_framebuffer_bind(fg_gl_device *device, const fg_target_command *command);
// Notes that the bound target is about to be drawn to.
void fg_gl_framebuffer_need(fg_gl_device *device);
void fg_gl_framebuffer_clear(fg_gl_device *device, const fg_pass_desc *pass);
