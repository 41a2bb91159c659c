// native.system: files, folders, the clock and the terminal, which Lua's own library lacks.
// Failures come back as nil and a message, as they do from `io`.
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "host.h"
#include "os/descriptor.h"
#include "os/files.h"
#include "platform/x_server.h"

static const char FOLDER[] = "folder";

// Seconds on a clock that never jumps.
static int now(lua_State *L) {
  lua_pushnumber(L, (double)fg_now() / 1e9);
  return 1;
}

// sleep(seconds): a signal ends it early.
static int sleep_for(lua_State *L) {
  double seconds = fmin(luaL_checknumber(L, 1), INT_MAX);
  if (seconds > 0) fg_sleep((uint64_t)(seconds * 1e9));
  return 0;
}

static int keep_x_server_from_resetting(lua_State *L) {
  (void)L;
  fg_keep_x_server_from_resetting();
  return 0;
}

// kind(path): "file", "folder" or "other", following links.
static int kind(lua_State *L) {
  static const char *const names[] = {
      [FG_FILE_REGULAR] = "file", [FG_FILE_FOLDER] = "folder", [FG_FILE_OTHER] = "other"};
  const char *path = luaL_checkstring(L, 1);
  fg_file_info info;
  if (!fg_file_inspect(path, &info)) return luaL_fileresult(L, 0, path);
  lua_pushstring(L, names[info.kind]);
  return 1;
}

// stamp(path): a text that changes when the file is written or replaced.
static int stamp(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  fg_file_info info;
  if (!fg_file_inspect(path, &info)) return luaL_fileresult(L, 0, path);
  lua_pushfstring(L, "%I %I %I.%I", (lua_Integer)info.inode, (lua_Integer)info.size,
                  (lua_Integer)info.modified_seconds, (lua_Integer)info.modified_nanoseconds);
  return 1;
}

// modified(path): when it was last written, in seconds since 1970.
static int modified(lua_State *L) {
  fg_file_info info;
  if (!fg_file_inspect(luaL_checkstring(L, 1), &info)) return 0;
  lua_pushinteger(L, (lua_Integer)info.modified_seconds);
  return 1;
}

static int close_folder(lua_State *L) {
  fg_folder_close(*(fg_folder **)lua_touserdata(L, 1));
  return 0;
}

// list(path): the names in a folder, in no particular order.
static int list(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  fg_folder **folder = fgl_new_object(L, FOLDER, sizeof(fg_folder *), 0);
  lua_toclose(L, -1);
  *folder = fg_folder_open(path);
  if (!*folder) return luaL_fileresult(L, 0, path);
  lua_newtable(L);
  lua_Integer count = 0;
  for (const char *name; (name = fg_folder_next(*folder));) {
    lua_pushstring(L, name);
    lua_rawseti(L, -2, ++count);
  }
  return 1;
}

static int make_folder(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  return luaL_fileresult(L, fg_folder_make(path), path);
}

// make_temporary_folder(prefix): its path.
static int make_temporary_folder(lua_State *L) {
  char path[PATH_MAX];
  if (!fg_folder_make_temporary(luaL_checkstring(L, 1), path))
    return luaL_fileresult(L, 0, "cannot make a temporary folder");
  lua_pushstring(L, path);
  return 1;
}

static int remove_folder(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  return luaL_fileresult(L, fg_folder_remove(path), path);
}

static int change_folder(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  return luaL_fileresult(L, chdir(path) == 0, path);
}

static int limit_memory(lua_State *L) {
  fgl_host(L)->memory.limit = (size_t)luaL_checkinteger(L, 1);
  return 0;
}

static int set_variable(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  return luaL_fileresult(L, setenv(name, luaL_checkstring(L, 2), 1) == 0, name);
}

static int real_path(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  char resolved[PATH_MAX];
  if (!realpath(path, resolved)) return luaL_fileresult(L, 0, path);
  lua_pushstring(L, resolved);
  return 1;
}

static int sync_file(lua_State *L) {
  const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
  return luaL_fileresult(L, fg_file_sync(stream->f), NULL);
}

static int exchange_files(lua_State *L) {
  return luaL_fileresult(L, fg_file_exchange(luaL_checkstring(L, 1), luaL_checkstring(L, 2)), NULL);
}

// write(1 or 2, bytes, seconds): how many of them the reader took in that time.
static int write_some(lua_State *L) {
  int descriptor = (int)luaL_checkinteger(L, 1);
  size_t size;
  const char *bytes = luaL_checklstring(L, 2, &size);
  ssize_t written = fg_descriptor_write(descriptor, bytes, size, luaL_checknumber(L, 3));
  if (written < 0) return luaL_fileresult(L, 0, NULL);
  lua_pushinteger(L, written);
  return 1;
}

// terminal_width(1 or 2): the columns of stdout or stderr, or nothing if it is no terminal.
static int terminal_width(lua_State *L) {
  int width = fg_terminal_width((int)luaL_checkinteger(L, 1));
  if (!width) return 0;
  lua_pushinteger(L, width);
  return 1;
}

int fgl_open_system(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"now", now},
      {"sleep", sleep_for},
      {"kind", kind},
      {"stamp", stamp},
      {"modified", modified},
      {"list", list},
      {"make_folder", make_folder},
      {"make_temporary_folder", make_temporary_folder},
      {"remove_folder", remove_folder},
      {"change_folder", change_folder},
      {"set_variable", set_variable},
      {"limit_memory", limit_memory},
      {"real_path", real_path},
      {"keep_x_server_from_resetting", keep_x_server_from_resetting},
      {"sync", sync_file},
      {"exchange", exchange_files},
      {"write", write_some},
      {"terminal_width", terminal_width},
      {NULL, NULL}};
  fgl_define_class(L, FOLDER, (const luaL_Reg[]){{"__close", close_folder}, {NULL, NULL}});
  luaL_newlib(L, functions);
  return 1;
}
