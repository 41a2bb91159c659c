// The OpenGL timer on a program's own context, kept from disturbing the program's use of queries.
#pragma once

#include "inject/context.h"

// Fills the `timer` of the current context, whose `get_integers` must be set.
bool fg_context_timer_create(fg_error *error);
// Names that the program will not use. The context must have its timer.
void fg_context_gen_queries(GLsizei count, GLuint *queries);
