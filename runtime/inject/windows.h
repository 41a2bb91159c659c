// Chooses the main window, whose swaps end the program's frames, and names the others. Any thread
// may call these.
//
// A window is whatever a delimiter is called on: a surface, or a context that never swaps. Its
// owner is the context that last drew to it. Neither pointer is ever followed.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum fg_swap_effect {
  FG_SWAP_ASIDE,        // its work belongs to the main window's frame
  FG_SWAP_ENDS_FRAME,   //
  FG_SWAP_ENDS_LOADING, // it has just become the main window, and frames begin here
} fg_swap_effect;

typedef struct fg_swap {
  const void *window;
  const void *owner; // NULL if no context is current
  bool is_linked;    // an engine's own profiler ends this frame, which beats any swap
  // In pixels. It is asked only at a window's first swaps, and may be NULL.
  uint64_t (*area)(void);
  uint64_t known_area; // in its place, if not 0
} fg_swap;

fg_swap_effect fg_windows_swap(const fg_swap *swap);

// A context is about to draw to a window.
void fg_windows_bind(const void *handle, const void *owner);
// A window or a context is gone.
void fg_windows_forget(const void *window_or_owner);

bool fg_windows_is_main(const void *owner);
bool fg_windows_is_main_window(const void *handle);

enum { FG_WINDOW_NAME_SIZE = 32 };
// Names the section for what a context has drawn to a window: "window 2", or if that does not swap,
// "context 2". False for the main window's own work, which has none.
bool fg_windows_name_section(const void *handle, const void *owner, char name[FG_WINDOW_NAME_SIZE]);
