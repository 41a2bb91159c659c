// native.descriptor: pipes, sockets and files in memory, as objects that close themselves.
// util/poll.lua reads from them. Failures come back as nil and a message, as they do from `io`.
#include "os/descriptor.h"

#include <errno.h>

#include "descriptor.h"

static const char DESCRIPTOR[] = "descriptor";

// As much as a pipe holds, so that one read empties it.
enum { READ_SIZE = 1 << 16 };

int *fgl_new_descriptor(lua_State *L) {
  int *descriptor = fgl_new_object(L, DESCRIPTOR, sizeof *descriptor, 0);
  *descriptor = FG_CLOSED;
  return descriptor;
}

int *fgl_descriptor(lua_State *L, int index) {
  return luaL_checkudata(L, index, DESCRIPTOR);
}

static int close_descriptor(lua_State *L) {
  fg_descriptor_close(fgl_descriptor(L, 1));
  return 0;
}

static int number(lua_State *L) {
  lua_pushinteger(L, *fgl_descriptor(L, 1));
  return 1;
}

// descriptor:read(): blocks for the next bytes, and gives nothing at the end.
static int read_some(lua_State *L) {
  char bytes[READ_SIZE];
  size_t size = fg_descriptor_read(*fgl_descriptor(L, 1), bytes, sizeof bytes);
  if (!size) return 0;
  lua_pushlstring(L, bytes, size);
  return 1;
}

static int send_all(lua_State *L) {
  size_t size;
  const char *bytes = luaL_checklstring(L, 2, &size);
  return luaL_fileresult(L, fg_descriptor_send(*fgl_descriptor(L, 1), bytes, size), NULL);
}

// descriptor:try_lock("shared" or "exclusive"): false if another's lock is in the way.
static int try_lock(lua_State *L) {
  static const char *const kinds[] = {"shared", "exclusive", NULL};
  bool exclusive = luaL_checkoption(L, 2, NULL, kinds) == 1;
  bool locked = fg_descriptor_try_lock(*fgl_descriptor(L, 1), exclusive);
  if (!locked && errno != EWOULDBLOCK) return luaL_fileresult(L, 0, "cannot lock");
  lua_pushboolean(L, locked);
  return 1;
}

// listener:accept(): a connection and the pid at its other end, or nothing if none is waiting.
static int accept_next(lua_State *L) {
  int listener = *fgl_descriptor(L, 1);
  int *connection = fgl_new_descriptor(L);
  pid_t peer;
  *connection = fg_socket_accept(listener, &peer);
  if (*connection == FG_CLOSED) return 0;
  lua_pushinteger(L, peer);
  return 2;
}

static int push_two_ends(lua_State *L, bool (*open_ends)(int ends[2]), const char *failure) {
  int *first = fgl_new_descriptor(L);
  int *second = fgl_new_descriptor(L);
  int ends[2];
  if (!open_ends(ends)) return luaL_fileresult(L, 0, failure);
  *first = ends[0];
  *second = ends[1];
  return 2;
}

// pipe(): its reading end and its writing end.
static int new_pipe(lua_State *L) {
  return push_two_ends(L, fg_pipe_open, "cannot make a pipe");
}

static int new_socket_pair(lua_State *L) {
  return push_two_ends(L, fg_socket_pair_open, "cannot make a socket");
}

// listen(): a listening socket, and its abstract name.
static int new_listener(lua_State *L) {
  char name[FG_SOCKET_NAME_SIZE];
  int *listener = fgl_new_descriptor(L);
  *listener = fg_socket_listen(name);
  if (*listener == FG_CLOSED) return luaL_fileresult(L, 0, "cannot listen for frames");
  lua_pushstring(L, name);
  return 2;
}

// memory_file(name, content)
static int new_memory_file(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  size_t size;
  const char *content = luaL_optlstring(L, 2, "", &size);
  int *file = fgl_new_descriptor(L);
  *file = fg_memory_file_open(name, content, size);
  return *file == FG_CLOSED ? luaL_fileresult(L, 0, name) : 1;
}

static int open_file(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  int *file = fgl_new_descriptor(L);
  *file = fg_descriptor_open(path);
  return *file == FG_CLOSED ? luaL_fileresult(L, 0, path) : 1;
}

// wait(descriptors, seconds): the positions in the list of those that can be read, in order.
static int wait_for_any(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  double seconds = luaL_checknumber(L, 2);
  size_t count = lua_rawlen(L, 1);
  if (count > FG_MAX_WAITED) count = FG_MAX_WAITED; // the rest move up as these are closed
  int descriptors[FG_MAX_WAITED];
  bool ready[FG_MAX_WAITED];
  descriptors[0] = FG_CLOSED;
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, 1, (lua_Integer)i + 1);
    descriptors[i] = *fgl_descriptor(L, -1);
    lua_pop(L, 1);
  }
  fg_descriptor_wait(descriptors, ready, count, seconds);
  lua_newtable(L);
  lua_Integer found = 0;
  for (size_t i = 0; i < count; i++) {
    if (!ready[i]) continue;
    lua_pushinteger(L, (lua_Integer)i + 1);
    lua_rawseti(L, -2, ++found);
  }
  return 1;
}

int fgl_open_descriptor(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"read", read_some},        {"send", send_all},          {"accept", accept_next},
      {"number", number},         {"close", close_descriptor}, {"__close", close_descriptor},
      {"__gc", close_descriptor}, {"try_lock", try_lock},      {NULL, NULL}};
  static const luaL_Reg functions[] = {{"pipe", new_pipe},
                                       {"socket_pair", new_socket_pair},
                                       {"listen", new_listener},
                                       {"memory_file", new_memory_file},
                                       {"open", open_file},
                                       {"wait", wait_for_any},
                                       {NULL, NULL}};
  fgl_define_class(L, DESCRIPTOR, methods);
  luaL_newlib(L, functions);
  return 1;
}
