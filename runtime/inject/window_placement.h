// Keeps the two windows of a comparison apart on an X server, since a program may stop drawing
// while its window is covered. It knows no graphics API, and any thread may call it.
#pragma once

#include <stdint.h>

// Says which X window a surface draws to. Any other surface is taken to be a window itself.
void fg_placement_note_surface(const void *surface, uint32_t window);
// Moves the window to this side's corner of the screen, if the runner has given it one.
void fg_placement_move(const void *surface);
