// Known work for the timer check: a shader loop over a private target, in the caller's context.
#pragma once

#include "base/symbols.h"

typedef struct fg_gl_load fg_gl_load;

// Takes over the context's drawing state until it is closed. NULL if the context cannot run it.
fg_gl_load *fg_gl_load_open(fg_get_proc get_proc);
void fg_gl_load_close(fg_gl_load *load);

void fg_gl_load_draw(const fg_gl_load *load, int loops, int times);
