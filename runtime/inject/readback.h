// Reads a framebuffer of the current OpenGL context. It stalls, so it is for stops and extra
// frames. It leaves the context's state as it was, and makes no call that it knows would fail.
#pragma once

#include "inject/context.h"

typedef struct fg_readback {
  GLuint framebuffer; // 0 is the window
  // GL_COLOR_ATTACHMENTi, GL_DEPTH_ATTACHMENT, or GL_BACK for what a swap shows. 0 is the colour
  // buffer that is drawn to first, or depth if there is none.
  GLenum attachment;
  uint32_t width, height; // 0 asks the driver
  uint32_t longest_side;  // to scale it down to; 0 keeps its size
} fg_readback;

// Sends it under this name (picture.h), or why it cannot be read. Call it inside a hook.
void fg_readback_send(fg_context *context, const char *name, fg_readback wanted);
