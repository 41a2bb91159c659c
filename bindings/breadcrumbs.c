// native.breadcrumbs: the line that a script has reached, and what it is doing. Error messages name
// that line, and the supervisor reads it from shared memory when a worker crashes or hangs.
#include <stdio.h>
#include <unistd.h>

#include "descriptor.h"
#include "os/descriptor.h"
#include "os/signals.h"

// The signal handler has no other way to reach it.
static lua_State *worker_state;

void fgl_find_place(lua_State *L, bool or_scene, fg_place *place) {
  lua_Debug frame;
  place->text[0] = 0;
  for (int level = 0; lua_getstack(L, level, &frame); level++) {
    lua_getinfo(L, "Sl", &frame);
    // Files load as "@path"; embedded ones as "=framegate/..." and "=scenes/...".
    bool is_users = frame.source[0] == '@';
    bool is_scene = or_scene && strncmp(frame.source, "=scenes/", 8) == 0;
    if (frame.currentline > 0 && (is_users || is_scene)) {
      snprintf(place->text, sizeof place->text, "%s:%d", frame.source + 1, frame.currentline);
      return;
    }
  }
}

static int push_place(lua_State *L) {
  fg_place place;
  fgl_find_place(L, false, &place);
  lua_pushstring(L, place.text[0] ? place.text : NULL);
  return 1;
}

static void note_place(lua_State *L) {
  fg_place place;
  fgl_find_place(L, false, &place);
  if (place.text[0]) memcpy(fgl_host(L)->breadcrumbs->place, place.text, sizeof place.text);
}

static void on_next_instruction(lua_State *L, lua_Debug *event) {
  (void)event;
  note_place(L);
  _exit(3);
}

// The process is ending either way, so reading Lua's stack in a signal handler risks nothing.
static void on_fatal_signal(bool asked_to_stop) {
  note_place(worker_state);
  // The hook finds the exact line, even in a tight loop.
  if (asked_to_stop) lua_sethook(worker_state, on_next_instruction, LUA_MASKCOUNT, 1);
}

// share(file): moves the breadcrumbs into a memory file that the supervisor also holds. From then
// on, a crash or a request to stop notes the script's line there.
static int share(lua_State *L) {
  int *file = fgl_descriptor(L, 1);
  fg_breadcrumbs *shared = fg_memory_file_map(*file, sizeof *shared);
  if (!shared) return luaL_fileresult(L, 0, "the breadcrumbs");
  fg_descriptor_close(file);
  fgl_host(L)->breadcrumbs = shared;
  worker_state = L;
  fg_catch_fatal_signals(on_fatal_signal);
  lua_pushboolean(L, true);
  return 1;
}

// Notes the script's line and what is going on; no argument means nothing special. It gives what
// went on before, for a caller that will go back to that.
static int mark(lua_State *L) {
  fg_breadcrumbs *breadcrumbs = fgl_host(L)->breadcrumbs;
  const char *activity = luaL_optstring(L, 1, "");
  lua_pushstring(L, breadcrumbs->activity);
  snprintf(breadcrumbs->activity, sizeof breadcrumbs->activity, "%s", activity);
  breadcrumbs->place[0] = 0;
  note_place(L);
  return 1;
}

static void push_text(lua_State *L, const char *text, size_t room) {
  size_t length = strnlen(text, room);
  if (length)
    lua_pushlstring(L, text, length);
  else
    lua_pushnil(L);
}

// read(file): the place, the activity and the open sections of a worker. It may have crashed, so
// nothing in the file is trusted.
static int read_breadcrumbs(lua_State *L) {
  fg_breadcrumbs *breadcrumbs = lua_newuserdatauv(L, sizeof *breadcrumbs, 0);
  if (!fg_memory_file_read(*fgl_descriptor(L, 1), breadcrumbs, sizeof *breadcrumbs))
    memset(breadcrumbs, 0, sizeof *breadcrumbs);
  push_text(L, breadcrumbs->place, sizeof breadcrumbs->place);
  push_text(L, breadcrumbs->activity, sizeof breadcrumbs->activity);
  lua_newtable(L);
  for (uint32_t i = 0; i < breadcrumbs->depth && i < FG_BREADCRUMBS_DEPTH; i++) {
    push_text(L, breadcrumbs->sections[i], FG_BREADCRUMBS_TEXT);
    lua_rawseti(L, -2, i + 1);
  }
  return 3;
}

int fgl_open_breadcrumbs(lua_State *L) {
  static const luaL_Reg functions[] = {{"place", push_place},
                                       {"share", share},
                                       {"mark", mark},
                                       {"read", read_breadcrumbs},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
