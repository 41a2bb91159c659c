// Gives a program's own names to sections. It knows no graphics API.
#pragma once

#include "profiler/section_stack.h"

// Pushes a name of at most `length` bytes, which may be NULL, empty or too long, merged as the
// runner asks. Past the limits on sections it pushes nothing, and warns the first time.
bool fg_sections_push(fg_section_stack *stack, const char *name, size_t length);

// A section's path as the runner spells it, such as "frame/window 2/pass 1". `part_section` is that
// of fg_report_expect_part, and may be NULL. Free the result, which is NULL if memory runs out.
char *fg_sections_spell(const fg_paths *paths, uint32_t path, const char *part_section);
