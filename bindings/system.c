// Files, folders, the clock and the terminal: what Lua's own library lacks.
// Failures come back as nil and a message, as they do from `io`.
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "host.h"

static const char FOLDER[] = "folder";

// Seconds on a clock that never jumps.
static int now(lua_State *L) {
  lua_pushnumber(L, (double)fg_now() / 1e9);
  return 1;
}

// kind(path): "file", "folder" or "other", following links.
static int kind(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  struct stat status;
  if (stat(path, &status) != 0) return luaL_fileresult(L, 0, path);
  lua_pushstring(L, S_ISREG(status.st_mode)   ? "file"
                    : S_ISDIR(status.st_mode) ? "folder"
                                              : "other");
  return 1;
}

// stamp(path): a text that changes when the file is written or replaced.
static int stamp(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  struct stat status;
  if (stat(path, &status) != 0) return luaL_fileresult(L, 0, path);
  lua_pushfstring(L, "%I %I %I.%I", (lua_Integer)status.st_ino, (lua_Integer)status.st_size,
                  (lua_Integer)status.st_mtim.tv_sec, (lua_Integer)status.st_mtim.tv_nsec);
  return 1;
}

static int close_folder(lua_State *L) {
  DIR **folder = lua_touserdata(L, 1);
  if (*folder) closedir(*folder);
  return 0;
}

static int list(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  DIR **folder = fgl_new_object(L, FOLDER, sizeof(DIR *), 0);
  lua_toclose(L, -1);
  *folder = opendir(path);
  if (!*folder) return luaL_fileresult(L, 0, path);
  lua_newtable(L);
  lua_Integer count = 0;
  for (const struct dirent *entry; (entry = readdir(*folder));) {
    if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
    lua_pushstring(L, entry->d_name);
    lua_rawseti(L, -2, ++count);
  }
  return 1;
}

static int make_folder(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  return luaL_fileresult(L, mkdir(path, 0777) == 0 || errno == EEXIST, path);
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

// sync(file): flushes a Lua file all the way to the disk, where a full one may first show.
static int sync_file(lua_State *L) {
  const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
  return luaL_fileresult(
      L, fflush(stream->f) == 0 && (fsync(fileno(stream->f)) == 0 || errno == EINVAL), NULL);
}

// terminal_width(descriptor): its columns, or nothing if it is no terminal.
static int terminal_width(lua_State *L) {
  struct winsize size;
  if (ioctl((int)luaL_checkinteger(L, 1), TIOCGWINSZ, &size) != 0) return 0;
  lua_pushinteger(L, size.ws_col ? size.ws_col : 80);
  return 1;
}

int fgl_open_system(lua_State *L) {
  static const luaL_Reg functions[] = {{"now", now},
                                       {"kind", kind},
                                       {"stamp", stamp},
                                       {"list", list},
                                       {"make_folder", make_folder},
                                       {"change_folder", change_folder},
                                       {"set_variable", set_variable},
                                       {"limit_memory", limit_memory},
                                       {"real_path", real_path},
                                       {"sync", sync_file},
                                       {"terminal_width", terminal_width},
                                       {NULL, NULL}};
  fgl_define_class(L, FOLDER, (const luaL_Reg[]){{"__close", close_folder}, {NULL, NULL}});
  luaL_newlib(L, functions);
  return 1;
}
