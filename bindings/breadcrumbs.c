// Where a script is: for error messages, and for a supervisor to read if this process dies.
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "host.h"

// Signal handlers have no other way to reach it.
static lua_State *watched;

void fgl_find_place(lua_State *L, bool or_scene, fg_place *place) {
  lua_Debug frame;
  place->text[0] = 0;
  for (int level = 0; lua_getstack(L, level, &frame); level++) {
    lua_getinfo(L, "Sl", &frame);
    // Files load as "@path"; embedded ones as "=framegate/..." and "=scenes/...".
    if (frame.currentline > 0 &&
        (frame.source[0] == '@' || (or_scene && strncmp(frame.source, "=scenes/", 8) == 0))) {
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

// The process is ending either way, so reading Lua's stack here risks nothing.
// NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c)
static void on_signal(int number) {
  note_place(watched);
  if (number == SIGUSR1)
    lua_sethook(watched, on_next_instruction, LUA_MASKCOUNT, 1); // exact, even in a tight loop
  else
    raise(number);
}
// NOLINTEND(bugprone-signal-handler,cert-sig30-c)

// Moves the breadcrumbs into memory that the supervisor shares. SIGUSR1 then notes the line, and
// exits.
static int share(lua_State *L) {
  int file = (int)luaL_checkinteger(L, 1);
  void *shared =
      ftruncate(file, sizeof(fg_breadcrumbs)) == 0
          ? mmap(NULL, sizeof(fg_breadcrumbs), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
          : MAP_FAILED;
  if (shared == MAP_FAILED) return luaL_fileresult(L, 0, "the breadcrumbs");
  close(file);
  fgl_host(L)->breadcrumbs = shared;
  watched = L;
  static const int signals[] = {SIGUSR1, SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = (int)SA_RESETHAND | SA_RESTART};
  for (size_t i = 0; i < FG_COUNT(signals); i++)
    sigaction(signals[i], &action, NULL);
  lua_pushboolean(L, true);
  return 1;
}

// Notes the script's line and what is going on; no argument means nothing special.
static int mark(lua_State *L) {
  fg_breadcrumbs *breadcrumbs = fgl_host(L)->breadcrumbs;
  snprintf(breadcrumbs->activity, sizeof breadcrumbs->activity, "%s", luaL_optstring(L, 1, ""));
  breadcrumbs->place[0] = 0;
  note_place(L);
  return 0;
}

static void push_text(lua_State *L, const char *text, size_t room) {
  size_t length = strnlen(text, room);
  if (length)
    lua_pushlstring(L, text, length);
  else
    lua_pushnil(L);
}

// The place, the activity and the open sections of another process, which may have left anything.
static int read_breadcrumbs(lua_State *L) {
  fg_breadcrumbs *breadcrumbs = lua_newuserdatauv(L, sizeof *breadcrumbs, 0);
  if (pread((int)luaL_checkinteger(L, 1), breadcrumbs, sizeof *breadcrumbs, 0) !=
      sizeof *breadcrumbs)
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
