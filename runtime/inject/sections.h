// Gives a program's own names to sections. It knows no graphics API.
#pragma once

#include "profiler/section_stack.h"

// Pushes a name of at most `length` bytes, which may be NULL, empty or too long, merged as the
// runner asks. Past the limits on sections it pushes nothing, and warns the first time.
bool fg_sections_push(fg_section_stack *stack, const char *name, size_t length);
