// Contexts from a GLFW window, hidden at first. It needs a display, which also decides the device.
#define GLFW_INCLUDE_NONE
#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>

#include "base/array.h"
#include "platform/platform.h"

// clang-format off
#define FUNCTIONS(X) \
  X(glfwInit) \
  X(glfwTerminate) \
  X(glfwGetError) \
  X(glfwWindowHint) \
  X(glfwCreateWindow) \
  X(glfwDestroyWindow) \
  X(glfwMakeContextCurrent) \
  X(glfwGetPrimaryMonitor) \
  X(glfwGetMonitorWorkarea) \
  X(glfwSetWindowSize) \
  X(glfwSetWindowPos) \
  X(glfwShowWindow) \
  X(glfwSetWindowTitle) \
  X(glfwGetWindowSize) \
  X(glfwGetFramebufferSize) \
  X(glfwSetWindowUserPointer) \
  X(glfwGetWindowUserPointer) \
  X(glfwSetKeyCallback) \
  X(glfwSetCharCallback) \
  X(glfwSetCursorPosCallback) \
  X(glfwSetMouseButtonCallback) \
  X(glfwSetScrollCallback) \
  X(glfwPollEvents) \
  X(glfwWindowShouldClose) \
  X(glfwSwapInterval) \
  X(glfwSwapBuffers) \
  X(glfwGetRequiredInstanceExtensions) \
  X(glfwCreateWindowSurface) \
  X(glfwGetProcAddress)
// clang-format on

static struct { FUNCTIONS(FG_SYMBOL_MEMBER) } glfw;

// There is one device, if the library loads.
static int count_devices(fg_error *error) {
#define ENTRY(name) FG_SYMBOL_ENTRY(glfw, name)
  const fg_symbol symbols[] = {FUNCTIONS(ENTRY)};
  return fg_dlopen_symbols("libglfw.so.3", symbols, FG_COUNT(symbols), error);
}

static GLFWwindow *create_window(void) {
  glfw.glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfw.glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  for (fg_context_request request = {0}; fg_next_context_request(&request);) {
    glfw.glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, request.major);
    glfw.glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, request.minor);
    glfw.glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS,
                        request.reports_resets ? GLFW_LOSE_CONTEXT_ON_RESET : GLFW_NO_ROBUSTNESS);
    GLFWwindow *window = glfw.glfwCreateWindow(64, 64, "framegate", NULL, NULL);
    if (window) return window;
  }
  return NULL;
}

static GLFWwindow *create_vulkan_window(void) {
  uint32_t count;
  if (!glfw.glfwGetRequiredInstanceExtensions(&count)) return NULL;
  glfw.glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfw.glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  return glfw.glfwCreateWindow(64, 64, "framegate", NULL, NULL);
}

static bool fail(fg_error *error, const char *otherwise) {
  const char *problem = NULL;
  glfw.glfwGetError(&problem);
  return fg_fail(error, FG_UNAVAILABLE, "GLFW: %s", problem ? problem : otherwise);
}

static GLFWwindow *open_window(GLFWwindow *(*create)(void), fg_error *error) {
  if (!count_devices(error)) return NULL;
  GLFWwindow *window = glfw.glfwInit() ? create() : NULL;
  if (window) return window;
  fail(error, "no window");
  glfw.glfwTerminate();
  return NULL;
}

static void *open_context(int device, fg_error *error) {
  (void)device;
  GLFWwindow *window = open_window(create_window, error);
  if (window) glfw.glfwMakeContextCurrent(window);
  return window;
}

static void *open_for_vulkan(fg_error *error) {
  return open_window(create_vulkan_window, error);
}

static const char *const *vulkan_extensions(void *window, uint32_t *count) {
  (void)window;
  return glfw.glfwGetRequiredInstanceExtensions(count);
}

static bool create_surface(void *window, void *instance, void *surface, fg_error *error) {
  if (glfw.glfwCreateWindowSurface(instance, window, NULL, surface) == VK_SUCCESS) return true;
  return fail(error, "no Vulkan surface");
}

static void close_context(void *window) {
  glfw.glfwDestroyWindow(window);
  glfw.glfwTerminate();
}

static fg_proc get_proc(const char *name) {
  return glfw.glfwGetProcAddress(name);
}

// GLFW may call back outside a poll too, when there is no queue.
static void add(GLFWwindow *window, fg_input_event event) {
  fg_input_queue *queue = glfw.glfwGetWindowUserPointer(window);
  if (queue) fg_input_add(queue, event);
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
  static const fg_key_name names[] = {
      {GLFW_KEY_LEFT, "left"}, {GLFW_KEY_RIGHT, "right"},   {GLFW_KEY_UP, "up"},
      {GLFW_KEY_DOWN, "down"}, {GLFW_KEY_ENTER, "enter"},   {GLFW_KEY_KP_ENTER, "enter"},
      {GLFW_KEY_TAB, "tab"},   {GLFW_KEY_ESCAPE, "escape"}, {GLFW_KEY_BACKSPACE, "backspace"},
      {GLFW_KEY_HOME, "home"}, {GLFW_KEY_F1, "f1"},         {0, NULL}};
  (void)scancode;
  fg_input_queue *queue = glfw.glfwGetWindowUserPointer(window);
  if (queue && action != GLFW_RELEASE && !(modifiers & GLFW_MOD_ALT))
    fg_input_add_key(queue, names, key, modifiers & GLFW_MOD_SHIFT);
}

static void on_character(GLFWwindow *window, unsigned character) {
  add(window, (fg_input_event){FG_INPUT_CHARACTER, .character = character});
}

static void on_move(GLFWwindow *window, double x, double y) {
  int width, height;
  glfw.glfwGetWindowSize(window, &width, &height);
  if (width && height)
    add(window, (fg_input_event){FG_INPUT_MOVE, .x = x / width, .y = y / height});
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
  (void)modifiers;
  if (button == GLFW_MOUSE_BUTTON_LEFT)
    add(window, (fg_input_event){.kind = action == GLFW_PRESS ? FG_INPUT_PRESS : FG_INPUT_RELEASE});
}

static void on_wheel(GLFWwindow *window, double sideways, double turns) {
  (void)sideways;
  add(window, (fg_input_event){FG_INPUT_WHEEL, .turns = turns});
}

static bool show(void *window, int width, int height, fg_error *error) {
  (void)error;
  int left = 0, top = 0, room_x = 0, room_y = 0;
  GLFWmonitor *monitor = glfw.glfwGetPrimaryMonitor();
  if (monitor) glfw.glfwGetMonitorWorkarea(monitor, &left, &top, &room_x, &room_y);
  if (room_x > 0 && room_y > 0) {
    width = width < room_x ? width : room_x;
    height = height < room_y ? height : room_y;
    glfw.glfwSetWindowPos(window, left + (room_x - width) / 2, top + (room_y - height) / 2);
  }
  glfw.glfwSetWindowSize(window, width, height);
  glfw.glfwSetKeyCallback(window, on_key);
  glfw.glfwSetCharCallback(window, on_character);
  glfw.glfwSetCursorPosCallback(window, on_move);
  glfw.glfwSetMouseButtonCallback(window, on_button);
  glfw.glfwSetScrollCallback(window, on_wheel);
  glfw.glfwShowWindow(window);
  return true;
}

static void set_title(void *window, const char *title) {
  glfw.glfwSetWindowTitle(window, title);
}

static void set_vsync(bool on) {
  glfw.glfwSwapInterval(on);
}

static void pixel_size(void *window, int *width, int *height) {
  glfw.glfwGetFramebufferSize(window, width, height);
}

static void poll_input(void *window, fg_input_queue *queue) {
  glfw.glfwSetWindowUserPointer(window, queue);
  glfw.glfwPollEvents();
  glfw.glfwSetWindowUserPointer(window, NULL);
  queue->closed = glfw.glfwWindowShouldClose(window);
}

static void swap(void *window) {
  glfw.glfwSwapBuffers(window);
}

static const fg_window_calls window_calls = {
    show, set_title,       set_vsync,         pixel_size,    poll_input,
    swap, open_for_vulkan, vulkan_extensions, create_surface};

const fg_platform fg_platform_glfw = {"glfw",   count_devices, open_context, close_context,
                                      get_proc, &window_calls, NULL};
