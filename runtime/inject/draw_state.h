// Changes a few pieces of state for one draw, and puts them back. glEnable and glScissor set every
// draw buffer's or viewport's state, so a program that sets those apart has each one saved.
#pragma once

#include "inject/gl_functions.h"

enum { FG_MOST_INDICES = 16 };

typedef struct fg_saved_switch {
  GLenum capability;
  GLuint indices;   // 0 for the calls that take none
  uint32_t changed; // a bit for each
  bool is_on;
} fg_saved_switch;

fg_saved_switch fg_switch_set(const fg_gl *gl, GLenum capability, bool on);
void fg_switch_restore(const fg_gl *gl, const fg_saved_switch *saved);

typedef struct fg_saved_scissor {
  fg_saved_switch test;
  GLint boxes[FG_MOST_INDICES][4];
} fg_saved_scissor;

void fg_scissor_to_one_pixel(const fg_gl *gl, fg_saved_scissor *saved);
void fg_scissor_restore(const fg_gl *gl, const fg_saved_scissor *saved);
