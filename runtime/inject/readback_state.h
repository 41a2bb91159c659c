// The OpenGL state that a readback depends on: saved, set to its defaults, and put back.
#pragma once

#include "inject/context.h"

enum { FG_MOST_SAVED_SETTINGS = 24 };

typedef struct fg_readback_state {
  const fg_context *context;
  bool has_framebuffers; // objects of them
  bool has_blit;         // and with it a read binding of its own, and queries of formats
  bool has_pack_buffer, is_compatibility;
  GLint read_framebuffer, draw_framebuffer, renderbuffer, pack_buffer;
  GLfloat settings[FG_MOST_SAVED_SETTINGS];
} fg_readback_state;

void fg_readback_state_save(fg_readback_state *state, const fg_context *context);
void fg_readback_state_restore(const fg_readback_state *state);

bool fg_readback_has_extension(const fg_readback_state *state, const char *name);
GLint fg_readback_integer(const fg_readback_state *state, GLenum name);
