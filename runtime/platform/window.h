// Showing a platform's hidden window, and reading its keyboard and mouse.
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef enum fg_input_kind {
  FG_INPUT_KEY,       // one that types nothing
  FG_INPUT_CHARACTER, // as the user's keyboard layout has it
  FG_INPUT_MOVE,
  FG_INPUT_PRESS, // of the main button
  FG_INPUT_RELEASE,
  FG_INPUT_WHEEL,
} fg_input_kind;

typedef struct fg_input_event {
  fg_input_kind kind;
  const char *key; // "left", "enter", ...
  bool shift;
  uint32_t character; // 0 where the platform gives `text` instead
  char text[32];
  double x, y;  // of a move, as shares of the window from its top left
  double turns; // of the wheel, away from the user
} fg_input_event;

// What happened since the last poll.
typedef struct fg_input_queue {
  fg_input_event events[512];
  int count;
  bool closed;
} fg_input_queue;

// Of several moves in a row, the last is kept. A full queue takes no more.
void fg_input_add(fg_input_queue *queue, fg_input_event event);

// For the platforms: a key's code there, and its name here. A list ends with a NULL name.
typedef struct fg_key_name {
  int code;
  const char *name;
} fg_key_name;

// Ignores a key that is not in the list.
void fg_input_add_key(fg_input_queue *queue, const fg_key_name *names, int code, bool shift);

// `window` is what the platform's `open` gave.
typedef struct fg_window_calls {
  // Shows it in the middle of the screen, and no larger than that.
  bool (*show)(void *window, int width, int height, fg_error *error);
  void (*set_title)(void *window, const char *title);
  void (*set_vsync)(bool on);
  void (*pixel_size)(void *window, int *width, int *height);
  void (*poll)(void *window, fg_input_queue *queue);
  void (*swap)(void *window);

  // A hidden window with no OpenGL context, for Vulkan. The platform's `close` ends it.
  void *(*open_for_vulkan)(fg_error *error);
  // Those that a Vulkan instance needs for it. They last as long as the window.
  const char *const *(*vulkan_extensions)(void *window, uint32_t *count);
  // Takes a VkInstance, and fills in a VkSurfaceKHR.
  bool (*create_surface)(void *window, void *instance, void *surface, fg_error *error);
} fg_window_calls;
