// It has a connection of its own, so no request or error of its reaches the program. XCB's types
// are spelled out, so that building needs no X headers.
#include "inject/window_placement.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

enum {
  REMEMBERED_SURFACES = 32,
  OWN_STRIP = 32,           // pixels at its edge of the screen, which the other side leaves free
  CLIENT_BITS = 0x1FE00000, // of a window's number: who made it
  CONFIGURE_X_AND_Y = 3,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
  const void *surface;
  uint32_t window;
} surfaces[REMEMBERED_SURFACES];
static size_t surface_count;

void fg_placement_note_surface(const void *surface, uint32_t window) {
  pthread_mutex_lock(&lock);
  size_t slot = surface_count++ % REMEMBERED_SURFACES;
  for (size_t i = 0; i < REMEMBERED_SURFACES; i++)
    if (surfaces[i].surface == surface) slot = i;
  surfaces[slot].surface = surface;
  surfaces[slot].window = window;
  pthread_mutex_unlock(&lock);
}

// 0 if it has none.
static uint32_t window_of(const void *surface) {
  uint32_t window = (uintptr_t)surface <= UINT32_MAX ? (uint32_t)(uintptr_t)surface : 0;
  pthread_mutex_lock(&lock);
  for (size_t i = 0; i < REMEMBERED_SURFACES; i++)
    if (surfaces[i].surface == surface) window = surfaces[i].window;
  pthread_mutex_unlock(&lock);
  return window;
}

typedef struct cookie {
  unsigned sequence;
} cookie;

typedef struct tree_reply {
  uint32_t head[2], root, parent;
} tree_reply;

typedef struct geometry_reply {
  uint32_t head[2], root;
  int16_t x, y;
  uint16_t width, height;
} geometry_reply;

typedef struct xcb {
  void *connection;
  void *(*connect)(const char *display, int *screen);
  void (*disconnect)(void *connection);
  cookie (*query_tree)(void *connection, uint32_t window);
  tree_reply *(*query_tree_reply)(void *connection, cookie request, void **error);
  cookie (*get_geometry)(void *connection, uint32_t window);
  geometry_reply *(*get_geometry_reply)(void *connection, cookie request, void **error);
  cookie (*configure_window)(void *connection, uint32_t window, uint16_t fields,
                             const void *values);
} xcb;

static bool load(void *library, xcb *x) {
  const struct {
    const char *name;
    void *pointer;
  } symbols[] = {{"xcb_connect", &x->connect},
                 {"xcb_disconnect", &x->disconnect},
                 {"xcb_query_tree", &x->query_tree},
                 {"xcb_query_tree_reply", &x->query_tree_reply},
                 {"xcb_get_geometry", &x->get_geometry},
                 {"xcb_get_geometry_reply", &x->get_geometry_reply},
                 {"xcb_configure_window", &x->configure_window}};
  for (size_t i = 0; i < FG_COUNT(symbols); i++) {
    void *found = dlsym(library, symbols[i].name);
    if (!found) return false;
    memcpy(symbols[i].pointer, &found, sizeof found);
  }
  return true;
}

// The program's outermost window around this one, inside any frame of a window manager's. 0 if it
// is no window.
static uint32_t top_level_of(const xcb *x, uint32_t window) {
  for (;;) {
    tree_reply *tree =
        x->query_tree_reply(x->connection, x->query_tree(x->connection, window), NULL);
    if (!tree) return 0;
    uint32_t parent = tree->parent;
    bool is_top = !parent || parent == tree->root || (parent ^ window) & CLIENT_BITS;
    free(tree);
    if (is_top) return window;
    window = parent;
  }
}

static bool read_geometry(const xcb *x, uint32_t window, geometry_reply *geometry) {
  geometry_reply *reply =
      x->get_geometry_reply(x->connection, x->get_geometry(x->connection, window), NULL);
  if (!reply) return false;
  *geometry = *reply;
  free(reply);
  return true;
}

// A window that is too wide for its corner hangs over the edge of the screen.
static void move(const xcb *x, uint32_t window, bool to_top_left) {
  geometry_reply own, screen;
  if (!window || !read_geometry(x, window, &own) || !read_geometry(x, own.root, &screen)) return;
  int32_t free_width = screen.width - own.width, free_height = screen.height - own.height;
  int32_t position[2] = {0, 0};
  if (to_top_left) {
    if (free_width < OWN_STRIP) position[0] = free_width - OWN_STRIP;
  } else {
    position[0] = free_width < OWN_STRIP ? OWN_STRIP : free_width;
    position[1] = free_height < 0 ? 0 : free_height;
  }
  x->configure_window(x->connection, window, CONFIGURE_X_AND_Y, position);
  read_geometry(x, window, &own); // so that the server has the request before the connection closes
}

void fg_placement_move(const void *surface) {
  const char *corner = getenv("FRAMEGATE_CORNER");
  uint32_t window = corner && surface ? window_of(surface) : 0;
  if (!window) return;
  void *library = dlopen("libxcb.so.1", RTLD_LAZY | RTLD_NOLOAD);
  xcb x;
  if (library && load(library, &x)) {
    x.connection = x.connect(NULL, NULL); // one that fails answers nothing
    move(&x, top_level_of(&x, window), strcmp(corner, "top-left") == 0);
    x.disconnect(x.connection);
  }
  if (library) dlclose(library);
  dlerror();
}
