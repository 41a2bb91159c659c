#include "platform/x_server.h"

#include <stdlib.h>

#include "base/symbols.h"

void fg_keep_x_server_from_resetting(void) {
  static bool has_tried;
  const char *display = getenv("DISPLAY");
  if (has_tried || !display || display[0] != ':') return;
  has_tried = true;
  void *(*connect)(const char *display, int *screen);
  fg_error error;
  if (fg_dlopen_symbols("libxcb.so.1", &(fg_symbol){"xcb_connect", &connect}, 1, &error))
    connect(display, NULL);
}
