// A program that, like Godot, draws nothing while its window is fully covered.
#include <GL/glx.h>
#include <stdbool.h>

int main(void) {
  Display *display = XOpenDisplay(NULL);
  if (!display) return 1;
  XVisualInfo *visual = glXChooseVisual(display, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
  Window root = DefaultRootWindow(display);
  XSetWindowAttributes attributes = {.event_mask = VisibilityChangeMask,
                                     .colormap =
                                         XCreateColormap(display, root, visual->visual, AllocNone)};
  Window window = XCreateWindow(display, root, 0, 0, 64, 64, 0, visual->depth, InputOutput,
                                visual->visual, CWEventMask | CWColormap, &attributes);
  XMapWindow(display, window);
  glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True));
  for (bool is_covered = false;;) {
    XSync(display, False);
    while (is_covered || XPending(display)) {
      XEvent event;
      XNextEvent(display, &event);
      if (event.type == VisibilityNotify)
        is_covered = event.xvisibility.state == VisibilityFullyObscured;
    }
    glRectf(-1, -1, 1, 1);
    glXSwapBuffers(display, window);
  }
}
