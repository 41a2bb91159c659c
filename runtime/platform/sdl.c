// Contexts from an SDL2 window, hidden at first. With no display, SDL's offscreen driver serves.
#include <SDL.h>
#include <SDL_vulkan.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "platform/platform.h"

// clang-format off
#define FUNCTIONS(X) \
  X(SDL_VideoInit) \
  X(SDL_VideoQuit) \
  X(SDL_SetHint) \
  X(SDL_GetError) \
  X(SDL_CreateWindow) \
  X(SDL_DestroyWindow) \
  X(SDL_GL_SetAttribute) \
  X(SDL_GL_CreateContext) \
  X(SDL_GL_DeleteContext) \
  X(SDL_GL_GetCurrentContext) \
  X(SDL_GetCurrentVideoDriver) \
  X(SDL_GetDisplayUsableBounds) \
  X(SDL_SetWindowSize) \
  X(SDL_SetWindowPosition) \
  X(SDL_ShowWindow) \
  X(SDL_SetWindowTitle) \
  X(SDL_GetWindowSize) \
  X(SDL_PollEvent) \
  X(SDL_GL_GetDrawableSize) \
  X(SDL_GL_SetSwapInterval) \
  X(SDL_GL_SwapWindow) \
  X(SDL_GetWindowFlags) \
  X(SDL_Vulkan_GetInstanceExtensions) \
  X(SDL_Vulkan_CreateSurface) \
  X(SDL_Vulkan_GetDrawableSize) \
  X(SDL_GL_GetProcAddress)
// clang-format on

static struct { FUNCTIONS(FG_SYMBOL_MEMBER) } sdl;

// There is one device, if the library loads.
static int count_devices(fg_error *error) {
#define ENTRY(name) FG_SYMBOL_ENTRY(sdl, name)
  const fg_symbol symbols[] = {FUNCTIONS(ENTRY)};
  return fg_dlopen_symbols("libSDL2-2.0.so.0", symbols, FG_COUNT(symbols), error);
}

static bool create_context(SDL_Window *window) {
  sdl.SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  for (fg_context_request request = {0}; fg_next_context_request(&request);) {
    sdl.SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, request.major);
    sdl.SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, request.minor);
    sdl.SDL_GL_SetAttribute(SDL_GL_CONTEXT_RESET_NOTIFICATION,
                            request.reports_resets ? SDL_GL_CONTEXT_RESET_LOSE_CONTEXT
                                                   : SDL_GL_CONTEXT_RESET_NO_NOTIFICATION);
    if (sdl.SDL_GL_CreateContext(window)) return true;
  }
  return false;
}

static void close_context(void *window) {
  sdl.SDL_GL_DeleteContext(sdl.SDL_GL_GetCurrentContext());
  if (window) sdl.SDL_DestroyWindow(window);
  sdl.SDL_VideoQuit();
}

// `api` is SDL_WINDOW_OPENGL or SDL_WINDOW_VULKAN.
static void *open_window(uint32_t api, fg_error *error) {
  if (!count_devices(error)) return NULL;
  sdl.SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  bool has_choice = getenv("SDL_VIDEODRIVER") || getenv("DISPLAY") || getenv("WAYLAND_DISPLAY");
  if (sdl.SDL_VideoInit(has_choice ? NULL : "offscreen") != 0) {
    fg_fail(error, FG_UNAVAILABLE, "SDL: %s", sdl.SDL_GetError());
    return NULL;
  }
  SDL_Window *window = sdl.SDL_CreateWindow("framegate", 0, 0, 64, 64,
                                            api | SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE |
                                                SDL_WINDOW_ALLOW_HIGHDPI);
  if (window && (api == SDL_WINDOW_VULKAN || create_context(window))) return window;
  fg_fail(error, FG_UNAVAILABLE, "SDL: %s", sdl.SDL_GetError());
  close_context(window);
  return NULL;
}

static void *open_context(int device, fg_error *error) {
  (void)device;
  return open_window(SDL_WINDOW_OPENGL, error);
}

static void *open_for_vulkan(fg_error *error) {
  return open_window(SDL_WINDOW_VULKAN, error);
}

static const char *const *vulkan_extensions(void *window, uint32_t *count) {
  static const char *names[8]; // a surface takes two
  unsigned room = FG_COUNT(names);
  *count = sdl.SDL_Vulkan_GetInstanceExtensions(window, &room, names) ? room : 0;
  return names;
}

static bool create_surface(void *window, void *instance, void *surface, fg_error *error) {
  if (sdl.SDL_Vulkan_CreateSurface(window, instance, surface)) return true;
  return fg_fail(error, FG_UNAVAILABLE, "SDL: %s", sdl.SDL_GetError());
}

static fg_proc get_proc(const char *name) {
  return (fg_proc)sdl.SDL_GL_GetProcAddress(name);
}

static bool show(void *window, int width, int height, fg_error *error) {
  if (strcmp(sdl.SDL_GetCurrentVideoDriver(), "offscreen") == 0)
    return fg_fail(error, FG_UNAVAILABLE, "SDL has no display to open a window on");
  SDL_Rect room;
  if (sdl.SDL_GetDisplayUsableBounds(0, &room) == 0) {
    width = SDL_min(width, room.w);
    height = SDL_min(height, room.h);
  }
  sdl.SDL_SetWindowSize(window, width, height);
  sdl.SDL_SetWindowPosition(window, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
  sdl.SDL_ShowWindow(window);
  return true;
}

static void set_title(void *window, const char *title) {
  sdl.SDL_SetWindowTitle(window, title);
}

static void set_vsync(bool on) {
  sdl.SDL_GL_SetSwapInterval(on);
}

static void pixel_size(void *window, int *width, int *height) {
  if (sdl.SDL_GetWindowFlags(window) & SDL_WINDOW_VULKAN)
    sdl.SDL_Vulkan_GetDrawableSize(window, width, height);
  else
    sdl.SDL_GL_GetDrawableSize(window, width, height);
}

static void add_key(fg_input_queue *queue, SDL_Keysym key) {
  static const fg_key_name names[] = {
      {SDLK_LEFT, "left"}, {SDLK_RIGHT, "right"},   {SDLK_UP, "up"},
      {SDLK_DOWN, "down"}, {SDLK_RETURN, "enter"},  {SDLK_KP_ENTER, "enter"},
      {SDLK_TAB, "tab"},   {SDLK_ESCAPE, "escape"}, {SDLK_BACKSPACE, "backspace"},
      {SDLK_HOME, "home"}, {SDLK_F1, "f1"},         {0, NULL}};
  if (!(key.mod & KMOD_ALT)) fg_input_add_key(queue, names, key.sym, key.mod & KMOD_SHIFT);
}

static void add_text(fg_input_queue *queue, const char *text) {
  fg_input_event event = {.kind = FG_INPUT_CHARACTER};
  snprintf(event.text, sizeof event.text, "%s", text);
  fg_input_add(queue, event);
}

static void add_move(fg_input_queue *queue, SDL_Window *window, double x, double y) {
  int width, height;
  sdl.SDL_GetWindowSize(window, &width, &height);
  fg_input_add(queue, (fg_input_event){FG_INPUT_MOVE, .x = x / width, .y = y / height});
}

static void add_button(fg_input_queue *queue, SDL_Window *window, SDL_MouseButtonEvent button) {
  if (button.button != SDL_BUTTON_LEFT) return;
  add_move(queue, window, button.x, button.y);
  fg_input_add(queue, (fg_input_event){.kind = button.state ? FG_INPUT_PRESS : FG_INPUT_RELEASE});
}

static void poll_input(void *window, fg_input_queue *queue) {
  for (SDL_Event event; sdl.SDL_PollEvent(&event);) {
    if (event.type == SDL_QUIT) queue->closed = true;
    if (event.type == SDL_KEYDOWN) add_key(queue, event.key.keysym);
    if (event.type == SDL_TEXTINPUT) add_text(queue, event.text.text);
    if (event.type == SDL_MOUSEMOTION) add_move(queue, window, event.motion.x, event.motion.y);
    if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP)
      add_button(queue, window, event.button);
    if (event.type == SDL_MOUSEWHEEL)
      fg_input_add(queue, (fg_input_event){FG_INPUT_WHEEL, .turns = event.wheel.y});
  }
}

static void swap(void *window) {
  sdl.SDL_GL_SwapWindow(window);
}

static const fg_window_calls window_calls = {
    show, set_title,       set_vsync,         pixel_size,    poll_input,
    swap, open_for_vulkan, vulkan_extensions, create_surface};

const fg_platform fg_platform_sdl = {"sdl",    count_devices, open_context, close_context,
                                     get_proc, &window_calls, NULL};
